#pragma once
/// \file
/// The stages of `match`, each with its cost. Rates of work were measured on one core with 256-bit vectors.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <swanmatch/detail/inference/schedule.hpp>
#include <swanmatch/detail/search/dense/planted_hubs.hpp>
#include <swanmatch/detail/search/starts.hpp>
#include <vector>

namespace swanmatch::detail {

/// Which terms a stage starts with. It is always judged by all of them.
enum class first_terms : std::uint8_t {
  all,
  without_numbers,  ///< Without the prior and the features, so that noise in them cannot mislead it.
  edges_alone,      ///< Nor with what the edges carry.
};

/// A way to a rough matching.
struct stage {
  match_method method = match_method::automatic;
  stage_terms terms{};
  std::function<void(proposal&, const stage_limits&)> propose;
  first_terms start = first_terms::without_numbers;
};

/// A smooth step, from 0 well below `knee` to 1 well above it.
inline double beyond(double value, double knee) {
  const double power = std::pow(value / knee, 4);
  return power / (1 + power);
}

/// What the costs and prospects of the stages depend on.
struct problem_measures {
  const match_problem& problem;
  double vertices = static_cast<double>(problem.size(1));
  double pairs = static_cast<double>(problem.size(0)) * vertices;
  double edges = static_cast<double>(problem.graph(0).num_edges() + problem.graph(1).num_edges()) / 2;
  const noise_model& noise = problem.first_guess().noise;
  double low_degree = std::min(noise.mean_degree(0), noise.mean_degree(1));
  double degree = std::sqrt(noise.mean_degree(0) * noise.mean_degree(1));
  const matrix_evidence* matrices = problem.first_guess().edges.matrices();

  /// From 0 if degrees vary as in a random graph, to 1 where the propensities vary by more than a third.
  [[nodiscard]] double hubs() const { return beyond(1 / noise.shape(), 0.1); }

  /// From 0 to 1 where they vary by more than two thirds, as under a power law.
  [[nodiscard]] double heavy_tail() const { return beyond(1 / noise.shape(), 0.45); }

  [[nodiscard]] double clusters() const { return beyond(problem.locality(), match_problem::least_locality); }

  /// Whether degrees vary less than chance would have them, which gives most stages nothing to start from.
  [[nodiscard]] bool regular() const {
    constexpr double deviations = 1.5;  // The largest degree of even a small random graph lies further out.
    return static_cast<double>(problem.graph(1).degree(0)) <
           noise.mean_degree(1) + deviations * std::sqrt(noise.mean_degree(1));
  }
};

/// The powers by which stages flatten the matrices of dense graphs. No one of them suits all.
inline constexpr std::array flattenings{0.5, 1.0, 0.25};

/// The work that may go into improving on a matching that is found: a few seconds.
inline constexpr double improvement_budget = 4e9;

/// No stage is thought more hopeless than this, so that on small graphs they all run.
inline constexpr double least_prospects = 0.02;

/// Seeds, priors, labels and features. Witnesses spread them fastest, first at the retention that the seeds show and
/// then expecting far more noise; but where there are both hubs and clusters they commit to wrong pairs.
inline void add_knowledge_stages(const problem_measures& in, std::vector<stage>& stages) {
  constexpr double work_per_edge = 10;  // To find out that it fails. The polish that follows a success is always due.
  constexpr double soft_work_per_edge = 200;
  constexpr double low_retention = 0.48;  // Below what any search without seeds can reach.
  constexpr double second_try = 10000;    // Work for each edge, since it runs lazy beliefs until they stall.
  if (!in.problem.first_guess().vertices.informed) return;
  const double misleading = in.hubs() * in.clusters();
  const auto add = [&](match_method method, stage_terms terms, decltype(stage::propose) propose) {
    stages.push_back({method, terms, std::move(propose), first_terms::all});
  };
  const auto by_witnesses = [](proposal& out, const stage_limits& limits) {
    start_from_knowledge(out.state, retention_of_seeds(out.state), limits);
  };
  add(match_method::mean_field, {.work = soft_work_per_edge * in.edges, .prospects = misleading},
      start_softly_from_knowledge);
  add(match_method::lazy, {.work = work_per_edge * in.edges, .prospects = 1 - misleading}, by_witnesses);
  add(match_method::lazy, {.work = second_try * in.edges},
      [](proposal& out, const stage_limits& limits) { start_from_knowledge(out.state, low_retention, limits); });
}

/// Larger trees, of more vertices, tell apart noisier graphs. They gain little where degrees are small.
inline void add_profile_stages(const problem_measures& in, std::vector<stage>& stages) {
  constexpr double work_per_product = 0.1;
  constexpr double work_per_edge_and_tree = 1;
  constexpr double work_on_matrices = 10000;  // For each pair of vertices: every vertex is a witness of every other.
  struct rung {
    profile_settings settings;
    double prospects;
  };
  const std::array rungs{rung{{.tree_edges = 6, .rows = 1024, .correlation = 0.9}, 1},
                         rung{{.tree_edges = 7, .rows = 2048, .correlation = 0.85}, beyond(in.low_degree, 8) / 2},
                         rung{{.tree_edges = 8, .rows = 8192, .correlation = 0.8}, beyond(in.low_degree, 16) / 4}};
  for (const rung& each :
       std::span(rungs).first(in.matrices == nullptr ? rungs.size() : 1)) {  // Complete graphs have no trees.
    const double trees = each.settings.tree_count();
    const double rows = std::min(static_cast<double>(each.settings.rows), in.vertices);
    const double products = trees * (4 * in.vertices * trees + 2 * rows * rows);  // To whiten, and to compare.
    const stage_terms terms{.work = in.matrices != nullptr
                                        ? work_on_matrices * in.pairs
                                        : work_per_product * products + work_per_edge_and_tree * trees * in.edges,
                            .memory = sizeof(float) * trees * (in.vertices + 3 * rows),
                            .prospects = each.prospects};
    stages.push_back(
        {match_method::profiles, terms, [settings = each.settings](proposal& out, const stage_limits& limits) {
           start_from_profiles(out.state, settings, limits);
         }});
  }
}

/// Each try expects more noise, and may work four times as long. A right pair must stand out among n, so the pairs
/// of high degree to try grow slowly with n. With less memory than it could use, it keeps fewer pairs.
inline void add_tree_stages(const problem_measures& in, std::vector<stage>& stages) {
  constexpr double entries_per_vertex = 1e5;
  constexpr double most_entries = 1e8;          // At effort 1. The search costs the same however large the graphs are.
  constexpr double work_per_entry = 1.5;        // On average half of them are needed.
  constexpr double work_of_false_start = 1000;  // For each edge. Hubs let a wrong tree spread far.
  constexpr double roots = 12;                  // Times n^¼, and this power of the effort:
  constexpr double roots_power = 0.4;
  constexpr double largest_degree = 20;         // A node costs its square.
  const int retries = in.hubs() < 0.5 ? 6 : 1;  // With hubs a lucky wrong tree is seldom the obstacle.
  struct rung {
    double retention;
    double effort;
    int tries;
    double prospects;  // In a small graph a long search runs into cycles, and two first tries differ little.
  };
  for (const rung& each : {rung{0.78, 1, 1, beyond(in.vertices, 20000)}, rung{0.75, 1, 1, 0.99},
                           rung{0.7, 4, retries, beyond(in.vertices, 1000) * (1 - in.heavy_tail() / 4) / 2},
                           rung{0.69, 16, retries, beyond(in.vertices, 4000) * (1 - in.heavy_tail()) / 2}}) {
    const tree_settings settings{
        each.retention,
        static_cast<std::size_t>(roots * std::pow(in.vertices, 0.25) * std::pow(each.effort, roots_power)),
        each.effort * std::min(most_entries, entries_per_vertex * in.vertices), each.tries};
    const stage_terms terms{.work = work_per_entry * settings.work + work_of_false_start * in.hubs() * in.edges,
                            .prospects = each.prospects * (1 - beyond(in.low_degree, largest_degree))};
    stages.push_back({match_method::lazy, terms, [settings](proposal& out, const stage_limits& limits) {
                        start_from_trees(out.state, settings, limits);
                      }});
  }
}

/// Message passing is exact in the limit of large degree, and without hubs. An adversary that adds many edges to a few
/// vertices can plant a matching that fits better than the truth; where there are signs of one, this stage binds.
inline void add_dense_stages(const problem_measures& in, std::vector<stage>& stages) {
  const double usual_sweeps = in.matrices != nullptr ? 8 : 20;
  constexpr double work_per_pair = 12;
  constexpr double work_per_addition = 0.15;
  constexpr double least_degree = 15;
  const auto channels = static_cast<double>(dense_search::channel_count(in.problem.first_guess().edges));
  const double additions = in.matrices != nullptr ? in.vertices / 2 : 2 * in.degree;
  stage_terms terms{.work = usual_sweeps * channels * in.pairs * (work_per_pair + work_per_addition * additions),
                    .memory = dense_search::memory(in.problem),
                    .prospects = beyond(in.low_degree, least_degree) * (1 - in.heavy_tail()),
                    .exhaustive = in.matrices != nullptr};
  const auto add = [&](const dense_settings& settings) {
    stages.push_back({match_method::dense, terms,
                      [settings, cheap = terms.work <= improvement_budget](proposal& out, const stage_limits& limits) {
                        start_densely(out, settings, cheap, limits);
                      }});
  };
  if (in.matrices != nullptr) {
    terms.prospects = 1;
    for (const double power : flattenings) add({.power = power});
    return;
  }
  add({});
  if (in.problem.first_guess().vertices.informed ||
      !(has_planted_hubs(in.problem.graph(0)) || has_planted_hubs(in.problem.graph(1))))
    return;
  terms.prospects = 1;
  terms.binding = true;
  stages.push_back(
      {match_method::dense, terms, [](proposal& out, const stage_limits& limits) { start_against_hubs(out, limits); }});
}

/// The mean field starts from what tells vertices apart at a glance: hubs, clusters, or what the edges carry. On dense
/// graphs it has many optima, so it is tried at several flattenings, and from random starts.
inline void add_mean_field_stages(const problem_measures& in, std::vector<stage>& stages) {
  constexpr double work_per_term = 0.08;
  constexpr double terms_to_spend = 1e10;  // Slower cooling is better, as far as it goes unnoticed.
  constexpr both<double> sweep_bounds{20, 80};
  constexpr double least_degree = 4;
  const double terms = mean_field::terms(in.problem);
  cooling plan{.sweeps = static_cast<int>(std::clamp(terms_to_spend / terms, sweep_bounds[0], sweep_bounds[1]))};
  const double start = in.problem.first_guess().edges.empty() ? std::max(in.hubs(), in.clusters()) : 1;
  const auto add = [&](double prospects, field_start how) {
    const stage_terms stated{.work = work_per_term * plan.sweeps * terms,
                             .memory = mean_field::memory(in.problem),
                             .prospects = prospects,
                             .exhaustive = true};
    stages.push_back(
        {match_method::mean_field, stated,
         [plan, how, seed = mix(in.problem.seed(), stages.size())](proposal& out, const stage_limits& limits) {
           start_from_mean_field(out, plan, how, seed, limits);
         }});
  };
  if (in.matrices == nullptr) {
    add(start * beyond(in.degree, least_degree), field_start::summaries);
    return;
  }
  constexpr std::size_t restarts = 60;  // The budget ends them sooner on all but small graphs.
  constexpr std::array starts{field_start::random, field_start::random, field_start::elsewhere, field_start::midway,
                              field_start::reheated};
  plan = {.sweeps = 40, .start = 0.03, .finish = 0.3};  // Beliefs on flat matrices set near β = 1/4.
  for (std::size_t k = 0; k < flattenings.size() + restarts; ++k) {
    plan.power = flattenings[k % flattenings.size()];
    add(1, k < flattenings.size() ? field_start::summaries : starts[(k - flattenings.size()) % starts.size()]);
  }
}

/// Belief propagation on all pairs of edges is the strongest stage on sparse graphs. At large degrees the mean field
/// does as well, and in clusters, where evidence is counted twice, at half those degrees. On regular graphs the short
/// cycles stand in for degrees. Near the threshold of random graphs the beliefs take long to sharpen, and do so only if
/// they expect about the right noise.
inline void add_edge_pair_stages(const problem_measures& in, std::vector<stage>& stages) {
  constexpr double work_per_term = 1.3;
  constexpr double usual_sweeps = 20;
  constexpr double terms_to_spend = 3e10;
  constexpr double most_sweeps = 30;  // Times one more than the patience.
  constexpr double mean_field_degree = 16;
  const double terms = edge_pair_beliefs::terms(in.problem);
  const double outdone =
      std::max(in.hubs(), in.clusters()) * beyond(in.degree, mean_field_degree / (1 + in.clusters()));
  const auto add = [&](const edge_pair_settings& settings, double prospects) {
    const int sweeps =
        static_cast<int>(std::clamp(terms_to_spend / terms, usual_sweeps, most_sweeps * (1 + settings.patience)));
    stages.push_back({match_method::edge_pairs,
                      {.work = work_per_term * usual_sweeps * settings.patience * terms,
                       .memory = edge_pair_beliefs::memory(in.problem),
                       .prospects = in.matrices != nullptr ? 0 : prospects,
                       .exhaustive = !settings.with_cycles && settings.patience == 1},
                      [settings, sweeps](proposal& out, const stage_limits& limits) {
                        start_from_edge_pairs(out, settings, sweeps, limits);
                      }});
  };
  if (in.problem.first_guess().edges.empty()) add({.with_cycles = true}, in.regular() ? 1 : 0);
  add({}, 1 - outdone);
  add({.retention = 0.7, .patience = 4}, in.regular() ? 0 : (1 - in.hubs()) * (1 - in.clusters()));
}

/// All the stages for a problem. Where the edges carry marks that may be noise, each is also tried without them.
inline std::vector<stage> list_stages(const match_problem& problem) {
  constexpr double marks_mislead = 0.2;  // The chance that they are noise.
  const problem_measures measures{problem};
  std::vector<stage> stages;
  if (problem.fewer_edges() == 0) return stages;
  for (const auto add : {add_knowledge_stages, add_profile_stages, add_tree_stages, add_dense_stages,
                         add_mean_field_stages, add_edge_pair_stages})
    add(measures, stages);
  for (std::size_t k = 0, count = problem.first_guess().edges.arcs() == nullptr ? 0 : stages.size(); k < count; ++k) {
    if (stages[k].start == first_terms::all || stages[k].terms.binding) continue;
    stage plain = stages[k];
    plain.start = first_terms::edges_alone;
    plain.terms.prospects *= marks_mislead;
    stages.push_back(std::move(plain));
  }
  for (stage& each : stages) each.terms.prospects = std::max(each.terms.prospects, least_prospects);
  return stages;
}

/// How much the search may cost.
inline schedule::limits search_limits(const match_problem& problem, double memory) {
  constexpr double per_edge = 2e6;         // Small graphs are expected to take no noticeable time,
  constexpr double patience = 4e10;        // larger ones up to about a minute,
  constexpr double per_edge_beyond = 2e4;  // and the largest a multiple of the time that reading them takes.
  constexpr double spare_edges = 100;      // The smallest graphs pay for the fixed costs of a stage.
  const double edges = problem_measures{problem}.edges + spare_edges;
  const double allowance = std::min(per_edge * edges, patience + per_edge_beyond * edges);
  return {.allowance = allowance, .budget = std::min(allowance, improvement_budget), .memory = memory};
}

}  // namespace swanmatch::detail
