#pragma once
/// \file
/// Witnesses, counted one row at a time.
///
/// A matched pair (w, x) is a *witness* of (u, v) if w is a neighbour of u and x one of v. Their number is
/// N(u, v) of Barak et al., Algorithm 3.20. A row N(u, ·) is rebuilt whenever it is needed, so no table of
/// pairs is ever stored.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/detail/random.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/graph/matching.hpp>
#include <vector>

namespace swanmatch::detail {

/// Asks for both ends of a short list ahead of its use. On large graphs nearly every list is a cache miss.
inline void prefetch_list([[maybe_unused]] std::span<const vertex> list) {
#ifdef __GNUC__
  __builtin_prefetch(list.data());
  __builtin_prefetch(list.data() + list.size());
#endif
}

/// One entry of a row of N.
struct witness_tally {
  vertex b = 0;
  std::uint32_t witnesses = 0;
};

/// Scratch space for rows of N: one counter for each vertex of the second graph.
class witness_counter {
 public:
  explicit witness_counter(const compact_graph& second)
      : second_(&second),
        marks_(second.num_vertices()),
        hub_degree_(
            std::max<std::size_t>(1024, 32 * second.num_edges() / std::max<std::size_t>(1, second.num_vertices()))) {}

  /// Starts the row of a vertex with these neighbours, and gives the second ends of its witnesses.
  std::vector<vertex>& gather(std::span<const vertex> neighbors, const matching& map) {
    sources_.resize(neighbors.size());
    std::size_t size = 0;
    for (const vertex w : neighbors) {
      sources_[size] = map[w];
      size += static_cast<std::size_t>(map[w] != unmatched);
    }
    sources_.resize(size);
    return sources_;
  }

  /// The entries of the gathered row that reach `least`, which is positive. Valid until the next call.
  ///
  /// A vertex that is in `least` of the sources' lists is still in three once any `least` - 3 are set aside.
  /// So the longest lists are not walked, but only asked about the few vertices that survive the others.
  /// Hubs are always set aside, as they would cost the square of their degree: a pair that has no
  /// witnesses but hubs is not listed.
  std::span<const witness_tally> count(std::size_t least) {
    tallies_.clear();
    if (sources_.size() < least) return tallies_;
    const std::size_t walked = choose_walked(least);
    const auto aside = std::span(lists_).subspan(walked);
    mark(std::span(lists_).first(walked), least > aside.size() ? least - aside.size() : 1);
    if (aside.empty()) return tallies_;
    for (auto& [v, witnesses] : tallies_) {
      const auto row = second_->neighbors(v);
      for (const list& other : aside) witnesses += std::ranges::binary_search(row, other.source) ? 1 : 0;
    }
    std::erase_if(tallies_, [&](witness_tally tally) { return tally.witnesses < least; });
    return tallies_;
  }

 private:
  struct list {
    const vertex* first;
    std::uint32_t size;
    vertex source;
  };

  /// Puts the lists to walk in front, and says how many they are.
  std::size_t choose_walked(std::size_t least) {
    lists_.resize(sources_.size());
    std::size_t hubs = 0;
    for (std::size_t k = 0; k < sources_.size(); ++k) {
      const auto row = second_->neighbors(sources_[k]);
      lists_[k] = {row.data(), static_cast<std::uint32_t>(row.size()), sources_[k]};
      hubs += static_cast<std::size_t>(row.size() > hub_degree_);
    }
    // A long row keeps more than three, since chance alone puts many vertices in three of its lists.
    const std::size_t kept = 3 + (least / 4);
    const std::size_t walked = lists_.size() - std::max(hubs, least > kept ? least - kept : 0);
    if (walked < lists_.size()) {
      std::ranges::nth_element(lists_, lists_.begin() + static_cast<std::ptrdiff_t>(walked), {}, &list::size);
    }
    return walked;
  }

  /// Lists the vertices that are in `least` of the lists.
  void mark(std::span<const list> lists, std::size_t least) {
    for (const list& each : lists) prefetch_list({each.first, each.size});
    seen_.clear();
    for (const list& each : lists) seen_.insert(seen_.end(), each.first, each.first + each.size);
    std::uint32_t* const marks = marks_.data();
    for (const vertex v : seen_) ++marks[v];
    for (const vertex v : seen_) {
      if (marks[v] >= least) tallies_.push_back({v, marks[v]});
      marks[v] = 0;
    }
  }

  const compact_graph* second_;
  std::vector<std::uint32_t> marks_;  // All zero between calls.
  std::size_t hub_degree_;
  std::vector<vertex> sources_;
  std::vector<list> lists_;
  std::vector<vertex> seen_;
  std::vector<witness_tally> tallies_;
};

/// Orders pairs that have equally many witnesses, lowest first: by the gap between their degrees, then by
/// lot. The lot owes nothing to the order of the vertices.
inline std::uint64_t tie_break(const compact_graph& a, const compact_graph& b, vertex u, vertex v, std::uint64_t seed) {
  const auto [low, high] = std::minmax({a.degree(u), b.degree(v)});
  return (std::uint64_t{high - low} << 32U) | (mix(mix(seed, u), v) >> 32U);
}

/// A set of vertices that wait for their turn.
class vertex_queue {
 public:
  explicit vertex_queue(std::size_t size) : waiting_(size) {}

  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] bool contains(vertex v) const { return waiting_[v]; }

  void push(vertex v) {
    if (waiting_[v]) return;
    waiting_[v] = true;
    items_.push_back(v);
  }

  /// Empties the queue. A long one comes in rising order, which is that of the graph in memory.
  std::vector<vertex> take() {
    std::vector<vertex> taken;
    taken.swap(items_);
    if (taken.size() > waiting_.size() / 64) {
      taken.clear();
      for (vertex v = 0; v < waiting_.size(); ++v) {
        if (waiting_[v]) taken.push_back(v);
      }
    }
    for (const vertex v : taken) waiting_[v] = false;
    return taken;
  }

 private:
  std::vector<bool> waiting_;
  std::vector<vertex> items_;
};

}  // namespace swanmatch::detail
