#pragma once
/// \file
/// Gram–Schmidt, for vectors that may depend on one another. Eigen's Cholesky and QR either refuse those or reorder
/// them.

#include <cmath>
#include <swanmatch/detail/numeric/eigen.hpp>

namespace swanmatch::detail {

/// The upper triangular W for which X W is orthonormal, given the Gram matrix XᵀX: the inverse of its Cholesky factor.
/// A vector of which the earlier ones leave less than `tolerance`, as a share of its squared length, gets a column of
/// zeros. So does one whose squared length is below `negligible`.
///
/// Complexity: O(k³) for k vectors.
inline Eigen::MatrixXd whitening(const Eigen::MatrixXd& gram, double tolerance, double negligible) {
  Eigen::MatrixXd basis = Eigen::MatrixXd::Zero(gram.rows(), gram.cols());
  for (Eigen::Index k = 0; k < gram.cols(); ++k) {
    basis(k, k) = 1;
    double rest = gram(k, k);
    for (Eigen::Index l = 0; l < k; ++l) {
      const auto earlier = basis.col(l).head(l + 1);
      const double along = earlier.dot(gram.col(k).head(l + 1));
      basis.col(k).head(l + 1) -= along * earlier;
      rest -= along * along;
    }
    basis.col(k) *= rest > tolerance * gram(k, k) + negligible ? 1 / std::sqrt(rest) : 0;
  }
  return basis;
}

/// The same where the vectors themselves are at hand, which does not square their condition number: makes each column
/// orthonormal to those before it, or zero.
///
/// Complexity: O(n k²) for k columns of length n.
inline void orthonormalise(Eigen::MatrixXf& vectors, float tolerance = 1e-7F) {
  constexpr float negligible = 1e-30F;
  for (Eigen::Index k = 0; k < vectors.cols(); ++k) {
    auto column = vectors.col(k);
    const float before = column.dot(column);
    for (Eigen::Index l = 0; l < k; ++l) column -= column.dot(vectors.col(l)) * vectors.col(l);
    const float rest = column.dot(column);
    column *= rest > tolerance * before + negligible ? 1 / std::sqrt(rest) : 0;
  }
}

}  // namespace swanmatch::detail
