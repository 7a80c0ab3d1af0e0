#pragma once
/// \file
/// The library's own graph: sorted adjacency arrays.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/types.hpp>
#include <utility>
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
  bool layered = false;
  friend bool operator==(const arc_properties&, const arc_properties&) = default;
};

/// An immutable simple undirected graph on the vertices 0, ..., n - 1, with sorted neighbours.
///
/// Repeated and reversed edges are one edge. A loop is no edge but a mark on its vertex. Directions,
/// weights and layers are annotations on the edges.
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

  /// Keeps the `properties` of the arcs. The weights of an arc that is repeated in a layer add up; without
  /// direction, an edge that is listed both ways has the larger of its two weights. In a directed graph, an
  /// undirected layer lists each edge both ways. Layers without `layer_names` are named by their numbers.
  /// \throws std::invalid_argument also if a weight is not finite.
  compact_graph(std::size_t size, std::span<const arc> arcs, arc_properties properties,
                std::vector<std::string> layer_names = {})
      : properties_(properties) {
    build(size, arcs, [](const arc& e) { return edge{e.from, e.to}; });
    if (properties != arc_properties{}) annotate(arcs);
    if (properties.layered) stack_layers(arcs, std::move(layer_names));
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
    if (degree(u) + 1 == num_vertices() && v <= degree(u)) return first + v - (v >= u && v > 0 ? 1 : 0);  // A full row.
    for (std::size_t count = degree(u); count > 1; count -= count / 2) {
      first += targets_[first + count / 2] <= v ? count / 2 : 0;  // Unlike std::lower_bound, this takes no branch.
    }
    return first;
  }

  /// The far end of a slot.
  [[nodiscard]] vertex slot_target(std::size_t slot) const { return targets_[slot]; }

  [[nodiscard]] arc_properties properties() const { return properties_; }

  /// The weight of the arc that leaves through a slot, over all layers: 1 without weights, NaN if only the reverse
  /// arc exists.
  [[nodiscard]] float arc_weight(std::size_t slot) const { return weights_.empty() ? 1.0F : weights_[slot]; }

  /// By number. Empty unless the graph is layered.
  [[nodiscard]] const std::vector<std::string>& layer_names() const { return layer_names_; }

  /// Calls `visit(layer, weight)` for each arc that leaves through a slot, by rising layer.
  template <std::invocable<std::uint32_t, float> Visit>
  void for_each_arc(std::size_t slot, Visit visit) const {
    if (properties_.layered) {
      for (const auto [layer, weight] : layers_at(slot)) visit(layer, weight);
    } else if (!std::isnan(arc_weight(slot))) {
      visit(0, arc_weight(slot));
    }
  }

  /// Every arc, by tail, head and layer. Without directions, every edge once, from its lesser end. Loops come last.
  [[nodiscard]] std::vector<arc> arcs() const {
    std::vector<arc> list;
    for (vertex u = 0; u < num_vertices(); ++u) {
      for (std::size_t s = offsets_[u]; s < offsets_[u + 1]; ++s) {
        if (!properties_.directed && targets_[s] < u) continue;
        for_each_arc(s, [&](std::uint32_t layer, float weight) { list.push_back({u, targets_[s], weight, layer}); });
      }
    }
    for (vertex v = 0; v < loops_.size(); ++v) {
      if (loops_[v]) list.push_back({v, v});
    }
    return list;
  }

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
    if (properties_.layered) result.copy_layers(*this, image);
    return result;
  }

  /// Whether vertices, edges and loops agree. Directions, weights and layers are not compared.
  friend bool operator==(const compact_graph& g, const compact_graph& h) {
    return g.num_vertices() == h.num_vertices() && g.targets_ == h.targets_ && g.loops_ == h.loops_ &&
           (g.targets_.empty() || g.offsets_ == h.offsets_);
  }

 private:
  static constexpr std::size_t rows_per_task = 4096;

  static constexpr std::size_t spare_layers = 1U << 16U;  // Numbers that may go unused, each at the cost of a name.

  struct layer_arc {
    std::uint32_t layer = 0;
    float weight = 0;
  };

  [[nodiscard]] std::span<const layer_arc> layers_at(std::size_t slot) const {
    return {layer_arcs_.data() + layer_offsets_[slot], layer_offsets_[slot + 1] - layer_offsets_[slot]};
  }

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
    for (const auto [from, to, weight, layer] : arcs) {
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

  void stack_layers(std::span<const arc> arcs, std::vector<std::string> names) {
    layer_names_ = std::move(names);
    layer_offsets_.assign(targets_.size() + 2, 0);
    for (const auto [from, to, weight, layer] : arcs) {
      detail::require(layer < std::max({layer_names_.size(), arcs.size(), spare_layers}), "layer ", layer,
                      " is out of range: layers are numbered from 0");
      while (layer_names_.size() <= layer) layer_names_.push_back(std::to_string(layer_names_.size()));
      if (from != to) ++layer_offsets_[slot(from, to) + 2];
    }
    std::partial_sum(layer_offsets_.begin(), layer_offsets_.end(), layer_offsets_.begin());
    layer_arcs_.resize(layer_offsets_.back());
    for (const auto [from, to, weight, layer] : arcs) {
      if (from != to) layer_arcs_[layer_offsets_[slot(from, to) + 1]++] = {layer, weight};
    }
    merge_layers(false, std::plus{});
    if (!properties_.directed) merge_layers(true, [](float x, float y) { return std::max(x, y); });
  }

  /// Leaves one arc for each slot and layer, whose weight is the `merge` of theirs and perhaps of their reverses'.
  template <std::invocable<float, float> Merge>
  void merge_layers(bool with_reverse, Merge merge) {
    std::vector<std::size_t> offsets{0};
    std::vector<layer_arc> merged;
    std::vector<layer_arc> here;
    offsets.reserve(targets_.size() + 1);
    for (vertex u = 0; u < num_vertices(); ++u) {
      for (std::size_t s = offsets_[u]; s < offsets_[u + 1]; ++s) {
        here.assign(layers_at(s).begin(), layers_at(s).end());
        if (with_reverse) std::ranges::copy(layers_at(slot(targets_[s], u)), std::back_inserter(here));
        std::ranges::sort(here, {}, [](layer_arc e) { return std::pair{e.layer, e.weight}; });
        for (const auto [layer, weight] : here) {
          if (merged.size() == offsets.back() || merged.back().layer != layer) {
            merged.push_back({layer, properties_.weighted ? weight : 1});
          } else if (properties_.weighted) {
            merged.back().weight = merge(merged.back().weight, weight);
          }
        }
        offsets.push_back(merged.size());
      }
    }
    layer_offsets_ = std::move(offsets);
    layer_arcs_ = std::move(merged);
  }

  void copy_layers(const compact_graph& source, std::span<const vertex> image) {
    std::vector<std::size_t> origin(targets_.size());
    detail::parallel_for(num_vertices(), rows_per_task, [&](std::size_t v) {
      for (std::size_t s = source.offsets_[v]; s < source.offsets_[v + 1]; ++s)
        origin[slot(image[v], image[source.targets_[s]])] = s;
    });
    layer_names_ = source.layer_names_;
    layer_offsets_.assign(1, 0);
    layer_offsets_.reserve(origin.size() + 1);
    layer_arcs_.reserve(source.layer_arcs_.size());
    for (const std::size_t s : origin) {
      std::ranges::copy(source.layers_at(s), std::back_inserter(layer_arcs_));
      layer_offsets_.push_back(layer_arcs_.size());
    }
  }

  std::vector<std::size_t> offsets_;
  std::vector<vertex> targets_;
  std::vector<float> weights_;
  std::vector<bool> loops_;
  std::vector<std::size_t> layer_offsets_;  // By slot.
  std::vector<layer_arc> layer_arcs_;
  std::vector<std::string> layer_names_;
  arc_properties properties_;
};

}  // namespace swanmatch
