#pragma once
/// \file
/// The moves from which families are built: random regular graphs, and the ways to grow a graph by one step.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/patterns/canonical.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

using graph_list = std::vector<compact_graph>;

/// Yields graphs, and then nothing.
using graph_source = std::function<std::optional<compact_graph>()>;

/// Every graph that `grow` leads to from `start`, once up to isomorphism, breadth first.
inline graph_source all_descendants(compact_graph start, std::function<graph_list(const compact_graph&)> grow) {
  return [grow = std::move(grow), queue = std::deque{std::move(start)},
          seen = std::set<canonical_form>()]() mutable -> std::optional<compact_graph> {
    if (queue.empty()) return std::nullopt;
    compact_graph parent = std::move(queue.front());
    queue.pop_front();
    for (const compact_graph& child : grow(parent)) {
      const auto [form, fresh] = seen.insert(canonicalize(child).form);
      if (fresh) queue.push_back(form->to_graph());
    }
    return parent;
  };
}

/// `g` with more edges, and with the new vertices that they name.
inline compact_graph with_edges(const compact_graph& g, const std::vector<edge>& more) {
  auto edges = g.edges();
  std::size_t size = g.num_vertices();
  for (const edge e : more) {
    edges.push_back(e);
    size = std::max<std::size_t>(size, std::max(e.u, e.v) + 1);
  }
  return {size, edges};
}

inline std::vector<edge> non_edges(const compact_graph& g) {
  std::vector<edge> pairs;
  for (vertex v = 0; v < g.num_vertices(); ++v) {
    for (vertex u = 0; u < v; ++u) {
      if (!g.has_edge(u, v)) pairs.push_back({u, v});
    }
  }
  return pairs;
}

/// A nearly uniform regular graph: a circulant, mixed by switches ab, cd -> ad, cb. Unlike the configuration model,
/// this needs no rejection, so it serves any degree.
inline compact_graph random_regular(vertex size, vertex degree, random_engine& engine) {
  std::vector<edge> edges;
  for (vertex u = 0; u < size; ++u) {
    for (vertex step = 1; step <= degree / 2; ++step) edges.push_back({u, (u + step) % size});
    if (degree % 2 == 1 && u < size / 2) edges.push_back({u, u + size / 2});
  }
  std::vector<bool> joined(std::size_t{size} * size);
  const auto cell = [&](edge e) { return joined[std::size_t{std::min(e.u, e.v)} * size + std::max(e.u, e.v)]; };
  for (const edge e : edges) cell(e) = true;
  for (std::size_t attempt = 0; attempt < 20 * edges.size(); ++attempt) {
    edge& first = edges[uniform_below(engine, edges.size())];
    edge& second = edges[uniform_below(engine, edges.size())];
    if (engine() % 2 == 0) std::swap(second.u, second.v);
    if (first.u == second.v || second.u == first.v || cell({first.u, second.v}) || cell({second.u, first.v})) continue;
    cell(first) = cell(second) = false;
    std::swap(first.v, second.v);
    cell(first) = cell(second) = true;
  }
  return {size, edges};
}

/// The ways to bring one unfinished vertex of `g` up to `degree`, within `size` vertices. Every regular graph that
/// contains `g` contains one of them. The fullest vertex has the fewest ways.
inline graph_list fill_one_vertex(const compact_graph& g, vertex size, vertex degree) {
  const auto used = static_cast<vertex>(g.num_vertices());
  vertex chosen = used;
  for (vertex v = 0; v < used; ++v) {
    if (g.degree(v) < degree && (chosen == used || g.degree(v) > g.degree(chosen))) chosen = v;
  }
  if (chosen == used) return used < size ? graph_list{compact_graph(used + 1, g.edges())} : graph_list{};
  const std::size_t missing = degree - g.degree(chosen);
  std::vector<std::vector<edge>> ways(1);
  for (vertex v = 0; v < used; ++v) {
    if (v == chosen || g.degree(v) == degree || g.has_edge(chosen, v)) continue;
    for (std::size_t k = ways.size(); k-- > 0;) {
      if (ways[k].size() == missing) continue;
      ways.push_back(ways[k]);
      ways.back().push_back({chosen, v});
    }
  }
  graph_list children;
  for (auto& way : ways) {
    if (used + missing - way.size() > size) continue;
    for (vertex fresh = used; way.size() < missing; ++fresh) way.push_back({chosen, fresh});
    children.push_back(with_edges(g, way));
  }
  return children;
}

/// Every regular graph, connected or not. Dense ones are complements of sparse ones.
inline graph_source all_regular(vertex size, vertex degree) {
  const vertex sparse = std::min(degree, size - 1 - degree);
  auto partial = all_descendants({}, [=](const compact_graph& g) { return fill_one_vertex(g, size, sparse); });
  return [=]() mutable -> std::optional<compact_graph> {
    while (auto g = partial()) {
      if (g->num_vertices() < size || 2 * g->num_edges() < std::size_t{size} * sparse) continue;
      return sparse == degree ? *g : compact_graph(size, non_edges(*g));
    }
    return std::nullopt;
  };
}

/// The edges that can extend a matching on top of a graph that was `degree`-regular.
inline std::vector<edge> matching_moves(const compact_graph& g, std::size_t degree) {
  auto moves = non_edges(g);
  std::erase_if(moves, [&](edge e) { return g.degree(e.u) > degree || g.degree(e.v) > degree; });
  return moves;
}

/// `g` with a new vertex in the middle of `e`, for which u < v.
inline compact_graph subdivide(const compact_graph& g, edge e) {
  auto edges = g.edges();
  const auto middle = static_cast<vertex>(g.num_vertices());
  std::ranges::lower_bound(edges, e)->v = middle;
  edges.push_back({e.v, middle});
  return {g.num_vertices() + 1, edges};
}

/// One edge of each of the shortest paths between the branch vertices of a subdivided cubic graph.
inline std::vector<edge> subdivision_moves(const compact_graph& g) {
  std::vector<edge> moves;
  std::size_t shortest = g.num_vertices();
  for (vertex start = 0; start < g.num_vertices(); ++start) {
    if (g.degree(start) == 2) continue;
    for (const vertex first : g.neighbors(start)) {
      edge last{start, first};
      std::size_t length = 1;
      for (; g.degree(last.v) == 2; ++length) {
        const auto ends = g.neighbors(last.v);
        last = {last.v, ends[0] == last.u ? ends[1] : ends[0]};
      }
      if (last.v < start || length > shortest) continue;
      if (length < shortest) moves.clear();
      shortest = length;
      moves.push_back({std::min(start, first), std::max(start, first)});
    }
  }
  return moves;
}

/// `g` with one more leaf, and if `cycles`, with one more edge between its vertices.
inline graph_list add_one_edge(const compact_graph& g, bool leaves, bool cycles) {
  graph_list children;
  const auto size = static_cast<vertex>(g.num_vertices());
  for (vertex v = 0; leaves && v < size; ++v) children.push_back(with_edges(g, {{v, size}}));
  if (!cycles) return children;
  for (const edge e : non_edges(g)) children.push_back(with_edges(g, {e}));
  return children;
}

}  // namespace swanmatch::detail
