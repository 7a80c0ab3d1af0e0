#pragma once
/// \file
/// The backtracking search behind the counts and lists of copies.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/patterns/detail/copies/search_plan.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch::detail {

/// Receives `(step, images of the earlier places, all candidates for this step)`; returns whether to go on.
template <class Sink>
concept copy_sink = std::predicate<Sink&, const search_plan::step&, std::span<const vertex>, std::span<const vertex>>;

/// One thread's walk down a plan. Each host vertex has a word whose bit k says that it is adjacent to the image at
/// place k, so one comparison tests a candidate against all of its placed neighbours and for being taken.
class copy_search {
 public:
  copy_search(const search_plan& plan, const compact_graph& host, const run_monitor& monitor)
      : plan_(&plan), host_(&host), monitor_(&monitor), state_(host.num_vertices()) {}

  /// Finds the copies whose first vertex lies on `root`. Returns false if the sink or the monitor stopped it.
  template <copy_sink Sink>
  bool from_root(vertex root, Sink sink) {
    const auto& first = plan_->steps.front();
    return host_->degree(root) < first.least_degree || descend(first, 0, std::span(&root, 1), sink);
  }

 private:
  static constexpr small_set taken = singleton(max_pattern_vertices - 1);  // The last place never marks.
  static constexpr std::size_t tries_between_polls = std::size_t{1} << 18U;

  std::span<const vertex> pool(const placement_rule& rule) {
    if (rule.parent) return host_->neighbors(image_[*rule.parent]);
    if (everyone_.empty()) everyone_ = identity_permutation(host_->num_vertices());
    return everyone_;
  }

  std::span<const vertex> candidates(const placement_rule& rule, std::size_t place) {
    const auto row = pool(rule);
    auto& found = found_[place];
    if (found.size() < row.size()) found.resize(row.size());
    const vertex least = rule.above ? image_[*rule.above] : 0;
    const small_set wanted = rule.also_adjacent;
    std::size_t count = 0;
    for (const vertex v : row) {  // Without a branch, which would be hard to predict.
      found[count] = v;
      count +=
          static_cast<std::size_t>((state_[v] & (wanted | taken)) == wanted) & static_cast<std::size_t>(v >= least);
    }
    tries_ += row.size() + 1;
    return {found.data(), count};
  }

  void toggle(vertex v, std::size_t place, bool marks) {
    state_[v] ^= taken;
    if (!marks) return;
    for (const vertex w : host_->neighbors(v)) state_[w] ^= singleton(place);
  }

  template <copy_sink Sink>
  bool descend(const search_plan::step& step, std::size_t place, std::span<const vertex> found, Sink& sink) {
    if (tries_ >= tries_between_polls) {
      if (monitor_->interrupted()) return false;
      tries_ = 0;
    }
    if (!step.finishes.empty() && !sink(step, std::span<const vertex>(image_.data(), place), found)) return false;
    if (step.next.empty()) return true;
    for (const vertex v : found) {
      if (host_->degree(v) < step.least_degree) continue;
      image_[place] = v;
      toggle(v, place, step.marks);
      bool going = true;
      for (std::size_t k = 0; going && k < step.next.size(); ++k) {
        const auto& next = plan_->steps[step.next[k]];
        const auto further = candidates(next.rule, place + 1);
        going = further.empty() || descend(next, place + 1, further, sink);
      }
      toggle(v, place, step.marks);
      if (!going) return false;
    }
    return true;
  }

  const search_plan* plan_;
  const compact_graph* host_;
  const run_monitor* monitor_;
  std::vector<small_set> state_;
  std::vector<vertex> everyone_;
  std::array<vertex, max_pattern_vertices> image_{};
  std::array<std::vector<vertex>, max_pattern_vertices> found_{};
  std::size_t tries_ = tries_between_polls;
};

}  // namespace swanmatch::detail
