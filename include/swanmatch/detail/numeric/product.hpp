#pragma once
/// \file
/// Products of dense matrices, a strip at a time. A strip stays in the cache as it is, whereas Eigen's product would
/// pack the whole left factor again for each.

#include <algorithm>
#include <array>
#include <cstddef>
#include <swanmatch/detail/numeric/lanes.hpp>

namespace swanmatch::detail {

/// out ← A X. Rows of padding become zero.
inline void multiply(const lane_matrix& a, const panel& x, panel& out) {
  constexpr std::size_t rows = packet_size / 2;  // Their sums fill 16 of the 32 widest registers, or all of 16.
  out.resize(padded(a.rows()));
  for (std::size_t first = 0; first < out.size(); first += rows) {
    std::array<lanes, rows> sums{};
    std::array<const float*, rows> entries{};
    for (std::size_t r = 0; r < rows; ++r) entries[r] = a.entries(first + r).data();
    for (std::size_t k = 0; k < a.columns(); ++k) {
#pragma GCC unroll 8
      for (std::size_t r = 0; r < rows; ++r) sums[r] += entries[r][k] * x[k];
    }
    std::ranges::copy(sums, &out[first]);
  }
}

/// A B.
inline lane_matrix product(const lane_matrix& a, const lane_matrix& b) {
  lane_matrix result(a.rows(), b.columns());
  parallel_for(b.strips(), 1, [&](std::size_t strip) {
    panel x;
    panel out;
    b.read_columns(strip, x);
    multiply(a, x, out);
    for (std::size_t i = 0; i < a.rows(); ++i) result.row(i)[strip] = out[i];
  });
  return result;
}

inline lane_matrix transposed(const lane_matrix& a) {
  lane_matrix result(a.columns(), a.rows());
  parallel_for(result.strips(), 1, [&](std::size_t strip) {
    panel x;
    a.read_rows(strip, x);
    for (std::size_t i = 0; i < result.rows(); ++i) result.row(i)[strip] = x[i];
  });
  return result;
}

inline lane_matrix in_strips(const Eigen::MatrixXf& matrix) {
  lane_matrix result(static_cast<std::size_t>(matrix.rows()), static_cast<std::size_t>(matrix.cols()));
  result.view() = matrix;
  return result;
}

inline Eigen::MatrixXf product(const lane_matrix& a, const Eigen::MatrixXf& b) {
  return product(a, in_strips(b)).view();
}
inline Eigen::MatrixXf product(const Eigen::MatrixXf& a, const Eigen::MatrixXf& b) { return product(in_strips(a), b); }

/// Aᵀ B over the number of rows.
inline Eigen::MatrixXf second_moments(const lane_matrix& a, const lane_matrix& b) {
  return product(transposed(a), b).view() / std::max(static_cast<float>(a.rows()), 1.0F);
}

}  // namespace swanmatch::detail
