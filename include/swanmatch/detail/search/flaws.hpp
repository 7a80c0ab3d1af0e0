#pragma once
/// \file
/// Where a matching may be wrong although each of its pairs looks sound. A misplaced path, subtree or cluster fits
/// perfectly except where it is cut off.

#include <algorithm>
#include <cstdint>
#include <swanmatch/detail/base/counting.hpp>
#include <swanmatch/detail/base/disjoint_sets.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/search/alignment.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// The pairs of `map` that its common edges join into pieces of at most `largest` vertices, a piece at a time, in
/// an order that depends on the seed.
inline std::vector<vertex> detached_pieces(const match_problem& problem, const matching& map, std::size_t largest,
                                           std::uint64_t seed) {
  disjoint_sets pieces(problem.size(0));
  const auto pairs = map.pairs();
  for (const vertex_pair pair : pairs) {
    for_each_witness(problem.graph(0), problem.graph(1), map, pair.a, pair.b,
                     [&](vertex w) { pieces.join(pair.a, w); });
  }
  std::vector<std::uint32_t> sizes(problem.size(0));
  for (const auto [a, b] : pairs) ++sizes[pieces.least(a)];
  std::vector<vertex> detached;
  for (const auto [a, b] : pairs) {
    if (sizes[pieces.least(a)] <= largest) detached.push_back(a);
  }
  sort_by_key(detached, [&](vertex a) { return static_cast<std::uint32_t>(mix(seed, pieces.least(a))); });
  return detached;
}

/// The flaws of a matching under which one graph, the *inner* one, lies almost wholly inside the other: the vertices
/// of that graph that miss a fair share of their edges.
class flaw_finder {
 public:
  /// Worse flaws tend to come first. Where the noise makes even the inner graph miss edges, `beyond_noise` leaves out
  /// the flaws that it could explain.
  flaw_finder(const alignment& state, bool beyond_noise, std::uint64_t seed)
      : state_(state), inner_(state.model().noise.rates().keep[0] >= state.model().noise.rates().keep[1] ? 0 : 1) {
    for (vertex v = 0; v < state.problem().size(inner_); ++v) {
      const std::size_t degree = state.graph(inner_).degree(v);
      const std::size_t missed = degree - witnesses(inner_, v);
      if (10 * missed < std::max<std::size_t>(degree, 1) || (beyond_noise && log_chance(missed, degree) > -7)) continue;
      flaws_.push_back({v, 0, share(missed, degree) * to_unit(mix(seed, v))});
    }
    sort_by_score(flaws_);
  }

  [[nodiscard]] std::size_t count() const { return flaws_.size(); }

  /// The `most` vertices of the first graph that are nearest to the first few flaws, along the edges of either graph.
  [[nodiscard]] std::vector<vertex> surroundings(std::size_t most) const {
    both<std::vector<std::uint8_t>> seen{std::vector<std::uint8_t>(state_.problem().size(0)),
                                         std::vector<std::uint8_t>(state_.problem().size(1))};
    std::vector<both<vertex>> queue;  // Pairs, or single vertices.
    const auto reach = [&](std::size_t side, vertex v) {
      if (std::exchange(seen[side][v], 1) != 0 || state_.pinned(side, v) || witnesses(side, v) > firm) return;
      const vertex partner = state_.partner(side, v);
      if (partner != unmatched) seen[1 - side][partner] = 1;
      queue.push_back(side == 0 ? both<vertex>{v, partner} : both<vertex>{partner, v});
    };
    for (std::size_t k = 0; k < std::min(count(), most / 5 + 1); ++k) reach(inner_, flaws_[k].a);
    std::vector<vertex> near;
    for (std::size_t next = 0; next < queue.size() && near.size() < most; ++next) {
      const both<vertex> pair = queue[next];
      if (pair[0] != unmatched) near.push_back(pair[0]);
      for (const std::size_t side : {0U, 1U}) {
        if (pair[side] == unmatched) continue;
        for (const vertex w : state_.graph(side).neighbors(pair[side])) reach(side, w);
      }
    }
    return near;
  }

 private:
  static constexpr std::size_t firm = 20;  // With more witnesses a pair stays, and so do those beyond it.

  /// A bound on the chance that the noise takes so many of a vertex's edges.
  [[nodiscard]] double log_chance(std::size_t missed, std::size_t degree) const {
    const auto k = static_cast<double>(missed);
    const auto d = static_cast<double>(degree);
    return log_factorial(d) - log_factorial(k) - log_factorial(d - k) + k * state_.model().noise.log_miss(inner_);
  }

  [[nodiscard]] std::size_t witnesses(std::size_t side, vertex v) const {
    const vertex a = side == 0 ? v : state_.map().preimage(v);
    return a == unmatched ? 0 : state_.support(a).count;
  }

  const alignment& state_;
  std::size_t inner_;
  std::vector<scored_pair> flaws_;
};

}  // namespace swanmatch::detail
