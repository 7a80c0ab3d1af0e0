#pragma once
/// \file
/// Likely pairs from the vertices' profiles, and the confirmation of likely pairs by one another.

#include <algorithm>
#include <array>
#include <cmath>
#include <swanmatch/detail/graph/pair_table.hpp>
#include <swanmatch/detail/search/soft_witnesses.hpp>
#include <swanmatch/detail/search/tree_profiles.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// How hard to look.
struct profile_settings {
  std::size_t tree_edges = 4;
  std::size_t rows = 0;  ///< How many vertices of the first graph to try, against twice as many of the second.
  double correlation = 0.9;

  /// About how many trees there are: 2.4 times as many for each further edge.
  [[nodiscard]] double tree_count() const { return 57 * std::pow(2.4, static_cast<double>(tree_edges) - 6); }
};

/// The log likelihood ratio of two profiles as correlated normal vectors, which is a dot product plus a
/// term for each vertex. Only the least typical vertices are compared: their true pairs stand out most.
class profile_comparison {
 public:
  static constexpr std::size_t kept_per_row = 4;

  profile_comparison(const match_problem& problem, const profile_settings& settings) {
    for (const std::size_t side : {0U, 1U}) {
      const tree_profiles profiles(problem.graph(side), settings.tree_edges);
      select(profiles, side, problem.size(side), settings);
    }
    offset_ -= std::log(static_cast<double>(std::max(problem.size(0), problem.size(1))));
  }

  /// For each row, the columns of the greatest posterior log odds.
  [[nodiscard]] std::vector<scored_pair> best_pairs() const {
    return parallel_collect<scored_pair>(
        block_count(chosen_[0].size(), tile_rows), 4, [&](std::size_t tile, std::vector<scored_pair>& out) {
          std::array<std::array<scored_pair, kept_per_row>, tile_rows> best{};
          for (auto& row : best) row.fill({0, unmatched, -1e30});
          const float* rows = tiles_[0].data() + tile * tile_rows * count_;
          for (std::size_t first = 0; first < chosen_[1].size(); first += packet_size) {
            const float* columns = tiles_[1].data() + first * count_;
            std::array<packet, tile_rows> sums{};
            for (std::size_t t = 0; t < count_; ++t) {
              const packet column = load_packet(columns + t * packet_size);
#pragma GCC unroll 8
              for (std::size_t r = 0; r < tile_rows; ++r) sums[r] += rows[t * tile_rows + r] * column;
            }
            for (std::size_t r = 0; r < tile_rows; ++r) offer(best[r], sums[r], first);
          }
          for (std::size_t r = 0, row = tile * tile_rows; r < tile_rows && row < chosen_[0].size(); ++r, ++row) {
            for (const scored_pair& pair : best[r]) {
              if (pair.b != unmatched) out.push_back({chosen_[0][row], pair.b, pair.score + row_terms_[row] + offset_});
            }
          }
        });
  }

 private:
  static constexpr std::size_t tile_rows = 8;

  void offer(std::array<scored_pair, kept_per_row>& best, packet scores, std::size_t first) const {
    if (!any_lane(scores > static_cast<float>(best.back().score))) return;
    for (std::size_t l = 0; l < packet_size && first + l < chosen_[1].size(); ++l) {
      if (scores[l] <= best.back().score) continue;
      best.back() = {0, chosen_[1][first + l], scores[l]};
      for (std::size_t k = kept_per_row - 1; k > 0 && best[k].score > best[k - 1].score; --k)
        std::swap(best[k], best[k - 1]);
    }
  }

  /// Lays out the profiles in tiles. Place 0, the empty tree's, carries the column's own term.
  void select(const tree_profiles& profiles, std::size_t side, std::size_t size, const profile_settings& settings) {
    std::vector<std::size_t> trees;
    for (std::size_t tree = 0; tree < profiles.count(); ++tree) {
      if (profiles.planted(tree)) trees.push_back(tree);
    }
    count_ = trees.size();
    std::vector<float> rho(count_);
    for (std::size_t t = 1; t < count_; ++t) {
      rho[t] = static_cast<float>(std::pow(settings.correlation, profiles.edges(trees[t])));
      offset_ -= std::log1p(-rho[t] * rho[t]) / 4;
    }
    std::vector<scored_pair> order(size);
    parallel_for(size, 1024, [&](std::size_t v) {
      const float* x = profiles.profile(v);
      float self = 0;
      for (std::size_t t = 1; t < count_; ++t) self += rho[t] / (1 + rho[t]) * x[trees[t]] * x[trees[t]];
      order[v] = {static_cast<vertex>(v), 0, self};
    });
    sort_by_score(order);
    order.resize(std::min(size, settings.rows * (side + 1)));
    const std::size_t tile = side == 0 ? tile_rows : packet_size;
    tiles_[side].resize(block_count(order.size(), tile) * tile * count_);
    for (std::size_t k = 0; k < order.size(); ++k) {
      chosen_[side].push_back(order[k].a);
      const float* x = profiles.profile(order[k].a);
      float* target = &tiles_[side][k / tile * tile * count_ + k % tile];
      float own = 0;
      for (std::size_t t = 1; t < count_; ++t) {
        const float coupling = rho[t] / (1 - rho[t] * rho[t]);
        const float value = x[trees[t]];
        own -= coupling * rho[t] * value * value / 2;
        target[t * tile] = side == 0 ? coupling * value : value;
      }
      target[0] = side == 0 ? 1 : own;
      if (side == 0) row_terms_.push_back(own);
    }
  }

  std::size_t count_ = 0;
  double offset_ = 0;
  both<std::vector<vertex>> chosen_;
  both<std::vector<float>> tiles_;
  std::vector<float> row_terms_;
};

/// From log odds to chances, with rivals for either vertex competing.
inline void compete(std::span<scored_pair> pairs, const both<std::size_t>& sizes) {
  both<std::vector<double>> mass{std::vector<double>(sizes[0], 1), std::vector<double>(sizes[1], 1)};
  for (auto& [a, b, score] : pairs) {
    score = std::exp(std::min(score, 300.0));
    mass[0][a] += score;
    mass[1][b] += score;
  }
  for (auto& [a, b, score] : pairs) score /= mass[0][a] + mass[1][b] - score - 1;
}

/// The chances of candidate pairs, given their log odds, once each has heard from the candidates among its
/// neighbours. True pairs are joined by common edges, and false ones seldom are.
///
/// Complexity: O(k m) a round, for k candidates a vertex.
inline std::vector<scored_pair> corroborate(const alignment& state, const pair_table& log_odds, int rounds) {
  const both<std::size_t> sizes{state.problem().size(0), state.problem().size(1)};
  const noise_model& noise = state.model().noise;
  pair_table chances = log_odds;
  compete(chances.entries(), sizes);
  constexpr double union_over_own = 1.2;  // Degrees, at a usual retention.
  std::vector<float> rarity(sizes[1]);
  for (vertex y = 0; y < sizes[1]; ++y) {
    rarity[y] =
        static_cast<float>(1 / noise.propensity(union_over_own * static_cast<double>(state.graph(1).degree(y))));
  }
  per_thread<soft_witnesses> scratch;
  for (int round = 0; round < rounds; ++round) {
    auto next = parallel_collect<scored_pair>(sizes[0], 256, [&](std::size_t a, std::vector<scored_pair>& out) {
      if (log_odds.row(a).empty()) return;
      soft_witnesses& witnesses = scratch.local();
      witnesses.listen(state, chances, static_cast<vertex>(a),
                       [&](const scored_pair& pair) { return pair.score * noise.coincidence() * rarity[pair.b]; });
      for (const auto& [own, b, odds] : log_odds.row(a))
        out.push_back({own, b, odds + witnesses.weigh(state, b, rarity[b]).weight});
    });
    compete(next, sizes);
    chances = pair_table(sizes[0], std::move(next));
  }
  return chances.list();
}

}  // namespace swanmatch::detail
