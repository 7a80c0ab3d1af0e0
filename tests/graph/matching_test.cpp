#include <catch2/catch.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/methods/assignment.hpp>
#include <swanmatch/models/erdos_renyi.hpp>

namespace matching_test {

using namespace swanmatch;

TEST_CASE("a matching stays one-to-one") {
  matching map(3, 2, {{0, 1}});
  CHECK_THROWS_AS(map.add(1, 1), std::invalid_argument);
  CHECK_THROWS_AS(map.add(1, 2), std::invalid_argument);
  map.assign(2, 1);
  CHECK(map.pairs() == std::vector<vertex_pair>{{2, 1}});
  CHECK(map.inverse()[1] == 2);
}

TEST_CASE("the metrics of a path matched into a denser graph") {
  const compact_graph a(5, {{0, 1}, {1, 2}, {2, 3}});
  const compact_graph b(5, {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {3, 4}});
  const matching map(5, 5, {{0, 0}, {1, 1}, {2, 2}, {3, 3}});
  const matching truth(5, 5, {{0, 0}, {1, 2}, {4, 4}});
  const auto scores = conservation(a, b, map);
  CHECK(intersection_graph(a, b, map).edges() == std::vector<edge>{{0, 1}, {1, 2}});
  CHECK(scores.common_edges == 2);
  CHECK(scores.ec == Approx(2.0 / 3));
  CHECK(scores.ics == Approx(2.0 / 4));
  CHECK(scores.s3 == Approx(2.0 / 5));
  CHECK(precision(map, truth) == Approx(1.0 / 4));
  CHECK(accuracy(map, truth) == Approx(1.0 / 3));
  CHECK(accuracy(a, b, map, truth) == Approx(1.0 / 2));
}

/// The best total of rows `row` onwards, over the columns that are not in the bit set `taken`.
inline double best_total(const std::vector<std::vector<double>>& score, std::size_t row, unsigned taken) {
  if (row == score.size()) return 0;
  double best = best_total(score, row + 1, taken);
  for (unsigned b = 0; b < score[row].size(); ++b) {
    if ((taken >> b & 1U) == 0) best = std::max(best, score[row][b] + best_total(score, row + 1, taken | 1U << b));
  }
  return best;
}

TEST_CASE("the optimal assignment equals exhaustive search") {
  auto engine = detail::make_engine(1);
  for (int trial = 0; trial < 300; ++trial) {
    const std::size_t rows = detail::uniform_below(engine, 7);
    const std::size_t columns = detail::uniform_below(engine, 7);
    std::vector score(rows, std::vector<double>(columns));
    std::vector<scored_pair> pairs;
    for (vertex a = 0; a < rows; ++a) {
      for (vertex b = 0; b < columns; ++b) {
        score[a][b] = static_cast<double>(detail::uniform_below(engine, 12)) - 4;
        pairs.push_back({a, b, score[a][b]});
      }
    }
    double total = 0;
    for (const auto [a, b] : optimal_assignment(rows, columns, pairs).pairs()) total += score[a][b];
    CAPTURE(trial);
    CHECK(total == best_total(score, 0, 0));
  }
}

}  // namespace matching_test
