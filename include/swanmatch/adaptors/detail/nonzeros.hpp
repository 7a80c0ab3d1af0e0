#pragma once
/// \file
/// Finding the few entries of a row of an adjacency matrix that are not zero.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

namespace swanmatch::detail {

/// Calls `visit(k)` for each entry that is not zero. Cache lines without a set bit pass at the speed of memory.
template <class Number, std::invocable<std::size_t> Visit>
  requires std::is_arithmetic_v<Number>
void for_each_nonzero(std::span<const Number> row, Visit visit) {
  constexpr std::size_t line = 64 / sizeof(Number);
  const auto blank = [&](std::size_t start) {
    std::uint64_t bits = 0;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < 8; ++k) {
      std::uint64_t word = 0;
      std::memcpy(&word, std::as_bytes(row.subspan(start, line)).data() + k * sizeof word, sizeof word);
      bits |= word;
    }
    return bits == 0;
  };
  for (std::size_t start = 0; start < row.size(); start += line) {
    if (start + line <= row.size() && blank(start)) continue;
    for (std::size_t k = start; k < std::min(row.size(), start + line); ++k) {
      if (row[k] != Number{0}) visit(k);
    }
  }
}

}  // namespace swanmatch::detail
