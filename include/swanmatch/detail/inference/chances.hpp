#pragma once
/// \file
/// The chance of each pair, by whichever estimate suits what the search has found.

#include <algorithm>
#include <optional>
#include <swanmatch/detail/inference/cascade.hpp>
#include <swanmatch/detail/search/belief/mean_field.hpp>

namespace swanmatch::detail {

/// The chances of the pairs, and how they were sampled.
struct pair_chances {
  sampling_plan plan{.sweeps = 0};
  pair_table table{};
  double soundness = 1;   ///< The factor on every chance for what no sampling of this model can show.
  bool cautious = false;  ///< Whether they come from a mean field alone, which no local search may improve.
};

/// The mean of two estimates, the second of which has this weight, or is missing.
inline pair_table average(const match_problem& problem, std::vector<scored_pair> first,
                          std::span<const scored_pair> second, double weight) {
  for (scored_pair& pair : first) pair.score *= second.empty() ? 1 : 1 - weight;
  for (const auto& [a, b, chance] : second) first.push_back({a, b, weight * chance});
  return {problem.size(0), std::move(first)};
}

/// The chances that a mean field comes to from `start`; none if a sweep has more than `most_terms`, or time is up.
inline std::vector<scored_pair> relax(const alignment& state, const pair_table& start,
                                      const mean_field_schedule& schedule, double most_terms,
                                      const stage_limits& limits) {
  const match_problem& problem = state.problem();
  if (mean_field::terms(problem) > most_terms || mean_field::memory(problem) > limits.memory) return {};
  const alignment seeds(problem, state.model());
  mean_field beliefs(seeds);
  if (!start.empty()) {
    beliefs.start_from([&](vertex a, std::span<float> row) {
      for (const scored_pair& pair : start.row(a)) row[pair.b] = static_cast<float>(pair.score);
    });
  }
  return beliefs.cool(schedule, limits.monitor);
}

/// Whether one graph is so much denser, within clusters, that most vertices fit many partners equally well.
/// Sampling weighs only a few partners at a time, and would make each look likely.
inline bool lopsided(const alignment& state) {
  const auto [low, high] = std::ranges::minmax(state.model().noise.rates().keep);
  return state.problem().clustered() && low < high / 3;
}

inline pair_chances estimate_chances(const hypothesis& best, bool worth_sampling, const stage_limits& limits) {
  const match_problem& problem = best.state.problem();
  const bool edges_alike = best.state.model().edges.empty();  // A mean field cannot use their traits.
  pair_chances chances;
  // After a belief propagation on all pairs of edges, a few per cent of its cost is well spent here.
  const double edge_pairs =
      best.beliefs.empty() ? 0 : static_cast<double>(problem.graph(0).num_edges() * problem.graph(1).num_edges());
  if (worth_sampling) chances.plan = plan_sampling(best.state, 3e6 * effort_for(problem) + 0.05 * edge_pairs);
  limits.monitor.report("sampling", 0);
  const double beta = chances.plan.rule.beta;
  const bool model_holds =
      beta > 0.8;  // If it does not, an optimum of somewhat less evidence may well be nearer the truth.
  chances.table = sample_marginals(best.state, chances.plan, problem.seed(), limits.monitor,
                                   std::span(best.rivals).first(model_holds ? 0 : best.rivals.size()));
  if (edges_alike && lopsided(best.state)) {
    auto beliefs =
        relax(best.state, chances.table, {.sweeps = 20, .start = 0.7, .finish = 0.7}, most_mean_field_terms, limits);
    if (!beliefs.empty()) return {.table = pair_table(problem.size(0), std::move(beliefs)), .cautious = true};
  }
  // Single moves seldom carry a subtree or a cluster across. Belief propagation does, but is too sure on clusters.
  if (model_holds) {
    chances.table = average(problem, chances.table.list(), best.beliefs, 0.5);
  } else if (edges_alike) {
    const mean_field_schedule schedule{.sweeps = 10, .retention = 0.9, .start = 0.7, .finish = 0.55};
    const auto beliefs = relax(best.state, chances.table, schedule, 1e9, limits);
    chances.table = average(problem, chances.table.list(), beliefs, 1 - beta);
  }
  // Noise that follows the clusters can put a wrong partner firmly ahead.
  chances.soundness = 1 - (1 - beta) * (1 - std::ranges::max(best.state.model().noise.rates().keep)) / 3;
  return chances;
}

/// Where the seeds show the graphs to be related and the search barely does, it has run into a wrong optimum,
/// and cautious beliefs around the seeds are the better guess. They know nothing of vertices that have no
/// partner, so they are believed by half.
inline std::optional<pair_chances> chances_near_seeds(const hypothesis& best, const stage_limits& limits) {
  const match_problem& problem = best.state.problem();
  // A wrong optimum flatters the retention.
  const double retention = std::min(std::pow(std::ranges::max(best.state.model().noise.rates().keep), 4), 0.97);
  auto chances = relax(alignment(problem, problem.first_guess()), {},
                       {.sweeps = 14, .retention = retention, .start = 0.3}, 5 * most_mean_field_terms, limits);
  if (chances.empty()) return std::nullopt;
  return pair_chances{.table = pair_table(problem.size(0), std::move(chances)), .soundness = 0.5, .cautious = true};
}

}  // namespace swanmatch::detail
