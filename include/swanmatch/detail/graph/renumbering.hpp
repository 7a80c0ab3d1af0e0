#pragma once
/// \file
/// Graphs under new vertex numbers, and the way back.
///
/// A *numbering* is a matching from the given numbers onto 0, ..., k − 1. A method that runs on graphs that are
/// numbered at random, or by number_by_degree(), may break ties by number and still gain nothing from the numbers it
/// was given.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/graph/matching.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// The numbering in which `order[k]` becomes k. It drops those of the `size` vertices that are not listed.
inline matching number_in_order(std::span<const vertex> order, std::size_t size) {
  return matching::from_partners(order, size).inverse();
}

/// A graph, or the subgraph that some of its vertices induce, under new numbers.
class renumbered_graph {
 public:
  renumbered_graph() = default;

  /// Directions, weights and layers come along.
  renumbered_graph(const compact_graph& g, matching numbering)
      : numbering_(std::move(numbering)),
        graph_(numbering_.size() == g.num_vertices() ? g.relabelled(numbering_.partners()) : induced(g, numbering_)) {}

  [[nodiscard]] const compact_graph& graph() const { return graph_; }

  /// The given number of each vertex.
  [[nodiscard]] std::span<const vertex> originals() const { return numbering_.preimages(); }

  /// The new number of each given vertex, or `unmatched` if it was dropped.
  [[nodiscard]] std::span<const vertex> numbers() const { return numbering_.partners(); }

 private:
  static compact_graph induced(const compact_graph& g, const matching& numbering) {
    auto arcs = g.arcs();
    for (arc& e : arcs) e = {numbering[e.from], numbering[e.to], e.weight, e.layer};
    std::erase_if(arcs, [](const arc& e) { return e.from == unmatched || e.to == unmatched; });
    return {numbering.size(), arcs, g.properties(), g.layer_names()};
  }

  matching numbering_;
  compact_graph graph_;
};

/// Two renumbered graphs, which may also have changed places. A *side* is 0 for first() and 1 for second().
class renumbered_pair {
 public:
  /// `number(g, side)` gives the numbering of all the vertices of each. The two calls run side by side.
  template <std::invocable<const compact_graph&, std::size_t> Number>
  renumbered_pair(const compact_graph& a, const compact_graph& b, bool swapped, Number number) : swapped_(swapped) {
    run_tasks(2, [&](std::size_t side) {
      const compact_graph& g = given_side(side) == 0 ? a : b;
      sides_[side] = {g, number(g, side)};
    });
  }

  /// Each graph shuffled independently.
  static renumbered_pair at_random(const compact_graph& a, const compact_graph& b, std::uint64_t seed,
                                   bool swapped = false) {
    return {a, b, swapped, [&](const compact_graph& g, std::size_t side) {
              auto engine = make_engine(seed, side == 0 ? 0xA0A0 : 0xB0B0);
              return matching::from_partners(random_permutation(g.num_vertices(), engine), g.num_vertices());
            }};
  }

  [[nodiscard]] const compact_graph& graph(std::size_t side) const { return sides_[side].graph(); }
  [[nodiscard]] const compact_graph& first() const { return graph(0); }
  [[nodiscard]] const compact_graph& second() const { return graph(1); }

  /// 0 for the caller's first graph and 1 for the second, and the other way round.
  [[nodiscard]] std::size_t given_side(std::size_t side) const { return swapped_ ? 1 - side : side; }

  /// The number that the caller knows a vertex by.
  [[nodiscard]] vertex original(std::size_t side, vertex v) const { return sides_[side].originals()[v]; }

  /// The caller's form of one of our pairs.
  [[nodiscard]] vertex_pair original(vertex_pair pair) const {
    return turned({original(0, pair.a), original(1, pair.b)});
  }

  /// The caller's form of one of our matchings.
  [[nodiscard]] matching original(const matching& map) const {
    matching result(graph(given_side(0)).num_vertices(), graph(given_side(1)).num_vertices());
    for (const vertex_pair pair : map.pairs()) {
      const auto [a, b] = original(pair);
      result.add(a, b);
    }
    return result;
  }

  /// Our form of one of the caller's pairs.
  [[nodiscard]] vertex_pair renumbered(vertex_pair pair) const {
    const auto [a, b] = turned(pair);
    return {sides_[0].numbers()[a], sides_[1].numbers()[b]};
  }

  /// Our form of one of the caller's matchings.
  /// \throws std::invalid_argument if it does not fit the graphs.
  [[nodiscard]] matching renumbered(const matching& map) const {
    require_fits(map, graph(given_side(0)).num_vertices(), graph(given_side(1)).num_vertices());
    matching result(first().num_vertices(), second().num_vertices());
    for (const vertex_pair pair : map.pairs()) {
      const auto [a, b] = renumbered(pair);
      result.add(a, b);
    }
    return result;
  }

 private:
  [[nodiscard]] vertex_pair turned(vertex_pair pair) const { return swapped_ ? vertex_pair{pair.b, pair.a} : pair; }

  bool swapped_;
  std::array<renumbered_graph, 2> sides_;
};

}  // namespace swanmatch::detail
