#pragma once
/// \file
/// Boost's union-find, with names for the classes that do not depend on the order of the unions.

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <boost/property_map/property_map.hpp>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/base/random.hpp>
#include <vector>

namespace swanmatch::detail {

/// Classes of the numbers below a size, each named by its least member.
class disjoint_sets {
  // Not pointers, whose `get` Boost fails to find once compressed_sparse_row_graph.hpp has been included.
  using number_map = boost::iterator_property_map<std::uint32_t*, boost::identity_property_map>;

 public:
  explicit disjoint_sets(std::size_t size) : rank_(size), parent_(identity_permutation(size)), least_(parent_) {}

  std::uint32_t least(std::uint32_t member) { return least_[sets().find_set(member)]; }

  /// Merges the classes of two members, and says whether they were apart.
  bool join(std::size_t x, std::size_t y) {
    const std::uint32_t first = sets().find_set(static_cast<std::uint32_t>(x));
    const std::uint32_t second = sets().find_set(static_cast<std::uint32_t>(y));
    if (first == second) return false;
    sets().link(first, second);
    least_[first] = least_[second] = std::min(least_[first], least_[second]);
    return true;
  }

 private:
  boost::disjoint_sets<number_map, number_map> sets() { return {number_map(rank_.data()), number_map(parent_.data())}; }

  std::vector<std::uint32_t> rank_;
  std::vector<std::uint32_t> parent_;
  std::vector<std::uint32_t> least_;  // By root.
};

}  // namespace swanmatch::detail
