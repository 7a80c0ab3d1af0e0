// `match` with its defaults, and its kernels. The counter "right" is the accuracy.

#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <support/random_graphs.hpp>
#include <swanmatch/detail/search/belief/edge_pairs.hpp>
#include <swanmatch/detail/search/belief/mean_field.hpp>
#include <swanmatch/detail/search/profile_pairs.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/noise.hpp>

#include "common.hpp"

namespace matching_benchmarks {

using namespace swanmatch;
using benchmark_support::in_milliseconds;

/// The arguments are vertices, mean degree, and retention in per cent.
graph_pair<> sample(const benchmark::State& state) {
  return sample_correlated(correlated_er::with_mean_degree(static_cast<std::size_t>(state.range(0)),
                                                           static_cast<double>(state.range(1)),
                                                           static_cast<double>(state.range(2)) / 100));
}

void time_match(benchmark::State& state, const graph_pair<>& pair, const match_options& options = {}) {
  while (state.KeepRunning()) {
    state.counters["right"] =
        accuracy(pair.first, pair.second, match(pair.first, pair.second, options).map, pair.truth);
  }
}

void match_erdos_renyi(benchmark::State& state) { time_match(state, sample(state)); }
BENCHMARK(match_erdos_renyi)
    ->Args({1000, 10, 95})
    ->Args({10'000, 10, 70})
    ->Args({100'000, 10, 80})
    ->Args({100'000, 4, 80})
    ->Args({20'000, 30, 85})
    ->Args({20'000, 100, 85})
    ->Apply(in_milliseconds);

void match_by_method(benchmark::State& state, match_method method) {
  time_match(state, sample(state), {.method = method});
}
BENCHMARK_CAPTURE(match_by_method, profiles, match_method::profiles)
    ->Args({2000, 10, 95})
    ->Args({20'000, 10, 95})
    ->Apply(in_milliseconds);
BENCHMARK_CAPTURE(match_by_method, lazy, match_method::lazy)
    ->Args({5000, 10, 80})
    ->Args({50'000, 10, 80})
    ->Apply(in_milliseconds);
BENCHMARK_CAPTURE(match_by_method, edge_pairs, match_method::edge_pairs)
    ->Args({100, 4, 80})
    ->Args({1000, 4, 80})
    ->Apply(in_milliseconds);

void match_from_seeds(benchmark::State& state) {
  const auto pair = sample(state);
  auto seeds = pair.truth.pairs();
  seeds.resize(seeds.size() / 100);
  time_match(state, pair, {.seeds = seeds});
}
BENCHMARK(match_from_seeds)->Args({10'000, 10, 50})->Args({100'000, 10, 50})->Apply(in_milliseconds);

void match_power_law(benchmark::State& state) {
  time_match(state,
             noisy_copy(support::preferential_attachment(static_cast<vertex>(state.range(0)), 5, 0), {.drop = 0.1}));
}
BENCHMARK(match_power_law)->Arg(10'000)->Arg(100'000)->Apply(in_milliseconds);

void edge_pair_sweep(benchmark::State& state) {
  const auto pair = sample(state);
  const detail::match_problem problem(pair.first, pair.second, {});
  const detail::alignment blank(problem, problem.first_guess());
  const detail::residual rest(blank);
  detail::edge_pair_beliefs beliefs(rest);
  while (state.KeepRunning()) beliefs.sweep(detail::run_monitor());
  const auto terms = static_cast<double>(4 * pair.first.num_edges() * pair.second.num_edges());
  state.counters["edge_pairs"] = benchmark::Counter(terms, benchmark::Counter::kIsIterationInvariantRate);
}
BENCHMARK(edge_pair_sweep)->Args({100, 10, 80})->Args({1000, 10, 80})->Apply(in_milliseconds);

/// Ten sweeps.
void mean_field_sweeps(benchmark::State& state) {
  const auto pair = sample(state);
  const detail::match_problem problem(pair.first, pair.second, {});
  const detail::alignment blank(problem, problem.first_guess());
  while (state.KeepRunning())
    benchmark::DoNotOptimize(detail::mean_field(blank).cool({.sweeps = 10}, detail::run_monitor()));
}
BENCHMARK(mean_field_sweeps)->Args({200, 20, 80})->Args({2000, 20, 80})->Apply(in_milliseconds);

/// Three passes take 31 operations for each entry, counting a reciprocal as one.
void kernel_neighborhood_sum(benchmark::State& state) {
  const auto size = static_cast<std::size_t>(state.range(0));
  detail::neighborhood_sum sum;
  sum.resize(size, size);
  std::fill_n(sum.weights(0), size * size, detail::broadcast(1));
  while (state.KeepRunning()) {
    sum.solve(detail::broadcast(5), 3);
    benchmark::DoNotOptimize(sum);
  }
  const auto operations = static_cast<double>(31 * size * size * detail::packet_size);
  state.counters["flops"] = benchmark::Counter(operations, benchmark::Counter::kIsIterationInvariantRate);
}
BENCHMARK(kernel_neighborhood_sum)->Arg(10)->Arg(32)->UseRealTime();

/// 2,048 by 4,096 dot products of the 86 profiles of trees with up to seven edges.
void kernel_profile_comparison(benchmark::State& state) {
  const auto pair = sample(state);
  const detail::profile_comparison comparison(detail::match_problem(pair.first, pair.second, {}), {7, 2048, 0.85});
  while (state.KeepRunning())
    benchmark::DoNotOptimize(detail::with_threads(1, [&] { return comparison.best_pairs(); }));
  state.counters["flops"] = benchmark::Counter(2.0 * 2048 * 4096 * 86, benchmark::Counter::kIsIterationInvariantRate);
}
BENCHMARK(kernel_profile_comparison)->Args({5000, 30, 85})->Apply(in_milliseconds);

}  // namespace matching_benchmarks
