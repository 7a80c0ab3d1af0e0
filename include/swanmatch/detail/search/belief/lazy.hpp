#pragma once
/// \file
/// Belief propagation on a growing set of likely pairs.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/graph/pair_table.hpp>
#include <swanmatch/detail/search/belief/pair_evaluator.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch::detail {

/// Only likely pairs are *active*; every other pair sends a message that depends on its two degrees.
/// Expanding a pair activates its likely neighbours, whose evidence then flows back: a wrong pair fades,
/// and a right one spreads. The cost is a constant for each vertex reached.
class lazy_beliefs {
 public:
  /// Once `monitor` is interrupted, or `most_work` entries of neighbourhood sums are spent, no message changes.
  lazy_beliefs(const residual& rest, const run_monitor& monitor,
               double most_work = std::numeric_limits<double>::infinity())
      : rest_(rest), monitor_(monitor), background_(rest), work_left_(most_work) {
    for (const std::size_t side : {0U, 1U}) active_.at[side].resize(rest.graph(side).num_vertices());
    take_stock();
  }

  /// The bytes that so many active pairs take.
  static double memory(const alignment& anchors, double active_pairs) {
    const noise_model& noise = anchors.model().noise;
    const double each = 2 * sizeof(active_pair) + 96 + 6 * std::min(noise.mean_degree(0) + noise.mean_degree(1), 128.0);
    return 40 * static_cast<double>(anchors.problem().size(0) + anchors.problem().size(1)) + each * active_pairs;
  }

  /// What a search from scratch would take if it could: a few pairs a vertex, and fewer where witnesses soon take over.
  static double usual_memory(const alignment& anchors) {
    const double degree = std::min(anchors.model().noise.mean_degree(0), anchors.model().noise.mean_degree(1));
    return memory(anchors, static_cast<double>(anchors.problem().size(1)) * std::min(8.0, 200 / (degree * degree)));
  }

  /// How many active pairs fit in so many bytes, and are worth having.
  [[nodiscard]] std::size_t most_active(double bytes) const {
    const double fixed = memory(rest_.anchors(), 0);
    const auto vertices = static_cast<double>(active_.at[0].size() + active_.at[1].size());
    return static_cast<std::size_t>(
        std::clamp((bytes - fixed) / (memory(rest_.anchors(), 1) - fixed), 0.0, 4 * vertices + 2e5));
  }

  /// Activates and evaluates those of the pairs that are new and affordable.
  void activate(std::span<const vertex_pair> pairs) {
    std::vector<std::uint32_t> born;
    for (const auto [a, b] : pairs) {
      const auto same = [&](std::uint32_t id) { return active_.pairs[id].v[1] == b; };
      if (!pair_background::affordable(rest_.graph(0).degree(a), rest_.graph(1).degree(b)) ||
          std::ranges::any_of(active_.at[0][a], same)) {
        continue;
      }
      if (spare_.empty()) {
        spare_.push_back(static_cast<std::uint32_t>(active_.pairs.size()));
        active_.pairs.emplace_back();
      }
      const std::uint32_t id = spare_.back();
      spare_.pop_back();
      start_pair(active_.pairs[id], a, b);
      active_.at[0][a].push_back(id);
      active_.at[1][b].push_back(id);
      alive_.push_back(id);
      born.push_back(id);
    }
    update(born, nullptr);
  }

  /// Expands the likeliest pairs, at least `beam` of them, then updates all that matter, the youngest
  /// first and back again. Returns how many it expanded.
  std::size_t advance(std::size_t beam, double bytes) {
    std::vector<scored_pair> queue;  // Of numbers, with their chances.
    const double least = confident_ > 200 ? 0.02 : 1e-4;
    for (const std::uint32_t id : alive_) {
      if (!active_.pairs[id].expanded && active_.pairs[id].chance >= least)
        queue.push_back({id, 0, active_.pairs[id].chance});
    }
    sort_by_score(queue);
    const std::size_t room = most_active(bytes) - std::min(most_active(bytes), alive_.size());
    const std::size_t take = std::min({queue.size(), room / 64, std::max(beam, confident_ * 3 / 10)});
    const double bar = take == 0 ? 0.1 : std::min(queue[take - 1].score, 0.1);
    std::vector<std::uint32_t> chosen;
    for (std::size_t k = 0; k < take && queue[k].score >= bar; ++k) chosen.push_back(queue[k].a);
    std::vector<vertex_pair> offspring;
    update(chosen, &offspring);
    offspring.resize(std::min(offspring.size(), room));
    activate(offspring);
    settle(bar, true);
    settle(confident_ > 200 && !racing() ? 1e-3 : bar, false);
    take_stock();
    return chosen.size();
  }

  /// Updates the pairs that are not far below `bar`, and the competition among all.
  void settle(double bar, bool youngest_first) {
    std::vector<std::uint32_t> due;
    for (const std::uint32_t id : alive_) {
      const active_pair& pair = active_.pairs[id];
      const bool certain = racing() && pair.expanded && pair.chance > 0.9999;
      if (!certain && pair.chance > bar / (pair.expanded ? 30 : 5)) {
        due.push_back(id);
      } else if (!youngest_first) {
        normalise(id);
      }
    }
    if (youngest_first) std::ranges::reverse(due);
    update(due, nullptr);
  }

  /// Retires the pairs that have lost, and recounts what is left to match.
  void take_stock() {
    std::erase_if(alive_, [&](std::uint32_t id) {
      active_pair& pair = active_.pairs[id];
      if (pair.chance > 1e-4 || std::min(pair.free[0], pair.free[1]) > 0.01) return false;
      for (const std::size_t side : {0U, 1U}) std::erase(active_.at[side][pair.v[side]], id);
      spare_.push_back(id);
      return true;
    });
    const compact_graph& whole = rest_.anchors().graph(0);
    auto ends = static_cast<double>(2 * whole.num_edges());
    double mass = 0;
    double open_ends = 0;
    for (const vertex v : rest_.singles(0)) open_ends += static_cast<double>(whole.degree(v));
    confident_ = 0;
    for (const std::uint32_t id : alive_) {
      const active_pair& pair = active_.pairs[id];
      mass += pair.chance;
      open_ends -= pair.chance * static_cast<double>(whole.degree(pair.v[0]));
      confident_ += pair.chance > 0.5 ? 1 : 0;
    }
    const double singles =
        std::sqrt(static_cast<double>(rest_.singles(0).size()) * static_cast<double>(rest_.singles(1).size()));
    active_.pool = std::max({singles - mass, 0.02 * static_cast<double>(whole.num_vertices()), 1.0});
    active_.matched_share = std::min(0.98, 1 - open_ends / std::max(ends, 1.0));
  }

  [[nodiscard]] bool exhausted() const { return work_left_ <= 0 || monitor_.interrupted(); }

  /// The number of pairs that are likelier than not.
  [[nodiscard]] std::size_t confident() const { return confident_; }

  [[nodiscard]] std::vector<scored_pair> likely_pairs(double least) const {
    std::vector<scored_pair> likely;
    for (const std::uint32_t id : alive_) {
      const active_pair& pair = active_.pairs[id];
      if (pair.chance > least) likely.push_back({pair.v[0], pair.v[1], pair.chance});
    }
    return likely;
  }

 private:
  [[nodiscard]] pair_evaluator::context context() const { return {rest_, background_, active_}; }

  /// Whether a large region is growing into a far larger graph, so that only its frontier matters.
  [[nodiscard]] bool racing() const { return confident_ > 1000 && 10 * confident_ < rest_.singles(0).size(); }

  void start_pair(active_pair& pair, vertex a, vertex b) const {
    const alignment& anchors = rest_.anchors();
    pair.v = {a, b};
    pair.weight = pair.chance = 0;
    pair.free = {1, 1};
    pair.expanded = false;
    pair.anchored = anchors.matched_neighbors(0, a) == 0 ? tally{} : anchors.count_witnesses(a, b);
    pair.first_degree = static_cast<std::uint32_t>(rest_.graph(0).degree(a));
    const auto degrees = static_cast<double>(anchors.graph(0).degree(a) + anchors.graph(1).degree(b));
    pair.theta = static_cast<float>(rest_.noise().propensity(0.6 * degrees + 0.5));
  }

  /// One step of belief propagation on the rule that a vertex has one partner.
  void normalise(std::uint32_t id) {
    active_pair& pair = active_.pairs[id];
    for (const std::size_t side : {0U, 1U}) {
      double mass = 1;
      for (const std::uint32_t other : active_.at[side][pair.v[side]]) {
        if (other != id) mass += active_.pairs[other].weight * active_.pairs[other].free[1 - side];
      }
      pair.free[side] = 1 / mass;
    }
    const double odds = pair.weight * pair.free[0] * pair.free[1];
    pair.chance = odds / (1 + odds);
  }

  /// Evaluates the pairs in batches: each batch in parallel, into copies that then replace the originals.
  void update(std::span<const std::uint32_t> ids, std::vector<vertex_pair>* offspring) {
    const std::size_t batch_size = std::clamp<std::size_t>(ids.size() / 16, 256, 4096);
    std::vector<std::uint32_t> batch;
    for (std::size_t first = 0; first < ids.size() && !exhausted(); first += batch_size) {
      const auto part = ids.subspan(first, std::min(batch_size, ids.size() - first));
      batch.assign(part.begin(), part.end());
      sort_by_key(batch, [&](std::uint32_t id) {  // Like shapes share a vector.
        return active_.pairs[id].first_degree / 2 << 16U | rest_.graph(1).degree(active_.pairs[id].v[1]);
      });
      for (const std::uint32_t id : batch) {
        const active_pair& pair = active_.pairs[id];
        work_left_ -= static_cast<double>(pair.first_degree * rest_.graph(1).degree(pair.v[1]));
      }
      copies_.resize(std::max(copies_.size(), batch.size()));
      std::vector<std::vector<vertex_pair>> born(offspring == nullptr ? 0 : batch.size());
      parallel_for(block_count(batch.size(), packet_size), 2, [&](std::size_t group) {
        const std::size_t begin = group * packet_size;
        const std::size_t size = std::min(packet_size, batch.size() - begin);
        std::array<active_pair*, packet_size> members{};
        std::array<std::vector<vertex_pair>*, packet_size> lists{};
        for (std::size_t l = 0; l < size; ++l) {
          const active_pair& pair = active_.pairs[batch[begin + l]];
          active_pair& copy = copies_[begin + l];
          std::tie(copy.v, copy.theta, copy.anchored) = std::tie(pair.v, pair.theta, pair.anchored);
          members[l] = &copy;
          lists[l] = born.empty() ? nullptr : &born[begin + l];
        }
        evaluators_.local().evaluate(context(), std::span(members).first(size),
                                     std::span(lists).first(born.empty() ? 0 : size));
      });
      for (std::size_t k = 0; k < batch.size(); ++k) {
        active_pair& pair = active_.pairs[batch[k]];
        std::tie(pair.weight, pair.theta, pair.without, pair.links) =
            std::tie(copies_[k].weight, copies_[k].theta, copies_[k].without, copies_[k].links);
        pair.expanded = pair.expanded || offspring != nullptr;
      }
      for (const std::uint32_t id : batch) normalise(id);
      for (const auto& list : born) offspring->insert(offspring->end(), list.begin(), list.end());
    }
  }

  const residual& rest_;
  const run_monitor& monitor_;
  pair_background background_;
  double work_left_;
  active_set active_;
  std::vector<std::uint32_t> alive_;  // The oldest first.
  std::vector<std::uint32_t> spare_;
  std::vector<active_pair> copies_;
  per_thread<pair_evaluator> evaluators_;
  std::size_t confident_ = 0;
};

/// The pairs of single vertices that are both next to one anchor of the `front`, up to `most` of them. A hub says too
/// little about its neighbours to be worth their number.
inline std::vector<vertex_pair> anchored_pairs(const alignment& anchors, std::span<const vertex_pair> front,
                                               std::size_t most) {
  std::vector<vertex_pair> pairs;
  both<std::vector<vertex>> singles;
  for (const auto [a, b] : front) {
    for (const std::size_t side : {0U, 1U}) {
      singles[side].clear();
      std::ranges::copy_if(anchors.graph(side).neighbors(side == 0 ? a : b), std::back_inserter(singles[side]),
                           [&](vertex w) { return anchors.partner(side, w) == unmatched; });
    }
    const std::size_t count = singles[0].size() * singles[1].size();
    if (count > 400 || pairs.size() + count > most) continue;
    for (const vertex w : singles[0]) {
      for (const vertex y : singles[1]) pairs.push_back({w, y});
    }
  }
  return pairs;
}

}  // namespace swanmatch::detail
