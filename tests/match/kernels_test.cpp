#include <catch2/catch.hpp>
#include <cmath>
#include <swanmatch/detail/search/belief/edge_pairs.hpp>
#include <swanmatch/detail/search/belief/mean_field.hpp>
#include <swanmatch/detail/search/moves.hpp>
#include <swanmatch/detail/search/posterior.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <vector>

namespace kernels_test {

using namespace swanmatch;
using namespace swanmatch::detail;
using matrix = std::vector<std::vector<double>>;

/// The sum over the partial matchings of rows `row` onwards with the columns that are not `taken`.
inline double enumerate(const matrix& w, std::size_t row, unsigned taken) {
  if (row == w.size()) return 1;
  double sum = enumerate(w, row + 1, taken);
  for (unsigned f = 0; f < w[row].size(); ++f) {
    if ((taken >> f & 1U) == 0) sum += w[row][f] * enumerate(w, row + 1, taken | 1U << f);
  }
  return sum;
}

/// The Bethe approximation as plain loops, iterated to its fixed point.
inline double bethe(const matrix& w) {
  const std::size_t rows = w.size();
  const std::size_t columns = w[0].size();
  matrix x(rows, std::vector<double>(columns, 1));
  matrix y = x;
  const auto row_sum = [&](std::size_t e) {
    double sum = 1;
    for (std::size_t f = 0; f < columns; ++f) sum += w[e][f] * x[e][f];
    return sum;
  };
  const auto column_sum = [&](std::size_t f) {
    double sum = 1;
    for (std::size_t e = 0; e < rows; ++e) sum += w[e][f] * y[e][f];
    return sum;
  };
  for (std::size_t step = 0; step < 200 * rows * columns; ++step) {
    const std::size_t e = step % rows;
    const std::size_t f = step / rows % columns;
    y[e][f] = 1 / (row_sum(e) - w[e][f] * x[e][f]);
    x[e][f] = 1 / (column_sum(f) - w[e][f] * y[e][f]);
  }
  double h = 0;
  for (std::size_t f = 0; f < columns; ++f) h += std::log(column_sum(f));
  for (std::size_t e = 0; e < rows; ++e) {
    h += std::log(row_sum(e));
    for (std::size_t f = 0; f < columns; ++f) h -= std::log1p(w[e][f] * x[e][f] * y[e][f]);
  }
  return h;
}

/// Solves matrices of different shapes side by side, padded with zeros.
inline neighborhood_sum solved(const std::vector<matrix>& lanes, int passes) {
  neighborhood_sum sum;
  sum.resize(6, 6);
  for (std::size_t e = 0; e < 6; ++e) std::fill_n(sum.weights(e), 6, packet{});
  for (std::size_t l = 0; l < lanes.size(); ++l) {
    for (std::size_t e = 0; e < lanes[l].size(); ++e) {
      for (std::size_t f = 0; f < lanes[l][e].size(); ++f) sum.weights(e)[f][l] = static_cast<float>(lanes[l][e][f]);
    }
  }
  sum.solve(broadcast(3), passes);
  return sum;
}

TEST_CASE("the neighbourhood sum equals plain loops, and lies just below the exact sum") {
  auto engine = make_engine(GENERATE(1U, 2U, 3U));
  std::vector<matrix> lanes;
  for (std::size_t l = 0; l < packet_size; ++l) {
    matrix& w = lanes.emplace_back(1 + uniform_below(engine, 6), std::vector<double>(1 + uniform_below(engine, 6)));
    for (auto& row : w) std::ranges::generate(row, [&] { return 3 * uniform_unit(engine); });
  }
  const auto converged = solved(lanes, 30);
  const auto quick = solved(lanes, 3);
  for (std::size_t l = 0; l < packet_size; ++l) {
    const double exact = std::log(enumerate(lanes[l], 0, 0));
    CHECK(converged.log_sum()[l] == Approx(bethe(lanes[l])).margin(0.005));
    CHECK(quick.log_sum()[l] == Approx(bethe(lanes[l])).margin(0.02));
    CHECK(converged.log_sum()[l] < exact + 0.005);
    CHECK(converged.log_sum()[l] > exact - 0.4);
  }
}

TEST_CASE("on a forest the neighbourhood sum and its minors are exact, however large the weights") {
  const matrix w{{2e7, 0.5, 0, 0}, {0, 3, 1e5, 0}, {0, 0, 0.25, 4}};
  const auto sum = solved({w}, 6);
  const double whole = enumerate(w, 0, 0);
  CHECK(sum.log_sum()[0] == Approx(std::log(whole)).margin(0.005));
  CHECK(sum.row_open(0)[0] == Approx(enumerate(w, 1, 0) / whole).epsilon(0.005));
  CHECK(sum.column_open(3)[0] == Approx(enumerate(w, 0, 8) / whole).epsilon(0.005));
  CHECK(sum.minors(0)[1][0] == Approx(enumerate(w, 1, 2) / whole).epsilon(0.005));
}

TEST_CASE("the vector functions equal the standard ones") {
  for (const float x : {1e-30F, 1e-3F, 0.7F, 1.0F, 1.5F, 4321.0F, 1e30F}) {
    CHECK(lane_log(broadcast(x))[packet_size - 1] == Approx(std::log(x)).margin(1e-5));
    CHECK(lane_sqrt(broadcast(x))[0] == Approx(std::sqrt(x)).epsilon(1e-4));
    CHECK(lane_inverse(broadcast(x))[0] == Approx(1 / x).epsilon(5e-4));
  }
}

TEST_CASE("an alignment's running counts equal a recount, and a candidate_finder's equal a count by hand") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(60, 6, 0.8), 2);
  const match_problem problem(pair.first, pair.second, {});
  alignment state(problem, problem.first_guess());
  state.reset(problem.renumbered(pair.truth.pairs()));
  auto engine = make_engine(3);
  const auto any = [&] { return static_cast<vertex>(uniform_below(engine, 60)); };
  for (int step = 0; step < 30; ++step) state.assign(any(), any());
  candidate_finder votes;
  std::size_t checked = 0;
  for (vertex a = 0; a < 60; ++a) {
    const auto by_hand = [&](vertex b) {
      return std::ranges::count_if(problem.graph(0).neighbors(a), [&](vertex w) {
        return b != unmatched && state.map()[w] != unmatched && problem.graph(1).has_edge(b, state.map()[w]);
      });
    };
    CHECK(state.support(a).count == by_hand(state.map()[a]));
    for (const candidate& entry : votes.find(state, a, 8, 100, 0)) {
      CHECK(entry.witnesses.count == by_hand(entry.b));
      ++checked;
    }
  }
  CHECK(checked > 100);
}

TEST_CASE("the beliefs of all pairs of edges sum to one and single out the truth") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(101, 5, 0.85), 1);
  const match_problem problem(pair.first, pair.second, {});
  const alignment blank(problem, problem.first_guess());
  const residual rest(blank);
  edge_pair_beliefs beliefs(rest);
  for (int sweep = 0; sweep < 12; ++sweep) REQUIRE(beliefs.sweep(run_monitor()));
  const auto chances = beliefs.likely_pairs(0);
  double total = 0;
  for (const scored_pair& entry : chances) total += entry.score;
  CHECK(total == Approx(101).epsilon(0.02));
  CHECK(accuracy(likeliest_matching(problem, chances), problem.renumbered(pair.truth.pairs())) > 0.9);
}

TEST_CASE("the mean field spreads from its anchors, and keeps them") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(150, 12, 0.7), 1);
  auto seeds = pair.truth.pairs();
  seeds.resize(30);
  const match_problem problem(pair.first, pair.second, {.seeds = seeds});
  const auto map = likeliest_matching(
      problem, mean_field(alignment(problem, problem.first_guess())).cool({.sweeps = 14}, run_monitor()));
  CHECK(overlap(map, problem.renumbered(seeds)) == 30);
  CHECK(accuracy(map, problem.renumbered(pair.truth.pairs())) > 0.95);
}

TEST_CASE("the mean field gives no chance to a pair that is ruled out") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(60, 10, 0.9));
  vertex_labels labels{std::vector<std::uint32_t>(60), std::vector<std::uint32_t>(60), true};
  labels.first[0] = 1;
  const match_problem problem(pair.first, pair.second, {.labels = labels});
  const auto chances = mean_field(alignment(problem, problem.first_guess())).cool({}, run_monitor());
  CHECK(chances.size() >= 59);
  CHECK(std::ranges::none_of(chances, [&](const scored_pair& entry) {
    return problem.numbering().original(vertex_pair{entry.a, entry.b}).a == 0;
  }));
}

}  // namespace kernels_test
