#include <catch2/catch.hpp>
#include <stop_token>
#include <swanmatch/methods/percolation.hpp>
#include <swanmatch/models/seeds.hpp>

#include "oracle.hpp"
#include "support/minimal_graph.hpp"

namespace percolation_test {

using namespace swanmatch;

TEST_CASE("the witness counter gives exactly the entries of N that reach the bound") {
  const auto model = GENERATE(correlated_er{60, 0.15, 0.8}, correlated_er{60, 0.6, 0.8}, correlated_er{330, 1, 0.97});
  const auto pair = sample_correlated(model, 1);
  const auto map = sample_seeds(pair.first, pair.second, pair.truth, {.right = model.vertices - 25, .wrong = 10});
  detail::witness_counter counter(pair.second);
  for (vertex u = 0; u < 6; ++u) {
    for (const std::size_t least : {1, 2, 3, 5, 9, 14, 290}) {
      std::vector<std::size_t> expected(model.vertices);
      for (vertex v = 0; v < model.vertices; ++v) {
        const std::size_t count = oracle::witnesses(pair.first, pair.second, map, u, v);
        if (count >= least) expected[v] = count;
      }
      std::vector<std::size_t> counted(model.vertices);
      counter.gather(pair.first.neighbors(u), map);
      for (const auto [v, count] : counter.count(least)) counted[v] += count;
      CAPTURE(model.edge_probability, u, least);
      CHECK(counted == expected);
    }
  }
}

TEST_CASE("a hub is a witness, but nominates nobody") {
  std::vector<edge> edges{{1, 2}};
  for (vertex v = 2; v < 3000; ++v) edges.push_back({0, v});
  const compact_graph star(3000, edges);
  const matching seeds(3000, 3000, {{0, 0}, {1, 1}});
  CHECK(percolate(star, star, seeds).map.pairs() == std::vector<vertex_pair>{{0, 0}, {1, 1}, {2, 2}});
}

TEST_CASE("percolation keeps its seeds, and ends only when no free pair has enough witnesses") {
  const std::size_t threshold = GENERATE(1, 2, 3);
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const auto pair = sample_correlated(correlated_er::with_mean_degree(120, 6, 0.7), seed);
  const auto seeds = sample_seeds(pair.first, pair.second, pair.truth, {.right = 30, .wrong = 5, .seed = seed});
  const auto map = percolate(pair.first, pair.second, seeds, {.parameters = percolation_parameters{threshold, 0}}).map;
  CAPTURE(threshold, seed);
  CHECK(overlap(map, seeds) == seeds.size());
  std::size_t most_left = 0;
  for (vertex u = 0; u < 120; ++u) {
    if (map[u] != seeds[u]) CHECK(oracle::witnesses(pair.first, pair.second, map, u, map[u]) >= threshold);
    for (vertex v = 0; v < 120 && map[u] == unmatched; ++v) {
      if (map.preimage(v) != unmatched) continue;
      most_left = std::max(most_left, oracle::witnesses(pair.first, pair.second, map, u, v));
    }
  }
  CHECK(most_left < threshold);
}

TEST_CASE("plain percolation takes off at the critical number of seeds") {
  const auto model = correlated_er::with_mean_degree(4000, 25, 0.8);
  const auto pair = sample_correlated(model, 2);
  const auto parameters = paper_percolation_parameters(percolation_variant::yartseva_grossglauser);
  const auto reach = [&](double factor) {
    const auto count = static_cast<std::size_t>(factor * critical_seed_count(model, parameters.threshold));
    const auto seeds = sample_seeds(pair.first, pair.second, pair.truth, {.right = count});
    return accuracy(percolate(pair.first, pair.second, seeds, {.parameters = parameters}).map, pair.truth);
  };
  CHECK(reach(0.7) < 0.05);
  CHECK(reach(1.8) > 0.99);
}

TEST_CASE("ExpandWhenStuck goes on where plain percolation is stuck") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(3000, 12, 0.9), 3);
  const support::minimal_graph first(pair.first);
  const auto paper = paper_percolation_parameters(percolation_variant::expand_when_stuck);
  std::size_t recovered = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const auto seeds = sample_seeds(pair.first, pair.second, pair.truth, {.right = 6, .seed = seed});  // Critical: 13.
    CHECK(percolate(pair.first, pair.second, seeds, {.parameters = percolation_parameters{}}).map.size() < 30);
    const auto map = percolate(first, pair.second, seeds).map;
    CHECK(map == percolate(pair.first, pair.second, seeds, {.parameters = paper}).map);
    recovered += accuracy(map, pair.truth) > 0.95 ? 1 : 0;
  }
  CHECK(recovered >= 7);
}

TEST_CASE("percolation refuses bad input, and stops when asked") {
  const auto g = sample_erdos_renyi(50, 0.2);
  const matching seeds(50, 50, {{0, 0}, {1, 1}});
  CHECK_THROWS_WITH(percolate(g, g, matching(50, 49)), Catch::Contains("49"));
  CHECK_THROWS_WITH(percolate(g, g, seeds, {.parameters = percolation_parameters{0, 0}}), Catch::Contains("threshold"));
  CHECK_THROWS_WITH(critical_seed_count({50, 0.2, 1}, 1), Catch::Contains("not 1"));
  CHECK(percolate(g, g, matching(50, 50)).stopped == stop_reason::no_signal);
  const std::stop_source source;
  source.request_stop();
  const auto result = percolate(g, g, seeds, {.control = {.cancel = source.get_token()}});
  CHECK(result.stopped == stop_reason::cancelled);
  CHECK(result.map == seeds);
}

}  // namespace percolation_test
