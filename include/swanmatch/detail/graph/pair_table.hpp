#pragma once
/// \file
/// Scored pairs, by their first vertex.

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/graph/matching.hpp>
#include <vector>

namespace swanmatch::detail {

constexpr bool same_pair(const scored_pair& p, const scored_pair& q) { return p.a == q.a && p.b == q.b; }

/// Sorts by vertices, then by falling score.
inline void sort_by_pair(std::span<scored_pair> pairs) {
  const auto before = [](const scored_pair& p, const scored_pair& q) {
    return p.a != q.a ? p.a < q.a : p.b < q.b || (p.b == q.b && p.score > q.score);
  };
  if (!std::ranges::is_sorted(pairs, before)) std::sort(pairs.data(), pairs.data() + pairs.size(), before);
}

/// Sorts by falling score, and equal scores by vertex.
[[gnu::noinline]] inline void sort_by_score(std::span<scored_pair> pairs) {
  std::sort(pairs.data(), pairs.data() + pairs.size(), [](const scored_pair& p, const scored_pair& q) {
    return p.score != q.score ? p.score > q.score : p.a < q.a || (p.a == q.a && p.b < q.b);
  });
}

/// Leaves each pair once, sorted.
inline void keep_highest_of_repeats(std::vector<scored_pair>& pairs) {
  sort_by_pair(pairs);
  pairs.erase(std::ranges::unique(pairs, same_pair).begin(), pairs.end());
}

/// Takes pairs by falling score, as far as their vertices are free.
inline matching greedy_matching(std::size_t first_size, std::size_t second_size, std::vector<scored_pair> pairs) {
  sort_by_score(pairs);
  matching map(first_size, second_size);
  for (const scored_pair& pair : pairs) map.try_add(pair.a, pair.b);
  return map;
}

/// A sparse matrix of scores. Each row is sorted by the second vertex.
class pair_table {
 public:
  pair_table() = default;

  /// The scores of a pair that is listed twice add up.
  pair_table(std::size_t rows, std::vector<scored_pair> pairs) : start_(pairs.empty() ? 0 : rows + 1) {
    sort_by_pair(pairs);
    std::size_t kept = 0;
    for (const scored_pair& pair : pairs) {
      if (kept > 0 && same_pair(pairs[kept - 1], pair)) {
        pairs[kept - 1].score += pair.score;
      } else {
        ++start_[pair.a + 1];
        pairs[kept++] = pair;
      }
    }
    pairs.resize(kept);
    pairs_ = std::move(pairs);
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
  }

  [[nodiscard]] bool empty() const { return pairs_.empty(); }
  [[nodiscard]] const std::vector<scored_pair>& list() const { return pairs_; }
  [[nodiscard]] std::span<scored_pair> entries() { return pairs_; }

  [[nodiscard]] std::span<const scored_pair> row(std::size_t a) const {
    if (empty()) return {};
    return {pairs_.data() + start_[a], start_[a + 1] - start_[a]};
  }

  /// The score of a pair, or 0.
  [[nodiscard]] double at(vertex a, vertex b) const {
    const auto entries = row(a);
    const auto found = std::ranges::lower_bound(entries, b, {}, &scored_pair::b);
    return found != entries.end() && found->b == b ? found->score : 0;
  }

 private:
  std::vector<std::size_t> start_;
  std::vector<scored_pair> pairs_;
};

}  // namespace swanmatch::detail
