#pragma once
/// \file
/// How long to go on mending a matching.

#include <algorithm>
#include <cmath>
#include <swanmatch/detail/search/crossover.hpp>
#include <swanmatch/detail/search/hypothesis.hpp>
#include <swanmatch/detail/search/mending.hpp>

namespace swanmatch::detail {

/// Improves a hypothesis in rounds, while that pays.
class repair {
 public:
  repair(hypothesis& guess, const stage_limits& limits)
      : guess_(guess),
        limits_(limits),
        effort_(effort_for(guess.state.problem())),
        edges_(static_cast<double>(guess.state.problem().fewer_edges())),
        common_(static_cast<double>(guess.rough_edges)) {}

  /// Returns whether the search is probably still far from the optimum.
  bool run() {
    const double start = guess_.evidence;
    mend_everywhere();
    const bool paid_well = guess_.evidence - start > 0.03 * std::abs(guess_.evidence);
    const bool inside = nearly_inside(guess_.state);
    if (inside || std::ranges::max(guess_.state.model().noise.rates().keep) > 0.985)
      mend_at_flaws(inside && !hurried() ? 3 : 1);
    const auto scale = static_cast<double>(guess_.rough_edges);
    // Directions or weights that the matching does not bear out suggest that it has only the shape right.
    const bool unexplained = !guess_.state.model().edges.empty() && log_trait_evidence(guess_.state) < 0.1 * scale;
    return guess_.evidence < scale || unexplained || (inside ? common_ < 0.997 * edges_ : paid_well);
  }

 private:
  [[nodiscard]] bool finished() const { return conserves_all(guess_.state) || limits_.monitor.interrupted(); }
  [[nodiscard]] bool hurried() const { return effort_ < 0.5; }
  std::uint64_t next_seed() { return mix(guess_.state.problem().seed(), rounds_++); }

  void mend_everywhere() {
    const double worthwhile = std::min(0.001 / effort_, guess_.state.problem().sprawling() ? 0.003 : 0.02);
    for (int round = 0, idle = 0; round < 12 && idle < (hurried() ? 1 : 2) && !finished(); ++round) {
      if (common_ > (hurried() ? 0.994 : 0.99) * edges_) return;  // What is left is for mend_at_flaws().
      alignment state = guess_.state;
      if (!mend(state, effort_, next_seed(), limits_)) return;
      const double gain = take_if_better(std::move(state));
      idle = gain < worthwhile * std::abs(guess_.evidence) ? idle + 1 : 0;
    }
  }

  /// Stops after `patience` rounds in vain, each of which opens a larger region.
  void mend_at_flaws(int patience) {
    for (int round = 0, idle = 0; round < 10 && idle < patience && !finished(); ++round) {
      alignment state = guess_.state;
      if (!mend_flaws(state, 1U << static_cast<unsigned>(idle), next_seed(), limits_)) return;
      const double gain = take_if_better(std::move(state));
      idle = gain < (hurried() ? 5e-4 * std::abs(guess_.evidence) : 3) ? idle + 1 : 0;
    }
  }

  /// Polishes `state`, and keeps it wherever it beats the guess. Returns the gain in evidence.
  double take_if_better(alignment state) {
    hypothesis next = polished(std::move(state), limits_.monitor);
    const auto before = static_cast<double>(next.state.common_edges());
    cross_over(next.state, guess_.state.map());
    next.state.learn();
    const double gain = log_evidence(next.state) - guess_.evidence;
    if (gain <= 0) return 0;
    common_ = static_cast<double>(next.rough_edges + next.state.common_edges()) - before;
    guess_.state = std::move(next.state);
    guess_.evidence += gain;
    return gain;
  }

  hypothesis& guess_;
  const stage_limits& limits_;
  double effort_;
  double edges_;
  double common_;  // The common edges before the unsound pairs were let go.
  std::uint64_t rounds_ = 0;
};

}  // namespace swanmatch::detail
