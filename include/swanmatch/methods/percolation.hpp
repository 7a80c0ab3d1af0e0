#pragma once
/// \file
/// Percolation from seeds (Yartseva and Grossglauser 2013), and ExpandWhenStuck (Kazemi, Hassani and
/// Grossglauser 2015).

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/methods/detail/percolator.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/run_control.hpp>

namespace swanmatch {

/// When a pair is matched.
struct percolation_parameters {
  std::size_t threshold = 2;  ///< r: the witnesses that a new pair needs. At least 1.
  /// ExpandWhenStuck: when no pair has enough, the free pairs next to matched ones serve as witnesses too,
  /// about this many in all. At 0 the percolation is the plain one.
  std::size_t guesses = 0;
};

/// The published forms of percolation.
enum class percolation_variant : std::uint8_t {
  yartseva_grossglauser,  ///< r = 4, the least that their analysis covers.
  expand_when_stuck,      ///< r = 2, with no limit on the guesses.
};

/// The published values.
constexpr percolation_parameters paper_percolation_parameters(percolation_variant variant) {
  if (variant == percolation_variant::yartseva_grossglauser) return {.threshold = 4, .guesses = 0};
  return {.threshold = 2, .guesses = std::numeric_limits<std::size_t>::max()};
}

/// Finite-size values: ExpandWhenStuck, with as many guesses as spread about 2²⁶ marks. A guess marks
/// as many pairs as the product of its two degrees.
template <graph A, graph B>
percolation_parameters default_percolation_parameters(const A& a, const B& b) {
  const double marks = detail::mean_degree(to_compact(a)) * detail::mean_degree(to_compact(b));
  return {.threshold = 2, .guesses = static_cast<std::size_t>(0x1p26 / std::max(marks, 16.0))};
}

/// The number of random right seeds above which plain percolation reaches nearly every vertex:
/// \f$ (1 - 1/r) \left( (r-1)! / (n q^r) \right)^{1/(r-1)} \f$, with q = pγ² the density of common edges.
/// This is a_c of Janson, Łuczak, Turova and Vallier (2012), Eq. (3.2), for the intersection graph.
/// \throws std::invalid_argument if the threshold r is below 2.
inline double critical_seed_count(const correlated_er& model, std::size_t threshold) {
  detail::require(threshold >= 2, "a critical seed count needs a threshold of at least 2, not ", threshold);
  const auto r = static_cast<double>(threshold);
  double log_ratio = -std::log(static_cast<double>(model.vertices)) - (r * std::log(model.density() * model.retention));
  for (std::size_t k = 2; k < threshold; ++k) log_ratio += std::log(static_cast<double>(k));
  return (1 - (1 / r)) * std::exp(log_ratio / (r - 1));
}

/// The options of percolate().
struct percolation_options {
  std::optional<percolation_parameters> parameters{};  ///< By default, default_percolation_parameters().
  std::uint64_t seed = 0;                              ///< Breaks ties.
  run_control control{};
};

/// What percolate() returns.
struct percolation_result {
  matching map{};                                ///< The seeds, and the pairs that they led to.
  stop_reason stopped = stop_reason::converged;  ///< `no_signal` if vertices are free and none could be added.
};

namespace detail {

inline stop_reason run_percolation(const compact_graph& a, const compact_graph& b, matching& map,
                                   const percolation_parameters& parameters, std::uint64_t seed,
                                   const run_monitor& monitor) {
  require_fits(map, a.num_vertices(), b.num_vertices());
  require(parameters.threshold >= 1, "the threshold of witnesses must be at least 1, not 0");
  return percolator(a, b, map, parameters.threshold, parameters.guesses, seed).run(monitor);
}

}  // namespace detail

/// Matches free pairs that have enough witnesses, the best first, until none is left. The seeds hold.
///
/// Complexity: O(n d²) time for degrees near d, and O(n + guesses) memory.
/// \throws std::invalid_argument if the seeds do not fit the graphs, or the threshold is 0.
template <graph A, graph B>
percolation_result percolate(const A& a, const B& b, const matching& seeds, const percolation_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    const auto parameters = options.parameters.value_or(default_percolation_parameters(first, second));
    percolation_result result{.map = seeds};
    result.stopped = detail::run_percolation(first, second, result.map, parameters, options.seed, monitor);
    const bool stuck =
        result.map.size() == seeds.size() && seeds.size() < std::min(seeds.first_size(), seeds.second_size());
    if (stuck && result.stopped == stop_reason::converged) result.stopped = stop_reason::no_signal;
    return result;
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
