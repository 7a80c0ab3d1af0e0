#pragma once
/// \file
/// What the edges of one dense graph carry, as whole matrices.

#include <algorithm>
#include <cstdint>
#include <string>
#include <swanmatch/detail/evidence/arc_marks.hpp>
#include <swanmatch/detail/evidence/flat_matrix.hpp>
#include <vector>

namespace swanmatch::detail {

/// The symmetric or the antisymmetric part of one layer.
struct matrix_channel {
  std::uint32_t layer = 0;
  float parity = 1;  ///< Entry (v, u) over entry (u, v).
  flat_matrix matrix;
};

/// The channels of a graph. An absent arc weighs 0, and weights are replaced by the normal scores of their ranks.
class weight_matrices {
 public:
  weight_matrices() = default;

  weight_matrices(const compact_graph& g, arc_properties used, std::uint64_t seed)
      : names_(used.layered ? g.layer_names() : std::vector<std::string>(1)) {
    for (std::uint32_t layer = 0; layer < names_.size(); ++layer) {
      const lane_matrix scores = layer_scores(g, used, layer, seed);
      const lane_matrix reverse = transposed(scores);
      for (const float parity : {1.0F, -1.0F}) {
        if (parity < 0 && !used.directed) continue;
        lane_matrix part(scores.rows(), scores.rows());
        parallel_for(part.rows(), block,
                     [&](std::size_t u) { part.array(u) = scores.array(u) + parity * reverse.array(u); });
        if (standardise(part) > least_variance)
          channels_.push_back({layer, parity, flat_matrix(std::move(part), parity, seed)});
      }
    }
  }

  [[nodiscard]] const std::vector<matrix_channel>& channels() const { return channels_; }
  [[nodiscard]] const std::vector<std::string>& layer_names() const { return names_; }

 private:
  static constexpr std::size_t block = 64;
  static constexpr double least_variance = 1e-6;  // Less is rounding.

  static lane_matrix layer_scores(const compact_graph& g, arc_properties used, std::uint32_t layer,
                                  std::uint64_t seed) {
    const std::size_t size = g.num_vertices();
    lane_matrix weights(size, size);
    parallel_for(size, block, [&](std::size_t u) {
      for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot) {
        for_each_used_arc(g, used, slot, [&](std::uint32_t own, float weight) {
          if (own == layer) weights.entries(u)[g.slot_target(slot)] = weight;
        });
      }
    });
    std::vector<float> sample;
    const std::size_t cells = size * size;
    const bool few = cells < normal_scores::most_samples;
    for (std::size_t k = 0; k < std::min(cells, normal_scores::most_samples - 1); ++k) {
      const std::size_t cell = few ? k : mix(seed, k) % cells;
      if (cell / size != cell % size) sample.push_back(weights.entries(cell / size)[cell % size]);
    }
    const normal_scores score(std::move(sample));
    parallel_for(size, block, [&](std::size_t u) {
      std::ranges::transform(weights.entries(u), weights.entries(u).begin(), std::cref(score));
    });
    return weights;
  }

  std::vector<std::string> names_;

  std::vector<matrix_channel> channels_;
};

}  // namespace swanmatch::detail
