#pragma once
/// \file
/// What is left to match once some pairs are taken as certain.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <span>
#include <swanmatch/detail/graph/free_vertices.hpp>
#include <swanmatch/detail/search/alignment.hpp>
#include <swanmatch/detail/search/belief/neighborhood_sum.hpp>
#include <vector>

namespace swanmatch::detail {

/// The graphs among the single vertices of an alignment, whose pairs are the *anchors*. A belief
/// propagation runs on these edges; the edges to the anchors are evidence on single pairs. It holds the
/// part of the model that the two belief propagations share.
class residual {
 public:
  /// `anchors` must outlive this. Its noise says how many sound pairs there are in all.
  explicit residual(const alignment& anchors) : anchors_(&anchors), noise_(anchors.model().noise.sparse_limit()) {
    for (const std::size_t side : {0U, 1U}) {
      const compact_graph& whole = anchors.graph(side);
      singles_[side] = free_vertices(side == 0 ? anchors.map().partners() : anchors.map().preimages());
      if (anchors.map().size() == 0) continue;
      std::vector<edge> edges;
      for (const vertex v : singles_[side]) {
        for (const vertex w : whole.neighbors(v)) {
          if (v < w && anchors.partner(side, w) == unmatched) edges.push_back({v, w});
        }
      }
      graphs_[side] = compact_graph(whole.num_vertices(), edges);
    }
    const double open_pairs = std::max(1.0, noise().rates().pairs - static_cast<double>(anchors.map().size()));
    for (const std::size_t side : {0U, 1U}) {
      sound_[side] = std::min(1.0, open_pairs / std::max(1.0, static_cast<double>(singles_[side].size())));
      keep_[side] = noise().rates().keep[side] * sound_[side];
    }
  }

  [[nodiscard]] const alignment& anchors() const { return *anchors_; }
  [[nodiscard]] const noise_model& noise() const { return noise_; }
  [[nodiscard]] const std::vector<vertex>& singles(std::size_t side) const { return singles_[side]; }

  /// In the numbering of the whole graph, in which anchors have no edges here.
  [[nodiscard]] const compact_graph& graph(std::size_t side) const {
    return anchors_->map().size() == 0 ? anchors_->graph(side) : graphs_[side];
  }

  /// The share of the single vertices that have a sound partner.
  [[nodiscard]] double sound(std::size_t side) const { return sound_[side]; }

  /// The chance that an edge at a sound vertex is common, when its far end may be unsound.
  [[nodiscard]] double keep(std::size_t side) const { return keep_[side]; }

  /// The weight of a pair of edges whose far ends are certain to be partners, at propensities of 1.
  [[nodiscard]] double edge_weight() const { return noise().coincidence() / ((1 - keep_[0]) * (1 - keep_[1])); }

  /// One of the edges here, as the terms know it.
  [[nodiscard]] half_edge whole_edge(std::size_t side, vertex from, vertex to) const {
    return {from, anchors_->graph(side).slot(from, to)};
  }

  /// The log factor of a vertex's edges if none of those here is common.
  [[nodiscard]] double log_all_missed(std::size_t side, vertex v) const {
    return anchors_->entry_cost(side, v) + static_cast<double>(graph(side).degree(v)) * std::log1p(-keep_[side]);
  }

  /// Solves a neighbourhood sum, from the guess that a column is open as often as an edge is missed.
  void solve(neighborhood_sum& sum, int passes = 3) const {
    sum.solve(broadcast(static_cast<float>(1 / (1 - std::min(keep_[1], 0.9)))), passes);
  }

  /// Solves the sums of a group of pairs, one in each lane. `fill(lane)` writes a pair's weights; the rest are 0.
  template <class Pair, std::invocable<std::size_t> Fill>
  void solve_side_by_side(std::span<Pair* const> group, neighborhood_sum& sum, Fill fill) const {
    both<std::size_t> shape{};
    for (const Pair* pair : group) {
      for (const std::size_t side : {0U, 1U}) shape[side] = std::max(shape[side], graph(side).degree(pair->v[side]));
    }
    sum.resize(shape[0], shape[1]);
    std::fill_n(sum.weights(0), shape[0] * shape[1], packet{});
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      fill(lane);
      weigh_marks(group[lane]->v, sum, lane);
    }
    solve(sum);
  }

  /// Completes a neighbourhood sum, made with weights divided by `theta`, to the mean over the propensity,
  /// by linearising around `common` common edges. Then moves `theta` to its new estimate.
  /// \param ends the pair's degrees, less its witnesses among the anchors.
  [[nodiscard]] double integrate_propensity(double ends, double common, float log_theta, float& theta) const {
    const double union_degree = std::max(ends - common, 0.0);
    theta = static_cast<float>(noise().propensity(std::max(union_degree, 0.5)));
    return common * log_theta + noise().log_together_at(union_degree);
  }

 private:
  static constexpr float largest_log_factor = 10;  // Products of weights must stay floats.

  /// Multiplies one lane of the neighbourhood sum of pair `v` by the factors for what its edges carry.
  void weigh_marks(const both<vertex>& v, neighborhood_sum& sum, std::size_t lane) const {
    const edge_evidence& edges = anchors_->model().edges;
    if (edges.empty()) return;
    const auto first = graph(0).neighbors(v[0]);
    const auto second = graph(1).neighbors(v[1]);
    for (std::size_t f = 0; f < second.size(); ++f) {
      const half_edge other = whole_edge(1, v[1], second[f]);
      for (std::size_t e = 0; e < first.size(); ++e) {
        const half_edge own = whole_edge(0, v[0], first[e]);
        const float factor = edges.log_factor(own, other) + edges.log_miss(0, own.slot) + edges.log_miss(1, other.slot);
        sum.weights(e)[f][lane] *= std::exp(std::min(factor, largest_log_factor));
      }
    }
  }

  const alignment* anchors_;
  noise_model noise_;
  both<compact_graph> graphs_;
  both<std::vector<vertex>> singles_;
  both<double> sound_{};
  both<double> keep_{};
};

}  // namespace swanmatch::detail
