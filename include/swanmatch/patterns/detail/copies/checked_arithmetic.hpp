#pragma once
/// \file
/// Counts that throw rather than wrap around.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <stdexcept>

namespace swanmatch::detail {

inline void require_no_overflow(bool fits) {
  if (!fits) throw std::overflow_error("a subgraph count exceeds 2^64 - 1");
}

inline void checked_add(std::uint64_t& total, std::uint64_t more) {
  require_no_overflow(total <= std::numeric_limits<std::uint64_t>::max() - more);
  total += more;
}

inline std::uint64_t checked_product(std::uint64_t x, std::uint64_t y) {
  require_no_overflow(y == 0 || x <= std::numeric_limits<std::uint64_t>::max() / y);
  return x * y;
}

/// Throws only if the coefficient itself is too large.
inline std::uint64_t checked_binomial(std::uint64_t n, std::uint64_t k) {
  if (k > n) return 0;
  if (k == 1) return n;
  std::uint64_t result = 1;
  for (std::uint64_t j = 1; j <= std::min(k, n - k); ++j) {
    const std::uint64_t common = std::gcd(result, j);
    result = checked_product(result / common, (n - j + 1) / (j / common));
  }
  return result;
}

}  // namespace swanmatch::detail
