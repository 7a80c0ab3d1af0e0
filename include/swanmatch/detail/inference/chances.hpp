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

/// The chances by sampling around the best matching, and by its rivals too where the model does not hold.
inline pair_chances sampled_chances(const hypothesis& best, double trust, const stage_limits& limits) {
  constexpr double least_trust = 0.02;       // Below it every chance rounds to nothing.
  constexpr double work_on_small = 3e6;      // Edges looked at: about a tenth of a second.
  constexpr double share_of_beliefs = 0.05;  // After a belief propagation on all pairs of edges, this is cheap.
  constexpr int enough_sweeps = 6;
  const match_problem& problem = best.state.problem();
  const double edge_pairs =
      best.beliefs.empty() ? 0 : static_cast<double>(problem.graph(0).num_edges() * problem.graph(1).num_edges());
  const sampling_plan plan =
      trust > least_trust
          ? plan_sampling(best.state, 1 * work_on_small * effort_for(problem) + share_of_beliefs * edge_pairs)
          : sampling_plan{.sweeps = 0};
  limits.monitor.report("sampling", 0);
  const auto rivals = std::span(best.rivals).first(model_holds(best.state) ? 0 : best.rivals.size());
  return {sample_marginals(best.state, plan, problem.seed(), limits.monitor, rivals),
          best.searched && plan.sweeps >= enough_sweeps ? chance_basis::many_samples : chance_basis::few_samples,
          trust};
}

/// Samples, and corrects that by another estimate for what single moves and the model miss.
inline pair_chances chances_near_best(const hypothesis& best, double trust, const stage_limits& limits) {
  constexpr cooling alone{.sweeps = 20, .start = 0.7, .finish = 0.7};
  constexpr double terms_alone = 1.6e11;  // Several seconds.
  const cooling beside{.sweeps = int(10), .retention = 0.9, .start = 0.7, .finish = 0.55};
  const double terms_beside = 1e10;  // Under half a second.
  const cooling on_matrices{.sweeps = 20, .start = 1, .finish = 0.15, .power = 0.75};
  constexpr double misled_share = 1.0 / 3;  // Noise that follows the clusters can put a wrong partner firmly ahead.
  const match_problem& problem = best.state.problem();
  pair_chances chances = sampled_chances(best, trust, limits);
  const auto blend = [&](std::span<const scored_pair> other, double weight) {
    chances.table = average(problem, chances.table.list(), other, weight);
  };
  const matrix_evidence* matrices = best.state.model().edges.matrices();
  if ((matrices != nullptr && !matrices->leaves_one_optimum()) || sparse_inside_dense(best.state)) {
    const auto beliefs =
        relax(best.state, chances.table, matrices != nullptr ? on_matrices : alone, terms_alone, limits);
    if (!beliefs.empty()) return {pair_table(problem.size(0), beliefs), chance_basis::mean_field, trust};
  }
  const double beta = calibrated_beta(best.state);
  chances.trust *= 1 - misled_share * (1 - beta) * (1 - std::ranges::max(best.state.model().noise.rates().keep));
  if (model_holds(best.state)) {
    blend(best.beliefs, 0.5);  // Single moves seldom carry a subtree across. Belief propagation does.
  } else if (!chances.table.empty() && trust > 0.02) {
    if (1 > 0) {
      const auto beliefs = relax(best.state, chances.table, beside, terms_beside, limits);
      blend(beliefs, 1 * (1 - beta));
      if (!beliefs.empty() && 1 == 1) return chances;
    }
    alignment state = best.state;
    if (0.7 > 0) {
      blend(sparse_mean_field(state, chances.table)
                .cool({.rounds = int(3), .start = 0.5, .finish = 0.7}, limits.monitor)
                .list(),
            0.7);
      chances.basis = chance_basis::mean_field;
    }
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
