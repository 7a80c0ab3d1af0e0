#pragma once
/// \file
/// Strong adversaries for corrupt(): the two of Ameen and Hajek, and three that attack practical matchers. The first
/// of them, on a single graph, is sanitize().

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/graph/free_vertices.hpp>
#include <swanmatch/models/adversary.hpp>
#include <vector>

namespace swanmatch {

namespace detail {

/// Spends the budget at random, and returns a permutation that shuffles the corrupt vertices and fixes
/// the others: Eq. (8).
inline std::vector<vertex> draw_shuffle(graph_editor& editor, random_engine& engine) {
  corrupt_at_random(editor, engine);
  const auto& from = editor.corrupt_vertices();
  auto to = from;
  shuffle(to, engine);
  auto image = identity_permutation(editor.original().num_vertices());
  for (std::size_t k = 0; k < from.size(); ++k) image[from[k]] = to[k];
  return image;
}

}  // namespace detail

/// Algorithm 1: random vertices of the graph with the larger budget swap identities. The graph stays
/// isomorphic to what it was, so nothing can detect them. The other graph's set is drawn and left as it is.
struct shuffle_adversary {
  void operator()(graph_editor& first, graph_editor& second, std::mt19937_64& engine) const {
    const bool in_first = first.budget() >= second.budget();
    graph_editor& editor = in_first ? first : second;
    const auto image = detail::draw_shuffle(editor, engine);
    detail::corrupt_at_random(in_first ? second : first, engine);
    for (const vertex v : editor.corrupt_vertices()) editor.isolate(v);
    for (const vertex v : editor.corrupt_vertices()) {
      if (editor.original().has_loop(v)) editor.connect(image[v], image[v]);
      for (const vertex w : editor.original().neighbors(v)) editor.connect(image[v], image[w], {v, w});
    }
  }
};

/// Algorithm 2, meant for λ = ½: the corrupt vertices of each graph join one half of the clean vertices,
/// another half in each graph. Aligning the two bicliques conserves γ(1 − γ)n²/4 edges and no true pair.
///
/// The paper takes its sets by vertex number; here the order is random.
struct decoy_adversary {
  /// The true pairs, which the paper's adversary knows. Vertices without one are paired at random.
  std::optional<matching> truth{};

  void operator()(graph_editor& first, graph_editor& second, std::mt19937_64& engine) const {
    const std::size_t first_size = first.original().num_vertices();
    const std::size_t second_size = second.original().num_vertices();
    const matching known = truth.value_or(matching(first_size, second_size));
    detail::require_fits(known, first_size, second_size);
    auto pairs = known.pairs();
    detail::shuffle(pairs, engine);
    std::vector<vertex> firsts;  // firsts[k] and seconds[k] are partners.
    std::vector<vertex> seconds;
    for (const auto [a, b] : pairs) {
      firsts.push_back(a);
      seconds.push_back(b);
    }
    for (const vertex a : detail::free_vertices(known.partners(), engine)) firsts.push_back(a);
    for (const vertex b : detail::free_vertices(known.preimages(), engine)) seconds.push_back(b);
    const std::size_t spent = first.budget() + second.budget();
    plant(first, firsts, 0, spent);
    plant(second, seconds, std::min(first.budget(), second_size - second.budget()), spent + 1);
  }

 private:
  /// Corrupts a run of `order`, and joins it to every other vertex from position `joined_from` on.
  static void plant(graph_editor& editor, std::span<const vertex> order, std::size_t corrupt_from,
                    std::size_t joined_from) {
    detail::require_room_for_edges(editor, static_cast<double>(order.size()) / 2);
    detail::corrupt_leading(editor, order.subspan(corrupt_from));
    for (const vertex v : editor.corrupt_vertices()) {
      for (std::size_t k = joined_from; k < order.size(); k += 2) editor.connect(v, order[k]);
    }
  }
};

/// Redraws the edges of the vertices of highest degree, from which degree-based matchers start.
struct hub_adversary {
  std::optional<double> edge_probability{};  ///< By default each graph's own density.

  void operator()(graph_editor& first, graph_editor& second, std::mt19937_64& engine) const {
    for (graph_editor* const editor : {&first, &second}) {
      const compact_graph& g = editor->original();
      auto order = detail::random_permutation(g.num_vertices(), engine);
      detail::sort_by_falling(order, [&](vertex v) { return g.degree(v); });
      detail::corrupt_leading(*editor, order);
      detail::redraw_corrupt(*editor, edge_probability, engine);
    }
  }
};

/// Each corrupt vertex becomes an exact twin of a random clean one, its *target*, so that no matcher can
/// tell which of the two is real. Targets are distinct while there are enough clean vertices.
struct clone_adversary {
  void operator()(graph_editor& first, graph_editor& second, std::mt19937_64& engine) const {
    clone(first, engine);
    clone(second, engine);
  }

 private:
  static void clone(graph_editor& editor, std::mt19937_64& engine) {
    const compact_graph& g = editor.original();
    const auto clean = detail::corrupt_at_random(editor, engine);
    const auto& clones = editor.corrupt_vertices();
    detail::require(clones.empty() || !clean.empty(), "no clean vertex is left to clone");
    std::vector<std::vector<vertex>> clones_of(g.num_vertices());
    for (std::size_t k = 0; k < clones.size(); ++k) {
      editor.isolate(clones[k]);
      clones_of[clean[k % clean.size()]].push_back(clones[k]);
    }
    for (std::size_t k = 0; k < clones.size(); ++k) {
      const vertex target = clean[k % clean.size()];
      editor.mark_target(target);
      if (g.has_loop(target)) editor.connect(clones[k], clones[k]);
      for (const vertex w : g.neighbors(target)) {
        if (!editor.is_corrupt(w)) editor.connect(clones[k], w, {target, w});
        for (const vertex twin : clones_of[w]) editor.connect(clones[k], twin, {target, w});
      }
    }
  }
};

/// Random vertices join one another, and keep their other edges. The clique dominates the spectrum.
struct clique_adversary {
  void operator()(graph_editor& first, graph_editor& second, std::mt19937_64& engine) const {
    for (graph_editor* const editor : {&first, &second}) {
      detail::require_room_for_edges(*editor, static_cast<double>(editor->budget()) / 2);
      detail::corrupt_at_random(*editor, engine);
      const auto& members = editor->corrupt_vertices();
      for (std::size_t k = 0; k < members.size(); ++k) {
        for (std::size_t l = 0; l < k; ++l) editor->connect(members[k], members[l]);
      }
    }
  }
};

/// How much of a graph sanitize() shuffles.
struct sanitize_options {
  double fraction = 0.1;  ///< The share of the vertices that swap identities.
  /// The key: whoever knows it can undo the shuffle. By default it comes from std::random_device.
  std::optional<std::uint64_t> seed{};
};

/// A graph to publish, and two things to keep secret.
template <graph G = compact_graph>
struct sanitized_graph {
  G published{};
  std::vector<vertex> shuffled{};  ///< The vertices that took part, in rising order.
  matching moved_to{};             ///< From each vertex to the one that now has its edges.
};

/// Algorithm 1 on a single graph: random vertices swap their edges among themselves, with all that those declare.
///
/// It gives deniability: whoever aligns the result with another graph is wrong about the shuffled
/// vertices, and cannot tell from the structure which those are (Theorem 3.3). It does **not** make a graph
/// anonymous. The result is isomorphic to the input, so every other vertex is found as easily as before.
///
/// Complexity: O(n + m log d).
template <buildable_graph Out = compact_graph, graph G>
sanitized_graph<Out> sanitize(const G& g, const sanitize_options& options = {}) {
  detail::require_probability("the share of vertices to shuffle", options.fraction);
  const compact_graph original = as_declared(g);
  const auto fresh_seed = [] {
    std::random_device device;
    return (std::uint64_t{device()} << 32U) | device();
  };
  auto engine = detail::make_engine(options.seed ? *options.seed : fresh_seed(), 0xBAD);
  graph_editor editor(original, detail::vertex_budget(options.fraction, original));
  const auto image = detail::draw_shuffle(editor, engine);
  return {.published = from_compact<Out>(original.relabelled(image)),
          .shuffled = detail::sorted_set(editor.corrupt_vertices()),
          .moved_to = matching::from_partners(image, image.size())};
}

}  // namespace swanmatch
