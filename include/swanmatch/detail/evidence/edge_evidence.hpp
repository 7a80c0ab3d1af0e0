#pragma once
/// \file
/// What two edges have in common besides their ends.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <swanmatch/detail/evidence/arc_evidence.hpp>
#include <swanmatch/detail/evidence/matrix_evidence.hpp>
#include <vector>

namespace swanmatch::detail {

/// An edge as seen from one end.
struct half_edge {
  vertex from = 0;
  std::size_t slot = 0;
};

/// The term for directions, weights and layers: none, or that of sparse graphs, or that of dense ones. It is immutable
/// and shared, so that a hypothesis is cheap to copy.
class edge_evidence {
 public:
  edge_evidence() = default;

  /// The graphs must outlive this.
  edge_evidence(both<const compact_graph*> graphs, arc_evidence arcs)
      : graphs_(graphs), arcs_(std::make_shared<arc_evidence>(std::move(arcs))) {}

  /// For complete graphs.
  edge_evidence(both<const compact_graph*> graphs, matrix_evidence matrices)
      : graphs_(graphs), matrices_(std::make_shared<matrix_evidence>(std::move(matrices))) {}

  [[nodiscard]] bool empty() const { return !arcs_ && !matrices_; }

  /// Null unless the term is of this form.
  [[nodiscard]] const arc_evidence* arcs() const { return arcs_.get(); }
  [[nodiscard]] const matrix_evidence* matrices() const { return matrices_.get(); }

  /// What an edge of each graph gains for being common rather than missed, over a pair of plain edges. It is the same
  /// from their other ends.
  [[nodiscard]] float log_factor(half_edge e, half_edge f) const {
    if (arcs_) return arcs_->log_factor(e.slot, f.slot);
    return matrices_
               ? matrices_->log_factor(e.from, graphs_[0]->slot_target(e.slot), f.from, graphs_[1]->slot_target(f.slot))
               : 0;
  }

  /// The same for the edges from a to w and from b to y.
  [[nodiscard]] float log_factor(vertex a, vertex w, vertex b, vertex y) const {
    if (arcs_) return arcs_->log_factor(graphs_[0]->slot(a, w), graphs_[1]->slot(b, y));
    return matrices_ ? matrices_->log_factor(a, w, b, y) : 0;
  }

  /// The part of that which counts as evidence.
  [[nodiscard]] float log_ratio(vertex a, vertex w, vertex b, vertex y) const {
    return arcs_ ? arcs_->log_ratio(graphs_[0]->slot(a, w), graphs_[1]->slot(b, y)) : log_factor(a, w, b, y);
  }

  /// What a missed edge between sound pairs costs, over a plain one.
  [[nodiscard]] float log_miss(std::size_t side, std::size_t slot) const {
    return arcs_ ? arcs_->log_miss(side, slot) : 0;
  }

  void learn(const matching& map) {
    if (arcs_) arcs_ = std::make_shared<arc_evidence>(arcs_->learned(graphs_, map));
    if (matrices_) matrices_ = std::make_shared<matrix_evidence>(matrices_->learned(map));
  }

  /// As match_result::layers, from the graph on this side to the other.
  [[nodiscard]] std::vector<scored_pair> corresponding_layers(std::size_t side) const {
    std::vector<scored_pair> copies = arcs_ ? arcs_->layer_copies() : std::vector<scored_pair>();
    if (matrices_) {
      for (const auto& [k, correlation, ratio] : matrices_->links())
        copies.push_back({matrices_->channel(0, k[0]).layer, matrices_->channel(1, k[1]).layer, std::abs(correlation)});
    }
    std::size_t layers = 0;
    for (auto& [a, b, count] : copies) {
      if (side == 1) std::swap(a, b);
      layers = std::max<std::size_t>(layers, a + 1);
    }
    const pair_table table(layers, std::move(copies));
    std::vector<scored_pair> best;
    for (std::size_t layer = 0; layer < layers; ++layer) {
      double total = 0;
      for (const scored_pair& pair : table.row(layer)) total += pair.score;
      if (total == 0) continue;
      best.push_back(std::ranges::max(table.row(layer), {}, &scored_pair::score));
      best.back().score /= total;
    }
    return best;
  }

 private:
  both<const compact_graph*> graphs_{};
  std::shared_ptr<const arc_evidence> arcs_;
  std::shared_ptr<const matrix_evidence> matrices_;
};

}  // namespace swanmatch::detail
