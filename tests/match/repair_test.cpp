#include <catch2/catch.hpp>
#include <cmath>
#include <support/random_graphs.hpp>
#include <support/shapes.hpp>
#include <swanmatch/detail/evidence/locality.hpp>
#include <swanmatch/detail/search/belief/lazy.hpp>
#include <swanmatch/detail/search/crossover.hpp>
#include <swanmatch/detail/search/flaws.hpp>
#include <swanmatch/detail/search/propagation.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/models/noise.hpp>
#include <vector>

namespace repair_test {

using namespace swanmatch;
using namespace swanmatch::detail;

inline matching with_swap(matching map, vertex u, vertex v) {
  const vertex partner = map[u];
  map.assign(u, map[v]);
  map.assign(v, partner);
  return map;
}

inline alignment aligned(const match_problem& problem, const matching& map) {
  alignment state(problem, problem.first_guess());
  state.reset(map);
  state.learn();
  return state;
}

TEST_CASE("crossover takes each region from the matching that has it right") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(500, 8, 0.95));
  const match_problem problem(pair.first, pair.second, {});
  const matching truth = problem.renumbered(pair.truth.pairs());
  auto state = aligned(problem, with_swap(truth, 10, 200));
  cross_over(state, with_swap(truth, 50, 300));
  CHECK(state.map() == truth);
  CHECK(state.common_edges() == common_edges(pair.first, pair.second, pair.truth));
}

TEST_CASE("the flaws of a matching are where it is wrong") {
  const auto pair = noisy_copy(sample_erdos_renyi(500, 0.012), {.drop = 0.1});
  const match_problem problem(pair.first, pair.second, {});
  const matching truth = problem.renumbered(pair.truth.pairs());
  CHECK(flaw_finder(aligned(problem, truth), false, 0).count() == 0);
  const auto state = aligned(problem, with_swap(truth, 100, 200));
  const auto near = flaw_finder(state, true, 0).surroundings(80);
  CHECK(near.size() == 80);
  CHECK(std::ranges::count(near, 100) == 1);
  CHECK(std::ranges::count(near, 200) == 1);
}

TEST_CASE("detached pieces are those that common edges leave small") {
  const auto paths = shapes::from_rule(20, [](vertex u, vertex v) { return v == u + 1 && v != 3 && v != 8; });
  const match_problem problem(paths, paths, {});
  const matching same = problem.renumbered(matching::from_partners(identity_permutation(20), 20).pairs());
  CHECK(detached_pieces(problem, same, 2, 0).empty());
  CHECK(detached_pieces(problem, same, 4, 0).size() == 3);
  CHECK(detached_pieces(problem, same, 11, 0).size() == 8);
}

TEST_CASE("a thin graph is embedded almost whole, without going over all pairs") {
  const auto pair = noisy_copy(support::geometric(700, 0.04, 1), {.drop = 0.1});
  const auto result = match(pair.first, pair.second, {.method = match_method::profiles});
  CHECK(result.common_edges + 5 >= pair.second.num_edges());
}

TEST_CASE("a matching advances from one corner across a graph of large diameter") {
  const auto pair = noisy_copy(support::thinned_mesh(60, 0.55, 1), {.drop = 0.05});
  std::vector<vertex_pair> corner;
  for (const auto [a, b] : pair.truth.pairs()) {
    if (a % 60 < 7 && a / 60 < 7) corner.push_back({a, b});
  }
  const match_problem problem(pair.first, pair.second, {.seeds = corner});
  CHECK(problem.large_diameter());
  alignment state(problem, problem.first_guess());
  const run_monitor monitor;
  advance_front(state, {monitor, 1e9});
  CHECK(accuracy(state.map(), problem.renumbered(pair.truth.pairs())) > 0.9);
}

TEST_CASE("the median distance is from the first vertex, within its reach") {
  CHECK(median_distance(shapes::path(21)) == 10);
  CHECK(median_distance(shapes::cycle(20)) == 5);
  CHECK(median_distance({30, {{0, 1}, {0, 2}}}) == 1);
}

TEST_CASE("lazy beliefs stop when their work is spent") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(300, 8, 0.9));
  auto seeds = pair.truth.pairs();
  seeds.resize(10);
  const match_problem problem(pair.first, pair.second, {.seeds = seeds});
  const alignment anchors(problem, problem.first_guess());
  const residual rest(anchors);
  const run_monitor monitor;
  const auto confident_after = [&](double work) {
    lazy_beliefs beliefs(rest, monitor, work);
    beliefs.activate(anchored_pairs(anchors, anchors.map().pairs(), 10000));
    for (int round = 0; round < 12; ++round) beliefs.advance(40, 1e9);
    return beliefs.confident();
  };
  CHECK(confident_after(1e9) > 100);
  CHECK(confident_after(1e4) < 30);
}

TEST_CASE("locality is the mean over the edges of the formula") {
  const auto g = GENERATE(support::geometric(100, 0.15, 1), support::preferential_attachment(250, 2, 1));
  REQUIRE(g.num_edges() <= 512);  // Few enough for every edge to be in the sample.
  double sum = 0;
  for (const auto [u, v] : g.edges()) {
    double shared = 0;
    for (vertex w = 0; w < g.num_vertices(); ++w) shared += g.has_edge(u, w) && g.has_edge(v, w) ? 1 : 0;
    const auto product = static_cast<double>(g.degree(u) * g.degree(v));
    const double by_degrees = std::min(1.0, product / static_cast<double>(2 * g.num_edges()));
    sum += std::max(0.0, std::log(shared / std::sqrt(product) / by_degrees));
  }
  CHECK(mean_log_locality(g) == Approx(sum / static_cast<double>(g.num_edges())));
}

}  // namespace repair_test
