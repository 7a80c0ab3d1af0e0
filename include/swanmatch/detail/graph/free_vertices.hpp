#pragma once
/// \file
/// The vertices that a matching leaves out.

#include <span>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/graph/types.hpp>
#include <vector>

namespace swanmatch::detail {

/// Those without a partner, in rising order.
inline std::vector<vertex> free_vertices(std::span<const vertex> partners) {
  std::vector<vertex> vertices;
  for (vertex v = 0; v < partners.size(); ++v) {
    if (partners[v] == unmatched) vertices.push_back(v);
  }
  return vertices;
}

/// The same, in random order.
inline std::vector<vertex> free_vertices(std::span<const vertex> partners, random_engine& engine) {
  auto vertices = random_permutation(partners.size(), engine);
  std::erase_if(vertices, [&](vertex v) { return partners[v] != unmatched; });
  return vertices;
}

}  // namespace swanmatch::detail
