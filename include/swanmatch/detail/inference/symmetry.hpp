#pragma once
/// \file
/// The symmetries of the two graphs: what they allow, and what they forbid knowing.

#include <algorithm>
#include <bit>
#include <optional>
#include <swanmatch/detail/evidence/problem.hpp>
#include <swanmatch/detail/search/colour_refinement.hpp>
#include <vector>

namespace swanmatch::detail {

/// Colourings of both graphs that respect all that is known about their vertices and edges. Vertices of
/// one colour are taken to be interchangeable. Those that are, share a colour; the converse fails only on
/// rare, very regular graphs, where confidences then err low.
class symmetry {
 public:
  explicit symmetry(const match_problem& problem)
      : problem_(problem), colourings_{colouring(problem.graph(0)), colouring(problem.graph(1))} {
    run_tasks(2, [&](std::size_t side) { colourings_[side].start(known_colours(side)); });
  }

  /// A matching that conserves every edge and all that is known, if one is found in near-linear time.
  [[nodiscard]] std::optional<matching> isomorphism(const run_monitor& monitor) const {
    const compact_graph& first = problem_.graph(0);
    if (problem_.size(0) != problem_.size(1) || first.num_edges() != problem_.graph(1).num_edges()) return std::nullopt;
    const double work = 1e8 + 100 * static_cast<double>(first.num_edges() + first.num_vertices());
    auto map = find_isomorphism(colourings_[0], colourings_[1], problem_.size(0), work, monitor);
    return map && common_edges(first, problem_.graph(1), *map, false) == first.num_edges() ? map : std::nullopt;
  }

  /// Adds up the chances of the pairs between each two colours.
  [[nodiscard]] pair_table pool(std::vector<scored_pair> chances) const {
    for (auto& [a, b, chance] : chances) {
      a = colourings_[0].cell(a);
      b = colourings_[1].cell(b);
    }
    return {problem_.size(0), std::move(chances)};
  }

  [[nodiscard]] vertex colour(std::size_t side, vertex v) const { return colourings_[side].cell(v); }
  [[nodiscard]] std::span<const vertex> members(std::size_t side, vertex colour) const {
    return colourings_[side].members(colour);
  }

  /// One pair's even share of the pooled chance of its two colours: at most 1/k among k interchangeable vertices.
  [[nodiscard]] double even_share(const scored_pair& pooled) const {
    const auto rows = static_cast<double>(members(0, pooled.a).size());
    const auto columns = static_cast<double>(members(1, pooled.b).size());
    return std::min({pooled.score, rows, columns}) / (rows * columns);
  }

 private:
  [[nodiscard]] std::vector<std::uint64_t> known_colours(std::size_t side) const {
    const likelihood& model = problem_.first_guess();
    const compact_graph& g = problem_.graph(side);
    std::vector<std::uint64_t> colours(g.num_vertices());
    for (vertex v = 0; v < colours.size(); ++v) {
      for (const label_evidence& labels : model.vertices.labels) colours[v] = mix(colours[v], labels.label(side, v));
      for (std::size_t slot = g.first_slot(v); slot < g.first_slot(v + 1) && !model.edges.empty(); ++slot) {
        colours[v] += mix(model.edges.kind(side, slot), 1);
      }
    }
    for (const auto [a, b] : model.vertices.seeds.pairs()) colours[side == 0 ? a : b] += mix(a, 2);
    for (const auto& [a, b, score] : model.vertices.prior.table().list()) {
      colours[side == 0 ? a : b] += mix(side == 0 ? b : a, std::bit_cast<std::uint64_t>(score) + side);
    }
    return colours;
  }

  const match_problem& problem_;
  both<colouring> colourings_;
};

}  // namespace swanmatch::detail
