#pragma once
/// \file
/// The chance of each pair, by sampling matchings.

#include <algorithm>
#include <swanmatch/detail/graph/pair_table.hpp>
#include <swanmatch/detail/numeric/sparse_assignment.hpp>
#include <swanmatch/detail/search/evidence.hpp>
#include <swanmatch/detail/search/heat_bath.hpp>
#include <vector>

namespace swanmatch::detail {

/// How to sample.
struct sampling_plan {
  std::size_t chains = 1;
  int cooling = 0;  ///< Sweeps that are not counted. They start hot, so that the chains part.
  int sweeps = 1;
  double hot = 1;  ///< The β that cooling starts from.
  move_rule rule{};
};

/// The β at which the posterior is about calibrated.
///
/// The model takes the noise on each edge to be independent. Where edges close triangles and both graphs
/// miss many, it is not: a wrong partner from the same cluster shares much of it.
inline double calibrated_beta(const alignment& state) {
  constexpr double many_missed = 0.1;
  const double missed = 1 - std::ranges::max(state.model().noise.rates().keep);
  return 1 - state.problem().clustering() / 2 * std::min(1.0, missed / many_missed);
}

/// If it does not, an optimum of somewhat less evidence may well be nearer the truth.
inline bool model_holds(const alignment& state) {
  constexpr double least_beta = 0.8;
  return calibrated_beta(state) > least_beta;
}

/// As much sampling as `work` pays for. The choice between partners is tempered, and the degrees, which a cluster does
/// not share, count for more.
inline sampling_plan plan_sampling(const alignment& state, double work) {
  constexpr double degree_weight = 0.35;  // Of the half that a normal law would give: the model has the rest.
  constexpr double least_variance = 0.1;  // Of the gaps between degrees; 0.25 would be Poisson noise on one.
  constexpr double edges_a_visit = 6;     // What a visit costs besides the vertex's own.
  constexpr double sweeps_a_chain = 24;   // Further chains then gain more than further sweeps.
  constexpr double most_chains = 8;
  constexpr both<double> chain_lengths{3, 36};
  constexpr double hot_share = 0.3;  // Chains start at about half of β.
  constexpr int least_to_cool = 12;  // A shorter chain would not recover from being heated.
  sampling_plan plan;
  plan.rule.beta = calibrated_beta(state);
  if (!model_holds(state)) plan.rule.redundancy = 1 - plan.rule.beta;
  plan.hot = std::min(plan.rule.beta, safe_heat(state, hot_share * (plan.rule.beta + 0.5)));
  double squares = 1;
  for (const auto [a, b] : state.map().pairs()) squares += std::pow(degree_gap(state, a, b), 2);
  const double variance = std::max(squares / static_cast<double>(state.map().size() + 1), least_variance);
  plan.rule.degree_pull = degree_weight * state.problem().clustering() / variance;
  double load = 1;  // The edges that a sweep looks at.
  for (vertex a = 0; a < state.problem().size(0); ++a) {
    if (may_move(state, a, plan.rule)) load += static_cast<double>(state.graph(0).degree(a)) + edges_a_visit;
  }
  const double sweeps = work / load;
  plan.chains = static_cast<std::size_t>(std::clamp(sweeps / sweeps_a_chain, 1.0, most_chains));
  const int each =
      static_cast<int>(std::clamp(sweeps / static_cast<double>(plan.chains), chain_lengths[0], chain_lengths[1]));
  plan.cooling = each < least_to_cool ? 0 : each / 3;
  plan.sweeps = each - plan.cooling;
  return plan;
}

/// The marginals of one chain. Each visit adds the chances of all the vertex's moves, not only of the one
/// that is made, so a few sweeps are enough. Two are made even when time is up: without them every pair would
/// look certain.
inline std::vector<scored_pair> sample_chain(alignment& state, const sampling_plan& plan, std::uint64_t seed,
                                             const run_monitor& monitor) {
  const std::size_t size = state.problem().size(0);
  heat_bath bath(state, seed);
  std::vector<scored_pair> chances;
  move_rule rule = plan.rule;
  bath.wake(rule);
  for (int sweep = 0; sweep < plan.cooling && !monitor.interrupted(); ++sweep) {
    rule.beta = std::lerp(plan.hot, plan.rule.beta, static_cast<double>(sweep) / plan.cooling);
    bath.sweep(rule);
  }
  for (int sweep = 0; sweep < plan.sweeps && (sweep < 2 || !monitor.interrupted()); ++sweep) {
    bath.sweep(plan.rule, &chances);
    if (chances.size() > 8 * size + (1U << 18U)) chances = pair_table(size, std::move(chances)).list();
  }
  const pair_table visits(size, std::move(chances));
  std::vector<scored_pair> marginals;
  for (vertex a = 0; a < size; ++a) {
    double total = 0;
    for (const scored_pair& pair : visits.row(a)) total += pair.score;
    for (const scored_pair& pair : visits.row(a)) {
      if (pair.b != unmatched) marginals.push_back({a, pair.b, pair.score / total});
    }
    if (total == 0 && state.map()[a] != unmatched) marginals.push_back({a, state.map()[a], 1});
  }
  return marginals;
}

/// Marginals of the posterior near `state`. What a row lacks of 1 is the chance that its vertex has no
/// sound partner. The chains start from `state` and its `rivals` in turn.
inline pair_table sample_marginals(const alignment& state, const sampling_plan& plan, std::uint64_t seed,
                                   const run_monitor& monitor, std::span<const matching> rivals = {}) {
  auto all = parallel_collect<scored_pair>(plan.chains, 1, [&](std::size_t chain, std::vector<scored_pair>& out) {
    alignment copy = state;
    if (const std::size_t start = chain % (rivals.size() + 1); start > 0) copy.reset(rivals[start - 1]);
    out = sample_chain(copy, plan, mix(seed, chain), monitor);
  });
  for (scored_pair& pair : all) pair.score /= static_cast<double>(plan.chains);
  return {state.problem().size(0), std::move(all)};
}

/// The matching with the most right pairs, in expectation.
inline matching likeliest_matching(const match_problem& problem, std::span<const scored_pair> chances) {
  return sparse_assignment(problem.size(0), problem.size(1), chances).solve();
}

}  // namespace swanmatch::detail
