#pragma once
/// \file
/// Which stage to run next. It knows the stages by what they state, and nothing of graphs.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <optional>
#include <swanmatch/detail/base/sorting.hpp>
#include <vector>

namespace swanmatch::detail {

/// The evidence from which a matching counts as found: a p-value of 5 · 10⁻⁵.
inline constexpr double significant_evidence = 10;

/// What a stage states of itself. Work is counted in nanoseconds of one typical core, but never measured, so that the
/// result does not depend on the machine.
struct stage_terms {
  double work = 0;
  double memory = 0;        ///< Bytes.
  double prospects = 1;     ///< The chance that it succeeds where the cheaper ones have not, roughly.
  bool exhaustive = false;  ///< Whether it weighs all pairs, and so may improve on a matching that is found.
  bool binding = false;     ///< Whether it goes first, and what it finds stands however well another matching may fit.

  /// The work to be expected for one success. Trying the cheapest first then finds one soonest (Smith 1956).
  [[nodiscard]] double cost() const { return work / prospects; }
};

/// What came of a stage.
struct stage_report {
  double evidence = 0;   ///< Of the best matching so far.
  bool settled = false;  ///< Whether nothing suggests that there is a better one.
};

/// Runs the cheapest stage first, and any stage whose cost is within the allowance, until a matching is found. Unless
/// that is settled, the exhaustive stages then share a budget, which grows whenever one of them raises the evidence.
class schedule {
 public:
  struct limits {
    double allowance = 0;  ///< The greatest cost of a stage.
    double budget = 0;     ///< The cost that may be spent on a matching that is found, before any gain.
    double memory = 0;
  };

  schedule(std::vector<stage_terms> stages, const limits& most)
      : stages_(std::move(stages)), most_(most), order_(stages_.size()) {
    std::iota(order_.begin(), order_.end(), std::size_t{0});
    sort_by_falling(order_, [&](std::size_t k) { return stages_[k].binding ? 1 : -stages_[k].cost(); });
  }

  /// The stage to run, of which report() must then be told; none if the search is over.
  std::optional<std::size_t> next() {
    while (place_ < order_.size() && !(found() && settled_)) {
      const std::size_t k = order_[place_++];
      const stage_terms& stage = stages_[k];
      if (stage.cost() > most_.allowance || (found() && (!stage.exhaustive || stage.cost() > most_.budget))) continue;
      if (stage.memory <= most_.memory) return k;
      starved_ = true;
    }
    return std::nullopt;
  }

  void report(const stage_report& outcome) {
    const stage_terms& stage = stages_[order_[place_ - 1]];
    if (found()) {
      const bool rose = outcome.evidence > evidence_ * (1 + notable_gain);
      most_.budget = rose ? budget_growth * most_.budget : most_.budget - stage.cost();
    }
    settled_ = outcome.settled || (stage.binding && outcome.evidence > significant_evidence);
    evidence_ = outcome.evidence;
  }

  [[nodiscard]] bool found() const { return evidence_ > significant_evidence; }

  /// Whether a stage was passed over for want of memory alone.
  [[nodiscard]] bool starved() const { return starved_; }

 private:
  static constexpr double notable_gain = 0.01;  // Two polishings of one optimum differ by less.
  static constexpr double budget_growth = 2;

  std::vector<stage_terms> stages_;
  limits most_;
  std::vector<std::size_t> order_;
  std::size_t place_ = 0;
  double evidence_ = -std::numeric_limits<double>::infinity();
  bool settled_ = false;
  bool starved_ = false;
};

}  // namespace swanmatch::detail
