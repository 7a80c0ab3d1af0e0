#pragma once
/// \file
/// The search for the likeliest matching: it runs the stages that the schedule names, repairs what they propose, and
/// keeps the best.

#include <algorithm>
#include <cmath>
#include <limits>
#include <swanmatch/detail/inference/stages.hpp>
#include <swanmatch/detail/search/repair.hpp>
#include <vector>

namespace swanmatch::detail {

class search_run {
 public:
  /// A stage that found evidence, or came close, and how well its matching fitted before any repair.
  struct success {
    std::size_t stage = 0;
    rough_fit fit{};
  };

  /// \throws std::invalid_argument if the method that is asked for does not fit in the memory.
  search_run(const match_problem& problem, std::vector<stage> stages, match_method method, const stage_limits& limits)
      : problem_(problem),
        limits_(limits),
        stages_(std::move(stages)),
        schedule_(plan(method)),
        best_{alignment(problem, problem.first_guess())} {}

  /// Considers a matching from outside, such as the user's guess. It wins ties against what comes later.
  void offer(const matching& map) {
    alignment state(problem_, problem_.first_guess());
    state.use_final_terms();
    state.reset(map);
    if (map.size() < problem_.size(0)) growth(state, limits_.monitor).run();
    consider(conserves_all(state) ? scored(std::move(state)) : polished(std::move(state), limits_.monitor));
  }

  /// Runs the stages until one finds the graphs related.
  void find() {
    while (!schedule_.found() && run_next()) {
    }
    if (!std::isfinite(best_.evidence)) consider(polished(best_.state, limits_.monitor));
  }

  /// Runs the stages that may improve on that.
  void improve() {
    while (run_next()) {
    }
  }

  [[nodiscard]] const std::vector<success>& successes() const { return successes_; }
  [[nodiscard]] const stage& stage_of(const success& found) const { return stages_[found.stage]; }

  /// What a stage finds, before any repair, when some matchings are ruled out. The pairs of hubs stay allowed: degrees
  /// alone would pair them, and without them a decoy would lose even on unrelated graphs.
  [[nodiscard]] hypothesis decoy(const success& found, std::vector<matching> banned) const {
    constexpr double hub_over_mean = 3;
    likelihood model = problem_.first_guess();
    const double hub = hub_over_mean * model.noise.mean_degree(0);
    for (matching& map : banned) {
      for (vertex a = 0; a < problem_.size(0) && static_cast<double>(problem_.graph(0).degree(a)) > hub; ++a)
        map.remove(a);
    }
    model.vertices.banned = std::move(banned);
    return attempt(found.stage, std::move(model));
  }

  /// Whether a stage was skipped or cramped for want of memory.
  [[nodiscard]] bool starved() const { return schedule_.starved() || cramped_; }
  [[nodiscard]] const hypothesis& best() const { return best_; }
  [[nodiscard]] const std::vector<match_method>& methods() const { return methods_; }

 private:
  static constexpr double tie = 1e-3;              // In evidence.
  static constexpr double outclassed_share = 0.5;  // Of the best evidence. Repair seldom doubles a matching's.
  static constexpr double rival_share = 0.85;      // The model's own error may be as large as the rest.

  /// A method that is asked for runs alone: in its cheapest form whatever that costs, and in those that are affordable.
  schedule plan(match_method method) {
    schedule::limits most = search_limits(problem_, limits_.memory);
    if (method != match_method::automatic)
      std::erase_if(stages_, [&](const stage& each) { return each.method != method; });
    if (method != match_method::automatic && !stages_.empty()) {
      const auto cost = [](const stage& each) {
        return each.start == first_terms::all ? std::numeric_limits<double>::max() : each.terms.cost();
      };
      const stage_terms& first = std::ranges::min_element(stages_, {}, cost)->terms;
      constexpr double megabyte = 1e6;
      require(first.memory <= limits_.memory, "method ", to_string(method), " needs ",
              std::ceil(first.memory / megabyte), " MB more than the graphs do, and the memory limit leaves ",
              std::floor(limits_.memory / megabyte), " MB; method lazy fits");
      most.allowance = std::max(most.allowance, first.cost());
    }
    std::vector<stage_terms> terms;
    terms.reserve(stages_.size());
    for (const stage& each : stages_) terms.push_back(each.terms);
    return {std::move(terms), most};
  }

  bool run_next() {
    if ((std::isfinite(best_.evidence) && conserves_all(best_.state)) || limits_.monitor.interrupted()) return false;
    const auto k = schedule_.next();
    if (!k) return false;
    const match_method method = stages_[*k].method;
    if (methods_.empty() || methods_.back() != method) methods_.push_back(method);
    cramped_ = cramped_ || (method == match_method::lazy && lazy_beliefs::usual_memory(best_.state) > limits_.memory);
    hypothesis fresh = attempt(*k, problem_.first_guess());
    if (!schedule_.found() || fresh.evidence >= outclassed_share * best_.evidence) {
      if (fresh.promising()) settled_ = repair(fresh, limits_).run();
      if (fresh.promising() || fresh.evidence > 0) successes_.push_back({*k, fresh.rough});
    }
    consider(std::move(fresh));
    // A matching from outside is not found until a stage confirms it, since only stages have decoys.
    schedule_.report({.evidence = successes_.empty() ? 0 : best_.evidence, .settled = settled_});
    return true;
  }

  [[nodiscard]] hypothesis attempt(std::size_t k, likelihood model) const {
    const stage& step = stages_[k];
    if (step.start != first_terms::all) model.vertices.forget();
    if (step.start == first_terms::edges_alone) {
      model.edges = {};
      model.vertices.summaries.clear();
    }
    proposal rough{alignment(problem_, std::move(model)), best_.state.map()};
    step.propose(rough, limits_);
    rough.state.use_final_terms();
    hypothesis result = polished(std::move(rough.state), limits_.monitor);
    result.beliefs = std::move(rough.beliefs);
    result.searched = true;
    result.rough.tested = rough.tested;
    return result;
  }

  void consider(hypothesis other) {
    // Beliefs that led to nearly the same matching are as good as the winner's own.
    const bool agrees = 2 * overlap(other.state.map(), best_.state.map()) > best_.state.map().size();
    if (other.evidence > best_.evidence + tie) std::swap(best_, other);
    if (other.evidence > rival_share * best_.evidence) {
      best_.rivals.insert(best_.rivals.end(), other.rivals.begin(), other.rivals.end());
      best_.rivals.push_back(other.state.map());
    }
    if (agrees && best_.beliefs.empty()) best_.beliefs = std::move(other.beliefs);
  }

  const match_problem& problem_;
  const stage_limits& limits_;
  std::vector<stage> stages_;
  schedule schedule_;
  hypothesis best_;
  std::vector<success> successes_;
  std::vector<match_method> methods_;
  bool settled_ = false;
  bool cramped_ = false;
};

}  // namespace swanmatch::detail
