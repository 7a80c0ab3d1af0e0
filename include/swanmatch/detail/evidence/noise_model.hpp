#pragma once
/// \file
/// The degree-corrected model of two noisy views, which every stage of `match` scores with.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace swanmatch::detail {

/// One value for the first graph and one for the second.
template <class T>
using both = std::array<T, 2>;

/// What is learned from a matching.
struct noise_rates {
  both<double> keep{};     ///< The chance that an edge of this graph between sound pairs is copied to the other.
  double pairs = 0;        ///< How many sound pairs there are.
  double sound_share = 1;  ///< The share of the ends of edges that lie at those pairs.
};

/// A sound pair of vertices shares a propensity θ ~ Gamma(α, α); a vertex without a sound partner has its
/// own. Edges are Poisson with rate proportional to θ_i θ_j. With θ integrated out, the likelihood ratio
/// of "i is x" against "neither has a partner" is
///
///     Π_{witnesses j} (C / θ_j) · (1 - keep_a)^(u - k) (1 - keep_b)^(u' - k) · G(d + d' - k) / (G_a(d) G_b(d'))
///
/// for degrees d and d', of which u and u' neighbours have partners and k are witnesses. G(D) is the
/// mean of θ^D exp(-θ T), where T is the mean degree of the union, or of one graph for G_a and G_b.
///
/// Poisson edges are the limit of low density. At densities p an edge that is not copied is still met by chance, and a
/// pair of vertices that neither graph joins is evidence too. So C and the factors for missed edges are those of the
/// exact 2 × 2 table at the mean densities, and G holds the rest. Complete graphs say nothing by their edges.
class noise_model {
 public:
  noise_model() = default;

  /// The share of its edges that the sparser graph is first guessed to have in the other.
  static constexpr double first_retention = 0.8;

  noise_model(const compact_graph& a, const compact_graph& b) {
    double spread = 0;
    std::size_t largest = 0;
    for (const std::size_t side : {0U, 1U}) {
      const compact_graph& g = side == 0 ? a : b;
      size_[side] = static_cast<double>(std::max<std::size_t>(g.num_vertices(), 1));
      mean_[side] = static_cast<double>(std::max<std::size_t>(2 * g.num_edges(), 1)) / size_[side];
      density_[side] = std::min(edge_density(g), most_density);
      double falling = 0;
      for (std::size_t v = 0; v < g.num_vertices(); ++v) {
        falling += static_cast<double>(g.degree(v)) * (static_cast<double>(g.degree(v)) - 1);
        largest = std::max(largest, g.degree(v));
      }
      spread += (falling / size_[side] / (mean_[side] * mean_[side]) - 1) / 2;
    }
    shape_ = 1 / std::clamp(spread, least_spread, most_spread);
    saturated_ = std::min(edge_density(a), edge_density(b)) > most_density;
    for (const std::size_t side : {0U, 1U}) alone_[side] = moments(mean_[side], largest);
    set_rates(guess(first_retention));
  }

  /// The rates if every vertex of the smaller graph is sound and the sparser one keeps this share.
  [[nodiscard]] noise_rates guess(double retention) const {
    const double pairs = std::min(size_[0], size_[1]);
    // Between the densities and the mean degrees, since a smaller graph is seldom a uniform sample.
    const double ratio = (mean_[1] / mean_[0]) * std::sqrt(size_[0] / size_[1]);
    return {.keep = {retention * std::min(1.0, ratio), retention * std::min(1.0, 1 / ratio)},
            .pairs = pairs,
            .sound_share = std::sqrt(pairs / std::max(size_[0], size_[1]))};
  }

  void set_rates(const noise_rates& rates) {
    rates_ = rates;
    both<double> seen{};  // The chance that an edge is in the other graph, copied or by chance.
    double log_neither = 0;
    for (const std::size_t side : {0U, 1U}) {
      const double keep = rates_.keep[side] = std::clamp(rates.keep[side], least_keep, most_keep);
      seen[side] = std::lerp(density_[1 - side], 1.0, keep);
      log_neither += std::log1p(keep * density_[side] / (1 - density_[side])) / 2;
    }
    for (const std::size_t side : {0U, 1U})
      log_miss_[side] = saturated_ ? 0 : std::log1p(-rates_.keep[side]) - log_neither;
    spared_ = std::exp(-log_miss_[0] - log_miss_[1]);
    const double keep = std::sqrt(seen[0] * seen[1]);
    // The size over the mean degree, with a vertex not among its own neighbours where that matters.
    const auto inverse_density = [&](std::size_t side) {
      return density_[side] > 0 ? 1 / density_[side] : size_[side] / mean_[side];
    };
    coincidence_ = keep * std::sqrt(inverse_density(0) * inverse_density(1)) * std::exp(-log_neither);
    common_degree_ = std::min({keep * std::sqrt(mean_[0] * mean_[1]) * rates.sound_share, mean_[0], mean_[1]});
    union_degree_ = mean_[0] + mean_[1] - common_degree_;
    log_absent_ = std::max(rates.pairs - 1, 0.0) * (log_neither - keep * std::sqrt(density_[0] * density_[1]));
    together_ = moments(union_degree_, 2 * alone_[0].size());
    for (double& moment : together_) moment += saturated_ ? 0 : log_absent_;
    const double pairs = std::clamp(rates.pairs, 0.5, std::min(size_[0], size_[1]));
    log_pair_odds_ = std::log(pairs / ((size_[0] - pairs + 1) * (size_[1] - pairs + 1))) + benefit_of_doubt;
  }

  /// The same model with Poisson edges. Belief propagation on trees needs that limit: its ratios must have mean 1 to
  /// within a per cent, or the search follows the error.
  [[nodiscard]] noise_model sparse_limit() const {
    noise_model limit = *this;
    limit.density_ = {};
    limit.set_rates(rates_);
    limit.log_pair_odds_ = log_pair_odds_;
    return limit;
  }

  [[nodiscard]] const noise_rates& rates() const { return rates_; }
  [[nodiscard]] double shape() const { return shape_; }
  [[nodiscard]] double mean_degree(std::size_t side) const { return mean_[side]; }
  [[nodiscard]] double common_degree() const { return common_degree_; }

  /// C: how much likelier an edge is in both graphs than by chance, at propensities of 1.
  [[nodiscard]] double coincidence() const { return coincidence_; }

  /// What a missed edge costs: log(1 - keep) in sparse graphs.
  [[nodiscard]] double log_miss(std::size_t side) const { return log_miss_[side]; }

  /// The prior log odds of one more pair, at which the expected number of pairs is the fitted one.
  [[nodiscard]] double log_pair_odds() const { return log_pair_odds_; }

  /// Overrides the prior, for a search that has so far matched only a part of what it will.
  void set_log_pair_odds(double log_odds) { log_pair_odds_ = log_odds; }

  /// The posterior mean of θ for a pair with this degree in the union of the graphs.
  [[nodiscard]] double propensity(double union_degree) const {
    return (shape_ + union_degree) / (shape_ + union_degree_);
  }

  /// log G.
  [[nodiscard]] double log_together(std::size_t union_degree) const { return together_[union_degree]; }

  /// log G, between whole numbers.
  [[nodiscard]] double log_together_at(double union_degree) const {
    const auto whole = static_cast<std::size_t>(union_degree);
    return std::lerp(together_[whole], together_[whole + 1], union_degree - static_cast<double>(whole));
  }

  /// log G_a or log G_b.
  [[nodiscard]] double log_alone(std::size_t side, std::size_t degree) const { return alone_[side][degree]; }

  /// What a witness of this degree in the union adds to the log ratio, with the two misses that it spares.
  [[nodiscard]] float witness_weight(std::size_t union_degree) const {
    if (saturated_) return 0;
    const double theta = propensity(std::max(static_cast<double>(union_degree) - 0.5, 0.5));
    return static_cast<float>(std::log(coincidence_ / theta) - log_miss_[0] - log_miss_[1]);
  }

  /// The exponential of that, for a pair of which only the larger degree is known.
  [[nodiscard]] double witness_factor(std::size_t degree) const {
    return saturated_ ? 1
                      : coincidence_ * spared_ /
                            propensity(static_cast<double>(degree) * union_degree_ / std::max(mean_[0], mean_[1]));
  }

  /// What a pair's edges to other pairs add to the log ratio of a whole matching, besides G, if `common` of them are
  /// common and `matched` are in each graph. Each edge, and each two vertices without one, are shared by two pairs.
  [[nodiscard]] double log_shared(double common, both<double> matched) const {
    if (saturated_) return 0;
    return (common * (std::log(coincidence_) - 1) + (matched[0] - common) * log_miss_[0] +
            (matched[1] - common) * log_miss_[1] - log_absent_) /
           2;
  }

  /// The chance that two vertices are joined, as far as the model lets it go.
  [[nodiscard]] double density(std::size_t side) const { return density_[side]; }

 private:
  static constexpr double least_keep = 0.01;
  static constexpr double most_keep = 0.998;    // When one graph lies inside the other, a missed edge stays possible.
  static constexpr double most_density = 0.9;   // If both graphs are denser, their edges say nothing.
  static constexpr double least_spread = 1e-4;  // The variance of θ.
  static constexpr double most_spread = 4;

  /// Added to the log odds of a pair. Real vertices differ in how many edges they keep, and without it the
  /// unluckiest would be taken for corrupt.
  static constexpr double benefit_of_doubt = 3;

  /// log E[θ^D exp(-θ exposure)] for D up to `largest`.
  [[nodiscard]] std::vector<double> moments(double exposure, std::size_t largest) const {
    if (saturated_) return std::vector<double>(largest + 1);
    std::vector<double> table(largest + 1, -shape_ * std::log1p(exposure / shape_));
    for (std::size_t d = 0; d < largest; ++d) {
      table[d + 1] = table[d] + std::log((shape_ + static_cast<double>(d)) / (shape_ + exposure));
    }
    return table;
  }

  noise_rates rates_;
  both<double> size_{};
  both<double> mean_{};
  both<double> density_{};
  both<double> log_miss_{};
  both<std::vector<double>> alone_;
  std::vector<double> together_;
  double shape_ = 1;
  double coincidence_ = 1;
  double spared_ = 1;  // The factor for the two misses that a witness spares.
  double common_degree_ = 0;
  double union_degree_ = 0;
  double log_pair_odds_ = 0;
  double log_absent_ = 0;  // What the exact table adds to a pair, over the Poisson model.
  bool saturated_ = false;
};

}  // namespace swanmatch::detail
