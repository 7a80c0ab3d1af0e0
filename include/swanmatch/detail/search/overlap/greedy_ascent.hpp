#pragma once
/// \file
/// The local search, while every move gains.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/graph/free_vertices.hpp>
#include <swanmatch/detail/search/overlap/state.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// Passes of greedy moves. All threads look for each vertex's best move; the moves are then checked again and made
/// in the order of their gains. Later passes look only near what moved. Ties go by a hash, never by vertex number.
class greedy_ascent {
 public:
  greedy_ascent(overlap_state& state, std::uint64_t seed)
      : state_(&state),
        seed_(seed),
        reach_(64 + (4 * state.second().num_edges() / std::max<std::size_t>(1, state.second().num_vertices()))) {}

  stop_reason run(std::size_t max_passes, const run_monitor& monitor) {
    std::vector<bool> active(state_->map().first_size(), true);
    for (std::size_t pass = 0; pass < max_passes; ++pass) {
      if (state_->unbeatable()) return stop_reason::converged;
      monitor.report("local search", share(pass, max_passes));
      seed_ = mix(seed_, pass);
      const auto moves = propose(active, monitor);
      active.assign(active.size(), false);
      for (const move& proposed : moves) attempt(proposed, active);
      if (const auto reason = monitor.interruption()) return *reason;
      if (moves.empty()) return stop_reason::converged;
    }
    return stop_reason::iteration_limit;
  }

 private:
  static constexpr std::size_t finalists = 8;
  static constexpr double least_gain = 1e-9;

  struct move {
    double gain = 0;
    std::uint64_t lot = 0;
    vertex u = unmatched;
    vertex v = unmatched;
    [[nodiscard]] bool beats(const move& other) const {
      return gain != other.gain ? gain > other.gain : lot > other.lot;
    }
  };
  struct candidate_finder {
    std::vector<int> votes;
    std::vector<vertex> named;
  };

  [[nodiscard]] std::uint64_t lot(vertex u, vertex v) const { return mix(seed_, (std::uint64_t{u} << 32U) | v); }

  std::vector<move> propose(const std::vector<bool>& active, const run_monitor& monitor) {
    constexpr std::size_t block = 256;
    vacant_ = free_vertices(state_->map().preimages());
    std::vector<char> skipped(block_count(active.size(), block));
    auto moves = parallel_collect<move>(active.size(), block, [&](std::size_t position, std::vector<move>& out) {
      const auto u = static_cast<vertex>(position);
      if (u % block == 0) skipped[u / block] = monitor.interrupted() ? 1 : 0;
      if (skipped[u / block] != 0 || !active[u] || state_->content(u)) return;
      const move best = best_move(u, finders_.local());
      if (best.u != unmatched) out.push_back(best);
    });
    std::ranges::sort(moves, &move::beats);
    return moves;
  }

  /// Each matched neighbour of u votes for the neighbours of its partner; a hub for a random stretch of them.
  void collect_votes(vertex u, candidate_finder& box) const {
    box.votes.resize(state_->map().second_size());
    for (const vertex w : state_->first().neighbors(u)) {
      if (state_->map()[w] == unmatched) continue;
      const auto row = state_->second().neighbors(state_->map()[w]);
      std::size_t k = row.size() > reach_ ? lot(u, w) % row.size() : 0;
      for (std::size_t left = std::min(reach_, row.size()); left > 0; --left) {
        if (box.votes[row[k]]++ == 0) box.named.push_back(row[k]);
        if (++k == row.size()) k = 0;
      }
    }
  }

  /// The best of the moves to the few vertices whose votes promise most, to u's bonus pairs, and to a free vertex.
  move best_move(vertex u, candidate_finder& box) const {
    collect_votes(u, box);
    std::array<move, finalists> shortlist;
    shortlist.fill({.gain = -std::numeric_limits<double>::infinity()});
    const bool placed = state_->map()[u] != unmatched;
    for (const vertex v : box.named) {
      const int votes = std::exchange(box.votes[v], 0);
      if (2 * votes < state_->support(u) - 2) continue;
      // A rival that is swapped may win something back; one that is evicted cannot.
      const double promise = votes - (state_->support(state_->map().preimage(v)) * (placed ? 0.5 : 1));
      if (promise < shortlist.back().gain) continue;
      move entry{.gain = promise, .lot = lot(u, v), .u = u, .v = v};
      if (!entry.beats(shortlist.back()) || !state_->permits(u, v)) continue;
      for (move& held : shortlist) {
        if (entry.beats(held)) std::swap(entry, held);
      }
    }
    box.named.clear();
    move best;
    const auto consider = [&](vertex v) {
      const auto gain = state_->gain_above(u, v, std::max(least_gain, best.gain - least_gain));
      const move candidate{.gain = gain.value_or(0), .lot = lot(u, v), .u = u, .v = v};
      if (gain && candidate.beats(best)) best = candidate;
    };
    for (const move& finalist : shortlist) {
      if (finalist.v != unmatched) consider(finalist.v);
    }
    for (const scored_pair& pair : state_->bonuses().row(u)) consider(pair.b);
    // The last free neighbours of a hub would seldom fall in its stretch.
    if (!vacant_.empty()) consider(vacant_[lot(u, unmatched) % vacant_.size()]);
    return best;
  }

  void attempt(const move& proposed, std::vector<bool>& active) {
    active[proposed.u] = true;
    if (!state_->gain_above(proposed.u, proposed.v, least_gain)) return;
    const vertex rival = state_->map().preimage(proposed.v);
    state_->apply(proposed.u, proposed.v);
    for (const vertex moved : {proposed.u, rival}) {
      if (moved == unmatched) continue;
      active[moved] = true;
      for (const vertex w : state_->first().neighbors(moved)) active[w] = true;
    }
  }

  overlap_state* state_;
  std::uint64_t seed_;
  std::size_t reach_;  ///< The most votes that one neighbour casts.
  std::vector<vertex> vacant_;
  per_thread<candidate_finder> finders_;
};

}  // namespace swanmatch::detail
