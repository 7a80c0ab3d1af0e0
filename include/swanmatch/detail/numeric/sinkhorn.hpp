#pragma once
/// \file
/// Sinkhorn scaling: from the log-weights of all pairs to the chances of a one-to-one matching.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/numeric/lanes.hpp>
#include <vector>

namespace swanmatch::detail {

/// The sums that sinkhorn aims for.
struct sinkhorn_settings {
  float row_total = 1;     ///< Without slack, rows × row_total must equal columns × column_total.
  float column_total = 1;  ///< See `row_total`.
  bool slack = false;      ///< Gives each row and column a "no partner" entry of log-weight 0, which counts in its sum.
  int iterations = 20;
  /// Empty, or κ for each row: an entry x counts, and is returned, as x / (1 + κx), so it stays below 1/κ.
  std::span<const float> saturation{};
};

/// Scales the rows and columns of exp(H) in turn (Sinkhorn 1964). It remembers the scales of the columns,
/// so that the next matrix, if it is similar, needs few iterations. Any thread count gives the same bits.
class sinkhorn {
 public:
  /// Replaces H, whose entries are finite or −∞, by the scaled matrix. Its padding becomes zero. With
  /// slack, no row or column exceeds its total, however few the iterations.
  ///
  /// Complexity: one pass over the matrix for each iteration, and three more.
  void scale(lane_matrix& matrix, const sinkhorn_settings& settings) {
    if (matrix.rows() == 0 || matrix.columns() == 0) return;
    if (potentials_.size() != matrix.strips()) start_cold(matrix);
    row_scales_.assign(matrix.rows(), 1);
    row_slack_.assign(matrix.rows(), 0);
    column_scales_ = constant_lanes(matrix.columns(), 1);
    parallel_for(matrix.rows(), rows_per_task, [&](std::size_t i) { exponentiate(matrix, i, settings.slack); });
    for (int step = 0; step < settings.iterations; ++step) {
      // The first step is linear, since saturation means nothing until the entries have their size.
      const auto sums = scale_rows(matrix, settings, step > 0 ? settings.saturation : std::span<const float>());
      scale_columns(sums, matrix.columns(), settings);
    }
    parallel_for(matrix.rows(), rows_per_task, [&](std::size_t i) { finish_row(matrix, i, settings); });
    remember(matrix.columns(), settings.slack);
  }

 private:
  static constexpr std::size_t rows_per_task = 32;
  static constexpr float log_floor = -40;  // Keeps subnormal numbers, which are slow, out of the products.

  /// A strong pair's weight is split evenly between its row and its column, as the solution has it. From
  /// an uneven split, the slack of such a pair would shrink only as 1 / iterations.
  void start_cold(const lane_matrix& matrix) {
    const auto lower = [&](std::size_t i, std::span<lanes> least) {
      for (std::size_t s = 0; s < least.size(); ++s) least[s] = least[s].min(-0.5F * matrix.row(i)[s]);
    };
    potentials_ = fold_rows(matrix, lower, [](const lanes& x, const lanes& y) { return x.min(y); });
  }

  /// Takes the exponential of a row, shifted so that its largest entry, slack included, is 1.
  void exponentiate(lane_matrix& matrix, std::size_t i, bool slack) {
    constexpr float lowest = std::numeric_limits<float>::lowest() / 2;
    const auto row = matrix.row(i);
    std::ranges::fill(scalars(row).subspan(matrix.columns()), lowest);
    lanes largest(slack ? 0 : lowest);
    for (std::size_t s = 0; s < row.size(); ++s) {
      row[s] += potentials_[s];
      largest = largest.max(row[s]);
    }
    const float shift = largest.largest();
    for (lanes& part : row) part = (part - shift).max(log_floor).exp();
    row_slack_[i] = slack ? std::exp(std::max(-shift, log_floor)) : 0;
  }

  /// Writes a row under the present scales to `out`, and returns its sum.
  [[nodiscard]] float scaled_row(const lane_matrix& matrix, std::size_t i, std::span<const float> saturation,
                                 std::span<lanes> out) const {
    const auto row = matrix.row(i);
    const float scale = row_scales_[i];
    const float kappa = saturation.empty() ? 0 : saturation[i];
    lanes sum;
    for (std::size_t s = 0; s < row.size(); ++s) {
      lanes part = scale * (row[s] * column_scales_[s]);
      if (kappa > 0) part /= 1 + kappa * part;
      out[s] = part;
      sum += part;
    }
    return sum.sum();
  }

  /// Two columns that both need one row hand their excess to the slack only slowly, so it is cut off here.
  void finish_row(lane_matrix& matrix, std::size_t i, const sinkhorn_settings& settings) const {
    const float sum = scaled_row(matrix, i, settings.saturation, matrix.row(i));
    if (!settings.slack || sum <= settings.row_total) return;
    for (lanes& part : matrix.row(i)) part *= settings.row_total / sum;
  }

  /// Rescales every row and, in the same pass, returns the sums of the columns.
  std::vector<lanes> scale_rows(const lane_matrix& matrix, const sinkhorn_settings& settings,
                                std::span<const float> saturation) {
    return fold_rows(matrix, [&](std::size_t i, std::span<lanes> sums) {
      std::vector<lanes>& row = scratch_.local();
      row.resize(sums.size());
      const float sum = scaled_row(matrix, i, saturation, row) + row_scales_[i] * row_slack_[i];
      const float factor = bounded_factor(row_scales_[i], settings.row_total, sum);
      row_scales_[i] *= factor;
      for (std::size_t s = 0; s < row.size(); ++s) sums[s] += factor * row[s];
    });
  }

  void scale_columns(std::span<const lanes> sums, std::size_t columns, const sinkhorn_settings& settings) {
    const auto scales = scalars(std::span(column_scales_));
    for (std::size_t j = 0; j < columns; ++j) {
      const float slack = settings.slack ? std::exp(std::max(scalars(std::span(potentials_))[j], log_floor)) : 0;
      scales[j] *= bounded_factor(scales[j], settings.column_total, scalars(sums)[j] + scales[j] * slack);
    }
  }

  /// total / sum, as far as it keeps `scale` in range. The sums may be out of reach, as when two rows
  /// have the same single column.
  static float bounded_factor(float scale, float total, float sum) {
    return std::clamp(total / std::max(sum, 1e-30F), 1e-12F / scale, 1e12F / scale);
  }

  /// Without slack the scales are free up to a constant, which must not drift.
  void remember(std::size_t columns, bool slack) {
    const auto potentials = scalars(std::span(potentials_)).first(columns);
    float mean = 0;
    for (std::size_t j = 0; j < columns; ++j) {
      potentials[j] += std::log(scalars(std::span(column_scales_))[j]);
      mean += potentials[j] / static_cast<float>(columns);
    }
    if (slack) return;
    for (float& potential : potentials) potential -= mean;
  }

  std::vector<lanes> potentials_;  // The logarithms of the column scales at the end of the last call.
  std::vector<lanes> column_scales_;
  std::vector<float> row_scales_;
  std::vector<float> row_slack_;
  per_thread<std::vector<lanes>> scratch_;
};

}  // namespace swanmatch::detail
