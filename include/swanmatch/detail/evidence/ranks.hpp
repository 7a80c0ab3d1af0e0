#pragma once
/// \file
/// Ranks, by which numbers of any sign and unit become comparable.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace swanmatch::detail {

/// Turns values into the normal scores of their ranks. Equal values share the mean of their scores, so that the
/// variance of the scores says how much the ties leave to be known.
class normal_scores {
 public:
  /// More values than this add nothing to the precision that matters.
  static constexpr std::size_t most_samples = 16384;

  normal_scores() = default;

  explicit normal_scores(std::vector<float> values) {
    const std::size_t step = 1 + values.size() / most_samples;
    const std::size_t count = (values.size() + step - 1) / step;
    for (std::size_t k = 0; k < count; ++k) values[k] = values[k * step];
    values.resize(count);
    std::ranges::sort(values);
    const auto size = static_cast<double>(count);
    for (std::size_t first = 0, last = 0; first < count; first = last) {
      while (last < count && values[last] == values[first]) ++last;
      const double share = static_cast<double>(last - first) / size;
      const double score =
          (density(static_cast<double>(first) / size) - density(static_cast<double>(last) / size)) / share;
      values_.push_back(values[first]);
      scores_.push_back(static_cast<float>(score));
      variance_ += share * score * score;
    }
  }

  [[nodiscard]] float operator()(float value) const {
    if (values_.empty()) return 0;
    std::size_t first = 0;
    for (std::size_t count = values_.size(); count > 1; count -= count / 2)
      first += values_[first + count / 2] <= value ? count / 2 : 0;
    return scores_[first];
  }

  /// From 0, if all values are equal, to about 1 without ties.
  [[nodiscard]] double variance() const { return variance_; }

 private:
  /// The normal density at quantile p: minus the integral of Tukey's approximation 4.91 (p^0.14 - (1 - p)^0.14).
  static double density(double p) { return 4.91 / 1.14 * (1 - std::pow(p, 1.14) - std::pow(1 - p, 1.14)); }

  std::vector<float> values_;
  std::vector<float> scores_;
  double variance_ = 0;
};

/// The log likelihood ratio, against independence, of two standard normal variables of a given correlation.
struct normal_pair {
  float constant = 0;
  float coupling = 0;  ///< The factor on x y.
  float penalty = 0;   ///< The factor on -(x² + y²).

  normal_pair() = default;
  explicit normal_pair(double rho)
      : constant(static_cast<float>(-std::log1p(-rho * rho) / 2)),
        coupling(static_cast<float>(rho / (1 - rho * rho))),
        penalty(static_cast<float>(rho * rho / (1 - rho * rho) / 2)) {}

  [[nodiscard]] float operator()(float x, float y) const {
    return constant + coupling * x * y - penalty * (x * x + y * y);
  }
};

}  // namespace swanmatch::detail
