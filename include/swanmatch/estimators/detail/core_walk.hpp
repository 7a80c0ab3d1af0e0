#pragma once
/// \file
/// A first k-core matching for the exact search to beat.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/estimators/detail/core_problem.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail::exact {

/// A Metropolis walk among matchings of one pair more than the best so far, which lowers the number of common edges
/// that their vertices lack. In small graphs the largest k-core matching is mostly a chance one, which this finds.
class core_walk {
 public:
  core_walk(const core_problem& problem, int k, std::uint64_t seed)
      : problem_(&problem), k_(k), engine_(make_engine(seed, 0xC04E)), second_(problem.second()) {
    for (vertex v = 0; v < partner_.size(); ++v) partner_[v] = v;
    for (const vertex u : members_of{problem.first_core()}) rows_.push_back(u);
    for (const vertex v : members_of{problem.second_core()}) columns_.push_back(v);
  }

  incumbent run(std::size_t patience, const run_monitor& monitor) {
    incumbent best{.map = problem_->blank()};
    const std::size_t most = std::min(rows_.size(), columns_.size());
    for (std::size_t size = 1; size <= most; ++size) {
      const vertex u = least_of(problem_->first_core() & ~active_);
      for (const vertex v : columns_) {
        if (!contains(active_, holder(v))) exchange(u, holder(v));
      }
      active_ |= singleton(u);
      if (size <= static_cast<std::size_t>(k_) || !settle(2 * size < most ? patience / 64 : patience, monitor))
        continue;
      best = {.value = static_cast<int>(size), .map = problem_->blank()};
      for (const vertex w : members_of{active_}) best.map.add(w, partner_[w]);
    }
    return best;
  }

 private:
  [[nodiscard]] vertex holder(vertex v) const {
    return static_cast<vertex>(std::ranges::find(partner_, v) - partner_.begin());
  }

  /// Swaps the partners of two vertices.
  void exchange(vertex u, vertex w) {
    std::swap(partner_[u], partner_[w]);
    for (const vertex x : members_of{second_[u] ^ second_[w]}) second_[x] ^= singleton(u) ^ singleton(w);
    std::swap(second_[u], second_[w]);
  }

  [[nodiscard]] int lack() const {
    int sum = 0;
    for (const vertex u : members_of{active_})
      sum += std::max(0, k_ - std::popcount(problem_->first()[u] & second_[u] & active_));
    return sum;
  }

  bool settle(std::size_t moves, const run_monitor& monitor) {
    int current = lack();
    for (std::size_t move = 0; current > 0 && move < moves; ++move) {
      if (move % 4096 == 0 && monitor.interrupted()) break;
      const std::uint64_t word = engine_();
      const vertex u = rows_[((word & 0xffffU) * rows_.size()) >> 16U];
      const vertex w = holder(columns_[(((word >> 16U) & 0xffffU) * columns_.size()) >> 16U]);
      // An idle vertex takes the place of the one whose partner it takes.
      const bool replaces = !contains(active_, u) && contains(active_, w);
      if (!replaces && !contains(active_, u)) continue;
      const small_set turn = replaces ? singleton(u) | singleton(w) : 0;
      exchange(u, w);
      active_ ^= turn;
      const int next = lack();
      if (4 * (next - current) <= std::countl_zero(word | 0xffffffffU)) {  // Each edge lost has odds 1 in 16.
        current = next;
      } else {
        exchange(u, w);
        active_ ^= turn;
      }
    }
    return current == 0;
  }

  const core_problem* problem_;
  int k_;
  random_engine engine_;
  small_sets second_;  ///< The second graph, with each vertex named after its holder.
  by_vertex<vertex> partner_{};
  std::vector<vertex> rows_;
  std::vector<vertex> columns_;
  small_set active_ = 0;
};

}  // namespace swanmatch::detail::exact
