#pragma once
/// \file
/// Belief propagation on the part of a matching that is uncertain or flawed. It repairs what single moves
/// cannot: a misplaced subtree, path or cluster.

#include <algorithm>
#include <swanmatch/detail/search/flaws.hpp>
#include <swanmatch/detail/search/polish.hpp>
#include <swanmatch/detail/search/propagation.hpp>

namespace swanmatch::detail {

/// From 1 for small graphs, on which thoroughness takes no noticeable time, down to 0 for large ones.
inline double effort_for(const match_problem& problem) {
  constexpr double unnoticed_edges = 14000;  // A round of repair then takes under a tenth of a second.
  const auto edges = static_cast<double>(problem.graph(0).num_edges() + problem.graph(1).num_edges()) / 2;
  return std::min(1.0, std::pow(unnoticed_edges / (edges + 1), 3));
}

/// Whether the graphs are so large that only the steps that pay best are taken.
inline bool hurried(const match_problem& problem) { return effort_for(problem) < 0.5; }

/// Whether a vertex has nearly as many witnesses as the noise lets one expect, and more than a tree or a
/// chance cycle would give.
inline bool well_held(const alignment& state, vertex a) {
  constexpr double least_witnesses = 3;
  constexpr double least_share = 0.8;
  constexpr double plenty = 30;  // No wrong partner has so many.
  if (state.map()[a] == unmatched) return false;
  const auto& keep = state.model().noise.rates().keep;
  const double expected = std::min(keep[0] * static_cast<double>(state.matched_neighbors(0, a)),
                                   keep[1] * static_cast<double>(state.matched_neighbors(1, state.map()[a])));
  const double witnesses = state.support(a).count;
  return witnesses >= least_witnesses && witnesses >= least_share * std::min(expected, plenty);
}

inline double weakly_held_share(const alignment& state) {
  std::size_t weak = 0;
  for (vertex a = 0; a < state.problem().size(0); ++a)
    weak += state.graph(0).degree(a) > 0 && !well_held(state, a) ? 1 : 0;
  return share(weak, state.problem().size(0));
}

/// Whether one graph seems to lie inside the other, so that the edges which it misses are the search's fault.
inline bool nearly_inside(const alignment& state) {
  constexpr double most_missed = 0.1;
  constexpr double least_imbalance = 3;  // Between the shares that the two graphs miss.
  const auto [low, high] = std::ranges::minmax(state.model().noise.rates().keep);
  return 1 - high < most_missed && 1 - low > least_imbalance * (1 - high);
}

/// The fitted noise, for a search that is to find something better: no edge is sure to be kept, and half
/// of the vertices that seem unsound may only be misplaced.
inline noise_rates softened_rates(const alignment& state, double most_keep = lenient_keep) {
  noise_rates rates = state.model().noise.rates();
  for (double& keep : rates.keep) keep = std::min(keep, most_keep);
  rates.pairs = std::midpoint(rates.pairs, static_cast<double>(state.problem().size(0)));
  return rates;
}

/// Whether the neighbours of a vertex, taken together, keep about as many edges as the noise lets one expect. Some
/// pairs of a misplaced cluster are well held, but the cluster is not.
inline bool fits_around(const alignment& state, vertex a) {
  constexpr double least_share = 0.9;
  const auto& keep = state.model().noise.rates().keep;
  double surplus = 0;
  for (const vertex w : state.graph(0).neighbors(a)) {
    const double own = keep[0] * static_cast<double>(state.graph(0).degree(w));
    const vertex y = state.map()[w];
    const double expected = y == unmatched ? own : (own + keep[1] * static_cast<double>(state.graph(1).degree(y))) / 2;
    surplus += state.support(w).count - least_share * expected;
  }
  return surplus >= 0;
}

/// The pairs that are beyond doubt, with the noise of the whole matching, softened.
inline alignment certain_part(const alignment& state, const pair_table& marginals) {
  constexpr double certain = 0.99;
  constexpr std::size_t largest_piece = 50;  // That could fit as well somewhere else.
  matching map = state.map();
  for (const auto [a, b] : state.map().pairs()) {
    if (marginals.at(a, b) < certain || !well_held(state, a) ||
        (state.problem().large_diameter() && !fits_around(state, a)))
      map.remove(a);
  }
  for (const vertex a : detached_pieces(state.problem(), state.map(), largest_piece, 0)) map.remove(a);
  alignment anchors = state;
  anchors.reset(std::move(map));
  anchors.set_rates(softened_rates(state));
  return anchors;
}

/// The chances of the open pairs, by lazy belief propagation from those that `state` has or has witnesses for.
inline std::vector<scored_pair> propagate_lazily(const residual& rest, const alignment& state, int rounds,
                                                 const stage_limits& limits) {
  constexpr std::size_t partners = 6;
  constexpr float slack = 15;  // About two witnesses.
  constexpr double least_work = 3e6;
  constexpr double work_per_edge = 150;
  constexpr double least_chance = 0.01;
  per_thread<candidate_finder> finders;
  auto candidates =
      parallel_collect<vertex_pair>(rest.singles(0).size(), 256, [&](std::size_t k, std::vector<vertex_pair>& out) {
        const vertex a = rest.singles(0)[k];
        if (state.map()[a] != unmatched) out.push_back({a, state.map()[a]});
        for (const candidate& entry : finders.local().find(state, a, partners, slack, 0)) {
          if (rest.anchors().map().preimage(entry.b) == unmatched) out.push_back({a, entry.b});
        }
      });
  lazy_beliefs beliefs(rest, limits.monitor,
                       least_work + work_per_edge * static_cast<double>(state.problem().fewer_edges()));
  candidates.resize(std::min(candidates.size(), beliefs.most_active(limits.memory)));
  beliefs.activate(candidates);
  for (int round = 0; round < rounds && !beliefs.exhausted(); ++round) {
    limits.monitor.report("belief propagation", static_cast<double>(round) / rounds);
    beliefs.advance(rest.singles(0).size() / 2, limits.memory);
  }
  return beliefs.likely_pairs(least_chance);
}

/// The chances of all the open pairs, or none if a sweep has more than `most_terms`, or they do not fit.
inline std::optional<std::vector<scored_pair>> weigh_all_open_pairs(const residual& rest, double most_terms,
                                                                    const stage_limits& limits) {
  constexpr int sweeps = 20;  // With anchors around them, they converge sooner.
  if (edge_pair_beliefs::terms(rest) > most_terms || edge_pair_beliefs::memory(rest) > limits.memory)
    return std::nullopt;
  return propagate_on_edge_pairs(rest, sweeps, limits.monitor);
}

/// One round of annealing and belief propagation. Returns false if too little is uncertain to bother.
inline bool repair_uncertain(alignment& state, std::uint64_t seed, const stage_limits& limits) {
  constexpr double least_weak_share = 0.05;
  constexpr double hot = 0.4;  // A β at which a pair with one witness to spare wanders.
  constexpr double annealing_sweeps = 10;
  constexpr double cheap_terms = 1e6;  // Up to here all pairs cost no more than the likely ones.
  constexpr int lazy_rounds = 4;
  if (weakly_held_share(state) <= least_weak_share) return false;
  const int thoroughness = hurried(state.problem()) ? 1 : 2;
  const double start = safe_heat(state, hot);
  learn_leniently(state);
  anneal(state, static_cast<int>(annealing_sweeps * effort_for(state.problem())), start, seed, limits.monitor);
  alignment anchors = certain_part(state, sample_marginals(state, {.sweeps = thoroughness}, seed, limits.monitor));
  if (state.problem().large_diameter()) {
    advance_front(anchors, limits);
    anchors.set_rates(softened_rates(state));
  }
  const residual rest(anchors);
  auto chances = weigh_all_open_pairs(rest, cheap_terms, limits);
  if (!chances) chances = propagate_lazily(rest, state, lazy_rounds * thoroughness, limits);
  if (limits.monitor.interrupted()) return false;
  adopt(anchors, std::move(*chances), 0);
  for (const auto [a, b] : state.map().pairs()) {
    if (are_single(anchors, a, b) && anchors.count_witnesses(a, b).count > 0) anchors.add(a, b);
  }
  state = std::move(anchors);
  return true;
}

/// One round of belief propagation on all pairs around some flaws, and in some detached pieces. `reach` multiplies
/// the size of the region. Returns false if there are too few flaws to bother, or too many single vertices.
inline bool repair_flaws(alignment& state, std::size_t reach, std::uint64_t seed, const stage_limits& limits) {
  constexpr double least_weak_share = 0.02;
  constexpr std::size_t most_vertices_a_flaw = 2000;
  constexpr std::size_t freed_a_flaw = 8;
  constexpr both<std::size_t> region_sizes{100, 700};  // The cost is the square.
  constexpr std::size_t largest_piece = 6;
  constexpr double most_keep = 0.95;
  constexpr double most_terms = 1e8;  // A second or two.
  const match_problem& problem = state.problem();
  if (weakly_held_share(state) <= least_weak_share) return false;
  const flaw_finder flaws(state, !nearly_inside(state), seed);
  if (most_vertices_a_flaw * flaws.count() < problem.size(0)) return false;
  // Two thirds of the pairs stay, to hold the rest in place.
  const std::size_t most =
      std::min({reach * std::max(freed_a_flaw * flaws.count(), region_sizes[0]), region_sizes[1], problem.size(0) / 3});
  matching map = state.map();
  for (const vertex a : flaws.surroundings(most)) map.remove(a);
  for (const vertex a : detached_pieces(problem, map, largest_piece, seed) | std::views::take(most / 2)) map.remove(a);
  alignment anchors = state;
  anchors.reset(std::move(map));
  anchors.set_rates(softened_rates(state, most_keep));
  auto chances = weigh_all_open_pairs(residual(anchors), most_terms, limits);
  if (!chances) return false;
  adopt(anchors, std::move(*chances), 0);
  state = std::move(anchors);
  return !limits.monitor.interrupted();
}

}  // namespace swanmatch::detail
