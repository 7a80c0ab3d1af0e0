#pragma once
/// \file
/// One whole match: search, verdict, sampling, answer.

#include <algorithm>
#include <limits>
#include <optional>
#include <swanmatch/detail/base/memory.hpp>
#include <swanmatch/detail/inference/answer.hpp>
#include <swanmatch/detail/inference/cascade.hpp>
#include <swanmatch/detail/inference/chances.hpp>
#include <swanmatch/detail/inference/objective.hpp>
#include <swanmatch/detail/inference/verdict.hpp>

namespace swanmatch::detail {

/// The bytes that every match needs: the renumbered graphs, a few alignments, and each thread's candidate_finder.
inline double base_memory(const compact_graph& a, const compact_graph& b, const match_options& options) {
  const std::size_t per_vertex = 240 + 10 * thread_count() + 32 * std::min<std::size_t>(options.candidates, 1024);
  const std::size_t per_edge = options.directed || options.weighted ? 64 : 20;
  return static_cast<double>((a.num_vertices() + b.num_vertices()) * per_vertex +
                             (a.num_edges() + b.num_edges()) * per_edge + options.prior.size() * 200);
}

/// Runs the search to its end, and tests it. That is done before the costly stages too, so
/// that a time limit which falls within them does not lose it.
inline significance search_and_test(cascade& search, const run_monitor& monitor) {
  search.find();
  const significance early = test_search(search, 0, monitor);
  const std::size_t tested = search.successes().size();
  search.deepen();
  const bool news = search.successes().size() > tested && early.p_value() > 1e-3 && !monitor.interrupted();
  return news ? test_search(search, tested, monitor) : early;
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

/// The bytes that are left for the stages.
/// \throws std::invalid_argument if an option is out of range, or the memory limit is too low.
inline double spare_memory(const compact_graph& a, const compact_graph& b, const match_options& options) {
  require_probability("the least confidence", options.min_confidence);
  require_probability("the level", options.level);
  require(options.seed_error >= 0 && options.seed_error < 1, "the seed error must be at least 0 and below 1, not ",
          options.seed_error);
  const double needed = base_memory(a, b, options);
  require_memory("matching", needed, options.memory_limit);
  return static_cast<double>(memory_budget(options.memory_limit)) - needed;
}

/// An objective gets most of the time for itself.
inline run_control control_of_search(const match_options& options) {
  run_control control = options.control;
  if (control.time_limit && options.objective != match_objective::likelihood) *control.time_limit /= 4;
  return control;
}

/// Searches and tests when it is made. The pairs and their chances cost more, and are worked out on request.
class match_run {
 public:
  match_run(const compact_graph& a, const compact_graph& b, const match_options& options)
      : options_(options),
        monitor_(options.control),
        search_monitor_(control_of_search(options)),
        limits_{search_monitor_, spare_memory(a, b, options)},
        problem_(a, b, options),
        search_(problem_, options.method, limits_),
        classes_(problem_) {
    if (!options.start.empty()) search_.offer(problem_.hide(options.start));
    const auto same = options.method == match_method::automatic ? classes_.isomorphism(monitor_) : std::nullopt;
    if (same) search_.offer(*same);
    isomorphic_ = same.has_value();
    by_search_ = search_and_test(search_, search_monitor_);
    if (!options.seeds.empty()) by_seeds_ = p_value_of_seeds(problem_);
  }

  [[nodiscard]] correlation_verdict verdict() const {
    correlation_verdict verdict;
    verdict.p_value =
        options_.seeds.empty() ? by_search_.p_value() : std::min(1.0, 2 * std::min(by_search_.p_value(), by_seeds_));
    verdict.related = verdict.p_value <= options_.level;
    return verdict;
  }

  [[nodiscard]] match_result result() const {
    const hypothesis& best = search_.best();
    // A lopsided pair is never far ahead of its decoy, but seeds settle which of its clusters is which.
    const bool vouched_for = astray() && lopsided(best.state);
    const auto cautious = astray() && !vouched_for ? chances_near_seeds(best, limits_) : std::nullopt;
    // Graphs may be too small or too plain to be significant, and yet be the same graph.
    const double trust = isomorphic_ || vouched_for || cautious ? 1 : by_search_.trust();
    const pair_chances chances =
        cautious ? *cautious : estimate_chances(best, trust > 0.02, {monitor_, limits_.memory});
    const matching map = decide(best, chances, options_, monitor_);
    match_result result{.rates = report_rates(best.state), .verdict = verdict(), .methods = search_.methods()};
    const answer_writer writer(problem_, classes_, chances.table, trust * chances.soundness);
    writer.write_pairs(map, options_.min_confidence, result);
    writer.write_suspicion(result);
    if (options_.candidates > 0) writer.write_candidates(map, options_.candidates, result);
    const stop_reason failure = search_.starved() ? stop_reason::memory_limit : stop_reason::no_signal;
    result.stopped =
        monitor_.interruption().value_or(result.verdict.related || isomorphic_ ? stop_reason::converged : failure);
    return result;
  }

 private:
  /// Whether the seeds show the graphs to be related and the search barely does.
  [[nodiscard]] bool astray() const {
    const hypothesis& best = search_.best();
    const bool thin = by_search_.p_value() > options_.level ||
                      (problem_.clustered() && best.evidence < 0.4 * static_cast<double>(best.rough_edges));
    return thin && options_.seed_error == 0 && by_seeds_ <= options_.level && !isomorphic_ &&
           options_.objective == match_objective::likelihood;
  }

  const match_options& options_;
  run_monitor monitor_;
  run_monitor search_monitor_;
  stage_limits limits_;
  match_problem problem_;
  cascade search_;
  symmetry classes_;
  bool isomorphic_ = false;
  significance by_search_;
  double by_seeds_ = 1;  // A p-value.
};

inline match_result run_match(const compact_graph& a, const compact_graph& b, const match_options& options,
                              match_extent extent) {
  const match_run run(a, b, options);
  if (extent == match_extent::verdict) return {.verdict = run.verdict()};
  match_result result = run.result();
  result.common_edges = common_edges(a, b, result.map);
  return result;
}

}  // namespace swanmatch::detail
