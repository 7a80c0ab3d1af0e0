#pragma once
/// \file
/// The numbering in which the baselines score all pairs.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/graph/free_vertices.hpp>
#include <swanmatch/detail/graph/renumbering.hpp>
#include <swanmatch/detail/numeric/lanes.hpp>
#include <swanmatch/graph/matching.hpp>
#include <vector>

namespace swanmatch::detail {

/// Two graphs numbered at random, the smaller one first, with the vertices of some fixed pairs last. The
/// free vertices are then the rows and the columns of a lane_matrix.
class baseline_frame {
 public:
  baseline_frame(const compact_graph& a, const compact_graph& b, const matching& fixed, std::uint64_t seed)
      : graphs_(fixed_last(a, b, fixed, seed)), fixed_count_(fixed.size()) {}

  baseline_frame(const compact_graph& a, const compact_graph& b, std::uint64_t seed)
      : baseline_frame(a, b, matching(a.num_vertices(), b.num_vertices()), seed) {}

  /// The size of the score matrix of two graphs, when none of their vertices is fixed.
  [[nodiscard]] static double bytes(std::size_t first_size, std::size_t second_size) {
    return lane_matrix::real_bytes(std::min(first_size, second_size), std::max(first_size, second_size));
  }

  [[nodiscard]] const compact_graph& first() const { return graphs_.first(); }
  [[nodiscard]] const compact_graph& second() const { return graphs_.second(); }

  /// The directions and weights that both graphs have.
  [[nodiscard]] arc_properties properties() const {
    return {.directed = first().properties().directed && second().properties().directed,
            .weighted = first().properties().weighted && second().properties().weighted};
  }

  [[nodiscard]] std::size_t rows() const { return first().num_vertices() - fixed_count_; }
  [[nodiscard]] std::size_t columns() const { return second().num_vertices() - fixed_count_; }

  /// The fixed pairs together with an assignment of rows to columns, as a matching of first() and second().
  [[nodiscard]] matching extend(const matching& assignment = {}) const {
    matching map(first().num_vertices(), second().num_vertices(), assignment.pairs());
    for (std::size_t k = 0; k < fixed_count_; ++k) {
      map.add(static_cast<vertex>(rows() + k), static_cast<vertex>(columns() + k));
    }
    return map;
  }

  /// The same, as a matching of the given graphs.
  [[nodiscard]] matching original(const matching& assignment = {}) const {
    return graphs_.original(extend(assignment));
  }

 private:
  static renumbered_pair fixed_last(const compact_graph& a, const compact_graph& b, const matching& fixed,
                                    std::uint64_t seed) {
    const bool swapped = a.num_vertices() > b.num_vertices();
    const matching pairs = swapped ? fixed.inverse() : fixed;
    auto engine = make_engine(seed, 0xBA5E);
    std::array orders{free_vertices(pairs.partners(), engine), free_vertices(pairs.preimages(), engine)};
    for (const auto [u, v] : pairs.pairs()) {
      orders[0].push_back(u);
      orders[1].push_back(v);
    }
    return {a, b, swapped,
            [&](const compact_graph& g, std::size_t side) { return number_in_order(orders[side], g.num_vertices()); }};
  }

  renumbered_pair graphs_;
  std::size_t fixed_count_;
};

}  // namespace swanmatch::detail
