#pragma once
/// \file
/// The mean field on a few candidates for each vertex, in linear time and memory.

#include <algorithm>
#include <cmath>
#include <span>
#include <swanmatch/detail/search/polish.hpp>
#include <swanmatch/detail/search/soft_witnesses.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch::detail {

/// From log odds against "both single" to chances, by belief propagation on the rule that a vertex has one partner.
/// The pairs are sorted by their first vertex. Complexity: linear in the pairs.
inline void share_out(pair_table& pairs, const both<std::size_t>& sizes) {
  constexpr int iterations = 16;
  constexpr double largest_exponent = 200;
  constexpr double rounding = 1e-12;  // What a sum has left of its other terms beside a large one.
  const std::span entries = pairs.entries();
  std::vector<double> odds(entries.size());
  std::vector<double> claims(entries.size());  // What each pair asks of its column.
  std::vector<double> columns(sizes[1], 1);
  parallel_for(entries.size(), 4096,
               [&](std::size_t k) { odds[k] = std::exp(std::min(entries[k].score, largest_exponent)); });
  const auto without = [&](double sum, double own) { return std::max({1.0, sum - own, rounding * own}); };
  for (int step = 0; step < iterations; ++step) {
    parallel_for(sizes[0], 2048, [&](std::size_t a) {
      if (pairs.row(a).empty()) return;
      const auto first = static_cast<std::size_t>(pairs.row(a).data() - entries.data());
      const std::size_t last = first + pairs.row(a).size();
      double sum = 1;
      for (std::size_t k = first; k < last; ++k)
        sum += entries[k].score = odds[k] / without(columns[entries[k].b], claims[k]);
      for (std::size_t k = first; k < last; ++k) {
        claims[k] = odds[k] / without(sum, entries[k].score);
        entries[k].score /= sum;
      }
    });
    std::ranges::fill(columns, 1);
    for (std::size_t k = 0; k < entries.size(); ++k) columns[entries[k].b] += claims[k];
  }
}

/// How to cool a sparse mean field.
struct sparse_cooling {
  int rounds = 6;
  double start = 0.3;  ///< The first β of a pair with one witness.
  double finish = 0.5;
};

/// The chances of the likely pairs. It works on an alignment, which it leaves at the likeliest matching.
///
/// Each round learns the model from the likeliest pairs, lets their witnesses name further candidates, and makes a few
/// sweeps. As in the mean_field, β < 1 allows for the echo. Within a cluster each further witness says less, since
/// a wrong partner shares most of them; so β falls with their number. Complexity: O(k m) a sweep, for k candidates.
class sparse_mean_field {
 public:
  /// Starts from `chances` or, if there are none, from the pairs of `state` at even odds.
  explicit sparse_mean_field(alignment& state, pair_table chances = {})
      : state_(state), sizes_{state.problem().size(0), state.problem().size(1)}, chances_(std::move(chances)) {
    if (!chances_.empty()) return;
    std::vector<scored_pair> pairs;
    for (const auto [a, b] : state.map().pairs()) pairs.push_back({a, b, state.pinned(0, a) ? 1 : 0.5});
    chances_ = {sizes_[0], std::move(pairs)};
  }

  const pair_table& cool(const sparse_cooling& plan, const run_monitor& monitor) {
    for (int round = 0; round < plan.rounds && !monitor.interrupted(); ++round) {
      monitor.report("mean field", static_cast<double>(round) / plan.rounds);
      learn();
      list_candidates(mix(state_.problem().seed(), static_cast<std::uint64_t>(round)));
      for (int k = 0; k < sweeps; ++k)
        sweep(std::lerp(plan.start, plan.finish, static_cast<double>(round * sweeps + k + 1) / (plan.rounds * sweeps)));
      follow();
    }
    return chances_;
  }

 private:
  static constexpr int sweeps = 3;
  static constexpr double damping = 0.3;
  static constexpr double least_chance = 2e-3;  // To stay a candidate.
  static constexpr double least_heard = 0.01;   // To speak for the neighbours' pairs.
  static constexpr double least_followed = 0.1;
  static constexpr std::size_t named = 8;  // New candidates for a vertex in a round.
  static constexpr float slack = 25;       // About three witnesses.

  void learn() {
    state_.learn();
    noise_rates rates = state_.model().noise.rates();
    for (double& keep : rates.keep) keep = std::min(keep, lenient_keep);
    state_.set_rates(rates);
  }

  /// Those that are still at all likely, and those that the witnesses of the likeliest pairs name.
  void list_candidates(std::uint64_t salt) {
    auto pairs =
        parallel_collect<scored_pair>(sizes_[0], 128, [&](std::size_t position, std::vector<scored_pair>& out) {
          const auto a = static_cast<vertex>(position);
          std::ranges::copy_if(chances_.row(a), std::back_inserter(out),
                               [](const scored_pair& pair) { return pair.score > least_chance; });
          if (state_.pinned(0, a)) return;
          for (const candidate& entry : finders_.local().find(state_, a, named, slack, salt))
            out.push_back({a, entry.b, 0});
        });
    chances_ = {sizes_[0], std::move(pairs)};
    if (state_.problem().mirrored()) chances_ = symmetrised(state_.problem(), chances_);
    const arc_evidence* arcs = state_.model().edges.arcs();
    own_.resize(chances_.list().size());
    parallel_for(own_.size(), 1024, [&](std::size_t k) {
      const auto [a, b, chance] = chances_.list()[k];
      own_[k] = static_cast<float>(state_.model().vertices.log_factor(a, b) +
                                   (arcs == nullptr ? 0 : arcs->log_type_factor(a, b)));
    });
  }

  /// The log odds of a pair by its edges. Real vertices differ in how many edges they keep, so misses count for less.
  [[nodiscard]] double by_edges(vertex a, vertex b, tally found) const {
    constexpr double forgiven = 0.7;
    const noise_model& noise = state_.model().noise;
    const auto misses = [&](std::size_t side, vertex v) {
      return (static_cast<double>(state_.matched_neighbors(side, v)) - found.count) * noise.log_miss(side);
    };
    return found.weight + noise.log_together(state_.graph(0).degree(a) + state_.graph(1).degree(b) - found.count) +
           state_.entry_cost(0, a) + state_.entry_cost(1, b) - forgiven * (misses(0, a) + misses(1, b)) +
           noise.log_pair_odds();
  }

  void sweep(double beta) {
    pair_table next = chances_;
    parallel_for(sizes_[0], 64, [&](std::size_t position) {
      const auto a = static_cast<vertex>(position);
      const auto row = chances_.row(a);
      if (row.empty()) return;
      const auto first = static_cast<std::size_t>(row.data() - chances_.list().data());
      if (state_.pinned(0, a)) {
        next.entries()[first].score = -forbidden;
        return;
      }
      soft_witnesses& witnesses = witnesses_.local();
      witnesses.listen(state_, chances_, a, [&](const scored_pair& pair) {
        return pair.score < least_heard
                   ? 0
                   : pair.score * state_.model().noise.witness_factor(
                                      std::max(state_.graph(0).degree(pair.a), state_.graph(1).degree(pair.b)));
      });
      const double own_beta = beta / std::sqrt(std::max(state_.support(a).count, 1U));
      for (std::size_t k = first; k < first + row.size(); ++k) {
        scored_pair& pair = next.entries()[k];
        pair.score = own_beta * by_edges(a, pair.b, witnesses.weigh(state_, pair.b)) + own_[k];
      }
    });
    share_out(next, sizes_);
    for (std::size_t k = 0; k < own_.size(); ++k)
      chances_.entries()[k].score = std::lerp(next.list()[k].score, chances_.list()[k].score, damping);
  }

  /// Moves the state to the likeliest pairs.
  void follow() {
    std::vector<scored_pair> likely;
    std::ranges::copy_if(chances_.list(), std::back_inserter(likely),
                         [](const scored_pair& pair) { return pair.score > least_followed; });
    state_.reset(greedy_matching(sizes_[0], sizes_[1], std::move(likely)));
  }

  alignment& state_;
  both<std::size_t> sizes_;
  pair_table chances_;
  std::vector<float> own_;  // The terms on single pairs, in the order of the chances.
  per_thread<candidate_finder> finders_;
  per_thread<soft_witnesses> witnesses_;
};

}  // namespace swanmatch::detail
