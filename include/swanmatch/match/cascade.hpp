#pragma once
/// \file
/// The search for the likeliest matching: the cheapest stage first, a check of the fit, and something
/// costlier only where that leaves doubt.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <swanmatch/match/repair.hpp>
#include <swanmatch/match/stages.hpp>
#include <swanmatch/search/evidence.hpp>
#include <vector>

namespace swanmatch::detail {

/// A matching at a local optimum, with the noise fitted to it.
struct hypothesis {
  alignment state;
  double evidence = -std::numeric_limits<double>::infinity();
  std::optional<std::size_t> stage{};  ///< Where it came from.
  std::size_t rough_edges = 0;         ///< Its common edges before any repair.
};

class cascade {
 public:
  /// \throws std::invalid_argument if the method that is asked for does not fit in the memory.
  cascade(const match_problem& problem, match_method method, const stage_limits& limits)
      : problem_(problem), limits_(limits), best_{alignment(problem, problem.first_guess())} {
    if (problem.graph(0).num_edges() > 0 && problem.graph(1).num_edges() > 0)
      stages_ = plan_stages(best_.state, limits);
    if (method == match_method::automatic) return;
    for (stage& step : stages_) step.worthwhile = step.method == method && (step.worthwhile || !any_of_method(step));
    const auto first = std::ranges::find_if(stages_, &stage::worthwhile);
    if (first == stages_.end()) return;
    require(first->memory <= limits.memory, "method ", to_string(method), " needs ", std::ceil(first->memory / 1e6),
            " MB more than the graphs do, and the memory limit leaves ", std::floor(limits.memory / 1e6),
            " MB; method lazy fits");
  }

  /// Considers a matching from outside, such as the user's guess. It wins ties against what comes later.
  void offer(const matching& map) {
    alignment state(problem_, problem_.first_guess());
    state.reset(map);
    if (map.size() < problem_.size(0)) growth(state, limits_.monitor).run();
    consider(rough(std::move(state)));
  }

  void run() {
    bool hard = true;
    for (std::size_t k = 0; k < stages_.size() && !perfect() && !limits_.monitor.interrupted(); ++k) {
      const stage& step = stages_[k];
      if (!step.worthwhile || step.memory > limits_.memory) continue;
      if (found() && best_.stage && !(hard && step.thorough)) continue;
      if (methods_.empty() || methods_.back() != step.method) methods_.push_back(step.method);
      hypothesis fresh = attempt(k, problem_.first_guess());
      if (promising(fresh)) hard = repair(fresh);
      if (fresh.evidence > 0) successes_.push_back({k, fresh.rough_edges});
      consider(std::move(fresh));
    }
    if (!best_.stage && !std::isfinite(best_.evidence)) consider(rough(best_.state));
  }

  /// A stage that found evidence, and its common edges before any repair.
  struct success {
    std::size_t stage = 0;
    std::size_t edges = 0;
  };
  [[nodiscard]] const std::vector<success>& successes() const { return successes_; }

  /// The common edges that a stage finds, before any repair, when the winning pairs are ruled out.
  [[nodiscard]] std::size_t decoy_edges(std::size_t k) const {
    likelihood model = problem_.first_guess();
    model.vertices.banned = best_.state.map();
    return attempt(k, std::move(model)).rough_edges;
  }

  [[nodiscard]] const hypothesis& best() const { return best_; }
  [[nodiscard]] const std::vector<match_method>& methods() const { return methods_; }

 private:
  static constexpr std::size_t small_size = 20000;

  [[nodiscard]] bool any_of_method(const stage& step) const {
    return std::ranges::any_of(stages_,
                               [&](const stage& other) { return other.worthwhile && other.method == step.method; });
  }

  [[nodiscard]] bool found() const { return best_.evidence > 10; }

  /// Whether every edge of one graph is common, and nothing else is known that could prefer another matching.
  [[nodiscard]] bool perfect() const { return std::isfinite(best_.evidence) && conserves_all(best_.state); }

  [[nodiscard]] bool conserves_all(const alignment& state) const {
    return state.model().vertices.prior.table().empty() && state.model().edges.empty() &&
           state.common_edges() == std::min(problem_.graph(0).num_edges(), problem_.graph(1).num_edges());
  }

  /// Whether the evidence is close enough to significance for repair to get it there.
  [[nodiscard]] static bool promising(const hypothesis& guess) {
    return guess.evidence > -0.5 * static_cast<double>(guess.rough_edges) && has_spread(guess.state);
  }

  [[nodiscard]] hypothesis attempt(std::size_t k, likelihood model) const {
    if (!stages_[k].trusts_prior) model.vertices.prior.forget();
    alignment state(problem_, std::move(model));
    stages_[k].ignite(state);
    hypothesis result = rough(std::move(state));
    result.stage = k;
    return result;
  }

  /// Fills the matching in and polishes it, unless it is a few pairs in a large graph.
  [[nodiscard]] hypothesis rough(alignment state) const {
    const std::uint64_t seed = mix(problem_.seed(), state.map().size());
    std::size_t edges = state.common_edges();
    if ((problem_.size(0) <= small_size && state.map().size() > 0) || 10 * state.map().size() > problem_.size(0)) {
      flood(state);
      learn_leniently(state);
      descend(state, seed, limits_.monitor);
      edges = state.common_edges();
      settle(state, seed, limits_.monitor);
    }
    state.learn();
    const double evidence = log_evidence(state);
    return {.state = std::move(state), .evidence = evidence, .rough_edges = edges};
  }

  void consider(hypothesis other) {
    if (other.evidence > best_.evidence + 1e-3) best_ = std::move(other);
  }

  /// Anneals, and propagates beliefs over what is uncertain, while that pays. Returns whether it paid so
  /// well that the search is probably still far from the optimum.
  bool repair(hypothesis& guess) const {
    const double start = guess.evidence;
    const double effort = effort_for(problem_);
    const auto edges = static_cast<double>(std::min(problem_.graph(0).num_edges(), problem_.graph(1).num_edges()));
    std::size_t common = guess.rough_edges;
    for (int round = 0, idle = 0;
         round < 12 && idle < (effort < 0.5 ? 1 : 2) && !conserves_all(guess.state) && !limits_.monitor.interrupted();
         ++round) {
      const std::uint64_t seed = mix(problem_.seed(), static_cast<std::uint64_t>(round));
      alignment state = guess.state;
      if (effort < 0.5 && static_cast<double>(common) > 0.991 * edges) break;
      if (!mend(state, effort, seed, limits_)) break;
      hypothesis next = rough(std::move(state));
      const double gain = next.evidence - guess.evidence;
      if (gain > 0) {
        guess.state = std::move(next.state);
        guess.evidence = next.evidence;
        common = next.rough_edges;
      }
      idle = gain < std::min(0.001 / effort, 0.02) * std::abs(guess.evidence) ? idle + 1 : 0;
    }
    return guess.evidence - start > 0.03 * std::abs(guess.evidence) ||
           guess.evidence < 1.0 * static_cast<double>(guess.rough_edges);
  }

  const match_problem& problem_;
  const stage_limits& limits_;
  hypothesis best_;
  std::vector<stage> stages_;
  std::vector<success> successes_;
  std::vector<match_method> methods_;
};

}  // namespace swanmatch::detail
