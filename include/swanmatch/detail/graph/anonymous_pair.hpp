#pragma once
/// \file
/// Two graphs under fresh random names.

#include <cstdint>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/graph/matching.hpp>

namespace swanmatch::detail {

/// Copies of two graphs with their vertices shuffled independently. A method that runs on these may
/// break ties by vertex number and still gain nothing from the numbers that it was given.
struct anonymous_pair {
  matching first_names;   ///< From the given numbers to the new ones.
  matching second_names;  ///< The same for the second graph.
  compact_graph first;
  compact_graph second;

  anonymous_pair(const compact_graph& a, const compact_graph& b, std::uint64_t seed)
      : first_names(draw_names(a, seed, 0xA0A0)),
        second_names(draw_names(b, seed, 0xB0B0)),
        first(a.relabelled(first_names.partners())),
        second(b.relabelled(second_names.partners())) {}

  /// A matching of the given graphs, in the new numbers.
  [[nodiscard]] matching hide(const matching& map) const {
    require_fits(map, first.num_vertices(), second.num_vertices());
    return compose(compose(first_names.inverse(), map), second_names);
  }

  /// A matching of the copies, in the given numbers.
  [[nodiscard]] matching reveal(const matching& map) const {
    return compose(compose(first_names, map), second_names.inverse());
  }

 private:
  static matching draw_names(const compact_graph& g, std::uint64_t seed, std::uint64_t stream) {
    auto engine = make_engine(seed, stream);
    return matching::from_partners(random_permutation(g.num_vertices(), engine), g.num_vertices());
  }
};

}  // namespace swanmatch::detail
