#pragma once
/// \file
/// From any graph to the compact one, and back.

#include <algorithm>
#include <concepts>
#include <optional>
#include <swanmatch/graph/arc_choices.hpp>
#include <swanmatch/graph/concepts.hpp>
#include <swanmatch/graph/detail/listing.hpp>
#include <swanmatch/graph/vertex_index.hpp>
#include <utility>
#include <vector>

namespace swanmatch {
namespace detail {

/// The properties that a type can have.
template <graph G>
inline constexpr arc_properties type_properties{directed_graph<G>, weighted_graph<G>, layered_graph<G>};

/// Whether to keep the directions of arcs that are `symmetric` or `triangular`, or neither.
template <graph G>
bool keeps_directions(std::optional<bool> choice, bool symmetric, bool triangular) {
  constexpr bool matrix = requires { requires graph_traits<G>::matrix; };
  return directed_graph<G> && choice.value_or(!adjacency_ranges<G> && !symmetric && !(matrix && triangular));
}

/// The edges alone, if one fast pass shows that they are all there is to keep.
template <graph G>
std::optional<compact_graph> plain_form(const G& g, const vertex_index<G>& index, arc_choices choices) {
  const bool weighs = choices.weighted != false;
  if ((layered_graph<G> && choices.layered != false) || (weighted_graph<G> && choices.weighted == true) ||
      (directed_graph<G> && choices.directed == true)) {
    return std::nullopt;
  }
  two_way_edges edges;
  std::optional<float> common_weight;
  bool plain = true;
  for_each_listed(g, index, [&](vertex u, vertex v, auto... weight) {
    if (weighted_graph<G> && weighs && u != v) {
      if (!common_weight) ((common_weight = static_cast<float>(weight)), ...);
      plain = plain && ((common_weight == static_cast<float>(weight)) || ...);
    }
    if (plain) edges.add(u, v);
  });
  if (!plain) return std::nullopt;
  compact_graph result = edges.build(index.size());
  const bool symmetric = edges.symmetric() && !edges.repeats();
  if ((weighs && edges.repeats()) || keeps_directions<G>(choices.directed, symmetric, edges.triangular())) {
    return std::nullopt;
  }
  return result;
}

}  // namespace detail

/// The compact form of a graph, with all that it declares unless the `choices` say otherwise. `true` keeps whatever
/// the type has. By default:
///
/// - Directions are kept if some arc lacks a reverse of its weight and layer. A range of ranges declares none, and
///   neither does a triangular matrix.
/// - Weights are kept if they differ. Those of parallel edges add up, and are 1 in a type without weights.
/// - Layers are kept if there are two or more.
///
/// Complexity: O(n + m log d).
/// \throws std::invalid_argument if a weight that is kept is not finite in single precision.
template <graph G>
compact_graph as_declared(const G& g, arc_choices choices = {}) {
  const vertex_index<G> index(g);
  if (auto plain = detail::plain_form(g, index, choices)) return *std::move(plain);
  auto list = detail::list_arcs(g, index, {.weighted = choices.weighted != false, .layered = choices.layered != false});
  const detail::arc_survey survey(list.arcs);
  choices.directed = detail::keeps_directions<G>(choices.directed, survey.symmetric(), survey.triangular());
  if (choices.directed == false && survey.symmetric()) {
    std::erase_if(list.arcs, [](const arc& e) { return e.from > e.to; });
  }
  if (!weighted_graph<G> && choices.weighted == true) choices.weighted.reset();
  if (!layered_graph<G>) choices.layered = false;
  return list.build(choices);
}

/// A compact graph declares what it was built with.
inline compact_graph as_declared(compact_graph g, arc_choices choices = {}) {
  const arc_properties wanted{choices.directed != false, choices.weighted != false, choices.layered != false};
  const arc_properties kept = common_properties(g.properties(), wanted);
  return with_properties(std::move(g), kept);
}

/// The compact form of a graph: vertex k is the k-th that the graph lists, and an edge exists if either
/// end lists the other. Of the `wanted` properties it keeps those that the type has.
///
/// Complexity: O(n + m log d).
template <graph G>
compact_graph to_compact(const G& g, arc_properties wanted = {}) {
  const arc_properties kept = common_properties(wanted, detail::type_properties<G>);
  return as_declared(g, {kept.directed, kept.weighted, kept.layered});
}

/// A compact graph is its own compact form. Bind the result of either overload with `const auto&`.
inline const compact_graph& to_compact(const compact_graph& g, arc_properties /*wanted*/ = {}) {
  return g;  // NOLINT(bugprone-return-const-ref-from-parameter): temporaries take the overload below.
}

/// A temporary is moved, so that the result never dangles.
inline compact_graph to_compact(compact_graph&& g, arc_properties /*wanted*/ = {}) { return std::move(g); }

namespace detail {

/// The compact forms of two graphs, which are converted side by side by as_declared(). It refers to those that are
/// compact already, so either may have a property that the other lacks or that the choices turn off.
class compact_pair {
 public:
  template <graph A, graph B>
  compact_pair(const A& a, const B& b, arc_choices choices) {
    parallel_invoke([&] { first_ = view(a, choices, first_copy_); }, [&] { second_ = view(b, choices, second_copy_); });
  }
  compact_pair(const compact_pair&) = delete;
  compact_pair& operator=(const compact_pair&) = delete;

  [[nodiscard]] const compact_graph& first() const { return *first_; }
  [[nodiscard]] const compact_graph& second() const { return *second_; }

 private:
  template <graph G>
  static const compact_graph* view(const G& g, arc_choices choices, compact_graph& copy) {
    if constexpr (std::same_as<G, compact_graph>) {
      return &g;
    } else {
      copy = as_declared(g, choices);
      return &copy;
    }
  }

  compact_graph first_copy_;
  compact_graph second_copy_;
  const compact_graph* first_ = nullptr;
  const compact_graph* second_ = nullptr;
};

}  // namespace detail

/// A graph of type `G` with the edges of `source`, and those of its directions, weights and layers that `G` can hold.
template <buildable_graph G>
G from_compact(const compact_graph& source) {
  return graph_traits<G>::build(source);
}

/// The same, without a copy where `G` can take the graph over.
template <buildable_graph G>
G from_compact(compact_graph&& source) {
  return graph_traits<G>::build(std::move(source));
}

}  // namespace swanmatch
