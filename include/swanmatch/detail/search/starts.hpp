#pragma once
/// \file
/// The ways to a first rough matching. Each starts from the seeds alone, and works in place.

#include <algorithm>
#include <cmath>
#include <swanmatch/detail/evidence/cycle_evidence.hpp>
#include <swanmatch/detail/search/belief/mean_field.hpp>
#include <swanmatch/detail/search/belief/sparse_mean_field.hpp>
#include <swanmatch/detail/search/belief/tree_search.hpp>
#include <swanmatch/detail/search/dense/message_passing.hpp>
#include <swanmatch/detail/search/profile_pairs.hpp>
#include <swanmatch/detail/search/propagation.hpp>

namespace swanmatch::detail {

/// What a stage makes of the seeds.
struct proposal {
  alignment state;
  const matching& best;                ///< So far.
  std::vector<scored_pair> beliefs{};  ///< The chances of all pairs, if it has them.
  bool tested = false;                 ///< As in rough_fit.
};

/// A guess at the retention: the correlation of the seeds' degrees, drawn towards a middling value.
inline double retention_of_seeds(const alignment& state) {
  constexpr double guess = 0.7;
  constexpr double guess_weight = 8;        // In seeds.
  constexpr both<double> bounds{0.4, 0.8};  // Hubs make degrees look more alike than edges are.
  double product = guess_weight * guess;
  double squares = guess_weight;
  for (const auto [a, b] : state.map().pairs()) {
    const auto score = [&](std::size_t side, vertex v) {  // Of variance 1 for a Poisson degree.
      return 2 * (std::sqrt(static_cast<double>(state.graph(side).degree(v))) -
                  std::sqrt(state.model().noise.mean_degree(side)));
    };
    product += score(0, a) * score(1, b);
    squares += (score(0, a) * score(0, a) + score(1, b) * score(1, b)) / 2;
  }
  return std::clamp(product / squares, bounds[0], bounds[1]);
}

/// The posterior log odds of the pairs that the terms on single pairs favour.
inline std::vector<scored_pair> favoured_odds(const alignment& state) {
  auto pairs = state.model().vertices.favoured();
  for (scored_pair& pair : pairs) pair.score -= std::log(static_cast<double>(state.problem().size(1)));
  return pairs;
}

/// Adds the sure ones among the pairs that the prior, the labels and the features suggest. Returns the chances of all.
inline std::vector<scored_pair> adopt_suggestions(alignment& state) {
  constexpr int rounds = 4;
  constexpr double sure = 0.9;
  auto chances = corroborate(state, pair_table(state.problem().size(0), favoured_odds(state)), rounds);
  adopt(state, chances, sure);
  return chances;
}

/// From the seeds and the suggestions by a sparse mean field, which commits to no pair while clusters could mislead it.
inline void start_softly_from_knowledge(proposal& out, const stage_limits& limits) {
  out.state.use_final_terms();
  out.state.set_rates(out.state.model().noise.guess(retention_of_seeds(out.state)));
  adopt_suggestions(out.state);
  sparse_mean_field(out.state).cool({}, limits.monitor);
  growth(out.state, limits.monitor).run();
}

/// From the seeds and the suggestions by witnesses or, if those stall, by lazy beliefs.
inline void start_from_knowledge(alignment& state, double retention, const stage_limits& limits) {
  state.set_rates(state.model().noise.guess(retention));
  const alignment blank = state;
  const auto chances = adopt_suggestions(state);

  growth(state, limits.monitor).run();
  if (has_spread(state) || state.model().edges.matrices() != nullptr) return;
  state = blank;
  std::vector<vertex_pair> candidates;
  for (const auto& [a, b, chance] : chances) {
    if (chance > worth_activating && are_single(state, a, b)) candidates.push_back({a, b});
  }
  grow_lazily(state, candidates, limits);
}

/// From the profiles of the edges, and the summaries of what they carry.
inline void start_from_profiles(alignment& state, const profile_settings& settings, const stage_limits& limits) {
  constexpr int rounds = 2;
  limits.monitor.report("profiles", 0);
  std::vector<scored_pair> pairs;
  if (state.model().edges.matrices() == nullptr) pairs = profile_comparison(state.problem(), settings).best_pairs();
  for (auto& [a, b, score] : pairs) score += state.model().vertices.log_factor(a, b);
  if (!state.model().vertices.summaries.empty()) {
    std::ranges::copy(favoured_odds(state), std::back_inserter(pairs));
    keep_highest_of_repeats(pairs);
  }
  adopt(state, corroborate(state, pair_table(state.problem().size(0), std::move(pairs)), rounds), 0.5);
  growth(state, limits.monitor).run();
  if (!has_spread(state) && state.problem().clustered()) advance_front(state, limits);
}

/// How hard to search for correlated trees.
struct tree_settings {
  double retention = 0;
  std::size_t top = 0;  ///< How many vertices of high degree to try as roots.
  double work = 0;      ///< Entries of neighbourhood sums.
  int tries = 1;        ///< How many trees may be grown out.
};

inline void start_from_trees(alignment& state, const tree_settings& settings, const stage_limits& limits) {
  constexpr std::size_t beam = 32;
  constexpr std::size_t least_found = 10;       // A smaller tree is luck.
  constexpr double critical_share = 0.3;        // From here lazy beliefs, which use cycles, are the faster.
  constexpr both<double> tree_sizes{100, 500};  // Enough to trust, and as many as fit before cycles close.
  const match_problem& problem = state.problem();
  state.set_rates(state.model().noise.guess(settings.retention));
  likelihood plain = state.model();
  plain.vertices.seeds = matching(problem.size(0), problem.size(1));
  const alignment blank(problem, std::move(plain));
  const residual rest(blank);
  tree_search search(rest, settings.top);
  const double enough = std::clamp(critical_share * critical_pairs(state), tree_sizes[0], tree_sizes[1]);
  const auto may_go_on = [&] {
    return search.work() < settings.work && search.memory() < limits.memory && !limits.monitor.interrupted();
  };
  const alignment seeds = state;
  // A wrong tree that has been lucky draws all the search to itself, so it is dropped once it fails to spread.
  for (int tree = 0; tree < settings.tries && may_go_on() && (tree == 0 || !has_spread(state)); ++tree) {
    while (static_cast<double>(search.confident().size()) < enough && may_go_on() && search.advance(beam)) {
      limits.monitor.report("searching for correlated trees", search.work() / settings.work);
    }
    std::vector<vertex_pair> found;
    for (const auto& [a, b, chance] : search.confident()) {
      if (are_single(seeds, a, b)) found.push_back({a, b});
    }
    if (found.size() < least_found) return;
    state = seeds;
    grow_lazily(state, found, limits);
    search.discard_confident();
  }
}

/// On sparse graphs a lock is itself a test against shared structure. Dense ones are tested by decoys, which also find
/// a mirror image, unless those cost too much. Their likeliest pairs are worth polishing even without a lock.
inline void start_densely(proposal& out, const dense_settings& settings, bool decoys_affordable,
                          const stage_limits& limits) {
  dense_search search(out.state, settings, limits.monitor);
  const bool locked = search.run();
  const bool sparse = out.state.model().edges.matrices() == nullptr;
  out.tested = locked && (sparse || !decoys_affordable);
  if (locked || !sparse) out.state.reset(search.spread());
}

/// Holds fixed the pairs that message passing, which sets planted hubs aside, is certain of. A search that was free to
/// move them would climb from the truth to the adversary's decoy.
inline void start_against_hubs(proposal& out, const stage_limits& limits) {
  dense_search search(out.state, {}, limits.monitor);
  out.tested = search.run();
  if (!out.tested) return;
  likelihood model = out.state.model();
  model.vertices.seeds = search.certain_pairs();
  model.vertices.seeds_hold = model.vertices.informed = true;
  out.state = alignment(out.state.problem(), std::move(model));
}

/// How a mean field starts. On dense graphs it has many optima, to which different starts lead.
enum class field_start : std::uint8_t {
  summaries,  ///< From the degrees, and the summaries of what the edges carry.
  random,     ///< From a random matching, which breaks the symmetries of a shared structure at random.
  elsewhere,  ///< With the best pairs so far ruled out, which leads to their mirror image if there is one.
  midway,     ///< Between those two, which takes each region from the better.
  reheated,   ///< From some of the best pairs.
};

/// Cools from given chances, which are worth keeping only if the start is not too hot.
inline std::vector<scored_pair> cool_from(const alignment& state, std::vector<scored_pair> chances, cooling plan,
                                          const run_monitor& monitor) {
  constexpr double warm = 0.3;  // Of the last β.
  plan.start = warm;
  return mean_field(state, {state.problem().size(0), std::move(chances)}).cool(plan, monitor);
}

inline void start_from_mean_field(proposal& out, const cooling& plan, field_start how, std::uint64_t seed,
                                  const stage_limits& limits) {
  constexpr std::size_t reheated_share = 3;  // One in so many.
  const match_problem& problem = out.state.problem();
  if (how != field_start::summaries) out.state.use_final_terms();
  std::vector<scored_pair> chances;
  if (how == field_start::random) {
    auto engine = make_engine(seed);
    const auto order = random_permutation(problem.size(1), engine);
    for (vertex a = 0; a < problem.size(0); ++a) chances.push_back({a, order[a], 1});
  } else if (how != field_start::reheated) {
    likelihood model = out.state.model();
    if (how != field_start::summaries) model.vertices.banned.push_back(out.best);
    chances = mean_field(alignment(problem, std::move(model))).cool(plan, limits.monitor);
  }
  if (how == field_start::midway) {
    for (scored_pair& pair : chances) pair.score /= 2;
  }
  for (const auto [a, b] : out.best.pairs()) {
    if (how == field_start::midway) chances.push_back({a, b, 0.5});
    if (how == field_start::reheated && mix(seed, a) % reheated_share == 0) chances.push_back({a, b, 1});
  }
  if (how != field_start::summaries && how != field_start::elsewhere)
    chances = cool_from(out.state, std::move(chances), plan, limits.monitor);
  adopt(out.state, std::move(chances), 0);
}

/// How to run the belief propagation on all pairs of edges.
struct edge_pair_settings {
  double retention = noise_model::first_retention;
  int patience = 1;  ///< As in propagate_on_edge_pairs().
  bool with_cycles = false;
};

inline void start_from_edge_pairs(proposal& out, const edge_pair_settings& settings, int sweeps,
                                  const stage_limits& limits) {
  alignment& state = out.state;
  state.set_rates(state.model().noise.guess(settings.retention));
  likelihood model = state.model();
  if (settings.with_cycles) model.edges = cycle_evidence(state.graph(0), state.graph(1));
  const alignment anchors(state.problem(), std::move(model));
  out.beliefs = propagate_on_edge_pairs(residual(anchors), sweeps, limits.monitor, settings.patience);
  adopt(state, out.beliefs, 0);
}

}  // namespace swanmatch::detail
