#pragma once
/// \file
/// Grows a matching by its best-witnessed pairs: the kernel of percolation, and step 1 of boosting.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/graph/vertex_queue.hpp>
#include <swanmatch/detail/graph/witness_counter.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/run_control.hpp>
#include <tuple>
#include <vector>

namespace swanmatch::detail {

/// Works in rounds. Every free vertex whose row has changed offers its best free partner, in parallel;
/// then the best of the standing offers are taken.
class percolator {
 public:
  /// `guesses` is how many pairs ExpandWhenStuck may use as witnesses without matching them.
  percolator(const compact_graph& a, const compact_graph& b, matching& map, std::size_t threshold, std::size_t guesses,
             std::uint64_t seed)
      : a_(a),
        b_(b),
        map_(map),
        threshold_(threshold),
        guesses_left_(guesses),
        seed_(seed),
        counters_(witness_counter(b)),
        stale_(a.num_vertices()),
        frontier_(a.num_vertices()) {}

  /// Adds pairs until none has enough witnesses.
  stop_reason run(const run_monitor& monitor) {
    for (const auto [u, v] : map_.pairs()) touch_neighbors(u);
    do {
      while (!stale_.empty() || !offers_.empty()) {
        monitor.report("percolation", share(map_.size(), a_.num_vertices()));
        renew_offers(monitor);
        if (const auto reason = monitor.interruption()) return *reason;
        take_best_offers();
      }
    } while (expand());
    return stop_reason::converged;
  }

 private:
  struct offer {
    vertex u = 0;
    vertex v = 0;
    std::uint32_t witnesses = 0;
    std::uint32_t runner_up = 0;  ///< The witnesses of the next best partner of u.
    std::uint64_t tie = 0;

    /// So far ahead that waiting would not change it.
    [[nodiscard]] bool decisive() const { return witnesses > 2 * std::max(runner_up, 1U); }
    [[nodiscard]] auto rank() const {
      return std::tuple(std::int64_t{runner_up} - (2 * std::int64_t{witnesses}), tie, u);
    }
  };

  void touch_neighbors(vertex u) {
    for (const vertex w : a_.neighbors(u)) {
      if (map_[w] != unmatched) continue;
      stale_.push(w);
      if (guesses_left_ > 0) frontier_.push(w);
    }
  }

  void add_guessed_sources(vertex u, std::vector<vertex>& sources) const {
    const std::size_t matched = sources.size();
    for (const vertex w : a_.neighbors(u)) {
      if (map_[w] != unmatched) continue;
      for (const vertex x : guesses_[w]) {
        if (map_.preimage(x) == unmatched) sources.push_back(x);
      }
    }
    if (sources.size() > matched) sort_unique(sources);
  }

  offer best_offer(vertex u) {
    witness_counter& counter = counters_.local();
    auto& sources = counter.gather(a_.neighbors(u), map_);
    if (!guesses_.empty()) add_guessed_sources(u, sources);
    offer best{.u = u};
    for (const auto [v, witnesses] : counter.count(threshold_)) {
      if (witnesses <= best.runner_up && witnesses < best.witnesses) continue;
      if (map_.preimage(v) != unmatched) continue;
      best.runner_up = std::min(witnesses, best.witnesses);
      if (witnesses < best.witnesses) continue;
      const std::uint64_t tie = tie_break(a_, b_, u, v, seed_);
      if (witnesses > best.witnesses || tie < best.tie) best = {u, v, witnesses, best.runner_up, tie};
    }
    best.runner_up = std::max(best.runner_up, static_cast<std::uint32_t>(threshold_ - 1));
    return best;
  }

  void renew_offers(const run_monitor& monitor) {
    for (const offer& old : offers_) {
      if (map_.preimage(old.v) != unmatched) stale_.push(old.u);
    }
    std::erase_if(offers_, [&](const offer& old) { return stale_.contains(old.u); });
    auto rows = stale_.take();
    std::erase_if(rows, [&](vertex u) { return map_[u] != unmatched; });
    std::vector<offer> fresh(rows.size());
    for_each_witness_row(
        a_, b_, map_, rows, [&] { return monitor.interrupted(); },
        [&](std::size_t k) { fresh[k] = best_offer(rows[k]); });
    for (const offer& each : fresh) {
      if (each.witnesses > 0) offers_.push_back(each);
    }
  }

  /// Takes the decisive offers or, while they are few, the best few of the rest as well. The others wait
  /// for more witnesses. The batch is a share of the work in hand, so that rounds stay few or cheap.
  void take_best_offers() {
    if (offers_.empty()) return;
    const auto batch = static_cast<std::ptrdiff_t>(1 + std::min(offers_.size() / 4, map_.size() / 8));
    auto cut = std::ranges::partition(offers_, &offer::decisive).begin();
    const auto better = [](const offer& x, const offer& y) { return x.rank() < y.rank(); };
    if (cut < offers_.begin() + batch) {
      std::nth_element(cut, offers_.begin() + batch, offers_.end(), better);
      cut = offers_.begin() + batch;
    }
    std::sort(offers_.begin(), cut, better);
    just_matched_.clear();
    for (auto each = offers_.begin(); each != cut; ++each) {
      if (map_.try_add(each->u, each->v)) just_matched_.push_back(each->u);
    }
    std::erase_if(offers_, [&](const offer& each) { return map_[each.u] != unmatched; });
    std::ranges::sort(just_matched_);
    for (const vertex u : just_matched_) touch_neighbors(u);
  }

  /// ExpandWhenStuck: every free pair next to a matched one becomes a witness. Says whether any did.
  bool expand() {
    auto rows = frontier_.take();
    std::erase_if(rows, [&](vertex w) { return map_[w] != unmatched; });
    std::ranges::sort(rows, {}, [&](vertex w) { return mix(seed_, w); });
    witness_counter& counter = counters_.local();
    for (const vertex w : rows) {
      if (guesses_left_ == 0) break;
      guesses_.resize(a_.num_vertices());
      guesses_[w].clear();
      counter.gather(a_.neighbors(w), map_);
      for (const auto [x, witnesses] : counter.count(1)) {
        if (map_.preimage(x) == unmatched) guesses_[w].push_back(x);
      }
      guesses_left_ -= std::min(guesses_left_, guesses_[w].size());
      if (guesses_[w].empty()) continue;
      for (const vertex u : a_.neighbors(w)) stale_.push(u);
    }
    return !stale_.empty();
  }

  const compact_graph& a_;
  const compact_graph& b_;
  matching& map_;
  std::size_t threshold_;
  std::size_t guesses_left_;
  std::uint64_t seed_;
  per_thread<witness_counter> counters_;
  vertex_queue stale_;     // Vertices whose offers are out of date.
  vertex_queue frontier_;  // Vertices that have gained a matched neighbour since the last expansion.
  std::vector<offer> offers_;
  std::vector<vertex> just_matched_;
  std::vector<std::vector<vertex>> guesses_;  // Empty until the first expansion.
};

}  // namespace swanmatch::detail
