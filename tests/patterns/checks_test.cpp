#include <catch2/catch.hpp>
#include <cstdint>
#include <set>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/patterns/balance.hpp>
#include <swanmatch/patterns/intersection.hpp>
#include <vector>

#include "fixtures.hpp"
#include "support/minimal_graph.hpp"

namespace checks_test {

using namespace swanmatch;
using namespace fixtures;

/// The greatest density of a proper subset of the vertices.
double densest_proper(const compact_graph& g) {
  double best = -1;
  for (unsigned set = 1; set + 1 < 1U << g.num_vertices(); ++set) {
    const auto inside =
        std::ranges::count_if(g.edges(), [&](edge e) { return ((set >> e.u) & (set >> e.v) & 1U) != 0; });
    best = std::max(best, static_cast<double>(inside) / std::popcount(set));
  }
  return best;
}

TEST_CASE("balance agrees with a search of all subsets") {
  std::set<std::pair<bool, bool>> outcomes;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const auto g = sample_erdos_renyi(1 + seed % 8, 0.55, seed);
    const auto report = check_balance(g);
    const double best = densest_proper(g);
    outcomes.emplace(report.balanced, report.strictly_balanced);
    CHECK(report.density == static_cast<double>(g.num_edges()) / static_cast<double>(g.num_vertices()));
    CHECK(report.balanced == (best <= report.density));
    CHECK(report.strictly_balanced == (best < report.density));
    if (report.strictly_balanced) continue;
    const auto& set = report.witness.vertices;
    const auto inside = [&](edge e) {
      return std::ranges::binary_search(set, e.u) && std::ranges::binary_search(set, e.v);
    };
    CHECK(set.size() < g.num_vertices());
    CHECK(report.witness.edges == static_cast<std::size_t>(std::ranges::count_if(g.edges(), inside)));
    CHECK(report.witness.density() == best);
  }
  CHECK(outcomes.size() == 3);
  CHECK(check_balance(compact_graph()).strictly_balanced);
  CHECK(check_balance(support::minimal_graph(cycle(9))).strictly_balanced);
  CHECK(density(support::minimal_graph(clique(4))) == 1.5);
}

TEST_CASE("the intersection check agrees with a search of all bijections") {
  for (std::uint64_t seed = 0; seed < 25; ++seed) {
    CAPTURE(seed);
    const std::vector pair{sample_erdos_renyi(6, 0.5, seed), sample_erdos_renyi(6, 0.5, seed + 100)};
    double best = 0;
    for_each_injection(6, 6, [&](const auto& image) {
      const auto common = from_rule(7, [&](vertex u, vertex v) {
        return v < 6 && pair[0].has_edge(u, v) && pair[1].has_edge(image[u], image[v]);
      });
      const auto report = check_balance(common);  // The spare vertex makes the densest part a proper one.
      best = std::max(best, report.witness.density());
    });
    CHECK(check_intersections(pair, best).holds);
    const auto report = check_intersections(pair, best - 0.001);
    CHECK_FALSE(report.holds);
    const auto shared = report.witness.value_or(shared_subgraph{});
    CHECK(static_cast<double>(shared.edges.size()) / static_cast<double>(shared.vertices.size()) == best);
    std::vector<vertex> image(6);
    for (const auto [a, b] : shared.vertices) image[a] = b;
    for (const auto [u, v] : shared.edges) CHECK((pair[0].has_edge(u, v) && pair[1].has_edge(image[u], image[v])));
  }
}

TEST_CASE("the intersection check names the pair, and can be stopped") {
  const std::vector family{support::minimal_graph(path(5)), support::minimal_graph(clique(4)),
                           support::minimal_graph(cycle(5)), support::minimal_graph(clique(5))};
  const auto shared = check_intersections(family, 1).witness.value_or(shared_subgraph{});
  CHECK(shared.first == 1);
  CHECK(shared.second == 3);
  const auto stopped = check_intersections(family, 2, {.time_limit = 0});
  CHECK(stopped.stopped == stop_reason::time_limit);
  CHECK_FALSE(stopped.holds);
  CHECK_THROWS_WITH(check_intersections(family, -1), Catch::Contains("not -1"));
}

}  // namespace checks_test
