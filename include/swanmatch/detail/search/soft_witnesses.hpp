#pragma once
/// \file
/// The witnesses of a pair whose neighbours' partners are known only by their chances.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <swanmatch/detail/search/alignment.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// Scratch space for one thread.
class soft_witnesses {
 public:
  /// Notes which vertices of the second graph may be the partners of the neighbours of `a`. `odds(pair)`
  /// is what a common edge to such a pair is worth, times its chance; 0 leaves it out.
  template <std::invocable<const scored_pair&> Odds>
  void listen(const alignment& state, const pair_table& chances, vertex a, Odds odds) {
    first_claim_.resize(state.problem().size(1), unmatched);
    for (const claim& each : claims_) first_claim_[each.y] = unmatched;
    claims_.clear();
    a_ = a;
    const auto around = state.graph(0).neighbors(a);
    by_edge_.assign(around.size(), 0);
    for (std::uint32_t k = 0; k < around.size(); ++k) {
      for (const scored_pair& pair : chances.row(around[k])) {
        const auto weight = static_cast<float>(odds(pair));
        if (weight > 0) {
          claims_.push_back(
              {pair.b, k, std::exchange(first_claim_[pair.b], static_cast<std::uint32_t>(claims_.size())), weight});
        }
      }
    }
  }

  /// The witnesses of (a, b). An edge has one copy at most, so the sum over the pairs of edges is bounded by a product
  /// over the edges of `a`, and by one over those of `b`. The lesser is taken. `scale` multiplies all the odds.
  [[nodiscard]] tally weigh(const alignment& state, vertex b, float scale = 1) {
    const compact_graph& g = state.graph(1);
    const edge_evidence& edges = state.model().edges;
    both<log_product> products;
    for (std::size_t slot = g.first_slot(b); slot < g.first_slot(b + 1); ++slot) {
      float sum = 0;
      for (std::uint32_t k = first_claim_[g.slot_target(slot)]; k != unmatched; k = claims_[k].next) {
        const claim& each = claims_[k];
        const float factor =
            edges.empty()
                ? scale
                : scale *
                      std::exp(std::clamp(edges.log_factor({a_, state.graph(0).first_slot(a_) + each.edge}, {b, slot}),
                                          -largest_log_factor, largest_log_factor));
        if (by_edge_[each.edge] == 0) heard_.push_back(each.edge);
        by_edge_[each.edge] += each.weight * factor;
        sum += each.weight * factor;
      }
      if (sum > 0) products[1].add(sum);
    }
    for (const std::uint32_t edge : heard_) products[0].add(std::exchange(by_edge_[edge], 0));
    heard_.clear();
    return {static_cast<float>(std::min(products[0].log(), products[1].log())),
            static_cast<std::uint32_t>(std::lround(std::min(products[0].common, products[1].common)))};
  }

 private:
  static constexpr float largest_log_factor = 40;

  struct claim {
    vertex y;
    std::uint32_t edge;
    std::uint32_t next;  // Of the claims on y.
    float weight;
  };

  /// Π (1 + odds), with few logarithms.
  struct log_product {
    double logs = 0;
    double rest = 1;
    double common = 0;  // Σ odds / (1 + odds).

    void add(double odds) {
      constexpr double large = 1e200;
      rest *= 1 + odds;
      common += odds / (1 + odds);
      if (rest > large) logs += std::log(std::exchange(rest, 1));
    }
    [[nodiscard]] double log() const { return logs + std::log(rest); }
  };

  vertex a_ = 0;
  std::vector<std::uint32_t> first_claim_;
  std::vector<claim> claims_;
  std::vector<float> by_edge_;
  std::vector<std::uint32_t> heard_;
};

}  // namespace swanmatch::detail
