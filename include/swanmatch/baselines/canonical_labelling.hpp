#pragma once
/// \file
/// Matching by adjacency to the vertices of highest degree.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <swanmatch/baselines/detail/quadratic_form.hpp>
#include <swanmatch/baselines/result.hpp>
#include <swanmatch/detail/base/memory.hpp>
#include <swanmatch/detail/graph/degree_order.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/detail/numeric/dense_assignment.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <vector>

namespace swanmatch {

/// The options of match_canonical_labelling.
struct canonical_labelling_options {
  /// How many anchors. By default the fewest that give the vertices of a random graph of this density distinct
  /// signatures, 2 log n / −log(p² + (1 − p)²), but at most half the vertices.
  std::optional<std::size_t> anchors{};
  std::optional<std::size_t> memory_limit{};  ///< Bytes; by default half the machine's.
  std::uint64_t seed = 0;                     ///< Breaks ties.
  run_control control{};
};

namespace detail {

inline std::size_t default_anchor_count(const compact_graph& a, const compact_graph& b) {
  const auto size = static_cast<double>(std::min(a.num_vertices(), b.num_vertices()));
  const double p = (edge_density(a) + edge_density(b)) / 2;
  const double information = -std::log1p(-2 * p * (1 - p));
  if (size < 2 || information <= 0) return 0;
  return static_cast<std::size_t>(std::min(std::ceil(2 * std::log(size) / information), size / 2));
}

/// Minus the Hamming distances between the free vertices' rows of adjacency to the fixed ones.
inline lane_matrix signature_scores(const baseline_frame& frame) {
  const auto anchors_beside = [](const compact_graph& g, std::size_t v, std::size_t free) {
    return static_cast<float>(g.neighbors(v).end() - std::ranges::lower_bound(g.neighbors(v), free));
  };
  lane_matrix scores(frame.rows(), frame.columns());
  Eigen::ArrayXf weights(static_cast<Eigen::Index>(frame.columns()));
  for (vertex j = 0; j < frame.columns(); ++j) weights[j] = anchors_beside(frame.second(), j, frame.columns());
  for (vertex i = 0; i < frame.rows(); ++i) scores.array(i) = weights + anchors_beside(frame.first(), i, frame.rows());
  quadratic_form(frame).mix_in(scores, -1, 2, frame.extend());
  return scores;
}

inline baseline_result run_canonical_labelling(const compact_graph& a, const compact_graph& b,
                                               const canonical_labelling_options& options, const run_monitor& monitor) {
  const std::size_t count = options.anchors.value_or(default_anchor_count(a, b));
  const std::size_t smaller = std::min(a.num_vertices(), b.num_vertices());
  require(count <= smaller, "there is no room for ", count, " anchors in a graph of ", smaller, " vertices");
  require_memory("the canonical labelling", baseline_frame::bytes(a.num_vertices() - count, b.num_vertices() - count),
                 options.memory_limit);
  monitor.report("canonical labelling", 0);
  const matching first = number_by_degree(a, mix(options.seed, 1));
  const matching second = number_by_degree(b, mix(options.seed, 2));
  matching anchors(a.num_vertices(), b.num_vertices());
  for (std::size_t k = 0; k < count; ++k) anchors.add(first.preimage(k), second.preimage(k));
  const baseline_frame frame(a, b, anchors, options.seed);
  const matching assignment = dense_assignment(frame.rows(), frame.columns()).solve(signature_scores(frame), monitor);
  return {.map = frame.original(assignment), .stopped = monitor.interruption().value_or(stop_reason::converged)};
}

}  // namespace detail

/// The canonical labelling of Dai, Cullina, Kiyavash and Grossglauser (2019). The vertices of highest degree are
/// paired by rank, as anchors. Each other vertex is signed by its adjacency to them, and goes to the nearest
/// signature. Where two vertices claim one partner the paper gives up; this takes the least total distance.
///
/// Complexity: O(n n′ + m m′ / n) and one dense assignment; 4 n n′ bytes.
/// \throws std::invalid_argument if there are more anchors than vertices, or the memory limit is too low.
template <graph A, graph B>
baseline_result match_canonical_labelling(const A& a, const B& b, const canonical_labelling_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    return detail::run_canonical_labelling(first, second, options, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
