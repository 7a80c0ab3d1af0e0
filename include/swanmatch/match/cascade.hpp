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
  std::vector<scored_pair> beliefs{};  ///< The chances of all pairs, if a belief propagation gave them.
};

class cascade {
 public:
  /// \throws std::invalid_argument if the method that is asked for does not fit in the memory.
  cascade(const match_problem& problem, match_method method, const stage_limits& limits)
      : problem_(problem), limits_(limits), best_{alignment(problem, problem.first_guess())} {
    if (problem.fewer_edges() > 0) stages_ = plan_stages(best_.state, limits);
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
      consider(rough(std::move(state)));
      return;
    }
    state.learn();
    const double evidence = log_evidence(state);
    consider({.state = std::move(state), .evidence = evidence});
  }

  /// Runs the stages until one finds the graphs related.
  void find() {
    for (; next_ < stages_.size() && (!found() || successes_.empty()); ++next_) {
      if (!stages_[next_].second_look || promising(best_)) run_stage(next_);
    }
    if (!std::isfinite(best_.evidence)) consider(rough(best_.state));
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

  /// The common edges that a stage finds, before any repair, when the winning pairs are ruled out.
  [[nodiscard]] std::size_t decoy_edges(std::size_t k) const {
    likelihood model = problem_.first_guess();
    model.vertices.banned = best_.state.map();
    return attempt(k, std::move(model)).rough_edges;
  }

  /// Whether a stage was skipped or cramped for want of memory.
  [[nodiscard]] bool starved() const { return starved_; }

  [[nodiscard]] const hypothesis& best() const { return best_; }
  [[nodiscard]] const std::vector<match_method>& methods() const { return methods_; }

  /// Whether the evidence is close enough to significance for repair to get it there.
  [[nodiscard]] static bool promising(const hypothesis& guess) {
    return guess.evidence > -0.5 * static_cast<double>(guess.rough_edges) && has_spread(guess.state);
  }

 private:
  static constexpr std::size_t small_size = 20000;

  [[nodiscard]] bool found() const { return best_.evidence > 10; }

  /// Whether every edge of one graph is common, and nothing else is known that could prefer another matching.
  [[nodiscard]] bool perfect() const { return std::isfinite(best_.evidence) && conserves_all(best_.state); }

  [[nodiscard]] bool conserves_all(const alignment& state) const {
    return state.model().vertices.prior.table().empty() && state.model().edges.empty() &&
           state.common_edges() == problem_.fewer_edges();
  }

  /// Whether one graph seems to lie inside the other, so that the edges which are missed are the search's fault.
  [[nodiscard]] static bool nearly_inside(const hypothesis& guess) {
    const auto& keep = guess.state.model().noise.rates().keep;
    return std::max(keep[0], keep[1]) > 0.985 && std::min(keep[0], keep[1]) < 0.97;
  }

  void run_stage(std::size_t k) {
    const stage& step = stages_[k];
    if (!step.worthwhile || perfect() || limits_.monitor.interrupted()) return;
    starved_ = starved_ || step.memory > limits_.memory;
    if (step.memory > limits_.memory && step.method != match_method::lazy) return;
    if (methods_.empty() || methods_.back() != step.method) methods_.push_back(step.method);
    hypothesis fresh = attempt(k, problem_.first_guess());
    if (promising(fresh)) hard_ = repair(fresh);
    if (promising(fresh) || fresh.evidence > 0) successes_.push_back({k, step.method, fresh.rough_edges});
    consider(std::move(fresh));
  }

  [[nodiscard]] hypothesis attempt(std::size_t k, likelihood model) const {
    if (!stages_[k].trusts_prior) model.vertices.prior.forget();
    alignment state(problem_, std::move(model));
    if (stages_[k].second_look) state.set_rates(softened_rates(best_.state, 0.97));
    std::vector<scored_pair> beliefs;
    stages_[k].ignite(state, beliefs);
    hypothesis result = rough(std::move(state));
    result.beliefs = std::move(beliefs);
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
    // Beliefs that led to nearly the same matching are as good as the winner's own.
    const bool agrees = 2 * overlap(other.state.map(), best_.state.map()) > best_.state.map().size();
    if (other.evidence > best_.evidence + 1e-3) std::swap(best_, other);
    if (agrees && best_.beliefs.empty()) best_.beliefs = std::move(other.beliefs);
  }

  /// Anneals, and propagates beliefs over what is uncertain, while that pays. Returns whether it paid so
  /// well that the search is probably still far from the optimum.
  bool repair(hypothesis& guess) const {
    const double start = guess.evidence;
    const double effort = effort_for(problem_);
    const auto edges = static_cast<double>(problem_.fewer_edges());
    std::size_t common = guess.rough_edges;
    for (int round = 0, idle = 0;
         round < 12 && idle < (effort < 0.5 ? 1 : 2) && !conserves_all(guess.state) && !limits_.monitor.interrupted();
         ++round) {
      const std::uint64_t seed = mix(problem_.seed(), static_cast<std::uint64_t>(round));
      alignment state = guess.state;
      if (effort < 0.5 && static_cast<double>(common) > 0.994 * edges) break;
      if (!mend(state, effort, seed, limits_)) break;
      hypothesis next = rough(std::move(state));
      const double gain = next.evidence - guess.evidence;
      if (gain > 0) {
        guess.state = std::move(next.state);
        guess.evidence = next.evidence;
        common = next.rough_edges;
      }
      const double worthwhile = nearly_inside(guess) ? 0.001 : std::min(0.001 / effort, 0.02);
      idle = gain < worthwhile * std::abs(guess.evidence) ? idle + 1 : 0;
    }
    const auto scale = static_cast<double>(guess.rough_edges);
    // Directions or weights that the matching does not bear out suggest that it has only the shape right.
    const bool unexplained = !guess.state.model().edges.empty() && log_trait_evidence(guess.state) < 0.1 * scale;
    return guess.evidence - start > 0.03 * std::abs(guess.evidence) || guess.evidence < scale || unexplained ||
           (nearly_inside(guess) && static_cast<double>(common) < 0.997 * edges);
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
