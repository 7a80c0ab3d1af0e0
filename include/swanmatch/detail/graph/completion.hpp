#pragma once
/// \file
/// Giving partners to the vertices that are left over.

#include <cstdint>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/graph/free_vertices.hpp>
#include <swanmatch/graph/matching.hpp>

namespace swanmatch::detail {

/// `map`, with its free vertices paired at random until one graph has none left.
inline matching completed(matching map, std::uint64_t seed) {
  auto engine = make_engine(seed, 0xC0DE);
  auto spare = free_vertices(map.preimages(), engine);
  for (const vertex u : random_permutation(map.first_size(), engine)) {
    if (!spare.empty() && map.try_add(u, spare.back())) spare.pop_back();
  }
  return map;
}

}  // namespace swanmatch::detail
