#pragma once
/// \file
/// A matching that keeps the score of each of its pairs up to date.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/evidence/problem.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <vector>

namespace swanmatch::detail {

/// The witnesses of a pair: its matched neighbours whose edge to it is in both graphs.
struct tally {
  float weight = 0;
  std::uint32_t count = 0;

  void add(float witness_weight) {
    weight += witness_weight;
    ++count;
  }
};

/// The sound pairs of one hypothesis, and the likelihood that was learned along with them.
class alignment {
 public:
  /// Starts from the seeds.
  alignment(const match_problem& problem, likelihood model)
      : problem_(&problem),
        model_(std::move(model)),
        map_(problem.size(0), problem.size(1)),
        support_(problem.size(0)),
        weight_(problem.size(0)),
        best_gain_(problem.size(0), unknown),
        matched_around_{std::vector<std::uint32_t>(problem.size(0)), std::vector<std::uint32_t>(problem.size(1))} {
    weigh_misses();
    reset(model_.vertices.seeds);
  }

  // Out of line: the search copies and drops alignments in many places, and each is many vectors.
  [[gnu::noinline]] alignment(const alignment&) = default;
  [[gnu::noinline]] alignment(alignment&&) noexcept = default;
  [[gnu::noinline]] alignment& operator=(const alignment&) = default;
  [[gnu::noinline]] alignment& operator=(alignment&&) noexcept = default;
  [[gnu::noinline]] ~alignment() = default;

  [[nodiscard]] const match_problem& problem() const { return *problem_; }
  [[nodiscard]] const compact_graph& graph(std::size_t side) const { return problem_->graph(side); }
  [[nodiscard]] const likelihood& model() const { return model_; }
  [[nodiscard]] const matching& map() const { return map_; }
  [[nodiscard]] vertex partner(std::size_t side, vertex v) const { return side == 0 ? map_[v] : map_.preimage(v); }
  [[nodiscard]] bool pinned(std::size_t side, vertex v) const { return model_.vertices.pinned(side, v); }
  [[nodiscard]] tally support(vertex a) const { return support_[a]; }
  [[nodiscard]] std::size_t matched_neighbors(std::size_t side, vertex v) const { return matched_around_[side][v]; }

  /// What the pair of `a` weighs as a witness.
  [[nodiscard]] const float& weight(vertex a) const { return weight_[a]; }

  /// What the best move of `a` gained when it was last looked for; infinite if its surroundings have changed
  /// since. It lets one search skip what another has just found to be firm.
  [[nodiscard]] float best_gain(vertex a) const { return best_gain_[a]; }
  void set_best_gain(vertex a, float gain) { best_gain_[a] = gain; }

  [[nodiscard]] std::size_t common_edges() const {
    return parallel_sum<std::size_t>(support_.size(), 1U << 16U, [&](std::size_t a) { return support_[a].count; }) / 2;
  }

  /// The terms of a pair's log odds that depend on both of its vertices.
  [[nodiscard]] double bond(vertex a, vertex b, tally witnesses) const {
    return witnesses.weight + model_.noise.log_together(graph(0).degree(a) + graph(1).degree(b) - witnesses.count) +
           model_.vertices.log_factor(a, b);
  }

  /// The terms that one vertex brings to any pair.
  [[nodiscard]] double entry_cost(std::size_t side, vertex v) const {
    return matched_around_[side][v] * model_.noise.log_miss(side) + log_marks_missed(side, v) -
           model_.noise.log_alone(side, graph(side).degree(v));
  }

  /// What the marks on a vertex's edges to matched neighbours would add if all those edges were missed.
  [[nodiscard]] float log_marks_missed(std::size_t side, vertex v) const {
    return marks_missed_[side].empty() ? 0 : marks_missed_[side][v];
  }

  /// The posterior log odds of a pair against both of its vertices being single, given the other pairs.
  [[nodiscard]] double log_odds(vertex a, vertex b, tally witnesses) const {
    return bond(a, b, witnesses) + entry_cost(0, a) + entry_cost(1, b) + model_.noise.log_pair_odds();
  }

  /// The same for the present pair of `a`; 0 without one.
  [[nodiscard]] double log_odds(vertex a) const { return map_[a] == unmatched ? 0 : log_odds(a, map_[a], support_[a]); }

  /// The log factor for what the edges from a to w and from b to y carry.
  [[nodiscard]] float edge_factor(vertex a, vertex w, vertex b, vertex y) const {
    return model_.edges.log_factor(a, w, b, y);
  }

  [[nodiscard]] tally count_witnesses(vertex a, vertex b) const {
    tally found;
    for_each_witness(graph(0), graph(1), map_, a, b,
                     [&](vertex w) { found.add(weight_[w] + edge_factor(a, w, b, map_[w])); });
    return found;
  }

  /// Both vertices must be single.
  void add(vertex a, vertex b) {
    witnesses_.clear();
    for_each_witness(graph(0), graph(1), map_, a, b, [&](vertex w) { witnesses_.push_back(w); });
    weight_[a] = model_.noise.witness_weight(graph(0).degree(a) + graph(1).degree(b) - witnesses_.size());
    for (const vertex w : witnesses_) {
      const float factor = edge_factor(a, w, b, map_[w]);
      support_[a].add(weight_[w] + factor);
      support_[w].add(weight_[a] + factor);
    }
    map_.add(a, b);
    unsettle(a);
    tell_neighbors({a, b}, 1);
  }

  void remove(vertex a) {
    if (a == unmatched || map_[a] == unmatched) return;
    const vertex b = map_[a];
    map_.remove(a);
    unsettle(a);
    for_each_witness(graph(0), graph(1), map_, a, b, [&](vertex w) {
      support_[w].weight -= weight_[a] + edge_factor(a, w, b, map_[w]);
      --support_[w].count;
    });
    support_[a] = {};
    tell_neighbors({a, b}, -1);
  }

  /// Makes a pair, unless it is ruled out, and frees the former partners of its vertices.
  void assign(vertex a, vertex b) {
    if (map_[a] == b || !model_.vertices.allows(a, b)) return;
    remove(a);
    remove(map_.preimage(b));
    add(a, b);
  }

  /// Takes over the pairs of `map` that are not ruled out, and the seeds that hold.
  void reset(matching map) {
    const vertex_evidence& known = model_.vertices;
    for (vertex a = 0; a < map.first_size() && !known.empty(); ++a) {
      if (map[a] != unmatched && !known.allows(a, map[a])) map.remove(a);
      if (pinned(0, a)) map.assign(a, known.seeds[a]);
    }
    std::vector<vertex> changed;
    for (vertex a = 0; a < map.first_size(); ++a) {
      if (map[a] != map_[a]) changed.push_back(a);
    }
    if (changed.size() <= few_changes + map.first_size() / serial_slowdown) {
      for (const vertex a : changed) remove(a);
      for (const vertex a : changed) {
        if (map[a] != unmatched) add(a, map[a]);
      }
      return;
    }
    for (const vertex a : changed) unsettle(a);
    map_ = std::move(map);
    for (const std::size_t side : {0U, 1U}) {
      parallel_for(problem_->size(side), block, [&](std::size_t v) {
        const auto matched = [&](vertex w) { return partner(side, w) != unmatched; };
        matched_around_[side][v] =
            map_.size() == 0 ? 0 : static_cast<std::uint32_t>(std::ranges::count_if(graph(side).neighbors(v), matched));
      });
    }
    for_each_pair([&](vertex a, vertex b) {
      weight_[a] = model_.noise.witness_weight(graph(0).degree(a) + graph(1).degree(b) -
                                               witness_count(graph(0), graph(1), map_, a, b));
    });
    recount();
  }

  /// Changes the noise. Pairs keep their witnesses.
  void set_noise(const noise_model& noise) {
    const auto shift = noise.witness_weight(1) - model_.noise.witness_weight(1);  // The same at every degree.
    model_.noise = noise;
    parallel_for(support_.size(), 1U << 16U, [&](std::size_t a) {
      weight_[a] += shift;
      support_[a].weight += shift * static_cast<float>(support_[a].count);
    });
  }

  void set_rates(const noise_rates& rates) {
    noise_model noise = model_.noise;
    noise.set_rates(rates);
    set_noise(noise);
  }

  /// After a start: takes up the term for what the edges carry, if that was left out, and drops its summaries, which
  /// would now count it twice.
  void use_final_terms() {
    model_.vertices.summaries.clear();
    if (model_.edges.empty() == problem_->first_guess().edges.empty()) return;
    model_.edges = problem_->first_guess().edges;
    recount();
  }

  /// The rates that the present pairs show. The first guess counts for a few edges.
  [[nodiscard]] noise_rates measured_rates() const {
    constexpr double guess_weight = 4;
    const auto common_ends = static_cast<double>(2 * common_edges());
    noise_rates rates{.pairs = static_cast<double>(map_.size())};
    for (const std::size_t side : {0U, 1U}) {
      double inner_ends = 0;
      double ends = 0;
      for (vertex v = 0; v < problem_->size(side); ++v) {
        if (partner(side, v) == unmatched) continue;
        inner_ends += matched_around_[side][v];
        ends += static_cast<double>(graph(side).degree(v));
      }
      const double guess = problem_->first_guess().noise.rates().keep[side];
      const double if_independent = inner_ends * (1 - model_.noise.density(1 - side));  // The ends then missed.
      rates.keep[side] = 1 - (inner_ends - common_ends + guess_weight * (1 - guess)) / (if_independent + guess_weight);
      rates.sound_share *= std::sqrt(ends / std::max(1.0, 2 * static_cast<double>(graph(side).num_edges())));
    }
    return rates;
  }

  /// The maximisation step: fits the noise, and all the other terms, to the pairs.
  void learn() {
    set_rates(measured_rates());
    model_.vertices.learn(map_);
    if (model_.edges.empty()) return;
    model_.edges.learn(map_);
    recount();
  }

 private:
  static constexpr std::size_t block = 128;
  static constexpr float unknown = std::numeric_limits<float>::infinity();

  static constexpr std::size_t few_changes = 64;      // Up to so many are made one by one, and a share of the vertices:
  static constexpr std::size_t serial_slowdown = 16;  // what such a change costs over a vertex in a parallel recount.

  /// \param change 1 for a pair that is made, and -1 for one that is broken.
  void tell_neighbors(both<vertex> pair, int change) {
    for (const std::size_t side : {0U, 1U}) {
      const compact_graph& g = graph(side);
      for (const vertex w : g.neighbors(pair[side])) matched_around_[side][w] += static_cast<std::uint32_t>(change);
      if (marks_missed_[side].empty()) continue;
      for (std::size_t slot = g.first_slot(pair[side]); slot < g.first_slot(pair[side] + 1); ++slot)
        marks_missed_[side][g.slot_target(slot)] += static_cast<float>(change) * model_.edges.log_miss(side, slot);
    }
  }

  void weigh_misses() {
    for (const std::size_t side : {0U, 1U}) {
      const compact_graph& g = graph(side);
      marks_missed_[side].assign(model_.edges.arcs() == nullptr ? 0 : g.num_vertices(), 0);
      parallel_for(map_.size() == 0 ? 0 : marks_missed_[side].size(), block, [&](std::size_t v) {
        for (std::size_t slot = g.first_slot(v); slot < g.first_slot(v + 1); ++slot) {
          if (partner(side, g.slot_target(slot)) != unmatched)
            marks_missed_[side][v] += model_.edges.log_miss(side, slot);
        }
      });
    }
  }

  void unsettle(vertex a) {
    best_gain_[a] = unknown;
    for (const vertex w : graph(0).neighbors(a)) best_gain_[w] = unknown;
  }

  template <std::invocable<vertex, vertex> Visit>
  void for_each_pair(Visit visit) const {
    parallel_for(map_.first_size(), block, [&](std::size_t a) {
      if (map_[a] != unmatched) visit(static_cast<vertex>(a), map_[a]);
    });
  }

  void recount() {
    weigh_misses();
    std::ranges::fill(support_, tally{});
    for_each_pair([&](vertex a, vertex b) { support_[a] = count_witnesses(a, b); });
  }

  const match_problem* problem_;
  likelihood model_;
  matching map_;
  std::vector<tally> support_;
  std::vector<float> weight_;
  std::vector<float> best_gain_;
  both<std::vector<std::uint32_t>> matched_around_;
  both<std::vector<float>> marks_missed_;  // Empty without marks.
  std::vector<vertex> witnesses_;
};

}  // namespace swanmatch::detail
