#pragma once
/// \file
/// The likelihood that two rows of coordinates belong to one vertex, if they are jointly normal.

#include <algorithm>
#include <cmath>
#include <swanmatch/detail/evidence/feature_space.hpp>
#include <vector>

namespace swanmatch::detail {

/// U diag(σ) Vᵀ, by falling σ.
struct singular_triples {
  Eigen::MatrixXf left;
  Eigen::VectorXf values;
  Eigen::MatrixXf right;

  explicit singular_triples(const Eigen::MatrixXf& matrix) {
    const eigenpairs squared = ritz_pairs(Eigen::MatrixXf::Identity(matrix.cols(), matrix.cols()),
                                          product(Eigen::MatrixXf(matrix.transpose()), matrix));
    right = squared.vectors;
    values = squared.values.cwiseAbs().cwiseSqrt();
    left = product(matrix, right) * values.cwiseMax(1e-6F).cwiseInverse().asDiagonal();
  }
};

/// In the singular vectors of the cross-covariance, each coordinate of one graph is correlated with just one of the
/// other (Hotelling 1936). The log ratio is then a dot product, plus a term for each vertex.
class canonical_variates {
 public:
  canonical_variates(const feature_space& space, const Eigen::MatrixXf& covariance) {
    constexpr float least_correlation = 0.1F;  // Worth 0.005 nats.
    constexpr float most_correlation = 0.97F;  // Real noise has heavy tails.
    const singular_triples parts(covariance);
    const Eigen::Index count = (parts.values.array() > least_correlation).count();
    std::vector<normal_pair> ratios;
    for (const float rho : parts.values.head(count)) ratios.emplace_back(std::min(rho, most_correlation));
    for (const std::size_t side : {0U, 1U}) {
      lane_matrix& x = variates_[side];
      x = product(space.coordinates(side), in_strips((side == 0 ? parts.left : parts.right).leftCols(count)));
      own_[side].resize(x.rows());
      parallel_for(x.rows(), 1024, [&](std::size_t v) {
        for (std::size_t k = 0; k < ratios.size(); ++k) {
          float& value = x.entries(v)[k];
          own_[side][v] += ratios[k].constant / 2 - ratios[k].penalty * value * value;
          if (side == 0) value *= ratios[k].coupling;
        }
      });
    }
  }

  [[nodiscard]] bool empty() const { return variates_[0].columns() == 0; }

  [[nodiscard]] float log_ratio(vertex a, vertex b) const {
    lanes sum;
    for (std::size_t s = 0; s < variates_[0].strips(); ++s) sum += variates_[0].row(a)[s] * variates_[1].row(b)[s];
    return sum.sum() + own_[0][a] + own_[1][b];
  }

  /// For each of the `rows`, its `count` partners of greatest log ratio, if that is positive. No table of all pairs is
  /// kept. Complexity: O(n′ d) for each row.
  [[nodiscard]] std::vector<scored_pair> nearest(std::span<const vertex> rows, std::size_t count) const {
    const lane_matrix chosen = rows_of(variates_[0], rows);
    return parallel_collect<scored_pair>(
        strip_count(rows.size()), 1, [&](std::size_t strip, std::vector<scored_pair>& out) {
          panel x;
          panel dots;
          chosen.read_rows(strip, x);
          multiply(variates_[1], x, dots);
          std::vector<scored_pair> best(lane_count * count, {0, unmatched, 0});
          lanes own(-std::numeric_limits<float>::max());
          for_each_column(rows.size(), strip, [&](std::size_t k, std::size_t lane) { own[lane] = own_[0][rows[k]]; });
          lanes bar;
          for (vertex b = 0; b < variates_[1].rows(); ++b) {
            const lanes scores = dots[b] + own + own_[1][b];
            if ((scores - bar).largest() <= 0) continue;
            for_each_column(rows.size(), strip, [&](std::size_t k, std::size_t lane) {
              if (scores[lane] <= bar[lane]) return;
              const auto list = std::span(best).subspan(lane * count, count);
              *std::ranges::min_element(list, {}, &scored_pair::score) = {rows[k], b, scores[lane]};
              bar[lane] = static_cast<float>(std::ranges::min(list, {}, &scored_pair::score).score);
            });
          }
          std::ranges::copy_if(best, std::back_inserter(out),
                               [](const scored_pair& pair) { return pair.b != unmatched; });
        });
  }

  /// Large for a typical vertex of the first graph, whose true pair stands out least.
  [[nodiscard]] float typicality(vertex a) const { return own_[0][a]; }

 private:
  both<lane_matrix> variates_;
  both<std::vector<float>> own_;
};

}  // namespace swanmatch::detail
