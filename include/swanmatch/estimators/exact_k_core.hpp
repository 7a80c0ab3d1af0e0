#pragma once
/// \file
/// The k-core estimator of Ameen and Hajek, exactly.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <swanmatch/estimators/detail/branch_and_bound.hpp>
#include <swanmatch/estimators/detail/core_problem.hpp>
#include <swanmatch/estimators/detail/core_walk.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>

namespace swanmatch {

namespace detail::exact {

inline exact_result solve_k_core(const compact_graph& a, const compact_graph& b, std::size_t k, std::uint64_t seed,
                                 const run_monitor& monitor) {
  const auto pair = small_pair("the exact k-core estimator", a, b, seed);
  const auto order = static_cast<int>(std::min(k, max_exact_vertices));
  const core_problem problem(pair, order);
  const core_problem::node root = problem.root();
  const auto size = static_cast<std::size_t>(root.bound);
  const incumbent start = core_walk(problem, order, seed).run(size * size * size * size * size, monitor);
  exact_result result = branch_and_bound(problem, root, start).run(monitor);
  result.map = pair.original(result.map);
  return result;
}

}  // namespace detail::exact

/// The matching with the most pairs among those whose intersection graph has minimum degree k (Ameen and Hajek,
/// section 2). Stopped early, it gives the best that it found, and a bound.
///
/// Complexity: exponential.
/// \throws std::invalid_argument if a graph has more than max_exact_vertices vertices.
template <graph A, graph B>
exact_result exact_k_core(const A& a, const B& b, std::size_t k, const exact_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    return detail::exact::solve_k_core(first, second, k, options.seed, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
