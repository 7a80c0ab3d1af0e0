#pragma once
/// \file
/// The adjacency matrix as message passing needs it: entries of mean 0 and variance 1/n.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/detail/numeric/eigenpairs.hpp>
#include <swanmatch/detail/numeric/low_rank.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace swanmatch::detail {

/// The sum of the rows of `x` at the neighbours of `v`: a row of A X, by additions alone.
inline lanes neighbour_sum(const compact_graph& g, std::size_t v, const panel& x) {
  lanes sum;
  for (const vertex w : g.neighbors(v)) sum += x[w];
  return sum;
}

/// The variance of the degrees over that in G(n, p) of the same density.
inline double degree_dispersion(const compact_graph& g) {
  const auto size = static_cast<double>(g.num_vertices());
  const double mean = edge_density(g) * (size - 1);
  double squares = 0;
  for (std::size_t v = 0; v < g.num_vertices(); ++v) squares += std::pow(static_cast<double>(g.degree(v)) - mean, 2);
  return squares > 0 ? squares / (size * mean * (1 - edge_density(g))) : 0;
}

/// Ã, with Ã_ij ∝ (A_ij − p θ_i θ_j) / √(θ_i θ_j) off the diagonal, kept as sparse plus low rank.
class centred_adjacency {
 public:
  /// For a graph that looks like G(n, p): θ = 1. The graph must outlive this.
  explicit centred_adjacency(const compact_graph& g)
      : graph_(&g), density_(static_cast<float>(edge_density(g))), root_propensity_(g.num_vertices(), 1) {
    const float variance = density_ * (1 - density_) * static_cast<float>(size());
    scale_ = variance > 0 ? 1 / std::sqrt(variance) : 0;
  }

  /// For a graph with unequal degrees or communities. θ follows the degrees, as far as they differ by
  /// more than chance, and the eigenvectors outside the semicircle are projected away.
  static centred_adjacency flattened(const compact_graph& g, std::uint64_t seed) {
    centred_adjacency result(g);
    result.fit_propensities();
    result.find_outliers(seed);
    return result;
  }

  [[nodiscard]] std::size_t size() const { return graph_->num_vertices(); }

  /// out ← Ã X. It scrambles `x`. Complexity: one vector addition for each end of an edge.
  void multiply(panel& x, panel& out) const {
    const lanes total = weigh(x);
    out.resize(x.size());
    centre(x, total, out, [&](std::size_t v) { return neighbour_sum(*graph_, v, x); });
  }

  /// A strip of the columns of Ã.
  [[nodiscard]] panel columns(std::size_t strip) const {
    panel unit(padded(size()));
    panel out(padded(size()));
    for_each_column(size(), strip, [&](std::size_t v, std::size_t lane) { unit[v][lane] = 1; });
    if (outliers_.cols() > 0) {
      multiply(unit, out);
      return out;
    }
    const lanes total = weigh(unit);
    for_each_column(size(), strip, [&](std::size_t v, std::size_t lane) {
      for (const vertex w : graph_->neighbors(v)) out[w][lane] = unit[v][lane];
    });
    centre(unit, total, out, [&](std::size_t v) { return out[v]; });
    return out;
  }

  /// Ã F, for at most `lane_count` vectors.
  [[nodiscard]] Eigen::MatrixXf multiply(const Eigen::MatrixXf& vectors) const {
    panel x(size());
    panel product;
    view(x).leftCols(vectors.cols()) = vectors;
    multiply(x, product);
    return view(product).leftCols(vectors.cols());
  }

 private:
  /// The part of a product that comes before A. Returns the sum that centres it.
  lanes weigh(panel& x) const {
    project_away(x);
    lanes total;
    for (std::size_t v = 0; v < size(); ++v) {
      total += root_propensity_[v] * x[v];
      x[v] *= 1 / root_propensity_[v];
    }
    return total;
  }

  /// The part that comes after A, given the rows of A X.
  template <std::invocable<std::size_t> Row>
  void centre(const panel& x, const lanes total, panel& out, Row row) const {
    for (std::size_t v = 0; v < size(); ++v) {
      const lanes sum = row(v);
      const float root = root_propensity_[v];
      out[v] = (scale_ / root) * sum - (scale_ * density_ * root) * (total - (root * root) * x[v]);
    }
    for (std::size_t v = size(); v < out.size(); ++v) out[v] = lanes{};
    project_away(out);
  }

  void project_away(panel& x) const {
    if (outliers_.cols() > 0) subtract_product(outliers_, project(outliers_, x), x);
  }

  /// Shrinks each degree towards the mean by the share of their variance that is binomial.
  void fit_propensities() {
    const float mean = density_ * static_cast<float>(size() - 1);
    const double dispersion = degree_dispersion(*graph_);
    if (dispersion <= 1) return;
    const auto trust = static_cast<float>(1 - 1 / dispersion);
    for (std::size_t v = 0; v < size(); ++v) {
      const float excess = static_cast<float>(graph_->degree(v)) / mean - 1;
      root_propensity_[v] = std::sqrt(std::max(1 + trust * excess, 1 / mean));
    }
  }

  /// The bulk of the spectrum ends at 2.
  void find_outliers(std::uint64_t seed) {
    constexpr float edge_of_bulk = 2.2F;
    const auto [values, vectors] = leading_eigenpairs([&](const Eigen::MatrixXf& x) { return multiply(x); }, size(),
                                                      std::min(lane_count, size() / 4), seed);
    Eigen::Index count = 0;
    while (count < values.size() && std::abs(values[count]) > edge_of_bulk) ++count;
    outliers_ = vectors.leftCols(count);
  }

  const compact_graph* graph_;
  float density_;
  float scale_ = 0;
  std::vector<float> root_propensity_;
  Eigen::MatrixXf outliers_;
};

}  // namespace swanmatch::detail
