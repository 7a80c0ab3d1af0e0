// clang-format off: this must precede Eigen's other modules.
#include <swanmatch/detail/numeric/eigen.hpp>
// clang-format on

#include <Eigen/SVD>
#include <catch2/catch.hpp>
#include <cmath>
#include <support/evidence.hpp>
#include <swanmatch/detail/evidence/matrix_evidence.hpp>
#include <vector>

namespace matrix_evidence_test {

using namespace swanmatch;
using namespace swanmatch::detail;

matrix_evidence term_of(const graph_pair<>& pair) {
  return matrix_evidence({weight_matrices(pair.first, pair.first.properties(), 0),
                          weight_matrices(pair.second, pair.second.properties(), 0)});
}

Eigen::MatrixXf standardised(Eigen::MatrixXf x) {
  const auto cells = static_cast<float>(x.size() - x.rows());
  x.array() -= (x.sum() - x.trace()) / cells;
  x.diagonal().setZero();
  return x * std::sqrt(cells / x.squaredNorm());
}

TEST_CASE("a flat matrix shrinks the larger half of the singular values, as a full SVD would") {
  constexpr unsigned size = 40;
  const float parity = GENERATE(1.0F, -1.0F);
  const float power = GENERATE(0.5F, 1.0F);
  Eigen::MatrixXf x(size, size);
  for (unsigned i = 0; i < size; ++i) {
    for (unsigned j = 0; j < size; ++j)
      x(i, j) = support::normal(1, i, j) + 3 * support::normal(2, i) * support::normal(3, j);
  }
  x = standardised(x + parity * x.transpose());
  const Eigen::JacobiSVD<Eigen::MatrixXf, Eigen::NoQRPreconditioner> svd(x, Eigen::ComputeFullU | Eigen::ComputeFullV);
  const float median = svd.singularValues()[size / 2 - 1];
  Eigen::MatrixXf expected = Eigen::MatrixXf::Zero(size, size);
  double fourth_moment = 0;
  for (unsigned k = 0; k < size; ++k) {
    const float sigma = svd.singularValues()[k];
    const float shrunk = sigma / std::pow(std::pow(std::max(sigma, median), 2.0F) + median * median, power / 2);
    for (unsigned j = 0; j < size; ++j) expected.col(j) += shrunk * svd.matrixV()(j, k) * svd.matrixU().col(k);
    fourth_moment += std::pow(sigma * sigma / size, 2) / size;
  }
  expected = standardised(expected);
  const flat_matrix flat(in_strips(x), parity, 0);
  const lane_matrix found = flat.flattened(power);
  CHECK((found.view() - expected).norm() < 0.08 * (x - expected).norm());
  CHECK(flat.structure() == Approx(std::log(fourth_moment / 2)).margin(0.01));
}

TEST_CASE("independent weights have no structure, and distances much") {
  CHECK(term_of(support::complete_pair(50, {.weight_correlation = 0})).structure() < 0.1);
  CHECK(term_of({support::distances(50, 2, 0, 1), support::distances(50, 2, 0, 2)}).structure() > 1);
}

TEST_CASE("the correlation of two matrices is learned, with its sign") {
  const double rho = GENERATE(-0.7, 0.0, 0.9);
  const auto pair = support::complete_pair(70, {.weight_correlation = rho});
  const auto term = term_of(pair).learned(pair.truth);
  REQUIRE(term.links().size() == 1);
  CHECK(term.links()[0].correlation == Approx(rho).margin(0.05));
}

TEST_CASE("the channels of renamed layers are linked") {
  const auto pair = support::complete_pair(40, {.layers = 4, .rename_layers = true});
  const auto term = term_of(pair).learned(pair.truth);
  REQUIRE(term.links().size() == 4);
  for (const arc e : pair.first.arcs()) {
    const auto link = std::ranges::find(term.links(), e.layer,
                                        [&](const auto& each) { return term.channel(0, each.channel[0]).layer; });
    pair.second.for_each_arc(pair.second.slot(pair.truth[e.from], pair.truth[e.to]), [&](std::uint32_t layer, float) {
      REQUIRE(term.channel(1, link->channel[1]).layer == layer);
    });
  }
}

TEST_CASE("the factor of two entries is that of normal pairs, from either end and by rows") {
  const auto pair = support::complete_pair(37, {.weight_correlation = 0.8, .directed = true});
  const auto term = term_of(pair).learned(pair.truth);
  REQUIRE(term.links().size() == 2);
  const vertex a = 3;
  const vertex w = 35;
  const vertex y = 8;
  lane_matrix row(1, 37);
  term.add_to_row(a, w, y, row.row(0));
  for (vertex b = 0; b < 37; ++b) {
    double expected = 0;
    for (const auto& [k, rho, ratio] : term.links()) {
      const double x = term.flat(0, k[0]).entries(a)[w];
      const double z = term.flat(1, k[1]).entries(b)[y];
      expected += (z * z - std::pow(z - rho * x, 2) / (1 - rho * rho) - std::log(1 - rho * rho)) / 2;
    }
    CHECK(term.log_factor(a, w, b, y) == Approx(expected).margin(1e-4));
    CHECK(term.log_factor(w, a, y, b) == Approx(expected).margin(1e-3));
    CHECK(row.entries(0)[b] == Approx(expected).margin(1e-3));
  }
}

TEST_CASE("the factor is the same from either end although the matrices have structure") {
  const auto term =
      term_of({support::distances(60, 3, 0, 1), support::distances(60, 3, 0.2F, 1)}).learned(support::identity(60));
  float worst = 0;
  for (vertex u = 0; u < 60; ++u) {
    for (vertex v = 0; v < u; ++v)
      worst = std::max(worst, std::abs(term.log_factor(u, v, u, v) - term.log_factor(v, u, v, u)));
  }
  CHECK(worst < 1e-4);
}

}  // namespace matrix_evidence_test
