#pragma once
/// \file
/// The search for the likeliest matching: the cheapest stage first, a check of the fit, and something
/// costlier only where that leaves doubt.

#include <algorithm>
#include <cmath>
#include <swanmatch/detail/inference/stages.hpp>
#include <swanmatch/detail/search/repair.hpp>
#include <vector>

namespace swanmatch::detail {

class cascade {
 public:
  /// \throws std::invalid_argument if the method that is asked for does not fit in the memory.
  cascade(const match_problem& problem, match_method method, const stage_limits& limits)
      : problem_(problem), limits_(limits), best_{alignment(problem, problem.first_guess())} {
    if (problem.fewer_edges() > 0) stages_ = stage_planner(best_.state, limits).plan();
    if (method == match_method::automatic) return;
    // A method that is asked for runs in the forms that the cascade would try or, failing those, in its first.
    bool planned = std::ranges::any_of(
        stages_, [&](const stage& step) { return step.worthwhile && step.method == method && !step.trusts_prior; });
    for (stage& step : stages_) {
      const bool first_form = step.method == method && !step.trusts_prior && !std::exchange(planned, true);
      step.worthwhile = step.method == method && (step.worthwhile || first_form);
    }
    const auto first = std::ranges::find_if(stages_, &stage::worthwhile);
    if (first == stages_.end() || method == match_method::lazy) return;
    require(first->memory <= limits.memory, "method ", to_string(method), " needs ", std::ceil(first->memory / 1e6),
            " MB more than the graphs do, and the memory limit leaves ", std::floor(limits.memory / 1e6),
            " MB; method lazy fits");
  }

  /// Considers a matching from outside, such as the user's guess. It wins ties against what comes later.
  void offer(const matching& map) {
    alignment state(problem_, problem_.first_guess());
    state.reset(map);
    if (map.size() < problem_.size(0)) growth(state, limits_.monitor).run();
    if (!conserves_all(state)) {
      consider(polished(std::move(state), limits_.monitor));
      return;
    }
    state.learn();
    const double evidence = log_evidence(state);
    consider({.state = std::move(state), .evidence = evidence});
  }

  /// Runs the stages until one finds the graphs related.
  void find() {
    for (; next_ < stages_.size() && (!found() || successes_.empty()); ++next_) run_stage(next_);
    if (!std::isfinite(best_.evidence)) consider(polished(best_.state, limits_.monitor));
  }

  /// Runs the thorough stages that are left, if the search so far has had a hard time.
  void deepen() {
    for (; next_ < stages_.size() && hard_; ++next_) {
      if (stages_[next_].thorough) run_stage(next_);
    }
  }

  /// A stage that found evidence, or came close, and its common edges before any repair.
  struct success {
    std::size_t stage = 0;
    match_method method = match_method::automatic;
    std::size_t edges = 0;
  };
  [[nodiscard]] const std::vector<success>& successes() const { return successes_; }

  /// The common edges that a stage finds, before any repair, when the winning pairs are ruled out. Those of
  /// hubs stay allowed: degrees alone would pair them, and without them a decoy would lose even on unrelated graphs.
  [[nodiscard]] std::size_t decoy_edges(std::size_t k) const {
    likelihood model = problem_.first_guess();
    model.vertices.banned = best_.state.map();
    const double hub = 3 * model.noise.mean_degree(0);
    for (vertex a = 0; a < problem_.size(0); ++a) {
      if (static_cast<double>(problem_.graph(0).degree(a)) > hub) model.vertices.banned.remove(a);
    }
    return attempt(k, std::move(model)).rough_edges;
  }

  /// Whether a stage was skipped or cramped for want of memory.
  [[nodiscard]] bool starved() const { return starved_; }

  [[nodiscard]] const hypothesis& best() const { return best_; }
  [[nodiscard]] const std::vector<match_method>& methods() const { return methods_; }

 private:
  [[nodiscard]] bool found() const { return best_.evidence > 10; }

  [[nodiscard]] bool perfect() const { return std::isfinite(best_.evidence) && conserves_all(best_.state); }

  void run_stage(std::size_t k) {
    const stage& step = stages_[k];
    if (!step.worthwhile || perfect() || limits_.monitor.interrupted()) return;
    starved_ = starved_ || step.memory > limits_.memory;
    if (step.memory > limits_.memory && step.method != match_method::lazy) return;
    if (methods_.empty() || methods_.back() != step.method) methods_.push_back(step.method);
    hypothesis fresh = attempt(k, problem_.first_guess());
    const bool outclassed = found() && !successes_.empty() && fresh.evidence < 0.5 * best_.evidence;
    if (fresh.promising() && !outclassed) hard_ = repair(fresh, limits_).run() && !step.final;
    if ((fresh.promising() || fresh.evidence > 0) && !outclassed)
      successes_.push_back({k, step.method, fresh.rough_edges});
    consider(std::move(fresh));
  }

  [[nodiscard]] hypothesis attempt(std::size_t k, likelihood model) const {
    if (!stages_[k].trusts_prior) model.vertices.prior.forget();
    alignment state(problem_, std::move(model));
    std::vector<scored_pair> beliefs;
    stages_[k].ignite(state, beliefs);
    hypothesis result = polished(std::move(state), limits_.monitor);
    result.beliefs = std::move(beliefs);
    result.stage = k;
    return result;
  }

  void consider(hypothesis other) {
    // Beliefs that led to nearly the same matching are as good as the winner's own.
    const bool agrees = 2 * overlap(other.state.map(), best_.state.map()) > best_.state.map().size();
    if (other.evidence > best_.evidence + 1e-3) std::swap(best_, other);
    if (other.evidence > 0.85 * best_.evidence) {
      best_.rivals.insert(best_.rivals.end(), other.rivals.begin(), other.rivals.end());
      best_.rivals.push_back(other.state.map());
    }
    if (agrees && best_.beliefs.empty()) best_.beliefs = std::move(other.beliefs);
  }

  const match_problem& problem_;
  const stage_limits& limits_;
  hypothesis best_;
  std::vector<stage> stages_;
  std::vector<success> successes_;
  std::vector<match_method> methods_;
  std::size_t next_ = 0;
  bool hard_ = true;
  bool starved_ = false;
};

}  // namespace swanmatch::detail
