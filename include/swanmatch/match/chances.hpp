#pragma once
/// \file
/// The chance of each pair, by whichever estimate suits what the search has found.

#include <algorithm>
#include <optional>
#include <swanmatch/belief/mean_field.hpp>
#include <swanmatch/match/cascade.hpp>

namespace swanmatch::detail {

/// The chances of the pairs, and how they were sampled.
struct pair_chances {
  sampling_plan plan{.sweeps = 0};
  pair_table table{};
  double soundness = 1;   ///< The factor on every chance for what no sampling of this model can show.
  bool cautious = false;  ///< Whether they are chances_near_seeds(), which no local search may improve.
};

inline pair_chances estimate_chances(const hypothesis& best, double locality, bool worth_sampling,
                                     const run_monitor& monitor) {
  const match_problem& problem = best.state.problem();
  pair_chances chances;
  // After a belief propagation on all pairs of edges, a few per cent of its cost is well spent here.
  const double edge_pairs =
      best.beliefs.empty() ? 0 : static_cast<double>(problem.graph(0).num_edges() * problem.graph(1).num_edges());
  if (worth_sampling) chances.plan = plan_sampling(best.state, locality, 3e6 * effort_for(problem) + 0.05 * edge_pairs);
  monitor.report("sampling", 0);
  chances.table = sample_marginals(best.state, chances.plan, problem.seed(), monitor);
  // Single moves seldom carry a whole subtree across, and belief propagation is too sure on clusters.
  if (!best.beliefs.empty() && chances.plan.rule.beta > 0.8) {
    auto blend = chances.table.list();
    blend.insert(blend.end(), best.beliefs.begin(), best.beliefs.end());
    for (scored_pair& pair : blend) pair.score /= 2;
    chances.table = pair_table(problem.size(0), std::move(blend));
  }
  // Noise that follows the clusters can put a wrong partner firmly ahead.
  const auto& keep = best.state.model().noise.rates().keep;
  chances.soundness = 1 - (1 - chances.plan.rule.beta) * (1 - std::max(keep[0], keep[1])) / 3;
  return chances;
}

/// Where the seeds show the graphs to be related and the search barely does, it has run into a wrong optimum,
/// and cautious beliefs around the seeds are the better guess. They know nothing of vertices that have no
/// partner, so they are believed by half.
inline std::optional<pair_chances> chances_near_seeds(const match_problem& problem, const stage_limits& limits) {
  const std::size_t terms =
      problem.size(0) * problem.graph(1).num_edges() + problem.size(1) * problem.graph(0).num_edges();
  if (static_cast<double>(terms) > 1e10 || mean_field::memory(problem) > limits.memory) return std::nullopt;
  const alignment seeds(problem, problem.first_guess());
  auto chances = cool_mean_field(seeds, limits.monitor);
  if (limits.monitor.interrupted()) return std::nullopt;
  return pair_chances{.table = pair_table(problem.size(0), std::move(chances)), .soundness = 0.5, .cautious = true};
}

}  // namespace swanmatch::detail
