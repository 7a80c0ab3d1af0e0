#pragma once
/// \file
/// The likely pairs of the lazy belief propagation, and the update of their messages.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <swanmatch/detail/search/belief/background.hpp>
#include <swanmatch/detail/search/belief/neighborhood_sum.hpp>
#include <swanmatch/detail/search/belief/residual.hpp>
#include <vector>

namespace swanmatch::detail {

/// A pair of edges that is likely enough to need its own message.
struct edge_link {
  std::uint16_t e = 0;
  std::uint16_t f = 0;
  float minor = 0;  ///< The factor on the pair's weight were both edges absent.
};

/// A pair whose messages are kept.
struct active_pair {
  both<vertex> v{};
  double weight = 0;           ///< Its odds against both vertices having partners that are not active.
  both<double> free{1, 1};     ///< The chance that no rival takes each vertex, were this pair absent.
  std::vector<float> without;  ///< For each edge of v[0], then of v[1]: the factor on the weight were it absent.
  std::vector<edge_link> links;
  double chance = 0;
  tally anchored{};
  float theta = 0;
  std::uint32_t first_degree = 0;
  bool expanded = false;

  [[nodiscard]] float without_edge(std::size_t side, std::size_t e) const { return without[side * first_degree + e]; }
};

/// The active pairs, by number and by vertex.
struct active_set {
  std::vector<active_pair> pairs;
  both<std::vector<std::vector<std::uint32_t>>> at;
  double pool = 1;           ///< How many vertices the active pairs leave without a partner.
  double matched_share = 0;  ///< The share of the ends of edges that they and the anchors account for.
};

/// Evaluates one pair in each lane against an active set that does not change meanwhile.
class pair_evaluator {
 public:
  struct context {
    const residual& rest;
    const pair_background& background;
    const active_set& active;
  };

  /// Updates `weight`, `theta`, `without` and `links`. Each pair's neighbours that are worth activating go
  /// to its entry of `offspring`, if that is not empty.
  void evaluate(const context& in, std::span<active_pair* const> group,
                std::span<std::vector<vertex_pair>* const> offspring) {
    for (const active_pair* pair : group) prefetch_neighbors(in, *pair);
    in.rest.solve_side_by_side(group, sum_, [&](std::size_t lane) { fill_lane(in, *group[lane], lane); });
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      read_lane(in, *group[lane], lane);
      if (!offspring.empty()) list_offspring(in, *group[lane], lane, *offspring[lane]);
    }
  }

 private:
  /// The far end of one edge.
  struct neighbor {
    double mass = 1;   // 1 + the weights of its active pairs, were this edge absent.
    float left = 1;    // 1 / mass: the chance that its partner is not active.
    float excess = 1;  // The edge's factor if the pair's vertex had such a partner, over 1 - keep.
    std::uint32_t back = 0;
    std::uint32_t degree = 0;
  };
  struct lane_state {
    both<std::vector<neighbor>> around;
    std::vector<edge_link> active;
    double log_background = 0;
  };

  /// Asks for what survey() reads of each neighbour, which on large graphs is far apart.
  static void prefetch_neighbors(const context& in, const active_pair& pair) {
    for (const std::size_t side : {0U, 1U}) {
      for (const vertex w : in.rest.graph(side).neighbors(pair.v[side])) {
        __builtin_prefetch(&in.active.at[side][w]);
        __builtin_prefetch(in.rest.graph(side).neighbors(w).data());
      }
    }
  }

  static double claim(const active_pair& pair, std::size_t side, std::size_t back) {
    return pair.weight * pair.free[1 - side] * pair.without_edge(side, back);
  }

  /// The mass of a neighbour without one of its pairs. A difference would lose it beside a large claim.
  static double rival_mass(const active_set& active, const active_pair& pair, std::size_t side, const neighbor& end) {
    const double rest = end.mass - claim(pair, side, end.back);
    if (rest > 1e-9 * end.mass) return rest;
    double mass = 1;
    for (const std::uint32_t id : active.at[side][pair.v[side]]) {
      if (&active.pairs[id] != &pair && active.pairs[id].weight > 0) mass += claim(active.pairs[id], side, end.back);
    }
    return mass;
  }

  static void survey(const context& in, std::size_t side, vertex v, lane_state& state) {
    const compact_graph& g = in.rest.graph(side);
    const double keep = in.rest.keep(side);
    auto& around = state.around[side];
    around.clear();
    double product = 1;
    for (const vertex w : g.neighbors(v)) {
      neighbor& end = around.emplace_back();
      end.degree = static_cast<std::uint32_t>(in.background.clip(in.rest.anchors().graph(side).degree(w)));
      const auto& pairs = in.active.at[side][w];
      if (!pairs.empty()) end.back = static_cast<std::uint32_t>(g.slot(w, v) - g.first_slot(w));
      for (const std::uint32_t id : pairs) {
        if (in.active.pairs[id].weight > 0) end.mass += claim(in.active.pairs[id], side, end.back);
      }
      const double left = std::max(1 / end.mass, 1e-12);
      const double factor = 1 - keep + keep * left;
      end.left = static_cast<float>(left);
      end.excess = static_cast<float>(factor / (1 - keep));
      product = std::max(product * factor, 1e-300);
    }
    const double sound = in.rest.sound(side);
    const auto anchored = static_cast<double>(in.rest.anchors().matched_neighbors(side, v));
    if (anchored > 0) product *= 1 - sound + sound * std::exp(anchored * in.rest.noise().log_miss(side));
    state.log_background += std::log(std::max(product, 1e-300));
  }

  void fill_lane(const context& in, const active_pair& pair, std::size_t lane) {
    lane_state& state = lanes_[lane];
    state.log_background = 0;
    state.active.clear();
    for (const std::size_t side : {0U, 1U}) survey(in, side, pair.v[side], state);
    const auto first = in.rest.graph(0).neighbors(pair.v[0]);
    const auto second = in.rest.graph(1).neighbors(pair.v[1]);
    const double certain = in.rest.edge_weight() / pair.theta;
    const auto unknown = static_cast<float>(certain * std::sqrt(in.rest.sound(0) * in.rest.sound(1)) / in.active.pool);
    for (std::size_t e = 0; e < first.size(); ++e) {
      const neighbor& end = state.around[0][e];
      const float* ratio = in.background.row(end.degree);
      packet* weights = sum_.weights(e);
      const float scale = unknown * end.left;
      for (std::size_t f = 0; f < second.size(); ++f) {
        weights[f][lane] =
            std::min(static_cast<float>(certain), scale * state.around[1][f].left * ratio[state.around[1][f].degree]);
      }
      for (const std::uint32_t id : in.active.at[0][first[e]]) {
        const active_pair& other = in.active.pairs[id];
        const auto found = std::ranges::lower_bound(second, other.v[1]);
        if (found == second.end() || *found != other.v[1]) continue;
        const auto f = static_cast<std::size_t>(found - second.begin());
        state.active.push_back({static_cast<std::uint16_t>(e), static_cast<std::uint16_t>(f)});
        if (other.weight == 0) continue;
        weights[f][lane] =
            static_cast<float>(certain / other.theta * cavity_chance(in.active, other, end, state.around[1][f]));
      }
    }
  }

  /// The chance of a neighbouring pair, were its edges to the pair in hand absent.
  static double cavity_chance(const active_set& active, const active_pair& other, const neighbor& first,
                              const neighbor& second) {
    double minor = double{other.without_edge(0, first.back)} * other.without_edge(1, second.back);
    for (const edge_link& link : other.links) {
      if (link.e == first.back && link.f == second.back) minor = link.minor;
    }
    const double odds =
        other.weight * minor / (rival_mass(active, other, 0, first) * rival_mass(active, other, 1, second));
    return std::max(odds / (1 + odds), 1e-18);
  }

  void read_lane(const context& in, active_pair& pair, std::size_t lane) {
    const lane_state& state = lanes_[lane];
    const auto& [first, second] = state.around;
    pair.without.resize(first.size() + second.size());
    for (std::size_t e = 0; e < first.size(); ++e) pair.without[e] = sum_.row_open(e)[lane] * first[e].excess;
    for (std::size_t f = 0; f < second.size(); ++f)
      pair.without[first.size() + f] = sum_.column_open(f)[lane] * second[f].excess;
    pair.links.clear();
    for (const edge_link& link : state.active) {
      const float minor = sum_.minors(link.e)[link.f][lane];
      if (minor * sum_.weights(link.e)[link.f][lane] < 0.02F) continue;
      pair.links.push_back({link.e, link.f, minor * first[link.e].excess * second[link.f].excess});
    }
    const alignment& anchors = in.rest.anchors();
    const double common = sum_.common()[lane];
    const auto [a, b] = pair.v;
    const auto ends =
        static_cast<double>(anchors.graph(0).degree(a) + anchors.graph(1).degree(b) - pair.anchored.count);
    double log_ratio =
        sum_.log_sum()[lane] + in.rest.integrate_propensity(ends, common, std::log(pair.theta), pair.theta);
    log_ratio += in.background.short_cycles(sum_, lane);
    log_ratio += pair.anchored.weight + anchors.model().vertices.log_factor(a, b) + in.rest.log_all_missed(0, a) +
                 in.rest.log_all_missed(1, b) - state.log_background -
                 in.rest.noise().common_degree() * pair.theta * in.active.matched_share;
    pair.weight = std::exp(std::clamp(log_ratio, -100.0, 250.0)) * std::sqrt(in.rest.sound(0) * in.rest.sound(1)) /
                  in.active.pool;
  }

  void list_offspring(const context& in, const active_pair& pair, std::size_t lane, std::vector<vertex_pair>& out) {
    for (const edge_link& link : lanes_[lane].active) sum_.weights(link.e)[link.f][lane] = 0;
    const auto first = in.rest.graph(0).neighbors(pair.v[0]);
    const auto second = in.rest.graph(1).neighbors(pair.v[1]);
    for (std::size_t e = 0; e < first.size(); ++e) {
      for (std::size_t f = 0; f < second.size(); ++f) {
        if (sum_.weights(e)[f][lane] * sum_.minors(e)[f][lane] > 0.02) out.push_back({first[e], second[f]});
      }
    }
  }

  neighborhood_sum sum_;
  std::array<lane_state, packet_size> lanes_;
};

}  // namespace swanmatch::detail
