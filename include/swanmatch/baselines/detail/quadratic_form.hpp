#pragma once
/// \file
/// The objective of quadratic assignment, and its gradient: the witnesses of all pairs at once.

#include <array>
#include <cstddef>
#include <span>
#include <swanmatch/baselines/detail/frame.hpp>
#include <swanmatch/baselines/detail/slot_weights.hpp>
#include <swanmatch/detail/graph/bit_matrix.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/detail/numeric/lanes.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <vector>

namespace swanmatch::detail {

/// f(P) = ½ ⟨P, G(P)⟩, whose gradient is G(P) = A P Bᵀ + Aᵀ P B, or A P B without directions. At a matching, f is the
/// sum of w w′ over the common arcs or edges. Without weights, G(P) counts the witnesses of each pair.
class quadratic_form {
 public:
  /// The frame must outlive this.
  explicit quadratic_form(const baseline_frame& frame, arc_properties used = {}) : frame_(&frame) {
    if (!used.directed && !used.weighted) return;
    terms_.push_back({slot_weights(first(), used), slot_weights(second(), used)});
    if (used.directed) terms_.push_back({transposed(first(), terms_[0][0]), transposed(second(), terms_[0][1])});
  }

  /// f at a matching of the frame's graphs.
  [[nodiscard]] double value(const matching& map) const {
    if (terms_.empty()) return static_cast<double>(common_edges(first(), second(), map, false));
    const auto twice = parallel_sum<double>(map.first_size(), 64, [&](std::size_t position) {
      const auto u = static_cast<vertex>(position);
      double sum = 0;
      if (map[u] == unmatched) return sum;
      for_each_witness(first(), second(), map, u, map[u], [&](vertex w) {
        const std::size_t slot = first().slot(u, w);
        const std::size_t image = second().slot(map[u], map[w]);
        for (const auto& [a, b] : terms_) sum += double{a[slot]} * b[image];
      });
      return sum;
    });
    return twice / 2;
  }

  /// scores ← keep · scores + weight · G(Q) on the free vertices, for the matrix Q of `map`.
  ///
  /// Complexity: O(m m′ / n) on sparse graphs. Dense ones take O(n³ / 64), or with weights O(m n′ / 32) vector steps.
  void mix_in(lane_matrix& scores, float keep, float weight, const matching& map) const {
    const bool by_bits = terms_.empty() && edge_density(first()) * edge_density(second()) > 1.0 / 64;
    const bool by_strips = !terms_.empty() && edge_density(second()) > 1.0 / packet_size;
    const bit_matrix adjacency = by_bits ? bit_matrix(second()) : bit_matrix();
    parallel_for(scores.rows(), 32, [&](std::size_t i) {
      scores.array(i) *= keep;
      if (by_bits) add_by_bits(scores.entries(i), weight, map, i, adjacency);
      if (!by_bits && !by_strips) add_by_lists(scores.entries(i), weight, map, i);
    });
    if (by_strips) parallel_for(scores.strips(), 1, [&](std::size_t strip) { add_strip(scores, weight, map, strip); });
  }

  /// scores ← scores + weight · G(J), for the matrix J that is 1 on all pairs of free vertices.
  void add_barycentre(lane_matrix& scores, float weight) const {
    const term plain;
    for (const auto& [a, b] : terms_.empty() ? std::span(&plain, 1) : std::span(terms_)) {
      const Eigen::ArrayXf row_sums = free_sums(first(), a, scores.rows());
      const Eigen::ArrayXf column_sums = free_sums(second(), b, scores.columns());
      for (vertex i = 0; i < scores.rows(); ++i) scores.array(i) += column_sums * (row_sums[i] * weight);
    }
  }

 private:
  using term = std::array<std::vector<float>, 2>;  // The slot_weights of A and B in a product A P Bᵀ.

  [[nodiscard]] const compact_graph& first() const { return frame_->first(); }
  [[nodiscard]] const compact_graph& second() const { return frame_->second(); }

  /// The sums of the rows among the free vertices. Without `weights`, each edge counts 1.
  static Eigen::ArrayXf free_sums(const compact_graph& g, std::span<const float> weights, std::size_t free) {
    Eigen::ArrayXf sums = Eigen::ArrayXf::Zero(static_cast<Eigen::Index>(free));
    for (vertex v = 0; v < free; ++v) {
      for (std::size_t slot = g.first_slot(v); slot < g.first_slot(v + 1) && g.slot_target(slot) < free; ++slot) {
        sums[v] += weights.empty() ? 1 : weights[slot];
      }
    }
    return sums;
  }

  /// Adds `weight` times the entries of the second graph at x to a row; without `entries`, 1 at each neighbour.
  void add_list(std::span<float> row, float weight, vertex x, std::span<const float> entries) const {
    std::size_t slot = second().first_slot(x);
    for (const vertex j : second().neighbors(x)) {
      if (j >= row.size()) break;
      row[j] += entries.empty() ? weight : weight * entries[slot++];
    }
  }

  void add_by_lists(std::span<float> row, float weight, const matching& map, std::size_t i) const {
    for (std::size_t slot = first().first_slot(i); slot < first().first_slot(i + 1); ++slot) {
      const vertex x = map[first().slot_target(slot)];
      if (x == unmatched) continue;
      if (terms_.empty()) add_list(row, weight, x, {});
      for (std::size_t k = 0; k < terms_.size(); ++k) {
        const term& transpose = terms_[terms_.size() - 1 - k];  // Its row x is column x of this term's B.
        add_list(row, weight * terms_[k][0][slot], x, transpose[1]);
      }
    }
  }

  void add_by_bits(std::span<float> row, float weight, const matching& map, std::size_t i,
                   const bit_matrix& adjacency) const {
    bit_matrix images(1, second().num_vertices());
    for (const vertex w : first().neighbors(i)) {
      if (map[w] != unmatched) images.set(0, map[w]);
    }
    for (std::size_t j = 0; j < row.size(); ++j) {
      row[j] += weight * static_cast<float>(bit_matrix::shared(images.row(0), adjacency.row(j)));
    }
  }

  void add_strip(lane_matrix& scores, float weight, const matching& map, std::size_t strip) const {
    for (const auto& [a, b] : terms_) {
      panel joined(first().num_vertices());  // Q Bᵀ.
      const std::span entries(b);
      for_each_column(scores.columns(), strip, [&](std::size_t j, std::size_t lane) {
        for (std::size_t slot = second().first_slot(j); slot < second().first_slot(j + 1); ++slot) {
          const vertex w = map.preimage(second().slot_target(slot));
          if (w != unmatched) joined[w][lane] = entries[slot];
        }
      });
      for (std::size_t i = 0; i < scores.rows(); ++i) {
        lanes sum;
        std::size_t slot = first().first_slot(i);
        for (const vertex w : first().neighbors(i)) sum += a[slot++] * joined[w];
        scores.row(i)[strip] += weight * sum;
      }
    }
  }

  const baseline_frame* frame_;
  std::vector<term> terms_;  // None for plain graphs.
};

}  // namespace swanmatch::detail
