#pragma once
/// \file
/// The first right pairs of two sparse graphs, by best-first search on the likelihood of correlated trees.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <queue>
#include <span>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/graph/pair_table.hpp>
#include <swanmatch/detail/search/belief/background.hpp>
#include <vector>

namespace swanmatch::detail {

/// Each root is a pair of high-degree vertices, and carries a tree of the pairs beyond it that have been
/// looked into. A node's likelihood ratio is the neighbourhood sum of its children's, with the closed-form
/// background for the rest. The leaf that is likeliest to be right is expanded next.
///
/// This is belief propagation without cycles, on purpose. The ratio of a wrong root then has mean 1
/// however far it is explored, whereas on a cycle of pairs evidence circulates, and a wrong region can
/// feed itself until it fills the graph.
class tree_search {
 public:
  /// Tries the `top` highest degrees of the first graph against four times as many of the second.
  tree_search(const residual& rest, std::size_t top) : rest_(rest), background_(rest) {
    pool_ = std::sqrt(static_cast<double>(rest.singles(0).size()) * static_cast<double>(rest.singles(1).size())) /
            std::sqrt(rest.sound(0) * rest.sound(1));
    const both<std::vector<vertex>> hubs{highest_degrees(0, top), highest_degrees(1, 4 * top)};
    nodes_ = parallel_collect<node>(hubs[0].size(), 1,
                                    [&](std::size_t k, std::vector<node>& out) { scout(hubs[0][k], hubs[1], out); });
    roots_ = nodes_.size();
  }

  /// Expands the `beam` likeliest leaves, or as many as there are confident pairs if that is more.
  /// Returns false if none is left.
  bool advance(std::size_t beam) {
    std::vector<std::uint32_t> level = likeliest_leaves(std::max(beam, confident_.size() / 2));
    if (level.empty()) return false;
    std::vector<std::vector<node>> broods(level.size());
    evaluate(level, &broods);
    std::vector<std::uint32_t> born;
    for (std::size_t k = 0; k < level.size(); ++k) {
      node& parent = nodes_[level[k]];
      parent.first_child = static_cast<std::uint32_t>(nodes_.size());
      parent.children = static_cast<std::uint16_t>(broods[k].size());
      for (const node& child : broods[k]) {
        born.push_back(static_cast<std::uint32_t>(nodes_.size()));
        nodes_.push_back(child);
      }
    }
    evaluate(born, nullptr);
    carry_up(level);
    return true;
  }

  /// Gives up the trees that hold the confident pairs, so that the search can go on with the others.
  void discard_confident() {
    for (node& root : std::span(nodes_).first(roots_)) {
      if (std::exp(double{root.log_ratio}) > pool_) root.log_ratio = -40;
    }
    confident_.clear();
  }

  /// The pairs that were likelier than not before the last expansion, with their chances.
  [[nodiscard]] const std::vector<scored_pair>& confident() const { return confident_; }

  /// The entries of all the neighbourhood sums since the roots were found.
  [[nodiscard]] double work() const { return work_; }
  [[nodiscard]] double memory() const { return 3.0 * sizeof(node) * static_cast<double>(nodes_.size()); }

 private:
  static constexpr std::size_t roots_per_vertex = 24;
  static constexpr std::uint16_t no_edge = 0xFFFF;

  struct node {
    both<vertex> v{};
    std::uint32_t parent = unmatched;
    std::uint32_t first_child = unmatched;
    std::uint16_t children = 0;
    std::uint16_t depth = 0;
    both<std::uint16_t> from_parent{};           // The parent's edges to this pair.
    both<std::uint16_t> back{no_edge, no_edge};  // This pair's edges to the parent.
    float log_ratio = 0;
    float share = 0;  // The chance of this pair, given its parent.
    float theta = 1;
  };

  [[nodiscard]] std::size_t degree(const node& pair, std::size_t side) const {
    return rest_.graph(side).degree(pair.v[side]);
  }
  [[nodiscard]] double cost(const node& pair) const {
    return static_cast<double>((degree(pair, 0) + 4) * (degree(pair, 1) + 4));
  }

  [[nodiscard]] node make_node(vertex a, vertex b) const {
    node pair{.v = {a, b}};
    pair.theta =
        static_cast<float>(rest_.noise().propensity(0.6 * static_cast<double>(degree(pair, 0) + degree(pair, 1))));
    return pair;
  }

  [[nodiscard]] std::vector<vertex> highest_degrees(std::size_t side, std::size_t count) const {
    std::vector<vertex> hubs;
    for (const vertex v : rest_.singles(side)) {
      const std::size_t size = rest_.graph(side).degree(v);
      if (size > 0 && pair_background::affordable(size, size)) hubs.push_back(v);
      if (hubs.size() == count) break;
    }
    return hubs;
  }

  void scout(vertex a, const std::vector<vertex>& others, std::vector<node>& out) {
    std::vector<node> trials;
    const float* ratio = background_.row(rest_.graph(0).degree(a));
    for (const vertex b : others) {
      if (ratio[background_.clip(rest_.graph(1).degree(b))] >= 1) trials.push_back(make_node(a, b));
    }
    for (std::size_t first = 0; first < trials.size(); first += packet_size) {
      std::array<node*, packet_size> group{};
      const std::size_t size = std::min(packet_size, trials.size() - first);
      for (std::size_t l = 0; l < size; ++l) group[l] = &trials[first + l];
      evaluate_group(std::span(group).first(size), sums_.local());
    }
    sort_by_falling(trials, [](const node& trial) { return trial.log_ratio; });
    trials.resize(std::min(trials.size(), roots_per_vertex));
    for (const node& trial : trials) out.push_back(trial);
  }

  /// Walks down from the roots in order of chance, which falls along every path.
  std::vector<std::uint32_t> likeliest_leaves(std::size_t count) {
    std::vector<std::pair<double, std::uint32_t>> start;
    start.reserve(roots_);
    for (std::uint32_t id = 0; id < roots_; ++id) {
      const double chance = 1 / (1 + pool_ * std::exp(-std::max(nodes_[id].log_ratio, -40.0F)));
      start.emplace_back(chance, id);
    }
    std::priority_queue queue(std::less{}, std::move(start));
    std::vector<std::uint32_t> leaves;
    confident_.clear();
    while (!queue.empty() && (leaves.size() < count || queue.top().first > 0.5F)) {
      const auto [chance, id] = queue.top();
      queue.pop();
      const node& pair = nodes_[id];
      work_ += 50;
      if (chance > 0.5F) confident_.push_back({pair.v[0], pair.v[1], chance});
      if (pair.first_child == unmatched && leaves.size() < count) leaves.push_back(id);
      for (std::uint32_t k = 0; k < pair.children; ++k) {
        const float share = nodes_[pair.first_child + k].share;
        if (share > 0.01F) queue.emplace(chance * share, pair.first_child + k);
      }
    }
    return leaves;
  }

  /// Evaluates the nodes again, then their ancestors, the deepest first.
  void carry_up(const std::vector<std::uint32_t>& changed) {
    std::vector<std::vector<std::uint32_t>> by_depth;
    for (const std::uint32_t id : changed) {
      by_depth.resize(std::max<std::size_t>(by_depth.size(), nodes_[id].depth + 1U));
      by_depth[nodes_[id].depth].push_back(id);
    }
    for (std::size_t depth = by_depth.size(); depth-- > 0;) {
      auto& level = by_depth[depth];
      sort_unique(level);
      evaluate(level, nullptr);
      for (const std::uint32_t id : level) {
        if (depth > 0) by_depth[depth - 1].push_back(nodes_[id].parent);
      }
    }
  }

  /// Evaluates nodes of which none is another's parent. It sorts them, to put like shapes in one vector.
  void evaluate(std::vector<std::uint32_t>& ids, std::vector<std::vector<node>>* broods) {
    work_ += 2000;  // A level of a deep, thin tree costs far more than its entries.
    for (const std::uint32_t id : ids) work_ += cost(nodes_[id]);
    sort_by_key(ids, [&](std::uint32_t id) { return degree(nodes_[id], 0) << 16U | degree(nodes_[id], 1); });
    parallel_for(block_count(ids.size(), packet_size), 4, [&](std::size_t k) {
      const std::size_t first = k * packet_size;
      const std::size_t size = std::min(packet_size, ids.size() - first);
      std::array<node*, packet_size> group{};
      for (std::size_t l = 0; l < size; ++l) group[l] = &nodes_[ids[first + l]];
      neighborhood_sum& sum = sums_.local();
      evaluate_group(std::span(group).first(size), sum);
      for (std::size_t l = 0; l < size && broods != nullptr; ++l) (*broods)[first + l] = brood(ids[first + l], sum, l);
    });
  }

  void evaluate_group(std::span<node* const> group, neighborhood_sum& sum) {
    rest_.solve_side_by_side(group, sum, [&](std::size_t lane) { fill_lane(*group[lane], sum, lane); });
    for (std::size_t l = 0; l < group.size(); ++l) read_lane(*group[l], sum, l);
  }

  void fill_lane(const node& pair, neighborhood_sum& sum, std::size_t lane) const {
    const auto first = rest_.graph(0).neighbors(pair.v[0]);
    const auto second = rest_.graph(1).neighbors(pair.v[1]);
    const auto scale = static_cast<float>(rest_.edge_weight() / pool_ / pair.theta);
    std::array<std::uint8_t, pair_background::most_entries> degrees;  // NOLINT(*-member-init): filled as far as read.
    for (std::size_t f = 0; f < second.size(); ++f) {
      degrees[f] =
          f == pair.back[1] ? 0 : static_cast<std::uint8_t>(background_.clip(rest_.graph(1).degree(second[f])));
    }
    for (std::size_t e = 0; e < first.size(); ++e) {
      const float* ratio = background_.row(e == pair.back[0] ? 0 : rest_.graph(0).degree(first[e]));
      packet* weights = sum.weights(e);
      for (std::size_t f = 0; f < second.size(); ++f) weights[f][lane] = scale * ratio[degrees[f]];
    }
    for (std::uint32_t k = 0; k < pair.children; ++k) {
      const node& child = nodes_[pair.first_child + k];
      // A child cannot be surer than certain, which also keeps the weights within a float.
      sum.weights(child.from_parent[0])[child.from_parent[1]][lane] =
          scale / static_cast<float>(std::exp(-std::max(child.log_ratio, -30.0F)) + 1 / pool_);
    }
  }

  void read_lane(node& pair, neighborhood_sum& sum, std::size_t lane) {
    const bool root = pair.parent == unmatched;
    const double ends = static_cast<double>(degree(pair, 0) + degree(pair, 1)) - (root ? 0 : 1);
    double log_ratio = sum.log_sum()[lane] + background_.short_cycles(sum, lane) +
                       rest_.integrate_propensity(ends, sum.common()[lane], std::log(pair.theta), pair.theta) +
                       rest_.log_all_missed(0, pair.v[0]) + rest_.log_all_missed(1, pair.v[1]) +
                       rest_.anchors().model().vertices.log_factor(pair.v[0], pair.v[1]);
    if (!root)
      log_ratio += std::log(rest_.edge_weight() / rest_.noise().coincidence());  // The edge back is not missed.
    pair.log_ratio = static_cast<float>(log_ratio);
    for (std::uint32_t k = 0; k < pair.children; ++k) {
      node& child = nodes_[pair.first_child + k];
      const auto [e, f] = child.from_parent;
      child.share = sum.weights(e)[f][lane] * sum.minors(e)[f][lane];
    }
  }

  /// Whether a vertex of `pair` lies between the root and node `id`. Its evidence would be counted twice.
  [[nodiscard]] bool on_path(const node& pair, std::uint32_t id) const {
    for (; id != unmatched; id = nodes_[id].parent) {
      if (nodes_[id].v[0] == pair.v[0] || nodes_[id].v[1] == pair.v[1]) return true;
    }
    return false;
  }

  [[nodiscard]] std::vector<node> brood(std::uint32_t id, neighborhood_sum& sum, std::size_t lane) const {
    const node& pair = nodes_[id];
    std::vector<node> children;
    for (std::size_t e = 0; e < degree(pair, 0); ++e) {
      for (std::size_t f = 0; f < degree(pair, 1); ++f) {
        if (sum.weights(e)[f][lane] * sum.minors(e)[f][lane] < 0.02) continue;
        node child = make_node(rest_.graph(0).neighbors(pair.v[0])[e], rest_.graph(1).neighbors(pair.v[1])[f]);
        if (!pair_background::affordable(degree(child, 0), degree(child, 1)) || on_path(child, id)) continue;
        child.parent = id;
        child.depth = static_cast<std::uint16_t>(pair.depth + 1);
        child.from_parent = {static_cast<std::uint16_t>(e), static_cast<std::uint16_t>(f)};
        for (const std::size_t side : {0U, 1U}) {
          const compact_graph& g = rest_.graph(side);
          child.back[side] =
              static_cast<std::uint16_t>(g.slot(child.v[side], pair.v[side]) - g.first_slot(child.v[side]));
        }
        children.push_back(child);
      }
    }
    return children;
  }

  const residual& rest_;
  pair_background background_;
  std::vector<node> nodes_;
  std::vector<scored_pair> confident_;
  per_thread<neighborhood_sum> sums_;
  std::size_t roots_ = 0;
  double pool_ = 1;
  double work_ = 0;
};

}  // namespace swanmatch::detail
