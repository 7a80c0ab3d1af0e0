#include <benchmark/benchmark.h>

#include <cstddef>
#include <swanmatch/baselines/canonical_labelling.hpp>
#include <swanmatch/baselines/degree_profile.hpp>
#include <swanmatch/baselines/faq.hpp>
#include <swanmatch/baselines/grampa.hpp>
#include <swanmatch/estimators/exact_k_core.hpp>
#include <swanmatch/estimators/exact_max_overlap.hpp>
#include <swanmatch/estimators/k_core.hpp>
#include <swanmatch/estimators/max_overlap.hpp>
#include <swanmatch/models/erdos_renyi.hpp>

#include "common.hpp"

namespace estimators_benchmarks {

using namespace swanmatch;
using namespace benchmark_support;

graph_pair<> sparse_pair(const benchmark::State& state, double retention) {
  return sample_correlated(correlated_er::with_mean_degree(argument(state), 10, retention));
}

template <class Method>
void baseline(benchmark::State& state, Method method) {
  const auto pair = sparse_pair(state, 0.98);
  matching map;
  while (state.KeepRunning()) map = method(pair.first, pair.second).map;
  state.counters["accuracy"] = accuracy(map, pair.truth);
}
constexpr auto by_faq = [](const auto& a, const auto& b) { return match_faq(a, b); };
constexpr auto by_grampa = [](const auto& a, const auto& b) { return match_grampa(a, b); };
constexpr auto by_profiles = [](const auto& a, const auto& b) { return match_degree_profiles(a, b); };
constexpr auto by_labelling = [](const auto& a, const auto& b) { return match_canonical_labelling(a, b); };
BENCHMARK_CAPTURE(baseline, faq, by_faq)->Arg(200)->Arg(2000)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(baseline, grampa, by_grampa)->Arg(500)->Arg(5000)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(baseline, degree_profiles, by_profiles)->Arg(500)->Arg(5000)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(baseline, canonical_labelling, by_labelling)->Arg(500)->Arg(5000)->Apply(in_milliseconds);

/// From the true pairs of half the vertices.
template <class Method>
void estimator(benchmark::State& state, Method method) {
  const auto pair = sparse_pair(state, 0.9);
  matching start = pair.truth;
  for (vertex u = 0; u < start.first_size(); u += 2) start.remove(u);
  matching map;
  while (state.KeepRunning()) map = method(pair.first, pair.second, start).map;
  state.counters["accuracy"] = accuracy(map, pair.truth);
}
constexpr auto by_ascent = [](const auto& a, const auto& b, const auto& start) { return improve_overlap(a, b, start); };
constexpr auto by_core = [](const auto& a, const auto& b, const auto& start) { return estimate_k_core(a, b, start); };
constexpr auto by_overlap = [](const auto& a, const auto& b, const auto& start) {
  return estimate_max_overlap(a, b, start, {.annealing_sweeps = 100});
};
BENCHMARK_CAPTURE(estimator, improve_overlap, by_ascent)->Arg(10'000)->Arg(100'000)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(estimator, k_core, by_core)->Arg(10'000)->Arg(100'000)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(estimator, max_overlap, by_overlap)->Arg(1000)->Arg(10'000)->Apply(in_milliseconds);

/// Five pairs with p = 0.3 and s = 0.9. The cost is exponential, so the sizes are close.
template <class Method>
void proof(benchmark::State& state, Method method) {
  constexpr std::uint64_t trials = 5;
  double proved = 0;
  while (state.KeepRunning()) {
    for (std::uint64_t seed = 0; seed < trials; ++seed) {
      const auto pair = sample_correlated({argument(state), 0.3, 0.9}, seed);
      proved += method(pair.first, pair.second, {.control = {.time_limit = 5}}).optimal ? 1.0 / trials : 0;
    }
  }
  state.counters["proved"] = benchmark::Counter(proved, benchmark::Counter::kAvgIterations);
}
constexpr auto best_overlap = [](const auto& a, const auto& b, const exact_options& options) {
  return exact_max_overlap(a, b, options);
};
constexpr auto best_core = [](const auto& a, const auto& b, const exact_options& options) {
  return exact_k_core(a, b, 3, options);
};
BENCHMARK_CAPTURE(proof, max_overlap, best_overlap)->Arg(20)->Arg(30)->Apply(in_milliseconds);
BENCHMARK_CAPTURE(proof, k_core, best_core)->Arg(20)->Arg(30)->Apply(in_milliseconds);

/// A matrix that is already solved is read twice: for its scale, and as by one round of bids.
void kernel_assignment_scan(benchmark::State& state) {
  const std::size_t size = argument(state);
  detail::lane_matrix scores(size, size);
  for (std::size_t i = 0; i < size; ++i) scores.entries(i)[i] = 1;
  detail::dense_assignment solver(size, size);
  while (state.KeepRunning()) benchmark::DoNotOptimize(solver.solve(scores));
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(2 * size * size * sizeof(float)));
  state.counters["cores"] = static_cast<double>(detail::thread_count());
}
BENCHMARK(kernel_assignment_scan)->Arg(8000)->Apply(in_milliseconds);

}  // namespace estimators_benchmarks
