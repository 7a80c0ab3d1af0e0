#pragma once
/// \file
/// `match` and `test_correlation`: two graphs in, and no parameters.

#include <algorithm>
#include <swanmatch/detail/memory.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/match/answer.hpp>
#include <swanmatch/match/cascade.hpp>
#include <swanmatch/match/objective.hpp>
#include <swanmatch/match/options.hpp>
#include <swanmatch/match/result.hpp>
#include <swanmatch/match/verdict.hpp>

namespace swanmatch {

namespace detail {

/// The bytes that every match needs: the renumbered graphs, a few alignments, and each thread's ballot.
inline double base_memory(const compact_graph& a, const compact_graph& b, const match_options& options) {
  const auto vertices = static_cast<double>(a.num_vertices() + b.num_vertices());
  const double per_edge = options.directed || options.weighted ? 64 : 20;
  return vertices * 260 + static_cast<double>(a.num_edges() + b.num_edges()) * per_edge +
         static_cast<double>(options.prior.size()) * 200;
}

/// The matching to return: the most right pairs in expectation, completed.
inline matching decide(const hypothesis& best, const pair_table& marginals, bool keep_pairs,
                       const match_options& options, const run_monitor& monitor) {
  alignment state = best.state;
  if (!keep_pairs) state.reset(likeliest_matching(state.problem(), marginals.list()));
  complete(state, best.evidence > 0 ? 6.0 : 0.05, options.seed, monitor);
  if (options.objective == match_objective::likelihood) return state.map();
  run_control control = options.control;
  if (control.time_limit) *control.time_limit = std::max(0.0, *control.time_limit - monitor.elapsed());
  const std::size_t size = std::max<std::size_t>(state.problem().size(1), 1);
  return maximise_overlap(state, options.objective,
                          control.time_limit ? 1U << 30U : std::clamp<std::size_t>(80'000'000 / size, 20, 6000),
                          control);
}

inline match_result run_match(const compact_graph& a, const compact_graph& b, const match_options& options) {
  const run_monitor monitor(options.control);
  require_probability("the least confidence", options.min_confidence);
  require_probability("the level", options.level);
  const double needed = base_memory(a, b, options);
  require_memory("matching", needed, options.memory_limit);
  const stage_limits limits{monitor, static_cast<double>(memory_budget(options.memory_limit)) - needed};
  const match_problem problem(a, b, options);
  cascade search(problem, options.method, limits);
  const symmetry classes(problem);
  if (!options.start.empty()) search.offer(problem.hide(options.start));
  const auto isomorphism = options.method == match_method::automatic ? classes.isomorphism(monitor) : std::nullopt;
  if (isomorphism) search.offer(*isomorphism);
  search.run();
  const hypothesis& best = search.best();

  match_result result{.methods = search.methods()};
  const double locality = (mean_log_locality(problem.graph(0)) + mean_log_locality(problem.graph(1))) / 2;
  result.verdict.p_value = p_value(search, locality);
  result.verdict.related = result.verdict.p_value <= options.level;
  // Graphs may be too small or too plain to be significant, and yet be the same graph.
  const double trust =
      isomorphism ? 1 : std::clamp(1 - 2 * result.verdict.p_value, 0.0, result.verdict.related ? 1.0 : 0.5);
  const sampling_plan plan =
      trust > 0 ? plan_sampling(best.state, locality, 3e6 * effort_for(problem)) : sampling_plan{.sweeps = 0};
  const pair_table marginals = sample_marginals(best.state, plan, options.seed, monitor);
  const matching map = decide(best, marginals, !best.stage || trust == 0, options, monitor);
  // Noise that follows the clusters can put a wrong partner ahead beyond what any sampling would show.
  const auto& keep = best.state.model().noise.rates().keep;
  const double misfit = 0.25 * (1 - plan.rule.beta) * (1 - std::max(keep[0], keep[1]));
  const answer_writer writer(problem, classes, marginals, trust * (1 - misfit));
  writer.write_pairs(map, options.min_confidence, result);
  writer.write_suspicion(result);
  if (options.candidates > 0) writer.write_candidates(map, options.candidates, result);
  result.common_edges = common_edges(a, b, result.map);
  const noise_rates rates = best.state.measured_rates();
  result.rates = {rates.keep[problem.given_side(0)], rates.keep[problem.given_side(1)],
                  share(problem.size(0) - best.state.map().size(), problem.size(0))};
  result.stopped =
      monitor.interruption().value_or(result.verdict.related ? stop_reason::converged : stop_reason::no_signal);
  return result;
}

}  // namespace detail

/// Finds which vertex of `a` is which of `b`, how sure each pair is, which vertices have no sound partner,
/// and whether the graphs are related at all. The noise is learned. Every vertex of the smaller graph gets
/// a partner unless `min_confidence` or labels that must agree say otherwise.
///
/// Complexity: near-linear in the graphs where a cheap stage succeeds. The costlier stages are tried only
/// up to fixed sizes, so a hopeless pair also ends in bounded time.
/// \throws std::invalid_argument if an option does not fit the graphs, or the memory limit is too low.
template <graph A, graph B>
match_result match(const A& a, const B& b, const match_options& options = {}) {
  const arc_properties wanted{.directed = options.directed, .weighted = options.weighted};
  return detail::with_threads(options.control.threads,
                              [&] { return detail::run_match(to_compact(a, wanted), to_compact(b, wanted), options); });
}

/// Whether two graphs are views of one network, by the evidence of the best matching. The null is that they
/// are independent, each with its own degrees; clustering that they share is allowed for as well.
template <graph A, graph B>
correlation_verdict test_correlation(const A& a, const B& b, const match_options& options = {}) {
  return match(a, b, options).verdict;
}

}  // namespace swanmatch
