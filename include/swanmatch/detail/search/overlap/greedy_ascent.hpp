#pragma once
/// \file
/// The local search, while every move gains.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/detail/graph/free_vertices.hpp>
#include <swanmatch/detail/graph/vertex_queue.hpp>
#include <swanmatch/detail/graph/witness_counter.hpp>
#include <swanmatch/detail/search/overlap/state.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// Confines an ascent to the moves of step 2 of Algorithm 3.20 of Barak et al.
struct witness_thresholds {
  std::size_t least_made = 1;   ///< The witnesses that a new pair needs.
  std::size_t most_broken = 0;  ///< The most that a pair may have which it displaces.
};

/// Passes of greedy moves. All threads look for each vertex's best move; the moves are then checked again and made
/// in the order of their gains. Later passes look only near what moved. Ties go by a hash, never by vertex number.
class greedy_ascent {
 public:
  /// With `thresholds`, witnesses are counted exactly, and the ascent ends only when no move meets them and gains.
  greedy_ascent(overlap_state& state, std::uint64_t seed, std::optional<witness_thresholds> thresholds = {})
      : state_(&state),
        seed_(seed),
        thresholds_(thresholds),
        sample_size_(least_sample + static_cast<std::size_t>(2 * mean_degree(state.second()))),
        counters_(witness_counter(state.second())),
        stale_(state.map().first_size()),
        blocked_(state.map().first_size()) {}

  stop_reason run(std::size_t max_passes, const run_monitor& monitor) {
    const std::size_t size = state_->map().first_size();
    for (vertex u = 0; u < size; ++u) stale_.push(u);
    vacant_ = free_vertices(state_->map().preimages());
    bool moved = false;
    for (std::size_t pass = 0; !stale_.empty() && !state_->unbeatable(); ++pass) {
      if (pass == max_passes) return stop_reason::iteration_limit;
      auto rows = stale_.take();
      monitor.report("local search", 1 - share(rows.size(), size));
      seed_ = mix(seed_, pass);
      for (const move& proposed : propose(std::move(rows), monitor)) moved = attempt(proposed) || moved;
      if (const auto reason = monitor.interruption()) return *reason;
      if (stale_.empty() && std::exchange(moved, false)) {  // What blocked a vertex may since have moved.
        for (const vertex u : blocked_.take()) stale_.push(u);
      }
    }
    return stop_reason::converged;
  }

 private:
  static constexpr std::size_t finalists = 8;      // The moves of a vertex whose gains are worked out.
  static constexpr std::size_t least_sample = 64;  // Of a hub's neighbours.
  static constexpr double least_gain = 1e-9;       // Above the rounding of bonuses.

  struct move {
    double gain = 0;
    std::uint64_t tie = 0;
    vertex u = unmatched;
    vertex v = unmatched;
    [[nodiscard]] bool beats(const move& other) const {
      return gain != other.gain ? gain > other.gain : std::pair{tie, u} < std::pair{other.tie, other.u};
    }
  };

  [[nodiscard]] move make_move(vertex u, vertex v, double gain) const {
    return {gain, tie_break(state_->first(), state_->second(), u, v, seed_), u, v};
  }

  [[nodiscard]] bool protects(vertex u) const {
    return thresholds_ && std::cmp_greater(state_->support(u), thresholds_->most_broken);
  }

  /// What a move gains, if that is above `floor` and the move is allowed.
  [[nodiscard]] std::optional<double> gain_above(vertex u, vertex v, double floor) const {
    if (protects(u) || protects(state_->map().preimage(v))) return std::nullopt;
    const auto gain = state_->gain_above(u, v, floor);
    if (gain && thresholds_ && std::cmp_less(state_->witnesses(u, v), thresholds_->least_made)) return std::nullopt;
    return gain;
  }

  /// Best first.
  std::vector<move> propose(std::vector<vertex> rows, const run_monitor& monitor) {
    constexpr std::size_t scans_per_row = 64;  // So that a long run of small passes stays linear.
    if (vacant_.size() <= scans_per_row * rows.size()) {
      std::erase_if(vacant_, [&](vertex v) { return state_->map().preimage(v) != unmatched; });
    }
    std::erase_if(rows, [&](vertex u) { return state_->saturated(u) || protects(u); });
    std::vector<move> moves(rows.size());
    for_each_witness_row(
        state_->first(), state_->second(), state_->map(), rows, [&] { return monitor.interrupted(); },
        [&](std::size_t k) { moves[k] = best_move(rows[k]); });
    for (const move& each : moves) {
      if (each.u != unmatched && thresholds_) blocked_.push(each.u);
    }
    std::erase_if(moves, [](const move& each) { return each.v == unmatched; });
    std::ranges::sort(moves, &move::beats);
    return moves;
  }

  /// The partners with enough witnesses to be worth a look. A swap that gains edges gains some at one of its two
  /// vertices, and is found from there; a tie gains only through the edge between the two pairs, which is then one of
  /// several witnesses. A move that gains otherwise may lose some.
  std::span<const witness_tally> contenders(vertex u) {
    witness_counter& counter = counters_.local();
    const auto held = static_cast<std::size_t>(state_->support(u));
    const std::size_t least =
        state_->counts_edges_alone() ? held + (held <= 1 ? 1 : 0) : (std::max<std::size_t>(held, 3) - 1) / 2;
    if (!thresholds_) {
      return counter.sample(state_->arcs(0), state_->arcs(1), state_->map(), u, least, sample_size_, seed_);
    }
    counter.gather(state_->first().neighbors(u), state_->map());
    return counter.count(std::max(least, thresholds_->least_made));
  }

  /// The best of the moves to the few vertices whose witnesses promise most, to u's bonus pairs, and to a free vertex.
  /// If none gains, it has no `v`; and no `u` either, if no other vertex was in question.
  move best_move(vertex u) {
    std::array<move, finalists> shortlist;
    shortlist.fill({.gain = -std::numeric_limits<double>::infinity()});
    const double risk = state_->map()[u] == unmatched ? 1 : 0.5;  // A rival that is swapped may win something back.
    move best;
    for (const auto [v, witnesses] : contenders(u)) {
      const vertex rival = state_->map().preimage(v);
      if (rival == u) continue;
      best.u = u;
      const double promise = witnesses - (risk * state_->support(rival));
      if (promise < shortlist.back().gain || protects(rival)) continue;
      move entry = make_move(u, v, promise);
      if (!entry.beats(shortlist.back()) || !state_->permits(u, v)) continue;
      for (move& held : shortlist) {
        if (entry.beats(held)) std::swap(entry, held);
      }
    }
    const auto consider = [&](vertex v) {
      const auto gain = gain_above(u, v, std::max(least_gain, best.gain - least_gain));
      if (gain && make_move(u, v, *gain).beats(best)) best = make_move(u, v, *gain);
    };
    for (const move& finalist : shortlist) {
      if (finalist.v != unmatched) consider(finalist.v);
    }
    for (const scored_pair& pair : state_->bonuses().row(u)) consider(pair.b);
    // The last free neighbours of a hub would seldom fall in its sample.
    if (!vacant_.empty() && !thresholds_) consider(vacant_[mix(seed_, u) % vacant_.size()]);
    return best;
  }

  bool attempt(const move& proposed) {
    stale_.push(proposed.u);
    if (!gain_above(proposed.u, proposed.v, least_gain)) return false;
    const vertex rival = state_->map().preimage(proposed.v);
    const vertex former = state_->map()[proposed.u];
    state_->apply(proposed.u, proposed.v);
    if (rival == unmatched && former != unmatched) vacant_.push_back(former);
    for (const vertex moved : {proposed.u, rival}) {
      if (moved == unmatched) continue;
      stale_.push(moved);
      for (const vertex w : state_->first().neighbors(moved)) stale_.push(w);
    }
    return true;
  }

  overlap_state* state_;
  std::uint64_t seed_;
  std::optional<witness_thresholds> thresholds_;
  std::size_t sample_size_;
  per_thread<witness_counter> counters_;
  vertex_queue stale_;          // Vertices whose witnesses have changed.
  vertex_queue blocked_;        // Vertices that have seen another partner with enough witnesses.
  std::vector<vertex> vacant_;  // The free vertices of the second graph, and some that were.
};

}  // namespace swanmatch::detail
