#pragma once
/// \file
/// What can be recovered under corruption: the bounds of Ameen and Hajek (2024), all for n → ∞.
///
/// Throughout, `corrupt_fraction` is γ, `first_share` λ, `retention` s and `accuracy` α. Each function
/// throws std::invalid_argument for an argument outside [0, 1].

#include <algorithm>
#include <cmath>
#include <swanmatch/detail/base/require.hpp>

namespace swanmatch {

namespace detail {

inline void require_corruption(double corrupt_fraction, double first_share) {
  require_probability("the corrupt fraction", corrupt_fraction);
  require_probability("the first graph's share of the corruption", first_share);
}

/// The α at which `spent` = `capacity` · (1 − α²), or 0 if there is none.
inline double accuracy_at(double spent, double capacity) {
  return spent < capacity ? std::sqrt(1 - spent / capacity) : 0;
}

}  // namespace detail

/// α* = 1 − γ + λ(1 − λ)γ², the share of pairs that the weak adversary leaves clean. No estimator recovers
/// more (Theorem 3.1), and the k-core estimator recovers that much (Theorem 3.2).
inline double recoverable_fraction(double corrupt_fraction, double first_share = 1) {
  detail::require_corruption(corrupt_fraction, first_share);
  return (1 - corrupt_fraction * first_share) * (1 - corrupt_fraction * (1 - first_share));
}

/// 1 / (s²α*). With p = C log(n) / n, every clean vertex can be matched if C is above it (Theorem 3.2),
/// and not if C is below it (Theorem 3.1). It is infinite where nothing is left to recover.
inline double clean_recovery_threshold(double retention, double corrupt_fraction, double first_share = 1) {
  detail::require_probability("the retention", retention);
  const double signal = retention * retention * recoverable_fraction(corrupt_fraction, first_share);
  return signal > 0 ? 1 / signal : HUGE_VAL;
}

/// max(λ, 1 − λ)γ: the share of any large matching that Algorithm 1 makes wrong (Theorem 3.3).
inline double forced_imprecision(double corrupt_fraction, double first_share = 1) {
  detail::require_corruption(corrupt_fraction, first_share);
  return std::max(first_share, 1 - first_share) * corrupt_fraction;
}

/// s(1 − α²)/4. For a smaller γ, maximum overlap achieves α-recovery against any adversary in one graph,
/// when p = C log(n) / n and C is large enough (Theorem 3.4, Eq. (2)).
inline double tolerated_corruption_sparse(double retention, double accuracy) {
  detail::require_probability("the retention", retention);
  detail::require_probability("the accuracy", accuracy);
  return retention * (1 - accuracy * accuracy) / 4;
}

/// 1 − √(1 − s²p(1 − p)(1 − α²)/2): the same for constant p (Theorem 3.5, Eq. (3)).
inline double tolerated_corruption_dense(double edge_probability, double retention, double accuracy) {
  detail::require_probability("the edge probability", edge_probability);
  const double margin = 2 * tolerated_corruption_sparse(retention, accuracy);
  return 1 - std::sqrt(1 - retention * edge_probability * (1 - edge_probability) * margin);
}

/// Theorem 3.4 solved for α: maximum overlap achieves any accuracy below this.
inline double guaranteed_accuracy_sparse(double retention, double corrupt_fraction) {
  detail::require_probability("the corrupt fraction", corrupt_fraction);
  return detail::accuracy_at(corrupt_fraction, tolerated_corruption_sparse(retention, 0));
}

/// Theorem 3.5 solved for α: maximum overlap achieves any accuracy below this.
inline double guaranteed_accuracy_dense(double edge_probability, double retention, double corrupt_fraction) {
  detail::require_probability("the corrupt fraction", corrupt_fraction);
  const double most = tolerated_corruption_dense(edge_probability, retention, 0);
  return detail::accuracy_at(corrupt_fraction * (2 - corrupt_fraction), most * (2 - most));
}

}  // namespace swanmatch
