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
    constexpr double least_work = 1e8;   // Steps of refinement: under a second.
    constexpr double refinements = 100;  // Of the whole graph.
    const double work = least_work + refinements * static_cast<double>(first.num_edges() + first.num_vertices());
    auto map = find_isomorphism(colourings_[0], colourings_[1], problem_.size(0), work, monitor);
    return map && conserves_edges(*map) ? map : std::nullopt;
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
  /// Colours see only which marks meet at a vertex, so each edge is checked.
  [[nodiscard]] bool conserves_edges(const matching& map) const {
    const both<const compact_graph*> given{&problem_.numbering().graph(0), &problem_.numbering().graph(1)};

    const bool marked = !problem_.first_guess().edges.empty();
    const auto broken_at = [&](std::size_t u) {
      for (std::size_t slot = given[0]->first_slot(u); slot < given[0]->first_slot(u + 1); ++slot) {
        const vertex y = map[given[0]->slot_target(slot)];
        if (!given[1]->lists(map[u], y) || (marked && arcs_at(0, slot) != arcs_at(1, given[1]->slot(map[u], y))))
          return 1U;
      }
      return 0U;
    };
    return given[0]->num_edges() == given[1]->num_edges() &&
           parallel_sum<std::size_t>(map.first_size(), 4096, broken_at) == 0;
  }

  /// A hash of the arcs that leave through a slot of a graph as it was given.
  [[nodiscard]] std::uint64_t arcs_at(std::size_t side, std::size_t slot) const {
    std::uint64_t hash = 0;
    for_each_used_arc(problem_.numbering().graph(side), problem_.used(), slot, [&](std::uint32_t layer, float weight) {
      hash += mix(layer, std::bit_cast<std::uint32_t>(weight));
    });
    return hash;
  }

  /// A few rounds of refinement by what the edges carry, which the colourings do not see.
  void refine_by_arcs(std::size_t side, std::vector<std::uint64_t>& colours) const {
    constexpr int rounds = 3;
    const compact_graph& g = problem_.numbering().graph(side);
    for (int round = 0; round < rounds; ++round) {
      const std::vector<std::uint64_t> before = colours;
      parallel_for(colours.size(), 128, [&](std::size_t v) {
        for (std::size_t slot = g.first_slot(v); slot < g.first_slot(v + 1); ++slot)
          colours[v] += mix(arcs_at(side, slot), before[g.slot_target(slot)]);
      });
    }
  }

  [[nodiscard]] std::vector<std::uint64_t> known_colours(std::size_t side) const {
    const likelihood& model = problem_.first_guess();
    const compact_graph& g = problem_.graph(side);
    std::vector<std::uint64_t> colours(g.num_vertices());
    for (vertex v = 0; v < colours.size(); ++v) {
      for (const label_evidence& term : model.vertices.labels) colours[v] = mix(colours[v], term.signature(side, v));
      for (const feature_evidence& term : model.vertices.features)
        colours[v] = mix(colours[v], term.signature(side, v));
    }
    for (const auto [a, b] : model.vertices.seeds.pairs()) colours[side == 0 ? a : b] += mix(a, 2);
    for (const auto& [a, b, score] : model.vertices.prior.table().list()) {
      colours[side == 0 ? a : b] += mix(side == 0 ? b : a, std::bit_cast<std::uint64_t>(score) + side);
    }
    if (!model.edges.empty()) refine_by_arcs(side, colours);
    return colours;
  }

  const match_problem& problem_;
  both<colouring> colourings_;
};

}  // namespace swanmatch::detail
