#include <benchmark/benchmark.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <swanmatch/methods/black_swans.hpp>
#include <swanmatch/methods/family_swans.hpp>
#include <swanmatch/models/seeds.hpp>
#include <swanmatch/patterns/families.hpp>

namespace recovery_benchmarks {
namespace {

using namespace swanmatch;

/// Mean degree 20, retention 0.8, and 1 % seeds, of which a fifth are wrong.
struct seeded_pair : graph_pair<> {
  matching seeds;

  seeded_pair(std::int64_t size, seed_errors errors)
      : graph_pair(sample_correlated(correlated_er::with_mean_degree(static_cast<std::size_t>(size), 20, 0.8))),
        seeds(sample_seeds(first, second, truth,
                           {.right = truth.size() / 125, .wrong = truth.size() / 500, .errors = errors})) {}
};

void boosting(benchmark::State& state, seed_errors errors) {
  const seeded_pair pair(state.range(0), errors);
  boosting_result result;
  while (state.KeepRunning()) result = boost_matching(pair.first, pair.second, pair.seeds);
  state.counters["accuracy"] = accuracy(result.map, pair.truth);
  state.counters["seeds_changed"] = static_cast<double>(result.seeds_changed);
}
BENCHMARK_CAPTURE(boosting, scattered, seed_errors::scattered)
    ->Arg(100'000)
    ->Arg(1'000'000)
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();
BENCHMARK_CAPTURE(boosting, coherent, seed_errors::coherent)
    ->Arg(10'000)
    ->Arg(100'000)
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();

void percolation(benchmark::State& state) {
  const seeded_pair pair(state.range(0), seed_errors::scattered);
  percolation_result result;
  while (state.KeepRunning()) result = percolate(pair.first, pair.second, pair.seeds);
  state.counters["accuracy"] = accuracy(result.map, pair.truth);
}
BENCHMARK(percolation)->Arg(10'000)->Arg(100'000)->Unit(benchmark::kMillisecond)->UseRealTime();

void seed_sampling(benchmark::State& state) {
  const seeded_pair pair(state.range(0), seed_errors::scattered);
  const seed_options options{.right = pair.seeds.size(), .wrong = pair.seeds.size(), .errors = seed_errors::coherent};
  while (state.KeepRunning()) benchmark::DoNotOptimize(sample_seeds(pair.first, pair.second, pair.truth, options));
}
BENCHMARK(seed_sampling)->Arg(10'000)->Arg(100'000)->Unit(benchmark::kMillisecond)->UseRealTime();

void chance_check(benchmark::State& state) {
  const seeded_pair pair(state.range(0), seed_errors::scattered);
  while (state.KeepRunning()) benchmark::DoNotOptimize(beyond_chance(pair.first, pair.second, pair.truth));
}
BENCHMARK(chance_check)->Arg(10'000)->Arg(100'000)->Unit(benchmark::kMillisecond)->UseRealTime();

void count_swans(benchmark::State& state, const swan_result& result, const matching& truth) {
  state.counters["seeds"] = static_cast<double>(result.seeds.size());
  state.counters["seed_precision"] = precision(result.seeds, truth);
  state.counters["accuracy"] = accuracy(result.map, truth);
}

void black_swans(benchmark::State& state) {
  const auto pair =
      sample_correlated(correlated_er::with_mean_degree(static_cast<std::size_t>(state.range(0)), 10, 0.95));
  swan_result result;
  while (state.KeepRunning()) result = recover_by_swans(pair.first, pair.second);
  count_swans(state, result, pair.truth);
}
BENCHMARK(black_swans)->Arg(2'000)->Arg(20'000)->Unit(benchmark::kMillisecond)->UseRealTime();

/// Subdivided cubic graphs, at the density where a member has a fifth of a copy.
void family_swans(benchmark::State& state) {
  const auto family = subdivided_cubic_family(11, 8).take(300);
  const auto n = static_cast<double>(state.range(0));
  const auto pair =
      sample_correlated({static_cast<std::size_t>(n), std::pow(0.2 / std::pow(n - 5, 11), 1.0 / 15), 0.99});
  swan_result result;
  while (state.KeepRunning()) result = recover_by_family(pair.first, pair.second, family);
  count_swans(state, result, pair.truth);
}
BENCHMARK(family_swans)->Arg(100)->Arg(1'000)->Unit(benchmark::kMillisecond)->UseRealTime();

}  // namespace
}  // namespace recovery_benchmarks
