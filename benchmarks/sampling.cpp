#include <benchmark/benchmark.h>

#include <cstddef>
#include <swanmatch/models/erdos_renyi.hpp>

namespace {

void sample_correlated_pair(benchmark::State& state) {
  const auto model = swanmatch::correlated_er::with_mean_degree(static_cast<std::size_t>(state.range(0)), 10, 0.8);
  while (state.KeepRunning()) benchmark::DoNotOptimize(swanmatch::sample_correlated(model));
}
BENCHMARK(sample_correlated_pair)->Arg(100'000)->Arg(1'000'000)->Unit(benchmark::kMillisecond)->UseRealTime();

}  // namespace
