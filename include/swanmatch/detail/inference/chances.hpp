#pragma once
/// \file
/// The chance of each pair, by whichever estimate suits what the search has found.

#include <algorithm>
#include <optional>
#include <swanmatch/detail/inference/verdict.hpp>
#include <swanmatch/detail/search/belief/mean_field.hpp>
#include <swanmatch/detail/search/belief/sparse_mean_field.hpp>

namespace swanmatch::detail {

/// How the chances were found, and so how the matching to return follows from them.
enum class chance_basis : std::uint8_t {
  few_samples,   ///< Too few to overrule the best matching.
  many_samples,  ///< Their best assignment is returned, but for what clearly breaks edges.
  mean_field,    ///< Its best assignment is returned. A local search would only spoil it.
};

struct pair_chances {
  pair_table table{};
  chance_basis basis = chance_basis::few_samples;
  double trust = 1;  ///< The factor on every chance for what no estimate within this model can show.
};

/// The mean of two estimates, the second of which has this weight, or is missing.
inline pair_table average(const match_problem& problem, std::vector<scored_pair> first,
                          std::span<const scored_pair> second, double weight) {
  for (scored_pair& pair : first) pair.score *= second.empty() ? 1 : 1 - weight;
  for (const auto& [a, b, chance] : second) first.push_back({a, b, weight * chance});
  return {problem.size(0), std::move(first)};
}

/// The chances that a mean field comes to from `start`; none if that takes more than `most_terms`, or time is up.
inline std::vector<scored_pair> relax(const alignment& state, const pair_table& start, const cooling& plan,
                                      double most_terms, const stage_limits& limits) {
  const match_problem& problem = state.problem();
  if (plan.sweeps * mean_field::terms(problem) > most_terms || mean_field::memory(problem) > limits.memory) return {};
  return mean_field(alignment(problem, state.model()), start).cool(plan, limits.monitor);
}

/// Whether one graph is so much denser, within clusters, that most vertices fit many partners equally well.
/// Sampling weighs only a few partners at a time, and would make each look likely.
inline bool sparse_inside_dense(const alignment& state) {
  constexpr double density_ratio = 3;
  const auto [low, high] = std::ranges::minmax(state.model().noise.rates().keep);
  return state.problem().clustered() && density_ratio * low < high;
}

/// Below this trust every chance rounds to nothing, and is not worth estimating.
inline constexpr double least_trust = 0.02;

/// The chances by sampling around the best matching, and by its rivals too where the model does not hold.
inline pair_chances sampled_chances(const hypothesis& best, double trust, const stage_limits& limits) {
  constexpr double work_on_small = 3e6;      // Edges looked at: about a tenth of a second.
  constexpr double share_of_beliefs = 0.05;  // After a belief propagation on all pairs of edges, this is cheap.
  constexpr int enough_sweeps = 6;
  const match_problem& problem = best.state.problem();
  // Marks sharpen a sample enough to pay for twice that work on graphs of any size.
  const double effort = best.state.model().edges.arcs() != nullptr ? 2 : effort_for(problem);
  const double edge_pairs =
      best.beliefs.empty() ? 0 : static_cast<double>(problem.graph(0).num_edges() * problem.graph(1).num_edges());
  const sampling_plan plan = trust > least_trust
                                 ? plan_sampling(best.state, work_on_small * effort + share_of_beliefs * edge_pairs)
                                 : sampling_plan{.sweeps = 0};
  limits.monitor.report("sampling", 0);
  const auto rivals = std::span(best.rivals).first(model_holds(best.state) ? 0 : best.rivals.size());
  return {sample_marginals(best.state, plan, problem.seed(), limits.monitor, rivals),
          best.searched && plan.sweeps >= enough_sweeps ? chance_basis::many_samples : chance_basis::few_samples,
          trust};
}

/// Where the model does not hold, the samples are averaged with a mean field: on all pairs if the graphs are plain and
/// small enough, and otherwise on the likely ones, which reads the marks exactly.
inline void temper_by_mean_field(pair_chances& chances, const alignment& best, const stage_limits& limits) {
  constexpr cooling on_all{.sweeps = 10, .retention = 0.9, .start = 0.7, .finish = 0.55};
  constexpr double most_terms = 1e10;  // Under half a second.
  constexpr sparse_cooling on_likely{.rounds = 3, .start = 0.45, .finish = 0.55};
  constexpr double weight_of_likely = 0.6;
  const match_problem& problem = best.problem();
  const auto beliefs =
      best.model().edges.empty() ? relax(best, chances.table, on_all, most_terms, limits) : std::vector<scored_pair>();
  if (!beliefs.empty()) {
    chances.table = average(problem, chances.table.list(), beliefs, 1 - calibrated_beta(best));
    return;
  }
  alignment state = best;
  chances.table =
      average(problem, chances.table.list(),
              sparse_mean_field(state, chances.table).cool(on_likely, limits.monitor).list(), weight_of_likely);
  chances.basis = chance_basis::mean_field;
}

/// Samples, and corrects that by another estimate for what single moves and the model miss.
inline pair_chances chances_near_best(const hypothesis& best, double trust, const stage_limits& limits) {
  constexpr cooling inside_dense{.sweeps = 20, .start = 0.7, .finish = 0.7};
  constexpr cooling on_matrices{.sweeps = 10, .start = 1, .finish = 0.17, .power = matrix_evidence::flattening};
  constexpr double most_terms = 1.6e11;     // Several seconds.
  constexpr double misled_share = 1.0 / 3;  // Noise that follows the clusters can put a wrong partner firmly ahead.
  const match_problem& problem = best.state.problem();
  pair_chances chances = sampled_chances(best, trust, limits);
  const matrix_evidence* matrices = best.state.model().edges.matrices();
  if ((matrices != nullptr && !matrices->leaves_one_optimum()) || sparse_inside_dense(best.state)) {
    auto beliefs =
        relax(best.state, chances.table, matrices != nullptr ? on_matrices : inside_dense, most_terms, limits);
    if (!beliefs.empty()) return {pair_table(problem.size(0), std::move(beliefs)), chance_basis::mean_field, trust};
  }
  chances.trust *= 1 - misled_share * (1 - calibrated_beta(best.state)) *
                           (1 - std::ranges::max(best.state.model().noise.rates().keep));
  if (model_holds(best.state)) {
    // Single moves seldom carry a subtree across. Belief propagation does.
    chances.table = average(problem, chances.table.list(), best.beliefs, 0.5);
  } else if (trust > least_trust) {
    temper_by_mean_field(chances, best.state, limits);
  }
  return chances;
}

/// Warm beliefs around the seeds, if they are affordable. They know nothing of vertices that have no partner, so they
/// are believed by half.
inline std::optional<pair_chances> chances_near_seeds(const hypothesis& best, const stage_limits& limits) {
  constexpr double most_terms = 5.6e11;  // Half a minute: nothing else is left to try.
  constexpr double flattery = 4;         // A wrong optimum shows about this root of the true retention.
  cooling plan{.sweeps = 14, .start = 0.3};
  plan.retention =
      std::min(std::pow(std::ranges::max(best.state.model().noise.rates().keep), flattery), plan.retention);
  const match_problem& problem = best.state.problem();
  auto chances = relax(alignment(problem, problem.first_guess()), {}, plan, most_terms, limits);
  if (chances.empty()) return std::nullopt;
  return pair_chances{pair_table(problem.size(0), std::move(chances)), chance_basis::mean_field, 0.5};
}

/// Where the seeds show the graphs to be related and the search barely does, it has run into a wrong optimum, and
/// beliefs around the seeds are the better guess. The exception is a sparse graph inside a dense one, which is never
/// far ahead of its decoy: there the seeds settle which cluster is which.
/// \param seeds_suffice whether the seeds hold, and are significant by themselves.
inline pair_chances estimate_chances(const hypothesis& best, const significance& search, bool seeds_suffice,
                                     double level, const stage_limits& limits) {
  constexpr double thin_evidence = 0.4;  // Nats for each common edge, which clusters alone can give.
  const bool barely =
      search.p_value() > level ||
      (best.state.problem().clustered() && best.evidence < thin_evidence * static_cast<double>(best.rough.edges));
  if (!seeds_suffice || !barely) return chances_near_best(best, search.trust(), limits);
  if (sparse_inside_dense(best.state)) return chances_near_best(best, 1, limits);
  auto near = chances_near_seeds(best, limits);
  return near ? std::move(*near) : chances_near_best(best, search.trust(), limits);
}

}  // namespace swanmatch::detail
