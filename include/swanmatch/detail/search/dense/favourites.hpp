#pragma once
/// \file
/// The likeliest pairs of a matrix of chances.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <swanmatch/detail/numeric/lanes.hpp>
#include <swanmatch/graph/types.hpp>
#include <vector>

namespace swanmatch::detail {

/// For each row, its `count` largest entries above `floor`, in falling order.
inline std::vector<scored_pair> row_favourites(const lane_matrix& chances, std::size_t count, float floor) {
  return parallel_collect<scored_pair>(chances.rows(), 32, [&](std::size_t i, std::vector<scored_pair>& out) {
    const std::size_t start = out.size();
    float bar = floor;
    for (std::size_t s = 0; s < chances.strips(); ++s) {
      if (chances.row(i)[s].largest() <= bar) continue;
      for (std::size_t j = s * lane_count; j < std::min(chances.columns(), (s + 1) * lane_count); ++j) {
        const scored_pair pair{static_cast<vertex>(i), static_cast<vertex>(j), chances.entries(i)[j]};
        if (pair.score <= bar) continue;
        const auto listed = out.begin() + static_cast<std::ptrdiff_t>(start);
        out.insert(std::ranges::upper_bound(listed, out.end(), pair.score, std::greater{}, &scored_pair::score), pair);
        if (out.size() > start + count) out.pop_back();
        if (out.size() == start + count) bar = static_cast<float>(out.back().score);
      }
    }
  });
}

}  // namespace swanmatch::detail
