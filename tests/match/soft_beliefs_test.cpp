// The kernels that work on chances of pairs rather than on a matching.

#include <catch2/catch.hpp>
#include <cmath>
#include <map>
#include <numbers>
#include <support/evidence.hpp>
#include <swanmatch/detail/search/belief/fields.hpp>
#include <swanmatch/detail/search/belief/sparse_mean_field.hpp>
#include <swanmatch/detail/search/soft_witnesses.hpp>
#include <vector>

namespace soft_beliefs_test {

using namespace swanmatch;
using namespace swanmatch::detail;

lane_matrix random_chances(std::size_t rows, std::size_t columns) {
  lane_matrix p(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) p.entries(i)[j] = static_cast<float>(std::pow(to_unit(mix(i, j)), 8) / 4);
  }
  return p;
}

TEST_CASE("on a forest, share_out gives the exact chances") {
  const std::vector<scored_pair> odds{{0, 0, 1.5}, {0, 1, -1}, {1, 1, 9}, {1, 2, 8},
                                      {2, 2, 0.3}, {2, 3, 2},  {4, 1, 4}, {5, 4, -2}};
  std::vector<double> sums(odds.size());
  double total = 0;
  for (unsigned subset = 0; subset < 1U << odds.size(); ++subset) {
    matching map(6, 5);
    double weight = 1;
    for (std::size_t k = 0; k < odds.size(); ++k) {
      if ((subset >> k & 1U) != 0) weight *= map.try_add(odds[k].a, odds[k].b) ? std::exp(odds[k].score) : 0;
    }
    total += weight;
    for (std::size_t k = 0; k < odds.size(); ++k) sums[k] += (subset >> k & 1U) * weight;
  }
  pair_table table(6, odds);
  share_out(table, {6, 5});
  for (std::size_t k = 0; k < odds.size(); ++k) CHECK(table.at(odds[k].a, odds[k].b) == Approx(sums[k] / total));
}

TEST_CASE("share_out splits a partner between rivals, however large their odds") {
  const double odds = GENERATE(20.0, 50.0, 1000.0);
  pair_table table(3, {{0, 0, odds}, {1, 0, odds}, {2, 1, odds}});
  share_out(table, {3, 2});
  CHECK(table.at(0, 0) == Approx(0.5).margin(1e-3));
  CHECK(table.at(1, 0) == Approx(0.5).margin(1e-3));
  CHECK(table.at(2, 1) == Approx(1));
}

TEST_CASE("soft witnesses are the lesser of the products over either vertex's edges") {
  const auto pair =
      support::marked_pair(30, 6, 0.9, GENERATE(arc_model{}, arc_model{.weight_correlation = 0.8, .directed = true}));
  const match_problem problem(pair.first, pair.second, {});
  const alignment state(problem, problem.first_guess());
  const pair_table chances(30, random_chances(30, 30).entries_above(0.01F));
  soft_witnesses witnesses;
  for (vertex a = 0; a < 30; a += 3) {
    witnesses.listen(state, chances, a, [](const scored_pair& entry) { return 20 * entry.score; });
    for (vertex b = 0; b < 30; b += 2) {
      both<std::map<vertex, double>> sums;
      for (const vertex w : problem.graph(0).neighbors(a)) {
        for (const vertex y : problem.graph(1).neighbors(b)) {
          const double odds = 10 * chances.at(w, y) * std::exp(state.edge_factor(a, w, b, y));
          sums[0][w] += odds;
          sums[1][y] += odds;
        }
      }
      both<double> logs{};
      for (const std::size_t side : {0U, 1U}) {
        for (const auto& [v, sum] : sums[side]) logs[side] += std::log1p(sum);
      }
      CHECK(witnesses.weigh(state, b, 0.5F).weight == Approx(std::min(logs[0], logs[1])).margin(1e-4));
    }
  }
}

/// What the neighbours of `pair[side]` say about the pair.
double half_field(const alignment& state, const edge_classes& classes, const lane_matrix& p, both<vertex> pair,
                  std::size_t side) {
  const compact_graph& g = state.graph(side);
  const compact_graph& h = state.graph(1 - side);
  const double keep = state.model().noise.guess(0.9).keep[side];
  const double with_partner =
      static_cast<double>(state.graph(0).num_vertices()) / static_cast<double>(g.num_vertices());
  const vertex x = pair[1 - side];
  double field = 0;
  for (const vertex j : g.neighbors(pair[side])) {
    double sum = 0;
    for (const vertex y : h.neighbors(x)) {
      const auto own = classes.of(side, g.slot(pair[side], j));
      const auto other = classes.of(1 - side, h.slot(x, y));
      const double ratio =
          side == 0 ? p.entries(j)[y] * classes.factor(own, other) : p.entries(y)[j] * classes.factor(other, own);
      sum += ratio * static_cast<double>(2 * h.num_edges()) / static_cast<double>(h.degree(x) * h.degree(y));
    }
    field += std::log(1 - keep * with_partner + keep * sum);
  }
  return field;
}

TEST_CASE("the sparse field follows its formula") {
  const auto arcs = GENERATE(arc_model{}, arc_model{.directed = true, .layers = 2});
  const match_problem problem(support::marked_pair(35, 5, 1, arcs, 1).first,
                              support::marked_pair(41, 6, 1, arcs, 2).first, {});
  const alignment state(problem, problem.first_guess());
  const edge_classes classes(state.model().edges, sparse_field::most_classes);
  const lane_matrix p = random_chances(35, 41);
  lane_matrix field = p;
  sparse_field(state, 0.9).replace(field);
  double worst = 0;
  for (vertex a = 0; a < 35; ++a) {
    for (vertex b = 0; b < 41; ++b) {
      const double expected = (half_field(state, classes, p, {a, b}, 0) + half_field(state, classes, p, {a, b}, 1)) / 2;
      worst = std::max(worst, std::abs(field.entries(a)[b] - expected));
    }
  }
  CHECK(worst < 1e-3);
}

TEST_CASE("the matrix field sums the products of entries over the chances of their other ends") {
  const arc_model arcs{.weight_correlation = 1, .directed = true};
  const match_problem problem(support::complete_pair(13, arcs, 1).first, support::complete_pair(19, arcs, 2).first, {});
  const matrix_evidence& term = *problem.first_guess().edges.matrices();
  REQUIRE(term.links().size() == 2);
  const lane_matrix p = random_chances(13, 19);
  lane_matrix field = p;
  matrix_field(term, 0).replace(field);
  for (vertex cell = 0; cell < 13 * 19; cell += 5) {
    const vertex a = cell / 19;
    const vertex b = cell % 19;
    double sum = 0;
    for (const auto& link : term.links()) {
      const auto x = term.channel(0, link.channel[0]).matrix.entries().entries(a);
      const auto z = term.channel(1, link.channel[1]).matrix.entries().entries(b);
      for (vertex k = 0; k < 13 * 19; ++k) sum += x[k / 19] * p.entries(k / 19)[k % 19] * z[k % 19];
    }
    CHECK(field.entries(a)[b] == Approx(sum / std::numbers::sqrt2).margin(1e-4));
  }
}

}  // namespace soft_beliefs_test
