#pragma once
/// \file
/// The graph concept, its refinements, and its one customisation point.

#include <cmath>
#include <concepts>
#include <cstddef>
#include <ranges>
#include <string_view>
#include <swanmatch/graph/compact_graph.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace swanmatch {

/// Specialise this to make a type a graph.
///
/// | static member | gives | needed for |
/// | --- | --- | --- |
/// | `vertices(g)` | a range of descriptors: integers, or anything hashable | graph |
/// | `neighbors(g, v)` | a range of descriptors | graph |
/// | `weights(g, v)` | a range of numbers, in the order of the neighbours | weighted_graph |
/// | `layers(g, v)` | a range of integers, enumerators or strings, in that order too | layered_graph |
/// | `directed` | `true`: the neighbours are the heads of the arcs that leave | directed_graph |
/// | `lists_incoming` | `true`: they are the tails of the arcs that enter instead | |
/// | `matrix` | `true`: arcs that all lie on one side of the diagonal are edges listed once | |
/// | `for_each_edge(g, visit)` | calls `visit(u, v)` or `visit(u, v, weight)` on each edge or arc | edge_listing_graph
/// | | `build(compact)` | a new graph with the edges of a compact_graph | buildable_graph |
template <class G>
struct graph_traits;

/// The type by which a graph names its own vertices.
template <class G>
using descriptor_t = std::ranges::range_value_t<decltype(graph_traits<G>::vertices(std::declval<const G&>()))>;

/// A type that can list its vertices, and the neighbours of each.
template <class G>
concept graph = requires(const G& g, const descriptor_t<G>& v) {
  { graph_traits<G>::neighbors(g, v) } -> std::ranges::input_range;
};

/// A graph whose edges carry numbers.
template <class G>
concept weighted_graph = graph<G> && requires(const G& g, const descriptor_t<G>& v) {
  { graph_traits<G>::weights(g, v) } -> std::ranges::input_range;
};

/// What can name a layer.
template <class T>
concept layer_label = std::integral<T> || std::is_enum_v<T> || std::convertible_to<T, std::string_view>;

/// A graph whose edges are of several kinds.
template <class G>
concept layered_graph = graph<G> && requires(const G& g, const descriptor_t<G>& v) {
  requires layer_label<std::ranges::range_value_t<decltype(graph_traits<G>::layers(g, v))>>;
};

/// A graph that can tell an arc from its reverse.
template <class G>
concept directed_graph = graph<G> && requires { requires graph_traits<G>::directed; };

/// A graph that has a faster way to its edges than through the neighbours of each vertex. Arcs should come
/// grouped by their first argument, which may be either end.
template <class G>
concept edge_listing_graph =
    graph<G> && requires(const G& g, void (*visit)(const descriptor_t<G>&, const descriptor_t<G>&)) {
      graph_traits<G>::for_each_edge(g, visit);
    };

/// A graph that the samplers can return.
template <class G>
concept buildable_graph = graph<G> && requires(compact_graph source) {
  { graph_traits<G>::build(std::move(source)) } -> std::same_as<G>;
};

/// The library's own graph.
template <>
struct graph_traits<compact_graph> {
  static auto vertices(const compact_graph& g) {
    return std::views::iota(vertex{0}, static_cast<vertex>(g.num_vertices()));
  }
  static auto neighbors(const compact_graph& g, vertex v) { return g.neighbors(v); }
  static compact_graph build(compact_graph source) { return source; }
};

/// A range whose element v lists the neighbours of vertex v.
template <class G>
concept adjacency_ranges =
    std::ranges::forward_range<const G> && std::ranges::input_range<std::ranges::range_value_t<const G>> &&
    std::integral<std::ranges::range_value_t<std::ranges::range_value_t<const G>>> &&
    !std::same_as<std::ranges::range_value_t<std::ranges::range_value_t<const G>>, bool>;

/// Any range of ranges of integers. It declares no directions, since it may list each edge at one end only.
template <adjacency_ranges G>
struct graph_traits<G> {
  static constexpr bool directed = true;
  static auto vertices(const G& g) {
    return std::views::iota(std::size_t{0}, static_cast<std::size_t>(std::ranges::distance(g)));
  }
  static decltype(auto) neighbors(const G& g, std::size_t v) {
    return *std::ranges::next(std::ranges::begin(g), static_cast<std::ranges::range_difference_t<const G>>(v));
  }
  static G build(const compact_graph& source)
    requires requires(G g, const vertex* first) { g.emplace_back(first, first); }
  {
    G g;
    if constexpr (requires { g.reserve(0); }) g.reserve(source.num_vertices());
    std::vector<vertex> heads;
    for (std::size_t v = 0; v < source.num_vertices(); ++v) {
      heads.clear();
      for (std::size_t slot = source.first_slot(v); slot < source.first_slot(v + 1); ++slot) {
        if (!std::isnan(source.arc_weight(slot))) heads.push_back(source.slot_target(slot));
      }
      g.emplace_back(std::as_const(heads).data(), std::as_const(heads).data() + heads.size());
    }
    return g;
  }
};

}  // namespace swanmatch
