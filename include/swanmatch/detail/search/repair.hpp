#pragma once
/// \file
/// How long to go on repairing a matching.

#include <algorithm>
#include <cmath>
#include <swanmatch/detail/search/crossover.hpp>
#include <swanmatch/detail/search/hypothesis.hpp>
#include <swanmatch/detail/search/repair_steps.hpp>

namespace swanmatch::detail {

/// Improves a hypothesis in rounds, while that pays.
class repair {
 public:
  repair(hypothesis& guess, const stage_limits& limits)
      : guess_(guess),
        problem_(guess.state.problem()),
        limits_(limits),
        hurried_(hurried(problem_)),
        common_(static_cast<double>(guess.rough.edges)) {}

  /// Returns whether the matching is *settled*: nothing suggests that a search from elsewhere would do better.
  bool run() {
    constexpr double large_gain = 0.03;     // Of the evidence: the start was then far from any optimum.
    constexpr double nearly_equal = 0.985;  // A retention at which a missed edge is more likely a flaw than noise.
    constexpr int patience_inside = 3;      // Every missed edge is then a flaw.
    constexpr double embedded = 0.997;      // Of the inner graph's edges.

    if (const matrix_evidence* matrices = guess_.state.model().edges.matrices()) return matrices->leaves_one_optimum();
    const double start = guess_.evidence;
    repeat_where_uncertain();
    const bool paid_well = guess_.evidence - start > large_gain * std::abs(guess_.evidence);
    const bool inside = nearly_inside(guess_.state);
    if (inside || std::ranges::max(guess_.state.model().noise.rates().keep) > nearly_equal)
      repeat_at_flaws(inside && !hurried_ ? patience_inside : 1);
    const auto edges = static_cast<double>(guess_.rough.edges);
    const bool borne_out =
        guess_.state.model().edges.empty() || (model_holds(guess_.state) && marks_tell(guess_.state));
    return guess_.evidence >= edges && borne_out && (inside ? conserved() >= embedded : !paid_well);
  }

 private:
  [[nodiscard]] bool finished() const { return conserves_all(guess_.state) || limits_.monitor.interrupted(); }
  [[nodiscard]] double conserved() const { return common_ / static_cast<double>(problem_.fewer_edges()); }
  std::uint64_t next_seed() { return mix(problem_.seed(), rounds_++); }

  void repeat_where_uncertain() {
    constexpr int most_rounds = 12;
    constexpr double least_gain = 0.001;  // Of the evidence, on small graphs. Larger ones ask for more, up to:
    const double most_asked =
        problem_.large_diameter() ? 0.003 : 0.02;       // Across a front, gains come slowly but surely.
    const double only_flaws = hurried_ ? 0.994 : 0.99;  // From this share of the edges on.
    const double worthwhile = std::min(least_gain / effort_for(problem_), most_asked);
    for (int round = 0, idle = 0;
         round < most_rounds && idle < (hurried_ ? 1 : 2) && !finished() && conserved() <= only_flaws; ++round) {
      alignment state = guess_.state;
      if (!repair_uncertain(state, next_seed(), limits_)) return;
      idle = take_if_better(std::move(state)) < worthwhile * std::abs(guess_.evidence) ? idle + 1 : 0;
    }
  }

  /// Stops after `patience` rounds in vain, each of which opens a larger region.
  void repeat_at_flaws(int patience) {
    constexpr int most_rounds = 10;
    constexpr double least_nats = 3;
    constexpr double least_share = 5e-4;  // Of the evidence, in a hurry.
    for (int round = 0, idle = 0; round < most_rounds && idle < patience && !finished(); ++round) {
      alignment state = guess_.state;
      if (!repair_flaws(state, 1U << static_cast<unsigned>(idle), next_seed(), limits_)) return;
      idle = take_if_better(std::move(state)) < (hurried_ ? least_share * std::abs(guess_.evidence) : least_nats)
                 ? idle + 1
                 : 0;
    }
  }

  /// Polishes `state`, and keeps it wherever it beats the guess. Returns the gain in evidence.
  double take_if_better(alignment state) {
    const std::size_t rough_edges = polish(state, limits_.monitor);
    const auto before = static_cast<double>(state.common_edges());
    cross_over(state, guess_.state.map());
    hypothesis next = scored(std::move(state));
    const double gain = next.evidence - guess_.evidence;
    if (gain <= 0) return 0;
    common_ = static_cast<double>(rough_edges + next.rough.edges) - before;
    guess_.state = std::move(next.state);
    guess_.evidence = next.evidence;
    return gain;
  }

  hypothesis& guess_;
  const match_problem& problem_;
  const stage_limits& limits_;
  bool hurried_;
  double common_;  // The common edges before the unsound pairs were let go.
  std::uint64_t rounds_ = 0;
};

}  // namespace swanmatch::detail
