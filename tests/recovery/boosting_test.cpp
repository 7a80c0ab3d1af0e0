#include <catch2/catch.hpp>
#include <swanmatch/methods/beyond_chance.hpp>
#include <swanmatch/methods/boosting.hpp>
#include <swanmatch/models/seeds.hpp>

#include "oracle.hpp"
#include "support/minimal_graph.hpp"

namespace boosting_test {

using namespace swanmatch;

TEST_CASE("sampled seeds are as wrong as asked, and coherent errors witness each other") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(2000, 10, 0.8));
  const support::minimal_graph first(pair.first);
  const auto mixed = sample_seeds(first, pair.second, pair.truth, {.right = 30, .wrong = 20});
  CHECK(mixed.size() == 50);
  CHECK(overlap(mixed, pair.truth) == 30);
  const auto tree = sample_seeds(first, pair.second, pair.truth, {.wrong = 40, .errors = seed_errors::coherent});
  CHECK(overlap(tree, pair.truth) == 0);
  CHECK(common_edges(pair.first, pair.second, tree) >= 39);
  CHECK_THROWS_WITH(sample_seeds(first, pair.second, pair.truth, {.right = 2001}), Catch::Contains("2001"));
}

TEST_CASE("boosting corrects wrong seeds") {
  const auto errors = GENERATE(seed_errors::scattered, seed_errors::coherent);
  const auto pair = sample_correlated(correlated_er::with_mean_degree(5000, 20, 0.8), 1);
  const auto seeds = sample_seeds(pair.first, pair.second, pair.truth, {.right = 40, .wrong = 10, .errors = errors});
  const auto result = boost_matching(pair.first, pair.second, seeds);
  CHECK(accuracy(result.map, pair.truth) >= 0.999);
  CHECK(result.seeds_changed == 10);
  CHECK(result.stopped == stop_reason::converged);
}

TEST_CASE("a boosting that fails is within chance, and is the same at any thread count") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(1000, 8, 0.8), 1);
  const auto seeds = sample_seeds(pair.first, pair.second, pair.truth, {.wrong = 20});
  const auto map = boost_matching(pair.first, pair.second, seeds).map;
  CHECK(map.size() > 900);
  CHECK(map == boost_matching(pair.first, pair.second, seeds, {.control = {.threads = 1}}).map);
  CHECK_FALSE(beyond_chance(pair.first, pair.second, map));
  CHECK(beyond_chance(support::minimal_graph(pair.first), pair.second, pair.truth));
}

TEST_CASE("the paper's constants are as printed, and recover a graph dense enough for them") {
  const auto large = paper_boosting_parameters({1'000'000, 0.0101, 0.5}, 0.1);
  CHECK(large.completing.threshold == 2);
  CHECK(large.fix_threshold == 25);
  CHECK(large.weak_threshold == std::size_t{2});

  const correlated_er model{400, 0.5, 0.9};
  const auto pair = sample_correlated(model, 1);
  const auto seeds = sample_seeds(pair.first, pair.second, pair.truth, {.right = 300});
  CHECK(boost_matching(pair.first, pair.second, seeds, {.parameters = paper_boosting_parameters(model, 0.75)}).map ==
        pair.truth);
  CHECK_THROWS_WITH(
      boost_matching(pair.first, pair.second, seeds, {.parameters = paper_boosting_parameters(model, 0.1)}),
      Catch::Contains("round to 0"));
}

TEST_CASE("the paper's fixing step ends with a permutation that its rule cannot change") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const auto pair = sample_correlated(correlated_er::with_mean_degree(150, 9, 0.8), seed);
  const auto seeds = sample_seeds(pair.first, pair.second, pair.truth, {.right = 70, .wrong = 50, .seed = seed});
  const boosting_parameters parameters{.completing = {5, 0}, .fill = true, .fix_threshold = 4, .weak_threshold = 1};
  const auto result = boost_matching(pair.first, pair.second, seeds, {.parameters = parameters});
  const auto& map = result.map;
  CAPTURE(seed);
  REQUIRE(map.size() == 150);
  CHECK(result.seeds_changed > 25);
  const auto n = [&](vertex u, vertex v) { return oracle::witnesses(pair.first, pair.second, map, u, v); };
  std::size_t moves_left = 0;
  for (vertex u = 0; u < 150; ++u) {
    for (vertex v = 0; v < 150; ++v)
      moves_left += n(u, v) >= 4 && n(u, map[u]) <= 1 && n(map.preimage(v), v) <= 1 ? 1 : 0;
  }
  CHECK(moves_left == 0);
}

TEST_CASE("fixing never loses a common edge") {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const auto a = sample_erdos_renyi(14, 0.5, seed);
    const auto b = sample_erdos_renyi(11 + (seed % 7), 0.4, seed + 100);
    const auto start = detail::completed(matching(14, b.num_vertices()), seed);
    CAPTURE(seed);
    CHECK(common_edges(a, b, boost_matching(a, b, start).map) >= common_edges(a, b, start));
  }
}

TEST_CASE("boosting gains nothing from the numbers of the vertices") {
  std::vector<edge> spokes;
  for (vertex v = 1; v < 200; ++v) spokes.push_back({0, v});
  const compact_graph star(200, spokes);
  const auto map = boost_matching(support::minimal_graph(star), star, matching(200, 200, {{0, 0}})).map;
  CHECK(map.size() == 200);
  CHECK(std::ranges::count_if(map.pairs(), [](vertex_pair each) { return each.a == each.b; }) < 8);
}

TEST_CASE("boosting with nothing to build on says so") {
  const compact_graph none;
  CHECK(boost_matching(none, none, matching()).stopped == stop_reason::no_signal);
  const auto g = sample_erdos_renyi(30, 0.2);
  const auto result = boost_matching(g, g, matching(30, 30));
  CHECK(result.map.size() == 0);
  CHECK(result.stopped == stop_reason::no_signal);
  CHECK(boost_matching(g, g, matching(30, 30, {{0, 0}}), {.control = {.time_limit = 0}}).stopped ==
        stop_reason::time_limit);
}

}  // namespace boosting_test
