#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <swanmatch/detail/search/dense/message_passing.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/adversary_rules.hpp>
#include <swanmatch/models/erdos_renyi.hpp>

#include "common.hpp"

namespace corruption_benchmarks {

using namespace swanmatch;
using namespace benchmark_support;

/// The counter is the size of the result: a clique or a decoy has edges in the square of the vertices.
template <class Rule>
void adversary(benchmark::State& state, const Rule& rule) {
  const std::size_t size = argument(state);
  const auto pair = sample_correlated(correlated_er::with_mean_degree(size, 10, 0.9));
  const corruption_options budget{.corrupt_fraction = 0.2, .first_share = 0.5};
  while (state.KeepRunning()) {
    const auto bad = corrupt(pair.first, pair.second, budget, rule);
    state.counters["edges"] = static_cast<double>(bad.first.num_edges() + bad.second.num_edges());
  }
}
BENCHMARK_CAPTURE(adversary, weak, weak_adversary{})->Arg(100'000)->Arg(1'000'000)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(adversary, shuffle, shuffle_adversary{})->Arg(10'000)->Arg(100'000)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(adversary, hub, hub_adversary{})->Arg(10'000)->Arg(100'000)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(adversary, clone, clone_adversary{})->Arg(10'000)->Arg(100'000)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(adversary, clique, clique_adversary{})->Arg(1000)->Arg(10'000)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(adversary, decoy, decoy_adversary{})->Arg(1000)->Arg(10'000)->Apply(in_milliseconds);

void sanitize_graph(benchmark::State& state) {
  const auto g = sparse_graph(argument(state), 10);
  while (state.KeepRunning()) benchmark::DoNotOptimize(sanitize(g));
}
BENCHMARK(sanitize_graph)->Arg(100'000)->Arg(1'000'000)->Apply(in_milliseconds);

/// The engine alone, at mean degree 80 and correlation 0.75.
void dense_engine(benchmark::State& state) {
  const std::size_t size = argument(state);
  const auto pair = sample_correlated(correlated_er::with_correlation(size, 80 / static_cast<double>(size), 0.75));
  const detail::match_problem problem(pair.first, pair.second, {});
  const detail::alignment blank(problem, problem.first_guess());
  const detail::run_monitor monitor;
  while (state.KeepRunning()) {
    detail::dense_search search(blank, {}, monitor);
    search.run();
    state.counters["accuracy"] = accuracy(problem.numbering().original(search.spread()), pair.truth);
    state.counters["sweeps"] = search.sweeps();
  }
}
BENCHMARK(dense_engine)->Arg(400)->Arg(4000)->Apply(in_milliseconds);

/// One setting of the table in docs/corruption.md.
struct setting {
  correlated_er model;
  corruption_options budget{};
  std::function<void(graph_editor&, graph_editor&, std::mt19937_64&)> rule{};  // Empty for Algorithm 2.
  double goal = 0.95;  // The share of the clean pairs that a solved trial has right.
  run_control control{};
};

/// The precision and recall with which `suspicion` finds the vertices without a partner, whichever is less.
double detection(std::span<const double> suspicion, std::span<const vertex> clean_partners) {
  std::size_t flagged = 0;
  std::size_t unsound = 0;
  std::size_t both = 0;
  for (std::size_t v = 0; v < suspicion.size(); ++v) {
    flagged += suspicion[v] > 0.5 ? 1 : 0;
    unsound += clean_partners[v] == unmatched ? 1 : 0;
    both += suspicion[v] > 0.5 && clean_partners[v] == unmatched ? 1 : 0;
  }
  return flagged + unsound == 0 ? 1 : detail::share(both, std::max(flagged, unsound));
}

/// `match` with default options on a fresh pair in each iteration. `solved` counts the trials that meet the
/// goal, and `detected` those in which both graphs' suspects have a precision and a recall of 0.99.
void robust_match(benchmark::State& state, const setting& row) {
  std::uint64_t seed = 1000;
  double solved = 0;
  double detected = 0;
  double timed_out = 0;
  while (state.KeepRunning()) {
    state.PauseTiming();
    const auto pair = sample_correlated(row.model, ++seed);
    corruption_options budget = row.budget;
    budget.seed = seed;
    const auto bad = corrupt(pair.first, pair.second, budget, row.rule ? row.rule : decoy_adversary{pair.truth});
    const matching clean = bad.clean_pairs(pair.truth);
    state.ResumeTiming();
    const match_result result = match(bad.first, bad.second, {.control = row.control});
    timed_out += result.stopped == stop_reason::time_limit ? 1 : 0;
    solved += accuracy(result.map, bad.untargeted_pairs(pair.truth)) >= row.goal ? 1 : 0;
    const double least = std::min(detection(result.first_suspicion, clean.partners()),
                                  detection(result.second_suspicion, clean.preimages()));
    detected += least >= 0.99 ? 1 : 0;
  }
  state.counters["solved"] = solved;
  state.counters["detected"] = detected;
  if (row.control.time_limit) state.counters["timed_out"] = timed_out;
}

setting noisy(double correlation) {
  return {.model = correlated_er::with_correlation(500, 0.16, correlation), .goal = 1};
}

setting weak(double retention, double fraction, double first_share) {
  return {{1000, 0.1, retention}, {fraction, first_share}, weak_adversary{}, 0.995};
}

/// For the suite's default run, which leaves the rows named slow_* out.
setting hurried(setting row) {
  row.control.time_limit = 3;
  return row;
}

template <class Rule>
setting strong(double first_share) {
  return {{1000, 0.1, 0.9}, {0.1, first_share}, Rule{}};
}

setting decoy(double edge_probability, double retention, double fraction) {
  return {{1000, edge_probability, retention}, {fraction, 0.5}};
}

void two_trials(benchmark::internal::Benchmark* family) { family->Iterations(2)->Apply(in_milliseconds); }
void ten_trials(benchmark::internal::Benchmark* family) { family->Iterations(10)->Apply(in_milliseconds); }

BENCHMARK_CAPTURE(robust_match, correlation_70, noisy(0.70))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, correlation_65, noisy(0.65))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, weak_s100_g25_one, weak(1, 0.25, 1))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, weak_s100_g25_both, weak(1, 0.25, 0.5))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, weak_s100_g40_one, hurried(weak(1, 0.4, 1)))->Apply(two_trials);
BENCHMARK_CAPTURE(robust_match, weak_s100_g40_both, hurried(weak(1, 0.4, 0.5)))->Apply(two_trials);
BENCHMARK_CAPTURE(robust_match, slow_weak_s100_g40_one, weak(1, 0.4, 1))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, slow_weak_s100_g40_both, weak(1, 0.4, 0.5))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, weak_s90_g15_one, weak(0.9, 0.15, 1))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, weak_s90_g15_both, weak(0.9, 0.15, 0.5))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, hub_one, strong<hub_adversary>(1))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, hub_both, strong<hub_adversary>(0.5))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, clique_one, strong<clique_adversary>(1))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, clique_both, strong<clique_adversary>(0.5))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, clone_one, strong<clone_adversary>(1))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, clone_both, strong<clone_adversary>(0.5))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, decoy, decoy(0.1, 0.9, 0.1))->Apply(ten_trials);
BENCHMARK_CAPTURE(robust_match, decoy_beats_truth, decoy(0.02, 1, 0.2))->Apply(ten_trials);

}  // namespace corruption_benchmarks
