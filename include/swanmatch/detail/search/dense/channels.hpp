#pragma once
/// \file
/// What the edges carry, as the linear operators that message passing needs.

#include <cmath>
#include <functional>
#include <memory>
#include <swanmatch/detail/evidence/edge_evidence.hpp>
#include <swanmatch/detail/graph/renumbering.hpp>
#include <vector>

namespace swanmatch::detail {

/// A matrix for each graph, with entries of mean 0 and variance 1/n that are correlated under the true matching.
struct channel {
  both<std::function<void(panel& x, panel& out)>> multiply;  ///< out ← Ã X. It may scramble X.
  float parity = 1;                                          ///< -1 if the matrices are antisymmetric.
  float weight = 1;                                          ///< Their correlation, relative to other channels'.
};

/// The linked channels of dense graphs, flattened by `power`.
inline std::vector<channel> matrix_channels(const matrix_evidence& matrices, double power) {
  std::vector<channel> channels;
  for (const auto& link : matrices.links()) {
    channel& made = channels.emplace_back();
    made.parity = matrices.channel(0, link.channel[0]).parity;
    made.weight = static_cast<float>(link.correlation);
    for (const std::size_t side : {0U, 1U}) {
      const auto flat = std::make_shared<lane_matrix>(matrices.flattened(side, link.channel[side], power));
      flat->view() *= 1 / std::sqrt(static_cast<float>(flat->rows()));
      made.multiply[side] = [flat](panel& x, panel& out) { multiply(*flat, x, out); };
    }
  }
  return channels;
}

/// The operator of a value on each edge of `part`, which is a subgraph of `whole`; none if they are all 0. Like the
/// adjacency matrix it is divided by the roots of the degrees.
template <std::invocable<std::size_t> Value>
std::function<void(panel&, panel&)> edge_operator(const compact_graph& whole, const renumbered_graph& part,
                                                  Value value) {
  const compact_graph& g = part.graph();
  auto values = std::make_shared<std::vector<float>>();
  double squares = 0;
  for (vertex u = 0; u < g.num_vertices(); ++u) {
    for (const vertex v : g.neighbors(u)) {
      const float own = value(whole.slot(part.originals()[u], part.originals()[v]));
      squares += std::pow(values->emplace_back(own / std::sqrt(static_cast<float>(g.degree(u) * g.degree(v)))), 2);
    }
  }
  if (squares == 0) return nullptr;
  for (float& each : *values) each *= static_cast<float>(std::sqrt(static_cast<double>(g.num_vertices()) / squares));
  return [&g, values](panel& x, panel& out) {
    out.assign(x.size(), lanes{});
    for (std::size_t u = 0; u < g.num_vertices(); ++u) {
      lanes sum;
      for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot)
        sum += (*values)[slot] * x[g.slot_target(slot)];
      out[u] = sum;
    }
  };
}

inline constexpr std::size_t most_mark_channels = 3;

/// The channels that the marks add to the adjacency matrix: the weights, the headings, and whether an arc is
/// in the commonest layer. `parts` must outlive them.
inline std::vector<channel> mark_channels(const arc_evidence& arcs, both<const compact_graph*> wholes,
                                          both<const renumbered_graph*> parts) {
  std::vector<channel> channels;
  const auto add = [&](float parity, double weight, const std::function<float(std::size_t side, mark)>& value) {
    channel made{.multiply = {}, .parity = parity, .weight = static_cast<float>(weight)};
    for (const std::size_t side : {0U, 1U}) {
      made.multiply[side] = edge_operator(*wholes[side], *parts[side], [&](std::size_t slot) {
        float sum = 0;
        for (const mark m : arcs.marks(side).at(slot)) sum += value(side, m);
        return sum;
      });
    }
    if (made.multiply[0] && made.multiply[1]) channels.push_back(std::move(made));
  };
  constexpr double first_weight = 0.8;  // Marks that are given are expected to be nearly as telling as the edges.
  add(1, first_weight, [](std::size_t, mark m) { return m.score; });
  add(-1, first_weight, [](std::size_t, mark m) {
    return m.way() == heading::both ? 0.0F : 1.0F - 2 * static_cast<float>(m.way() == heading::in);
  });
  both<std::uint32_t> commonest{};
  for (const std::size_t side : {0U, 1U}) {
    for (std::uint32_t layer = 0; layer < arcs.marks(side).layer_names().size(); ++layer) {
      if (arcs.marks(side).layer_share(layer) > arcs.marks(side).layer_share(commonest[side])) commonest[side] = layer;
    }
    if (arcs.marks(side).layer_names().size() == 1) return channels;
  }
  const auto& names = arcs.marks(1).layer_names();
  const auto namesake = std::ranges::find(names, arcs.marks(0).layer_names()[commonest[0]]);
  if (namesake != names.end()) commonest[1] = static_cast<std::uint32_t>(namesake - names.begin());
  add(1, first_weight, [&](std::size_t side, mark m) {
    return static_cast<float>((m.layer() == commonest[side] ? 1 : 0) - arcs.marks(side).layer_share(commonest[side]));
  });
  return channels;
}

}  // namespace swanmatch::detail
