#pragma once
/// \file
/// Beliefs about all pairs of vertices, without a message for each pair of edges.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <span>
#include <swanmatch/detail/numeric/sinkhorn.hpp>
#include <swanmatch/detail/search/alignment.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch::detail {

/// The logarithms of the degrees, with mean 0 and variance 1.
inline std::vector<lanes> degree_scores(const compact_graph& g) {
  auto run = constant_lanes(g.num_vertices(), 0);
  const auto scores = scalars(std::span(run)).first(g.num_vertices());
  const auto size = static_cast<double>(scores.size());
  double mean = 0;
  double squares = 0;
  for (vertex v = 0; v < scores.size(); ++v) {
    scores[v] = std::log(static_cast<float>(g.degree(v) + 2));
    mean += scores[v] / size;
    squares += double{scores[v]} * scores[v] / size;
  }
  const double spread = std::sqrt(std::max(squares - mean * mean, 1e-4));
  for (float& score : scores) score = static_cast<float>((score - mean) / spread);
  return run;
}

/// How to cool a mean field.
struct mean_field_schedule {
  int sweeps = 40;
  double retention = 0.97;  ///< Of the sparser graph's edges. Too high a guess does less harm than too low.
  double start = 0.4;       ///< The first β, as a share of the last.
  double finish = 0.5;      ///< The last β, times √retention. At this value the beliefs begin to set.

  [[nodiscard]] float beta(int sweep) const {
    return static_cast<float>(finish / std::sqrt(retention) *
                              std::pow(start, 1 - static_cast<double>(sweep) / (sweeps - 1)));
  }
};

/// The chances P of all pairs, with those of an alignment held fixed. A neighbour j of i tells the pair (i, x)
/// how much likelier than by chance its own partner is beside x:
///
///     H_ix = Σ_{j ~ i} log(1 - keep + keep · Σ_{y ~ x} P_jy / p_xy),    P = Sinkhorn(exp(β H))
///
/// where p_xy = d_x d_y / 2m' is the chance of that edge. H is averaged with its mirror image. This is
/// belief propagation that lets a pair hear its own echo, which matters little when degrees are large; β < 1
/// allows for it, and for the triangles that count evidence twice. No pair is ever sure enough to vouch for
/// its neighbours by itself, so clusters mislead it less than they do a search that commits to pairs.
///
/// A sweep takes O(n m' + n' m) time; memory is two n × n' matrices.
class mean_field {
 public:
  explicit mean_field(const alignment& anchors)
      : anchors_(anchors),
        chance_(anchors.problem().size(0), anchors.problem().size(1)),
        field_(chance_.rows(), chance_.columns()) {
    for (const std::size_t side : {0U, 1U}) {
      degree_score_[side] = degree_scores(anchors.graph(side));
      const compact_graph& g = anchors.graph(side);
      const double root_of_ends = std::sqrt(2 * static_cast<double>(g.num_edges()));
      for (vertex v = 0; v < g.num_vertices(); ++v)
        rarity_[side].push_back(static_cast<float>(root_of_ends / std::max(static_cast<double>(g.degree(v)), 1.0)));
    }
  }

  static double memory(const match_problem& problem) {
    return 2.1 * static_cast<double>(lane_matrix::bytes(problem.size(0), problem.size(1)));
  }

  /// The additions in a sweep, with the passes over the matrices as their equivalent.
  static double terms(const match_problem& problem) {
    const auto real = [](std::size_t count) { return static_cast<double>(count); };
    return 4 * (real(problem.size(0)) * real(problem.graph(1).num_edges()) +
                real(problem.size(1)) * real(problem.graph(0).num_edges())) +
           100 * real(problem.size(0)) * real(problem.size(1));
  }

  /// Starts from the chances that `fill(a, row)` writes, rather than from the degrees.
  template <std::invocable<vertex, std::span<float>> Fill>
  void start_from(Fill fill) {
    for (vertex a = 0; a < chance_.rows(); ++a) fill(a, chance_.entries(a));
    started_ = true;
  }

  /// The pairs that are at all likely at the end. Sweeps may alternate, so the last two are averaged. There are
  /// none if it is interrupted.
  std::vector<scored_pair> cool(const mean_field_schedule& schedule, const run_monitor& monitor) {
    keep_ = anchors_.model().noise.guess(schedule.retention).keep;
    if (!started_) normalise(0, 8);
    std::vector<scored_pair> chances;
    for (int sweep = 0; sweep < schedule.sweeps && !monitor.interrupted(); ++sweep) {
      monitor.report("mean field", static_cast<double>(sweep) / schedule.sweeps);
      hear<1>(chance_, field_);
      hear<0>(chance_, chance_);
      normalise(schedule.beta(sweep), sweep < 4 ? 40 : 8);  // Hubs take long to balance from a cold start.
      if (sweep + 2 < schedule.sweeps) continue;
      for (const auto& [a, b, chance] : chance_.entries_above(2e-3F)) chances.push_back({a, b, chance / 2});
    }
    if (monitor.interrupted()) return {};
    return pair_table(chance_.rows(), std::move(chances)).list();
  }

 private:
  /// The log odds of a row's best entry against the slack, which is for the columns that are left over.
  static constexpr float lead = 40;

  static constexpr float ruled_out = -1e5F;

  struct panels {
    panel in;
    panel out;
  };

  /// Sets each vertex v of one graph to `result(v, its neighbours' values)`, in every row or column.
  template <std::size_t Side, std::invocable<vertex, const panel&> Result>
  void map_neighborhoods(const lane_matrix& source, lane_matrix& target, Result result) {
    parallel_for(strip_count(anchors_.problem().size(1 - Side)), 1, [&](std::size_t strip) {
      auto& [in, out] = panels_.local();
      Side == 0 ? source.read_columns(strip, in) : source.read_rows(strip, in);
      out.assign(Side == 0 ? 0 : in.size(), lanes{});
      for (vertex v = 0; v < anchors_.problem().size(Side); ++v)
        (Side == 0 ? target.row(v)[strip] : out[v]) = result(v, in);
      if (Side == 1) target.write_rows(strip, out);
    });
  }

  /// The half of the field that asks whether the edges of the other graph are in graph `Side`.
  template <std::size_t Side>
  void hear(const lane_matrix& chances, lane_matrix& field) {
    const std::vector<float>& rarity = rarity_[Side];
    const auto keep = static_cast<float>(keep_[1 - Side]);
    const float missed = 1 - keep * static_cast<float>(Side == 1 ? 1 : share(chance_.rows(), chance_.columns()));
    map_neighborhoods<Side>(chances, field, [&](vertex v, const panel& in) {
      lanes sum;
      for (const vertex w : anchors_.graph(Side).neighbors(v)) sum += rarity[w] * in[w];
      return (missed + keep * rarity[v] * sum).log();
    });
    map_neighborhoods<1 - Side>(field, field, [&](vertex v, const panel& in) {
      lanes sum;
      for (const vertex w : anchors_.graph(1 - Side).neighbors(v)) sum += in[w];
      return sum;
    });
  }

  /// From the two halves of the field, the degrees and what is known, to chances.
  void normalise(float beta, int iterations) {
    const vertex_evidence& known = anchors_.model().vertices;
    parallel_for(chance_.rows(), 16, [&](std::size_t row) {
      const auto a = static_cast<vertex>(row);
      const auto odds = chance_.row(a);
      // The scores of partners are taken to be normal, with this correlation.
      constexpr float rho = 0.85F;
      const float expected = rho * scalars(std::span(degree_score_[0]))[a];
      for (std::size_t s = 0; s < odds.size(); ++s) {
        const lanes& score = degree_score_[1][s];
        odds[s] = beta / 2 * (odds[s] + field_.row(a)[s]) +
                  0.5F * (score * score - (score - expected) * (score - expected) * (1 / (1 - rho * rho)));
      }
      const auto entries = chance_.entries(a);
      known.add_to_row(a, entries, ruled_out);
      std::ranges::fill(scalars(odds).subspan(entries.size()), -1e9F);
      lanes top(ruled_out / 2);  // A row that has no possible partner is not lifted.
      for (const lanes& part : odds) top = top.max(part);
      const float lift = lead - top.largest();
      for (lanes& part : odds) part += lift;
      if (anchors_.map()[a] != unmatched) entries[anchors_.map()[a]] = 2 * lead;
    });
    scaling_.scale(chance_, {.slack = true, .iterations = iterations});
  }

  const alignment& anchors_;
  lane_matrix chance_;
  lane_matrix field_;
  sinkhorn scaling_;
  both<std::vector<float>> rarity_;  // 1 / p_xy is the product of two of these.
  both<std::vector<lanes>> degree_score_;
  both<double> keep_{};
  per_thread<panels> panels_;
  bool started_ = false;
};

}  // namespace swanmatch::detail
