#pragma once
/// \file
/// The part of a graph's spectrum that the vector of ones sees.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <swanmatch/baselines/detail/slot_weights.hpp>
#include <swanmatch/baselines/detail/tridiagonal.hpp>
#include <swanmatch/detail/numeric/eigen.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// The Lanczos process on an adjacency matrix, scaled to entries of variance 1/n, from the vector of ones, with partial
/// reorthogonalisation.
template <std::floating_point Real>
class lanczos {
 public:
  using matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;
  using vector = Eigen::Matrix<Real, Eigen::Dynamic, 1>;

  lanczos(const compact_graph& g, bool centre, bool weighted = false)
      : graph_(&g), size_(static_cast<Eigen::Index>(g.num_vertices())) {
    if (weighted) weights_ = slot_weights(g, {.weighted = true});
    Real sum = weighted ? 0 : 2 * static_cast<Real>(g.num_edges());
    Real squares = sum;
    for (const Real weight : weights_) {
      sum += weight;
      squares += weight * weight;
    }
    const auto entries = static_cast<Real>(std::max<Eigen::Index>(1, size_ * (size_ - 1)));
    const Real mean = sum / entries;
    const Real variance = squares / entries - mean * mean;
    if (variance > 0) scale_ = 1 / std::sqrt(static_cast<Real>(size_) * variance);
    shift_ = centre ? mean : 0;
    next_ = vector::Ones(size_).normalized();
  }

  /// Goes on to `steps` vectors, or until they span an invariant subspace.
  void extend(Eigen::Index steps, const run_monitor& monitor) {
    if (exhausted_) return;
    steps = std::min(steps, size_);
    basis_.conservativeResize(size_, steps);
    do {
      advance();
    } while (steps_ < steps && !exhausted_ && !monitor.interrupted());
  }

  [[nodiscard]] bool exhausted() const { return exhausted_; }
  [[nodiscard]] Eigen::Index steps() const { return steps_; }
  [[nodiscard]] auto basis() const { return basis_.leftCols(steps_); }

  /// The matrix in that basis.
  [[nodiscard]] const tridiagonal<Real>& projection() const { return projection_; }

 private:
  void advance() {
    basis_.col(steps_) = next_;
    const auto current = basis_.col(steps_);
    const Real total = current.sum();
    for (Eigen::Index v = 0; v < size_; ++v) {
      Real sum = shift_ * (current[v] - total);
      const auto neighbors = graph_->neighbors(static_cast<std::size_t>(v));
      if (weights_.empty()) {
        for (const vertex w : neighbors) sum += current[w];
      } else {
        std::size_t slot = graph_->first_slot(static_cast<std::size_t>(v));
        for (const vertex w : neighbors) sum += weights_[slot++] * current[w];
      }
      next_[v] = scale_ * sum;
    }
    next_ -= projection_.diagonal.emplace_back(next_.dot(current)) * current;
    if (steps_ > 0) next_ -= projection_.beside.back() * basis_.col(steps_ - 1);
    ++steps_;
    if (loses_orthogonality()) reorthogonalise();
    const Real norm = projection_.beside.emplace_back(next_.norm());
    exhausted_ = steps_ == size_ || norm < 1e-9;
    if (!exhausted_) next_ /= norm;
  }

  /// A step multiplies the overlap with earlier vectors by at most 3‖T‖ / β. It does no harm below √ε, and is gone
  /// once two vectors in a row are cleaned (Simon 1984).
  bool loses_orthogonality() {
    const Real beta = next_.norm();
    const Real before = projection_.beside.empty() ? 0 : projection_.beside.back();
    norm_bound_ = std::max(norm_bound_, before + std::abs(projection_.diagonal.back()) + beta);
    overlap_bound_ *= 3 * norm_bound_ / std::max(beta, rounding);
    const bool again = std::exchange(cleaning_, overlap_bound_ > 1e-8);
    if (cleaning_) overlap_bound_ = rounding;
    return cleaning_ || again;
  }

  void reorthogonalise() {
    constexpr Eigen::Index width = 8;  // So many vectors stay in the cache between their two uses.
    for (Eigen::Index k = 0; k < steps_; k += width) {
      const auto some = basis_.middleCols(k, std::min(width, steps_ - k));
      const Eigen::Matrix<Real, Eigen::Dynamic, 1, 0, width> along = some.transpose() * next_;
      next_.noalias() -= some * along;
    }
  }

  static constexpr Real rounding = std::numeric_limits<Real>::epsilon();

  const compact_graph* graph_;
  Eigen::Index size_;
  std::vector<float> weights_;  // By slot; none if they are not used.
  Eigen::Index steps_ = 0;
  Real scale_ = 1;
  Real shift_ = 0;
  Real norm_bound_ = 0;
  Real overlap_bound_ = rounding;
  bool cleaning_ = false;
  bool exhausted_ = false;
  matrix basis_;
  vector next_;
  tridiagonal<Real> projection_;
};

}  // namespace swanmatch::detail
