#pragma once
/// \file
/// compact_graph as a Boost.Graph model: an undirected vertex-list, edge-list, bidirectional,
/// adjacency and adjacency-matrix graph with a vertex index.

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/iterator_facade.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <boost/property_map/property_map.hpp>
#include <cstddef>
#include <swanmatch/graph/compact_graph.hpp>
#include <utility>

namespace swanmatch::boost_model {

using node = swanmatch::vertex;

/// An edge as seen from one end. The two views of one edge are equal.
struct edge_descriptor {
  node from = 0;
  node to = 0;
  friend bool operator==(edge_descriptor e, edge_descriptor f) {
    return std::minmax(e.from, e.to) == std::minmax(f.from, f.to);
  }
  friend bool operator<(edge_descriptor e, edge_descriptor f) {
    return std::minmax(e.from, e.to) < std::minmax(f.from, f.to);
  }
};

/// Turns the neighbours of `centre` into the edges that leave or enter it.
struct incident_edge {
  node centre = 0;
  bool leaving = true;
  edge_descriptor operator()(node other) const {
    return leaving ? edge_descriptor{centre, other} : edge_descriptor{other, centre};
  }
};

using incidence_iterator = boost::transform_iterator<incident_edge, const node*>;

/// Visits each edge once, from its smaller end.
class edge_iterator
    : public boost::iterator_facade<edge_iterator, edge_descriptor, boost::forward_traversal_tag, edge_descriptor> {
 public:
  edge_iterator() = default;
  edge_iterator(const compact_graph& g, std::size_t slot) : graph_(&g), slot_(slot) { skip_reversed(); }

 private:
  friend class boost::iterator_core_access;
  [[nodiscard]] edge_descriptor dereference() const { return {from_, graph_->slot_target(slot_)}; }
  [[nodiscard]] bool equal(const edge_iterator& other) const { return slot_ == other.slot_; }
  void increment() {
    ++slot_;
    skip_reversed();
  }
  void skip_reversed() {
    for (; slot_ < 2 * graph_->num_edges(); ++slot_) {
      while (slot_ >= graph_->first_slot(from_ + 1)) ++from_;
      if (from_ < graph_->slot_target(slot_)) return;
    }
  }

  const compact_graph* graph_ = nullptr;
  std::size_t slot_ = 0;
  node from_ = 0;
};

/// The Boost concepts that compact_graph models.
struct traversal : virtual boost::bidirectional_graph_tag,
                   virtual boost::adjacency_graph_tag,
                   virtual boost::vertex_list_graph_tag,
                   virtual boost::edge_list_graph_tag,
                   virtual boost::adjacency_matrix_tag {};

using index_map = boost::typed_identity_property_map<node>;

inline std::size_t num_vertices(const compact_graph& g) { return g.num_vertices(); }
inline std::size_t num_edges(const compact_graph& g) { return g.num_edges(); }
inline std::size_t degree(node v, const compact_graph& g) { return g.degree(v); }
inline std::size_t out_degree(node v, const compact_graph& g) { return g.degree(v); }
inline std::size_t in_degree(node v, const compact_graph& g) { return g.degree(v); }
inline node source(edge_descriptor e, const compact_graph& /*g*/) { return e.from; }
inline node target(edge_descriptor e, const compact_graph& /*g*/) { return e.to; }
inline node vertex(std::size_t position, const compact_graph& /*g*/) { return static_cast<node>(position); }
inline index_map get(boost::vertex_index_t /*tag*/, const compact_graph& /*g*/) { return {}; }
inline node get(boost::vertex_index_t /*tag*/, const compact_graph& /*g*/, node v) { return v; }

inline std::pair<edge_descriptor, bool> edge(node u, node v, const compact_graph& g) {
  return {{u, v}, g.has_edge(u, v)};
}
inline std::pair<boost::counting_iterator<node>, boost::counting_iterator<node>> vertices(const compact_graph& g) {
  return {node{0}, static_cast<node>(g.num_vertices())};
}
inline std::pair<edge_iterator, edge_iterator> edges(const compact_graph& g) {
  return {{g, 0}, {g, 2 * g.num_edges()}};
}
inline std::pair<const node*, const node*> adjacent_vertices(node v, const compact_graph& g) {
  return {g.neighbors(v).data(), g.neighbors(v).data() + g.degree(v)};
}
inline std::pair<incidence_iterator, incidence_iterator> out_edges(node v, const compact_graph& g) {
  const auto [first, last] = adjacent_vertices(v, g);
  return {{first, {v, true}}, {last, {v, true}}};
}
inline std::pair<incidence_iterator, incidence_iterator> in_edges(node v, const compact_graph& g) {
  const auto [first, last] = adjacent_vertices(v, g);
  return {{first, {v, false}}, {last, {v, false}}};
}

}  // namespace swanmatch::boost_model

/// \cond
namespace boost {

template <>
struct graph_traits<swanmatch::compact_graph> {
  using vertex_descriptor = swanmatch::vertex;
  using edge_descriptor = swanmatch::boost_model::edge_descriptor;
  using directed_category = undirected_tag;
  using edge_parallel_category = disallow_parallel_edge_tag;
  using traversal_category = swanmatch::boost_model::traversal;
  using vertex_iterator = counting_iterator<vertex_descriptor>;
  using edge_iterator = swanmatch::boost_model::edge_iterator;
  using adjacency_iterator = const vertex_descriptor*;
  using out_edge_iterator = swanmatch::boost_model::incidence_iterator;
  using in_edge_iterator = swanmatch::boost_model::incidence_iterator;
  using vertices_size_type = std::size_t;
  using edges_size_type = std::size_t;
  using degree_size_type = std::size_t;
  static vertex_descriptor null_vertex() { return swanmatch::unmatched; }
};

template <>
struct graph_traits<const swanmatch::compact_graph> : graph_traits<swanmatch::compact_graph> {};

template <>
struct property_map<swanmatch::compact_graph, vertex_index_t> {
  using type = swanmatch::boost_model::index_map;
  using const_type = type;
};

template <>
struct property_map<const swanmatch::compact_graph, vertex_index_t>
    : property_map<swanmatch::compact_graph, vertex_index_t> {};

}  // namespace boost
/// \endcond
