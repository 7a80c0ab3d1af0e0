#pragma once
/// \file
/// Raising the common edges of a matching by moving and swapping pairs.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <swanmatch/detail/parallel.hpp>
#include <swanmatch/detail/random.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/methods/overlap_state.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// What improve_overlap returns.
struct local_search_result {
  matching map{};
  std::size_t common_edges = 0;
  stop_reason stopped = stop_reason::converged;
};

namespace detail {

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
  struct ballot {
    std::vector<int> votes;
    std::vector<vertex> named;
  };

  [[nodiscard]] std::uint64_t lot(vertex u, vertex v) const { return mix(seed_, (std::uint64_t{u} << 32U) | v); }

  std::vector<move> propose(const std::vector<bool>& active, const run_monitor& monitor) {
    constexpr std::size_t block = 256;
    vacant_.clear();
    for (vertex v = 0; v < state_->map().second_size(); ++v) {
      if (state_->map().preimage(v) == unmatched) vacant_.push_back(v);
    }
    std::vector<char> skipped(block_count(active.size(), block));
    auto moves = parallel_collect<move>(active.size(), block, [&](std::size_t position, std::vector<move>& out) {
      const auto u = static_cast<vertex>(position);
      if (u % block == 0) skipped[u / block] = monitor.interrupted() ? 1 : 0;
      if (skipped[u / block] != 0 || !active[u] || state_->content(u)) return;
      const move best = best_move(u, ballots_.local());
      if (best.u != unmatched) out.push_back(best);
    });
    std::ranges::sort(moves, &move::beats);
    return moves;
  }

  /// Each matched neighbour of u votes for the neighbours of its partner; a hub for a random stretch of them.
  void collect_votes(vertex u, ballot& box) const {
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
  move best_move(vertex u, ballot& box) const {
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
  per_thread<ballot> ballots_;
};

/// Simulated annealing on one thread. Most proposals send a vertex to a neighbour of a neighbour's partner, and so
/// win at least one edge. Temperatures are in common edges, and higher for vertices of higher degree, which would
/// otherwise freeze first.
class annealer {
 public:
  annealer(overlap_state& state, std::uint64_t seed)
      : state_(&state),
        seed_(mix(seed, 0xA77E)),
        hub_degree_(20 * (1 + (2 * state.first().num_edges() / state.first().num_vertices()))) {
    for (std::size_t k = 0; k < losses_.size(); ++k) {
      losses_[k] = portable_log((static_cast<double>(k) + 0.5) / static_cast<double>(losses_.size()));
    }
  }

  /// Makes `sweeps` sweeps, or as many as fit before the clock reads `until`. A mild round, which can only mend the
  /// start, comes before a hot one, which forgets it.
  void run(std::uint64_t sweeps, std::optional<double> until, const run_monitor& monitor) {
    constexpr double mild_share = 0.1;
    const double began = monitor.elapsed();
    std::optional<double> mild_until;
    if (until) mild_until = began + (mild_share * (*until - began));
    cool(0.3, mild_share * static_cast<double>(sweeps), mild_until, monitor);
    cool(2.5, (1 - mild_share) * static_cast<double>(sweeps), until, monitor);
  }

 private:
  static constexpr double cold = 0.15;

  /// One round, in which 1 / √temperature rises evenly. Ends at the best matching that it had after a stage.
  void cool(double hot, double sweeps, std::optional<double> until, const run_monitor& monitor) {
    const auto size = static_cast<double>(std::max(state_->map().first_size(), state_->map().second_size()));
    const double total = size * sweeps;
    const double began = monitor.elapsed();
    const auto stage = static_cast<std::size_t>(std::clamp(total / 1024, 16.0, 16384.0));
    matching best = state_->map();
    double best_value = state_->value();
    double kept_at = -size;  // A copy costs as much as a sweep, so there is at most one a sweep.
    for (std::uint64_t stages = 0; !state_->unbeatable() && !monitor.interrupted(); ++stages) {
      const auto done = static_cast<double>(stages * stage);
      const double now = monitor.elapsed();
      if (done >= total || (until && now >= *until)) break;
      const double fraction = std::max(done / total, until ? (now - began) / (*until - began) : 0);
      monitor.report("annealing", fraction);
      const double root = 1 + ((std::sqrt(hot / cold) - 1) * fraction);
      for (std::size_t k = 0; k < stage && !state_->unbeatable(); ++k) propose(hot / (root * root));
      if (state_->value() > best_value && done >= kept_at + size) {
        best = state_->map();
        best_value = state_->value();
        kept_at = done;
      }
    }
    if (best_value >= state_->value()) state_->reset(std::move(best));
  }

  /// Uniform below `bound`, from the low half of a word.
  static std::size_t below(std::uint64_t word, std::size_t bound) { return ((word & 0xffffffffU) * bound) >> 32U; }

  [[nodiscard]] vertex target(vertex u, std::uint64_t kind, std::uint64_t word) const {
    const auto neighbors = state_->first().neighbors(u);
    const auto favoured = state_->bonuses().row(u);
    if (kind == 0 && !favoured.empty()) return favoured[below(word, favoured.size())].b;
    if (kind > 1 && !neighbors.empty()) {
      const vertex partner = state_->map()[neighbors[below(word, neighbors.size())]];
      if (partner != unmatched && state_->second().degree(partner) > 0) {
        return state_->second().neighbors(partner)[below(word >> 32U, state_->second().degree(partner))];
      }
    }
    return static_cast<vertex>(below(word, state_->map().second_size()));
  }

  /// A random vertex or, three times in eight, a neighbour of one, since those have more edges to win. Hubs, whose
  /// moves are dear, get no more than their turn.
  vertex mover(std::uint64_t word) {
    const auto u = static_cast<vertex>(below(word, state_->map().first_size()));
    const auto neighbors = state_->first().neighbors(u);
    if ((word >> 50U) % 8 >= 3 || neighbors.empty()) return u;
    const vertex w = neighbors[below(mix(seed_, draws_++), neighbors.size())];
    return state_->first().degree(w) <= hub_degree_ ? w : u;
  }

  void propose(double temperature) {
    const std::uint64_t word = mix(seed_, draws_++);
    const vertex u = mover(word);
    temperature *= 1 + (0.3 * std::sqrt(static_cast<double>(state_->first().degree(u))));
    const vertex v = target(u, word >> 61U, mix(seed_, draws_++));
    if (state_->gain_above(u, v, temperature * losses_[(word >> 32U) % losses_.size()])) state_->apply(u, v);
  }

  overlap_state* state_;
  std::uint64_t seed_;
  std::size_t hub_degree_;
  std::uint64_t draws_ = 0;
  std::array<double, 4096> losses_{};  ///< Quantiles of the logarithm of a uniform number.
};

/// improve_overlap, on the caller's threads and clock.
inline local_search_result search_locally(const compact_graph& a, const compact_graph& b, const matching& start,
                                          const local_search_options& options, const run_monitor& monitor) {
  overlap_state state(a, b, start, options);
  greedy_ascent ascent(state, options.seed);
  stop_reason stopped = ascent.run(options.max_passes, monitor);
  if (options.annealing_sweeps > 0 && a.num_vertices() > 0 && b.num_vertices() > 0 && !monitor.interrupted()) {
    std::optional<double> until = options.control.time_limit;
    if (until) *until *= 0.98;  // The rest is for the last ascent.
    state.index_edges();
    annealer(state, options.seed).run(options.annealing_sweeps, until, monitor);
    const bool timed = until && monitor.elapsed() >= *until;
    stopped = ascent.run(options.max_passes, monitor);
    if (timed && stopped != stop_reason::cancelled) stopped = stop_reason::time_limit;
  }
  return {.map = state.map(), .common_edges = state.common_edges(), .stopped = stopped};
}

}  // namespace detail

/// A matching at least as good as `start`, with at least as many pairs: greedy ascent by moves and swaps, then, if
/// asked, simulated annealing and a last ascent. The start may be partial or empty. The ascent adds a pair only if it
/// gains something; annealing also adds those that gain nothing.
///
/// Complexity: O(m d) a pass and O(m) a sweep for mean degree d, whatever the hubs; O(n) memory a thread, and for
/// annealing at most 128 MB.
/// \throws std::invalid_argument if the start, a fixed pair or a bonus does not fit the graphs.
template <graph A, graph B>
local_search_result improve_overlap(const A& a, const B& b, const matching& start,
                                    const local_search_options& options = {}) {
  const detail::run_monitor monitor(options.control);
  return detail::with_threads(options.control.threads, [&] {
    return detail::search_locally(to_compact(a), to_compact(b), start, options, monitor);
  });
}

}  // namespace swanmatch
