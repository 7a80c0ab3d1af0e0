#pragma once
/// \file
/// What two edges have in common besides their ends: direction, weight, the cycles through them.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <swanmatch/detail/evidence/noise_model.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <vector>

namespace swanmatch::detail {

/// An ordered property of edges, cut into a few levels: one level for each slot of each graph.
struct edge_trait {
  std::size_t count = 1;
  both<std::vector<std::uint8_t>> level;
  double correlation = 0;  ///< Expected between the two copies of an edge, until it is learned.
};

/// Levels by rank, so that units do not matter. Equal values share a level.
template <std::floating_point Value>
std::vector<std::uint8_t> rank_levels(const std::vector<Value>& values, std::size_t count) {
  auto sorted = values;
  std::ranges::sort(sorted);
  std::vector<std::uint8_t> levels(values.size());
  std::ranges::transform(values, levels.begin(), [&](Value value) {
    const auto [low, high] = std::ranges::equal_range(sorted, value);
    const auto twice_middle = static_cast<std::size_t>((low - sorted.begin()) + (high - sorted.begin()));
    return static_cast<std::uint8_t>(twice_middle * count / (2 * sorted.size()));
  });
  return levels;
}

/// Calls `value(weight of the arc out, weight of the arc in)` for each slot. A missing arc weighs NaN.
template <class Item, std::invocable<float, float> Value>
std::vector<Item> map_arcs(const compact_graph& g, Value value) {
  std::vector<Item> items;
  for (vertex u = 0; u < g.num_vertices(); ++u) {
    for (const vertex v : g.neighbors(u))
      items.push_back(value(g.arc_weight(items.size()), g.arc_weight(g.slot(v, u))));
  }
  return items;
}

/// Outwards, both ways, or inwards.
inline edge_trait direction_trait(const compact_graph& a, const compact_graph& b) {
  const auto level = [](float out, float in) {
    return static_cast<std::uint8_t>(1 + static_cast<int>(std::isnan(out)) - static_cast<int>(std::isnan(in)));
  };
  return {3, {map_arcs<std::uint8_t>(a, level), map_arcs<std::uint8_t>(b, level)}, 0.75};
}

inline edge_trait weight_trait(const compact_graph& a, const compact_graph& b) {
  constexpr std::size_t count = 6;
  const auto levels = [](const compact_graph& g) {
    return rank_levels(map_arcs<float>(g, [](float out, float in) { return std::fmax(out, in); }), count);
  };
  return {count, {levels(a), levels(b)}, 0.5};
}

/// The factor by which a common edge gains or loses for the traits of its two copies. All the traits of
/// a slot make up its *kind*.
class edge_evidence {
 public:
  edge_evidence() = default;

  edge_evidence(const compact_graph& a, const compact_graph& b, std::vector<edge_trait> traits)
      : traits_(std::move(traits)) {
    if (empty()) return;
    for (const edge_trait& trait : traits_) count_ *= trait.count;
    for (const std::size_t side : {0U, 1U}) {
      const compact_graph& g = side == 0 ? a : b;
      kind_[side].resize(2 * g.num_edges());
      for (const edge_trait& trait : traits_) {
        std::ranges::transform(kind_[side], trait.level[side], kind_[side].begin(), [&](std::size_t kind, auto level) {
          return static_cast<std::uint8_t>(kind * trait.count + level);
        });
      }
      for (vertex u = 0; u < g.num_vertices(); ++u) {
        for (const vertex v : g.neighbors(u)) far_kind_[side].push_back(kind_[side][g.slot(v, u)]);
      }
    }
    learn(a, b, matching(a.num_vertices(), b.num_vertices()));
  }

  [[nodiscard]] bool empty() const { return traits_.empty(); }
  [[nodiscard]] std::size_t kind_count() const { return count_; }
  [[nodiscard]] std::uint8_t kind(std::size_t side, std::size_t slot) const { return empty() ? 0 : kind_[side][slot]; }

  /// The kind of the same edge as seen from its other end.
  [[nodiscard]] std::uint8_t far_kind(std::size_t side, std::size_t slot) const {
    return empty() ? 0 : far_kind_[side][slot];
  }

  [[nodiscard]] float log_factor(std::size_t first_kind, std::size_t second_kind) const {
    return log_factor_[first_kind * count_ + second_kind];
  }

  /// Sets each trait's factor to P(both levels | common) / (P(level | not common) P(level' | not common)),
  /// counted among the edges between matched vertices and shrunk towards the first guess.
  void learn(const compact_graph& a, const compact_graph& b, const matching& map) {
    std::vector<both<std::size_t>> common;
    for (vertex u = 0; u < a.num_vertices() && !empty(); ++u) {
      if (map[u] == unmatched) continue;
      for_each_witness(a, b, map, u, map[u],
                       [&](vertex w) { common.push_back({a.slot(u, w), b.slot(map[u], map[w])}); });
    }
    log_factor_.assign(count_ * count_, 0);
    std::size_t stride = count_;
    for (const edge_trait& trait : traits_) {
      stride /= trait.count;
      const auto table = learn_trait(trait, common);
      const auto level = [&](std::size_t kind) { return kind / stride % trait.count; };
      for (std::size_t k = 0; k < log_factor_.size(); ++k) {
        log_factor_[k] += static_cast<float>(std::log(table[level(k / count_) * trait.count + level(k % count_)]));
      }
    }
  }

 private:
  static constexpr double guess_weight = 200;  // In slots.

  static std::vector<double> shares(const std::vector<std::uint8_t>& levels, std::size_t count) {
    const double unit = 1 / static_cast<double>(levels.size() + count);
    std::vector<double> share(count, unit);
    for (const std::uint8_t level : levels) share[level] += unit;
    return share;
  }

  /// The joint law of a Gaussian copula on the mid-ranks, scaled to the two margins.
  static std::vector<double> guess_joint(const edge_trait& trait, const both<std::vector<double>>& share) {
    const std::size_t count = trait.count;
    const auto score = [&](std::size_t side, std::size_t level) {
      const double below = std::accumulate(share[side].data(), share[side].data() + level, share[side][level] / 2);
      return 0.6 * std::log(below / (1 - below));  // Close to the normal quantile.
    };
    const double coupling = trait.correlation / (1 - trait.correlation * trait.correlation);
    std::vector<double> joint(count * count);
    for (std::size_t k = 0; k < joint.size(); ++k)
      joint[k] = std::exp(coupling * score(0, k / count) * score(1, k % count));
    for (std::size_t round = 0; round < 40; ++round) {
      const auto level = [&](std::size_t k) { return round % 2 == 0 ? k / count : k % count; };
      std::vector<double> margin(count);
      for (std::size_t k = 0; k < joint.size(); ++k) margin[level(k)] += joint[k];
      for (std::size_t k = 0; k < joint.size(); ++k) joint[k] *= share[round % 2][level(k)] / margin[level(k)];
    }
    return joint;
  }

  static std::vector<double> learn_trait(const edge_trait& trait, const std::vector<both<std::size_t>>& common) {
    const std::size_t count = trait.count;
    const both<std::vector<double>> share{shares(trait.level[0], count), shares(trait.level[1], count)};
    auto table = guess_joint(trait, share);
    for (double& cell : table) cell *= guess_weight;
    for (const auto [e, f] : common) table[trait.level[0][e] * count + trait.level[1][f]] += 1;
    auto missed = share;
    for (const std::size_t side : {0U, 1U}) {
      const auto slots = static_cast<double>(trait.level[side].size() + count) + guess_weight;
      const double unit = 1 / (slots - static_cast<double>(common.size()));
      for (double& cell : missed[side]) cell *= slots * unit;
      for (const auto& slot : common) missed[side][trait.level[side][slot[side]]] -= unit;
    }
    const double total = guess_weight + static_cast<double>(common.size());
    for (std::size_t k = 0; k < table.size(); ++k) table[k] /= total * missed[0][k / count] * missed[1][k % count];
    return table;
  }

  std::vector<edge_trait> traits_;
  std::size_t count_ = 1;
  both<std::vector<std::uint8_t>> kind_;
  both<std::vector<std::uint8_t>> far_kind_;
  std::vector<float> log_factor_{0};
};

}  // namespace swanmatch::detail
