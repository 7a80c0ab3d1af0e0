#pragma once
/// \file
/// The term for a row of numbers at each vertex.

#include <algorithm>
#include <cmath>
#include <memory>
#include <swanmatch/detail/evidence/canonical_variates.hpp>
#include <swanmatch/detail/evidence/label_evidence.hpp>
#include <vector>

namespace swanmatch::detail {

/// The rows of a true pair are equal, or jointly normal, or independent. The three chances and the covariance are
/// learned. A row says little more than that its class is rare.
class feature_evidence {
 public:
  /// \param power of the ratio: below 1 for features that repeat other evidence, and above where that repeats itself.
  feature_evidence(std::shared_ptr<const feature_space> space, float power) : space_(std::move(space)), power_(power) {
    const std::size_t size = space_->coordinates(0).rows();
    double twinned = 0;
    for (vertex a = 0; a < size; ++a)
      twinned += space_->class_of(0, a) != unmatched && space_->class_share(1, space_->class_of(0, a)) > 0 ? 1 : 0;
    first_equal_ = 0.5 * twinned / static_cast<double>(std::max<std::size_t>(size, 1));
    set(first_equal_, first_normal * (1 - first_equal_), first_correlation * space_->if_equal());
  }

  [[nodiscard]] double log_factor(vertex a, vertex b) const {
    if (!variates_ || !known(a, b)) return 0;
    const auto [equal, normal] = ratios(a, b);
    return power_ * std::log(equal + normal + independent_);
  }

  /// What the power adds to a log factor. That is no likelihood ratio, and must not count as evidence.
  [[nodiscard]] double emphasis(vertex a, vertex b) const { return log_factor(a, b) * (1 - 1 / power_); }

  [[nodiscard]] double ceiling() const {
    return variates_ ? power_ * (std::log(space_->coordinates(1).rows()) + most_excess) : 0;
  }

  /// Equal for vertices that this term cannot tell apart.
  [[nodiscard]] std::uint64_t signature(std::size_t side, vertex v) const { return space_->class_of(side, v); }

  /// Takes the features to mean nothing, until the next learn().
  void forget() { variates_ = nullptr; }

  /// One step of expectation-maximisation. The covariance is a multiple of that of equal rows, plus whatever else
  /// stands out from the noise of so few pairs.
  void learn(const matching& map) {
    both<std::vector<vertex>> unequal;
    double seen = guess_weight;
    double equal = guess_weight * first_equal_;
    for (vertex a = 0; a < map.first_size(); a += static_cast<vertex>(1 + map.size() / feature_space::most_rows_read)) {
      if (map[a] == unmatched || !known(a, map[a])) continue;
      seen += 1;
      if (space_->class_of(0, a) == space_->class_of(1, map[a])) {
        const double copied = equal_ / space_->class_share(1, space_->class_of(0, a));
        equal += copied / (copied + 1 - equal_);
      } else {
        unequal[0].push_back(a);
        unequal[1].push_back(map[a]);
      }
    }
    const double rest = 1 - equal / seen;
    set(equal / seen, rest * normal_ / (1 - equal_), covariance(unequal));
    double normal = guess_weight * first_normal;
    for (std::size_t k = 0; k < unequal[0].size(); ++k) {
      const float ratio = ratios(unequal[0][k], unequal[1][k])[1];
      normal += ratio / (ratio + independent_);
    }
    set_chances(equal_, rest * normal / (guess_weight + static_cast<double>(unequal[0].size())));
  }

  /// The pairs in a small class, and each vertex's nearest few. In large graphs only the least typical look for those.
  void suggest(std::vector<scored_pair>& pairs) const {
    constexpr std::size_t nearest = 6;
    constexpr double most_pairs = 2e9;  // About a second.
    suggest_within_classes(
        {space_->coordinates(0).rows(), space_->coordinates(1).rows()},
        [&](std::size_t side, vertex v) { return space_->class_of(side, v); }, pairs);
    if (variates_->empty()) return;
    auto rows = identity_permutation(space_->coordinates(0).rows());
    sort_by_falling(rows, [&](vertex a) { return -variates_->typicality(a); });
    rows.resize(std::min(rows.size(),
                         static_cast<std::size_t>(most_pairs / static_cast<double>(space_->coordinates(1).rows()))));
    std::ranges::copy(variates_->nearest(rows, nearest), std::back_inserter(pairs));
  }

 private:
  static constexpr double guess_weight = 10;  // In pairs.
  static constexpr float most_excess = 8;     // In the logarithm, beyond what a class can say.
  static constexpr double first_normal = 0.8;
  static constexpr float first_correlation = 0.8F;
  static constexpr double least_independent = 0.02;  // Of the unequal pairs: real tables always have outliers.

  /// The parts of the ratio for equal and for jointly normal rows.
  [[nodiscard]] both<float> ratios(vertex a, vertex b) const {
    constexpr float largest_exponent = 30;
    constexpr float excess_kept = 0.15F;  // Of the log ratio beyond what a class can say: enough to rank close rows.
    const float share =
        std::max(space_->class_share(0, space_->class_of(0, a)), space_->class_share(1, space_->class_of(1, b)));
    const float own = variates_->log_ratio(a, b);
    const float excess = std::max(0.0F, own + std::log(share));
    const float normal = std::exp(
        std::clamp(own - excess + std::min(excess_kept * excess, most_excess), -largest_exponent, largest_exponent));
    return {space_->class_of(0, a) == space_->class_of(1, b) ? equal_ / share : 0, normal_ * scale_ * normal};
  }

  [[nodiscard]] Eigen::MatrixXf covariance(const both<std::vector<vertex>>& pairs) const {
    const Eigen::MatrixXf& if_equal = space_->if_equal();
    const auto count = static_cast<float>(pairs[0].size());
    const Eigen::MatrixXf measured =
        second_moments(rows_of(space_->coordinates(0), pairs[0]), rows_of(space_->coordinates(1), pairs[1]));
    const float slope = measured.cwiseProduct(if_equal).sum() / std::max(if_equal.squaredNorm(), 1e-6F);
    const singular_triples rest(measured - slope * if_equal);
    // The singular values of noise end here (Marchenko and Pastur 1967).
    const auto noise =
        static_cast<float>((std::sqrt(measured.rows()) + std::sqrt(measured.cols())) / std::sqrt(count + 1));
    const Eigen::VectorXf excess =
        (rest.values.array().square() - noise * noise).max(0).sqrt() * (rest.values.array() > noise).cast<float>();
    const auto pull = static_cast<float>(guess_weight / (guess_weight + count));
    return std::lerp(slope, first_correlation, pull) * if_equal +
           product(Eigen::MatrixXf(rest.left * excess.asDiagonal()), Eigen::MatrixXf(rest.right.transpose()));
  }

  void set_chances(double equal, double normal) {
    equal_ = static_cast<float>(equal);
    normal_ = static_cast<float>(std::min(normal, (1 - equal) * (1 - least_independent)));
    independent_ = 1 - equal_ - normal_;
  }

  void set(double equal, double normal, const Eigen::MatrixXf& covariance) {
    set_chances(equal, normal);
    variates_ = std::make_shared<canonical_variates>(*space_, covariance);
    normalise();
  }

  /// Over independent rows a likelihood ratio has mean 1. Where features are far from normal, as counts are, it
  /// would have much more.
  void normalise() {
    constexpr std::size_t samples = 16384;
    const both<std::size_t> sizes{space_->coordinates(0).rows(), space_->coordinates(1).rows()};
    const std::size_t count = std::min(samples, sizes[0] * sizes[1]);
    scale_ = 1;
    const auto sum = parallel_sum<double>(count, 2048, [&](std::size_t k) {
      const auto a = static_cast<vertex>(mix(k, 0) % sizes[0]);
      const auto b = static_cast<vertex>(mix(k, 1) % sizes[1]);
      return known(a, b) && space_->class_of(0, a) != space_->class_of(1, b) ? ratios(a, b)[1] / normal_ : 0;
    });
    scale_ = static_cast<float>(1 / std::max(1.0, sum / static_cast<double>(count)));
  }

  [[nodiscard]] bool known(vertex a, vertex b) const {
    return space_->class_of(0, a) != unmatched && space_->class_of(1, b) != unmatched;
  }

  std::shared_ptr<const feature_space> space_;
  std::shared_ptr<const canonical_variates> variates_;
  float power_;
  double first_equal_ = 0;
  float equal_ = 0;
  float normal_ = 0;
  float scale_ = 1;
  float independent_ = 1;
};

}  // namespace swanmatch::detail
