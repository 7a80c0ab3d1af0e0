#pragma once
/// \file
/// Products of a strip X with a tall factor F of a few columns. At this shape Eigen's product spends its time packing.

#include <algorithm>
#include <cstddef>
#include <swanmatch/detail/numeric/lanes.hpp>

namespace swanmatch::detail {

/// Fᵀ X.
inline panel project(const Eigen::MatrixXf& factor, const panel& x) {
  panel sums(static_cast<std::size_t>(factor.cols()));
  for (Eigen::Index k = 0; k < factor.cols(); ++k) {
    lanes sum;
    for (Eigen::Index i = 0; i < factor.rows(); ++i) sum += factor(i, k) * x[static_cast<std::size_t>(i)];
    sums[static_cast<std::size_t>(k)] = sum;
  }
  return sums;
}

/// X ← X − F C.
inline void subtract_product(const Eigen::MatrixXf& factor, const panel& coefficients, panel& x) {
  for (Eigen::Index i = 0; i < factor.rows(); ++i) {
    lanes rest = x[static_cast<std::size_t>(i)];
    for (Eigen::Index k = 0; k < factor.cols(); ++k) rest -= factor(i, k) * coefficients[static_cast<std::size_t>(k)];
    x[static_cast<std::size_t>(i)] = rest;
  }
}

/// Sets a strip of the columns of Fᵀ, as project() gives it for that strip of another matrix.
inline void assign_strip(Eigen::MatrixXf& factor, std::size_t strip, const panel& values) {
  const auto first = static_cast<Eigen::Index>(strip * lane_count);
  const Eigen::Index width = std::min(Eigen::Index{lane_count}, factor.rows() - first);
  factor.middleRows(first, width) = view(values).leftCols(width).transpose();
}

}  // namespace swanmatch::detail
