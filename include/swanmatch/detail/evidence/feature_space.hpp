#pragma once
/// \file
/// The features of two graphs, each reduced to a few uncorrelated coordinates.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <swanmatch/detail/evidence/noise_model.hpp>
#include <swanmatch/detail/evidence/ranks.hpp>
#include <swanmatch/detail/numeric/eigenpairs.hpp>
#include <swanmatch/detail/numeric/product.hpp>
#include <swanmatch/match_options.hpp>
#include <vector>

namespace swanmatch::detail {

/// \throws std::invalid_argument unless the table has a row for each of `size` vertices.
inline void require_features(const feature_table& table, std::size_t size) {
  require(table.columns > 0, "features are given for one graph only, or without their number of columns");
  require(table.values.size() == size * table.columns, table.values.size(), " features in ", table.columns,
          " columns do not fit a graph of ", size, " vertices");
  require(table.names.empty() || table.names.size() == table.columns, table.names.size(), " names do not fit ",
          table.columns, " columns of features");
}

/// The columns that correspond: by name; without names, by place if there are equally many.
inline matching same_columns(const feature_table& first, const feature_table& second) {
  matching same(first.columns, second.columns);
  const bool named = !first.names.empty() && !second.names.empty();
  for (vertex j = 0; j < first.columns; ++j) {
    const bool in_place =
        named ? j < second.columns && first.names[j] == second.names[j] : first.columns == second.columns;
    if (in_place) same.try_add(j, j);
    if (in_place || !named) continue;
    const auto found = std::ranges::find(second.names, first.names[j]);
    if (found != second.names.end()) same.try_add(j, static_cast<vertex>(found - second.names.begin()));
  }
  return same;
}

inline bool has_features(const vertex_features& features) {
  return features.first.columns + features.second.columns + features.first.values.size() +
             features.second.values.size() >
         0;
}

/// The listed rows of a matrix.
inline lane_matrix rows_of(const lane_matrix& x, std::span<const vertex> rows) {
  lane_matrix result(rows.size(), x.columns());
  for (std::size_t k = 0; k < rows.size(); ++k) std::ranges::copy(x.row(rows[k]), result.row(k).begin());
  return result;
}

/// Each column becomes the normal scores of its ranks, with 0 in its gaps. Many columns are reduced to their leading
/// principal components. Vertices with equal rows form a *class*. Complexity: O(n c d), for c columns and d kept.
class feature_space {
 public:
  /// Moments are taken over about this many rows.
  static constexpr std::size_t most_rows_read = 8192;

  /// \param rows the row of each vertex in its table.
  feature_space(const both<const feature_table*>& tables, const both<std::span<const vertex>>& rows,
                std::uint64_t seed) {
    const matching same = same_columns(*tables[0], *tables[1]);
    both<Eigen::MatrixXf> axes;
    lane_matrix second_sample;
    run_tasks(2, [&](std::size_t side) {
      const lane_matrix scores = column_scores(*tables[side], rows[side]);
      lane_matrix sample = rows_of(scores, sampled(scores.rows()));
      axes[side] = whitening_axes(sample, seed);
      coordinates_[side] = product(scores, in_strips(axes[side]));
      if (side == 1) second_sample = std::move(sample);
    });
    Eigen::MatrixXf borrowed = Eigen::MatrixXf::Zero(axes[1].rows(), axes[0].cols());
    for (const auto [j, k] : same.pairs()) borrowed.row(k) = axes[0].row(j);
    if_equal_ = second_moments(product(second_sample, in_strips(borrowed)), product(second_sample, in_strips(axes[1])));
    find_classes(tables, rows, same);
  }

  /// A row for each vertex. The columns have variance about 1, or 0.
  [[nodiscard]] const lane_matrix& coordinates(std::size_t side) const { return coordinates_[side]; }

  /// The covariance of the two sides' coordinates if partners were equal in the columns that correspond.
  [[nodiscard]] const Eigen::MatrixXf& if_equal() const { return if_equal_; }

  /// `unmatched` for a row that is all gaps. The two graphs share classes only if all their columns correspond.
  [[nodiscard]] std::uint32_t class_of(std::size_t side, vertex v) const { return classes_[side][v]; }

  /// The share of a graph's vertices that are in a class.
  [[nodiscard]] float class_share(std::size_t side, std::uint32_t number) const { return shares_[side][number]; }

 private:
  static constexpr std::size_t most_coordinates = 2 * lane_count;

  static std::vector<vertex> sampled(std::size_t size) {
    std::vector<vertex> rows;
    for (std::size_t v = 0; v < size; v += 1 + size / most_rows_read) rows.push_back(static_cast<vertex>(v));
    return rows;
  }

  static lane_matrix column_scores(const feature_table& table, std::span<const vertex> rows) {
    std::vector<normal_scores> scales(table.columns);
    const auto sample = sampled(rows.size());
    parallel_for(table.columns, 16, [&](std::size_t k) {
      std::vector<float> values;
      values.reserve(sample.size());
      for (const vertex v : sample) values.push_back(table.values[rows[v] * table.columns + k]);
      std::erase_if(values, [](float value) { return std::isnan(value); });
      scales[k] = normal_scores(std::move(values));
    });
    lane_matrix scores(rows.size(), table.columns);
    parallel_for(rows.size(), 256, [&](std::size_t v) {
      for (std::size_t k = 0; k < table.columns; ++k) {
        const float value = table.values[rows[v] * table.columns + k];
        scores.entries(v)[k] = std::isnan(value) ? 0 : scales[k](value);
      }
    });
    return scores;
  }

  static Eigen::MatrixXf whitening_axes(const lane_matrix& sample, std::uint64_t seed) {
    constexpr int steps = 3;        // Any subspace near the leading one serves.
    constexpr double ridge = 0.02;  // Of the mean variance: fainter directions are mostly noise.
    constexpr double rounding = 1e-7;
    const auto columns = static_cast<Eigen::Index>(sample.columns());
    Eigen::MatrixXf axes = Eigen::MatrixXf::Identity(columns, std::min<Eigen::Index>(columns, most_coordinates));
    if (axes.cols() < columns) {
      const lane_matrix reverse = transposed(sample);
      const auto covariance = [&](const Eigen::MatrixXf& x) { return product(reverse, product(sample, x)); };
      axes = leading_eigenpairs(covariance, sample.columns(), most_coordinates, seed, steps).vectors;
    }
    const lane_matrix reduced = product(sample, in_strips(axes));
    Eigen::MatrixXd gram = second_moments(reduced, reduced).cast<double>();
    gram.diagonal().array() += ridge * gram.diagonal().mean();
    return product(axes, Eigen::MatrixXf(whitening(gram, rounding, 1e-30).cast<float>()));
  }

  void find_classes(const both<const feature_table*>& tables, const both<std::span<const vertex>>& rows,
                    const matching& same) {
    const bool alike = same.size() == tables[0]->columns && same.size() == tables[1]->columns;
    const auto second_column = [&](std::size_t k) { return alike ? same.preimage(k) : ~k; };
    both<std::vector<std::uint64_t>> hashes;
    for (const std::size_t side : {0U, 1U}) {
      const feature_table& table = *tables[side];
      hashes[side].resize(rows[side].size());
      parallel_for(rows[side].size(), 256, [&](std::size_t v) {
        for (std::size_t k = 0; k < table.columns; ++k) {
          const float value = table.values[rows[side][v] * table.columns + k] + 0.0F;  // Never -0.
          const std::size_t column = side == 0 ? k : second_column(k);
          hashes[side][v] += std::isnan(value) ? 0 : mix(column, std::bit_cast<std::uint32_t>(value));
        }
      });
    }
    auto distinct = hashes[0];
    distinct.insert(distinct.end(), hashes[1].begin(), hashes[1].end());
    sort_unique(distinct);
    for (const std::size_t side : {0U, 1U}) {
      shares_[side].resize(distinct.size());
      for (const std::uint64_t hash : hashes[side]) {
        const auto number = static_cast<std::uint32_t>(std::ranges::lower_bound(distinct, hash) - distinct.begin());
        classes_[side].push_back(hash == 0 ? unmatched : number);
        shares_[side][number] += 1 / static_cast<float>(hashes[side].size());
      }
    }
  }

  both<lane_matrix> coordinates_;
  Eigen::MatrixXf if_equal_;
  both<std::vector<std::uint32_t>> classes_;
  both<std::vector<float>> shares_;
};

}  // namespace swanmatch::detail
