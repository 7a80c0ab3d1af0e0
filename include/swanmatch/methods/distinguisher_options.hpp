#pragma once
/// \file
/// What the distinguishers take and give.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/run_control.hpp>

namespace swanmatch {

/// How `distinguish_with_family` adds up the products of the centred counts.
enum class family_statistic : std::uint8_t {
  weighted,  ///< Each standardised, and weighted by the correlation of its pattern's counts.
  paper,     ///< Their mean, P of Theorem 2.6. With a given retention the threshold is the paper's, E P / 3.
};

/// The options of the distinguishers.
struct distinguisher_options {
  /// Of each observed graph, pγ in the paper. By default each graph's own, and the test is conditional on the numbers
  /// of edges.
  std::optional<double> edge_probability{};
  /// The alternative that the weights aim at; by default an edge correlation of 0.8. A wrong value costs only power.
  std::optional<double> retention{};
  double level = 0.05;  ///< The chance of a false alarm that the decision accepts.
  /// Null graphs for each side. With r of them, p-values are multiples of 1 / (r + 1)².
  std::optional<std::size_t> simulations{};
  std::optional<std::size_t> max_tree_edges{};              ///< For `distinguish`.
  family_statistic statistic = family_statistic::weighted;  ///< For `distinguish_with_family`.
  /// For `distinguish_with_family`: the `moment_options::max_subgraphs` that its patterns share.
  std::size_t max_subgraphs = std::size_t{1} << 16U;
  std::uint64_t seed = 0;
  run_control control{};
};

/// What the distinguishers find.
struct distinguisher_result {
  double statistic = 0;
  double threshold = std::numeric_limits<double>::infinity();
  double p_value = 1;    ///< The chance of so large a statistic under `null_hypothesis`.
  bool related = false;  ///< Whether the statistic exceeds the threshold, and `null_fits`.
  std::string_view null_hypothesis = "the graphs are independent Erdős–Rényi graphs";
  /// False if one graph alone refutes the null, by its edges, degrees or triangles, as most real networks do. Then a
  /// small p-value shows only that the graphs depart from it in like ways, not that they share vertices, and the
  /// test does not call them related.
  bool null_fits = true;
  std::size_t patterns = 0;     ///< How many were counted.
  std::size_t simulations = 0;  ///< How many were finished, for each side.
  stop_reason stopped = stop_reason::converged;
};

/// The most `simulations` that distinguisher_options may ask for.
inline constexpr std::size_t max_simulations = 3200;

namespace detail {

inline constexpr double min_level = 1e-6;

/// Enough for about ten simulated pairs beyond the threshold.
inline std::size_t default_simulations(double level) {
  require(level >= min_level && level < 1, "the level must be at least ", min_level, " and below 1, not ", level);
  return std::max<std::size_t>(15, static_cast<std::size_t>(std::sqrt(10 / level)));
}

inline void require_valid(const distinguisher_options& options) {
  const auto simulations = options.simulations.value_or(default_simulations(options.level));
  require(simulations <= max_simulations, "there are at most ", max_simulations, " simulations, not ", simulations);
  const double p = options.edge_probability.value_or(0);
  require_probability("the edge probability", p);
  const double retention = options.retention.value_or(1);
  require(retention > p && retention <= 1, "the retention must exceed ", p, " and be at most 1, not ", retention);
}

}  // namespace detail

}  // namespace swanmatch
