#pragma once
/// \file
/// One whole match: search, verdict, sampling, answer.

#include <algorithm>
#include <limits>
#include <optional>
#include <swanmatch/dense/planted_hubs.hpp>
#include <swanmatch/detail/memory.hpp>
#include <swanmatch/match/answer.hpp>
#include <swanmatch/match/cascade.hpp>
#include <swanmatch/match/chances.hpp>
#include <swanmatch/match/objective.hpp>
#include <swanmatch/match/verdict.hpp>

namespace swanmatch::detail {

/// The bytes that every match needs: the renumbered graphs, a few alignments, and each thread's ballot.
inline double base_memory(const compact_graph& a, const compact_graph& b, const match_options& options) {
  const std::size_t per_vertex = 240 + 10 * thread_count() + 32 * std::min<std::size_t>(options.candidates, 1024);
  const std::size_t per_edge = options.directed || options.weighted ? 64 : 20;
  return static_cast<double>((a.num_vertices() + b.num_vertices()) * per_vertex +
                             (a.num_edges() + b.num_edges()) * per_edge + options.prior.size() * 200);
}

/// The options, with seeds that keep the search away from an adversary's decoy, where there may be one.
inline match_options guarded(const compact_graph& a, const compact_graph& b, match_options options,
                             const stage_limits& limits) {
  const bool unaided = options.seeds.empty() && options.labels.first.empty() && options.prior.empty();
  const bool allowed = options.method == match_method::automatic || options.method == match_method::dense;
  if (unaided && allowed && options.objective == match_objective::likelihood &&
      std::max(a.num_vertices(), b.num_vertices()) <= most_dense_vertices &&
      static_cast<double>(dense_memory(a.num_vertices(), b.num_vertices())) <= limits.memory) {
    options.seeds = anchors_against_hubs(a, b, options.seed, limits.monitor);
    options.seed_error = 0;
  }
  return options;
}

/// The chance that the best matching means anything: nearly all if it is significant, and otherwise
/// never so much that a pair could look safe.
inline double trust_in(double p_value) {
  return p_value <= 0.05 ? 1 - 2 * p_value : std::max(0.0, 0.5 - 2.5 * p_value);
}

/// Runs the search to its end, and returns its p-value. That is taken before the costly stages too, so
/// that a time limit which falls within them does not lose it.
inline double search_and_test(cascade& search, double locality, const run_monitor& monitor) {
  search.find();
  const double early = p_value(search, locality, monitor);
  const std::size_t tested = search.successes().size();
  search.deepen();
  const bool news = search.successes().size() > tested && early > 1e-3 && !monitor.interrupted();
  return news ? p_value(search, locality, monitor) : early;
}

/// The matching to return: the one with the most right pairs in expectation, completed.
inline matching decide(const hypothesis& best, const pair_chances& chances, const match_options& options,
                       const run_monitor& monitor) {
  alignment state = best.state;
  const bool well_sampled = best.stage && chances.plan.sweeps >= 6;
  if (well_sampled || chances.cautious) state.reset(likeliest_matching(state.problem(), chances.table.list()));
  move_rule rule = greedy_rule;
  if (well_sampled && best.evidence > 0) rule.least_gain = 6;  // Only what clearly breaks edges is undone.
  if (chances.cautious) rule.least_gain = std::numeric_limits<double>::infinity();
  complete(state, rule, options.seed, monitor);
  if (options.objective == match_objective::likelihood) return state.map();
  run_control control = options.control;
  if (control.time_limit) *control.time_limit = std::max(0.0, *control.time_limit - monitor.elapsed());
  return maximise_overlap(state, options.objective, control);
}

inline fitted_rates report_rates(const alignment& state) {
  const match_problem& problem = state.problem();
  const noise_rates rates = state.common_edges() > 0 ? state.measured_rates() : noise_rates{};
  return {rates.keep[problem.given_side(0)], rates.keep[problem.given_side(1)],
          share(problem.size(0) - state.map().size(), problem.size(0))};
}

inline match_result run_match(const compact_graph& a, const compact_graph& b, const match_options& options) {
  require_probability("the least confidence", options.min_confidence);
  require_probability("the level", options.level);
  require(options.seed_error >= 0 && options.seed_error < 1, "the seed error must be at least 0 and below 1, not ",
          options.seed_error);
  const double needed = base_memory(a, b, options);
  require_memory("matching", needed, options.memory_limit);
  const run_monitor monitor(options.control);
  run_control search_control = options.control;  // An objective gets most of the time for itself.
  if (search_control.time_limit && options.objective != match_objective::likelihood) *search_control.time_limit /= 4;
  const run_monitor search_monitor(search_control);
  const stage_limits limits{search_monitor, static_cast<double>(memory_budget(options.memory_limit)) - needed};

  const match_problem problem(a, b, guarded(a, b, options, limits));
  cascade search(problem, options.method, limits);
  const symmetry classes(problem);
  if (!options.start.empty()) search.offer(problem.hide(options.start));
  const auto isomorphism = options.method == match_method::automatic ? classes.isomorphism(monitor) : std::nullopt;
  if (isomorphism) search.offer(*isomorphism);
  const double locality = (mean_log_locality(problem.graph(0)) + mean_log_locality(problem.graph(1))) / 2;
  const double by_search = search_and_test(search, locality, search_monitor);
  const hypothesis& best = search.best();

  match_result result{.rates = report_rates(best.state), .methods = search.methods()};
  const double by_seeds = options.seeds.empty() ? 1 : p_value_of_seeds(problem);
  result.verdict.p_value = options.seeds.empty() ? by_search : std::min(1.0, 2 * std::min(by_search, by_seeds));
  result.verdict.related = result.verdict.p_value <= options.level;
  const bool thin =
      by_search > options.level || (locality > 0.5 && best.evidence < 0.4 * static_cast<double>(best.rough_edges));
  const bool astray = thin && options.seed_error == 0 && by_seeds <= options.level && !isomorphism &&
                      options.objective == match_objective::likelihood;
  const auto cautious = astray ? chances_near_seeds(problem, limits) : std::nullopt;
  // Graphs may be too small or too plain to be significant, and yet be the same graph.
  const double trust = isomorphism || cautious ? 1 : trust_in(by_search);
  const pair_chances chances = cautious ? *cautious : estimate_chances(best, locality, trust > 0, monitor);
  const matching map = decide(best, chances, options, monitor);
  const answer_writer writer(problem, classes, chances.table, trust * chances.soundness);
  writer.write_pairs(map, options.min_confidence, result);
  writer.write_suspicion(result);
  if (options.candidates > 0) writer.write_candidates(map, options.candidates, result);
  result.common_edges = common_edges(a, b, result.map);
  const stop_reason failure = search.starved() ? stop_reason::memory_limit : stop_reason::no_signal;
  result.stopped =
      monitor.interruption().value_or(result.verdict.related || isomorphism ? stop_reason::converged : failure);
  return result;
}

}  // namespace swanmatch::detail
