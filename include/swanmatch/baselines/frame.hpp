#pragma once
/// \file
/// What the baselines share: their result, and the numbering in which they score all pairs.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/graph/bit_matrix.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/detail/graph/free_vertices.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/methods/dense_assignment.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch {

/// What a baseline returns. Unless it was stopped early, every vertex of the smaller graph has a partner.
struct baseline_result {
  matching map{};
  std::size_t iterations = 0;  ///< Frank–Wolfe steps, Lanczos steps or rounds of refinement.
  stop_reason stopped = stop_reason::converged;
};

namespace detail {

/// Two graphs under random names, the smaller one first, with the vertices of some fixed pairs last. The
/// free vertices are then the rows and the columns of a score_matrix.
class baseline_frame {
 public:
  baseline_frame(const compact_graph& a, const compact_graph& b, const matching& fixed, std::uint64_t seed)
      : swapped_(a.num_vertices() > b.num_vertices()), fixed_(swapped_ ? fixed.inverse() : fixed) {
    auto engine = make_engine(seed, 0xBA5E);
    row_names_ = free_vertices(fixed_.partners(), engine);
    column_names_ = free_vertices(fixed_.preimages(), engine);
    for (const auto [u, v] : fixed_.pairs()) {
      row_names_.push_back(u);
      column_names_.push_back(v);
    }
    first_ = renamed(swapped_ ? b : a, row_names_);
    second_ = renamed(swapped_ ? a : b, column_names_);
  }

  baseline_frame(const compact_graph& a, const compact_graph& b, std::uint64_t seed)
      : baseline_frame(a, b, matching(a.num_vertices(), b.num_vertices()), seed) {}

  /// The size of the score matrix of two graphs, when none of their vertices is fixed.
  [[nodiscard]] static double bytes(std::size_t first_size, std::size_t second_size) {
    return score_matrix::bytes(std::min(first_size, second_size), std::max(first_size, second_size));
  }

  [[nodiscard]] const compact_graph& first() const { return first_; }
  [[nodiscard]] const compact_graph& second() const { return second_; }
  [[nodiscard]] std::size_t rows() const { return first_.num_vertices() - fixed_.size(); }
  [[nodiscard]] std::size_t columns() const { return second_.num_vertices() - fixed_.size(); }

  /// The fixed pairs together with an assignment of rows to columns, as a matching of first() and second().
  [[nodiscard]] matching extend(const matching& assignment = {}) const {
    matching map(first_.num_vertices(), second_.num_vertices(), assignment.pairs());
    for (std::size_t k = 0; k < fixed_.size(); ++k) {
      map.add(static_cast<vertex>(rows() + k), static_cast<vertex>(columns() + k));
    }
    return map;
  }

  /// The same, as a matching of the given graphs.
  [[nodiscard]] matching reveal(const matching& assignment = {}) const {
    matching map = fixed_;
    for (const auto [i, j] : assignment.pairs()) map.add(row_names_[i], column_names_[j]);
    return swapped_ ? map.inverse() : map;
  }

  /// scores ← keep · scores + weight · A Q B, for the matrix Q of `map`: entry (i, j) of the product is the
  /// number of neighbours of i whose partners are neighbours of j. Sparse graphs walk their lists, in
  /// O(m m′ / n) time; dense ones count bits, in O(n³ / 64).
  void mix_in_witnesses(score_matrix& scores, float keep, float weight, const matching& map) const {
    const bool dense = edge_density(first_) * edge_density(second_) > 1.0 / 64;
    const bit_matrix adjacency = dense ? bit_matrix(second_) : bit_matrix();
    parallel_for(rows(), 32, [&](std::size_t i) {
      scores.array(i) *= keep;
      dense ? add_by_bits(scores.row(i), weight, map, i, adjacency) : add_by_lists(scores.row(i), weight, map, i);
    });
  }

 private:
  static compact_graph renamed(const compact_graph& g, std::span<const vertex> names) {
    return g.relabelled(matching::from_partners(names, names.size()).preimages());
  }

  void add_by_lists(std::span<float> row, float weight, const matching& map, std::size_t i) const {
    for (const vertex w : first_.neighbors(i)) {
      if (map[w] == unmatched) continue;
      for (const vertex j : second_.neighbors(map[w])) {
        if (j >= row.size()) break;
        row[j] += weight;
      }
    }
  }

  void add_by_bits(std::span<float> row, float weight, const matching& map, std::size_t i,
                   const bit_matrix& adjacency) const {
    bit_matrix images(1, second_.num_vertices());
    for (const vertex w : first_.neighbors(i)) {
      if (map[w] != unmatched) images.set(0, map[w]);
    }
    for (std::size_t j = 0; j < row.size(); ++j) {
      row[j] += weight * static_cast<float>(bit_matrix::shared(images.row(0), adjacency.row(j)));
    }
  }

  bool swapped_;
  matching fixed_;
  std::vector<vertex> row_names_;
  std::vector<vertex> column_names_;
  compact_graph first_;
  compact_graph second_;
};

}  // namespace detail
}  // namespace swanmatch
