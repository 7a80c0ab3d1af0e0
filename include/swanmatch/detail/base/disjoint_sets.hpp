#pragma once
/// \file
/// Union-find.

#include <algorithm>
#include <cstddef>
#include <swanmatch/detail/base/random.hpp>
#include <vector>

namespace swanmatch::detail {

/// Classes of vertices, each named by its least member.
class disjoint_sets {
 public:
  explicit disjoint_sets(std::size_t size) : parent_(identity_permutation(size)) {}

  vertex least(vertex v) {
    while (parent_[v] != v) v = parent_[v] = parent_[parent_[v]];
    return v;
  }

  /// Merges the classes of two vertices, and says whether they were apart.
  bool join(vertex u, vertex v) {
    const vertex first = least(u);
    const vertex second = least(v);
    parent_[std::max(first, second)] = std::min(first, second);
    return first != second;
  }

 private:
  std::vector<vertex> parent_;
};

}  // namespace swanmatch::detail
