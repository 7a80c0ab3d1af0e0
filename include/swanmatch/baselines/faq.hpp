#pragma once
/// \file
/// Fast approximate quadratic assignment, with seeds.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <swanmatch/baselines/detail/quadratic_form.hpp>
#include <swanmatch/baselines/result.hpp>
#include <swanmatch/detail/base/memory.hpp>
#include <swanmatch/detail/graph/completion.hpp>
#include <swanmatch/detail/numeric/dense_assignment.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/methods/assignment.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <vector>

namespace swanmatch {

/// The options of match_faq. The steps and the tolerance are SciPy's.
struct faq_options {
  std::vector<vertex_pair> seeds{};           ///< Known pairs, in any order. They hold.
  std::size_t max_iterations = 30;            ///< Frank–Wolfe steps.
  double tolerance = 0.03;                    ///< Stop once a step is shorter than this times √n.
  std::optional<std::size_t> memory_limit{};  ///< Bytes; by default half the machine's.
  std::uint64_t seed = 0;                     ///< Breaks ties.
  run_control control{};
};

namespace detail {

/// Frank–Wolfe ascent of a quadratic_form. P is never stored: it is a mixture of the barycentre and of
/// the corners that were visited. The gradient is linear in P, so a step only mixes in that of a corner.
class frank_wolfe {
 public:
  explicit frank_wolfe(const baseline_frame& frame)
      : frame_(&frame),
        form_(frame, frame.properties()),
        gradient_(frame.rows(), frame.columns()),
        solver_(frame.rows(), frame.columns()),
        flat_(1 / static_cast<double>(frame.columns())),
        square_norm_(static_cast<double>(frame.rows()) * flat_) {
    form_.mix_in(gradient_, 0, 1, frame.extend());
    const double to_seeds = flat_ * gradient_sum();
    form_.add_barycentre(gradient_, static_cast<float>(flat_));
    value_ = form_.value(frame.extend()) + ((to_seeds + (flat_ * gradient_sum())) / 2);
  }

  /// Moves to the best point on the way to the best corner, and gives the length of the step over √n.
  double step(const run_monitor& monitor) {
    const auto rows = static_cast<double>(frame_->rows());
    matching corner = solver_.solve(gradient_, monitor);
    double slope = gradient_at(corner) - (flat_ * gradient_sum());
    double agreement = flat_ * rows;  // ⟨P, corner⟩
    for (const auto& [visited, weight] : corners_) {
      slope -= weight * gradient_at(visited);
      agreement += weight * static_cast<double>(overlap(visited, corner));
    }
    const matching whole = frame_->extend(corner);
    const double rise = form_.value(whole) - value_;
    const double curvature = rise - slope;
    double t = rise >= 0 ? 1 : 0;
    if (curvature < 0) t = std::clamp(slope / (-2 * curvature), 0.0, 1.0);

    const double length = t * std::sqrt(std::max(0.0, rows - (2 * agreement) + square_norm_) / rows);
    value_ += t * (slope + (t * curvature));
    square_norm_ = ((1 - t) * (1 - t) * square_norm_) + (2 * t * (1 - t) * agreement) + (t * t * rows);
    flat_ *= 1 - t;
    for (auto& visited : corners_) visited.weight *= 1 - t;
    std::erase_if(corners_, [](const weighted_corner& visited) { return visited.weight == 0; });
    corners_.push_back({std::move(corner), t});
    form_.mix_in(gradient_, static_cast<float>(1 - t), static_cast<float>(t), whole);
    return length;
  }

  [[nodiscard]] const matching& last_corner() const { return corners_.back().corner; }

  /// The assignment nearest to P.
  [[nodiscard]] matching rounded(std::uint64_t seed) const {
    std::vector<scored_pair> entries;
    for (vertex i = 0; i < frame_->rows(); ++i) {
      const auto row_start = static_cast<std::ptrdiff_t>(entries.size());
      for (const auto& [visited, weight] : corners_) {
        const auto known = std::ranges::find(entries.begin() + row_start, entries.end(), visited[i], &scored_pair::b);
        (known != entries.end() ? *known : entries.emplace_back(scored_pair{i, visited[i], 0})).score += weight;
      }
    }
    return completed(optimal_assignment(frame_->rows(), frame_->columns(), entries), seed);
  }

 private:
  struct weighted_corner {
    matching corner;
    double weight = 0;
  };

  [[nodiscard]] double gradient_sum() const {
    return parallel_sum<double>(gradient_.rows(), 64, [&](std::size_t i) { return gradient_.array(i).sum(); });
  }

  [[nodiscard]] double gradient_at(const matching& corner) const {
    double sum = 0;
    for (std::size_t i = 0; i < gradient_.rows(); ++i) sum += gradient_.entries(i)[corner[i]];
    return sum;
  }

  const baseline_frame* frame_;
  quadratic_form form_;
  lane_matrix gradient_;
  dense_assignment solver_;
  std::vector<weighted_corner> corners_;
  double flat_;  ///< What the barycentre adds to each entry of P.
  double square_norm_;
  double value_ = 0;
};

inline baseline_result run_faq(const compact_graph& a, const compact_graph& b, const faq_options& options,
                               const run_monitor& monitor) {
  require(options.max_iterations > 0, "FAQ needs at least one iteration, not 0");
  require(options.tolerance >= 0, "the tolerance cannot be ", options.tolerance);
  const matching seeds(a.num_vertices(), b.num_vertices(), options.seeds);
  require_memory("FAQ", baseline_frame::bytes(a.num_vertices() - seeds.size(), b.num_vertices() - seeds.size()),
                 options.memory_limit);
  const baseline_frame frame(a, b, seeds, options.seed);
  if (frame.rows() == 0) return {.map = seeds};
  frank_wolfe ascent(frame);
  std::size_t steps = 0;
  std::optional<stop_reason> stopped;
  while (!stopped) {
    monitor.report("FAQ", share(steps++, options.max_iterations));
    const double length = ascent.step(monitor);
    stopped = monitor.interruption();
    if (!stopped && length <= options.tolerance) stopped = stop_reason::converged;
    if (!stopped && steps == options.max_iterations) stopped = stop_reason::iteration_limit;
  }
  return {.map = frame.original(ascent.rounded(options.seed)), .iterations = steps, .stopped = *stopped};
}

}  // namespace detail

/// FAQ (Vogelstein et al. 2015) with seeds (Fishkind et al. 2019): Frank–Wolfe ascent of the common edges over
/// doubly stochastic matrices, from the barycentre. The smaller graph counts as padded with isolated vertices.
/// If both graphs have weights, an edge counts for the product of its two; if both have directions, arcs count.
///
/// Complexity: one dense assignment a step; 4 n n′ bytes.
/// \throws std::invalid_argument if the seeds are no matching, or the memory limit is too low.
template <graph A, graph B>
baseline_result match_faq(const A& a, const B& b, const faq_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    return detail::run_faq(first, second, options, monitor);
  };
  return detail::run_on_declared_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
