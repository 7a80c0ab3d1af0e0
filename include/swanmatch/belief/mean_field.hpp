#pragma once
/// \file
/// Cautious beliefs about all pairs, for graphs on which firm decisions go astray.

#include <algorithm>
#include <cmath>
#include <swanmatch/dense/sinkhorn.hpp>
#include <swanmatch/run_control.hpp>
#include <swanmatch/search/alignment.hpp>
#include <vector>

namespace swanmatch::detail {

/// The mean-field posterior at a high temperature, P = Sinkhorn(exp(β A P B)), with the pairs of an
/// alignment held fixed. An edge weighs (d d')^(-1/4), for its ends' degrees relative to the mean.
///
/// Two clustered graphs that overlap little have wrong matchings with many more common edges than the true
/// one. A search that commits to pairs finds those. Here no pair is ever sure enough to vouch for its
/// neighbours by itself, so the beliefs keep to what the anchors support.
///
/// A sweep takes O(n m' + n' m) time; memory is two n × n' matrices.
class mean_field {
 public:
  explicit mean_field(const alignment& anchors)
      : anchors_(anchors),
        chance_(anchors.problem().size(0), anchors.problem().size(1)),
        field_(chance_.rows(), chance_.columns()) {
    for (const auto [a, b] : anchors.map().pairs()) chance_.entries(a)[b] = 1;
    for (const std::size_t side : {0U, 1U}) {
      for (vertex v = 0; v < anchors.problem().size(side); ++v) {
        const auto degree = static_cast<double>(anchors.graph(side).degree(v));
        const double relative = std::max(degree, 1.0) / anchors.model().noise.mean_degree(side);
        weight_[side].push_back(static_cast<float>(std::pow(relative, -0.25)));
      }
    }
  }

  static double memory(const match_problem& problem) {
    return 2.1 * static_cast<double>(lane_matrix::bytes(problem.size(0), problem.size(1)));
  }

  /// \param beta what a sure witness of average degree adds to a pair's log odds.
  void sweep(float beta) {
    parallel_for(chance_.rows(), 16, [&](std::size_t a) {
      const auto sum = field_.row(a);
      std::ranges::fill(sum, lanes{});
      for (const vertex w : anchors_.graph(0).neighbors(a)) {
        const auto row = chance_.row(w);
        const lanes weight = beta * weight_[0][w];
        for (std::size_t s = 0; s < sum.size(); ++s) sum[s] += weight * row[s];
      }
    });
    parallel_for(strip_count(chance_.rows()), 1, [&](std::size_t strip) { multiply_by_second(strip); });
    parallel_for(chance_.rows(), 16, [&](std::size_t a) { add_knowledge(static_cast<vertex>(a)); });
    scaling_.scale(field_, {.slack = true, .iterations = 8});
    parallel_for(chance_.rows(), 16, [&](std::size_t a) {
      for (std::size_t s = 0; s < chance_.strips(); ++s)
        chance_.row(a)[s] = 0.5F * (chance_.row(a)[s] + field_.row(a)[s]);
    });
  }

  /// The pairs of probability above `least`.
  [[nodiscard]] std::vector<scored_pair> likely_pairs(float least) const { return chance_.entries_above(least); }

 private:
  void multiply_by_second(std::size_t strip) {
    const compact_graph& second = anchors_.graph(1);
    panel in;
    field_.read_rows(strip, in);
    panel out(in.size());
    for (std::size_t b = 0; b < second.num_vertices(); ++b) {
      lanes sum;
      for (const vertex y : second.neighbors(b)) sum += weight_[1][y] * in[y];
      out[b] = sum;
    }
    field_.write_rows(strip, out);
  }

  void add_knowledge(vertex a) {
    constexpr float lift = 10;  // So that rows do not vanish into the slack.
    const auto row = field_.entries(a);
    const vertex_evidence& known = anchors_.model().vertices;
    for (vertex b = 0; b < row.size(); ++b) {
      row[b] =
          row[b] * weight_[0][a] * weight_[1][b] + lift + static_cast<float>(std::max(known.log_factor(a, b), -1e3));
    }
    if (anchors_.map()[a] != unmatched) row[anchors_.map()[a]] = 60;
  }

  const alignment& anchors_;
  lane_matrix chance_;
  lane_matrix field_;
  sinkhorn scaling_;
  both<std::vector<float>> weight_;
};

/// The chances of the pairs after cooling to where the beliefs begin to set.
inline std::vector<scored_pair> cool_mean_field(const alignment& anchors, const run_monitor& monitor) {
  constexpr int sweeps = 14;
  mean_field beliefs(anchors);
  for (int sweep = 0; sweep < sweeps && !monitor.interrupted(); ++sweep) {
    monitor.report("mean field", static_cast<double>(sweep) / sweeps);
    beliefs.sweep(2 * std::pow(3.25F, static_cast<float>(sweep) / (sweeps - 1)));
  }
  return beliefs.likely_pairs(2e-3F);
}

}  // namespace swanmatch::detail
