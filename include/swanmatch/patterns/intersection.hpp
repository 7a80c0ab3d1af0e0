#pragma once
/// \file
/// Property 4 of Theorem 4.1 of Barak et al.: no two members of a family share a dense subgraph.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <swanmatch/detail/graph/small_set.hpp>
#include <swanmatch/patterns/pattern.hpp>
#include <swanmatch/run_control.hpp>
#include <tuple>
#include <utility>
#include <vector>

namespace swanmatch {

/// A subgraph that two members of a family both contain.
struct shared_subgraph {
  std::size_t first = 0;                ///< The index of one member.
  std::size_t second = 0;               ///< The index of a later one.
  std::vector<vertex_pair> vertices{};  ///< Its vertices, in both.
  std::vector<edge> edges{};            ///< Its edges, in the first.
};

/// The outcome of `check_intersections`.
struct intersection_report {
  bool holds = false;                        ///< The search ended, and no pair shares too dense a subgraph.
  std::optional<shared_subgraph> witness{};  ///< The first pair that does.
  stop_reason stopped = stop_reason::converged;
};

namespace detail {

/// Branch and bound for a common subgraph J with |E(J)| > limit · |V(J)|. A least such J is connected and has no
/// degree of `limit` or less. Each edge that leaves the mapped part of `a` is either mapped or given up, and
/// |E(J)| - limit · |V(J)| is the sum of degree / 2 - limit over J, which bounds what is left to gain.
class shared_subgraph_search {
 public:
  shared_subgraph_search(const compact_graph& a, const compact_graph& b, double limit, const run_monitor& monitor)
      : first_size_(a.num_vertices()),
        second_size_(b.num_vertices()),
        a_(neighbor_sets(a)),
        b_(neighbor_sets(b)),
        limit_(limit),
        monitor_(monitor) {}

  std::optional<shared_subgraph> run() {
    for (vertex root = 0; root < first_size_; ++root) {
      for (vertex image = 0; image < second_size_; ++image) {
        if (try_pair(root, image)) return witness();
      }
      toggle_edges(root, alive_[root]);  // No J contains this root.
    }
    return std::nullopt;
  }

  [[nodiscard]] bool interrupted() const { return interrupted_; }

 private:
  static constexpr double tolerance = 1e-9;  // So that a limit such as 4.0 / 3 means the fraction.

  void toggle_edges(vertex u, small_set ends) {
    alive_[u] ^= ends;
    for (const vertex w : members_of{ends}) alive_[w] ^= singleton(u);
  }

  bool try_pair(vertex u, vertex image) {
    small_set lost = 0;
    for (const vertex w : members_of{a_[u] & mapped_}) {
      const bool common = contains(b_[image], image_[w]);
      if (common && !contains(alive_[u], w)) return false;  // An earlier branch had this map.
      if (!common && contains(alive_[u], w)) lost |= singleton(w);
    }
    toggle_edges(u, lost);
    image_[u] = image;
    mapped_ ^= singleton(u);
    taken_ ^= singleton(image);
    if (extend()) return true;
    mapped_ ^= singleton(u);
    taken_ ^= singleton(image);
    toggle_edges(u, lost);
    return false;
  }

  bool extend() {
    if (nodes_++ % 4096 == 0) interrupted_ = monitor_.interrupted();
    if (interrupted_) return false;
    double score = 0;
    double bound = 0;
    vertex next = 0;  // The unmapped vertex with the most live edges to mapped ones.
    int links = 0;
    for (vertex u = 0; u < first_size_; ++u) {
      const int inner = std::popcount(alive_[u] & mapped_);
      if (contains(mapped_, u)) {
        const int degree = inner + std::min(std::popcount(alive_[u]) - inner, std::popcount(b_[image_[u]] & ~taken_));
        if (degree <= limit_) return false;
        score += inner / 2.0 - limit_;
        bound += degree / 2.0 - limit_;
        continue;
      }
      bound += std::max(0.0, std::popcount(alive_[u]) / 2.0 - limit_);
      if (inner > links) std::tie(next, links) = std::pair(u, inner);
    }
    if (score > tolerance) return true;
    if (bound <= tolerance || links == 0) return false;
    const vertex from = least_of(alive_[next] & mapped_);
    for (const vertex image : members_of{b_[image_[from]] & ~taken_}) {
      if (try_pair(next, image)) return true;
    }
    toggle_edges(next, singleton(from));
    if (extend()) return true;
    toggle_edges(next, singleton(from));
    return false;
  }

  [[nodiscard]] shared_subgraph witness() const {
    shared_subgraph shared;
    for (vertex u = 0; u < first_size_; ++u) {
      if (!contains(mapped_, u)) continue;
      shared.vertices.push_back({u, image_[u]});
      for (vertex v = u + 1; v < first_size_; ++v) {
        if (contains(alive_[u] & mapped_, v)) shared.edges.push_back({u, v});
      }
    }
    return shared;
  }

  std::size_t first_size_;
  std::size_t second_size_;
  small_sets a_;
  small_sets b_;
  double limit_;
  const run_monitor& monitor_;
  small_sets alive_ = a_;  // The edges of `a` that are not given up.
  std::vector<vertex> image_ = std::vector<vertex>(first_size_);
  small_set mapped_ = 0;
  small_set taken_ = 0;
  std::size_t nodes_ = 0;
  bool interrupted_ = false;
};

inline void require_shared_density(double limit) {
  require(limit >= 0, "the density of a shared subgraph is at least 0, not ", limit);
}

}  // namespace detail

/// Decides exactly whether two members of a family share a subgraph with more than `max_density` edges for each
/// vertex. `paper_shared_density` gives the paper's limit.
///
/// Complexity: exponential in the size of a member, for each pair; the less, the nearer the limit to their density.
/// \throws std::invalid_argument if a member is empty or has more than 64 vertices.
template <graph_range Family>
[[nodiscard]] intersection_report check_intersections(Family&& family, double max_density,
                                                      const run_control& control = {}) {
  detail::require_shared_density(max_density);
  const detail::run_monitor monitor(control);
  const auto members = detail::to_patterns(std::forward<Family>(family));
  for (std::size_t second = 1; second < members.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      detail::shared_subgraph_search search(members[first], members[second], max_density, monitor);
      if (auto shared = search.run()) {
        shared->first = first;
        shared->second = second;
        return {.witness = std::move(shared)};
      }
      if (search.interrupted()) return {.stopped = monitor.interruption().value_or(stop_reason::cancelled)};
    }
  }
  return {.holds = true};
}

}  // namespace swanmatch
