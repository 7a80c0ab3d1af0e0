#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <limits>
#include <memory>
#include <support/evidence.hpp>
#include <swanmatch/detail/evidence/feature_evidence.hpp>
#include <vector>

namespace feature_evidence_test {

using namespace swanmatch;
using namespace swanmatch::detail;

constexpr vertex size = 300;

std::shared_ptr<const feature_space> space_of(const vertex_features& features) {
  const auto rows = identity_permutation(size);
  return std::make_shared<feature_space>(feature_space({&features.first, &features.second}, {rows, rows}, 0));
}

feature_evidence learned(const vertex_features& features) {
  feature_evidence term(space_of(features), 1);
  for (int step = 0; step < 5; ++step) term.learn(support::identity(size));
  return term;
}

double mean_of_true_pairs(const feature_evidence& term) {
  double sum = 0;
  for (vertex v = 0; v < size; ++v) sum += term.log_factor(v, v);
  return sum / size;
}

TEST_CASE("canonical variates give the log ratio of jointly normal rows, and the nearest by it") {
  const auto space = space_of({support::correlated_features(support::identity(size), 3, 0).first,
                               support::correlated_features(support::identity(size), 2, 0).second});
  Eigen::MatrixXf c(3, 2);
  c << 0.6F, 0.2F, -0.3F, 0.5F, 0.1F, -0.4F;
  const canonical_variates variates(*space, c);
  // Given x, y is normal with mean Cᵀ x and covariance S = I − CᵀC.
  const double s00 = 1 - c.col(0).squaredNorm();
  const double s11 = 1 - c.col(1).squaredNorm();
  const double s01 = -c.col(0).dot(c.col(1));
  const double determinant = s00 * s11 - s01 * s01;
  const auto by_hand = [&](vertex a, vertex b) {
    const auto y = space->coordinates(1).entries(b);
    both<double> r{y[0], y[1]};
    for (unsigned k = 0; k < 6; ++k) r[k % 2] -= c(k / 2, k % 2) * space->coordinates(0).entries(a)[k / 2];
    const double form = (s11 * r[0] * r[0] - 2 * s01 * r[0] * r[1] + s00 * r[1] * r[1]) / determinant;
    return (y[0] * y[0] + y[1] * y[1] - form - std::log(determinant)) / 2;
  };
  auto rows = identity_permutation(size);
  rows.erase(rows.begin(), rows.end() - 37);
  const pair_table nearest(size, variates.nearest(rows, 4));
  CHECK(nearest.list().size() == 4 * rows.size());
  for (const vertex a : rows) {
    std::vector<double> all(size);
    for (vertex b = 0; b < size; ++b) all[b] = by_hand(a, b);
    CHECK(variates.log_ratio(a, 5) == Approx(all[5]).margin(1e-3));
    std::ranges::sort(all);
    for (const scored_pair& pair : nearest.row(a)) {
      CHECK(pair.score == Approx(by_hand(a, pair.b)).margin(1e-3));
      CHECK(pair.score > all[size - 4] - 1e-3);
    }
  }
}

TEST_CASE("true pairs gain about the mutual information of their features, and others have a mean ratio of 1") {
  const float rho = GENERATE(0.0F, 0.6F, -0.8F);
  CAPTURE(rho);
  const auto term = learned(support::correlated_features(support::identity(size), 4, rho));
  CHECK(mean_of_true_pairs(term) == Approx(-2 * std::log(1 - rho * rho)).epsilon(0.2).margin(0.05));
  double sum = 0;
  double largest = 0;
  for (vertex a = 0; a < size; ++a) {
    for (vertex b = 0; b < size; ++b) {
      sum += a == b ? 0 : std::exp(term.log_factor(a, b));
      largest = std::max(largest, term.log_factor(a, b));
    }
  }
  CHECK(sum / (size * (size - 1)) == Approx(1).margin(0.15));
  CHECK(largest <= term.ceiling());
}

TEST_CASE("equal rows say as much as they are rare, and gaps and forgotten features nothing") {
  auto table = support::table_of(size, 1, [](vertex v, std::size_t) { return static_cast<float>(v % 10); });
  table.values[0] = std::numeric_limits<float>::quiet_NaN();
  auto term = learned({table, table});
  CHECK(term.log_factor(3, 13) == Approx(std::log(10)).margin(0.05));
  CHECK(term.log_factor(3, 18) < -3);
  CHECK(term.log_factor(0, 13) == 0);
  term.forget();
  CHECK(term.log_factor(3, 13) == 0);
}

TEST_CASE("columns correspond by name, or by place if they are equally many") {
  using pairs = std::vector<vertex_pair>;
  CHECK(same_columns({3, {}, {"x", "y", "z"}}, {2, {}, {"z", "y"}}).pairs() == pairs{{1, 1}, {2, 0}});
  CHECK(same_columns({2}, {2}).pairs() == pairs{{0, 0}, {1, 1}});
  CHECK(same_columns({2}, {3}).size() == 0);
}

}  // namespace feature_evidence_test
