#pragma once
/// \file
/// What each edge counts for: one, or as many as it has arcs.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace swanmatch::detail {

/// The arcs of a graph's edges, slot by slot. If directions are not used, each edge is one arc that fits any other.
class edge_arcs {
 public:
  /// The graph must outlive this. If it has no directions and they are used, each edge is two arcs.
  edge_arcs(const compact_graph& g, bool directed) : graph_(&g), directed_(directed), total_(g.num_edges()) {
    if (!directed) return;
    masks_.resize(2 * g.num_edges());
    degrees_.resize(g.num_vertices());
    total_ = 0;
    for (vertex u = 0; u < g.num_vertices(); ++u) {
      for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot) {
        if (std::isnan(g.arc_weight(slot))) continue;
        const vertex w = g.slot_target(slot);
        masks_[slot] |= leaving;
        masks_[g.slot(w, u)] |= entering;
        ++degrees_[u];
        ++degrees_[w];
        ++total_;
      }
    }
  }

  [[nodiscard]] const compact_graph& graph() const { return *graph_; }
  [[nodiscard]] bool directed() const { return directed_; }
  [[nodiscard]] std::size_t total() const { return total_; }

  /// The arcs into and out of a vertex; 0 for `unmatched`.
  [[nodiscard]] int degree(vertex v) const {
    if (v == unmatched) return 0;
    return directed_ ? degrees_[v] : static_cast<int>(graph_->degree(v));
  }

  /// A bit for each arc of a slot's edge.
  [[nodiscard]] unsigned mask(std::size_t slot) const { return directed_ ? masks_[slot] : leaving; }

  /// The same for the edge from u to w, which must exist.
  [[nodiscard]] unsigned mask(vertex u, vertex w) const { return directed_ ? masks_[graph_->slot(u, w)] : leaving; }

  /// The number of arcs in a mask. Those that two edges have in common are in the conjunction of theirs.
  [[nodiscard]] static int count(unsigned mask) { return static_cast<int>(mask - (mask >> 1U)); }

 private:
  static constexpr std::uint8_t leaving = 1;
  static constexpr std::uint8_t entering = 2;

  const compact_graph* graph_;
  bool directed_;
  std::size_t total_;
  std::vector<std::uint8_t> masks_;
  std::vector<int> degrees_;
};

}  // namespace swanmatch::detail
