#pragma once
/// \file
/// What the edges say about every pair, given the chances of all the others.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <swanmatch/detail/evidence/edge_classes.hpp>
#include <swanmatch/detail/search/alignment.hpp>
#include <vector>

namespace swanmatch::detail {

/// Replaces the chances P of all pairs by their field H.
template <class Field>
concept pair_field = requires(Field field, lane_matrix& chances) { field.replace(chances); };

/// A neighbour j of i tells the pair (i, x) how much likelier than by chance its own partner is beside x:
///
///     H_ix = Σ_{j ~ i} log(1 - keep + keep · Σ_{y ~ x} P_jy R(ij, xy) / p_xy)
///
/// where p_xy = d_x d_y / 2m' is the chance of that edge, and R the factor for the classes of the two edges. H is
/// averaged with its mirror image. Complexity: O(n m' + n' m) for each class.
class sparse_field {
 public:
  static constexpr std::size_t most_classes = 10;

  sparse_field(const alignment& anchors, double retention)
      : anchors_(anchors),
        classes_(anchors.model().edges, most_classes),
        keep_(anchors.model().noise.guess(retention).keep),
        field_(anchors.problem().size(0), anchors.problem().size(1)) {
    if (!anchors.model().edges.empty()) part_ = {field_.rows(), field_.columns()};
    for (const std::size_t side : {0U, 1U}) {
      const compact_graph& g = anchors.graph(side);
      const double root_of_ends = std::sqrt(2 * static_cast<double>(g.num_edges()));
      for (vertex v = 0; v < g.num_vertices(); ++v)
        rarity_[side].push_back(static_cast<float>(root_of_ends / std::max(static_cast<double>(g.degree(v)), 1.0)));
    }
  }

  void replace(lane_matrix& chances) {
    if (anchors_.model().edges.empty()) {
      hear<1, false>(0, chances, field_, field_);
      hear<0, false>(0, chances, chances, chances);
      parallel_for(chances.rows(), 16,
                   [&](std::size_t a) { chances.array(a) = (chances.array(a) + field_.array(a)) / 2; });
      return;
    }
    field_.view().setZero();
    for (std::size_t k = 0; k < classes_.count(0); ++k) hear<1, true>(k, chances, part_, field_);
    for (std::size_t k = 0; k < classes_.count(1); ++k) hear<0, true>(k, chances, part_, field_);
    chances.view() = field_.view() / 2;
  }

 private:
  struct panels {
    panel in;
    panel out;
  };

  /// Sets each vertex v of one graph to `result(v, its neighbours' values)`, or adds that, in every row or column.
  template <std::size_t Side, bool Add, std::invocable<vertex, const panel&> Result>
  void map_neighborhoods(const lane_matrix& source, lane_matrix& target, Result result) {
    parallel_for(strip_count(anchors_.problem().size(1 - Side)), 1, [&](std::size_t strip) {
      auto& [in, out] = panels_.local();
      Side == 0 ? source.read_columns(strip, in) : source.read_rows(strip, in);
      Side == 1 && Add ? target.read_rows(strip, out) : out.assign(Side == 0 ? 0 : in.size(), lanes{});
      for (vertex v = 0; v < anchors_.problem().size(Side); ++v) {
        lanes& entry = Side == 0 ? target.row(v)[strip] : out[v];
        entry = Add ? entry + result(v, in) : result(v, in);
      }
      if (Side == 1) target.write_rows(strip, out);
    });
  }

  /// The part of the field that asks whether the other graph's edges of class k are in graph `Side`.
  template <std::size_t Side, bool Classed>
  void hear(std::size_t k, const lane_matrix& chances, lane_matrix& scratch, lane_matrix& field) {
    const compact_graph& g = anchors_.graph(Side);
    const compact_graph& other = anchors_.graph(1 - Side);
    const std::vector<float>& rarity = rarity_[Side];
    const auto keep = static_cast<float>(keep_[1 - Side]);
    const float missed = 1 - keep * static_cast<float>(Side == 1 ? 1 : share(chances.rows(), chances.columns()));
    map_neighborhoods<Side, false>(chances, scratch, [&](vertex v, const panel& in) {
      lanes sum;
      for (std::size_t slot = g.first_slot(v); slot < g.first_slot(v + 1); ++slot) {
        const vertex w = g.slot_target(slot);
        sum += rarity[w] * (Classed ? factor<Side>(k, slot) : 1) * in[w];
      }
      return (missed + keep * rarity[v] * sum).log();
    });
    map_neighborhoods<1 - Side, Classed>(scratch, field, [&](vertex v, const panel& in) {
      lanes sum;
      for (std::size_t slot = other.first_slot(v); slot < other.first_slot(v + 1); ++slot) {
        if (!Classed || classes_.of(1 - Side, slot) == k) sum += in[other.slot_target(slot)];
      }
      return sum;
    });
  }

  template <std::size_t Side>
  [[nodiscard]] float factor(std::size_t k, std::size_t slot) const {
    return Side == 1 ? classes_.factor(k, classes_.of(1, slot)) : classes_.factor(classes_.of(0, slot), k);
  }

  const alignment& anchors_;
  edge_classes classes_;
  both<double> keep_;
  lane_matrix field_;
  lane_matrix part_;
  both<std::vector<float>> rarity_;  // 1 / p_xy is the product of two of these.
  per_thread<panels> panels_;
};

/// H = Σ A P Bᵀ over the linked channels of dense graphs, each weighed by its share of the correlation. It is averaged
/// with the last one, since a field that is linear in P would swing. Complexity: O(n n' (n + n')) for each channel.
class matrix_field {
 public:
  matrix_field(const matrix_evidence& matrices, double power) {
    double total = 0;
    for (const auto& link : matrices.links()) total += link.correlation * link.correlation;
    for (const auto& link : matrices.links()) {
      auto& [first, second] = channels_.emplace_back(both<lane_matrix>{matrices.flattened(0, link.channel[0], power),
                                                                       matrices.flattened(1, link.channel[1], power)});
      second.view() *=
          matrices.channel(1, link.channel[1]).parity * static_cast<float>(link.correlation / std::sqrt(total + 1e-9));
    }
  }

  void replace(lane_matrix& chances) {
    constexpr float damping = 0.2F;
    if (before_.rows() > 0) chances.view() += damping * (before_.view() - chances.view());
    before_ = std::move(chances);
    chances = product(channels_[0][0], product(before_, channels_[0][1]));
    for (const auto& [first, second] : std::span(channels_).subspan(1))
      chances.view() += product(first, product(before_, second)).view();
  }

 private:
  std::vector<both<lane_matrix>> channels_;
  lane_matrix before_;
};

}  // namespace swanmatch::detail
