#pragma once
/// \file
/// The distinguisher's null hypothesis: an Erdős–Rényi graph like the one that was seen.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/patterns/copies.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch::detail {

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
  [[nodiscard]] double edge_probability() const { return given_.value_or(edge_density(observed_)); }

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
    const double p = edge_density(observed_);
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

}  // namespace swanmatch::detail
