#pragma once
/// \file
/// What is known about pairs of vertices apart from their edges: seeds, similarities, labels and loops.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <swanmatch/detail/evidence/edge_evidence.hpp>
#include <swanmatch/detail/graph/pair_table.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/match_options.hpp>
#include <vector>

namespace swanmatch::detail {

/// The log factor of a pair that cannot be.
inline constexpr double forbidden = -1e7;

/// Labels that a true pair copies with some chance, and otherwise draws independently.
class label_evidence {
 public:
  /// Labels are renumbered from 0.
  label_evidence(both<std::vector<std::uint32_t>> labels, bool must_agree)
      : labels_(std::move(labels)), must_agree_(must_agree) {
    auto names = labels_[0];
    names.insert(names.end(), labels_[1].begin(), labels_[1].end());
    sort_unique(names);
    share_.resize(names.size());
    for (auto& side : labels_) {
      for (auto& label : side) {
        if (label == no_label) continue;
        label = static_cast<std::uint32_t>(std::ranges::lower_bound(names, label) - names.begin());
        share_[label] += 0.5 / static_cast<double>(side.size());
      }
    }
    set_copy_chance(must_agree ? 1 : 0.5);
  }

  [[nodiscard]] std::size_t count() const { return share_.size(); }
  [[nodiscard]] std::uint32_t label(std::size_t side, vertex v) const { return labels_[side][v]; }

  [[nodiscard]] double log_factor(vertex a, vertex b) const {
    if (label(0, a) == no_label || label(1, b) == no_label) return 0;
    return label(0, a) == label(1, b) ? log_same_[label(0, a)] : log_different_;
  }

  /// One step of expectation-maximisation.
  void learn(const std::vector<vertex_pair>& pairs) {
    if (must_agree_) return;
    double copied = 0.5;
    double seen = 1;
    for (const auto [a, b] : pairs) {
      if (label(0, a) == no_label || label(1, b) == no_label) continue;
      seen += 1;
      copied += -std::expm1(log_different_ - log_factor(a, b));
    }
    set_copy_chance(std::min(copied / seen, 0.999));
  }

 private:
  void set_copy_chance(double chance) {
    log_different_ = must_agree_ ? forbidden : std::log1p(-chance);
    log_same_.clear();
    for (const double share : share_) log_same_.push_back(std::log(1 - chance + chance / std::max(share, 1e-12)));
  }

  both<std::vector<std::uint32_t>> labels_;
  bool must_agree_;
  std::vector<double> share_;
  std::vector<double> log_same_;
  double log_different_ = 0;
};

/// Similarities in unknown units. They are cut into levels by rank, and each level's factor is the share
/// of its pairs that are true, over that share among the pairs that are not listed.
class prior_evidence {
 public:
  prior_evidence() = default;

  prior_evidence(const both<std::size_t>& sizes, std::vector<scored_pair> pairs) : sizes_(sizes) {
    sort_by_pair(pairs);  // Of a pair that is listed twice, the higher score counts.
    pairs.erase(std::ranges::unique(pairs, same_pair).begin(), pairs.end());
    table_ = pair_table(sizes[0], std::move(pairs));
    std::vector<double> scores;
    for (const scored_pair& pair : table_.list()) scores.push_back(pair.score);
    level_ = rank_levels(scores, level_count);
    learn(matching(sizes[0], sizes[1]));
  }

  /// The log factors.
  [[nodiscard]] const pair_table& table() const { return table_; }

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
    for (std::size_t k = 0; k < pairs.size(); ++k)
      pairs[k].score = std::log(hits[level_[k]] / listed[level_[k]] / base);
  }

 private:
  static constexpr std::size_t level_count = 12;
  both<std::size_t> sizes_{};
  pair_table table_;
  std::vector<std::uint8_t> level_;
};

/// The product of all the factors on single pairs.
struct vertex_evidence {
  matching seeds;
  bool seeds_hold = true;
  double log_seed_factor = 0;  ///< For seeds that may be wrong.
  prior_evidence prior;
  std::vector<label_evidence> labels;
  matching banned;  ///< Pairs that a decoy search must do without.

  [[nodiscard]] bool empty() const {
    return seeds.size() == 0 && prior.table().empty() && labels.empty() && banned.size() == 0;
  }

  /// Whether a vertex is in a seed that holds.
  [[nodiscard]] bool pinned(std::size_t side, vertex v) const {
    return seeds_hold && seeds.size() > 0 && (side == 0 ? seeds[v] : seeds.preimage(v)) != unmatched;
  }

  [[nodiscard]] double log_factor(vertex a, vertex b) const {
    if (empty()) return 0;
    double sum = prior.table().at(a, b);
    for (const label_evidence& evidence : labels) sum += evidence.log_factor(a, b);
    if (seeds[a] == b) return sum + log_seed_factor;
    if (banned.size() > 0 && banned[a] == b) return forbidden;
    return pinned(0, a) || pinned(1, b) ? forbidden : sum;
  }

  /// Adds the log factors of all the pairs of `a` to a row, but none below `least`.
  void add_to_row(vertex a, std::span<float> row, float least) const {
    if (seeds.size() == 0 && prior.table().empty() && labels.empty()) {
      if (banned.size() > 0 && banned[a] != unmatched) row[banned[a]] += least;
      return;
    }
    for (vertex b = 0; b < row.size(); ++b) row[b] += std::max(static_cast<float>(log_factor(a, b)), least);
  }

  void learn(const matching& map) {
    prior.learn(map);
    for (label_evidence& evidence : labels) evidence.learn(map.pairs());
  }

  /// The pairs worth trying before any edge is looked at, with their log factors: those listed, and
  /// those that share a rare label.
  [[nodiscard]] std::vector<scored_pair> suggestions() const {
    constexpr std::size_t rare = 32;
    std::vector<scored_pair> pairs = prior.table().list();
    for (const label_evidence& evidence : labels) {
      std::vector<std::vector<vertex>> members(evidence.count());
      for (vertex b = 0; b < seeds.second_size(); ++b) {
        if (evidence.label(1, b) != no_label) members[evidence.label(1, b)].push_back(b);
      }
      for (vertex a = 0; a < seeds.first_size(); ++a) {
        if (evidence.label(0, a) == no_label || members[evidence.label(0, a)].size() > rare) continue;
        for (const vertex b : members[evidence.label(0, a)]) pairs.push_back({a, b, 0});
      }
    }
    pair_table table(seeds.first_size(), std::move(pairs));
    pairs.clear();
    for (const scored_pair& pair : table.list()) {
      const double score = log_factor(pair.a, pair.b);
      if (score > 0) pairs.push_back({pair.a, pair.b, score});
    }
    return pairs;
  }
};

}  // namespace swanmatch::detail
