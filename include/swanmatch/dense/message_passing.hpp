#pragma once
/// \file
/// The engine of `match` for graphs of large degree: trim, sweep until a matching locks, then settle.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <swanmatch/dense/lock.hpp>
#include <swanmatch/dense/sweeps.hpp>
#include <swanmatch/dense/trimming.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// What dense_message_passing() can be told. It needs nothing about the model.
struct dense_settings {
  std::uint64_t seed = 0;
  /// Adds log-prior terms, finite or −∞, to the row of a first-graph vertex, which has an entry for each
  /// vertex of the second graph. It is called several times for each row, from any thread.
  std::function<void(vertex a, std::span<float> row)> add_prior{};
  int max_sweeps = 100;  ///< When to give up.
};

/// What dense_message_passing() found.
struct dense_beliefs {
  /// The likeliest partners of each vertex, by first vertex and then by falling chance. After a lock, what
  /// a row lacks of 1 is the chance of no sound partner. Without one, the scores only rank the pairs.
  std::vector<scored_pair> posteriors{};
  bool locked = false;          ///< Whether more edges agree than any matching of unrelated random graphs allows.
  double correlation = 0;       ///< Of the edges among the sound pairs; 0 without a lock.
  double corrupt_fraction = 0;  ///< The share of the smaller graph without a sound partner; 0 without a lock.
  int sweeps = 0;
  stop_reason stopped = stop_reason::no_signal;
};

/// The peak memory of dense_message_passing() in bytes, for graphs of these sizes, besides a copy of each.
constexpr std::size_t dense_memory(std::size_t first_size, std::size_t second_size) {
  const std::size_t larger = std::max(first_size, second_size);
  return std::max((dense_sweeps::matrices + 1) * lane_matrix::bytes(first_size, second_size),
                  lane_matrix::bytes(larger, larger));
}

/// Chooses the correlation that the sweeps assume. Before a lock the graphs say almost nothing about it,
/// and too high a value freezes the beliefs on a wrong matching. So it is steered to hold ‖P‖² a few times
/// above its start, where right pairs multiply fastest and wrong ones still fade.
class thermostat {
 public:
  thermostat(float start, std::size_t size)
      : target_(5 * start * std::pow(static_cast<float>(size) / 500, 0.3F)), last_(start) {}

  [[nodiscard]] float correlation() const { return correlation_; }

  /// Takes ‖P‖² after a sweep.
  void observe(float overlap) {
    const bool near = overlap > 0.6F * target_;
    correlation_ *= near ? std::pow(target_ / overlap, 0.05F) * std::pow(last_ / overlap, 0.25F) : 1.005F;
    correlation_ = std::clamp(correlation_, 0.3F, 1.0F);
    last_ = overlap;
  }

 private:
  float target_;
  float last_;
  float correlation_ = 0.75F;
};

/// The search for a first large set of right pairs.
class dense_search {
 public:
  /// Trims both graphs or, if either has structure throughout, flattens both.
  dense_search(const compact_graph& a, const compact_graph& b, const dense_settings& settings,
               const run_monitor& monitor)
      : settings_(&settings), monitor_(&monitor) {
    auto first = trim_odd_vertices(a, monitor);
    auto second = first ? trim_odd_vertices(b, monitor) : std::nullopt;
    if (first && second) {
      first_ = std::move(*first);
      second_ = std::move(*second);
      adjacency_ = {centred_adjacency(first_.kept), centred_adjacency(second_.kept)};
    } else {
      flatten(a, first_);
      flatten(b, second_);
    }
    write_bias(b.num_vertices());
  }

  dense_search(const dense_search&) = delete;  // The adjacencies point into it.
  dense_search& operator=(const dense_search&) = delete;
  ~dense_search() = default;

  /// Sweeps until the likeliest pairs lock, and returns those, in the numbers of the whole graphs.
  dense_beliefs run() {
    dense_beliefs result;
    dense_sweeps state(adjacency_[0], adjacency_[1], bias_, saturation_, settings_->seed);
    thermostat heat(state.expected_overlap(), std::min(bias_.rows(), bias_.columns()));
    while (!result.locked && result.sweeps < settings_->max_sweeps && !monitor_->interrupted()) {
      monitor_->report("dense message passing", static_cast<double>(result.sweeps++) / settings_->max_sweeps);
      state.sweep(heat.correlation());
      heat.observe(state.expected_overlap());
      result.posteriors = row_favourites(state.beliefs(), 1, 0.03F);
      result.locked = greedy_matching(first_.kept, second_.kept, result.posteriors).surplus() > lock_surplus;
    }
    if (!result.locked) result.posteriors = row_favourites(state.beliefs(), 4, 0);
    for (scored_pair& pair : result.posteriors) pair = {first_.names[pair.a], second_.names[pair.b], pair.score};
    return result;
  }

 private:
  void flatten(const compact_graph& g, prepared_graph& out) {
    out = {.kept = g, .names = identity_permutation(g.num_vertices())};
    adjacency_.push_back(centred_adjacency::flattened(out.kept, settings_->seed));
    out.features = cycle_counts(adjacency_.back()).features();
  }

  /// The prior, and the evidence of the cycles: for two standard normals of correlation c, the part of the
  /// log-likelihood ratio that scaling does not absorb is c x y / (1 − c²).
  void write_bias(std::size_t second_size) {
    bias_ = {first_.names.size(), second_.names.size()};
    saturation_.assign(bias_.rows(), 4);
    parallel_for(bias_.rows(), 64, [&](std::size_t i) {
      const auto row = bias_.entries(i);
      if (settings_->add_prior) {
        std::vector<float> prior(second_size);
        settings_->add_prior(first_.names[i], prior);
        std::ranges::transform(second_.names, row.begin(), [&](vertex v) { return prior[v]; });
        if (is_decided(row)) saturation_[i] = 0;
      }
      for (std::size_t k = 0; k < first_.features.count(); ++k) {
        const auto c = static_cast<float>(std::pow(0.65, cycle_counts::pattern_edges[k]));
        const float weight = first_.features[k][i] * c / (1 - c * c);
        const auto values = second_.features[k];
        for (std::size_t j = 0; j < row.size(); ++j) row[j] += weight * values[j];
      }
    });
  }

  /// Whether a prior puts most of a row's weight on one partner. Such a seed counts in full.
  static bool is_decided(std::span<const float> prior) {
    const float largest = std::ranges::max(prior);
    float total = 0;
    for (const float term : prior) total += std::exp(term - largest);
    return total < 2;
  }

  const dense_settings* settings_;
  const run_monitor* monitor_;
  prepared_graph first_;
  prepared_graph second_;
  std::vector<centred_adjacency> adjacency_;
  lane_matrix bias_;
  std::vector<float> saturation_;
};

/// Expectation–maximisation from a lock, on the whole graphs: the pairs give the rates, and the rates give
/// the chances of all pairs and of having no sound partner.
inline void settle_beliefs(const compact_graph& a, const compact_graph& b, const dense_settings& settings,
                           const run_monitor& monitor, dense_beliefs& beliefs) {
  constexpr double likely = 0.3;  // Below a half, so that one of two twins is taken.
  auto known = greedy_matching(a, b, beliefs.posteriors);
  for (int round = 0; round < 8 && !monitor.interrupted(); ++round) {
    lane_matrix chances = witness_odds(a, b, known);
    if (settings.add_prior) {
      parallel_for(chances.rows(), 64,
                   [&](std::size_t u) { settings.add_prior(static_cast<vertex>(u), chances.entries(u)); });
    }
    sinkhorn().scale(chances, {.slack = true, .iterations = 10});
    auto pairs = row_favourites(chances, 4, 1e-3F);
    auto sure = pairs;
    std::erase_if(sure, [](const scored_pair& pair) { return pair.score < likely; });
    auto next = greedy_matching(a, b, std::move(sure));
    if (round > 0 && next.surplus() < known.surplus()) break;
    const bool settled = next.surplus() < 1.02 * known.surplus();
    beliefs.posteriors = std::move(pairs);
    known = std::move(next);
    if (settled) break;
  }
  const auto smaller = static_cast<double>(std::min(a.num_vertices(), b.num_vertices()));
  beliefs.correlation = known.table().correlation();
  beliefs.corrupt_fraction = 1 - static_cast<double>(known.map().size()) / smaller;
}

/// Aligns two graphs of large degree, of any sizes, that may have corrupt vertices.
///
/// Complexity: O(n₁m₂ + n₂m₁ + n₁n₂) for each sweep, and dense_memory() bytes.
inline dense_beliefs dense_message_passing(const compact_graph& a, const compact_graph& b,
                                           const dense_settings& settings, const run_monitor& monitor) {
  if (a.num_edges() == 0 || b.num_edges() == 0) return {};
  if (const auto reason = monitor.interruption()) return {.stopped = *reason};
  dense_beliefs beliefs = dense_search(a, b, settings, monitor).run();
  if (beliefs.locked) settle_beliefs(a, b, settings, monitor, beliefs);
  beliefs.stopped = monitor.interruption().value_or(beliefs.locked ? stop_reason::converged : stop_reason::no_signal);
  return beliefs;
}

}  // namespace swanmatch::detail
