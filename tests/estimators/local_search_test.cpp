#include <algorithm>
#include <catch2/catch.hpp>
#include <swanmatch/estimators/max_overlap.hpp>
#include <swanmatch/methods/local_search.hpp>

#include "oracles.hpp"
#include "support/minimal_graph.hpp"

namespace local_search_test {

using namespace swanmatch;

TEST_CASE("the gain of a move is the change in the score") {
  const auto objective = GENERATE(overlap_objective::ec, overlap_objective::s3);
  const bool indexed = GENERATE(false, true);
  const std::size_t rows = GENERATE(9, 14);
  const bool directed = GENERATE(false, true);
  const compact_graph a = oracles::random_arcs(rows, 0.4, {.directed = directed}, 1);
  const compact_graph b = oracles::random_arcs(12, 0.5, {.directed = directed}, 2);
  const local_search_options options{.objective = objective, .bonuses = {{1, 2, 0.75}, {3, 3, -2}, {1, 2, 0.5}}};
  const auto worth = [&](const matching& map) {
    return static_cast<double>(oracles::common_arcs(a, b, map)) + (map[1] == 2 ? 1.25 : 0) + (map[3] == 3 ? -2 : 0);
  };
  const auto cost = [&](const matching& map) {
    const auto induced = std::ranges::count_if(
        b.arcs(), [&](arc e) { return map.preimage(e.from) != unmatched && map.preimage(e.to) != unmatched; });
    return objective == overlap_objective::ec ? 1 : static_cast<double>(std::ssize(a.arcs()) + induced);
  };
  detail::overlap_state state(a, b, matching(rows, 12), options);
  if (indexed) state.index_edges();
  auto engine = detail::make_engine(3);
  for (int move = 0; move < 500; ++move) {
    if (move % 50 == 0) state.reset(matching(rows, 12, {{0, 5}, {1, 2}, {4, 7}}));
    const auto u = static_cast<vertex>(detail::uniform_below(engine, rows));
    const auto v = static_cast<vertex>(detail::uniform_below(engine, 12));
    if (state.map()[u] == v) continue;
    const matching before = state.map();
    const double gain = state.gain_above(u, v, -1e9).value_or(1e9);
    REQUIRE(state.gain_above(u, v, gain - 0.01).has_value());
    REQUIRE_FALSE(state.gain_above(u, v, gain + 0.01).has_value());
    state.apply(u, v);
    const matching& after = state.map();
    REQUIRE(gain == Approx(worth(after) - (worth(before) / cost(before) * cost(after))).margin(1e-9));
    REQUIRE(state.value() == Approx(worth(after) / cost(after)).margin(1e-9));
  }
}

TEST_CASE("annealing reaches the optimum of tiny pairs") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const compact_graph a = sample_erdos_renyi(4 + (seed % 3), 0.6, seed);
    const compact_graph b = sample_erdos_renyi(4 + (seed % 4), 0.6, seed + 100);
    const matching empty(a.num_vertices(), b.num_vertices());
    conservation_scores best;
    oracles::for_each_full_matching(a.num_vertices(), b.num_vertices(), [&](const matching& map) {
      best.ec = std::max(best.ec, conservation(a, b, map).ec);
      best.s3 = std::max(best.s3, conservation(a, b, map).s3);
    });
    CHECK(conservation(a, b, improve_overlap(a, b, empty, {.annealing_sweeps = 500}).map).ec == best.ec);
    const auto by_s3 = improve_overlap(a, b, empty, {.objective = overlap_objective::s3, .annealing_sweeps = 500});
    CHECK(conservation(a, b, by_s3.map).s3 >= best.s3);
  }
  const auto path = oracles::grid(1, 4);
  const auto grid = oracles::grid(3, 3);
  CHECK(improve_overlap(path, grid, matching(4, 9), {.annealing_sweeps = 100}).common_edges == 3);
  CHECK(improve_overlap(grid, path, matching(9, 4), {.annealing_sweeps = 100}).common_edges == 3);
  CHECK(improve_overlap(compact_graph(), path, matching(0, 4), {.annealing_sweeps = 100}).map.size() == 0);
}

TEST_CASE("the search mends a start that is half wrong, alike at any thread count") {
  const auto [a, b, truth] = sample_correlated(correlated_er::with_mean_degree(2000, 10, 0.85), 4);
  const matching start = oracles::partly_wrong(truth, 0.5, 5);
  const std::uint64_t sweeps = GENERATE(0U, 10U);
  const auto result = improve_overlap(support::minimal_graph(a), b, start, {.annealing_sweeps = sweeps});
  CHECK(accuracy(result.map, truth) > 0.99);
  CHECK(result.common_edges == common_edges(a, b, result.map));
  CHECK(result.stopped == stop_reason::converged);
  CHECK(improve_overlap(a, b, start, {.annealing_sweeps = sweeps, .control = {.threads = 1}}).map == result.map);
}

TEST_CASE("arcs are counted when both graphs have directions, or on request") {
  const compact_graph out_star(3, std::vector<arc>{{0, 1}, {0, 2}}, {.directed = true});
  const compact_graph in_star(3, std::vector<arc>{{1, 0}, {2, 0}}, {.directed = true});
  const matching same(3, 3, {{0, 0}, {1, 1}, {2, 2}});
  CHECK(common_edges(out_star, in_star, same) == 0);
  CHECK(common_edges(out_star, in_star, same, false) == 2);
  CHECK(common_edges(out_star, compact_graph(3, in_star.edges()), same) == 2);
  const auto best = improve_overlap(out_star, in_star, same, {.annealing_sweeps = 100});
  CHECK(best.common_edges == 1);
  CHECK(conservation(out_star, in_star, best.map).s3 == Approx(1.0 / 3));
  CHECK(improve_overlap(out_star, in_star, same, {.directed = false}).common_edges == 2);

  const std::vector<std::vector<vertex>> out_lists{{1, 2}, {}, {}};
  const std::vector<std::vector<vertex>> in_lists{{}, {0}, {0}};
  CHECK(common_edges(out_lists, in_lists, same) == 2);
  CHECK(common_edges(out_lists, in_lists, same, true) == 0);
  CHECK(estimate_max_overlap(out_lists, in_lists, same).common_edges == 2);
  CHECK(estimate_max_overlap(out_lists, in_lists, same, {.directed = true}).common_edges == 1);
}

TEST_CASE("the scores of a directed pair equal counts by plain loops") {
  const auto a = oracles::random_arcs(12, 0.5, {.directed = true}, 1);
  const auto b = oracles::random_arcs(15, 0.4, {.directed = true}, 2);
  matching map(12, 15);
  for (vertex u = 0; u < 10; ++u) map.add(u, u + 5);
  const auto common = static_cast<double>(oracles::common_arcs(a, b, map));
  const auto own = static_cast<double>(a.arcs().size());
  const auto induced =
      static_cast<double>(std::ranges::count_if(b.arcs(), [](arc e) { return e.from >= 5 && e.to >= 5; }));
  const conservation_scores scores = conservation(a, b, map);
  CHECK(scores.ec == Approx(common / own));
  CHECK(scores.ics == Approx(common / induced));
  CHECK(scores.s3 == Approx(common / (own + induced - common)));
}

TEST_CASE("the ascent mends a matching of dense graphs that only their directions tell apart") {
  auto engine = detail::make_engine(1);
  std::vector<arc> games;
  for (vertex u = 0; u < 60; ++u) {
    for (vertex v = 0; v < u; ++v) games.push_back(engine() % 2 == 0 ? arc{u, v} : arc{v, u});
  }
  const compact_graph tournament(60, games, {.directed = true});
  const auto truth = matching::from_partners(detail::random_permutation(60, engine), 60);
  const auto copy = tournament.relabelled(truth.partners());
  CHECK(improve_overlap(tournament, copy, oracles::partly_wrong(truth, 0.4, 2)).map == truth);
}

TEST_CASE("fixed pairs hold, vetoes are obeyed and bonuses count") {
  const auto [a, b, truth] = sample_correlated({40, 0.2, 1}, 6);
  const vertex_pair wrong{0, truth[1]};
  const auto same_parity = [](vertex u, vertex v) { return u % 2 == v % 2; };
  const auto map =
      improve_overlap(a, b, matching(40, 40), {.fixed = {wrong}, .allowed = same_parity, .annealing_sweeps = 200}).map;
  CHECK(map[0] == wrong.b);
  CHECK(map.size() > 30);
  for (const auto [u, v] : map.pairs()) CHECK((u == 0 || same_parity(u, v)));
  CHECK(improve_overlap(a, b, truth, {.fixed = {wrong}}).map[0] == wrong.b);
  CHECK(improve_overlap(a, b, truth, {.bonuses = {{wrong.a, wrong.b, 100}}}).map[0] == wrong.b);
  CHECK(improve_overlap(a, b, truth, {.bonuses = {{wrong.a, wrong.b, 0.1}}, .annealing_sweeps = 50}).map == truth);
  CHECK_THROWS_WITH(improve_overlap(a, b, truth, {.bonuses = {{40, 0, 1}}}), Catch::Contains("(40, 0)"));
  CHECK_THROWS_AS(improve_overlap(a, b, matching(3, 3)), std::invalid_argument);
}

TEST_CASE("a large star is matched from its centre") {
  std::vector<edge> spokes;
  for (vertex v = 1; v < 5000; ++v) spokes.push_back({0, v});
  const compact_graph star(5000, spokes);
  CHECK(improve_overlap(star, star, matching(5000, 5000, {{0, 0}})).common_edges == 4999);
}

TEST_CASE("endless annealing ends with the time limit, and loses nothing") {
  const auto [a, b, truth] = sample_correlated({200, 0.05, 0.7}, 7);
  const auto result = improve_overlap(a, b, truth, {.annealing_sweeps = ~0ULL, .control = {.time_limit = 0.05}});
  CHECK(result.stopped == stop_reason::time_limit);
  CHECK(result.common_edges >= common_edges(a, b, truth));
}

}  // namespace local_search_test
