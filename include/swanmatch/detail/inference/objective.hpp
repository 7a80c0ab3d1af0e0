#pragma once
/// \file
/// The most conserved structure, where there is no true matching to find.

#include <algorithm>
#include <swanmatch/detail/evidence/problem.hpp>
#include <swanmatch/detail/search/alignment.hpp>
#include <swanmatch/detail/search/overlap/local_search.hpp>

namespace swanmatch::detail {

/// Anneals a matching on EC or S3, within what is known. A listed pair is worth up to one common edge.
/// With a time limit, cooling takes all of it.
inline matching maximise_overlap(const alignment& state, match_objective objective, const run_control& control) {
  const match_problem& problem = state.problem();
  const vertex_evidence& known = problem.first_guess().vertices;
  const bool swapped = problem.given_side(0) == 1;  // S3 is not symmetric.
  const std::uint64_t sweeps =
      control.time_limit ? 1U << 30U : std::clamp<std::size_t>(80'000'000 / (problem.size(1) + 1), 20, 6000);
  const auto orient = [&](vertex a, vertex b) { return swapped ? vertex_pair{b, a} : vertex_pair{a, b}; };
  local_search_options options{
      .objective = objective == match_objective::s3 ? overlap_objective::s3 : overlap_objective::ec,
      .annealing_sweeps = sweeps,
      .seed = problem.seed(),
      .control = control};
  for (const auto [a, b] : known.seeds.pairs()) {
    if (known.seeds_hold) options.fixed.push_back(orient(a, b));
  }
  if (!known.labels.empty()) {
    options.allowed = [&](vertex u, vertex v) {
      return known.log_factor(orient(u, v).a, orient(u, v).b) > forbidden / 2;
    };
  }
  double top = 1;
  for (const scored_pair& pair : known.prior.table().list()) top = std::max(top, pair.score);
  for (const auto& [a, b, score] : known.prior.table().list()) {
    if (score > 0) options.bonuses.push_back({orient(a, b).a, orient(a, b).b, score / top});
  }
  const run_monitor monitor(control);
  if (!swapped) return search_locally(state.graph(0), state.graph(1), state.map(), options, monitor).map;
  return search_locally(state.graph(1), state.graph(0), state.map().inverse(), options, monitor).map.inverse();
}

}  // namespace swanmatch::detail
