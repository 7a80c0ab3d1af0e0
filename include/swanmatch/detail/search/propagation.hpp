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

/// Adds the best assignment of those `chances` that exceed `least` to the pairs of `state`.
inline void adopt(alignment& state, std::vector<scored_pair> chances, double least) {
  std::erase_if(chances, [&](const scored_pair& pair) { return pair.score <= least; });
  matching map = state.map();
  for (const auto [a, b] : likeliest_matching(state.problem(), chances).pairs()) map.try_add(a, b);
  state.reset(std::move(map));
}

/// Carries a matching across a graph of large diameter, such as a road network, where its front advances at a steady
/// pace and witnesses never take over. What lies behind the front is fixed now and then, so that it costs no more.
inline void march(alignment& state, const stage_limits& limits) {
  const std::size_t size = state.problem().size(0);
  auto front = state.map().pairs();
  while (front.size() > 20 + size / 1000 && !limits.monitor.interrupted()) {
    limits.monitor.report("belief propagation", share(state.map().size(), size));
    noise_rates rates = state.measured_rates();
    for (double& keep : rates.keep) keep = std::min(keep, 0.97);
    state.set_rates({.keep = rates.keep, .pairs = static_cast<double>(size), .sound_share = 1});
    const alignment anchors = state;
    const residual rest(anchors);
    lazy_beliefs beliefs(rest, limits.monitor, 200 * static_cast<double>(state.problem().fewer_edges()));
    beliefs.activate(anchored_pairs(anchors, front, beliefs.most_active(limits.memory) / 2));
    for (int step = 0; step < 16 && !beliefs.exhausted(); ++step) beliefs.advance(40 + front.size() / 8, limits.memory);
    adopt(state, beliefs.likely_pairs(0.99), 0);
    front = state.map().pairs();
    std::erase_if(front, [&](vertex_pair pair) { return anchors.map()[pair.a] != unmatched; });
  }
  growth(state, limits.monitor).run();
}

/// Lazy belief propagation outwards from the pairs of `state` and from `candidates`, until counting
/// witnesses can take over, or the growth stalls.
inline void grow_lazily(alignment& state, std::span<const vertex_pair> candidates, const stage_limits& limits) {
  const alignment anchors = state;
  const residual rest(anchors);
  lazy_beliefs beliefs(rest, limits.monitor);
  beliefs.activate(candidates);
  beliefs.activate(anchored_pairs(anchors, anchors.map().pairs(), beliefs.most_active(limits.memory) / 2));
  const auto size = static_cast<double>(state.problem().size(0));
  const double common_degree = std::max(1.0, anchors.model().noise.common_degree());
  // About this many right pairs let two witnesses carry a matching through a random graph.
  const double critical = size / (common_degree * common_degree);
  double next_try = std::max(8.0, 0.7 * critical);
  std::size_t most = 0;
  for (int stalled = 0; stalled < 12 && !limits.monitor.interrupted();) {
    limits.monitor.report("belief propagation", static_cast<double>(beliefs.confident()) / next_try);
    if (beliefs.advance(40, limits.memory) == 0) break;
    const std::size_t confident = beliefs.confident();
    stalled = confident > most + most / 50 ? 0 : stalled + 1;
    if (confident > 2000 && confident > most + 30 && confident < most + most / 10 &&
        2 * confident < state.problem().size(0)) {
      adopt(state, beliefs.likely_pairs(0.9), 0);
      march(state, limits);
      return;
    }
    most = std::max(most, confident);
    if (static_cast<double>(confident + anchors.map().size()) < next_try) continue;
    next_try = 2 * static_cast<double>(confident + anchors.map().size());
    adopt(state, beliefs.likely_pairs(0.5), 0);
    growth(state, limits.monitor).run();
    if (has_spread(state) && (state.map().size() > 2 * confident || static_cast<double>(confident) > 0.4 * size))
      return;
    state = anchors;
    if (static_cast<double>(confident) > 0.4 * size) break;
    // So many would have spread if they were right: this is a wrong region that feeds itself.
    if (static_cast<double>(confident) > std::max(4 * critical, 400.0)) return;
  }
  adopt(state, beliefs.likely_pairs(0.5), 0);
  growth(state, limits.monitor).run();
}

/// Belief propagation on all the pairs that are left open. Returns their chances. `patience` multiplies the sweeps
/// that may pass without progress.
inline std::vector<scored_pair> propagate_on_edge_pairs(const residual& rest, int most_sweeps,
                                                        const run_monitor& monitor, int patience = 1) {
  edge_pair_beliefs beliefs(rest);
  std::vector<scored_pair> chances;
  double before = 0;
  double sharpest = 0;
  for (int sweep = 0, calm = 0, idle = 0;
       sweep < most_sweeps && calm < 2 * patience && idle < 6 * patience && beliefs.sweep(monitor); ++sweep) {
    monitor.report("belief propagation", static_cast<double>(sweep) / most_sweeps);
    chances = beliefs.likely_pairs(2e-3);
    calm = std::abs(beliefs.concentration() - before) < 0.005 * before ? calm + 1 : 0;
    // A posterior that is still diffuse and no longer sharpening has found nothing.
    sharpest = std::max(sharpest, before);
    idle = beliefs.concentration() < 1.02 * sharpest ? idle + 1 : 0;
    before = beliefs.concentration();
  }
  return chances;
}

}  // namespace swanmatch::detail
