#pragma once
/// \file
/// The local search, with moves that lose.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/search/overlap/state.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>

namespace swanmatch::detail {

/// Simulated annealing on one thread. Most proposals send a vertex to a neighbour of a neighbour's partner, and so
/// win at least one edge. Temperatures are in common edges, and higher for vertices of higher degree, which would
/// otherwise freeze first.
class annealer {
 public:
  annealer(overlap_state& state, std::uint64_t seed)
      : state_(&state),
        seed_(mix(seed, 0xA77E)),
        hub_degree_(20 * (1 + (2 * state.first().num_edges() / state.first().num_vertices()))) {
    for (std::size_t k = 0; k < losses_.size(); ++k) {
      losses_[k] = portable_log((static_cast<double>(k) + 0.5) / static_cast<double>(losses_.size()));
    }
  }

  /// Makes `sweeps` sweeps, or as many as fit before the clock reads `until`. A mild round, which can only mend the
  /// start, comes before a hot one, which forgets it.
  void run(std::uint64_t sweeps, std::optional<double> until, const run_monitor& monitor) {
    constexpr double mild_share = 0.1;
    const double began = monitor.elapsed();
    std::optional<double> mild_until;
    if (until) mild_until = began + (mild_share * (*until - began));
    cool(0.3, mild_share * static_cast<double>(sweeps), mild_until, monitor);
    cool(2.5, (1 - mild_share) * static_cast<double>(sweeps), until, monitor);
  }

 private:
  static constexpr double cold = 0.15;

  /// One round, in which 1 / √temperature rises evenly. Ends at the best matching that it had after a stage.
  void cool(double hot, double sweeps, std::optional<double> until, const run_monitor& monitor) {
    const auto size = static_cast<double>(std::max(state_->map().first_size(), state_->map().second_size()));
    const double total = size * sweeps;
    const double began = monitor.elapsed();
    const auto stage = static_cast<std::size_t>(std::clamp(total / 1024, 16.0, 16384.0));
    matching best = state_->map();
    double best_value = state_->value();
    double kept_at = -size;  // A copy costs as much as a sweep, so there is at most one a sweep.
    for (std::uint64_t stages = 0; !state_->unbeatable() && !monitor.interrupted(); ++stages) {
      const auto done = static_cast<double>(stages * stage);
      const double now = monitor.elapsed();
      if (done >= total || (until && now >= *until)) break;
      const double fraction = std::max(done / total, until ? (now - began) / (*until - began) : 0);
      monitor.report("annealing", fraction);
      const double root = 1 + ((std::sqrt(hot / cold) - 1) * fraction);
      for (std::size_t k = 0; k < stage && !state_->unbeatable(); ++k) propose(hot / (root * root));
      if (state_->value() > best_value && done >= kept_at + size) {
        best = state_->map();
        best_value = state_->value();
        kept_at = done;
      }
    }
    if (best_value >= state_->value()) state_->reset(std::move(best));
  }

  /// Uniform below `bound`, from the low half of a word.
  static std::size_t below(std::uint64_t word, std::size_t bound) { return ((word & 0xffffffffU) * bound) >> 32U; }

  [[nodiscard]] vertex target(vertex u, std::uint64_t kind, std::uint64_t word) const {
    const auto neighbors = state_->first().neighbors(u);
    const auto favoured = state_->bonuses().row(u);
    if (kind == 0 && !favoured.empty()) return favoured[below(word, favoured.size())].b;
    if (kind > 1 && !neighbors.empty()) {
      const vertex partner = state_->map()[neighbors[below(word, neighbors.size())]];
      if (partner != unmatched && state_->second().degree(partner) > 0) {
        return state_->second().neighbors(partner)[below(word >> 32U, state_->second().degree(partner))];
      }
    }
    return static_cast<vertex>(below(word, state_->map().second_size()));
  }

  /// A random vertex or, three times in eight, a neighbour of one, since those have more edges to win. Hubs, whose
  /// moves are dear, get no more than their turn.
  vertex mover(std::uint64_t word) {
    const auto u = static_cast<vertex>(below(word, state_->map().first_size()));
    const auto neighbors = state_->first().neighbors(u);
    if ((word >> 50U) % 8 >= 3 || neighbors.empty()) return u;
    const vertex w = neighbors[below(mix(seed_, draws_++), neighbors.size())];
    return state_->first().degree(w) <= hub_degree_ ? w : u;
  }

  void propose(double temperature) {
    const std::uint64_t word = mix(seed_, draws_++);
    const vertex u = mover(word);
    temperature *= 1 + (0.3 * std::sqrt(static_cast<double>(state_->first().degree(u))));
    const vertex v = target(u, word >> 61U, mix(seed_, draws_++));
    if (state_->gain_above(u, v, temperature * losses_[(word >> 32U) % losses_.size()])) state_->apply(u, v);
  }

  overlap_state* state_;
  std::uint64_t seed_;
  std::size_t hub_degree_;
  std::uint64_t draws_ = 0;
  std::array<double, 4096> losses_{};  ///< Quantiles of the logarithm of a uniform number.
};

}  // namespace swanmatch::detail
