#pragma once
/// \file
/// Reads pairs of vertices.

#include <swanmatch/graph/matching.hpp>
#include <swanmatch/io/read_graph.hpp>

namespace swanmatch::io {

/// Two names a line.
inline matching read_matching(const std::string& path, const named_graph& a, const named_graph& b, bool skip_unknown) {
  matching map(a.names.size(), b.names.size());
  for (const auto& [u, v] : read_words(path)) {
    if (a.find(u) && b.find(v)) {
      map.add(*a.find(u), *b.find(v));
    } else if (!skip_unknown) {
      throw read_error(path + ": unknown name in " + u + " " + v);
    }
  }
  return map;
}

}  // namespace swanmatch::io
