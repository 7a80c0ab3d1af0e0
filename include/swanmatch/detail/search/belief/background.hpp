#pragma once
/// \file
/// The closed-form part of the lazy belief propagation.

#include <algorithm>
#include <cmath>
#include <swanmatch/detail/search/belief/residual.hpp>
#include <vector>

namespace swanmatch::detail {

/// The likelihood ratio of two degrees, for a pair of vertices that is reached over a common edge and of
/// which nothing else is known: the message of every pair that is not active.
class pair_background {
 public:
  static constexpr std::size_t most_entries = 4096;

  explicit pair_background(const residual& rest) {
    const noise_model& noise = rest.noise();
    const alignment& anchors = rest.anchors();
    size_ = std::min(largest, std::max(anchors.graph(0).degree(0), anchors.graph(1).degree(0))) + 1;
    table_.resize(size_ * size_);  // Degree 0 stands for an edge that is left out.
    const both<double> keep{rest.keep(0), rest.keep(1)};
    const double per_common =
        noise.common_degree() / (noise.mean_degree(0) * noise.mean_degree(1) * (1 - keep[0]) * (1 - keep[1]));
    parallel_for(size_ - 1, 8, [&](std::size_t d) {
      for (std::size_t e = 0; e + 1 < size_; ++e) {
        // The sum over the number k of common edges among the other d and e edges.
        double term =
            std::exp(static_cast<double>(d) * std::log1p(-keep[0]) + static_cast<double>(e) * std::log1p(-keep[1]) +
                     noise.log_together(d + e + 1) - noise.log_alone(0, d + 1) - noise.log_alone(1, e + 1));
        double sum = term;
        for (std::size_t k = 0; k < std::min(d, e); ++k) {
          term *= per_common * static_cast<double>((d - k) * (e - k)) / static_cast<double>(k + 1) /
                  noise.propensity(static_cast<double>(d + e - k));
          sum += term;
        }
        table_[(d + 1) * size_ + e + 1] = static_cast<float>(std::clamp(sum, 1e-6, 1e6));
      }
    });
    const double r = std::min(keep[0] * keep[1], 0.8);
    for (int k = 1; k < 30; ++k) short_cycles_ += (-std::log1p(-std::pow(r, k)) - std::pow(r, k)) / 2;
  }

  /// Whether a pair of these degrees is small enough to evaluate. Larger ones are left to witnesses.
  static bool affordable(std::size_t first_degree, std::size_t second_degree) {
    return first_degree * second_degree <= most_entries;
  }

  /// What the Bethe sum leaves out of the logarithm: Σ_k (-log(1 - r^k) - r^k) / 2 for a diffuse
  /// neighbourhood, r being the product of the two retentions, and nothing for a sharp one. Without it
  /// every pair that is looked into would be marked down against those that are not.
  [[nodiscard]] double short_cycles(const neighborhood_sum& sum, std::size_t lane) const {
    const float common = sum.common()[lane];
    return common > 1e-6F ? short_cycles_ * (1 - sum.common_squares()[lane] / common) : 0;
  }

  /// Degrees beyond the table count as its last.
  [[nodiscard]] std::size_t clip(std::size_t degree) const { return std::min(degree, size_ - 1); }
  [[nodiscard]] const float* row(std::size_t degree) const { return table_.data() + clip(degree) * size_; }

 private:
  static constexpr std::size_t largest = 64;
  std::size_t size_ = 0;
  std::vector<float> table_;
  double short_cycles_ = 0;
};

}  // namespace swanmatch::detail
