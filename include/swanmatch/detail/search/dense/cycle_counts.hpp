#pragma once
/// \file
/// Signed counts of the short cycles at each vertex.
///
/// Message passing sums over trees. Cycles are evidence that it never sees, and they give away what is
/// not random: cliques, bicliques and twins.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <swanmatch/detail/search/dense/centred_adjacency.hpp>
#include <vector>

namespace swanmatch::detail {

/// For each vertex, the sum over copies of a small rooted graph of the product of Ã along its edges.
/// If a share α of the vertices is sound, a pattern with e edges and v other vertices has correlation ρᵉαᵛ.
class cycle_counts {
 public:
  /// The size of a pattern.
  struct pattern {
    int edges;
    int other_vertices;  ///< Besides the root.
  };

  /// A triangle; a square; a triangle with a tail of one edge, with a tail of two, and with two tails; a
  /// square with a tail; a square with a chord.
  static constexpr std::array<pattern, 7> patterns{{{3, 2}, {4, 3}, {4, 3}, {5, 4}, {5, 4}, {5, 4}, {5, 3}}};

  /// Complexity: O(nm) time and O(n²) memory.
  explicit cycle_counts(const centred_adjacency& adjacency)
      : size_(adjacency.size()),
        paths_(size_, size_),
        trees_(rooted_trees(adjacency)),
        counts_(trees_.rows(), patterns.size()),
        energy_(trees_.rows(), 1) {
    parallel_for(paths_.strips(), 1, [&](std::size_t strip) { write_entries(adjacency, strip); });
    parallel_for(paths_.strips(), 1, [&](std::size_t strip) { count(adjacency, strip); });
  }

  /// The count of edges at a vertex, which is a standard normal in G(n, p).
  [[nodiscard]] float degree_score(vertex v) const { return trees_(v, 1); }

  /// The count of squares at a vertex, in standard deviations of G(n, p).
  [[nodiscard]] float square_score(vertex v) const { return counts_(v, 1) * square_unit(); }

  /// The part of square_score(u) in which `v` is the opposite corner.
  [[nodiscard]] float square_score(std::size_t u, std::size_t v) const {
    return paths_.entries(u)[v] * paths_.entries(u)[v] * square_unit();
  }

  /// The counts of each pattern, cleared of the small trees and of one another, at variance 1 and clipped.
  /// A row for each vertex.
  [[nodiscard]] Eigen::MatrixXf features() const {
    constexpr float clip = 4;
    Eigen::MatrixXf all(trees_.rows(), trees_.cols() + counts_.cols());
    all.leftCols(trees_.cols()) = trees_;
    all.rightCols(counts_.cols()) = counts_;
    orthonormalise(all);
    return (all.rightCols(counts_.cols()) * std::sqrt(static_cast<float>(size_))).cwiseMax(-clip).cwiseMin(clip);
  }

 private:
  /// The counts of the rooted trees with up to three edges, the star of three aside. A column for each.
  static Eigen::MatrixXf rooted_trees(const centred_adjacency& adjacency) {
    Eigen::MatrixXf trees = Eigen::MatrixXf::Zero(static_cast<Eigen::Index>(adjacency.size()), 7);
    trees.col(0).setOnes();
    trees.col(1) = adjacency.multiply(trees).col(0);
    const Eigen::MatrixXf walks = adjacency.multiply(trees);
    for (Eigen::Index v = 0; v < trees.rows(); ++v) {
      trees(v, 2) = walks(v, 1) - 1;
      trees(v, 3) = trees(v, 1) * trees(v, 1) - 1;
      trees(v, 4) = trees(v, 1) * trees(v, 2);
    }
    trees.rightCols(2) = adjacency.multiply(trees).middleCols(2, 2);
    return trees;
  }

  [[nodiscard]] float square_unit() const { return std::sqrt(static_cast<float>(size_) / 2); }

  /// Puts columns of Ã in `paths_`, and their squared lengths in `energy_`.
  void write_entries(const centred_adjacency& adjacency, std::size_t strip) {
    const panel entries = adjacency.columns(strip);
    lanes energy;
    for (std::size_t v = 0; v < size_; ++v) {
      paths_.row(v)[strip] = entries[v];
      energy += entries[v] * entries[v];
    }
    assign_strip(energy_, strip, {energy});
  }

  /// Replaces columns of Ã by those of Ã², less its diagonal, and closes those paths into cycles.
  void count(const centred_adjacency& adjacency, std::size_t strip) {
    panel entries;
    panel two_steps;
    paths_.read_columns(strip, entries);
    adjacency.multiply(entries, two_steps);
    for_each_column(size_, strip, [&](std::size_t v, std::size_t lane) { two_steps[v][lane] = 0; });
    panel sums(patterns.size());
    for (vertex v = 0; v < size_; ++v) {
      const lanes edge_to = paths_.row(v)[strip];
      const lanes triangles = edge_to * two_steps[v];
      const lanes path_pairs = two_steps[v] * two_steps[v];
      const lanes edge_energy = edge_to * edge_to;
      sums[0] += triangles;
      sums[1] += path_pairs - edge_energy * (energy_(v, 0) - edge_energy);  // Less the paths paired with themselves.
      sums[2] += trees_(v, 1) * triangles;
      sums[3] += trees_(v, 2) * triangles;
      sums[4] += trees_(v, 3) * triangles;
      sums[5] += trees_(v, 1) * path_pairs;
      sums[6] += edge_to * path_pairs;
      paths_.row(v)[strip] = two_steps[v];
    }
    assign_strip(counts_, strip, sums);
  }

  std::size_t size_;
  lane_matrix paths_;
  Eigen::MatrixXf trees_;
  Eigen::MatrixXf counts_;
  Eigen::MatrixXf energy_;
};

}  // namespace swanmatch::detail
