#pragma once
/// \file
/// The only means that an adversary has of changing a graph.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/models/detail/edge_copies.hpp>
#include <unordered_map>
#include <vector>

namespace swanmatch {

/// Edits a graph within the powers of Definition 2.2 of Ameen and Hajek: at most budget() vertices become
/// corrupt, and only pairs with a corrupt end change. Anything else throws std::invalid_argument.
///
/// Later edits override earlier ones, and each takes constant time. A loop counts as the pair {v, v}.
class graph_editor {
 public:
  /// `original` must outlive the editor. The `seed` draws the directions, weights and layers of new edges.
  graph_editor(const compact_graph& original, std::size_t budget, std::uint64_t seed = 0)
      : original_(&original),
        budget_(budget),
        seed_(seed),
        isolated_at_(original.num_vertices()),
        corrupt_(isolated_at_.size()) {}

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

  /// Joins two vertices, of which one must be corrupt. A new edge gets the directions, weights and layers of a random
  /// edge of the original; one that is there keeps its own.
  void connect(vertex u, vertex v) {
    require_corrupt_end(u, v);
    added_.push_back({{u, v}, std::nullopt, ++clock_});
  }

  /// Joins them with the arcs that the original has between `model.u` and `model.v`, in place of any that they have.
  void connect(vertex u, vertex v, edge model) {
    require_corrupt_end(u, v);
    detail::require(original_->has_edge(checked(model.u), checked(model.v)), "the original has no edge (", model.u,
                    ", ", model.v, ") to copy");
    added_.push_back({{u, v}, model, ++clock_});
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

  /// The graph after the edits. Complexity: O(n + (m + edits) log d).
  [[nodiscard]] compact_graph edited() const {
    auto edges = original_->edges();
    for (vertex v = 0; v < corrupt_.size(); ++v) {
      if (original_->has_loop(v)) edges.push_back({v, v});
    }
    std::erase_if(edges, [&](edge e) { return removed_since(e, 0); });
    for (const auto& [ends, model, time] : added_) {
      if (!removed_since(ends, time)) edges.push_back(ends);
    }
    compact_graph plain(corrupt_.size(), edges);
    if (original_->properties() == arc_properties{}) return plain;
    return annotated(plain);
  }

 private:
  struct added_edge {
    edge ends;
    std::optional<edge> model;
    std::size_t time;
  };

  /// Gives each edge of the edited graph the arcs of its model: the last one named, else itself, else a random edge.
  [[nodiscard]] compact_graph annotated(const compact_graph& plain) const {
    std::unordered_map<std::uint64_t, edge> models;  // Each as seen from the lesser end of its copy.
    for (const auto& [ends, model, time] : added_) {
      if (model && !removed_since(ends, time)) models[key(ends)] = ends.u < ends.v ? *model : edge{model->v, model->u};
    }
    std::vector<arc> arcs;
    for (const edge e : plain.edges()) {
      const auto named = models.find(key(e));
      const bool kept = original_->has_edge(e.u, e.v) && !removed_since(e, 0);
      const edge unnamed = kept ? e : detail::random_edge(*original_, detail::mix(seed_, key(e)));
      detail::append_copy(arcs, e, *original_, named == models.end() ? unnamed : named->second);
    }
    for (vertex v = 0; v < plain.num_vertices(); ++v) {
      if (plain.has_loop(v)) arcs.push_back({v, v});
    }
    return {plain.num_vertices(), arcs, original_->properties(), original_->layer_names()};
  }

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
  std::uint64_t seed_;
  std::size_t clock_ = 0;  // Counts edits. The original's edges date from time 0.
  std::vector<std::size_t> isolated_at_;
  std::unordered_map<std::uint64_t, std::size_t> removed_at_;
  std::vector<added_edge> added_;
  std::vector<bool> corrupt_;
  std::vector<vertex> taken_;
  std::vector<vertex> targets_;
};

}  // namespace swanmatch
