#pragma once
/// \file
/// Sorts whose result is the same everywhere. Callers share their instances, which keeps compiling quick.

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <span>
#include <swanmatch/graph/types.hpp>
#include <vector>

namespace swanmatch::detail {

/// Sorts by `key(item)`, which must fit in 32 bits, and then by item. Each key is computed once.
template <std::invocable<std::uint32_t> Key>
void sort_by_key(std::vector<std::uint32_t>& items, Key key) {
  std::vector<std::uint64_t> keyed(items.size());
  for (std::size_t k = 0; k < items.size(); ++k) keyed[k] = static_cast<std::uint64_t>(key(items[k])) << 32U | items[k];
  std::ranges::sort(keyed);
  for (std::size_t k = 0; k < items.size(); ++k) items[k] = static_cast<std::uint32_t>(keyed[k]);
}

/// Sorts, and drops the repeats.
template <std::integral Item>
void sort_unique(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

/// Sorts by falling score, and equal scores by vertex.
[[gnu::noinline]] inline void sort_by_score(std::span<scored_pair> pairs) {
  std::sort(pairs.data(), pairs.data() + pairs.size(), [](const scored_pair& p, const scored_pair& q) {
    return p.score != q.score ? p.score > q.score : p.a < q.a || (p.a == q.a && p.b < q.b);
  });
}

/// Sorts by falling `score(item)`. Items of equal score keep their order.
template <std::movable Item, std::invocable<const Item&> Score>
void sort_by_falling(std::vector<Item>& items, Score score) {
  std::vector<scored_pair> ranking(items.size());
  for (vertex k = 0; k < items.size(); ++k) ranking[k] = {k, 0, static_cast<double>(score(items[k]))};
  sort_by_score(ranking);
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const scored_pair& entry : ranking) sorted.push_back(std::move(items[entry.a]));
  items = std::move(sorted);
}

}  // namespace swanmatch::detail
