#pragma once
/// \file
/// One whole match: search, verdict, sampling, answer.

#include <algorithm>
#include <limits>
#include <optional>
#include <swanmatch/detail/base/memory.hpp>
#include <swanmatch/detail/inference/answer.hpp>
#include <swanmatch/detail/inference/chances.hpp>
#include <swanmatch/detail/inference/halves.hpp>
#include <swanmatch/detail/inference/objective.hpp>

namespace swanmatch::detail {

/// The bytes that every match needs: the renumbered graphs, the terms, a few alignments, and each thread's votes.
inline double base_memory(const compact_graph& a, const compact_graph& b, const match_options& options) {
  constexpr std::size_t per_vertex = 240;
  constexpr std::size_t per_vertex_and_thread = 10;
  constexpr std::size_t per_candidate = 32;
  constexpr std::size_t most_candidates = 1024;  // No vertex has more that are at all likely.
  constexpr std::size_t per_plain_edge = 20;
  constexpr std::size_t per_marked_edge = 80;
  constexpr std::size_t per_prior_pair = 200;
  constexpr std::size_t per_feature = 8;
  const std::size_t each_vertex = per_vertex + per_vertex_and_thread * thread_count() +
                                  per_candidate * std::min(options.candidates, most_candidates);
  const std::size_t each_edge = properties_in_use(a, b, options) == arc_properties{} ? per_plain_edge : per_marked_edge;
  return static_cast<double>((a.num_vertices() + b.num_vertices()) * each_vertex +
                             (a.num_edges() + b.num_edges()) * each_edge + options.prior.size() * per_prior_pair +
                             (options.features.first.values.size() + options.features.second.values.size()) *
                                 per_feature);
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
  constexpr double search_share = 0.25;
  run_control control = options.control;
  if (control.time_limit && options.objective != match_objective::likelihood) *control.time_limit *= search_share;
  return control;
}

/// Runs the search to its end, and tests it. On plain graphs that is done before the costly stages too, so that a time
/// limit which falls within them does not lose it. The likelihood of a rough start is too erratic for that.
inline significance search_and_test(search_run& search, const run_monitor& monitor) {
  search.find();
  if (!search.best().state.model().edges.empty()) search.improve();
  const significance early = test_search(search, 0, monitor);
  const std::size_t tested = search.successes().size();
  search.improve();
  const bool news = search.successes().size() > tested && early.p_value() > decisive_p_value && !monitor.interrupted();
  significance result = news ? test_search(search, tested, monitor) : early;
  // Each of two tests is a chance for a false alarm, so each gets half of the level.
  if (search.best().state.model().edges.empty()) result.against_decoys = std::min(1.0, 2 * result.against_decoys);
  return result;
}

/// The matching with the most right pairs in expectation, completed.
inline alignment decide(const hypothesis& best, const pair_chances& chances, const run_monitor& monitor) {
  constexpr double clear_gain = 6;  // About one common edge.
  alignment state = best.state;
  if (chances.basis != chance_basis::few_samples)
    state.reset(likeliest_matching(state.problem(), chances.table.list()));
  move_rule rule = greedy_rule;
  if (chances.basis == chance_basis::many_samples && best.evidence > 0) rule.least_gain = clear_gain;
  if (chances.basis == chance_basis::mean_field) rule.least_gain = std::numeric_limits<double>::infinity();
  complete(state, rule, state.problem().seed(), monitor);
  return state;
}

/// The retentions are those of the caller's edges, whatever form the search gave them.
inline fitted_rates report_rates(const compact_graph& a, const compact_graph& b, const alignment& state) {
  const match_problem& problem = state.problem();
  const double corrupt = share(problem.size(0) - state.map().size(), problem.size(0));
  const matching sound = problem.numbering().original(state.map());
  const std::size_t common =
      problem.form() == edge_form::given ? state.common_edges() : common_edges(a, b, sound, false);
  return {share(common, edges_among_matched(a, sound.partners())),
          share(common, edges_among_matched(b, sound.preimages())), corrupt};
}

/// Searches and tests when it is made. The pairs and their chances cost more, and are worked out on request.
class match_run {
 public:
  /// The arguments must outlive this.
  match_run(const compact_graph& a, const compact_graph& b, const match_options& options,
            std::optional<std::size_t> first_half = {})
      : graphs_{&a, &b},
        options_(options),
        monitor_(options.control),
        search_monitor_(control_of_search(options)),
        limits_{search_monitor_, spare_memory(a, b, options)},
        problem_(a, b, options, first_half),
        search_(problem_, list_stages(problem_), options.method, limits_),
        classes_(problem_) {
    if (!options.start.empty()) search_.offer(problem_.renumbered(options.start));
    const auto same = options.method == match_method::automatic ? classes_.isomorphism(monitor_) : std::nullopt;
    if (same) search_.offer(*same);
    isomorphic_ = same.has_value();
    by_search_ = search_and_test(search_, search_monitor_);
    if (!options.seeds.empty()) by_seeds_ = p_value_of_seeds(problem_);
  }

  /// With seeds there are two tests, and each gets half of the level.
  [[nodiscard]] correlation_verdict verdict() const {
    const double p_value =
        options_.seeds.empty() ? by_search_.p_value() : std::min(1.0, 2 * std::min(by_search_.p_value(), by_seeds_));
    return {.p_value = p_value, .related = p_value <= options_.level};
  }

  [[nodiscard]] match_result result() const {
    const hypothesis& best = search_.best();
    const pair_chances chances = estimate();
    const matching map = finish(decide(best, chances, monitor_));
    match_result result{.used = problem_.used(),
                        .rates = report_rates(*graphs_[0], *graphs_[1], best.state),
                        .verdict = verdict(),
                        .methods = search_.methods()};
    if (result.used.layered)
      result.layers = best.state.model().edges.corresponding_layers(problem_.numbering().given_side(0));
    const answer_writer writer(problem_, classes_, chances.table, chances.trust);
    writer.write_pairs(map, options_.min_confidence, result);
    writer.write_suspicion(result);
    if (options_.candidates > 0) writer.write_candidates(map, options_.candidates, result);
    const stop_reason failure = search_.starved() ? stop_reason::memory_limit : stop_reason::no_signal;
    result.stopped =
        monitor_.interruption().value_or(result.verdict.related || isomorphic_ ? stop_reason::converged : failure);
    return result;
  }

 private:
  [[nodiscard]] pair_chances estimate() const {
    const stage_limits limits{monitor_, limits_.memory};
    const bool seeds_suffice =
        options_.seed_error == 0 && by_seeds_ <= options_.level && options_.objective == match_objective::likelihood;
    // Graphs may be too small or too plain to be significant, and yet be the same graph.
    pair_chances chances = isomorphic_
                               ? chances_near_best(search_.best(), 1, limits)
                               : estimate_chances(search_.best(), by_search_, seeds_suffice, options_.level, limits);
    if (problem_.mirrored()) chances.table = symmetrised(problem_, chances.table);
    return chances;
  }

  /// Pursues the user's objective. Where nothing at all speaks for any pair, conserving edges is the best that is left.
  [[nodiscard]] matching finish(const alignment& state) const {
    const bool aimless =
        by_search_.bound >= 1 && !isomorphic_ && !problem_.first_guess().vertices.informed && options_.start.empty();
    if (options_.objective == match_objective::likelihood && !aimless) return state.map();
    run_control control = options_.control;
    if (control.time_limit) *control.time_limit = std::max(0.0, *control.time_limit - monitor_.elapsed());
    return maximise_overlap(graphs_, state, options_.objective, control);
  }

  both<const compact_graph*> graphs_;
  const match_options& options_;
  run_monitor monitor_;
  run_monitor search_monitor_;
  stage_limits limits_;
  match_problem problem_;
  search_run search_;
  symmetry classes_;
  bool isomorphic_ = false;
  significance by_search_;
  double by_seeds_ = 1;  // A p-value.
};

inline match_result run_match(const compact_graph& a, const compact_graph& b, const match_options& options,
                              match_extent extent) {
  std::optional<joined_halves> halves;
  if (!options.between.first_to_second.empty() || !options.between.second_to_first.empty())
    halves.emplace(a, b, options);
  const match_run run = halves ? match_run(halves->whole(), halves->whole(), halves->options(), a.num_vertices())
                               : match_run(a, b, options);
  if (extent == match_extent::verdict) return {.verdict = run.verdict()};
  match_result result = halves ? halves->split(run.result()) : run.result();
  result.common_edges = common_edges(a, b, result.map, result.used.directed);
  return result;
}

}  // namespace swanmatch::detail
