#pragma once
/// \file
/// Witnesses, counted one row at a time.
///
/// A matched pair (w, x) is a *witness* of (u, v) if w is a neighbour of u and x one of v. Their number is
/// N(u, v) of Barak et al., Algorithm 3.20. A row N(u, ·) is rebuilt whenever it is needed, so no table of
/// pairs is ever stored.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/graph/edge_arcs.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/graph/matching.hpp>
#include <vector>

namespace swanmatch::detail {

/// Asks for a short list ahead of its use. On large graphs nearly every list is a cache miss.
inline void prefetch_list([[maybe_unused]] std::span<const vertex> list) {
#ifdef __GNUC__
  __builtin_prefetch(list.data());
  __builtin_prefetch(list.data() + (list.size() / 2));
  __builtin_prefetch(list.data() + list.size());
#endif
}

/// Replaces vertices by their partners, and drops those that have none.
inline void keep_partners(std::vector<vertex>& vertices, const matching& map) {
  std::size_t size = 0;
  for (const vertex w : vertices) {
    const vertex partner = map[w];
    vertices[size] = partner;
    size += static_cast<std::size_t>(partner != unmatched);
  }
  vertices.resize(size);
}

/// Calls `body(k)` for each position in `rows`, in parallel, until `stop()`. The lists that a few
/// rows will walk are asked for together beforehand, so that their cache misses overlap.
template <std::predicate Stop, std::invocable<std::size_t> Body>
void for_each_witness_row(const compact_graph& a, const compact_graph& b, const matching& map,
                          std::span<const vertex> rows, Stop stop, Body body) {
  constexpr std::size_t ahead = 16;
  parallel_blocks(rows.size(), 16 * ahead, [&](std::size_t begin, std::size_t end) {
    if (stop()) return;
    std::vector<vertex> sources;
    for (; begin < end; begin += ahead) {
      const auto batch = rows.subspan(begin, std::min(ahead, end - begin));
      sources.clear();
      for (const vertex u : batch) prefetch_list(a.neighbors(u));
      for (const vertex u : batch) {
        sources.push_back(u);
        sources.insert(sources.end(), a.neighbors(u).begin(), a.neighbors(u).end());
      }
      keep_partners(sources, map);
      for (const vertex x : sources) prefetch_list(b.neighbors(x));
      for (std::size_t k = 0; k < batch.size(); ++k) body(begin + k);
    }
  });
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
        hub_degree_(
            std::max<std::size_t>(1024, 32 * second.num_edges() / std::max<std::size_t>(1, second.num_vertices()))) {}

  /// Starts the row of a vertex with these neighbours, and gives the second ends of its witnesses.
  std::vector<vertex>& gather(std::span<const vertex> neighbors, const matching& map) {
    sources_.assign(neighbors.begin(), neighbors.end());
    keep_partners(sources_, map);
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
    std::erase_if(tallies_, [&](witness_tally each) { return each.witnesses < least; });
    return tallies_;
  }

  /// The row of u, at a cost that no hub raises: of a longer list only a random stretch of `size` is walked. So the
  /// counts may fall short, and `least` is lowered to allow for that. A witness counts for its common arcs.
  std::span<const witness_tally> sample(const edge_arcs& first, const edge_arcs& second, const matching& map, vertex u,
                                        std::size_t least, std::size_t size, std::uint64_t seed) {
    const compact_graph& g = first.graph();
    tallies_.clear();
    seen_.clear();
    for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot) {
      const vertex x = map[g.slot_target(slot)];
      if (x == unmatched) continue;
      auto row = second_->neighbors(x);
      std::size_t start = 0;
      if (row.size() > size) {
        const std::size_t end = 1 + (mix(mix(seed, u), x) % (row.size() + size - 1));  // The ends get their share.
        start = std::clamp(end, size, row.size()) - size;
        row = row.subspan(start, size);
        least -= std::min<std::size_t>(least - 1, static_cast<std::size_t>(edge_arcs::count(first.mask(slot))));
      }
      if (!first.directed()) {
        seen_.insert(seen_.end(), row.begin(), row.end());
        continue;
      }
      const unsigned arcs = first.mask(g.slot_target(slot), u);
      for (std::size_t k = 0, far = second_->first_slot(x) + start; k < row.size(); ++k, ++far) {
        for (int left = edge_arcs::count(arcs & second.mask(far)); left > 0; --left) seen_.push_back(row[k]);
      }
    }
    tally_seen(static_cast<std::size_t>(first.degree(u)), least);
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
    seen_.clear();
    for (const list& each : lists) seen_.insert(seen_.end(), each.first, each.first + each.size);
    tally_seen(lists.size(), least);
  }

  /// Lists the vertices that were seen `least` times. None was seen more than `most` times.
  void tally_seen(std::size_t most, std::size_t least) {
    if (most <= std::numeric_limits<std::uint8_t>::max()) {
      tally(small_marks_, least);
    } else {
      tally(large_marks_, least);
    }
  }

  template <std::unsigned_integral Count>
  void tally(std::vector<Count>& table, std::size_t least) {
    table.resize(second_->num_vertices());
    Count* const marks = table.data();
    for (const vertex v : seen_) ++marks[v];
    for (const vertex v : seen_) {
      if (marks[v] >= least) tallies_.push_back({v, marks[v]});
      marks[v] = 0;
    }
  }

  const compact_graph* second_;
  std::vector<std::uint8_t> small_marks_;  // Bytes stay in the cache. Both tables are zero between calls.
  std::vector<std::uint32_t> large_marks_;
  std::size_t hub_degree_;
  std::vector<vertex> sources_;
  std::vector<list> lists_;
  std::vector<vertex> seen_;
  std::vector<witness_tally> tallies_;
};

/// Orders pairs that have equally many witnesses, lowest first: by the gap between their degrees, then by a
/// hash, which owes nothing to the order of the vertices.
inline std::uint64_t tie_break(const compact_graph& a, const compact_graph& b, vertex u, vertex v, std::uint64_t seed) {
  const auto [low, high] = std::minmax({a.degree(u), b.degree(v)});
  return (std::uint64_t{high - low} << 32U) | (mix(mix(seed, u), v) >> 32U);
}

}  // namespace swanmatch::detail
