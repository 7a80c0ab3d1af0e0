#pragma once
/// \file
/// Boosting a partial, partly wrong matching to a full one: Algorithm 3.20 of Barak et al.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <swanmatch/detail/graph/completion.hpp>
#include <swanmatch/detail/search/overlap/greedy_ascent.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <swanmatch/methods/percolation.hpp>
#include <utility>

namespace swanmatch {

/// The constants of Algorithm 3.20.
struct boosting_parameters {
  percolation_parameters completing{};  ///< Step 1 is a percolation, whose threshold is Δ.
  bool fill = false;                    ///< Whether the vertices left free by step 1 are then paired at random.
  std::size_t fix_threshold = 1;        ///< Δ′: the witnesses that a pair needs to displace others. At least 1.
  /// The most witnesses that a displaced pair may have, Δ′/10 in the paper. Without it, any move that adds
  /// common edges is made.
  std::optional<std::size_t> weak_threshold{};
};

/// The paper's values, for seeds on a share θ of the vertices: Δ = ⌊θγ²np/100⌋, Δ′ = ⌊γ²np/100⌋ and Δ′/10.
/// Δ is 0, which boost_matching() refuses, until the common degree γ²np reaches 100/θ.
inline boosting_parameters paper_boosting_parameters(const correlated_er& model, double seed_share) {
  detail::require_probability("the share of seeds", seed_share);
  detail::require_valid(model);
  const double common_degree = static_cast<double>(model.vertices) * model.density() * model.retention;
  const auto fix_threshold = static_cast<std::size_t>(common_degree / 100);
  return {.completing = {.threshold = static_cast<std::size_t>(seed_share * common_degree / 100), .guesses = 0},
          .fill = true,
          .fix_threshold = fix_threshold,
          .weak_threshold = fix_threshold / 10};
}

/// Finite-size values: the default percolation, then every move that adds common edges.
template <graph A, graph B>
boosting_parameters default_boosting_parameters(const A& a, const B& b) {
  return {.completing = default_percolation_parameters(a, b)};
}

/// The options of boost_matching().
struct boosting_options {
  std::optional<boosting_parameters> parameters{};  ///< By default, default_boosting_parameters().
  std::uint64_t seed = 0;                           ///< Breaks ties.
  run_control control{};
};

/// What boost_matching() returns.
struct boosting_result {
  matching map{};
  std::size_t seeds_changed = 0;                 ///< The seeds that `map` does not keep.
  stop_reason stopped = stop_reason::converged;  ///< `no_signal` if no pair has a witness.
};

namespace detail {

inline void require_valid(const boosting_parameters& parameters) {
  require(parameters.completing.threshold >= 1 && parameters.fix_threshold >= 1,
          "boosting needs thresholds of at least 1, not ", parameters.completing.threshold, " and ",
          parameters.fix_threshold, ": the paper's values round to 0 on all but very dense graphs");
}

inline boosting_result complete_and_fix(const compact_graph& a, const compact_graph& b, const matching& seeds,
                                        const boosting_parameters& parameters, std::uint64_t seed,
                                        const run_monitor& monitor) {
  require_valid(parameters);
  boosting_result result{.map = seeds};
  result.stopped = run_percolation(a, b, result.map, parameters.completing, seed, monitor);
  if (result.stopped != stop_reason::converged) return result;
  if (parameters.fill) result.map = completed(std::move(result.map), seed);
  constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();
  const local_search_options edges_alone{.directed = false};
  overlap_state state(a, b, std::move(result.map), edges_alone);
  const witness_thresholds thresholds{parameters.fix_threshold, parameters.weak_threshold.value_or(no_limit)};
  result.stopped = greedy_ascent(state, seed, thresholds).run(no_limit, monitor);
  result.map = state.map();
  if (result.stopped == stop_reason::converged) {
    for (vertex u = 0; u < a.num_vertices(); ++u) {
      if (!parameters.fill && state.support(u) == 0 && result.map[u] != seeds[u]) result.map.remove(u);
    }
    if (state.common_edges() == 0) result.stopped = stop_reason::no_signal;
  }
  result.seeds_changed = seeds.size() - overlap(seeds, result.map);
  return result;
}

}  // namespace detail

/// Algorithm 3.20. *Completing* matches free pairs that have Δ witnesses. *Fixing* then moves vertices,
/// seeds too, to partners with more. Unless `fill` is set, a pair without a witness stays only if it is a seed.
///
/// Complexity: O(n d²) time for degrees near d while the seeds are mostly right, and O(n) memory.
/// \throws std::invalid_argument if the seeds do not fit the graphs, or a threshold is 0.
template <graph A, graph B>
boosting_result boost_matching(const A& a, const B& b, const matching& seeds, const boosting_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    const auto parameters = options.parameters.value_or(default_boosting_parameters(first, second));
    return detail::complete_and_fix(first, second, seeds, parameters, options.seed, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
