#pragma once
/// \file
/// The features of vertices from a matrix, or from a range of rows.

#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <ranges>
#include <string>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/match_options.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// A matrix of numbers with Eigen's interface.
template <class M>
concept feature_matrix = requires(const M& m) {
  { m.coeff(m.rows(), m.cols()) } -> std::convertible_to<double>;
};

/// A range of ranges of numbers.
template <class Rows>
concept feature_rows = !feature_matrix<Rows> && std::ranges::input_range<const Rows> &&
                       std::ranges::input_range<std::ranges::range_value_t<const Rows>> &&
                       std::convertible_to<std::ranges::range_value_t<std::ranges::range_value_t<const Rows>>, double>;

/// Row v is the features of vertex v, and NaN is a gap. `names` are those of the columns.
/// \throws std::invalid_argument if rows and names differ in length, or a number is past single precision's range.
template <feature_rows Rows>
feature_table to_features(const Rows& rows, std::vector<std::string> names = {}) {
  feature_table table{.columns = names.size(), .names = std::move(names)};
  std::size_t count = 0;
  for (auto&& row : rows) {
    const std::size_t before = table.values.size();
    for (auto&& entry : row) {
      const auto value = static_cast<double>(entry);
      detail::require(!(std::abs(value) > std::numeric_limits<float>::max()), "vertex ", count, " has feature ", value);
      table.values.push_back(static_cast<float>(value));
    }
    const std::size_t width = table.values.size() - before;
    if (count == 0 && table.names.empty()) table.columns = width;
    detail::require(width == table.columns, "vertex ", count, " has ", width, " features, not ", table.columns);
    ++count;
  }
  return table;
}

/// The same from a matrix, dense or sparse.
template <feature_matrix M>
feature_table to_features(const M& m, std::vector<std::string> names = {}) {
  const auto row = [&m](std::ptrdiff_t i) {
    return std::views::iota(std::ptrdiff_t{0}, static_cast<std::ptrdiff_t>(m.cols())) |
           std::views::transform([&m, i](std::ptrdiff_t j) { return static_cast<double>(m.coeff(i, j)); });
  };
  const auto indices = std::views::iota(std::ptrdiff_t{0}, static_cast<std::ptrdiff_t>(m.rows()));
  return to_features(indices | std::views::transform(row), std::move(names));
}

}  // namespace swanmatch
