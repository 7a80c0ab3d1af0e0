#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/core_numbers.hpp>
#include <catch2/catch.hpp>
#include <cmath>
#include <swanmatch/estimators/from_match.hpp>

#include "oracles.hpp"
#include "support/minimal_graph.hpp"

namespace at_scale_test {

using namespace swanmatch;

TEST_CASE("peeling agrees with Boost's core numbers") {
  const auto [a, b, truth] = sample_correlated(correlated_er::with_mean_degree(500, 9, 0.8), 1);
  const matching map = oracles::partly_wrong(truth, 0.9, 2);
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> common(500);
  for (const auto [u, v] : a.edges()) {
    if (b.has_edge(map[u], map[v])) boost::add_edge(u, v, common);
  }
  std::vector<std::size_t> numbers(500);
  boost::core_numbers(common, boost::make_iterator_property_map(numbers.begin(), get(boost::vertex_index, common)));
  for (std::size_t k = 0; k < 7; ++k) {
    const matching core = peel_to_core(a, support::minimal_graph(b), map, k);
    for (vertex u = 0; u < 500; ++u) REQUIRE(core[u] == (numbers[u] >= k ? map[u] : unmatched));
  }
}

TEST_CASE("the default k is the chance level") {
  const auto [a, b, truth] = sample_null({300, 0.2, 1}, 3);
  const double chance = static_cast<double>(a.num_edges() * b.num_edges()) / std::pow(300.0 * 299 / 2, 2);
  const auto expected_pairs = [&](std::size_t k) {
    double mass = std::pow(1 - chance, 299);
    double tail = 1;
    for (std::size_t i = 0; i < k; ++i) {
      tail -= mass;
      mass *= static_cast<double>(299 - i) / static_cast<double>(i + 1) * chance / (1 - chance);
    }
    return 300 * 300 * tail;
  };
  const std::size_t k = chance_core_order(support::minimal_graph(a), b);
  CHECK(expected_pairs(k) < 1);
  CHECK(expected_pairs(k - 1) >= 1);
  CHECK(paper_core_order(1000) == 3);

  const matching best_by_chance = estimate_max_overlap(a, b, truth, {.annealing_sweeps = 50}).map;
  CHECK(estimate_k_core(a, b, best_by_chance).stopped == stop_reason::no_signal);
  CHECK(estimate_k_core(a, b, best_by_chance, {.k = paper_core_order(300)}).map.size() == 300);
}

TEST_CASE("the k-core estimator regrows the clean pairs, and leaves out the corrupt vertices") {
  const auto [clean, b, truth] = sample_correlated({400, 0.2, 0.95}, 4);
  std::vector<edge> edges = clean.edges();
  std::erase_if(edges, [](edge e) { return e.u < 40; });
  for (const edge e : sample_erdos_renyi(400, 0.19, 5).edges()) {
    if (e.u < 40) edges.push_back(e);
  }
  const compact_graph a(400, edges);
  const k_core_result result = estimate_k_core(support::minimal_graph(a), b, oracles::partly_wrong(truth, 0.3, 6));
  CHECK(result.stopped == stop_reason::converged);
  CHECK(result.map.size() == 360);
  CHECK(overlap(result.map, truth) == 360);
  CHECK(result.first_unmatched == detail::identity_permutation(40));
  for (const vertex v : result.second_unmatched) CHECK(truth.preimage(v) < 40);
}

TEST_CASE("the result is a k-core matching whatever the start, and whenever it stops") {
  const auto [a, b, truth] = sample_correlated(correlated_er::with_mean_degree(300, 6, 0.8), 7);
  const std::size_t k = GENERATE(0, 1, 2, 3, 5);
  const matching start = oracles::partly_wrong(truth, GENERATE(0.0, 0.8), 8);
  for (const run_control& control : {run_control{}, run_control{.time_limit = 0}}) {
    const matching map = estimate_k_core(a, b, start, {.k = k, .control = control}).map;
    const compact_graph common = intersection_graph(a, b, map);
    for (const auto [u, v] : map.pairs()) REQUIRE(common.degree(u) >= k);
    CHECK(map.size() >= peel_to_core(a, b, start, k).size());
  }
  CHECK(estimate_k_core(compact_graph(), a, matching(0, 300)).second_unmatched.size() == 300);
}

TEST_CASE("maximum overlap matches every vertex, with at least the common edges of the truth") {
  const auto [a, b, truth] = sample_correlated(correlated_er::with_mean_degree(200, 6, 0.8), 9);
  const auto result = estimate_max_overlap(a, support::minimal_graph(b), oracles::partly_wrong(truth, 0.6, 10));
  CHECK(result.map.size() == 200);
  CHECK(result.common_edges == common_edges(a, b, result.map));
  CHECK(result.common_edges >= common_edges(a, b, truth));
}

TEST_CASE("both estimators start from match when they are given no start") {
  const auto [a, b, truth] = sample_correlated(correlated_er::with_mean_degree(200, 12, 0.95), 11);
  const support::minimal_graph named(a);
  CHECK(estimate_max_overlap(named, b, {.annealing_sweeps = 0}).map == truth);
  const k_core_result core = estimate_k_core(named, b);
  CHECK(core.map == peel_to_core(a, b, truth, core.k));
  CHECK(core.map.size() > 150);
  CHECK(estimate_k_core(a, b, {.control = {.time_limit = 0}}).stopped == stop_reason::time_limit);
}

}  // namespace at_scale_test
