#pragma once
/// \file
/// How strongly a matching shows that two graphs are related.

#include <algorithm>
#include <cmath>
#include <swanmatch/detail/base/counting.hpp>
#include <swanmatch/detail/search/alignment.hpp>

namespace swanmatch::detail {

/// What the traits of the common edges add to the log likelihood ratio.
inline double log_trait_evidence(const alignment& state) {
  if (state.model().edges.empty()) return 0;
  double sum = 0;
  for (const vertex_pair pair : state.map().pairs()) {
    for_each_witness(state.graph(0), state.graph(1), state.map(), pair.a, pair.b,
                     [&](vertex w) { sum += state.edge_factor(pair.a, w, pair.b, state.map()[w]) / 2; });
  }
  return sum;
}

/// The log likelihood ratio of the pairs against independent graphs of the same degree law, less the
/// logarithm of the number of matchings that there were to choose from. It is a part of the Bayes factor,
/// so under that null it exceeds x with chance at most exp(-x). The noise must be fitted to the pairs.
inline double log_evidence(const alignment& state) {
  const noise_model& noise = state.model().noise;
  const vertex_evidence& known = state.model().vertices;
  const matching& map = state.map();
  const double per_edge = std::log(noise.coincidence()) - noise.log_miss(0) - noise.log_miss(1);
  const auto sum = parallel_sum<double>(map.first_size(), 4096, [&](std::size_t position) {
    const auto a = static_cast<vertex>(position);
    const vertex b = map[a];
    if (b == unmatched) return 0.0;
    const std::size_t common = state.support(a).count;
    // Each edge, and each pair of vertices without one, is shared by two pairs.
    double edges = static_cast<double>(common) * (per_edge - 1);
    for (const std::size_t side : {0U, 1U}) {
      edges -= static_cast<double>(state.matched_neighbors(side, side == 0 ? a : b)) * noise.log_miss(side);
    }
    return edges / 2 + state.bond(a, b, {0, static_cast<std::uint32_t>(common)}) + state.entry_cost(0, a) +
           state.entry_cost(1, b);
  });
  const auto seeds = static_cast<double>(known.seeds.size());
  const double given = known.seeds_hold ? seeds : 0;
  const auto real = [&](std::size_t count) { return static_cast<double>(count) - given; };
  const double doubt = known.seeds_hold ? 0 : seeds * (std::log(real(map.second_size())) - known.log_seed_factor);
  double loose = 0;  // Pairs without a witness are as likely in any order.
  for (vertex a = 0; a < map.first_size() && known.empty(); ++a)
    loose += map[a] != unmatched && state.support(a).count == 0 ? 1 : 0;
  constexpr double fitted_parameters = 3;
  return sum + log_trait_evidence(state) + doubt + log_factorial(loose) -
         log_matchings(real(map.first_size()), real(map.second_size()), real(map.size())) -
         fitted_parameters * std::log1p(static_cast<double>(map.size())) / 2;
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
