#pragma once
/// \file
/// The order in which a search places the vertices of a pattern.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <swanmatch/detail/graph/small_set.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <tuple>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// Finds orders that keep low the expected number of candidates tried in G(n, p). That number depends only on the
/// sets placed so far, so this is a beam search over sets. Steps that an earlier pattern already takes cost nothing.
class order_planner {
 public:
  order_planner(double n, double p) : n_(std::max(n, 2.0)), degree_(std::max(n * p, 2.0)) {
    growth_[0] = n_;
    for (std::size_t k = 1; k < growth_.size(); ++k) growth_[k] = growth_[k - 1] * std::min(degree_ / n_, 0.9);
  }

  std::vector<vertex> plan(const compact_graph& pattern) {
    size_ = pattern.num_vertices();
    rows_ = neighbor_sets(pattern);
    layers_.assign(1, {prefix{}});
    while (layers_.size() <= size_) {
      std::vector<prefix> longer;
      for (std::size_t k = 0; k < layers_.back().size(); ++k) extend(k, longer);
      layers_.push_back(best_of(std::move(longer)));
    }
    auto order = order_of(0);
    std::size_t node = 0;
    for (auto next = order.begin(); next != order.end(); ++next) {
      node = taken_.try_emplace({node, links({order.begin(), next}, *next)}, taken_.size() + 1).first->second;
    }
    return order;
  }

 private:
  static constexpr std::size_t beam = 48;  // For the shared prefixes, and again for the others.
  static constexpr std::size_t unshared = std::numeric_limits<std::size_t>::max();

  struct prefix {
    double rank = 0;  // The cost with a guess at the next two steps.
    double cost = 0;
    double copies = 1;
    small_set placed = 0;
    std::size_t node = 0;  // In the trie of the steps taken.
    std::size_t from = 0;  // In the layer before.
    vertex last = 0;
  };

  /// The order of a prefix of the last layer.
  [[nodiscard]] std::vector<vertex> order_of(std::size_t at) const {
    std::vector<vertex> order(layers_.size() - 1);
    for (std::size_t k = order.size(); k > 0; at = layers_[k--][at].from) order[k - 1] = layers_[k][at].last;
    return order;
  }

  /// The places in `order` of the neighbours of `v`.
  [[nodiscard]] small_set links(std::span<const vertex> order, vertex v) const {
    small_set places = 0;
    for (std::size_t k = 0; k < order.size(); ++k) places |= contains(rows_[v], order[k]) ? singleton(k) : 0;
    return places;
  }

  void extend(std::size_t at, std::vector<prefix>& longer) const {
    const prefix& old = layers_.back()[at];
    const auto order = old.node == unshared ? std::vector<vertex>() : order_of(at);
    small_set frontier = 0;
    for (vertex v = 0; v < size_; ++v) frontier |= (rows_[v] & old.placed) != 0 ? singleton(v) & ~old.placed : 0;
    for (vertex v = 0; v < size_; ++v) {
      if (!contains(frontier != 0 ? frontier : ~old.placed, v)) continue;
      const auto step = old.node == unshared ? taken_.end() : taken_.find({old.node, links(order, v)});
      const bool shared = step != taken_.end();
      const double cost = shared ? 0 : old.cost + old.copies * (frontier != 0 ? degree_ : n_);
      const double copies = old.copies * growth_[static_cast<std::size_t>(std::popcount(rows_[v] & old.placed))];
      longer.push_back({cost + copies * degree_ * degree_, cost, copies, old.placed | singleton(v),
                        shared ? step->second : unshared, at, v});
    }
  }

  /// The cheapest way to each of the best sets.
  static std::vector<prefix> best_of(std::vector<prefix> all) {
    std::ranges::sort(all, {}, [](const prefix& x) { return std::tie(x.rank, x.cost, x.from, x.last); });
    std::vector<prefix> kept;
    std::array<std::size_t, 2> room{beam, beam};
    for (const prefix& x : all) {
      std::size_t& left = room[x.node == unshared ? 0 : 1];
      const auto same = [&](const prefix& y) { return x.placed == y.placed && x.node == y.node; };
      if (left == 0 || std::ranges::any_of(kept, same)) continue;
      kept.push_back(x);
      --left;
    }
    return kept;
  }

  double n_;
  double degree_;
  std::array<double, 64> growth_{};  // Candidates for a vertex, by the number of its placed neighbours.
  std::map<std::pair<std::size_t, small_set>, std::size_t> taken_;  // From a node and the next links to a node.
  std::size_t size_ = 0;                                            // Of the pattern in hand.
  small_sets rows_{};
  std::vector<std::vector<prefix>> layers_;
};

}  // namespace swanmatch::detail
