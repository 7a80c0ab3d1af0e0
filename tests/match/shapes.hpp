#pragma once

#include <cstddef>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace shapes {

using swanmatch::compact_graph;
using swanmatch::vertex;

template <std::predicate<vertex, vertex> Joined>
compact_graph where(vertex size, Joined joined) {
  std::vector<swanmatch::edge> edges;
  for (vertex v = 0; v < size; ++v) {
    for (vertex u = 0; u < v; ++u) {
      if (joined(u, v)) edges.push_back({u, v});
    }
  }
  return {size, edges};
}

inline compact_graph path(vertex size) {
  return where(size, [](vertex u, vertex v) { return v == u + 1; });
}
inline compact_graph complete(vertex size) {
  return where(size, [](vertex, vertex) { return true; });
}

inline compact_graph cycle(vertex size) {
  return where(size, [&](vertex u, vertex v) { return v == u + 1 || v - u == size - 1; });
}

inline compact_graph grid(vertex width) {
  return where(width * width, [&](vertex u, vertex v) { return v == u + width || (v == u + 1 && v % width != 0); });
}

}  // namespace shapes
