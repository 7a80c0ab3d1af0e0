#include <catch2/catch.hpp>
#include <map>
#include <ranges>
#include <set>
#include <swanmatch/patterns/families.hpp>
#include <vector>

#include "fixtures.hpp"

namespace families_test {

using namespace swanmatch;
using Catch::Contains;

static_assert(graph_range<pattern_family>);

std::set<canonical_form> forms_of(const std::vector<compact_graph>& family) {
  std::set<canonical_form> forms;
  for (const auto& g : family) forms.insert(canonicalize(g).form);
  return forms;
}

std::map<std::size_t, std::size_t> degree_counts(const compact_graph& g) {
  std::map<std::size_t, std::size_t> counts;
  for (vertex v = 0; v < g.num_vertices(); ++v) ++counts[g.degree(v)];
  return counts;
}

/// The numbers of inner vertices that occur on the paths between branch vertices.
std::set<std::size_t> subdivisions(const compact_graph& g) {
  std::set<std::size_t> lengths;
  for (const auto [u, v] : g.edges()) {
    std::set<vertex> inner;
    for (std::vector<vertex> stack{u, v}; !stack.empty();) {
      const vertex w = stack.back();
      stack.pop_back();
      if (g.degree(w) == 2 && inner.insert(w).second)
        stack.insert(stack.end(), g.neighbors(w).begin(), g.neighbors(w).end());
    }
    lengths.insert(inner.size());
  }
  return lengths;
}

TEST_CASE("regular graphs come in their known numbers") {
  const std::map<std::size_t, std::size_t> cubic{{4, 1}, {6, 2}, {8, 5}, {10, 19}, {12, 85}, {14, 509}};
  for (const auto& [vertices, count] : cubic) {
    const auto family = regular_family(vertices, 3, {.asymmetric = false}).all();
    CHECK(family.size() == count);
    CHECK(forms_of(family).size() == count);
    if (vertices < 14) continue;
    CHECK(std::ranges::count(family, 1.0, count_automorphisms<compact_graph>) == 103);
  }
  CHECK(regular_family(12, 3).all().size() == 5);
  CHECK(regular_family(9, 4, {.asymmetric = false}).all().size() == 16);
  CHECK(regular_family(10, 6, {.asymmetric = false}).all().size() == 21);
}

TEST_CASE("trees come in their known numbers") {
  std::vector<std::size_t> counts(10);
  for (const auto& tree : tree_family(10)) ++counts.at(tree.num_edges() - 1);
  CHECK(counts == std::vector<std::size_t>{1, 1, 2, 3, 6, 11, 23, 47, 106, 235});
}

TEST_CASE("the strictly balanced family is what a filter of all graphs gives") {
  std::set<canonical_form> expected;
  for (vertex size = 2; size <= 5; ++size) {
    for (std::size_t bits = 0; bits < 1U << (size * (size - 1) / 2); ++bits) {
      const auto g = fixtures::from_bits(size, bits);
      if (check_balance(g).strictly_balanced) expected.insert(canonicalize(g).form);
    }
  }
  const auto family = strictly_balanced_family(5).all();
  CHECK(family.size() == expected.size());
  CHECK((forms_of(family) == expected));
  CHECK(strictly_balanced_family(9, 4).all().size() == 9);  // Seven trees and two cycles.
}

TEST_CASE("each construction has the properties of Theorem 4.1") {
  using counts = std::map<std::size_t, std::size_t>;
  const auto [vertices, edges, degrees] = GENERATE(table<std::size_t, std::size_t, counts>({
      {20, 40, counts{{4, 20}}},
      {14, 45, counts{{6, 8}, {7, 6}}},
      {40, 46, counts{{2, 28}, {3, 12}}},
  }));
  CAPTURE(vertices, edges);
  const auto family = test_family(vertices, edges, {.seed = 1}).take(25);
  CHECK(forms_of(family).size() == 25);
  for (const auto& g : family) {
    CHECK(degree_counts(g) == degrees);
    CHECK(count_automorphisms(g) == 1);
    CHECK(check_balance(g).strictly_balanced);
    if (vertices == 40) CHECK(subdivisions(g) == std::set<std::size_t>{1, 2});
  }
  CHECK((family == test_family(vertices, edges, {.seed = 1}).take(25)));
  CHECK((family != test_family(vertices, edges, {.seed = 2}).take(25)));
}

TEST_CASE("small changed families are complete, and the paper's has one member for each base") {
  // The subdivided edges of K4 are any graph on four vertices: three have three edges.
  CHECK(subdivided_cubic_family(7, 4, {.asymmetric = false}).all().size() == 3);
  // The complement of the base is a hexagon or two triangles, and loses one edge.
  CHECK(regular_plus_matching_family(6, 3, 1, {.asymmetric = false}).all().size() == 2);
  CHECK(subdivided_cubic_family(40, 12, {.one_per_base = true}).all().size() == 5);
}

TEST_CASE("a family can be thinned to the intersection property") {
  const auto thinned = regular_family(16, 3, {.max_shared_density = 1.3}).take(3);
  CHECK(thinned.size() == 3);
  CHECK(check_intersections(thinned, 1.3).holds);
  CHECK_FALSE(check_intersections(regular_family(16, 3).take(3), 1.3).holds);
  CHECK(paper_shared_density(16, 24) == Approx(1.44));
  CHECK(paper_shared_density(14, 45) == Approx(3 - 1.0 / 52));
  CHECK(paper_shared_density(40, 46) == Approx(1.1));
}

TEST_CASE("a family is lazy, and its copies are independent") {
  auto family = regular_family(40, 5);
  auto copy = family;
  std::vector<compact_graph> read;
  for (const auto& g : family | std::views::take(3)) read.push_back(g);
  read.push_back(family.take(1).front());
  CHECK((read == copy.take(4)));
}

TEST_CASE("impossible families name the condition that fails") {
  CHECK_THROWS_WITH(regular_family(13, 3), Contains("even number of vertices, not 13"));
  CHECK_THROWS_WITH(regular_family(10, 2), Contains("at least 3, not 2"));
  CHECK_THROWS_WITH(regular_family(4, 4), Contains("more than 4 vertices"));
  CHECK_THROWS_WITH(regular_family(20, 17), Contains("at least 21 vertices"));
  CHECK_THROWS_WITH(regular_family(10, 3), Contains("trivial automorphism group"));
  CHECK_THROWS_WITH(regular_family(1000, 3), Contains("at most 128"));
  CHECK_THROWS_WITH(regular_plus_matching_family(12, 6, 7), Contains("from 1 to 6 edges"));
  CHECK_THROWS_WITH(regular_plus_matching_family(7, 6, 1), Contains("complete"));
  CHECK_THROWS_WITH(subdivided_cubic_family(10, 12), Contains("from 12 to"));
  CHECK_THROWS_WITH(subdivided_cubic_family(30, 10, {.one_per_base = true}), Contains("asymmetric regular graph"));
  CHECK_THROWS_WITH(test_family(10, 10), Contains("more edges than vertices"));
  CHECK_THROWS_WITH(tree_family(0), Contains("not 0"));
  CHECK_THROWS_WITH(strictly_balanced_family(1), Contains("not 1"));
}

}  // namespace families_test
