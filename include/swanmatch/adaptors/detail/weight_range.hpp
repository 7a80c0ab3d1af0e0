#pragma once
/// \file
/// Which types of numbers can hold the weights of a graph.

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <swanmatch/graph/compact_graph.hpp>

namespace swanmatch::detail {

/// Whether each weight, of a layer or over all layers, is a value of `Number`.
template <class Number>
bool holds_weights(const compact_graph& g) {
  bool holds = true;
  if constexpr (std::integral<Number>) {
    const auto check = [&](std::uint32_t /*layer*/, float weight) {
      using limits = std::numeric_limits<Number>;
      holds = holds && weight == std::trunc(weight) && weight >= static_cast<double>(limits::min()) &&
              weight < std::ldexp(1.0, limits::digits);
    };
    for (std::size_t slot = 0; g.properties().weighted && slot < 2 * g.num_edges(); ++slot) {
      g.for_each_arc(slot, check);
      if (!std::isnan(g.arc_weight(slot))) check(0, g.arc_weight(slot));
    }
  }
  return holds;
}

}  // namespace swanmatch::detail
