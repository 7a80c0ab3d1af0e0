#pragma once
/// \file
/// From arcs as a file or a type lists them to a graph that carries only what they say.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <tuple>
#include <vector>

namespace swanmatch {

/// Whether to keep each property of the arcs. One that is left empty is kept if the graph declares it.
struct arc_choices {
  std::optional<bool> directed{};
  std::optional<bool> weighted{};
  std::optional<bool> layered{};
};

/// The properties that both have.
constexpr arc_properties common_properties(arc_properties x, arc_properties y) {
  return {x.directed && y.directed, x.weighted && y.weighted, x.layered && y.layered};
}

/// The same graph with exactly the `kept` properties. Without layers their weights add up, and without directions an
/// edge has the larger of its two weights. Complexity: O(n + m log d), or nothing if it has those already.
inline compact_graph with_properties(compact_graph g, arc_properties kept) {
  if (g.properties() == kept) return g;
  return {g.num_vertices(), g.arcs(), kept, g.layer_names()};
}

namespace detail {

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

/// Whether two arcs, other than loops, have the same tail, head and layer. Complexity: O(n + m log d).
inline bool has_parallel_arcs(std::size_t size, std::span<const arc> arcs) {
  std::vector<std::size_t> start(size + 2);
  for (const arc& e : arcs) start[e.from + std::size_t{2}] += e.from != e.to ? 1 : 0;
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<std::uint64_t> heads(start.back());
  for (const arc& e : arcs) {
    if (e.from != e.to) heads[start[e.from + 1]++] = std::uint64_t{e.to} << 32U | e.layer;
  }
  for (std::size_t v = 0; v < size; ++v) {
    const std::span row(heads.data() + start[v], start[v + 1] - start[v]);
    std::ranges::sort(row);
    if (std::ranges::adjacent_find(row) != row.end()) return true;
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

/// An order in which sums of weights round alike, however the arcs were listed.
inline void sort_arcs(std::vector<arc>& arcs) {
  std::ranges::sort(arcs, {}, [](const arc& e) { return std::tuple(e.from, e.to, e.layer, e.weight); });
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
    const auto is_edge = [](const arc& e) { return e.from != e.to; };
    const auto first = std::ranges::find_if(arcs, is_edge);
    const auto differs = [&](const arc& e) { return is_edge(e) && e.weight != first->weight; };
    compact_graph g = with_weights(choices.weighted.value_or(std::ranges::any_of(arcs, differs)));
    const auto listed = static_cast<std::size_t>(std::ranges::count_if(arcs, is_edge));
    if (listed > g.num_edges() && has_parallel_arcs(size, arcs)) {
      g = {};
      sort_arcs(arcs);
      g = with_weights(true);
    }
    if (!choices.weighted && g.properties().weighted && has_equal_weights(g)) g = with_weights(false);
    return g;
  }
};

}  // namespace detail
}  // namespace swanmatch
