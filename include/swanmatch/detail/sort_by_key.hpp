#pragma once
/// \file
/// Sorting numbers by a small key.

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <vector>

namespace swanmatch::detail {

/// Sorts by `key(item)`, which must fit in 32 bits, and then by item. Each key is computed once, and every
/// caller shares one instance of the sort, which keeps compiling quick.
template <std::invocable<std::uint32_t> Key>
void sort_by_key(std::vector<std::uint32_t>& items, Key key) {
  std::vector<std::uint64_t> keyed(items.size());
  for (std::size_t k = 0; k < items.size(); ++k) keyed[k] = static_cast<std::uint64_t>(key(items[k])) << 32U | items[k];
  std::ranges::sort(keyed);
  for (std::size_t k = 0; k < items.size(); ++k) items[k] = static_cast<std::uint32_t>(keyed[k]);
}

}  // namespace swanmatch::detail
