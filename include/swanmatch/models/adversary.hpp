#pragma once
/// \file
/// The weak and the strong adversary: Definition 2.2 of Ameen and Hajek (2024).

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <swanmatch/detail/base/memory.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/models/corruption_bounds.hpp>
#include <swanmatch/models/graph_editor.hpp>
#include <vector>

namespace swanmatch {

/// An adversary's budget: γλn vertices of the first graph and γ(1 − λ)n of the second, where n is that
/// graph's size, each rounded to the nearest whole number.
struct corruption_options {
  double corrupt_fraction = 0;  ///< γ.
  double first_share = 1;       ///< λ.
  std::uint64_t seed = 0;
};

/// What an adversary leaves. Vertices keep their positions, and every list is in rising order.
template <graph G = compact_graph>
struct corrupted_pair {
  G first{};
  G second{};
  std::vector<vertex> first_corrupt{};   ///< B₁.
  std::vector<vertex> second_corrupt{};  ///< B₂.
  std::vector<vertex> first_targets{};   ///< Vertices that the rule aimed at, such as the victims of clones.
  std::vector<vertex> second_targets{};  ///< The same in the second graph.

  /// The pairs of `truth` in which neither vertex is corrupt: all that can be recovered (Theorem 3.1).
  [[nodiscard]] matching clean_pairs(const matching& truth) const {
    return without(truth, first_corrupt, second_corrupt);
  }

  /// The clean pairs in which neither vertex is a target.
  [[nodiscard]] matching untargeted_pairs(const matching& truth) const {
    return without(clean_pairs(truth), first_targets, second_targets);
  }

 private:
  static matching without(matching pairs, std::span<const vertex> firsts, std::span<const vertex> seconds) {
    for (const vertex a : firsts) {
      detail::require(a < pairs.first_size(), "the matching lacks vertex ", a, " of the first graph");
      pairs.remove(a);
    }
    for (const vertex b : seconds) {
      detail::require(b < pairs.second_size(), "the matching lacks vertex ", b, " of the second graph");
      if (pairs.preimage(b) != unmatched) pairs.remove(pairs.preimage(b));
    }
    return pairs;
  }
};

/// A rule that sees both graphs through their editors, picks its vertices and rewires them.
template <class Rule>
concept strong_adversary = std::invocable<Rule&, graph_editor&, graph_editor&, std::mt19937_64&>;

namespace detail {

inline std::size_t vertex_budget(double share, const compact_graph& g) {
  return static_cast<std::size_t>(std::llround(share * static_cast<double>(g.num_vertices())));
}

inline std::vector<vertex> sorted_set(std::vector<vertex> vertices) {
  sort_unique(vertices);
  return vertices;
}

/// Refuses to give each corrupt vertex `degree` new edges if they would not fit in memory.
inline void require_room_for_edges(const graph_editor& editor, double degree) {
  constexpr double bytes_per_edge = 64;
  require_memory("this adversary", bytes_per_edge * degree * static_cast<double>(editor.budget()), std::nullopt);
}

/// Spends the budget on the first vertices of `order`.
inline void corrupt_leading(graph_editor& editor, std::span<const vertex> order) {
  for (const vertex v : order.first(std::min(editor.budget(), order.size()))) editor.corrupt(v);
}

/// Spends the budget on a uniformly random set, and returns the other vertices in random order.
inline std::vector<vertex> corrupt_at_random(graph_editor& editor, random_engine& engine) {
  auto order = random_permutation(editor.original().num_vertices(), engine);
  corrupt_leading(editor, order);
  std::erase_if(order, [&](vertex v) { return editor.is_corrupt(v); });
  return order;
}

/// Draws every pair with a corrupt end afresh, by default at the graph's own density.
inline void redraw_corrupt(graph_editor& editor, std::optional<double> edge_probability, random_engine& engine) {
  const std::size_t size = editor.original().num_vertices();
  const double chance = edge_probability.value_or(edge_density(editor.original()));
  require_probability("the edge probability of corrupt vertices", chance);
  require_room_for_edges(editor, chance * static_cast<double>(size));
  for (const vertex v : editor.corrupt_vertices()) editor.isolate(v);
  for (const vertex u : editor.corrupt_vertices()) {
    for_each_success(size, chance, engine, [&](std::uint64_t position) {
      const auto v = static_cast<vertex>(position);
      if (u < v || !editor.is_corrupt(v)) editor.connect(u, v);  // A pair of corrupt vertices has one draw.
    });
  }
}

}  // namespace detail

/// The weak adversary: it takes uniformly random vertices and redraws every pair that has one for an end.
struct weak_adversary {
  /// q. By default each graph's own density, which is the paper's q = ps and the hardest to notice.
  std::optional<double> edge_probability{};

  void operator()(graph_editor& first, graph_editor& second, std::mt19937_64& engine) const {
    for (graph_editor* const editor : {&first, &second}) {
      detail::corrupt_at_random(*editor, engine);
      detail::redraw_corrupt(*editor, edge_probability, engine);
    }
  }
};

/// Lets an adversary loose on two graphs. They keep all that they declare (see as_declared), and graph_editor says
/// what a new edge carries.
///
/// Complexity: O(n + m log d) for m edges before and after, besides the rule's own work.
/// \throws std::invalid_argument if the rule exceeds its budget or changes a pair of clean vertices, or if
/// the edges of a built-in rule would not fit in memory.
template <buildable_graph Out = compact_graph, graph A, graph B, strong_adversary Rule = weak_adversary>
corrupted_pair<Out> corrupt(const A& a, const B& b, const corruption_options& options, Rule&& rule = {}) {
  detail::require_corruption(options.corrupt_fraction, options.first_share);
  const compact_graph g = as_declared(a);
  const compact_graph h = as_declared(b);
  graph_editor first(g, detail::vertex_budget(options.corrupt_fraction * options.first_share, g),
                     detail::mix(options.seed, 1));
  graph_editor second(h, detail::vertex_budget(options.corrupt_fraction * (1 - options.first_share), h),
                      detail::mix(options.seed, 2));
  auto engine = detail::make_engine(options.seed, 0xBAD);  // Not the stream that sampled the graphs.
  rule(first, second, engine);
  return {.first = from_compact<Out>(first.edited()),
          .second = from_compact<Out>(second.edited()),
          .first_corrupt = detail::sorted_set(first.corrupt_vertices()),
          .second_corrupt = detail::sorted_set(second.corrupt_vertices()),
          .first_targets = detail::sorted_set(first.targets()),
          .second_targets = detail::sorted_set(second.targets())};
}

}  // namespace swanmatch
