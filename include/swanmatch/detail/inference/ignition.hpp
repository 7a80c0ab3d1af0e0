#pragma once
/// \file
/// The ways to a first rough matching. Each starts from the seeds alone, and works in place.

#include <algorithm>
#include <cmath>
#include <swanmatch/detail/search/belief/tree_search.hpp>
#include <swanmatch/detail/search/dense/message_passing.hpp>
#include <swanmatch/detail/search/dense/planted_hubs.hpp>
#include <swanmatch/detail/search/profile_pairs.hpp>
#include <swanmatch/detail/search/propagation.hpp>

namespace swanmatch::detail {

/// A guess at the retention: the correlation of the seeds' degrees, drawn towards a middling value.
inline double retention_of_seeds(const alignment& state) {
  constexpr double guess = 0.7;
  double product = 8 * guess;
  double squares = 8;
  for (const auto [a, b] : state.map().pairs()) {
    const auto score = [&](std::size_t side, vertex v) {
      return 2 * (std::sqrt(static_cast<double>(state.graph(side).degree(v))) -
                  std::sqrt(state.model().noise.mean_degree(side)));
    };
    product += score(0, a) * score(1, b);
    squares += (score(0, a) * score(0, a) + score(1, b) * score(1, b)) / 2;
  }
  return std::clamp(product / squares, 0.4, 0.8);
}

/// From the seeds, the prior and rare labels.
inline void ignite_from_knowledge(alignment& state, double retention, const stage_limits& limits) {
  state.set_rates(state.model().noise.guess(retention));
  const alignment blank = state;
  auto suggested = state.model().vertices.suggestions();
  for (scored_pair& pair : suggested) pair.score -= std::log(static_cast<double>(state.problem().size(1)));
  const auto chances = corroborate(state, pair_table(state.problem().size(0), suggested), 4);
  adopt(state, chances, 0.9);
  growth(state, limits.monitor).run();
  if (has_spread(state)) return;
  state = blank;
  std::vector<vertex_pair> candidates;
  for (const auto& [a, b, chance] : chances) {
    if (chance > 0.02 && state.map()[a] == unmatched && state.map().preimage(b) == unmatched)
      candidates.push_back({a, b});
  }
  grow_lazily(state, candidates, limits);
}

inline double profile_memory(const match_problem& problem, const profile_settings& settings) {
  const double trees = 64 * std::pow(2.4, static_cast<double>(settings.tree_edges) - 6);
  return 4 * std::max(trees, 32.0) *
         static_cast<double>(problem.size(1) + 3 * std::min(settings.rows, problem.size(1)));
}

inline void ignite_from_profiles(alignment& state, const profile_settings& settings, const stage_limits& limits) {
  limits.monitor.report("profiles", 0);
  auto pairs = profile_comparison(state.problem(), settings).best_pairs();
  for (auto& [a, b, score] : pairs) score += state.model().vertices.log_factor(a, b);
  adopt(state, corroborate(state, pair_table(state.problem().size(0), std::move(pairs)), 2), 0.5);
  growth(state, limits.monitor).run();
  if (!has_spread(state) && state.problem().clustered()) march(state, limits);
}

/// How hard to search for correlated trees.
struct tree_settings {
  double retention = 0.75;
  std::size_t top = 100;
  double work = 1e8;
  int tries = 1;  ///< How many trees may be grown out.
};

inline void ignite_from_trees(alignment& state, const tree_settings& settings, const stage_limits& limits) {
  const match_problem& problem = state.problem();
  state.set_rates(state.model().noise.guess(settings.retention));
  likelihood plain = state.model();
  plain.vertices.seeds = matching(problem.size(0), problem.size(1));
  const alignment blank(problem, std::move(plain));
  const residual rest(blank);
  tree_search search(rest, settings.top);
  const double common_degree = std::max(1.0, state.model().noise.common_degree());
  const double enough =
      std::clamp(0.3 * static_cast<double>(problem.size(0)) / (common_degree * common_degree), 100.0, 500.0);
  const auto may_go_on = [&] {
    return search.work() < settings.work && search.memory() < limits.memory && !limits.monitor.interrupted();
  };
  const alignment seeds = state;
  // A wrong tree that has been lucky draws all the search to itself, so it is dropped once it fails to spread.
  for (int tree = 0; tree < settings.tries && may_go_on() && (tree == 0 || !has_spread(state)); ++tree) {
    while (static_cast<double>(search.confident().size()) < enough && may_go_on() && search.advance(32)) {
      limits.monitor.report("searching for correlated trees", search.work() / settings.work);
    }
    std::vector<vertex_pair> found;
    for (const auto& [a, b, chance] : search.confident()) {
      if (seeds.map()[a] == unmatched && seeds.map().preimage(b) == unmatched) found.push_back({a, b});
    }
    if (found.size() < 10) return;
    state = seeds;
    grow_lazily(state, found, limits);
    search.discard_confident();
  }
}

inline void ignite_densely(alignment& state, const stage_limits& limits) {
  dense_settings settings{.seed = state.problem().seed()};
  const vertex_evidence& known = state.model().vertices;
  if (!known.empty()) settings.add_prior = [&](vertex a, std::span<float> row) { known.add_to_row(a, row, -1e3F); };
  const dense_beliefs beliefs = dense_message_passing(state.graph(0), state.graph(1), settings, limits.monitor);
  if (beliefs.locked) adopt(state, beliefs.posteriors, 0.3);
}

/// Holds fixed the pairs that keep the search away from an adversary's decoy.
inline void ignite_against_hubs(alignment& state, const stage_limits& limits) {
  const match_problem& problem = state.problem();
  likelihood model = state.model();
  for (const auto [a, b] : anchors_against_hubs(problem.graph(0), problem.graph(1), problem.seed(), limits.monitor))
    model.vertices.seeds.add(a, b);
  model.vertices.seeds_hold = true;
  state = alignment(problem, std::move(model));
}

}  // namespace swanmatch::detail
