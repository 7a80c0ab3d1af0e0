#pragma once
/// \file
/// Whether some pairs are the true alignment, and the chances of all pairs once they are.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <swanmatch/detail/graph/pair_table.hpp>
#include <swanmatch/detail/numeric/sinkhorn.hpp>
#include <swanmatch/detail/search/dense/centred_adjacency.hpp>
#include <swanmatch/graph/matching.hpp>
#include <vector>

namespace swanmatch::detail {

/// How the pairs of matched vertices divide into edges and non-edges of the two graphs.
struct edge_table {
  double pairs = 0;
  double first = 0;   ///< Edges of the first graph.
  double second = 0;  ///< Edges of the second.
  double common = 0;

  /// The log-likelihood ratio, against independence, of a pair with these edges. Half a count is added to
  /// each cell, so that it is finite.
  [[nodiscard]] double weight(bool in_first, bool in_second) const {
    const double row = in_first ? first : pairs - first;
    const double column = in_second ? second : pairs - second;
    return std::log((cell(in_first, in_second) + 0.5) * (pairs + 2) / ((row + 1) * (column + 1)));
  }

  /// The log-likelihood ratio of the whole table.
  [[nodiscard]] double evidence() const {
    double sum = 0;
    for (const bool in_first : {false, true}) {
      for (const bool in_second : {false, true}) sum += cell(in_first, in_second) * weight(in_first, in_second);
    }
    return sum;
  }

  [[nodiscard]] double correlation() const {
    const double spread = first * (pairs - first) * second * (pairs - second);
    return spread > 0 ? (common * pairs - first * second) / std::sqrt(spread) : 0;
  }

 private:
  [[nodiscard]] double cell(bool in_first, bool in_second) const {
    if (in_first) return in_second ? common : first - common;
    return in_second ? second - common : pairs - first - second + common;
  }
};

/// A matching that grows pair by pair, and its edge_table.
class tallied_matching {
 public:
  tallied_matching(const compact_graph& a, const compact_graph& b)
      : a_(&a), b_(&b), map_(a.num_vertices(), b.num_vertices()), next_to_(b.num_vertices() + 1, unmatched) {}

  /// Adds a pair unless one of its vertices is taken. Complexity: the sum of their degrees.
  void try_add(vertex u, vertex v) {
    if (!map_.try_add(u, v)) return;
    const auto earlier = static_cast<double>(map_.size() - 1);
    table_.pairs += earlier;
    log_choices_ += std::log((static_cast<double>(map_.first_size()) - earlier) *
                             (static_cast<double>(map_.second_size()) - earlier) / (earlier + 1));
    std::size_t first = 0;
    std::size_t second = 0;
    std::size_t common = 0;
    for (const vertex w : b_->neighbors(v)) {
      next_to_[w] = v;
      second += map_.preimage(w) != unmatched ? 1 : 0;
    }
    for (const vertex w : a_->neighbors(u)) {
      first += map_[w] != unmatched ? 1 : 0;
      common += next_to_[std::min<std::size_t>(map_[w], next_to_.size() - 1)] == v ? 1 : 0;
    }
    table_.first += static_cast<double>(first);
    table_.second += static_cast<double>(second);
    table_.common += static_cast<double>(common);
  }

  [[nodiscard]] const matching& map() const { return map_; }
  [[nodiscard]] const edge_table& table() const { return table_; }

  /// The evidence less the logarithm of the number of matchings of this size. By the union bound, unrelated
  /// random graphs have a matching with a surplus of x with a chance of about e⁻ˣ at most.
  [[nodiscard]] double surplus() const { return table_.correlation() > 0 ? table_.evidence() - log_choices_ : 0; }

 private:
  const compact_graph* a_;
  const compact_graph* b_;
  matching map_;
  std::vector<vertex> next_to_;  // The last matched vertex of the second graph that was a neighbour, and a blank.
  edge_table table_;
  double log_choices_ = 0;
};

/// The surplus from which a matching counts as found.
inline constexpr double lock_surplus = 20;

/// For each row, its `count` largest entries above `floor`, in falling order.
inline std::vector<scored_pair> row_favourites(const lane_matrix& chances, std::size_t count, float floor) {
  return parallel_collect<scored_pair>(chances.rows(), 32, [&](std::size_t i, std::vector<scored_pair>& out) {
    const std::size_t start = out.size();
    float bar = floor;
    for (std::size_t s = 0; s < chances.strips(); ++s) {
      if (chances.row(i)[s].largest() <= bar) continue;
      for (std::size_t j = s * lane_count; j < std::min(chances.columns(), (s + 1) * lane_count); ++j) {
        const scored_pair pair{static_cast<vertex>(i), static_cast<vertex>(j), chances.entries(i)[j]};
        if (pair.score <= bar) continue;
        const auto listed = out.begin() + static_cast<std::ptrdiff_t>(start);
        out.insert(std::ranges::upper_bound(listed, out.end(), pair.score, std::greater{}, &scored_pair::score), pair);
        if (out.size() > start + count) out.pop_back();
        if (out.size() == start + count) bar = static_cast<float>(out.back().score);
      }
    }
  });
}

/// Takes pairs greedily, likeliest first.
inline tallied_matching greedy_matching(const compact_graph& a, const compact_graph& b,
                                        std::vector<scored_pair> pairs) {
  sort_by_score(pairs);
  tallied_matching result(a, b);
  for (const scored_pair& pair : pairs) result.try_add(pair.a, pair.b);
  return result;
}

/// The log-odds of every pair against "neither has a sound partner", if the pairs of `known` are right and
/// all that are sound. They follow from the pair's common matched neighbours, A M B for the matching M.
///
/// Complexity: O(n₂m₁).
inline lane_matrix witness_odds(const compact_graph& a, const compact_graph& b, const tallied_matching& known) {
  const matching& map = known.map();
  const edge_table& table = known.table();
  const auto sound = static_cast<double>(map.size());
  const double neither = table.weight(false, false);
  const auto first_only = static_cast<float>(table.weight(true, false) - neither);
  const auto second_only = static_cast<float>(table.weight(false, true) - neither);
  const auto both = static_cast<float>(table.weight(true, true) - neither) - first_only - second_only;
  const double spare =
      (static_cast<double>(a.num_vertices()) - sound + 1) * (static_cast<double>(b.num_vertices()) - sound + 1);
  const auto constant = static_cast<float>(sound * neither + std::log((sound + 1) / std::max(spare, sound + 1)));
  std::vector<float> row_terms(a.num_vertices());
  parallel_for(a.num_vertices(), 64, [&](std::size_t u) {
    const auto matched = std::ranges::count_if(a.neighbors(u), [&](vertex w) { return map[w] != unmatched; });
    row_terms[u] = constant + first_only * static_cast<float>(matched);
  });
  lane_matrix odds(a.num_vertices(), b.num_vertices());
  parallel_for(odds.strips(), 1, [&](std::size_t strip) {
    panel joined(a.num_vertices(), lanes{});  // M B.
    lanes column_terms;
    for_each_column(odds.columns(), strip, [&](std::size_t v, std::size_t lane) {
      for (const vertex w : b.neighbors(v)) {
        if (map.preimage(w) == unmatched) continue;
        joined[map.preimage(w)][lane] = 1;
        column_terms[lane] += second_only;
      }
    });
    for (std::size_t u = 0; u < odds.rows(); ++u) {
      odds.row(u)[strip] = both * neighbour_sum(a, u, joined) + column_terms + row_terms[u];
    }
  });
  return odds;
}

}  // namespace swanmatch::detail
