#pragma once
/// \file
/// The distinguisher's options and result, its null hypothesis, and p-values by simulation of that null.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/patterns/copies.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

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

namespace detail {

inline constexpr std::size_t max_simulations = 3200;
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

/// A uniformly random graph with so many edges.
inline compact_graph sample_with_edge_count(std::size_t size, std::size_t count, random_engine& engine) {
  const double pairs = static_cast<double>(size) * (static_cast<double>(size) - 1) / 2;
  const double ample = static_cast<double>(count) + 3 * std::sqrt(static_cast<double>(count));
  std::vector<edge> edges;
  while (edges.size() < count) {
    edges.clear();
    for_each_random_edge(size, std::min(1.0, ample / pairs), engine, [&](edge e) { edges.push_back(e); });
  }
  for (; edges.size() > count; edges.pop_back()) edges[uniform_below(engine, edges.size())] = edges.back();
  return {size, edges};
}

/// Edge lists lose isolated vertices, and two sparse graphs that both lack them would look alike. So a graph without
/// any gets as many as its mean degree implies: n solves n (1 - exp(-2m / n)) = the vertices seen.
inline compact_graph restore_isolated_vertices(const compact_graph& g) {
  const auto seen = static_cast<double>(g.num_vertices());
  double size = seen;
  const bool lacks = std::ranges::all_of(std::views::iota(std::size_t{0}, g.num_vertices()),
                                         [&](std::size_t v) { return g.degree(v) > 0; });
  for (int step = 0; lacks && g.num_edges() > 0 && step < 200; ++step) {
    size = std::min(10 * seen, seen / -std::expm1(-2 * static_cast<double>(g.num_edges()) / size));
  }
  return {static_cast<std::size_t>(size), g.edges()};
}

/// One graph of the pair, with the distribution that the null gives it: G(n, p) for a given p, or else G(n, m).
class null_side {
 public:
  null_side(const compact_graph& g, std::optional<double> edge_probability)
      : observed_(edge_probability ? g : restore_isolated_vertices(g)), given_(edge_probability) {}

  [[nodiscard]] const compact_graph& observed() const { return observed_; }
  [[nodiscard]] std::size_t size() const { return observed_.num_vertices(); }
  [[nodiscard]] bool is_estimated() const { return !given_; }
  [[nodiscard]] double edge_probability() const { return given_.value_or(edge_share(observed_)); }

  /// The correlation of an edge with its copy that the weights aim at.
  [[nodiscard]] double correlation(std::optional<double> retention) const {
    const double q = edge_probability();
    return retention && q < 1 ? std::max(0.0, (*retention - q) / (1 - q)) : 0.8;
  }

  [[nodiscard]] compact_graph simulate(std::uint64_t seed) const {
    auto engine = make_engine(seed);
    return given_ ? sample_erdos_renyi(size(), *given_, seed)
                  : sample_with_edge_count(size(), observed_.num_edges(), engine);
  }

  /// Whether the number of edges, the spread of the degrees and the number of triangles are each within six standard
  /// deviations, and a few units, of what the null expects.
  [[nodiscard]] bool fits(const run_monitor& monitor) const {
    const auto near = [](double deviation, double variance) {
      return std::abs(deviation) <= 6 * std::sqrt(variance) + 4;
    };
    const auto n = static_cast<double>(size());
    const auto m = static_cast<double>(observed_.num_edges());
    const double given = edge_probability();
    if (!near(m - given * n * (n - 1) / 2, given * (1 - given) * n * (n - 1) / 2)) return false;
    if (size() < 3) return true;
    const double p = edge_share(observed_);
    const double triples = n * (n - 1) * (n - 2) / 6;
    const double spread = p * (1 - p);
    double cherries = -n * (n - 1) * spread / 2;  // The signed count of the paths of two edges.
    for (std::size_t v = 0; v < size(); ++v)
      cherries += std::pow(static_cast<double>(observed_.degree(v)) - 2 * m / n, 2) / 2;
    if (!near(cherries, 3 * triples * spread * spread)) return false;
    const compact_graph triangle(3, {{0, 1}, {0, 2}, {1, 2}});
    const auto count = count_planned_copies({std::span(&triangle, 1), observed_, true}, observed_, false, monitor);
    return count.stopped != stop_reason::converged ||
           near(static_cast<double>(count.copies.front()) - triples * p * p * p,
                triples * spread * spread * (spread + 3 * p * p));
  }

 private:
  compact_graph observed_;
  std::optional<double> given_;
};

/// A vector for a graph of side 0 or 1. The statistic of a pair is the inner product of its two vectors.
using feature_map = std::function<std::vector<double>(const compact_graph&, std::size_t side)>;

/// Ranks the pair's statistic among those of all (r + 1)² pairs from two pools, each of one observed and r simulated
/// graphs. Under the null the graphs of a pool are exchangeable, so every pair is as likely as any other to take a
/// given rank: the p-value is exact, although the pairs are dependent, at the price of only 2r more graphs.
inline distinguisher_result rank_among_simulations(std::span<const null_side, 2> sides, const feature_map& features,
                                                   const distinguisher_options& options, const run_monitor& monitor) {
  const std::size_t wanted = options.simulations.value_or(default_simulations(options.level));
  distinguisher_result result{.null_fits = sides[0].fits(monitor) && sides[1].fits(monitor)};
  std::vector<std::array<std::vector<double>, 2>> pools;
  while (pools.size() <= wanted) {
    monitor.report("subgraph counts", static_cast<double>(pools.size()) / static_cast<double>(wanted + 1));
    auto& row = pools.emplace_back();
    for (std::size_t side = 0; side < 2 && !monitor.interrupted(); ++side) {
      const std::uint64_t seed = mix(mix(options.seed, side), pools.size());
      row[side] =
          pools.size() == 1 ? features(sides[side].observed(), side) : features(sides[side].simulate(seed), side);
    }
    if (const auto reason = monitor.interruption()) {
      result.stopped = *reason;
      pools.pop_back();
      break;
    }
  }
  if (pools.empty()) return result;
  std::vector<double> all(pools.size() * pools.size());
  parallel_for(all.size(), 256, [&](std::size_t k) {
    const auto& first = pools[k / pools.size()][0];
    all[k] = std::inner_product(first.begin(), first.end(), pools[k % pools.size()][1].begin(), 0.0);
  });
  result.statistic = all.front();
  result.patterns = pools.front()[0].size();
  result.simulations = pools.size() - 1;
  // Isomorphic graphs tie, up to rounding; a tie counts against the alarm.
  const double rounding = 1e-5 * std::abs(result.statistic);
  const auto pairs = static_cast<double>(all.size());
  const auto rank = std::ranges::count_if(all, [&](double x) { return x + rounding >= result.statistic; });
  result.p_value = static_cast<double>(rank) / pairs;
  std::ranges::sort(all, std::ranges::greater());
  result.threshold = all[static_cast<std::size_t>(options.level * pairs)] + rounding;
  result.related = result.null_fits && result.statistic > result.threshold;
  return result;
}

}  // namespace detail
}  // namespace swanmatch
