#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <swanmatch/estimators/exact_k_core.hpp>
#include <swanmatch/estimators/exact_max_overlap.hpp>

#include "oracles.hpp"
#include "support/minimal_graph.hpp"

namespace exact_test {

using namespace swanmatch;

/// Over all full matchings: the most common edges, and the largest k-core of an intersection graph.
std::pair<std::size_t, std::size_t> brute_force(const compact_graph& a, const compact_graph& b, int k) {
  std::size_t most_edges = 0;
  int largest_core = 0;
  const auto edges = a.edges();
  unsigned joined[8]{};
  for (const auto [u, v] : b.edges()) {
    joined[u] |= 1U << v;
    joined[v] |= 1U << u;
  }
  oracles::for_each_full_matching(a.num_vertices(), b.num_vertices(), [&](const matching& map) {
    unsigned common[8]{};
    std::size_t count = 0;
    for (const auto [u, v] : edges) {
      if (map[u] == unmatched || map[v] == unmatched || ((joined[map[u]] >> map[v]) & 1U) == 0) continue;
      common[u] |= 1U << v;
      common[v] |= 1U << u;
      ++count;
    }
    unsigned core = 0;
    for (vertex u = 0; u < map.first_size(); ++u) core |= map[u] == unmatched ? 0 : 1U << u;
    for (unsigned before = 0; std::exchange(before, core) != core;) {
      for (vertex u = 0; u < 8; ++u) core &= std::popcount(common[u] & core) < k ? ~(1U << u) : ~0U;
    }
    most_edges = std::max(most_edges, count);
    largest_core = std::max(largest_core, std::popcount(core));
  });
  return {most_edges, largest_core};
}

bool is_core_matching(const compact_graph& a, const compact_graph& b, const matching& map, std::size_t k) {
  const compact_graph common = intersection_graph(a, b, map);
  return std::ranges::all_of(map.pairs(), [&](vertex_pair pair) { return common.degree(pair.a) >= k; });
}

/// The search alone: with a heuristic start, an unsound bound would go unnoticed.
template <class Problem, class... Arguments>
std::size_t unaided(const compact_graph& a, const compact_graph& b, Arguments... arguments) {
  const auto pair = detail::exact::small_pair("a test", a, b, 0);
  const Problem problem(pair, arguments...);
  return detail::exact::branch_and_bound(problem, problem.root(), {}).run(detail::run_monitor()).value;
}

TEST_CASE("the most common arcs are those of brute force") {
  for (std::uint64_t seed = 0; seed < 72; ++seed) {
    const auto a = oracles::random_arcs(2 + (seed % 5), 0.5, {.directed = true}, seed);
    const auto b = oracles::random_arcs(1 + (seed % 6), 0.4, {.directed = true}, seed + 1000);
    std::size_t most = 0;
    oracles::for_each_full_matching(a.num_vertices(), b.num_vertices(), [&](const matching& map) {
      most = std::max(most, oracles::common_arcs(a, b, map));
    });
    CAPTURE(seed);
    const exact_result best = exact_max_overlap(a, b);
    CHECK((best.optimal && best.value == most && oracles::common_arcs(a, b, best.map) == most));
    CHECK(unaided<detail::exact::overlap_problem>(a, b, true) == most);
  }
}

TEST_CASE("the exact estimators agree with brute force") {
  for (std::uint64_t seed = 0; seed < 243; ++seed) {
    const double density = 0.3 + (0.1 * static_cast<double>(seed % 7));
    const compact_graph a = sample_erdos_renyi(seed % 9, density, seed);
    const compact_graph b = sample_erdos_renyi(seed / 9 % 9, 0.55, seed + 1000);
    const std::size_t k = seed % 5 == 4 ? 2 : seed % 5;
    CAPTURE(seed, k);
    const auto [edges, core] = brute_force(a, b, static_cast<int>(k));

    const exact_result best = exact_max_overlap(a, b, {.seed = seed});
    CHECK((best.optimal && best.value == edges && best.bound == edges));
    CHECK(common_edges(a, b, best.map) == edges);
    CHECK(best.map.size() == std::min(a.num_vertices(), b.num_vertices()));
    CHECK(unaided<detail::exact::overlap_problem>(a, b, false) == edges);

    const exact_result largest = exact_k_core(a, b, k, {.seed = seed});
    CHECK((largest.optimal && largest.value == core && largest.map.size() == core));
    CHECK(is_core_matching(a, b, largest.map, k));
    CHECK(unaided<detail::exact::core_problem>(a, b, static_cast<int>(k)) == core);
  }
}

TEST_CASE("the search alone finds what annealing finds, beyond the reach of brute force") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    const auto [a, b, truth] = sample_correlated({12, 0.45, 0.8}, seed);
    CHECK(unaided<detail::exact::overlap_problem>(a, b, false) == exact_max_overlap(a, b).value);
    CHECK(unaided<detail::exact::core_problem>(a, b, 3) == exact_k_core(a, b, 3).value);
  }
}

TEST_CASE("correlated pairs of twenty vertices are solved with proof, alike at any thread count") {
  const auto [a, b, truth] = sample_correlated({20, 0.3, 0.9}, 1);
  const exact_result best = exact_max_overlap(support::minimal_graph(a), b);
  CHECK(best.optimal);
  CHECK(best.value >= common_edges(a, b, truth));
  CHECK(exact_max_overlap(a, b, {.control = {.threads = 1}}).map == best.map);
  const exact_result core = exact_k_core(a, support::minimal_graph(b), 3);
  CHECK(core.optimal);
  CHECK(is_core_matching(a, b, core.map, 3));
  CHECK(exact_k_core(a, b, 3, {.control = {.threads = 1}}).map == core.map);
}

TEST_CASE("a search that is stopped gives a bound, and does not claim to be optimal") {
  const auto [a, b, truth] = sample_correlated({64, 0.3, 0.7}, 2);
  const exact_result best = exact_max_overlap(a, b, {.control = {.time_limit = 0}});
  CHECK_FALSE(best.optimal);
  CHECK(best.stopped == stop_reason::time_limit);
  CHECK(best.value == common_edges(a, b, best.map));
  CHECK(best.bound >= common_edges(a, b, truth));

  const std::stop_source source;
  source.request_stop();
  const exact_result core = exact_k_core(a, b, 5, {.control = {.cancel = source.get_token()}});
  CHECK_FALSE(core.optimal);
  CHECK(core.stopped == stop_reason::cancelled);
  CHECK(core.bound > core.value);
  CHECK(is_core_matching(a, b, core.map, 5));
}

TEST_CASE("the exact estimators refuse large graphs") {
  const compact_graph large = oracles::grid(5, 13);
  CHECK_THROWS_WITH(exact_max_overlap(large, large), Catch::Contains("at most 64 vertices, not 65"));
  CHECK_THROWS_WITH(exact_k_core(compact_graph(), large, 2), Catch::Contains("not 65"));
}

}  // namespace exact_test
