#pragma once
/// \file
/// Reads the edges or the arcs of any graph through its traits.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <swanmatch/graph/concepts.hpp>
#include <swanmatch/graph/detail/arc_list.hpp>
#include <swanmatch/graph/vertex_index.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// Calls `visit(u, neighbours)` for each position u.
template <graph G, class Visit>
void for_each_row(const G& g, const vertex_index<G>& index, Visit visit) {
  if constexpr (adjacency_ranges<G> && !std::ranges::random_access_range<const G>) {
    vertex u = 0;  // One pass, since looking up row u of a list takes u steps.
    for (auto&& row : g) visit(u++, row);
  } else {
    for (vertex u = 0; u < index.size(); ++u) visit(u, graph_traits<G>::neighbors(g, index.descriptor(u)));
  }
}

/// Calls `visit(u, v)` for each listed edge, in the fastest way, with its weight as well if that way gives it.
template <graph G, std::invocable<vertex, vertex> Visit>
void for_each_listed(const G& g, const vertex_index<G>& index, Visit visit) {
  if constexpr (edge_listing_graph<G>) {
    graph_traits<G>::for_each_edge(g, [&](const descriptor_t<G>& from, const descriptor_t<G>& to, auto... weight) {
      const vertex u = index.position(from);
      const vertex v = index.position(to);
      directed_graph<G> ? visit(u, v, weight...) : visit(std::min(u, v), std::max(u, v), weight...);
    });
  } else {
    for_each_row(g, index, [&](vertex u, auto&& row) {
      for (auto&& v : row) visit(u, index.position(v));
    });
  }
}

/// Collects edges that are mostly listed from both ends. Half of them then make the graph, and the others are
/// only looked up in it.
class two_way_edges {
 public:
  void add(vertex u, vertex v) {
    lists_[u > v ? 1 : 0].push_back({u, v});
    loops_ += u == v ? 1 : 0;
  }

  [[nodiscard]] compact_graph build(std::size_t size) {
    auto& [rising, falling] = lists_;
    compact_graph g(size, rising);
    std::vector<vertex> next_to(size, unmatched);  // The last vertex in whose row each was seen.
    vertex marked = unmatched;
    const std::size_t known = rising.size();
    for (const auto [u, v] : falling) {
      if (std::exchange(marked, u) != u) {
        for (const vertex w : g.neighbors(u)) next_to[w] = u;
      }
      if (std::exchange(next_to[v], unmatched) != u) rising.push_back({u, v});
    }
    if (rising.size() > known) g = {size, rising};
    repeats_ = rising.size() - loops_ > g.num_edges();
    symmetric_ = known - loops_ == g.num_edges() && falling.size() == g.num_edges();
    triangular_ = known == loops_ || falling.empty();
    return g;
  }

  // What build() found. The last two hold only without repeats.
  [[nodiscard]] bool repeats() const { return repeats_; }
  [[nodiscard]] bool symmetric() const { return symmetric_; }
  [[nodiscard]] bool triangular() const { return triangular_; }

 private:
  std::array<std::vector<edge>, 2> lists_;
  std::size_t loops_ = 0;
  bool repeats_ = false;
  bool symmetric_ = false;
  bool triangular_ = false;
};

/// Numbers the labels of layers in their own order, so that the order of the edges leaves no trace.
template <layered_graph G>
void read_layers(const G& g, const vertex_index<G>& index, arc_list& list) {
  using label = std::ranges::range_value_t<decltype(graph_traits<G>::layers(g, index.descriptor(0)))>;
  constexpr bool text = std::convertible_to<label, std::string_view>;
  using key = std::conditional_t<text, std::string, std::int64_t>;
  std::map<key, std::uint32_t> arrival;
  std::size_t count = 0;
  for (vertex u = 0; u < index.size(); ++u) {
    for (auto&& name : graph_traits<G>::layers(g, index.descriptor(u))) {
      require(count < list.arcs.size() && list.arcs[count].from == u, "vertex ", u, " lacks one layer for each edge");
      const auto entry = arrival.try_emplace(static_cast<key>(name), static_cast<std::uint32_t>(arrival.size()));
      list.arcs[count++].layer = entry.first->second;
    }
  }
  require(count == list.arcs.size(), "the graph has ", list.arcs.size(), " arcs, but layers for ", count);
  std::vector<std::uint32_t> number(arrival.size());
  for (const auto& [name, first_number] : arrival) {
    number[first_number] = static_cast<std::uint32_t>(list.layer_names.size());
    if constexpr (text) {
      list.layer_names.push_back(name);
    } else {
      list.layer_names.push_back(std::to_string(name));
    }
  }
  for (arc& e : list.arcs) e.layer = number[e.layer];
}

/// Every arc, with those of the `wanted` weights and layers that the type has.
template <graph G>
arc_list list_arcs(const G& g, const vertex_index<G>& index, [[maybe_unused]] arc_properties wanted) {
  arc_list list{.size = index.size()};
  for_each_row(g, index, [&](vertex u, auto&& row) {
    [[maybe_unused]] std::size_t next = list.arcs.size();
    for (auto&& v : row) list.arcs.push_back({.from = u, .to = index.position(v)});
    if constexpr (weighted_graph<G>) {
      if (!wanted.weighted) return;
      for (auto&& weight : graph_traits<G>::weights(g, index.descriptor(u))) {
        require(next < list.arcs.size(), "vertex ", u, " has more weights than edges");
        arc& e = list.arcs[next++];
        if (e.from != e.to) e.weight = static_cast<float>(weight);
      }
    }
  });
  if constexpr (layered_graph<G>) {
    if (wanted.layered) read_layers(g, index, list);
  }
  if constexpr (requires { requires graph_traits<G>::lists_incoming; }) {
    for (arc& e : list.arcs) std::swap(e.from, e.to);
  }
  return list;
}

}  // namespace swanmatch::detail
