#pragma once
/// \file
/// Moves vertices to partners with more witnesses: step 2 of boosting.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/graph/vertex_queue.hpp>
#include <swanmatch/detail/graph/witness_counter.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/run_control.hpp>
#include <tuple>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// A *move* gives v to u, and the old partner of u to the old holder of v. Moves are sought in parallel
/// and made one by one, each only if it still adds common edges. So there are at most m of them.
class fixer {
 public:
  /// A new pair needs `threshold` witnesses, and the pairs that it breaks may have at most `weak`.
  fixer(const compact_graph& a, const compact_graph& b, matching& map, std::size_t threshold, std::size_t weak,
        std::uint64_t seed)
      : a_(a),
        b_(b),
        map_(map),
        threshold_(threshold),
        weak_(weak),
        seed_(seed),
        scratch_(scratch{witness_counter(b), {}}),
        support_(a.num_vertices()),
        stale_(a.num_vertices()),
        blocked_(a.num_vertices()) {}

  /// Makes moves until none is left.
  stop_reason run(const run_monitor& monitor) {
    for (vertex u = 0; u < a_.num_vertices(); ++u) stale_.push(u);
    bool moved = false;
    while (!stale_.empty()) {
      const auto rows = stale_.take();
      monitor.report("fixing", 1 - share(rows.size(), a_.num_vertices()));
      const auto moves = find_moves(rows, monitor);
      if (const auto reason = monitor.interruption()) return *reason;
      for (const move& each : moves) moved = try_move(each) || moved;
      if (stale_.empty() && std::exchange(moved, false)) {  // What blocked a vertex may since have moved.
        for (const vertex u : blocked_.take()) stale_.push(u);
      }
    }
    return stop_reason::converged;
  }

  /// The witnesses of the pair of u, once run() has converged.
  [[nodiscard]] std::size_t support(vertex u) const { return support_[u]; }

 private:
  struct move {
    vertex u = unmatched;
    vertex v = unmatched;
    std::int64_t gain = 0;
    std::uint64_t tie = 0;
    [[nodiscard]] auto rank() const { return std::tuple(-gain, tie, u); }
  };

  struct scratch {
    witness_counter counter;
    std::vector<move> rivals;
  };

  static constexpr std::size_t rivals_tried = 4;

  [[nodiscard]] std::int64_t witnesses(vertex u, vertex v) const {
    return u == unmatched || v == unmatched ? 0 : static_cast<std::int64_t>(witness_count(a_, b_, map_, u, v));
  }

  /// The common edges that a move adds; 0 if the thresholds forbid it.
  [[nodiscard]] std::int64_t gain(vertex u, vertex v) const {
    const vertex old = map_[u];
    const vertex holder = map_.preimage(v);
    if (holder == u) return 0;
    const auto made = witnesses(u, v);
    const auto [low, high] = std::minmax({witnesses(u, old), witnesses(holder, v)});
    if (std::cmp_less(made, threshold_) || std::cmp_greater(high, weak_)) return 0;
    // An edge between the two pairs survives the swap, though it witnesses only the old ones.
    const bool joined = old != unmatched && holder != unmatched && a_.has_edge(u, holder) && b_.has_edge(v, old);
    return made + witnesses(holder, old) - low - high + (joined ? 2 : 0);
  }

  /// The partners that have as many witnesses with u as its own, which may be among them.
  std::span<const witness_tally> contenders(vertex u) {
    if (support_[u] > weak_) return {};
    witness_counter& counter = scratch_.local().counter;
    counter.gather(a_.neighbors(u), map_);
    // A tie can gain only through the edge between the two pairs, which is then one of several witnesses.
    return counter.count(std::max<std::size_t>(threshold_, support_[u] == 1 ? 2 : support_[u]));
  }

  /// Tries the few rivals that have the most witnesses beyond those of their holders.
  move best_move(vertex u) {
    auto& rivals = scratch_.local().rivals;
    rivals.clear();
    for (const auto [v, count] : contenders(u)) {
      const vertex holder = map_.preimage(v);
      const std::uint32_t held = holder == unmatched ? 0 : support_[holder];
      if (holder == u || held > weak_) continue;
      rivals.push_back({u, v, std::int64_t{count} - held, tie_break(a_, b_, u, v, seed_)});
    }
    const auto tried = std::span(rivals).first(std::min(rivals.size(), rivals_tried));
    std::ranges::partial_sort(rivals, rivals.begin() + std::ssize(tried), {}, &move::rank);
    move best;
    for (move rival : tried) {
      rival.gain = gain(u, rival.v);
      if (rival.gain > best.gain) best = rival;
    }
    return best;
  }

  /// Best first.
  std::vector<move> find_moves(const std::vector<vertex>& rows, const run_monitor& monitor) {
    std::vector<vertex> contested(rows.size(), unmatched);
    for_each_witness_row(
        a_, b_, map_, rows, [&] { return monitor.interrupted(); },
        [&](std::size_t k) {
          const vertex u = rows[k];
          support_[u] = static_cast<std::uint32_t>(witnesses(u, map_[u]));
          if (std::ranges::any_of(contenders(u), [&](witness_tally each) { return each.b != map_[u]; }))
            contested[k] = u;
        });
    std::erase(contested, unmatched);
    for (const vertex u : contested) blocked_.push(u);
    std::vector<move> moves(contested.size());
    for_each_witness_row(
        a_, b_, map_, contested, [&] { return monitor.interrupted(); },
        [&](std::size_t k) { moves[k] = best_move(contested[k]); });
    std::erase_if(moves, [](const move& each) { return each.v == unmatched; });
    std::ranges::sort(moves, {}, &move::rank);
    return moves;
  }

  bool try_move(const move& each) {
    if (gain(each.u, each.v) <= 0) return false;
    const vertex old = map_[each.u];
    const vertex holder = map_.preimage(each.v);
    map_.assign(each.u, each.v);
    if (holder != unmatched && old != unmatched) map_.add(holder, old);
    for (const vertex changed : {each.u, holder}) {
      if (changed == unmatched) continue;
      stale_.push(changed);
      for (const vertex w : a_.neighbors(changed)) stale_.push(w);
    }
    return true;
  }

  const compact_graph& a_;
  const compact_graph& b_;
  matching& map_;
  std::size_t threshold_;
  std::size_t weak_;
  std::uint64_t seed_;
  per_thread<scratch> scratch_;
  std::vector<std::uint32_t> support_;  // N(u, π(u)).
  vertex_queue stale_;                  // Vertices whose rows have changed.
  vertex_queue blocked_;                // Vertices that have seen a rival for their partner.
};

}  // namespace swanmatch::detail
