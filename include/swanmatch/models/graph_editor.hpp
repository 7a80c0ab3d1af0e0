#pragma once
/// \file
/// The only means that an adversary has of changing a graph.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <unordered_map>
#include <vector>

namespace swanmatch {

/// Edits a graph within the powers of Definition 2.2 of Ameen and Hajek: at most budget() vertices become
/// corrupt, and only pairs with a corrupt end change. Anything else throws std::invalid_argument.
///
/// Later edits override earlier ones, and each takes constant time. A loop counts as the pair {v, v}.
class graph_editor {
 public:
  /// `original` must outlive the editor.
  graph_editor(const compact_graph& original, std::size_t budget)
      : original_(&original), budget_(budget), isolated_at_(original.num_vertices()), corrupt_(isolated_at_.size()) {}

  // A rule that could assign to its editor could give itself another budget.
  graph_editor(const graph_editor&) = delete;
  graph_editor& operator=(const graph_editor&) = delete;
  ~graph_editor() = default;

  /// The graph before any edit.
  [[nodiscard]] const compact_graph& original() const { return *original_; }

  /// How many vertices may be corrupt in all.
  [[nodiscard]] std::size_t budget() const { return budget_; }

  [[nodiscard]] bool is_corrupt(vertex v) const { return corrupt_[checked(v)]; }

  /// In the order in which they were taken.
  [[nodiscard]] const std::vector<vertex>& corrupt_vertices() const { return taken_; }

  /// The vertices given to mark_target(), in that order.
  [[nodiscard]] const std::vector<vertex>& targets() const { return targets_; }

  /// Takes over a vertex. Its edges stay until they are edited.
  void corrupt(vertex v) {
    if (is_corrupt(v)) return;
    detail::require(taken_.size() < budget_, "corrupting vertex ", v, " exceeds the budget of ", budget_, " vertices");
    corrupt_[v] = true;
    taken_.push_back(v);
  }

  /// Joins two vertices, of which one must be corrupt.
  void connect(vertex u, vertex v) {
    require_corrupt_end(u, v);
    added_.push_back({{u, v}, ++clock_});
  }

  /// Separates two vertices, of which one must be corrupt.
  void disconnect(vertex u, vertex v) {
    require_corrupt_end(u, v);
    removed_at_[key({u, v})] = ++clock_;
  }

  /// Removes every edge of a corrupt vertex.
  void isolate(vertex v) {
    detail::require(is_corrupt(v), "vertex ", v, " cannot be isolated: it is not corrupt");
    isolated_at_[v] = ++clock_;
  }

  /// Notes, for the result, that the attack is aimed at a vertex. It changes nothing and costs nothing.
  void mark_target(vertex v) { targets_.push_back(checked(v)); }

  /// The graph after the edits, without directions or weights. Complexity: O(n + (m + edits) log d).
  [[nodiscard]] compact_graph edited() const {
    auto edges = original_->edges();
    for (vertex v = 0; v < corrupt_.size(); ++v) {
      if (original_->has_loop(v)) edges.push_back({v, v});
    }
    std::erase_if(edges, [&](edge e) { return removed_since(e, 0); });
    for (const auto& [ends, time] : added_) {
      if (!removed_since(ends, time)) edges.push_back(ends);
    }
    return {corrupt_.size(), edges};
  }

 private:
  struct added_edge {
    edge ends;
    std::size_t time;
  };

  static std::uint64_t key(edge e) { return (std::uint64_t{std::min(e.u, e.v)} << 32U) | std::max(e.u, e.v); }

  [[nodiscard]] vertex checked(vertex v) const {
    detail::require(v < corrupt_.size(), "no vertex ", v, " in a graph of ", corrupt_.size());
    return v;
  }

  void require_corrupt_end(vertex u, vertex v) const {
    const bool first = is_corrupt(u);
    const bool second = is_corrupt(v);
    detail::require(first || second, "pair (", u, ", ", v, ") cannot change: neither vertex is corrupt");
  }

  [[nodiscard]] bool removed_since(edge e, std::size_t time) const {
    if (std::max(isolated_at_[e.u], isolated_at_[e.v]) > time) return true;
    const auto found = removed_at_.find(key(e));
    return found != removed_at_.end() && found->second > time;
  }

  const compact_graph* original_;
  std::size_t budget_;
  std::size_t clock_ = 0;  // Counts edits. The original's edges date from time 0.
  std::vector<std::size_t> isolated_at_;
  std::unordered_map<std::uint64_t, std::size_t> removed_at_;
  std::vector<added_edge> added_;
  std::vector<bool> corrupt_;
  std::vector<vertex> taken_;
  std::vector<vertex> targets_;
};

}  // namespace swanmatch
