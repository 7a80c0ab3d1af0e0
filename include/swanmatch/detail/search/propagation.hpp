#pragma once
/// \file
/// How long to run a belief propagation, and what to take from it.

#include <algorithm>
#include <cmath>
#include <span>
#include <swanmatch/detail/search/belief/edge_pairs.hpp>
#include <swanmatch/detail/search/belief/lazy.hpp>
#include <swanmatch/detail/search/growth.hpp>
#include <swanmatch/detail/search/posterior.hpp>
#include <vector>

namespace swanmatch::detail {

/// What a stage may use.
struct stage_limits {
  const run_monitor& monitor;
  double memory = 0;  ///< Bytes, beyond what every match needs.
};

/// The chance from which a pair's own messages change its neighbours' by more than the background does.
inline constexpr double worth_activating = 0.02;

/// The fewest pairs that lazy beliefs expand in one step: enough to fill the vector lanes of a few threads.
inline constexpr std::size_t lazy_beam = 40;

inline bool are_single(const alignment& state, vertex a, vertex b) {
  return state.map()[a] == unmatched && state.map().preimage(b) == unmatched;
}

/// About this many right pairs let two witnesses carry a matching through a random graph.
inline double critical_pairs(const alignment& state) {
  return static_cast<double>(state.problem().size(0)) / std::pow(std::max(1.0, state.model().noise.common_degree()), 2);
}

/// Adds the best assignment of those `chances` that exceed `least` to the pairs of `state`.
inline void adopt(alignment& state, std::vector<scored_pair> chances, double least) {
  std::erase_if(chances, [&](const scored_pair& pair) { return pair.score <= least; });
  matching map = state.map();
  for (const auto [a, b] : likeliest_matching(state.problem(), chances).pairs()) map.try_add(a, b);
  state.reset(std::move(map));
}

/// Carries a matching across a graph of large diameter, such as a road network, where its front advances at a steady
/// pace and witnesses never take over. What lies behind the front is fixed now and then, so that it costs no more.
inline void advance_front(alignment& state, const stage_limits& limits) {
  constexpr std::size_t least_front = 20;  // And one vertex in a thousand, since each window passes over them all.
  constexpr std::size_t vertices_a_pair = 1000;
  constexpr double most_keep = 0.97;  // The part that is matched was chosen for its common edges.
  constexpr double work_per_edge = 200;
  constexpr int steps = 16;         // In one window. The front is expanded about twice over.
  constexpr double certain = 0.99;  // What is fixed is never taken back.
  const std::size_t size = state.problem().size(0);
  auto front = state.map().pairs();
  while (front.size() > least_front + size / vertices_a_pair && !limits.monitor.interrupted()) {
    limits.monitor.report("belief propagation", share(state.map().size(), size));
    noise_rates rates = state.measured_rates();
    for (double& keep : rates.keep) keep = std::min(keep, most_keep);
    state.set_rates({.keep = rates.keep, .pairs = static_cast<double>(size), .sound_share = 1});
    const residual rest(state);
    lazy_beliefs beliefs(rest, limits.monitor, work_per_edge * static_cast<double>(state.problem().fewer_edges()));
    beliefs.activate(anchored_pairs(state, front, beliefs.most_active(limits.memory) / 2));
    for (int step = 0; step < steps && !beliefs.exhausted(); ++step)
      beliefs.advance(lazy_beam + 2 * front.size() / steps, limits.memory);
    const matching behind = state.map();
    adopt(state, beliefs.likely_pairs(certain), 0);
    front = state.map().pairs();
    std::erase_if(front, [&](vertex_pair pair) { return behind[pair.a] != unmatched; });
  }
  growth(state, limits.monitor).run();
}

/// Whether a large region grows by a steady amount rather than by a steady factor, as one does that has a front.
inline bool grows_steadily(std::size_t before, std::size_t now, std::size_t size) {
  constexpr std::size_t large = 2000;
  constexpr std::size_t least_step = 30;
  constexpr double most_factor = 1.1;
  return now > large && now > before + least_step &&
         static_cast<double>(now) < most_factor * static_cast<double>(before) && 2 * now < size;
}

/// Lazy belief propagation outwards from the pairs of `state` and from `candidates`, until counting
/// witnesses can take over, or the growth stalls.
inline void grow_lazily(alignment& state, std::span<const vertex_pair> candidates, const stage_limits& limits) {
  constexpr double fewest_to_spread = 8;
  constexpr double first_try = 0.7;  // Of the critical pairs. A try that fails costs little.
  constexpr int patience = 12;
  constexpr double least_growth = 1.02;
  constexpr double sure = 0.9;
  constexpr double bulk_share = 0.4;   // Beliefs that have got so far need no witnesses.
  constexpr double surely_enough = 4;  // Times the critical pairs, and at least:
  constexpr double many_pairs = 400;
  const alignment anchors = state;
  const residual rest(anchors);
  lazy_beliefs beliefs(rest, limits.monitor);
  beliefs.activate(candidates);
  beliefs.activate(anchored_pairs(anchors, anchors.map().pairs(), beliefs.most_active(limits.memory) / 2));
  const std::size_t size = state.problem().size(0);
  double next_try = std::max(fewest_to_spread, first_try * critical_pairs(anchors));
  std::size_t most = 0;
  for (int stalled = 0; stalled < patience && !limits.monitor.interrupted();) {
    limits.monitor.report("belief propagation", static_cast<double>(beliefs.confident()) / next_try);
    if (beliefs.advance(lazy_beam, limits.memory) == 0) break;
    const std::size_t confident = beliefs.confident();
    stalled = static_cast<double>(confident) > least_growth * static_cast<double>(most) ? 0 : stalled + 1;
    if (grows_steadily(most, confident, size)) {
      adopt(state, beliefs.likely_pairs(sure), 0);
      advance_front(state, limits);
      return;
    }
    most = std::max(most, confident);
    if (static_cast<double>(confident + anchors.map().size()) < next_try) continue;
    next_try = 2 * static_cast<double>(confident + anchors.map().size());
    adopt(state, beliefs.likely_pairs(0.5), 0);
    growth(state, limits.monitor).run();
    const bool bulk = share(confident, size) > bulk_share;
    if (has_spread(state) && (state.map().size() > 2 * confident || bulk)) return;
    state = anchors;
    if (bulk) break;
    // So many would have spread if they were right: this is a wrong region that feeds itself.
    if (static_cast<double>(confident) > std::max(surely_enough * critical_pairs(anchors), many_pairs)) return;
  }
  adopt(state, beliefs.likely_pairs(0.5), 0);
  growth(state, limits.monitor).run();
}

/// Belief propagation on all the pairs that are left open. Returns their chances. `patience` multiplies the sweeps
/// that may pass without progress.
inline std::vector<scored_pair> propagate_on_edge_pairs(const residual& rest, int most_sweeps,
                                                        const run_monitor& monitor, int patience = 1) {
  constexpr double least_chance = 2e-3;
  constexpr double calm_change = 0.005;  // In the concentration. It has converged after two such sweeps.
  constexpr int calm_sweeps = 2;
  constexpr double sharpening = 1.02;  // A posterior that stays diffuse for six sweeps has found nothing.
  constexpr int idle_sweeps = 6;
  edge_pair_beliefs beliefs(rest);
  std::vector<scored_pair> chances;
  double before = 0;
  double sharpest = 0;
  for (int sweep = 0, calm = 0, idle = 0;
       sweep < most_sweeps && calm < calm_sweeps * patience && idle < idle_sweeps * patience && beliefs.sweep(monitor);
       ++sweep) {
    monitor.report("belief propagation", static_cast<double>(sweep) / most_sweeps);
    chances = beliefs.likely_pairs(least_chance);
    calm = std::abs(beliefs.concentration() - before) < calm_change * before ? calm + 1 : 0;
    sharpest = std::max(sharpest, before);
    idle = beliefs.concentration() < sharpening * sharpest ? idle + 1 : 0;
    before = beliefs.concentration();
  }
  return chances;
}

}  // namespace swanmatch::detail
