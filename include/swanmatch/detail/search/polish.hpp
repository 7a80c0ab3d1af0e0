#pragma once
/// \file
/// From a few right pairs, or a rough matching, to a local optimum of the posterior.

#include <algorithm>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/graph/free_vertices.hpp>
#include <swanmatch/detail/search/growth.hpp>
#include <swanmatch/detail/search/heat_bath.hpp>

namespace swanmatch::detail {

/// Greedy moves until none is left.
inline void descend(alignment& state, std::uint64_t seed, const run_monitor& monitor,
                    const move_rule& rule = greedy_rule) {
  constexpr int most_sweeps = 12;  // Later ones move only a few vertices back and forth.
  heat_bath bath(state, seed);
  bath.wake(rule);
  for (int sweep = 0; sweep < most_sweeps && !monitor.interrupted() && bath.sweep(rule) > 0;) ++sweep;
}

/// The greatest retention that a search assumes while it may still be wrong. Nearer 1, no pair could afford to move.
inline constexpr double lenient_keep = 0.9;

/// Fits the noise, but lets no pair go for want of evidence: in a rough matching, pairs that fit badly
/// are more often misplaced than unsound.
inline void learn_leniently(alignment& state) {
  state.learn();
  noise_model noise = state.model().noise;
  noise_rates rates = noise.rates();
  for (double& keep : rates.keep) keep = std::min(keep, lenient_keep);
  noise.set_rates(rates);
  constexpr double leniency = 10;  // In log odds: more than a witness.
  noise.set_log_pair_odds(noise.log_pair_odds() + leniency);
  state.set_noise(noise);
}

/// Cools from a temperature at which weakly held vertices wander.
inline void anneal(alignment& state, int sweeps, double start, std::uint64_t seed, const run_monitor& monitor) {
  if (sweeps < 2) return;
  heat_bath bath(state, seed);
  bath.wake({.beta = start});
  for (int sweep = 0; sweep < sweeps && !monitor.interrupted(); ++sweep) {
    monitor.report("annealing", static_cast<double>(sweep) / sweeps);
    bath.sweep({.beta = start + (1 - start) * sweep / sweeps});
  }
}

/// Expectation-maximisation on the rates and on which pairs are sound.
inline void settle(alignment& state, std::uint64_t seed, const run_monitor& monitor) {
  state.learn();
  heat_bath bath(state, seed);
  bath.wake(greedy_rule);
  constexpr int most_steps = 8;
  constexpr std::size_t notable_loss = 100;  // One pair in so many changes the rates for all.
  for (int step = 0; step < most_steps && !monitor.interrupted(); ++step) {
    const std::size_t before = state.map().size();
    const std::size_t moves = bath.sweep(greedy_rule);
    if (moves == 0) return;
    state.learn();
    if (before > state.map().size() + before / notable_loss) bath.wake(greedy_rule);
  }
}

/// Pairs the single vertices of equal `key(side, v)`, in order of degree.
template <std::invocable<std::size_t, vertex> Key>
void pair_singles(alignment& state, Key key) {
  both<std::vector<vertex>> singles{free_vertices(state.map().partners()), free_vertices(state.map().preimages())};
  for (const std::size_t side : {0U, 1U}) sort_by_key(singles[side], [&](vertex v) { return key(side, v); });
  for (auto a = singles[0].begin(), b = singles[1].begin(); a != singles[0].end() && b != singles[1].end();) {
    const auto order = key(0, *a) <=> key(1, *b);
    if (std::is_eq(order)) state.assign(*a, *b);
    if (std::is_lteq(order)) ++a;
    if (std::is_gteq(order)) ++b;
  }
}

/// Gives a partner to every vertex of the smaller graph that may have one, and leaves the noise as it was.
/// Pairs then move by `rule`.
inline void complete(alignment& state, const move_rule& rule, std::uint64_t seed, const run_monitor& monitor) {
  const noise_model fitted = state.model().noise;
  noise_model eager = fitted;
  eager.set_log_pair_odds(-forbidden / 100);
  state.set_noise(eager);
  extend_by_degree(state);
  // First within all the labels and equal features, in order of degree. Then within those that must agree, and then
  // with anyone.
  for (const int strictness : {2, 1, 0}) {
    pair_singles(state, [&](std::size_t side, vertex v) {
      std::uint64_t hash = 0;
      for (const label_evidence& labels : state.model().vertices.labels) {
        if (strictness > (labels.must_agree() ? 0 : 1)) hash = mix(hash, labels.label(side, v));
      }
      for (const feature_evidence& features : state.model().vertices.features) {
        if (strictness > 1) hash = mix(hash, features.signature(side, v));
      }
      return static_cast<std::uint32_t>(hash);
    });
  }
  descend(state, seed, monitor, rule);
  state.set_noise(fitted);
}

}  // namespace swanmatch::detail
