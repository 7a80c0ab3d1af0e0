#pragma once
/// \file
/// The most conserved structure, where there is no true matching to find.

#include <algorithm>
#include <swanmatch/detail/search/alignment.hpp>
#include <swanmatch/detail/search/overlap/local_search.hpp>

namespace swanmatch::detail {

/// With a time limit, cooling takes all of it. If no objective was asked for, it takes no noticeable time.
inline std::uint64_t annealing_sweeps(std::size_t size, match_objective objective, const run_control& control) {
  constexpr std::size_t moves = 80'000'000;      // About a minute.
  constexpr both<std::size_t> bounds{20, 6000};  // More gain nothing.
  constexpr std::size_t endless = 1U << 30U;
  constexpr std::size_t unnoticed_moves = 2000;
  if (objective == match_objective::likelihood) return unnoticed_moves / (size + 1);
  return control.time_limit ? endless : std::clamp(moves / (size + 1), bounds[0], bounds[1]);
}

/// Anneals a matching on EC or S3 of the caller's graphs, within what is known. A listed pair is worth up to one common
/// edge.
inline matching maximise_overlap(both<const compact_graph*> graphs, const alignment& state, match_objective objective,
                                 const run_control& control) {
  const match_problem& problem = state.problem();
  const vertex_evidence& known = problem.first_guess().vertices;
  const renumbered_pair shuffled = renumbered_pair::at_random(*graphs[0], *graphs[1], problem.seed());
  const auto there = [&](vertex a, vertex b) {
    return shuffled.renumbered(problem.numbering().original(vertex_pair{a, b}));
  };
  local_search_options options{
      .objective = objective == match_objective::s3 ? overlap_objective::s3 : overlap_objective::ec,
      .annealing_sweeps = annealing_sweeps(problem.size(1), objective, control),
      .seed = problem.seed(),
      .control = control};
  options.directed = problem.used().directed;
  for (const auto [a, b] : known.seeds.pairs()) {
    if (known.seeds_hold) options.fixed.push_back(there(a, b));
  }
  if (!known.labels.empty()) {
    options.allowed = [&](vertex u, vertex v) {
      const auto [a, b] = problem.numbering().renumbered(shuffled.original(vertex_pair{u, v}));
      return known.allows(a, b);
    };
  }
  double top = 1;
  for (const scored_pair& pair : known.prior.table().list()) top = std::max(top, pair.score);
  for (const auto& [a, b, score] : known.prior.table().list()) {
    if (score > 0) options.bonuses.push_back({there(a, b).a, there(a, b).b, score / top});
  }
  const matching start = shuffled.renumbered(problem.numbering().original(state.map()));
  return problem.numbering().renumbered(
      shuffled.original(search_locally(shuffled.first(), shuffled.second(), start, options, run_monitor(control)).map));
}

}  // namespace swanmatch::detail
