#pragma once
/// \file
/// An order of the vertices that depends on the graph and a seed alone.

#include <algorithm>
#include <cstdint>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/graph/matching.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// New numbers for the vertices: by falling degree, then by the falling sum of their neighbours' degrees,
/// then at random. So the given numbers say nothing, and every list of neighbours starts with its hubs.
inline matching number_by_degree(const compact_graph& g, std::uint64_t seed) {
  struct entry {
    std::uint64_t key;
    std::uint32_t tie;
    vertex v;
  };
  std::vector<entry> order(g.num_vertices());
  parallel_for(order.size(), 4096, [&](std::size_t v) {
    std::uint64_t around = 0;
    for (const vertex w : g.neighbors(v)) around += g.degree(w);
    order[v] = {~(std::uint64_t{g.degree(v)} << 32U | std::min<std::uint64_t>(around, unmatched)),
                static_cast<std::uint32_t>(mix(seed, v)), static_cast<vertex>(v)};
  });
  std::ranges::sort(order, [](const entry& x, const entry& y) {
    return x.key != y.key ? x.key < y.key : std::pair{x.tie, x.v} < std::pair{y.tie, y.v};
  });
  std::vector<vertex> image(order.size());
  for (vertex position = 0; position < order.size(); ++position) image[order[position].v] = position;
  return matching::from_partners(image, image.size());
}

}  // namespace swanmatch::detail
