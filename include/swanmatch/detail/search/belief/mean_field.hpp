#pragma once
/// \file
/// Beliefs about all pairs of vertices, without a message for each pair of edges.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <swanmatch/detail/numeric/sinkhorn.hpp>
#include <swanmatch/detail/search/belief/fields.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch::detail {

/// The logarithms of the degrees, with mean 0 and variance 1.
inline Eigen::ArrayXf degree_scores(const compact_graph& g) {
  Eigen::ArrayXf scores(g.num_vertices());
  for (vertex v = 0; v < g.num_vertices(); ++v) scores[v] = std::log(static_cast<float>(g.degree(v) + 2));
  scores -= scores.mean();
  return scores / std::max(std::sqrt(scores.square().mean()), 0.01F);
}

/// How to cool a mean field.
struct cooling {
  int sweeps = 40;
  double retention = 0.97;  ///< Of the sparser graph's edges. Too high a guess does less harm than too low.
  double start = 0.4;       ///< The first β, as a share of the last.
  double finish = 0.5;      ///< The last β, times √retention. At this value the beliefs begin to set.
  double power = 0.5;       ///< By which the matrices of dense graphs are flattened.

  [[nodiscard]] float beta(int sweep) const {
    return static_cast<float>(finish / std::sqrt(retention) *
                              std::pow(start, 1 - static_cast<double>(sweep) / (sweeps - 1)));
  }
};

/// The chances P of all pairs, with those of an alignment held fixed: P = Sinkhorn(exp(β H + the terms on single
/// pairs)), where the field H is what the edges say if the neighbours' partners are drawn from P.
///
/// This is belief propagation that lets a pair hear its own echo, which matters little when degrees are large; β < 1
/// allows for it, and for the triangles that count evidence twice. No pair is ever sure enough to vouch for
/// its neighbours by itself, so clusters mislead it less than they do a search that commits to pairs.
class mean_field {
 public:
  /// Starts from `chances` or, if there are none, from the degrees and the terms on single pairs.
  explicit mean_field(const alignment& anchors, const pair_table& chances = {})
      : anchors_(anchors),
        chance_(anchors.problem().size(0), anchors.problem().size(1)),
        degree_score_{degree_scores(anchors.graph(0)), degree_scores(anchors.graph(1))},
        started_(!chances.empty()) {
    for (const auto& [a, b, chance] : chances.list()) chance_.entries(a)[b] = static_cast<float>(chance);
    const vertex_evidence& known = anchors.model().vertices;
    if (known.blank()) return;
    bias_ = {chance_.rows(), chance_.columns()};
    parallel_for(bias_.rows(), 16,
                 [&](std::size_t a) { known.add_to_row(static_cast<vertex>(a), bias_.entries(a), ruled_out); });
  }

  static double memory(const match_problem& problem) {
    const likelihood& model = problem.first_guess();
    const double channels =
        model.edges.matrices() == nullptr ? 0 : static_cast<double>(model.edges.matrices()->links().size());
    return (model.vertices.empty() && model.edges.empty() ? 2.1 : 5.1) *
               lane_matrix::real_bytes(problem.size(0), problem.size(1)) +
           2 * channels * lane_matrix::real_bytes(problem.size(1), problem.size(1));
  }

  /// The additions in a sweep, with the passes over the matrices as their equivalent.
  static double terms(const match_problem& problem) {
    constexpr double per_entry = 100;
    const auto real = [](std::size_t count) { return static_cast<double>(count); };
    const double entries = real(problem.size(0)) * real(problem.size(1));
    const edge_evidence& edges = problem.first_guess().edges;
    if (edges.matrices() != nullptr)
      return entries * (per_entry + real(edges.matrices()->links().size() * (problem.size(0) + problem.size(1))) / 3);
    return (edges.empty() ? 1 : real(sparse_field::most_classes) / 2) *
           (4 * (real(problem.size(0)) * real(problem.graph(1).num_edges()) +
                 real(problem.size(1)) * real(problem.graph(0).num_edges())) +
            per_entry * entries);
  }

  /// The pairs that are at all likely at the end. Sweeps may alternate, so the last two are averaged. There are
  /// none if it is interrupted.
  std::vector<scored_pair> cool(const cooling& plan, const run_monitor& monitor) {
    const matrix_evidence* matrices = anchors_.model().edges.matrices();
    return matrices != nullptr ? cool(matrix_field(*matrices, plan.power), plan, monitor)
                               : cool(sparse_field(anchors_, plan.retention), plan, monitor);
  }

 private:
  /// The log odds of a row's best entry against the slack, which is for the columns that are left over.
  static constexpr float lead = 40;
  static constexpr float ruled_out = -1e5F;
  static constexpr float least_chance = 2e-3F;
  static constexpr float degree_correlation = 0.85F;  // The degree scores of partners are taken to be jointly normal.
  static constexpr int scalings = 8;
  static constexpr int cold_sweeps = 4;  // Hubs take longer to balance from a cold start.
  static constexpr int cold_scalings = 40;

  template <pair_field Field>
  std::vector<scored_pair> cool(Field field, const cooling& plan, const run_monitor& monitor) {
    if (!started_) normalise(0, scalings);
    std::vector<scored_pair> chances;
    for (int sweep = 0; sweep < plan.sweeps && !monitor.interrupted(); ++sweep) {
      monitor.report("mean field", static_cast<double>(sweep) / plan.sweeps);
      field.replace(chance_);
      normalise(plan.beta(sweep), sweep < cold_sweeps ? cold_scalings : scalings);
      if (sweep + 2 < plan.sweeps) continue;
      for (const auto& [a, b, chance] : chance_.entries_above(least_chance)) chances.push_back({a, b, chance / 2});
    }
    if (monitor.interrupted()) return {};
    return pair_table(chance_.rows(), std::move(chances)).list();
  }

  /// From the field, the degrees and what is known, to chances.
  void normalise(float beta, int iterations) {
    const normal_pair degrees(degree_correlation);
    parallel_for(chance_.rows(), 16, [&](std::size_t row) {
      const auto a = static_cast<vertex>(row);
      auto odds = chance_.array(a);
      odds = beta * odds +
             degree_score_[1] * (degrees.coupling * degree_score_[0][a] - degrees.penalty * degree_score_[1]);
      if (bias_.rows() > 0) {
        odds += bias_.array(a);
      } else {
        anchors_.model().vertices.add_to_row(a, chance_.entries(a), ruled_out);
      }

      odds += lead - std::max(odds.maxCoeff(), ruled_out / 2);  // A row that has no possible partner is not lifted.
      if (anchors_.map()[a] != unmatched) odds[anchors_.map()[a]] = 2 * lead;
    });
    scaling_.scale(chance_, {.slack = true, .iterations = iterations});
  }

  const alignment& anchors_;
  lane_matrix chance_;
  lane_matrix bias_;  // The terms on single pairs, unless they are only bans.
  sinkhorn scaling_;
  both<Eigen::ArrayXf> degree_score_;
  bool started_;
};

}  // namespace swanmatch::detail
