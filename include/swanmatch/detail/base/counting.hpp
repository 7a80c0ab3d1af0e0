#pragma once
/// \file
/// How many matchings there are.

#include <cmath>

namespace swanmatch::detail {

/// log n!, by Stirling's series. std::lgamma writes to a global.
inline double log_factorial(double n) {
  return n < 2 ? 0 : (n + 0.5) * std::log(n) - n + 0.9189385332046727 + 1 / (12 * n);
}

/// The logarithm of the number of matchings of `pairs` pairs.
inline double log_matchings(double first_size, double second_size, double pairs) {
  return log_factorial(first_size) - log_factorial(first_size - pairs) + log_factorial(second_size) -
         log_factorial(second_size - pairs) - log_factorial(pairs);
}

}  // namespace swanmatch::detail
