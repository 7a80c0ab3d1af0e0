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
        counts_(patterns.size(), size_),
        energy_(1, size_) {
    parallel_for(paths_.strips(), 1, [&](std::size_t strip) { write_entries(adjacency, strip); });
    parallel_for(paths_.strips(), 1, [&](std::size_t strip) { count(adjacency, strip); });
  }

  /// The count of edges at a vertex, which is a standard normal in G(n, p).
  [[nodiscard]] float degree_score(std::size_t v) const { return trees_[1][v]; }

  /// The count of squares at a vertex, in standard deviations of G(n, p).
  [[nodiscard]] float square_score(std::size_t v) const { return counts_[1][v] * square_unit(); }

  /// The part of square_score(u) in which `v` is the opposite corner.
  [[nodiscard]] float square_score(std::size_t u, std::size_t v) const {
    return paths_.entries(u)[v] * paths_.entries(u)[v] * square_unit();
  }

  /// The counts of each pattern, cleared of the small trees and of one another, at variance 1 and clipped.
  [[nodiscard]] directions features() const {
    directions all = trees_;
    all.resize(trees_.count() + counts_.count());
    for (std::size_t k = 0; k < counts_.count(); ++k) std::ranges::copy(counts_[k], all[trees_.count() + k].begin());
    all.orthonormalise();
    directions result = counts_;
    const float root = std::sqrt(static_cast<float>(size_));
    for (std::size_t k = 0; k < result.count(); ++k) {
      std::ranges::transform(all[trees_.count() + k], result[k].begin(),
                             [&](float x) { return std::clamp(x * root, -4.0F, 4.0F); });
    }
    return result;
  }

 private:
  /// The counts of the rooted trees with up to three edges, the star of three aside.
  static directions rooted_trees(const centred_adjacency& adjacency) {
    directions trees(7, adjacency.size());
    std::ranges::fill(trees[0], 1.0F);
    std::ranges::copy(adjacency.multiply(trees)[0], trees[1].begin());
    const directions walks = adjacency.multiply(trees);
    for (std::size_t v = 0; v < adjacency.size(); ++v) {
      trees[2][v] = walks[1][v] - 1;
      trees[3][v] = trees[1][v] * trees[1][v] - 1;
      trees[4][v] = trees[1][v] * trees[2][v];
    }
    const directions longer = adjacency.multiply(trees);
    std::ranges::copy(longer[2], trees[5].begin());
    std::ranges::copy(longer[3], trees[6].begin());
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
    energy_.assign_strip(strip, {energy});
  }

  /// Replaces columns of Ã by those of Ã², less its diagonal, and closes those paths into cycles.
  void count(const centred_adjacency& adjacency, std::size_t strip) {
    panel entries;
    panel two_steps;
    paths_.read_columns(strip, entries);
    adjacency.multiply(entries, two_steps);
    for_each_column(size_, strip, [&](std::size_t v, std::size_t lane) { two_steps[v][lane] = 0; });
    panel sums(counts_.count(), lanes{});
    for (std::size_t v = 0; v < size_; ++v) {
      const lanes edge_to = paths_.row(v)[strip];
      const lanes triangles = edge_to * two_steps[v];
      const lanes path_pairs = two_steps[v] * two_steps[v];
      const lanes edge_energy = edge_to * edge_to;
      sums[0] += triangles;
      sums[1] += path_pairs - edge_energy * (energy_[0][v] - edge_energy);  // Less the paths paired with themselves.
      sums[2] += trees_[1][v] * triangles;
      sums[3] += trees_[2][v] * triangles;
      sums[4] += trees_[3][v] * triangles;
      sums[5] += trees_[1][v] * path_pairs;
      sums[6] += edge_to * path_pairs;
      paths_.row(v)[strip] = two_steps[v];
    }
    counts_.assign_strip(strip, sums);
  }

  std::size_t size_;
  lane_matrix paths_;
  directions trees_;
  directions counts_;
  directions energy_;
};

}  // namespace swanmatch::detail
