#pragma once
/// \file
/// The library's own graph: sorted adjacency arrays.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/types.hpp>
#include <vector>

namespace swanmatch {

/// Boost.Graph's free functions for compact_graph, which reach it by argument-dependent lookup.
namespace boost_model {
struct lookup_tag {};
}  // namespace boost_model

/// Which properties of a list of arcs a graph keeps.
struct arc_properties {
  bool directed = false;
  bool weighted = false;
  friend bool operator==(const arc_properties&, const arc_properties&) = default;
};

/// An immutable simple undirected graph on the vertices 0, ..., n - 1, with sorted neighbours.
///
/// Repeated and reversed edges are one edge. A loop is no edge but a mark on its vertex. Directions and
/// weights are annotations on the edges, which only the methods that are asked to use them read.
class compact_graph : public boost_model::lookup_tag {
 public:
  compact_graph() = default;

  /// Complexity: O(n + m log d), for largest degree d.
  /// \throws std::invalid_argument if an edge names a vertex that is not below `size`.
  compact_graph(std::size_t size, std::span<const edge> edges) {
    build(size, edges, [](const edge& e) { return e; });
  }

  /// The same, from a vector or a braced list.
  compact_graph(std::size_t size, const std::vector<edge>& edges) : compact_graph(size, std::span(edges)) {}

  /// Keeps the `properties` of the arcs. The weights of an arc that is repeated add up; without
  /// direction, an edge that is listed both ways has the larger of its two weights.
  /// \throws std::invalid_argument also if a weight is not finite.
  compact_graph(std::size_t size, std::span<const arc> arcs, arc_properties properties) : properties_(properties) {
    build(size, arcs, [](const arc& e) { return edge{e.from, e.to}; });
    if (properties.directed || properties.weighted) annotate(arcs);
  }

  [[nodiscard]] std::size_t num_vertices() const { return offsets_.empty() ? 0 : offsets_.size() - 1; }
  [[nodiscard]] std::size_t num_edges() const { return targets_.size() / 2; }
  [[nodiscard]] std::size_t degree(std::size_t v) const { return offsets_[v + 1] - offsets_[v]; }

  /// In rising order.
  [[nodiscard]] std::span<const vertex> neighbors(std::size_t v) const {
    return {targets_.data() + offsets_[v], degree(v)};
  }

  /// Complexity: logarithmic in the smaller degree.
  [[nodiscard]] bool has_edge(vertex u, vertex v) const { return degree(u) <= degree(v) ? lists(u, v) : lists(v, u); }

  /// The same, looking among the neighbours of `u` alone.
  [[nodiscard]] bool lists(vertex u, vertex v) const { return degree(u) > 0 && targets_[slot(u, v)] == v; }

  [[nodiscard]] bool has_loop(std::size_t v) const { return !loops_.empty() && loops_[v]; }

  /// Each edge has two *slots*, one at each end. Those of `v` start here, in the order of its neighbours.
  [[nodiscard]] std::size_t first_slot(std::size_t v) const { return offsets_[v]; }

  /// The slot at `u` of its edge to `v`, which must exist.
  [[nodiscard]] std::size_t slot(vertex u, vertex v) const {
    std::size_t first = offsets_[u];
    for (std::size_t count = degree(u); count > 1; count -= count / 2) {
      first += targets_[first + count / 2] <= v ? count / 2 : 0;  // Unlike std::lower_bound, this takes no branch.
    }
    return first;
  }

  /// The far end of a slot.
  [[nodiscard]] vertex slot_target(std::size_t slot) const { return targets_[slot]; }

  [[nodiscard]] arc_properties properties() const { return properties_; }

  /// The weight of the arc that leaves through a slot: 1 without weights, NaN if only the reverse arc exists.
  [[nodiscard]] float arc_weight(std::size_t slot) const { return weights_.empty() ? 1.0F : weights_[slot]; }

  /// Every edge once, with u < v, in rising order.
  [[nodiscard]] std::vector<edge> edges() const {
    std::vector<edge> list;
    list.reserve(num_edges());
    for (vertex u = 0; u < num_vertices(); ++u) {
      for (const vertex v : neighbors(u)) {
        if (u < v) list.push_back({u, v});
      }
    }
    return list;
  }

  /// The same graph with vertex v renamed `image[v]`, for a permutation `image`.
  [[nodiscard]] compact_graph relabelled(std::span<const vertex> image) const {
    const std::size_t size = num_vertices();
    detail::require(image.size() == size, "a relabelling of ", size, " vertices has ", image.size(), " entries");
    compact_graph result;
    result.properties_ = properties_;
    result.offsets_.assign(size + 1, 0);
    result.targets_.resize(targets_.size());
    result.weights_.resize(weights_.size());
    result.loops_.resize(loops_.size());
    std::vector<bool> used(size);
    for (std::size_t v = 0; v < size; ++v) {
      detail::require(image[v] < size && !used[image[v]], "a relabelling repeats or lacks vertex ", image[v]);
      used[image[v]] = true;
      result.offsets_[image[v] + 1] = degree(v);
      if (has_loop(v)) result.loops_[image[v]] = true;
    }
    std::partial_sum(result.offsets_.begin(), result.offsets_.end(), result.offsets_.begin());
    detail::parallel_for(size, rows_per_task, [&](std::size_t v) {
      const std::span row(result.targets_.data() + result.offsets_[image[v]], degree(v));
      std::ranges::transform(neighbors(v), row.begin(), [&](vertex w) { return image[w]; });
      std::ranges::sort(row);
      if (weights_.empty()) return;
      for (std::size_t s = offsets_[v]; s < offsets_[v + 1]; ++s) {
        result.weights_[result.slot(image[v], image[targets_[s]])] = weights_[s];
      }
    });
    return result;
  }

  /// Whether vertices, edges and loops agree. Directions and weights are not compared.
  friend bool operator==(const compact_graph& g, const compact_graph& h) {
    return g.num_vertices() == h.num_vertices() && g.targets_ == h.targets_ && g.loops_ == h.loops_ &&
           (g.targets_.empty() || g.offsets_ == h.offsets_);
  }

 private:
  static constexpr std::size_t rows_per_task = 4096;

  template <class Item, std::invocable<const Item&> Ends>
  void build(std::size_t size, std::span<const Item> items, Ends ends) {
    detail::require_vertex_count(size);
    std::vector<std::size_t> start(size + 2);
    for (const Item& item : items) {
      const auto [u, v] = ends(item);
      detail::require(u < size && v < size, "edge (", u, ", ", v, ") does not fit a graph of ", size, " vertices");
      if (u == v) {
        loops_.resize(size);
        loops_[u] = true;
      } else {
        ++start[u + std::size_t{2}];
        ++start[v + std::size_t{2}];
      }
    }
    std::partial_sum(start.begin(), start.end(), start.begin());
    targets_.resize(start.back());
    for (const Item& item : items) {
      const auto [u, v] = ends(item);
      if (u == v) continue;
      targets_[start[u + 1]++] = v;
      targets_[start[v + 1]++] = u;
    }
    sort_and_merge_rows(size, start);
  }

  void sort_and_merge_rows(std::size_t size, const std::vector<std::size_t>& start) {
    offsets_.assign(size + 1, 0);
    vertex* const data = targets_.data();
    detail::parallel_for(size, rows_per_task, [&](std::size_t v) {
      if (!std::is_sorted(data + start[v], data + start[v + 1])) std::sort(data + start[v], data + start[v + 1]);
      offsets_[v + 1] = static_cast<std::size_t>(std::unique(data + start[v], data + start[v + 1]) - data) - start[v];
    });
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    for (std::size_t v = 0; v < size; ++v) {
      if (start[v] != offsets_[v]) std::copy(data + start[v], data + start[v] + degree(v), data + offsets_[v]);
    }
    targets_.resize(offsets_.back());
    targets_.shrink_to_fit();
  }

  void annotate(std::span<const arc> arcs) {
    weights_.assign(targets_.size(), std::numeric_limits<float>::quiet_NaN());
    for (const auto [from, to, weight] : arcs) {
      if (from == to) continue;
      float& total = weights_[slot(from, to)];
      total = properties_.weighted ? weight + (std::isnan(total) ? 0 : total) : 1;
      detail::require(std::isfinite(total), "edge (", from, ", ", to, ") has weight ", total);
    }
    if (properties_.directed) return;
    for (const auto [u, v] : edges()) {
      float& forward = weights_[slot(u, v)];
      float& backward = weights_[slot(v, u)];
      forward = backward = std::fmax(forward, backward);
    }
  }

  std::vector<std::size_t> offsets_;
  std::vector<vertex> targets_;
  std::vector<float> weights_;
  std::vector<bool> loops_;
  arc_properties properties_;
};

}  // namespace swanmatch
