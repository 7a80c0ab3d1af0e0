#pragma once
/// \file
/// Matching by degree profiles.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <swanmatch/baselines/detail/quadratic_form.hpp>
#include <swanmatch/baselines/result.hpp>
#include <swanmatch/detail/base/memory.hpp>
#include <swanmatch/detail/numeric/dense_assignment.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// The options of match_degree_profiles.
struct degree_profile_options {
  std::size_t refinements = 0;                ///< At most this many rounds of assignment on common neighbours.
  std::optional<std::size_t> memory_limit{};  ///< Bytes; by default half the machine's.
  std::uint64_t seed = 0;                     ///< Breaks ties.
  run_control control{};
};

namespace detail {

/// The degrees that occur in either graph, in rising order.
inline std::vector<std::size_t> degree_levels(const compact_graph& a, const compact_graph& b) {
  std::vector<bool> occurs(std::max(a.num_vertices(), b.num_vertices()));
  for (const compact_graph* g : {&a, &b}) {
    for (std::size_t v = 0; v < g->num_vertices(); ++v) occurs[g->degree(v)] = true;
  }
  std::vector<std::size_t> levels;
  for (std::size_t degree = 0; degree < occurs.size(); ++degree) {
    if (occurs[degree]) levels.push_back(degree);
  }
  return levels;
}

/// Entry (k, v) is the area under the distribution function of the degrees of v's neighbours, between levels k
/// and k + 1. The L1 distance of two columns is then the 1-Wasserstein distance of their profiles.
inline lane_matrix profile_areas(const compact_graph& g, std::span<const std::size_t> levels) {
  lane_matrix areas(levels.size(), g.num_vertices());
  std::vector<std::size_t> level_of(levels.back() + 1);
  for (std::size_t k = 0; k < levels.size(); ++k) level_of[levels[k]] = k;
  parallel_for(g.num_vertices(), 256, [&](std::size_t v) {
    std::vector<std::size_t> counts(levels.size());
    for (const vertex w : g.neighbors(v)) ++counts[level_of[g.degree(w)]];
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    for (std::size_t k = 0; k + 1 < levels.size(); ++k) {
      const double below = g.degree(v) == 0 ? 1 : share(counts[k], g.degree(v));
      areas.entries(k)[v] = static_cast<float>(below * static_cast<double>(levels[k + 1] - levels[k]));
    }
  });
  return areas;
}

/// Minus the distance between each two profiles.
inline lane_matrix profile_scores(const compact_graph& a, const compact_graph& b, std::span<const std::size_t> levels,
                                  const run_monitor& monitor) {
  const lane_matrix first = profile_areas(a, levels);
  const lane_matrix second = profile_areas(b, levels);
  lane_matrix scores(a.num_vertices(), b.num_vertices());
  parallel_blocks(scores.rows(), 64, [&](std::size_t begin, std::size_t end) {
    if (monitor.interrupted()) return;
    for (std::size_t s = 0; s < scores.strips(); ++s) {
      for (std::size_t i = begin; i < end; ++i) {
        lanes sum;
        for (std::size_t k = 0; k < levels.size(); ++k) sum -= (second.row(k)[s] - first.entries(k)[i]).abs();
        scores.row(i)[s] = sum;
      }
    }
  });
  return scores;
}

inline baseline_result run_degree_profiles(const compact_graph& a, const compact_graph& b,
                                           const degree_profile_options& options, const run_monitor& monitor) {
  const auto levels = degree_levels(a, b);
  require_memory("matching by degree profiles",
                 baseline_frame::bytes(a.num_vertices(), b.num_vertices()) +
                     lane_matrix::real_bytes(levels.size(), a.num_vertices() + b.num_vertices()),
                 options.memory_limit);
  const baseline_frame frame(a, b, options.seed);
  if (frame.rows() == 0) return {.map = frame.original()};
  monitor.report("degree profiles", 0);
  lane_matrix scores = profile_scores(frame.first(), frame.second(), levels, monitor);
  matching assignment = dense_assignment(frame.rows(), frame.columns()).solve(scores, monitor);
  dense_assignment solver(frame.rows(), frame.columns());
  std::size_t rounds = 0;
  bool settled = options.refinements == 0;
  for (; !settled && rounds < options.refinements && !monitor.interrupted(); ++rounds) {
    monitor.report("refinement", share(rounds, options.refinements));
    quadratic_form(frame).mix_in(scores, 0, 1, assignment);
    matching next = solver.solve(scores, monitor);
    if (monitor.interrupted()) break;
    settled = next == assignment;
    assignment = std::move(next);
  }
  return {.map = frame.original(assignment),
          .iterations = rounds,
          .stopped = monitor.interruption().value_or(settled ? stop_reason::converged : stop_reason::iteration_limit)};
}

}  // namespace detail

/// Degree profiles (Ding, Ma, Wu and Xu 2021): the assignment of least total 1-Wasserstein distance between the
/// distributions of the neighbours' degrees, and then, if asked, their iterative clean-up.
///
/// Complexity: O(n n′ L) for L distinct degrees, and one dense assignment a round; 4 n n′ bytes.
/// \throws std::invalid_argument if the memory limit is too low.
template <graph A, graph B>
baseline_result match_degree_profiles(const A& a, const B& b, const degree_profile_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    return detail::run_degree_profiles(first, second, options, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
