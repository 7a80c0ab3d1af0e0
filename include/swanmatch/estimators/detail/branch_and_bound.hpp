#pragma once
/// \file
/// Branch and bound over matchings, on any number of threads with one result.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/estimators/exact_options.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail::exact {

/// The best matching so far.
struct incumbent {
  int value = 0;
  matching map{};
};

/// `expand` improves the incumbent or pushes the children of a node, the most promising last.
template <class P>
concept search_problem = requires(const P& problem, typename P::node node, incumbent& best) {
  { node.bound } -> std::convertible_to<int>;
  problem.expand(node, best, std::declval<std::vector<typename P::node>&>());
};

/// Depth-first search in a fixed number of strands. They share their incumbent and their work only between rounds
/// of a fixed length, so the result does not depend on the threads.
template <search_problem Problem>
class branch_and_bound {
 public:
  branch_and_bound(const Problem& problem, const typename Problem::node& root, incumbent start)
      : problem_(&problem), best_(std::move(start)) {
    strands_[0].stack.push_back(root);
  }

  exact_result run(const run_monitor& monitor) {
    for (std::size_t length = 1; bound() > best_.value; length = std::min<std::size_t>(2 * length, 1024)) {
      run_tasks(strands_.size(), [&](std::size_t k) { advance(strands_[k], length); });
      for (const strand& s : strands_) {
        if (s.best.value > best_.value) best_ = s.best;
      }
      share_work();
      if (monitor.interrupted()) break;
      monitor.report("branch and bound", static_cast<double>(best_.value) / std::max(1, bound()));
    }
    exact_result result{.map = best_.map,
                        .value = static_cast<std::size_t>(best_.value),
                        .bound = static_cast<std::size_t>(bound()),
                        .optimal = bound() == best_.value};
    for (const strand& s : strands_) result.nodes += s.nodes;
    if (!result.optimal) result.stopped = monitor.interruption().value_or(stop_reason::time_limit);
    return result;
  }

 private:
  struct alignas(128) strand {
    std::vector<typename Problem::node> stack;
    incumbent best;
    std::size_t nodes = 0;
  };

  [[nodiscard]] int bound() const {
    int highest = best_.value;
    for (const strand& s : strands_) {
      for (const auto& open : s.stack) highest = std::max(highest, open.bound);
    }
    return highest;
  }

  void advance(strand& s, std::size_t length) const {
    s.best.value = best_.value;
    for (const std::size_t last = s.nodes + length; s.nodes < last && !s.stack.empty(); ++s.nodes) {
      auto node = s.stack.back();
      s.stack.pop_back();
      if (node.bound > s.best.value) problem_->expand(node, s.best, s.stack);
    }
  }

  /// An idle strand takes the shallowest node of the busiest.
  void share_work() {
    for (strand& idle : strands_) {
      auto& busiest = std::ranges::max_element(strands_, {}, [](const strand& s) { return s.stack.size(); })->stack;
      if (!idle.stack.empty() || busiest.size() < 2) continue;
      idle.stack.push_back(busiest.front());
      busiest.erase(busiest.begin());
    }
  }

  const Problem* problem_;
  incumbent best_;
  std::array<strand, 32> strands_{};
};

}  // namespace swanmatch::detail::exact
