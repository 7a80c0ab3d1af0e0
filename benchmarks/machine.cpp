// What this machine can do at best. The suite compares each benchmark named kernel_* with these, by its bytes per
// second or by its counter "flops", on one thread unless its counter "cores" says otherwise.

#include <benchmark/benchmark.h>

#include <cstdint>
#include <swanmatch/detail/numeric/eigen.hpp>

namespace machine_benchmarks {

/// Twelve independent chains of multiply-adds, each as wide as the build's vectors.
void machine_arithmetic(benchmark::State& state) {
  constexpr int width = 12 * EIGEN_IDEAL_MAX_ALIGN_BYTES / static_cast<int>(sizeof(float));
  constexpr int steps = 100'000;
  using chains = Eigen::Array<float, width, 1>;
  chains kept = chains::LinSpaced(0, 1);
  float factor = 0.5F;
  benchmark::DoNotOptimize(factor);
  while (state.KeepRunning()) {
    chains values = kept;
    for (int step = 0; step < steps; ++step) values = (values * factor) + factor;
    kept = values;
    benchmark::DoNotOptimize(kept);
  }
  const double operations = 2.0 * width * steps * static_cast<double>(state.iterations());
  state.counters["flops"] = benchmark::Counter(operations, benchmark::Counter::kIsRate);
}
BENCHMARK(machine_arithmetic)->Threads(1)->ThreadPerCpu()->UseRealTime();

/// Reads an array that is far larger than the caches.
void machine_bandwidth(benchmark::State& state) {
  using block = Eigen::Array<float, 32, 1>;
  const Eigen::ArrayXf data = Eigen::ArrayXf::Ones(Eigen::Index{64} << 20U);
  while (state.KeepRunning()) {
    block sum = block::Zero();
    for (Eigen::Index k = 0; k < data.size(); k += 32) sum += data.segment<32>(k);
    benchmark::DoNotOptimize(sum.sum());
  }
  state.SetBytesProcessed(state.iterations() * data.size() * static_cast<std::int64_t>(sizeof(float)));
}
BENCHMARK(machine_bandwidth)->Threads(1)->ThreadPerCpu()->UseRealTime();

}  // namespace machine_benchmarks
