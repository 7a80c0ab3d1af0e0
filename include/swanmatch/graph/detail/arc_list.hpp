#pragma once
/// \file
/// From arcs as a file or a type lists them to a graph that carries only what they say.

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/graph/arc_choices.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// What one pass over some arcs shows, in constant memory. Loops are passed over.
class arc_survey {
 public:
  arc_survey() = default;

  explicit arc_survey(std::span<const arc> arcs) {
    for (const arc& e : arcs) add(e);
  }

  void add(const arc& e) {
    if (e.from == e.to) return;
    if (size() == 0) first_weight_ = e.weight;
    weights_differ_ = weights_differ_ || e.weight != first_weight_;
    const std::uint64_t ends = std::uint64_t{std::min(e.from, e.to)} << 32U | std::max(e.from, e.to);
    const std::uint64_t hash = mix(mix(ends, e.layer), std::bit_cast<std::uint32_t>(e.weight + 0.0F));
    balance_ += e.from < e.to ? hash : -hash;
    rising_ += e.from < e.to ? 1 : 0;
    falling_ += e.from > e.to ? 1 : 0;
  }

  [[nodiscard]] std::size_t size() const { return rising_ + falling_; }
  [[nodiscard]] bool weights_differ() const { return weights_differ_; }

  /// Whether each arc has a reverse of its weight and layer. Their hashes cancel; others do with chance 2⁻⁶⁴.
  [[nodiscard]] bool symmetric() const { return rising_ == falling_ && balance_ == 0; }

  /// Whether the arcs lie on one side of the diagonal, which is how a matrix lists each edge once.
  [[nodiscard]] bool triangular() const { return rising_ == 0 || falling_ == 0; }

 private:
  std::size_t rising_ = 0;
  std::size_t falling_ = 0;
  std::uint64_t balance_ = 0;
  float first_weight_ = 1;
  bool weights_differ_ = false;
};

/// The `part(arc)` of each arc, grouped by tail with a counting sort. Those of tail v lie from `start[v]` on.
template <std::invocable<const arc&> Part>
auto grouped_by_tail(std::size_t size, std::span<const arc> arcs, std::vector<std::size_t>& start, Part part) {
  start.assign(size + 2, 0);
  for (const arc& e : arcs) ++start[e.from + std::size_t{2}];
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<std::invoke_result_t<Part, const arc&>> parts(arcs.size());
  for (const arc& e : arcs) parts[start[e.from + 1]++] = part(e);
  return parts;
}

/// Whether two arcs, other than loops, have the same tail and head. Complexity: O(n + m).
inline bool has_parallel_arcs(std::size_t size, std::span<const arc> arcs) {
  std::vector<std::size_t> start;
  const std::vector<vertex> heads = grouped_by_tail(size, arcs, start, [](const arc& e) { return e.to; });
  std::vector<vertex> last_tail(size, unmatched);
  for (vertex u = 0; u < size; ++u) {
    for (std::size_t k = start[u]; k < start[u + 1]; ++k) {
      if (std::exchange(last_tail[heads[k]], u) == u && heads[k] != u) return true;
    }
  }
  return false;
}

inline bool has_equal_weights(const compact_graph& g) {
  std::optional<float> last;
  bool equal = true;
  for (std::size_t slot = 0; equal && slot < 2 * g.num_edges(); ++slot) {
    g.for_each_arc(slot, [&](std::uint32_t /*layer*/, float weight) {
      equal = equal && last.value_or(weight) == weight;
      last = weight;
    });
  }
  return equal;
}

/// Sorts arcs whose tails are below `size`, so that sums of their weights round alike however they were listed.
inline void sort_arcs(std::size_t size, std::vector<arc>& arcs) {
  std::vector<std::size_t> start;
  arcs = grouped_by_tail(size, arcs, start, [](const arc& e) { return e; });
  for (std::size_t u = 0; u < size; ++u) {
    std::ranges::sort(arcs.data() + start[u], arcs.data() + start[u + 1], {},
                      [](const arc& e) { return std::tuple(e.to, e.layer, e.weight); });
  }
}

/// Whether two arcs have the same tail, head and layer.
constexpr bool are_parallel(const arc& e, const arc& f) {
  return e.from == f.from && e.to == f.to && e.layer == f.layer;
}

/// Appends the arcs of a graph, and if it is undirected their reverses too.
inline void append_directed(std::vector<arc>& arcs, const compact_graph& g) {
  for (const arc& e : g.arcs()) {
    arcs.push_back(e);
    if (!g.properties().directed) arcs.push_back({e.to, e.from, e.weight, e.layer});
  }
}

/// Arcs in any order, with repeats. Those without a weight weigh 1.
struct arc_list {
  std::size_t size = 0;
  std::vector<arc> arcs{};
  std::vector<std::string> layer_names{};

  /// The graph. Unless `choices` says otherwise it is undirected, layered if there are two layers, and weighted if
  /// the weights differ once those of parallel arcs are added up.
  [[nodiscard]] compact_graph build(arc_choices choices) {
    const bool layered = choices.layered.value_or(layer_names.size() > 1);
    if (!layered && !layer_names.empty()) {
      for (arc& e : arcs) e.layer = 0;
    }
    const auto with_weights = [&](bool weighted) {
      return compact_graph(size, arcs, {choices.directed.value_or(false), weighted, layered}, layer_names);
    };
    if (choices.weighted == false) return with_weights(false);
    for (const arc& e : arcs) {
      require(std::isfinite(e.weight), "edge (", e.from, ", ", e.to, ") has weight ", e.weight);
    }
    const auto is_edge = [](const arc& e) { return e.from != e.to; };
    const auto first = std::ranges::find_if(arcs, is_edge);
    const auto differs = [&](const arc& e) { return is_edge(e) && e.weight != first->weight; };
    const bool weighted = choices.weighted.value_or(std::ranges::any_of(arcs, differs));
    compact_graph g;
    if (!layered) {
      g = with_weights(weighted);
      const auto listed = static_cast<std::size_t>(std::ranges::count_if(arcs, is_edge));
      const bool both_ways = listed == 2 * g.num_edges() && arc_survey(arcs).symmetric();
      if (listed == g.num_edges() || both_ways || !has_parallel_arcs(size, arcs)) return g;
      g = {};
    }
    sort_arcs(size, arcs);
    const auto repeats = [&](const arc& e, const arc& f) { return is_edge(e) && are_parallel(e, f); };
    g = with_weights(weighted || std::ranges::adjacent_find(arcs, repeats) != arcs.end());
    if (!choices.weighted && g.properties().weighted && has_equal_weights(g)) g = with_weights(false);
    return g;
  }
};

}  // namespace swanmatch::detail
