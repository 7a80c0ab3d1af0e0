#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/vf2_sub_graph_iso.hpp>
#include <catch2/catch.hpp>
#include <cstdint>
#include <set>
#include <stop_token>
#include <swanmatch/adaptors/boost_graph.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/patterns/copies.hpp>
#include <swanmatch/patterns/families.hpp>
#include <vector>

#include "fixtures.hpp"
#include "support/minimal_graph.hpp"

namespace copies_test {

using namespace swanmatch;
using namespace fixtures;

/// A copy as its sorted vertices and edges; a vertex is written as a loop.
std::vector<edge> as_subgraph(const compact_graph& pattern, const std::vector<vertex>& image) {
  std::vector<edge> parts;
  parts.reserve(image.size() + pattern.num_edges());
  for (const vertex v : image) parts.push_back({v, v});
  for (const auto [u, v] : pattern.edges())
    parts.push_back({std::min(image[u], image[v]), std::max(image[u], image[v])});
  std::ranges::sort(parts);
  return parts;
}

TEST_CASE("counts and lists of copies equal those of every injective map") {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    const auto pattern = sample_erdos_renyi(1 + seed % 5, 0.55, seed);
    const auto host = sample_erdos_renyi(4 + seed % 4, 0.6, seed + 1000);
    std::uint64_t embeddings = 0;
    std::set<std::vector<edge>> copies;
    std::vector<std::uint64_t> per_vertex(host.num_vertices());
    for_each_injection(pattern.num_vertices(), host.num_vertices(), [&](const auto& image) {
      if (!embeds(pattern, host, image)) return;
      ++embeddings;
      if (!copies.insert(as_subgraph(pattern, image)).second) return;
      for (const vertex v : image) ++per_vertex[v];
    });
    CHECK(count_copies(pattern, host) == copies.size());
    CHECK(count_embeddings(pattern, host) == embeddings);
    CHECK(count_copies_per_vertex(pattern, host) == per_vertex);
    for (const auto& copy : list_copies(pattern, host).copies)
      CHECK(copies.erase(as_subgraph(pattern, copy.image)) == 1);
    CHECK(copies.empty());
  }
}

TEST_CASE("counts of the families' patterns agree with Boost's VF2") {
  using boost_type = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;
  for (auto family : {regular_family(8, 3, {.asymmetric = false}), regular_plus_matching_family(8, 3, 2),
                      subdivided_cubic_family(9, 6, {.asymmetric = false})}) {
    for (const auto& pattern : family.take(2)) {
      auto edges = sample_erdos_renyi(13, 0.25, pattern.num_edges()).edges();
      for (const edge e : pattern.edges()) edges.push_back(e);
      const auto small = from_compact<boost_type>(pattern);
      const auto large = from_compact<boost_type>({13, edges});
      std::uint64_t expected = 0;
      boost::vf2_subgraph_mono(small, large, [&](const auto&, const auto&) { return ++expected > 0; });
      CHECK(expected > 0);
      CHECK(count_embeddings(small, large) == expected);
    }
  }
}

TEST_CASE("a family's search gives what its patterns give alone, at any thread count") {
  const auto host = sample_erdos_renyi(14, 0.4, 1);
  std::vector<compact_graph> family{cycle(4), cycle(4), star(3), star(4), path(1)};
  for (std::uint64_t seed = 0; seed < 30; ++seed) family.push_back(sample_erdos_renyi(3 + seed % 4, 0.7, seed));
  const auto together = count_family_copies(family, host, {.per_vertex = true});
  std::vector<std::uint64_t> listed(family.size());
  std::vector<std::uint64_t> per_vertex(host.num_vertices());
  const auto list = list_family_copies(family, host);
  for (const auto& copy : list.copies) {
    ++listed[copy.pattern];
    for (const vertex v : copy.image) ++per_vertex[v];
  }
  for (std::size_t k = 0; k < family.size(); ++k) CHECK(together.copies[k] == count_copies(family[k], host));
  CHECK(listed == together.copies);
  CHECK(per_vertex == together.per_vertex);
  CHECK((list.copies == list_family_copies(family, host, {.control = {.threads = 1}}).copies));

  const auto cut = list_family_copies(family, host, {.max_copies = 2000});
  CHECK(cut.stopped == stop_reason::iteration_limit);
  CHECK(std::ranges::equal(cut.copies, std::span(list.copies).first(2000)));
  CHECK(list_family_copies(family, host, {.max_copies = list.copies.size()}).stopped == stop_reason::converged);
}

TEST_CASE("counts are exact up to 2^64, and refused beyond") {
  CHECK(count_copies(star(33), star(67)) == 14'226'520'737'620'288'370U);
  CHECK_THROWS_AS(count_copies(star(34), star(68)), std::overflow_error);
  CHECK(count_embeddings(star(20), star(20)) == 2'432'902'008'176'640'000U);
  CHECK_THROWS_AS(count_embeddings(star(21), star(21)), std::overflow_error);
}

TEST_CASE("copies at the limits of size, and in any graph type") {
  CHECK(count_embeddings(cycle(64), cycle(64)) == 128);
  CHECK(count_copies(path(2), compact_graph()) == 0);
  CHECK(count_family_copies(std::vector<compact_graph>(), clique(4)).copies.empty());
  CHECK_THROWS_WITH(count_copies(cycle(65), cycle(65)), Catch::Contains("not 65"));
  CHECK_THROWS_WITH(count_copies(compact_graph(), cycle(5)), Catch::Contains("not 0"));
  const support::minimal_graph triangle(clique(3));
  const support::minimal_graph host(clique(5));
  CHECK(count_embeddings(triangle, host) == 60);
  CHECK(count_copies_per_vertex(triangle, host).front() == 6);
  CHECK(list_copies(triangle, host).copies.size() == 10);
}

TEST_CASE("an endless search can be stopped") {
  const std::vector family{path(30)};
  CHECK(count_family_copies(family, clique(40), {.control = {.time_limit = 0.01}}).stopped == stop_reason::time_limit);
  std::stop_source source;
  source.request_stop();
  CHECK(list_copies(path(30), clique(40), {.control = {.cancel = source.get_token()}}).stopped ==
        stop_reason::cancelled);
}

}  // namespace copies_test
