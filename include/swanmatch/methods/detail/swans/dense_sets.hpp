#pragma once
/// \file
/// The densest small subgraphs of two graphs, grown from cycles by adding ears.
///
/// The *excess* of a subgraph is its edges less its vertices. An *ear* is a path of new vertices between two
/// old ones, and raises the excess by at least one.

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/run_control.hpp>
#include <tuple>
#include <vector>

namespace swanmatch::detail {

inline constexpr std::size_t max_swan_vertices = 24;

/// The vertices of an induced subgraph.
struct dense_set {
  std::uint64_t key = 0;  ///< A hash of the vertices, in any order.
  std::uint16_t size = 0;
  std::int16_t excess = 0;
  std::array<vertex, max_swan_vertices> items{};

  [[nodiscard]] std::span<const vertex> vertices() const { return std::span(items).first(size); }

  /// Adds a vertex with this many neighbours in the set.
  void add(vertex v, std::ptrdiff_t links) {
    key += mix(0, v);
    items[size++] = v;
    excess = static_cast<std::int16_t>(excess + links - 1);
  }
};

/// Finds ears by a breadth-first search from a whole set: an edge outside the search tree closes one.
class ear_search {
 public:
  explicit ear_search(const compact_graph& g) : g_(&g), state_(g.num_vertices()) {}

  /// Calls `visit(larger)` for `set` with each ear of `length` new vertices that has no shortcut to the set,
  /// while that returns true. Returns the edges looked at, and gives up once they pass `limit`.
  template <std::predicate<const dense_set&> Visit>
  std::size_t extend(const dense_set& set, std::size_t length, std::size_t limit, Visit visit) {
    reached_.assign(set.vertices().begin(), set.vertices().end());
    for (const vertex v : reached_) state_[v] = {v, 0};
    // A cycle is grown from its least vertex only.
    const vertex least = set.size == 1 ? set.items[0] : 0;
    std::size_t work = 0;
    for (std::size_t k = 0; k < reached_.size() && state_[reached_[k]].depth <= length / 2 && work <= limit; ++k) {
      const vertex x = reached_[k];
      const std::uint32_t depth = state_[x].depth;
      work += g_->degree(x);
      for (const vertex y : g_->neighbors(x)) {
        if (y < least) continue;
        if (state_[y].parent == unmatched) {
          state_[y] = {x, depth + 1};
          reached_.push_back(y);
        } else if (depth + state_[y].depth == length &&
                   (state_[y].depth > depth || (state_[y].depth == depth && x < y))) {
          work += 4 * length * set.size;  // Each new vertex is looked up in the set's lists.
          const auto larger = with_ear(set, x, y);
          if (larger && !visit(*larger)) work = limit + 1;
        }
      }
    }
    for (const vertex v : reached_) state_[v] = {};
    return work;
  }

 private:
  struct visit_state {
    vertex parent = unmatched;
    std::uint32_t depth = 0;
  };

  /// Nothing if the paths from x and y to the set meet.
  [[nodiscard]] std::optional<dense_set> with_ear(dense_set set, vertex x, vertex y) const {
    for (const vertex end : {x, y}) {
      for (vertex v = end; state_[v].depth > 0; v = state_[v].parent) {
        if (std::ranges::count(set.vertices(), v) > 0) return std::nullopt;
        set.add(v, std::ranges::count_if(set.vertices(), [&](vertex w) { return g_->has_edge(v, w); }));
      }
    }
    return set;
  }

  const compact_graph* g_;
  std::vector<visit_state> state_;  // Blank between calls.
  std::vector<vertex> reached_;
};

/// Lists the sets of one size after another, in both graphs. Of each size it keeps all that it finds from some
/// excess up, and raises that excess until they fit the beam. Whole classes are kept or dropped, in both
/// graphs alike, so that a common subgraph is listed in both or in neither.
class dense_set_lister {
 public:
  /// `work` is about how many edges the search for the ears of one length may look at.
  dense_set_lister(const compact_graph& a, const compact_graph& b, std::size_t beam, std::size_t work)
      : sides_{side(a), side(b)}, beam_(beam), work_(work) {}

  /// The number of vertices in the latest sets.
  [[nodiscard]] std::size_t size() const { return sides_[0].by_size.size() - 1; }

  /// The latest sets of the first graph (0) or the second (1).
  [[nodiscard]] std::span<const dense_set> sets(std::size_t which) const { return sides_[which].by_size.back(); }

  /// Moves on to sets with one more vertex.
  void grow(const run_monitor& monitor) {
    for (side& each : sides_) each.by_size.emplace_back();
    while (!(list(sides_[0], monitor) && list(sides_[1], monitor))) {
      for (side& each : sides_) each.by_size.back() = {};
      if (monitor.interrupted()) return;
      ++least_excess_;
    }
  }

 private:
  struct side {
    explicit side(const compact_graph& g) : searches(ear_search(g)), by_size(2) {
      double squares = 0;
      by_size[1].resize(g.num_vertices());
      for (vertex v = 0; v < g.num_vertices(); ++v) {
        by_size[1][v].add(v, 0);
        squares += static_cast<double>(g.degree(v) * g.degree(v));
      }
      branching = std::max(1.0, squares / std::max(1.0, 2 * static_cast<double>(g.num_edges())) - 1);
    }
    per_thread<ear_search> searches;
    std::vector<std::vector<dense_set>> by_size;  // Each by falling excess.
    double branching = 1;                         // Edges onward from the end of a random edge.
  };

  /// The sets that an ear of this length could bring up to the least excess.
  [[nodiscard]] std::span<const dense_set> parents(const side& from, std::size_t length) const {
    const auto& sets = from.by_size[size() - length];
    const int needed = least_excess_ - (length == 1 ? 2 : 1);
    return {sets.begin(), std::ranges::partition_point(sets, [&](const dense_set& s) { return s.excess >= needed; })};
  }

  [[nodiscard]] bool affordable(std::size_t length) const {
    const std::size_t layers = (length / 2) + 1;
    return std::ranges::all_of(sides_, [&](const side& each) {
      const auto roots = static_cast<double>(parents(each, length).size() * (size() - length));
      return roots * std::pow(each.branching, static_cast<double>(layers)) <= static_cast<double>(work_);
    });
  }

  /// Says whether the sets fit. Limits are on totals, so the answer does not depend on the threads.
  bool list(side& from, const run_monitor& monitor) const {
    auto& sets = from.by_size.back();
    for (std::size_t length = 1; length < size(); ++length) {
      if (!affordable(length)) continue;
      const auto old = parents(from, length);
      const std::size_t limit = 4 * work_;
      std::atomic<std::size_t> work = 0;
      std::atomic<std::size_t> found = 0;
      const auto fits = [&] { return work <= limit && found <= 8 * beam_; };  // A set is found in several ways.
      const auto grown = parallel_collect<dense_set>(old.size(), 256, [&](std::size_t k, std::vector<dense_set>& out) {
        if (k % 256 == 0 && monitor.interrupted()) work += limit + 1;
        if (!fits()) return;
        work += from.searches.local().extend(old[k], length, limit, [&](const dense_set& larger) {
          if (larger.excess < least_excess_) return true;
          if (++found <= 8 * beam_) out.push_back(larger);
          return fits();
        });
      });
      if (!fits()) return false;
      merge(sets, grown);
      if (sets.size() > beam_) return false;
    }
    return true;
  }

  static void merge(std::vector<dense_set>& sets, const std::vector<dense_set>& more) {
    std::vector<const dense_set*> order;
    order.reserve(sets.size() + more.size());
    for (const dense_set& set : sets) order.push_back(&set);
    for (const dense_set& set : more) order.push_back(&set);
    auto places = identity_permutation(order.size());
    std::ranges::sort(places, {}, [&](vertex k) { return std::tuple(-order[k]->excess, order[k]->key, k); });
    std::vector<dense_set> merged;
    for (const vertex place : places) {
      const dense_set* set = order[place];
      if (merged.empty() || merged.back().key != set->key) merged.push_back(*set);
    }
    sets = std::move(merged);
  }

  std::array<side, 2> sides_;
  std::size_t beam_;
  std::size_t work_;
  int least_excess_ = 0;
};

}  // namespace swanmatch::detail
