#pragma once
/// \file
/// Boost's union-find, with names for the classes that do not depend on the order of the unions.

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/base/random.hpp>
#include <vector>

namespace swanmatch::detail {

/// Classes of the numbers below a size, each named by its least member.
class disjoint_sets {
 public:
  explicit disjoint_sets(std::size_t size) : sets_(size), least_(identity_permutation(size)) {}

  std::uint32_t least(std::uint32_t member) { return least_[sets_.find_set(std::size_t{member})]; }

  /// Merges the classes of two members, and says whether they were apart.
  bool join(std::size_t x, std::size_t y) {
    const std::size_t first = sets_.find_set(x);
    const std::size_t second = sets_.find_set(y);
    if (first == second) return false;
    sets_.link(first, second);
    least_[first] = least_[second] = std::min(least_[first], least_[second]);
    return true;
  }

 private:
  boost::disjoint_sets_with_storage<> sets_;
  std::vector<std::uint32_t> least_;  // By root.
};

}  // namespace swanmatch::detail
