#pragma once
/// \file
/// Degree profiles, generalised: for each vertex, one number for each small rooted tree.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/detail/numeric/whitening.hpp>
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
    values_.resize(index(count()), index(size_));
    set_degree_scores(g);
    for (std::size_t edges = 1; edges <= largest; ++edges) {
      if (edges > 1) extend(g, edges);
      whiten(index(level_start_[edges]), index(level_start_[edges + 1]));
    }
  }

  /// The number of trees, with the empty one, whose profile is 1, in place 0.
  [[nodiscard]] std::size_t count() const { return trees_.size(); }
  [[nodiscard]] std::size_t edges(std::size_t t) const { return trees_[t].edges; }
  [[nodiscard]] bool planted(std::size_t t) const { return trees_[t].stem == 0; }
  [[nodiscard]] const float* profile(std::size_t v) const { return &values_(0, index(v)); }

 private:
  /// `stem` with one more branch at its root, or, without a stem, an edge that leads to `branch`.
  struct tree {
    std::size_t edges = 0;
    std::size_t stem = 0;
    std::size_t branch = 0;
    std::size_t last_branch = 0;  // Branches are added in rising order, so that each tree is listed once.
  };

  static Eigen::Index index(std::size_t k) { return static_cast<Eigen::Index>(k); }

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
      values_(0, index(v)) = 1;
      values_(1, index(v)) = static_cast<float>(std::log((static_cast<double>(g.degree(v)) + mean) / (2 * mean)));
    }
  }

  void extend(const compact_graph& g, std::size_t edges) {
    const std::size_t children = level_start_[edges - 1];
    const std::size_t begin = level_start_[edges];
    parallel_for(size_, 256, [&](std::size_t v) {
      float* __restrict own = &values_(0, index(v));
      std::fill_n(own + begin, begin - children, 0.0F);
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

  /// The second moments of the first `count` profiles, from a sample of the vertices.
  [[nodiscard]] Eigen::MatrixXd moments(Eigen::Index count) const {
    constexpr std::size_t enough_samples = 32768;
    constexpr std::size_t block = 2048;  // Summed in single precision.
    const std::size_t step = 1 + size_ / enough_samples;
    const std::size_t samples = block_count(size_, step);
    std::vector<Eigen::MatrixXf> parts(block_count(samples, block));
    parallel_blocks(samples, block, [&](std::size_t first, std::size_t last) {
      const Eigen::Map<const Eigen::MatrixXf, Eigen::Unaligned, Eigen::OuterStride<>> sample(
          profile(first * step), count, index(last - first), {index(step) * values_.rows()});
      parts[first / block].noalias() = sample * sample.transpose();
    });
    Eigen::MatrixXd sum = Eigen::MatrixXd::Zero(count, count);
    for (const auto& part : parts) sum += part.cast<double>() / static_cast<double>(samples);
    return sum;
  }

  /// Makes these profiles orthonormal to those before. One that adds nothing, as on a regular graph, becomes zero.
  void whiten(Eigen::Index begin, Eigen::Index end) {
    constexpr float clip = 5;
    constexpr double least_new_share = 1e-4;  // Well above the rounding of the moments.
    constexpr double least_variance = 1e-12;
    const Eigen::MatrixXf mixture =
        whitening(moments(end), least_new_share, least_variance).rightCols(end - begin).transpose().cast<float>();
    parallel_blocks(size_, 256, [&](std::size_t first, std::size_t last) {
      const Eigen::MatrixXf fresh = mixture * values_.block(0, index(first), end, index(last - first));
      values_.block(begin, index(first), end - begin, fresh.cols()) = fresh.cwiseMax(-clip).cwiseMin(clip);
    });
  }

  std::size_t size_;
  std::vector<tree> trees_;
  std::vector<std::size_t> level_start_;
  Eigen::MatrixXf values_;  // A column for each vertex.
};

}  // namespace swanmatch::detail
