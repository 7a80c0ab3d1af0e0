#pragma once
/// \file
/// Storage for Eigen's matrices that is cut into strips of 32 columns, the unit of work of the dense kernels.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <functional>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/wide_packet.hpp>
#include <swanmatch/detail/numeric/eigen.hpp>
#include <swanmatch/detail/numeric/zeroed_array.hpp>
#include <swanmatch/graph/types.hpp>
#include <vector>

namespace swanmatch::detail {

/// A strip of `lane_count` columns, row by row. It is small enough to stay in the second-level cache.
using panel = std::vector<lanes>;

/// The number of strips that cover `size` columns.
constexpr std::size_t strip_count(std::size_t size) { return block_count(size, lane_count); }

/// `size` rounded up to whole strips.
constexpr std::size_t padded(std::size_t size) { return strip_count(size) * lane_count; }

/// Calls `visit(column, lane)` for those of `size` columns that lie in a strip.
template <std::invocable<std::size_t, std::size_t> Visit>
void for_each_column(std::size_t size, std::size_t strip, Visit visit) {
  for (std::size_t v = strip * lane_count; v < std::min(size, (strip + 1) * lane_count); ++v) visit(v, v % lane_count);
}

/// The numbers of a run of lanes, one by one.
inline std::span<float> scalars(std::span<lanes> run) {
  return {run.empty() ? nullptr : run.front().data(), run.size() * lane_count};
}

inline std::span<const float> scalars(std::span<const lanes> run) {
  return {run.empty() ? nullptr : run.front().data(), run.size() * lane_count};
}

using row_major_matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using matrix_view = Eigen::Map<row_major_matrix, Eigen::Unaligned, Eigen::OuterStride<>>;
using const_matrix_view = Eigen::Map<const row_major_matrix, Eigen::Unaligned, Eigen::OuterStride<>>;

/// A strip as a matrix of `lane_count` columns, with whatever rows of padding it has.
inline matrix_view view(panel& strip) {
  return {scalars(std::span(strip)).data(), std::ssize(strip), lane_count, {lane_count}};
}

inline const_matrix_view view(const panel& strip) {
  return {scalars(std::span(strip)).data(), std::ssize(strip), lane_count, {lane_count}};
}

/// A row-major matrix of floats, zero at first. Both sides are padded to whole strips.
class lane_matrix {
 public:
  lane_matrix() = default;

  /// The stride is odd, or the rows of a strip would compete for a few cache sets.
  lane_matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), stride_(strip_count(columns) | 1U), data_(padded(rows) * stride_) {}

  lane_matrix(const lane_matrix& other) : lane_matrix(other.rows_, other.columns_) {
    parallel_for(padded(rows_), 64, [&](std::size_t i) { std::ranges::copy(other.row(i), row(i).begin()); });
  }
  lane_matrix(lane_matrix&&) noexcept = default;
  lane_matrix& operator=(const lane_matrix& other) { return *this = lane_matrix(other); }
  lane_matrix& operator=(lane_matrix&&) noexcept = default;
  ~lane_matrix() = default;

  /// The memory that a matrix of this shape takes.
  static constexpr std::size_t bytes(std::size_t rows, std::size_t columns) {
    return padded(rows) * (strip_count(columns) | 1U) * sizeof(lanes);
  }

  /// The same for any two numbers of vertices, where an integer could overflow.
  static constexpr double real_bytes(std::size_t rows, std::size_t columns) {
    return static_cast<double>(strip_count(rows)) * static_cast<double>(bytes(lane_count, columns));
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t strips() const { return strip_count(columns_); }

  /// A row with its padding.
  [[nodiscard]] std::span<lanes> row(std::size_t i) { return {data_.data() + i * stride_, strips()}; }
  [[nodiscard]] std::span<const lanes> row(std::size_t i) const { return {data_.data() + i * stride_, strips()}; }

  /// A row without its padding.
  [[nodiscard]] std::span<float> entries(std::size_t i) { return scalars(row(i)).first(columns_); }
  [[nodiscard]] std::span<const float> entries(std::size_t i) const { return scalars(row(i)).first(columns_); }

  /// The matrix without its padding.
  [[nodiscard]] matrix_view view() { return as<matrix_view>(std::span(data_.data(), rows_ * stride_)); }
  [[nodiscard]] const_matrix_view view() const {
    return as<const_matrix_view>(std::span(data_.data(), rows_ * stride_));
  }

  /// A row without its padding, for arithmetic entry by entry.
  [[nodiscard]] Eigen::Map<Eigen::ArrayXf> array(std::size_t i) { return {entries(i).data(), std::ssize(entries(i))}; }
  [[nodiscard]] Eigen::Map<const Eigen::ArrayXf> array(std::size_t i) const {
    return {entries(i).data(), std::ssize(entries(i))};
  }

  /// Copies a strip of columns.
  void read_columns(std::size_t strip, panel& out) const {
    out.resize(padded(rows_));
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = row(i)[strip];
  }

  /// Copies a strip of the columns of the transpose.
  void read_rows(std::size_t strip, panel& out) const {
    out.resize(padded(columns_));
    for (std::size_t tile = 0; tile < strips(); ++tile) {
      for (std::size_t k = 0; k < lane_count; ++k) out[tile * lane_count + k] = row(strip * lane_count + k)[tile];
      transpose_tile(out, tile);
    }
  }

  /// The reverse of read_rows(). It scrambles `in`.
  void write_rows(std::size_t strip, panel& in) {
    for (std::size_t tile = 0; tile < strips(); ++tile) {
      transpose_tile(in, tile);
      for (std::size_t k = 0; k < lane_count; ++k) row(strip * lane_count + k)[tile] = in[tile * lane_count + k];
    }
  }

  /// The entries above `least`, by row and column.
  [[nodiscard]] std::vector<scored_pair> entries_above(float least) const {
    return parallel_collect<scored_pair>(rows_, 64, [&](std::size_t i, std::vector<scored_pair>& out) {
      const auto values = entries(i);
      for (vertex j = 0; j < columns_; ++j) {
        if (values[j] > least) out.push_back({static_cast<vertex>(i), j, values[j]});
      }
    });
  }

 private:
  using block_row = simd<float, 4>;

  template <class View, class Lanes>
  [[nodiscard]] View as(std::span<Lanes> storage) const {
    const auto index = [](std::size_t size) { return static_cast<Eigen::Index>(size); };
    return {scalars(storage).data(), index(rows_), index(columns_), {index(stride_ * lane_count)}};
  }

  /// The transpose of the 4 × 4 block that starts at `corner`.
  static std::array<block_row, 4> load_transposed(const float* corner) {
    std::array<block_row, 4> r{};
    for (std::size_t k = 0; k < 4; ++k) std::memcpy(&r[k], corner + k * lane_count, sizeof(block_row));
    const block_row low = __builtin_shufflevector(r[0], r[1], 0, 4, 1, 5);
    const block_row high = __builtin_shufflevector(r[0], r[1], 2, 6, 3, 7);
    const block_row next_low = __builtin_shufflevector(r[2], r[3], 0, 4, 1, 5);
    const block_row next_high = __builtin_shufflevector(r[2], r[3], 2, 6, 3, 7);
    return {__builtin_shufflevector(low, next_low, 0, 1, 4, 5), __builtin_shufflevector(low, next_low, 2, 3, 6, 7),
            __builtin_shufflevector(high, next_high, 0, 1, 4, 5), __builtin_shufflevector(high, next_high, 2, 3, 6, 7)};
  }

  static void swap_transposed(float* first, float* second) {
    const auto to_second = load_transposed(first);
    const auto to_first = load_transposed(second);
    for (std::size_t k = 0; k < 4; ++k) {
      std::memcpy(first + k * lane_count, &to_first[k], sizeof(block_row));
      std::memcpy(second + k * lane_count, &to_second[k], sizeof(block_row));
    }
  }

  static void transpose_tile(panel& strip, std::size_t tile) {
    const auto block = scalars(std::span(strip).subspan(tile * lane_count, lane_count));
    for (std::size_t i = 0; i < lane_count; i += 4) {
      for (std::size_t j = i; j < lane_count; j += 4)
        swap_transposed(&block[i * lane_count + j], &block[j * lane_count + i]);
    }
  }

  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t stride_ = 0;
  zeroed_array<lanes> data_;
};

/// Folds the rows of a matrix into one, `step(i, total)` for each and `merge(total, other)` for each two blocks of
/// them, in an order that does not depend on the threads. Each total starts at zero.
template <std::invocable<std::size_t, std::span<lanes>> Step, class Merge = std::plus<>>
std::vector<lanes> fold_rows(const lane_matrix& matrix, Step step, Merge merge = {}) {
  constexpr std::size_t block = 32;
  std::vector<std::vector<lanes>> totals(block_count(matrix.rows(), block));
  parallel_blocks(matrix.rows(), block, [&](std::size_t begin, std::size_t end) {
    std::vector<lanes> total(matrix.strips());
    for (std::size_t i = begin; i < end; ++i) step(i, total);
    totals[begin / block] = std::move(total);
  });
  std::vector<lanes> result(matrix.strips());
  for (const auto& total : totals) std::ranges::transform(result, total, result.begin(), merge);
  return result;
}

/// `value` in the first `size` places, and zero in the padding.
inline std::vector<lanes> constant_lanes(std::size_t size, float value) {
  std::vector<lanes> run(strip_count(size), lanes{});
  std::ranges::fill(scalars(std::span(run)).first(size), value);
  return run;
}

}  // namespace swanmatch::detail
