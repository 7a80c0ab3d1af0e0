#include <catch2/catch.hpp>
#include <cmath>
#include <cstdint>
#include <set>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/patterns/canonical.hpp>
#include <vector>

#include "fixtures.hpp"
#include "support/minimal_graph.hpp"

namespace canonical_test {

using namespace swanmatch;
using namespace fixtures;

TEST_CASE("the graphs on five vertices have 34 forms, and the groups of a search of all permutations") {
  std::set<canonical_form> forms;
  for (std::size_t bits = 0; bits < 1024; ++bits) {
    CAPTURE(bits);
    const auto g = from_bits(5, bits);
    const auto found = canonicalize(g);
    forms.insert(found.form);
    double automorphisms = 0;
    auto orbit = detail::identity_permutation(5);
    for_each_injection(5, 5, [&](const auto& image) {
      if (!embeds(g, g, image)) return;
      ++automorphisms;
      for (vertex v = 0; v < 5; ++v) orbit[v] = std::min(orbit[v], image[v]);
    });
    CHECK(found.automorphisms == automorphisms);
    CHECK(found.orbit == orbit);
    CHECK((g.relabelled(found.label) == found.form.to_graph()));
    for (const auto& generator : found.generators) CHECK(embeds(g, g, generator));
  }
  CHECK(forms.size() == 34);
}

TEST_CASE("forms tell apart the strongly regular graphs on 16 vertices, however they are numbered") {
  const auto rook = from_rule(16, [](vertex u, vertex v) { return u / 4 == v / 4 || u % 4 == v % 4; });
  const auto shrikhande = from_rule(16, [](vertex u, vertex v) {
    const vertex x = (v / 4 - u / 4) % 4;
    const vertex y = (v - u) % 4;
    return (x % 2 == 1 && (y == 0 || y == x)) || (x == 0 && y % 2 == 1);
  });
  const auto both = from_rule(32, [&](vertex u, vertex v) {
    return v < 16 ? rook.has_edge(u, v) : u >= 16 && shrikhande.has_edge(u - 16, v - 16);
  });
  CHECK((canonicalize(rook).form != canonicalize(shrikhande).form));
  auto engine = detail::make_engine(1);
  for (int trial = 0; trial < 10; ++trial) {
    const auto found = canonicalize(both.relabelled(detail::random_permutation(32, engine)));
    CHECK((found.form == canonicalize(both).form));
    CHECK(found.automorphisms == 1152 * 192);
  }
}

TEST_CASE("large groups, the empty graph, and any graph type") {
  CHECK(count_automorphisms(clique(40)) == Approx(std::tgamma(41)));
  CHECK(count_automorphisms(compact_graph()) == 1);
  CHECK(count_automorphisms(support::minimal_graph(cycle(64))) == 128);
  CHECK(hash_value(canonicalize(path(4)).form) != hash_value(canonicalize(star(3)).form));
}

}  // namespace canonical_test
