#pragma once
/// \file
/// What GRAMPA needs of a symmetric tridiagonal matrix T: its resolvent, and its spectrum.

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <span>
#include <swanmatch/detail/numeric/eigen.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

template <std::floating_point Real>
struct tridiagonal {
  std::vector<Real> diagonal{};
  std::vector<Real> beside{};  ///< Entry k joins k and k + 1. The last is not part of T.

  /// out ← weight · (I + (T − μ)² / η²)⁻¹ e₁, the imaginary part of ((T − μ) / η − i)⁻¹ e₁. Elimination from the
  /// bottom is stable, since no pivot comes nearer than 1 to the real axis. Complexity: linear.
  void cauchy_filter(Real mu, Real eta, Real weight, std::span<Real> out) const {
    const Real scale = 1 / eta;
    std::vector<std::complex<Real>> inverse_pivots(diagonal.size());
    std::complex<Real> inverse;
    for (std::size_t k = diagonal.size(); k-- > 0;) {
      const Real link = scale * beside[k];
      const Real x = scale * (diagonal[k] - mu) - link * link * inverse.real();
      const Real y = 1 + link * link * inverse.imag();
      inverse = inverse_pivots[k] = std::complex(x, y) / (x * x + y * y);
    }
    std::complex<Real> entry = weight;
    for (std::size_t k = 0; k < diagonal.size(); ++k) {
      entry *= inverse_pivots[k];
      out[k] = entry.imag();
      entry *= -scale * beside[k];
    }
  }
};

/// T = S Λ Sᵀ by implicit QR steps with Wilkinson's shift (Golub and Van Loan, Algorithm 8.3.3). S is kept as its
/// rotations: applying them to a matrix costs less than Eigen's solver takes to form S, and saves a product.
template <std::floating_point Real>
class tridiagonal_spectrum {
 public:
  /// The spectrum of a matrix within about `tolerance` of T. Complexity: O(r²) time and memory, for r rows.
  tridiagonal_spectrum(tridiagonal<Real> t, Real tolerance) : t_(std::move(t)), first_row_(t_.diagonal.size()) {
    first_row_[0] = 1;
    rotations_.reserve(first_row_.size() * first_row_.size() * 5 / 4);
    for (const Real entry : t_.diagonal) tolerance = std::max(tolerance, 1e-15 * std::abs(entry));
    const auto joins = [&](std::size_t k) { return std::abs(t_.beside[k]) > tolerance; };
    for (std::size_t last = first_row_.size() - 1; last > 0;) {
      std::size_t first = last;
      while (first > 0 && joins(first - 1)) --first;
      first == last ? void(--last) : chase_bulge(first, last);
    }
  }

  [[nodiscard]] Real value(std::size_t j) const { return t_.diagonal[j]; }

  /// The first entry of eigenvector j.
  [[nodiscard]] Real weight(std::size_t j) const { return first_row_[j]; }

  static constexpr Eigen::Index strip = 16;

  /// Z ← Z Sᵀ, for the `strip` rows of Z from `row` on.
  void rotate_back(Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>& z, Eigen::Index row) const {
    using piece = Eigen::Matrix<Real, strip, 1>;
    const auto column = [&](std::size_t j) { return piece::Map(&z(row, static_cast<Eigen::Index>(j))); };
    auto rotation = rotations_.rbegin();
    for (auto step = steps_.size(); step-- > 0;) {
      const auto [first, last] = steps_[step];
      piece right = column(last);
      for (std::size_t k = last; k > first; --k) {
        const auto [c, s] = *rotation++;
        const piece left = column(k - 1);
        column(k) = s * left + c * right;
        right = c * left - s * right;
      }
      column(first) = right;
    }
  }

 private:
  void chase_bulge(std::size_t first, std::size_t last) {
    auto& [d, e] = t_;
    const Real half_gap = (d[last - 1] - d[last]) / 2;
    const Real square = e[last - 1] * e[last - 1];
    Real x =
        d[first] - d[last] + square / (half_gap + std::copysign(std::sqrt(half_gap * half_gap + square), half_gap));
    Real bulge = e[first];
    for (std::size_t k = first; k < last; ++k) {
      const Real length = std::sqrt(x * x + bulge * bulge);
      const Real c = length > 0 ? x / length : 1;
      const Real s = length > 0 ? bulge / length : 0;
      if (k > first) e[k - 1] = length;
      const Real turn = s * (d[k + 1] - d[k]) + 2 * c * e[k];
      d[k] += s * turn;
      d[k + 1] -= s * turn;
      x = c * turn - e[k];
      bulge = s * e[k + 1];
      e[k + 1] *= c;
      const Real left = first_row_[k];
      first_row_[k] = c * left + s * first_row_[k + 1];
      first_row_[k + 1] = c * first_row_[k + 1] - s * left;
      rotations_.emplace_back(c, s);
    }
    e[last - 1] = x;
    steps_.emplace_back(first, last);
  }

  tridiagonal<Real> t_;
  std::vector<Real> first_row_;
  std::vector<std::pair<Real, Real>> rotations_;            // Cosine and sine.
  std::vector<std::pair<std::size_t, std::size_t>> steps_;  // The rows that each step turned, two at a time.
};

}  // namespace swanmatch::detail
