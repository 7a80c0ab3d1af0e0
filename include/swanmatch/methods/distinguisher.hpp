#pragma once
/// \file
/// Are two Erdős–Rényi graphs correlated or independent? Section 2 of Barak et al., by subgraph counts.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <swanmatch/methods/detail/distinguisher/p_value.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <swanmatch/methods/distinguisher_options.hpp>
#include <swanmatch/patterns/moments.hpp>
#include <swanmatch/patterns/signed_trees.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// The test graphs that the proof of Theorem 2.6 asks for.
struct paper_test_size {
  double density = 0;    ///< e / v = 1 / (1 - δ), where p = n^(δ - 1).
  double vertices = 0;   ///< The least even v with v^c > 400 / γ², for a family of v^(ce) members. May be infinite.
  bool covered = false;  ///< Whether the theorem has a family of that density.
};

/// The paper's parameters for a model. They are for reference: v is far too large to search for.
[[nodiscard]] inline paper_test_size paper_distinguisher_parameters(const correlated_er& model) {
  const double log_size = std::log(static_cast<double>(model.vertices));
  const double p = model.density();
  detail::require(model.retention > 0 && model.retention <= 1, "the retention must exceed 0 and be at most 1, not ",
                  model.retention);
  detail::require(p < 1 && std::log(p) > -log_size, "the paper needs an edge probability between 1/n and 1, not ", p,
                  " with ", model.vertices, " vertices");
  const double density = -log_size / std::log(p);
  const double degree = std::floor(2 * density + 1e-9);
  const double lambda = std::max(0.0, 2 * density - degree);
  const bool regular = lambda < 1e-9 && degree > 2;
  double exponent = 12.0 / 25;                                                // Proposition 4.2,
  if (!regular) exponent = ((degree - 1.0 / 26) / 4 - lambda / 2) / density;  // 4.9,
  if (degree == 2) exponent = 0.69 * lambda / density;                        // and 4.16.
  const double least = std::pow(400 / (model.retention * model.retention), 1 / exponent);
  return {density, 2 * std::floor(least / 2) + 2, regular || degree >= 6 || density <= 1 + 1.0 / 153};
}

/// `options` with the size of the trees and the number of simulations that `distinguish` picks for these graphs.
/// Power grows with the trees and hardly with the graphs, so large graphs get smaller trees only to bound the time.
template <graph A, graph B>
[[nodiscard]] distinguisher_options default_distinguisher_parameters(const A& a, const B& b,
                                                                     distinguisher_options options = {}) {
  detail::require_valid(options);
  const auto& g = to_compact(a);
  const auto& h = to_compact(b);
  std::size_t edges = 12;
  for (const std::size_t limit : {50'000, 150'000, 500'000, 1'500'000}) {
    if (std::max(g.num_vertices() + g.num_edges(), h.num_vertices() + h.num_edges()) > limit) --edges;
  }
  const std::size_t room = std::max<std::size_t>(2, std::min(g.num_vertices(), h.num_vertices()) / 2);
  options.max_tree_edges = options.max_tree_edges.value_or(std::min(edges, room));
  options.simulations = options.simulations.value_or(detail::default_simulations(options.level));
  return options;
}

namespace detail {

/// The scores of the trees, each times the root of its correlation ρ^e, as a unit vector. The length of a graph's
/// vector swings with its few largest degrees, and leaving it out adds power.
inline std::vector<double> tree_features(const tree_table& table, const compact_graph& g, const null_side& side,
                                         double correlation) {
  auto features = signed_tree_scores(table, g, side.edge_probability());
  if (side.is_estimated()) features.front() = 0;  // The single edge, which holds only rounding.
  for (std::size_t k = 0; k < features.size(); ++k) {
    features[k] *= std::pow(correlation, static_cast<double>(table.trees()[k].edges) / 2);
  }
  const double length = std::sqrt(std::inner_product(features.begin(), features.end(), features.begin(), 0.0));
  for (double& feature : features) feature = length > 0 ? feature / length : 0;
  return features;
}

/// The moments of each pattern in one side's model.
inline std::vector<count_moments> family_moments(std::span<const compact_graph> patterns, const null_side& side,
                                                 const distinguisher_options& options) {
  const auto model =
      correlated_er::with_correlation(side.size(), side.edge_probability(), side.correlation(options.retention));
  const moment_options budget{options.max_subgraphs / patterns.size()};
  std::vector<count_moments> moments(patterns.size());
  parallel_for(patterns.size(), 1, [&](std::size_t k) { moments[k] = copy_moments(patterns[k], model, budget); });
  return moments;
}

inline distinguisher_result distinguish_by_counts(std::span<const compact_graph> patterns,
                                                  std::span<const null_side, 2> sides,
                                                  const distinguisher_options& options, const run_monitor& monitor) {
  const bool paper = options.statistic == family_statistic::paper;
  const auto size = static_cast<double>(patterns.size());
  const std::array moments{family_moments(patterns, sides[0], options), family_moments(patterns, sides[1], options)};
  const search_plan plan(patterns, sides[0].observed(), true);
  const auto centred_counts = [&](const compact_graph& g, std::size_t side) {
    const auto copies = count_planned_copies(plan, g, false, monitor).copies;
    std::vector<double> features(copies.size());
    for (std::size_t k = 0; k < copies.size(); ++k) {
      const count_moments& x = moments[side][k];
      const double weight = x.variance > 0 ? x.correlation() / x.variance : 0;
      features[k] = (static_cast<double>(copies[k]) - x.mean) * std::sqrt(paper ? 1 / size : weight);
    }
    return features;
  };
  auto result = rank_among_simulations(sides, centred_counts, options, monitor);
  if (!paper || !options.retention || result.patterns == 0) return result;
  result.threshold = 0;
  for (std::size_t k = 0; k < patterns.size(); ++k) {
    result.threshold += std::sqrt(moments[0][k].covariance) * std::sqrt(moments[1][k].covariance) / (3 * size);
  }
  result.related = result.null_fits && result.statistic > result.threshold;
  return result;
}

}  // namespace detail

/// Tests two graphs for correlation by the signed counts of all small trees (Mao, Wu, Xu and Yu 2021). The statistic
/// is the cosine between the graphs' vectors of counts, each standardised and weighted by its signal. The null is that
/// of Problem 2.1, two independent Erdős–Rényi graphs: on other graphs `null_fits` is false, and it finds nothing.
///
/// Complexity: `signed_tree_counts` on 2 (simulations + 1) graphs.
/// \throws std::invalid_argument if an option is out of range.
template <graph A, graph B>
[[nodiscard]] distinguisher_result distinguish(const A& a, const B& b, const distinguisher_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    const std::size_t max_edges = default_distinguisher_parameters(first, second, options).max_tree_edges.value_or(0);
    detail::require_tree_edges(max_edges);
    const detail::tree_table table(max_edges);
    const std::array<detail::null_side, 2> sides{
        {{first, options.edge_probability}, {second, options.edge_probability}}};
    const auto features = [&](const compact_graph& sample, std::size_t side) {
      return detail::tree_features(table, sample, sides[side], sides[side].correlation(options.retention));
    };
    return detail::rank_among_simulations(sides, features, options, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

/// Tests two graphs for correlation by the products (X_H(a) - E X_H)(X_H(b) - E X_H) of Lemma 2.3, over any finite
/// family. With `family_statistic::paper` and a retention, this is the algorithm of Theorem 2.2.
///
/// Complexity: `count_family_copies` on 2 (simulations + 1) graphs.
/// \throws std::invalid_argument if an option is out of range, or the family is empty.
template <graph A, graph B, graph_range Family>
[[nodiscard]] distinguisher_result distinguish_with_family(const A& a, const B& b, Family&& family,
                                                           const distinguisher_options& options = {}) {
  detail::require_valid(options);
  const auto patterns = detail::to_patterns(std::forward<Family>(family));
  detail::require(!patterns.empty(), "the family has no patterns");
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    const std::array<detail::null_side, 2> sides{
        {{first, options.edge_probability}, {second, options.edge_probability}}};
    return detail::distinguish_by_counts(patterns, sides, options, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
