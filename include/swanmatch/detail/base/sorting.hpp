#pragma once
/// \file
/// Sorts whose result is the same everywhere. Callers share their instances, which keeps compiling quick.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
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

/// The positions of the scores, by falling score and then in order.
[[gnu::noinline]] inline std::vector<std::size_t> falling_order(std::span<const double> scores) {
  std::vector<std::pair<double, std::size_t>> ranking(scores.size());
  for (std::size_t k = 0; k < scores.size(); ++k) ranking[k] = {-scores[k], k};
  std::sort(ranking.data(), ranking.data() + ranking.size(),
            [](auto x, auto y) { return x.first != y.first ? x.first < y.first : x.second < y.second; });
  std::vector<std::size_t> order(scores.size());
  for (std::size_t k = 0; k < scores.size(); ++k) order[k] = ranking[k].second;
  return order;
}

/// Sorts by falling `score(item)`. Items of equal score keep their order.
template <std::movable Item, std::invocable<const Item&> Score>
void sort_by_falling(std::vector<Item>& items, Score score) {
  std::vector<double> scores(items.size());
  for (std::size_t k = 0; k < items.size(); ++k) scores[k] = static_cast<double>(score(items[k]));
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const std::size_t k : falling_order(scores)) sorted.push_back(std::move(items[k]));
  items = std::move(sorted);
}

}  // namespace swanmatch::detail
