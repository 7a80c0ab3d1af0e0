#pragma once
/// \file
/// The heaviest matching among scored pairs.

#include <cstddef>
#include <span>
#include <swanmatch/detail/numeric/sparse_assignment.hpp>
#include <swanmatch/graph/matching.hpp>

namespace swanmatch {

/// The matching of greatest total score that uses only the given pairs. Pairs that do not score above 0
/// are never used.
///
/// Complexity: O(n k log n) for k pairs at worst; close to O(k) when most rows have a clear favourite.
/// \throws std::invalid_argument if a pair is out of range or its score is not finite.
inline matching optimal_assignment(std::size_t first_size, std::size_t second_size,
                                   std::span<const scored_pair> pairs) {
  return detail::sparse_assignment(first_size, second_size, pairs).solve();
}

}  // namespace swanmatch
