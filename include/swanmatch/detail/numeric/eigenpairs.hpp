#pragma once
/// \file
/// The eigenvalues of largest magnitude of a symmetric operator, and their vectors.

#include <swanmatch/detail/numeric/eigen.hpp>
// After Core.
#include <Eigen/Jacobi>
#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/numeric/whitening.hpp>
#include <type_traits>

namespace swanmatch::detail {

/// By falling magnitude of the value.
struct eigenpairs {
  Eigen::VectorXf values{};
  Eigen::MatrixXf vectors{};  ///< Orthonormal columns. Those beyond the operator's rank may be zero.
};

/// Gives A X for a block X of column vectors.
template <class Operator>
concept block_operator = std::is_invocable_r_v<Eigen::MatrixXf, const Operator&, const Eigen::MatrixXf&>;

/// Adds uniform noise from (−size, size) to every entry.
inline void perturb(Eigen::MatrixXf& vectors, float size, std::uint64_t seed) {
  for (Eigen::Index k = 0; k < vectors.size(); ++k) {
    vectors(k) += size * static_cast<float>(2 * to_unit(mix(seed, static_cast<std::uint64_t>(k))) - 1);
  }
}

/// Diagonalises a small symmetric matrix by cyclic Jacobi rotations, and turns the columns of `basis` alike.
/// Eigen's own solver would add six seconds to the compilation of every program.
inline void diagonalise(Eigen::MatrixXf& matrix, Eigen::MatrixXf& basis) {
  constexpr int max_sweeps = 30;  // Convergence is quadratic, and takes fewer than ten.
  constexpr float precision = 1e-7F;
  bool turned = true;
  for (int sweep = 0; turned && sweep < max_sweeps; ++sweep) {
    turned = false;
    for (Eigen::Index q = 0; q < matrix.cols(); ++q) {
      for (Eigen::Index p = 0; p < q; ++p) {
        if (std::abs(matrix(p, q)) <= precision * (std::abs(matrix(p, p)) + std::abs(matrix(q, q)))) continue;
        Eigen::JacobiRotation<float> rotation;
        rotation.makeJacobi(matrix, p, q);
        matrix.applyOnTheLeft(p, q, rotation.adjoint());
        matrix.applyOnTheRight(p, q, rotation);
        basis.applyOnTheRight(p, q, rotation);
        matrix(p, q) = matrix(q, p) = 0;
        turned = true;
      }
    }
  }
}

/// The best approximations to eigenpairs in the span of an orthonormal basis Q, given A Q (Rayleigh–Ritz).
inline eigenpairs ritz_pairs(Eigen::MatrixXf basis, const Eigen::MatrixXf& image) {
  Eigen::MatrixXf projected = basis.transpose().lazyProduct(image);
  diagonalise(projected, basis);
  auto order = identity_permutation(static_cast<std::size_t>(basis.cols()));
  sort_by_falling(order, [&](Eigen::Index k) { return std::abs(projected(k, k)); });
  eigenpairs pairs{Eigen::VectorXf(basis.cols()), Eigen::MatrixXf(basis.rows(), basis.cols())};
  Eigen::Index place = 0;
  for (const Eigen::Index k : order) {
    pairs.values[place] = projected(k, k);
    pairs.vectors.col(place++) = basis.col(k);
  }
  return pairs;
}

/// The first `count` eigenpairs, or `size` if that is less, by subspace iteration from a random start. The error of a
/// vector of value λ shrinks by |λ′ / λ| a step, for the largest value λ′ that is left out; so ask for a few to spare.
/// The result depends on the threads only if the operator's does.
///
/// Complexity: `steps` + 1 products, and O(size · count²) for each.
template <block_operator Operator>
eigenpairs leading_eigenpairs(const Operator& multiply, std::size_t size, std::size_t count, std::uint64_t seed,
                              int steps = 24) {
  constexpr float rounding = 1e-12F;  // What single precision leaves of a dependent vector, squared.
  Eigen::MatrixXf basis =
      Eigen::MatrixXf::Zero(static_cast<Eigen::Index>(size), static_cast<Eigen::Index>(std::min(count, size)));
  if (basis.size() == 0) return {.vectors = basis};
  perturb(basis, 1, seed);
  orthonormalise(basis, rounding);
  for (int step = 0; step < steps; ++step) {
    basis = multiply(basis);
    orthonormalise(basis, rounding);
  }
  return ritz_pairs(basis, multiply(basis));
}

}  // namespace swanmatch::detail
