#pragma once
/// \file
/// Which edges are likelier than others to be in both graphs.

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <swanmatch/detail/evidence/arc_marks.hpp>
#include <vector>

namespace swanmatch::detail {

/// The chance that an edge between sound pairs is common, by its marks. Its odds are those of all edges, times one
/// factor for how many and how heavy its arcs are, and one for the type of the heaviest.
class arc_survival {
 public:
  /// An edge between two matched vertices.
  struct trial {
    std::size_t slot = 0;
    bool common = false;
  };

  /// What the marks add to the logarithms of the chances that the edge is common, and that it is not.
  struct log_factors {
    float kept = 0;
    float missed = 0;
  };

  arc_survival() = default;

  arc_survival(const arc_marks& marks, std::span<const trial> trials) : layer_odds_(marks.layer_names().size(), 1) {
    tally all;
    std::array<tally, grades> by_grade{};
    std::vector<tally> by_layer(layer_odds_.size());
    for (const auto [slot, common] : trials) {
      all.add(common, 0);
      by_grade[grade(marks.at(slot))].add(common, 0);
    }
    keep_ = (all.common + 1) / (all.count + 2);
    for (std::size_t k = 0; k < grades; ++k) {
      by_grade[k].expected = by_grade[k].count * keep_;
      grade_odds_[k] = odds_ratio(by_grade[k]);
    }
    for (const auto [slot, common] : trials)
      by_layer[heaviest(marks.at(slot)).layer()].add(common, keep(marks.at(slot)));
    std::ranges::transform(by_layer, layer_odds_.begin(), [&](const tally& layer) { return odds_ratio(layer); });
  }

  [[nodiscard]] log_factors operator()(std::span<const mark> marks) const {
    const double own = keep(marks);
    return {std::log(static_cast<float>(own / keep_)), std::log(static_cast<float>((1 - own) / (1 - keep_)))};
  }

 private:
  static constexpr std::size_t most_arcs = 3;  // More count as so many.
  static constexpr std::size_t weight_bins = 6;
  static constexpr float bin_width = 0.7F;  // In deviations. Two bins lie below the median.
  static constexpr std::size_t grades = most_arcs * weight_bins;

  struct tally {
    double count = 0;
    double common = 0;
    double expected = 0;

    void add(bool is_common, double chance) {
      count += 1;
      common += is_common ? 1 : 0;
      expected += chance;
    }
  };

  static mark heaviest(std::span<const mark> marks) { return std::ranges::max(marks, {}, &mark::score); }

  static std::size_t grade(std::span<const mark> marks) {
    const float bin = std::clamp(heaviest(marks).score / bin_width + 2, 0.0F, weight_bins - 1.0F);
    return (std::min(marks.size(), most_arcs) - 1) * weight_bins + static_cast<std::size_t>(bin);
  }

  /// Observed against expected. Either outcome starts with a few edges, which draws the ratio towards 1.
  [[nodiscard]] static double odds_ratio(const tally& t) {
    constexpr double guess_weight = 4;
    return (t.common + guess_weight) / (t.expected + guess_weight) * (t.count - t.expected + guess_weight) /
           (t.count - t.common + guess_weight);
  }

  [[nodiscard]] double keep(std::span<const mark> marks) const {
    const double odds = keep_ / (1 - keep_) * grade_odds_[grade(marks)] * layer_odds_[heaviest(marks).layer()];
    return odds / (1 + odds);
  }

  double keep_ = 0;
  std::array<double, grades> grade_odds_{};
  std::vector<double> layer_odds_;
};

}  // namespace swanmatch::detail
