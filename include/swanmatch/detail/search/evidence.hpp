#pragma once
/// \file
/// How strongly a matching shows that two graphs are related.

#include <algorithm>
#include <cmath>
#include <swanmatch/detail/base/counting.hpp>
#include <swanmatch/detail/search/alignment.hpp>

namespace swanmatch::detail {

/// What the directions, weights and layers add to the log likelihood ratio.
inline double log_mark_evidence(const alignment& state) {
  if (state.model().edges.empty()) return 0;
  return parallel_sum<double>(state.problem().size(0), 128, [&](std::size_t position) {
    const auto a = static_cast<vertex>(position);
    const vertex b = state.map()[a];
    if (b == unmatched) return 0.0;
    double sum = state.log_marks_missed(0, a) + state.log_marks_missed(1, b);
    for_each_witness(state.graph(0), state.graph(1), state.map(), a, b,
                     [&](vertex w) { sum += state.model().edges.log_ratio(a, w, b, state.map()[w]); });
    return sum / 2;
  });
}

/// Whether what the edges carry adds notably to the evidence. It does not if it is noise, or if only the shape of the
/// graphs has been matched.
inline bool marks_tell(const alignment& state) {
  constexpr double least_nats = 0.1;  // For each common edge. Fitting the terms to noise gives less.
  return log_mark_evidence(state) > least_nats * static_cast<double>(state.common_edges());
}

/// The logarithm of the number of matchings of this size that there were to choose from.
inline double log_choices(const alignment& state) {
  const vertex_evidence& known = state.model().vertices;
  const auto open = [&](std::size_t count) {
    return static_cast<double>(count - (known.seeds_hold ? known.seeds.size() : 0));
  };
  return log_matchings(open(state.map().first_size()), open(state.map().second_size()), open(state.map().size()));
}

/// The log likelihood ratio of the pairs against independent graphs of the same degree law, less the
/// logarithm of the number of matchings that there were to choose from. It is a part of the Bayes factor,
/// so under that null it exceeds x with chance at most exp(-x). The noise must be fitted to the pairs.
inline double log_evidence(const alignment& state) {
  const noise_model& noise = state.model().noise;
  const vertex_evidence& known = state.model().vertices;
  const matching& map = state.map();
  const auto sum_over_pairs = [&](const auto& term) {
    return parallel_sum<double>(map.first_size(), 4096, [&](std::size_t a) {
      return map[a] == unmatched ? 0 : term(static_cast<vertex>(a), map[a]);
    });
  };
  const double by_edges = sum_over_pairs([&](vertex a, vertex b) {
    const std::size_t common = state.support(a).count;
    const both<std::size_t> degrees{state.graph(0).degree(a), state.graph(1).degree(b)};
    return noise.log_shared(static_cast<double>(common), {static_cast<double>(state.matched_neighbors(0, a)),
                                                          static_cast<double>(state.matched_neighbors(1, b))}) +
           noise.log_together(degrees[0] + degrees[1] - common) - noise.log_alone(0, degrees[0]) -
           noise.log_alone(1, degrees[1]);
  });
  const double by_vertices =
      sum_over_pairs([&](vertex a, vertex b) { return known.pinned(0, a) ? 0 : known.log_ratio(a, b); });
  const auto seeds = static_cast<double>(known.seeds.size());
  const double doubt = known.seeds_hold ? 0 : seeds * (std::log(map.second_size()) - known.log_seed_factor);
  double loose = 0;  // Pairs without a witness are as likely in any order.
  for (vertex a = 0; a < map.first_size() && known.empty(); ++a)
    loose += map[a] != unmatched && state.support(a).count == 0 ? 1 : 0;
  constexpr double fitted_parameters = 3;

  // The terms on single pairs are learned from the matching that they chose, so at best they pay for that choice.
  return by_edges + log_mark_evidence(state) + std::min(by_vertices + doubt - log_choices(state), 0.0) +
         log_factorial(loose) - fitted_parameters * std::log1p(static_cast<double>(map.size())) / 2;
}

/// The β at which to start cooling: `wanted`, unless a few sweeps there would melt the matching. That
/// happens when the tempered likelihood falls far short of the logarithm of the number of other matchings.
inline double safe_heat(const alignment& state, double wanted) {
  const auto real = [](std::size_t count) { return static_cast<double>(count); };
  const double choices =
      log_matchings(real(state.map().first_size()), real(state.map().second_size()), real(state.map().size()));
  const double melting_point = choices / (choices + std::max(log_evidence(state), 0.0) + 1);
  return std::max(wanted, 2 * melting_point - 1.2);
}

}  // namespace swanmatch::detail
