#pragma once
/// \file
/// The term for listed similarities.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <swanmatch/detail/evidence/noise_model.hpp>
#include <swanmatch/detail/graph/pair_table.hpp>
#include <swanmatch/graph/matching.hpp>
#include <vector>

namespace swanmatch::detail {

/// Similarities in unknown units. They are cut into levels by rank, and each level's factor is the share
/// of its pairs that are true, over that share among the pairs that are not listed.
class prior_evidence {
 public:
  prior_evidence() = default;

  prior_evidence(const both<std::size_t>& sizes, std::vector<scored_pair> pairs) : sizes_(sizes) {
    keep_highest_of_repeats(pairs);
    table_ = pair_table(sizes[0], std::move(pairs));
    std::vector<double> scores;
    for (const scored_pair& pair : table_.list()) scores.push_back(pair.score);
    std::ranges::sort(scores);
    for (const scored_pair& pair : table_.list()) {  // Equal scores share a level.
      const auto [low, high] = std::ranges::equal_range(scores, pair.score);
      const auto twice_middle = static_cast<std::size_t>((low - scores.begin()) + (high - scores.begin()));
      level_.push_back(static_cast<std::uint8_t>(twice_middle * level_count / (2 * scores.size())));
    }
    learn(matching(sizes[0], sizes[1]));
  }

  /// The log factors.
  [[nodiscard]] const pair_table& table() const { return table_; }

  [[nodiscard]] double log_factor(vertex a, vertex b) const { return table_.at(a, b); }

  /// The log factor that all pairs have besides, by which the factors have mean 1.
  [[nodiscard]] double log_normaliser() const { return log_normaliser_; }

  /// Every pair that gains is suggested.
  [[nodiscard]] static double ceiling() { return 0; }

  void suggest(std::vector<scored_pair>& pairs) const { std::ranges::copy(table_.list(), std::back_inserter(pairs)); }

  /// Takes the scores to mean nothing, until the next learn().
  void forget() {
    for (scored_pair& pair : table_.entries()) pair.score = 0;
  }

  void learn(const matching& map) {
    if (table_.empty()) return;
    std::vector<double> listed(level_count);
    std::vector<double> hits(level_count);
    const auto pairs = table_.entries();
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      listed[level_[k]] += 1;
      hits[level_[k]] += map[pairs[k].a] == pairs[k].b ? 1 : 0;
    }
    // The first guess, worth a few pairs: half of what could be listed is, and more often at high scores.
    constexpr double guess_weight = 10;
    const auto all_listed = static_cast<double>(pairs.size());
    const double guess =
        guess_weight * 0.5 * std::min(1.0, all_listed / static_cast<double>(std::min(sizes_[0], sizes_[1])));
    double misses = static_cast<double>(map.size()) + guess_weight;
    for (std::size_t level = 0; level < level_count; ++level) {
      hits[level] += guess * listed[level] / all_listed * 2 * static_cast<double>(level + 1) / (level_count + 1);
      misses -= hits[level];
    }
    const double unlisted = static_cast<double>(sizes_[0]) * static_cast<double>(sizes_[1]) - all_listed;
    const double base = std::max(misses, 0.5) / std::max(unlisted, all_listed);
    log_normaliser_ = std::log(base * (unlisted + all_listed) / (static_cast<double>(map.size()) + guess_weight));
    for (std::size_t k = 0; k < pairs.size(); ++k)
      pairs[k].score = std::log(hits[level_[k]] / listed[level_[k]] / base);
  }

 private:
  static constexpr std::size_t level_count = 12;
  both<std::size_t> sizes_{};
  pair_table table_;
  std::vector<std::uint8_t> level_;
  double log_normaliser_ = 0;
};

}  // namespace swanmatch::detail
