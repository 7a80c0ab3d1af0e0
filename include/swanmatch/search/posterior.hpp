#pragma once
/// \file
/// The chance of each pair, by sampling matchings.

#include <algorithm>
#include <swanmatch/likelihood/pair_table.hpp>
#include <swanmatch/methods/assignment.hpp>
#include <swanmatch/search/heat_bath.hpp>
#include <vector>

namespace swanmatch::detail {

/// Marginals of the posterior near `state`, at inverse temperature `beta`. What a row lacks of 1 is the
/// chance that its vertex has no sound partner. Each visit adds the chances of all the vertex's moves, not
/// only the one that is made, so a few sweeps are enough.
inline pair_table sample_marginals(alignment state, int sweeps, double beta, std::uint64_t seed,
                                   const run_monitor& monitor) {
  const std::size_t size = state.problem().size(0);
  heat_bath bath(state, seed);
  std::vector<scored_pair> chances;
  if (!monitor.interrupted()) bath.sweep(beta);
  for (int sweep = 0; sweep < sweeps && !monitor.interrupted(); ++sweep) {
    monitor.report("sampling", static_cast<double>(sweep) / sweeps);
    bath.sweep(beta, &chances);
    if (chances.size() > 8 * size + (1U << 20U)) chances = pair_table(size, std::move(chances)).list();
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
  return {size, std::move(marginals)};
}

/// The matching with the most right pairs, in expectation.
inline matching likeliest_matching(const match_problem& problem, std::span<const scored_pair> chances) {
  return optimal_assignment(problem.size(0), problem.size(1), chances);
}

}  // namespace swanmatch::detail
