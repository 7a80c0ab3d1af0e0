#pragma once
/// \file
/// The term for a class at each vertex.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/evidence/noise_model.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/match_options.hpp>
#include <vector>

namespace swanmatch::detail {

/// The log factor of a pair that cannot be.
inline constexpr double forbidden = -1e7;

/// Adds the pairs of vertices whose `class_of(side, v)` is the same, unless it is `unmatched` or common.
template <std::invocable<std::size_t, vertex> Class>
void suggest_within_classes(both<std::size_t> sizes, Class class_of, std::vector<scored_pair>& pairs) {
  constexpr std::size_t most_members = 32;  // Keeps the list linear in the graphs.
  auto order = identity_permutation(sizes[1]);
  const auto key = [&](vertex b) { return class_of(1, b); };
  sort_by_key(order, key);
  for (vertex a = 0; a < sizes[0]; ++a) {
    const auto members = std::ranges::equal_range(order, class_of(0, a), {}, key);
    if (class_of(0, a) == unmatched || members.size() > most_members) continue;
    for (const vertex b : members) pairs.push_back({a, b, 0});
  }
}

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

  [[nodiscard]] bool must_agree() const { return must_agree_; }
  [[nodiscard]] std::uint32_t label(std::size_t side, vertex v) const { return labels_[side][v]; }

  [[nodiscard]] double log_factor(vertex a, vertex b) const {
    if (label(0, a) == no_label || label(1, b) == no_label) return 0;
    return label(0, a) == label(1, b) ? log_same_[label(0, a)] : log_different_;
  }

  [[nodiscard]] double ceiling() const { return ceiling_; }
  [[nodiscard]] std::uint64_t signature(std::size_t side, vertex v) const { return label(side, v); }

  void suggest(std::vector<scored_pair>& pairs) const {
    suggest_within_classes(
        {labels_[0].size(), labels_[1].size()}, [&](std::size_t side, vertex v) { return label(side, v); }, pairs);
  }

  /// One step of expectation-maximisation.
  void learn(const matching& map) {
    if (must_agree_) return;
    double copied = 0.5;
    double seen = 1;
    for (const auto [a, b] : map.pairs()) {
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
    for (const double share : share_) log_same_.push_back(share > 0 ? std::log(1 - chance + chance / share) : 0);
    ceiling_ = share_.empty() ? 0 : std::ranges::max(log_same_);
  }

  both<std::vector<std::uint32_t>> labels_;
  bool must_agree_;
  std::vector<double> share_;
  std::vector<double> log_same_;
  double log_different_ = 0;
  double ceiling_ = 0;
};

}  // namespace swanmatch::detail
