#pragma once
/// \file
/// A graph laid out so that vector lanes run across vertices.

#include <algorithm>
#include <cstdint>
#include <swanmatch/detail/base/packet.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/evidence/edge_classes.hpp>
#include <swanmatch/detail/search/belief/residual.hpp>
#include <vector>

namespace swanmatch::detail {

/// The single vertices of the second graph, by falling degree, in slices of one vertex a lane. Within a
/// slice, the f-th edges of all its vertices lie side by side; a slice is as wide as its largest degree.
struct slicing {
  std::vector<vertex> vertices;       ///< By position.
  std::vector<std::size_t> start{0};  ///< The first place of each slice.

  explicit slicing(const residual& rest) : vertices(rest.singles(1)) {
    const compact_graph& g = rest.graph(1);
    sort_by_key(vertices, [&](vertex v) { return unmatched - g.degree(v); });
    for (std::size_t p = 0; p < vertices.size(); p += packet_size)
      start.push_back(start.back() + packet_size * g.degree(vertices[p]));
  }

  [[nodiscard]] std::size_t slices() const { return start.size() - 1; }
  [[nodiscard]] std::size_t padded_size() const { return slices() * packet_size; }
  [[nodiscard]] std::size_t places() const { return start.back(); }
  [[nodiscard]] std::size_t width(std::size_t slice) const { return (start[slice + 1] - start[slice]) / packet_size; }
};

/// A slicing, with the edges in their places.
struct sliced_graph : slicing {
  std::vector<std::uint32_t> position;  ///< By vertex.
  std::vector<std::uint32_t> reverse;   ///< The place of the same edge from its other end; for padding, places().
  std::vector<std::uint8_t> edge_class;

  sliced_graph(const residual& rest, const edge_classes& classes)
      : slicing(rest), position(rest.graph(1).num_vertices()) {
    const compact_graph& g = rest.graph(1);
    for (std::uint32_t p = 0; p < vertices.size(); ++p) position[vertices[p]] = p;
    const auto place = [&](vertex from, vertex to) {
      const std::size_t p = position[from];
      return start[p / packet_size] + (g.slot(from, to) - g.first_slot(from)) * packet_size + p % packet_size;
    };
    reverse.assign(places(), static_cast<std::uint32_t>(places()));
    edge_class.resize(places());
    for (const vertex v : vertices) {
      for (const vertex w : g.neighbors(v)) {
        reverse[place(v, w)] = static_cast<std::uint32_t>(place(w, v));
        edge_class[place(v, w)] = classes.of(1, rest.whole_edge(1, v, w).slot);
      }
    }
  }
};

}  // namespace swanmatch::detail
