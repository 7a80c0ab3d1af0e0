#pragma once
/// \file
/// A matrix of weights with its spectrum flattened.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <swanmatch/detail/numeric/eigenpairs.hpp>
#include <swanmatch/detail/numeric/product.hpp>

namespace swanmatch::detail {

/// Gives the entries off the diagonal mean 0 and variance 1, and clears it. Returns the variance that they had.
inline double standardise(lane_matrix& x) {
  const auto cells = static_cast<double>(x.rows() * (x.rows() - 1));
  x.view().diagonal().setZero();
  const auto mean = parallel_sum<double>(x.rows(), 64, [&](std::size_t i) { return x.array(i).sum(); }) / cells;
  const auto squares = parallel_sum<double>(x.rows(), 64, [&](std::size_t i) {
    x.array(i) -= static_cast<float>(mean);
    x.entries(i)[i] = 0;
    return x.array(i).square().sum();
  });
  if (squares > 0) x.view() *= static_cast<float>(std::sqrt(cells / squares));
  return squares / cells;
}

/// A standardised matrix X, symmetric or antisymmetric, and its largest singular values.
///
/// Distances and correlations are dominated by a few of those, whose entries say the same thing many times over.
/// Taken as independent, they make a wrong matching of the right shape likelier than the true one. So a singular
/// value σ becomes σ / (σ² + s²)^(p/2), where s is the median one. Complexity: O(n² k) for the k that are changed.
class flat_matrix {
 public:
  flat_matrix(lane_matrix entries, float parity, std::uint64_t seed) : entries_(std::move(entries)), parity_(parity) {
    constexpr std::size_t most_changed = 128;  // In a larger matrix the last of these stands in for the median.
    constexpr int steps = 5;                   // Those near the last converge slowly, but hardly change.
    constexpr double rounding = 1e-12;
    const auto size = static_cast<Eigen::Index>(entries_.rows());
    Eigen::MatrixXf basis = Eigen::MatrixXf::Zero(size, std::min<Eigen::Index>((size + 1) / 2, most_changed));
    perturb(basis, 1, seed);
    for (int step = 0; step < steps; ++step) {
      basis = product(entries_, basis);
      orthonormalise(basis, rounding);
    }
    squared_ = ritz_pairs(basis, product(entries_, product(entries_, basis)));  // X² is ±XᵀX.
    squared_.values = squared_.values.cwiseAbs();
  }

  [[nodiscard]] const lane_matrix& entries() const { return entries_; }

  /// The logarithm of how far the fourth moment of the spectrum exceeds a semicircle's: 0 for independent entries.
  [[nodiscard]] double structure() const {
    const auto size = static_cast<double>(entries_.rows());
    return std::log(std::max(1.0, squared_.values.cast<double>().squaredNorm() / (2 * size * size * size)));
  }

  /// Standardised again.
  [[nodiscard]] lane_matrix flattened(double power) const {
    if (power == 0) return entries_;
    const Eigen::ArrayXf& squares = squared_.values.array();
    const float least = std::max(squares.minCoeff(), 1e-8F * squares.maxCoeff());  // Below that, rounding is all.
    const Eigen::ArrayXf loss = 1 - (2 * least / (squares.max(least) + least)).pow(static_cast<float>(power / 2));
    const Eigen::MatrixXf lost = product(entries_, squared_.vectors) * loss.matrix().asDiagonal();
    lane_matrix flat = product(in_strips(lost), in_strips(squared_.vectors.transpose()));
    const lane_matrix reverse = transposed(flat);  // The vectors are inexact, which would break the symmetry.
    parallel_for(flat.rows(), 64, [&](std::size_t i) {
      flat.array(i) = entries_.array(i) - (flat.array(i) + parity_ * reverse.array(i)) / 2;
    });
    standardise(flat);
    return flat;
  }

 private:
  lane_matrix entries_;
  float parity_;
  eigenpairs squared_;
};

}  // namespace swanmatch::detail
