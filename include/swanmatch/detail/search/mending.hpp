#pragma once
/// \file
/// Belief propagation on the part of a matching that is uncertain or flawed. It mends what single moves
/// cannot: a misplaced subtree, path or cluster.

#include <algorithm>
#include <swanmatch/detail/search/flaws.hpp>
#include <swanmatch/detail/search/polish.hpp>
#include <swanmatch/detail/search/propagation.hpp>

namespace swanmatch::detail {

/// From 1 for small graphs, on which thoroughness takes no noticeable time, down to 0 for large ones.
inline double effort_for(const match_problem& problem) {
  const auto edges = static_cast<double>(problem.graph(0).num_edges() + problem.graph(1).num_edges()) / 2;
  return std::min(1.0, std::pow(14000 / (edges + 1), 3));
}

/// Whether a vertex has nearly as many witnesses as the noise lets one expect, and more than a tree or a
/// chance cycle would give.
inline bool well_held(const alignment& state, vertex a) {
  if (state.map()[a] == unmatched) return false;
  const auto& keep = state.model().noise.rates().keep;
  const double expected = std::min(keep[0] * static_cast<double>(state.matched_neighbors(0, a)),
                                   keep[1] * static_cast<double>(state.matched_neighbors(1, state.map()[a])));
  const double witnesses = state.support(a).count;
  return witnesses >= 3 && witnesses >= 0.8 * std::min(expected, 30.0);
}

inline double weakly_held_share(const alignment& state) {
  std::size_t weak = 0;
  for (vertex a = 0; a < state.problem().size(0); ++a)
    weak += state.graph(0).degree(a) > 0 && !well_held(state, a) ? 1 : 0;
  return share(weak, state.problem().size(0));
}

/// Whether one graph seems to lie inside the other, so that the edges which it misses are the search's fault.
inline bool nearly_inside(const alignment& state) {
  const auto [low, high] = std::ranges::minmax(state.model().noise.rates().keep);
  return high > 0.9 && 1 - low > 3 * (1 - high);
}

/// The fitted noise, for a search that is to find something better: no edge is sure to be kept, and half
/// of the vertices that seem unsound may only be misplaced.
inline noise_rates softened_rates(const alignment& state, double most_keep) {
  noise_rates rates = state.model().noise.rates();
  for (double& keep : rates.keep) keep = std::min(keep, most_keep);
  rates.pairs = std::lerp(rates.pairs, static_cast<double>(state.problem().size(0)), 0.5);
  return rates;
}

/// Whether the neighbours of a vertex, taken together, keep about as many edges as the noise lets one expect. Some
/// pairs of a misplaced cluster are well held, but the cluster is not.
inline bool fits_around(const alignment& state, vertex a) {
  const auto& keep = state.model().noise.rates().keep;
  double surplus = 0;
  for (const vertex w : state.graph(0).neighbors(a)) {
    const double own = keep[0] * static_cast<double>(state.graph(0).degree(w));
    const vertex y = state.map()[w];
    const double expected = y == unmatched ? own : (own + keep[1] * static_cast<double>(state.graph(1).degree(y))) / 2;
    surplus += state.support(w).count - 0.9 * expected;
  }
  return surplus >= 0;
}

/// The pairs that are beyond doubt, with the noise of the whole matching, softened.
inline alignment certain_part(const alignment& state, const pair_table& marginals) {
  matching map = state.map();
  for (const auto [a, b] : state.map().pairs()) {
    if (marginals.at(a, b) < 0.99 || !well_held(state, a) || (state.problem().sprawling() && !fits_around(state, a)))
      map.remove(a);
  }
  for (const vertex a : detached_pieces(state.problem(), state.map(), 50, 0)) map.remove(a);
  alignment anchors = state;
  anchors.reset(std::move(map));
  anchors.set_rates(softened_rates(state, 0.9));
  return anchors;
}

/// The chances of the open pairs, by lazy belief propagation from those that `state` has or nominates.
inline std::vector<scored_pair> propagate_lazily(const residual& rest, const alignment& state, int rounds,
                                                 const stage_limits& limits) {
  per_thread<candidate_finder> finders;
  auto candidates =
      parallel_collect<vertex_pair>(rest.singles(0).size(), 256, [&](std::size_t k, std::vector<vertex_pair>& out) {
        const vertex a = rest.singles(0)[k];
        if (state.map()[a] != unmatched) out.push_back({a, state.map()[a]});
        for (const candidate& entry : finders.local().find(state, a, 6, 15, 0)) {
          if (rest.anchors().map().preimage(entry.b) == unmatched) out.push_back({a, entry.b});
        }
      });
  lazy_beliefs beliefs(rest, limits.monitor, 3e6 + 150 * static_cast<double>(state.problem().fewer_edges()));
  candidates.resize(std::min(candidates.size(), beliefs.most_active(limits.memory)));
  beliefs.activate(candidates);
  for (int round = 0; round < rounds && !beliefs.exhausted(); ++round) {
    limits.monitor.report("belief propagation", static_cast<double>(round) / rounds);
    beliefs.advance(rest.singles(0).size() / 2, limits.memory);
  }
  return beliefs.likely_pairs(0.01);
}

/// One round of annealing and belief propagation. Returns false if too little is uncertain to bother.
inline bool mend(alignment& state, double effort, std::uint64_t seed, const stage_limits& limits) {
  if (weakly_held_share(state) <= 0.05) return false;
  const double hot = safe_heat(state, 0.4);
  learn_leniently(state);
  anneal(state, static_cast<int>(10 * effort), hot, seed, limits.monitor);
  alignment anchors =
      certain_part(state, sample_marginals(state, {.sweeps = effort < 0.5 ? 1 : 2}, seed, limits.monitor));
  if (state.problem().sprawling()) {
    march(anchors, limits);
    anchors.set_rates(softened_rates(state, 0.9));
  }
  const residual rest(anchors);
  const bool small = edge_pair_beliefs::terms(rest) <= 1e6 && edge_pair_beliefs::memory(rest) <= limits.memory;
  auto chances = small ? propagate_on_edge_pairs(rest, 20, limits.monitor)
                       : propagate_lazily(rest, state, effort < 0.5 ? 4 : 8, limits);
  if (limits.monitor.interrupted()) return false;
  adopt(anchors, std::move(chances), 0);
  for (const auto [a, b] : state.map().pairs()) {
    if (anchors.map()[a] == unmatched && anchors.map().preimage(b) == unmatched &&
        anchors.count_witnesses(a, b).count > 0)
      anchors.add(a, b);
  }
  state = std::move(anchors);
  return true;
}

/// One round of belief propagation on all pairs around some flaws, and in some detached pieces. `reach` multiplies
/// the size of the region. Returns false if there are too few flaws to bother, or too many single vertices.
inline bool mend_flaws(alignment& state, std::size_t reach, std::uint64_t seed, const stage_limits& limits) {
  const match_problem& problem = state.problem();
  if (weakly_held_share(state) <= 0.02) return false;
  const flaw_finder flaws(state, !nearly_inside(state), seed);
  if (2000 * flaws.count() < problem.size(0)) return false;
  const std::size_t most =
      std::min({reach * std::max<std::size_t>(8 * flaws.count(), 100), std::size_t{700}, problem.size(0) / 3});
  matching map = state.map();
  for (const vertex a : flaws.surroundings(most)) map.remove(a);
  for (const vertex a : detached_pieces(problem, map, 6, seed) | std::views::take(most / 2)) map.remove(a);
  alignment anchors = state;
  anchors.reset(std::move(map));
  anchors.set_rates(softened_rates(state, 0.95));
  const residual rest(anchors);
  if (edge_pair_beliefs::terms(rest) > 1e8 || edge_pair_beliefs::memory(rest) > limits.memory) return false;
  adopt(anchors, propagate_on_edge_pairs(rest, 20, limits.monitor), 0);
  state = std::move(anchors);
  return !limits.monitor.interrupted();
}

}  // namespace swanmatch::detail
