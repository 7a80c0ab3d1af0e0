#pragma once
/// \file
/// Degree profiles, generalised: for each vertex, one number for each small rooted tree.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <swanmatch/detail/base/packet.hpp>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <vector>

namespace swanmatch::detail {

/// The profile of a tree whose root has one child is the sum, over the neighbours, of the child's profile;
/// that of any other tree is the product of its branches'. Each is made orthogonal to the smaller trees',
/// which also removes the walks that turn back. On random graphs those of the *planted* trees, whose
/// root has one child, are close to independent normal variables, and that of a tree of k edges has correlation ρ^k
/// between two views (Ganassali, Massoulié and Semerjian 2022). Trees of depth two give the degree profile of Ding, Ma,
/// Wu and Xu.
///
/// Complexity: O(m F + n F²) for F trees: 57, 133 and 315 at a largest size of 6, 7 and 8 edges.
class tree_profiles {
 public:
  tree_profiles(const compact_graph& g, std::size_t largest) : size_(g.num_vertices()) {
    list_trees(largest);
    stride_ = block_count(trees_.size(), 16) * 16;
    values_.resize(size_ * stride_);
    set_degree_scores(g);
    for (std::size_t edges = 1; edges <= largest; ++edges) {
      if (edges > 1) extend(g, edges);
      orthonormalise(level_start_[edges], level_start_[edges + 1]);
    }
  }

  /// The number of trees, with the empty one, whose profile is 1, in place 0.
  [[nodiscard]] std::size_t count() const { return trees_.size(); }
  [[nodiscard]] std::size_t edges(std::size_t t) const { return trees_[t].edges; }
  [[nodiscard]] bool planted(std::size_t t) const { return trees_[t].stem == 0; }
  [[nodiscard]] const float* profile(std::size_t v) const { return values_.data() + v * stride_; }

 private:
  /// `stem` with one more branch at its root, or, without a stem, an edge that leads to `branch`.
  struct tree {
    std::size_t edges = 0;
    std::size_t stem = 0;
    std::size_t branch = 0;
    std::size_t last_branch = 0;  // Branches are added in rising order, so that each tree is listed once.
  };

  void list_trees(std::size_t largest) {
    trees_.assign(1, {});
    level_start_ = {0, 1};
    for (std::size_t edges = 1; edges <= largest; ++edges) {
      const std::size_t known = trees_.size();
      for (std::size_t child = level_start_[edges - 1]; child < known; ++child)
        trees_.push_back({edges, 0, child, trees_.size()});
      for (std::size_t stem = 1; stem < known && edges < largest; ++stem) {
        for (std::size_t branch = trees_[stem].last_branch; branch < known; ++branch) {
          if (trees_[branch].stem == 0 && trees_[stem].edges + trees_[branch].edges == edges)
            trees_.push_back({edges, stem, branch, branch});
        }
      }
      level_start_.push_back(trees_.size());
    }
  }

  /// The degree, on a scale that heavy tails do not swamp.
  void set_degree_scores(const compact_graph& g) {
    const double mean = std::max(mean_degree(g), 1.0);
    for (std::size_t v = 0; v < size_; ++v) {
      values_[v * stride_] = 1;
      values_[v * stride_ + 1] = static_cast<float>(std::log((static_cast<double>(g.degree(v)) + mean) / (2 * mean)));
    }
  }

  void extend(const compact_graph& g, std::size_t edges) {
    const std::size_t children = level_start_[edges - 1];
    const std::size_t begin = level_start_[edges];
    parallel_for(size_, 256, [&](std::size_t v) {
      float* __restrict own = values_.data() + v * stride_;
      for (const vertex w : g.neighbors(v)) {
        const float* __restrict other = profile(w);
        for (std::size_t k = 0; k < begin - children; ++k) own[begin + k] += other[children + k];
      }
      const float scale = 1 / std::sqrt(static_cast<float>(g.degree(v) + 1));
      for (std::size_t t = begin; t < level_start_[edges + 1]; ++t) {
        own[t] = trees_[t].stem == 0 ? own[t] * scale : own[trees_[t].stem] * own[trees_[t].branch];
      }
    });
  }

  /// The second moments of the first `count` profiles, as a lower triangle, from a sample of the vertices.
  [[nodiscard]] std::vector<double> moments(std::size_t count) const {
    const std::size_t step = 1 + size_ / 32768;
    const auto samples = static_cast<double>(block_count(size_, step));
    const std::size_t block = 2048 * step;
    std::vector<std::vector<float>> parts(block_count(size_, block));
    parallel_blocks(size_, block, [&](std::size_t first, std::size_t last) {
      std::vector<float> part(count * stride_);
      for (std::size_t v = first; v < last; v += step) {
        const float* x = profile(v);
        for (std::size_t s = 0; s < count; ++s) {
          float* row = &part[s * stride_];
          for (std::size_t t = 0; t <= s; t += packet_size)
            store_packet(row + t, load_packet(row + t) + x[s] * load_packet(x + t));
        }
      }
      parts[first / block] = std::move(part);
    });
    std::vector<double> sum(count * stride_);
    for (const auto& part : parts) {
      for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += part[k] / samples;
    }
    return sum;
  }

  /// The inverse of the Cholesky factor of the moments: row t makes profile t orthonormal to those before.
  /// A profile that adds nothing, as on a regular graph, gets a row of zeros.
  [[nodiscard]] std::vector<double> whitening(std::size_t count) const {
    const auto gram = moments(count);
    std::vector<double> basis(count * count);
    for (std::size_t t = 0; t < count; ++t) {
      double* row = &basis[t * count];
      row[t] = 1;
      double variance = gram[t * stride_ + t];
      for (std::size_t s = 0; s < t; ++s) {
        double overlap = 0;
        for (std::size_t r = 0; r <= s; ++r) overlap += basis[s * count + r] * gram[t * stride_ + r];
        for (std::size_t r = 0; r <= s; ++r) row[r] -= overlap * basis[s * count + r];
        variance -= overlap * overlap;
      }
      const double scale = variance > 1e-4 * gram[t * stride_ + t] + 1e-12 ? 1 / std::sqrt(variance) : 0;
      for (std::size_t r = 0; r <= t; ++r) row[r] *= scale;
    }
    return basis;
  }

  void orthonormalise(std::size_t begin, std::size_t end) {
    const auto basis = whitening(end);
    const std::size_t width = block_count(end - begin, packet_size) * packet_size;
    std::vector<float> by_source(end * width);
    for (std::size_t t = begin; t < end; ++t) {
      for (std::size_t s = 0; s <= t; ++s) by_source[s * width + t - begin] = static_cast<float>(basis[t * end + s]);
    }
    constexpr float clip = 5;
    parallel_blocks(size_, 256, [&](std::size_t first, std::size_t last) {
      std::vector<float> fresh(width);
      for (std::size_t v = first; v < last; ++v) {
        float* own = values_.data() + v * stride_;
        for (std::size_t t = 0; t < width; t += packet_size) {
          packet sum{};
          for (std::size_t s = 0; s < end; ++s) sum += own[s] * load_packet(&by_source[s * width + t]);
          store_packet(&fresh[t], lane_min(lane_max(sum, broadcast(-clip)), broadcast(clip)));
        }
        std::copy_n(fresh.begin(), end - begin, own + begin);
      }
    });
  }

  std::size_t size_;
  std::size_t stride_ = 0;
  std::vector<tree> trees_;
  std::vector<std::size_t> level_start_;
  std::vector<float> values_;
};

}  // namespace swanmatch::detail
