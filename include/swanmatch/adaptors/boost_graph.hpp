#pragma once
/// \file
/// Boost.Graph's graphs as ours. Weights are the `edge_weight` property or a bundled member `weight`, and layers a
/// bundled member `layer`.

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <swanmatch/adaptors/detail/nonzeros.hpp>
#include <swanmatch/adaptors/detail/weight_range.hpp>
#include <swanmatch/graph/arc_choices.hpp>
#include <swanmatch/graph/concepts.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace swanmatch {

/// A Boost.Graph type that lists its vertices and the edges at each.
template <class G>
concept boost_graph = requires { typename G::vertex_descriptor; } &&
                      std::convertible_to<typename G::traversal_category, boost::vertex_list_graph_tag> &&
                      std::convertible_to<typename G::traversal_category, boost::incidence_graph_tag>;

/// Outside the traits, whose members would hide Boost's free functions from argument-dependent lookup.
namespace detail::boost_access {

template <boost_graph G>
auto vertex_list(const G& g) {
  std::vector<typename G::vertex_descriptor> list;
  for (auto [v, last] = vertices(g); v != last; ++v) list.push_back(*v);
  return list;
}

template <class Item, boost_graph G, class Read>
std::vector<Item> map_out_edges(const G& g, typename G::vertex_descriptor v, Read read) {
  std::vector<Item> items;
  for (auto [e, last] = out_edges(v, g); e != last; ++e) items.push_back(read(*e));
  return items;
}

template <boost_graph G>
auto neighbor_list(const G& g, typename G::vertex_descriptor v) {
  return map_out_edges<typename G::vertex_descriptor>(g, v, [&](const auto& e) { return target(e, g); });
}

template <class G>
using bundle = typename boost::edge_bundle_type<G>::type;

template <class G>
concept has_bundled_weight = requires(const bundle<G>& edge) {
  { edge.weight } -> std::convertible_to<double>;
};

template <class G>
concept has_weight_property =
    boost::lookup_one_property<typename boost::edge_property_type<G>::type, boost::edge_weight_t>::found;

template <class G>
concept has_weight = has_weight_property<G> || has_bundled_weight<G>;

template <class G>
concept has_layer = layer_label<decltype(bundle<G>::layer)>;

template <has_weight G>
double weight_of(const G& g, const typename G::edge_descriptor& e) {
  if constexpr (has_weight_property<G>) {
    return static_cast<double>(get(boost::edge_weight, g, e));
  } else {
    return static_cast<double>(g[e].weight);
  }
}

/// An adjacency_matrix without edge properties, whose rows are bytes.
template <class G>
concept byte_matrix = std::same_as<typename G::Matrix, std::vector<char>> && requires(const G& g) {
  { g.get_edge(0, 0) } -> std::same_as<const char&>;
};

template <class G>
concept keeps_edge_list = std::convertible_to<typename G::directed_category, boost::undirected_tag> &&
                          std::convertible_to<typename G::traversal_category, boost::edge_list_graph_tag>;

/// An undirected adjacency_list keeps its edges in the order in which they were allocated, so that they are read
/// far faster than the lists at the vertices, whose nodes lie all over the heap.
template <boost_graph G, class Visit>
void visit_edges(const G& g, Visit visit) {
  [[maybe_unused]] const auto visit_edge = [&](const auto& u, const auto& e) {
    if constexpr (has_weight<G>) {
      visit(u, target(e, g), weight_of(g, e));
    } else {
      visit(u, target(e, g));
    }
  };
  if constexpr (byte_matrix<G>) {
    const bool triangular = std::convertible_to<typename G::directed_category, boost::undirected_tag>;
    for (std::size_t u = 0; u < num_vertices(g); ++u) {
      const std::span row(&g.get_edge(u, 0), triangular ? u + 1 : num_vertices(g));
      for_each_nonzero(row, [&](std::size_t v) { visit(u, v); });
    }
  } else if constexpr (keeps_edge_list<G>) {
    for (auto [e, last] = edges(g); e != last; ++e) visit_edge(source(*e, g), *e);
  } else {
    for (auto [u, last] = vertices(g); u != last; ++u) {
      for (auto [e, end] = out_edges(*u, g); e != end; ++e) visit_edge(*u, *e);
    }
  }
}

using index_pairs = std::vector<std::pair<std::size_t, std::size_t>>;

/// adjacency_list and adjacency_matrix take a range of edges and a size.
template <class G>
concept built_from_edges = requires(index_pairs::iterator e) { G(e, e, std::size_t{}); };

/// compressed_sparse_row_graph wants a tag first, which its own header declares.
template <class G>
concept built_from_tagged_edges = requires(index_pairs::iterator e, G& g) { add_edges(e, e, g); };

/// What a type stores for an edge. A compressed_sparse_row_graph gives that only as its bundle.
template <class G>
using edge_property = std::conditional_t<std::same_as<typename G::edge_property_type, boost::no_property>, bundle<G>,
                                         typename G::edge_property_type>;

/// The weight among the properties of one edge.
template <has_weight G>
auto& weight_in(edge_property<G>& property) {
  if constexpr (has_weight_property<G>) {
    return boost::get_property_value(property, boost::edge_weight);
  } else {
    return boost::get_property_value(property, boost::edge_bundle).weight;
  }
}

/// The edges of a graph that is to be built, and their properties if the type has a weight or a layer.
template <boost_graph G>
class edge_table {
 public:
  index_pairs pairs;
  std::vector<edge_property<G>> properties;

  explicit edge_table(const compact_graph& source) : source_(&source) {
    constexpr bool directed = std::convertible_to<typename G::directed_category, boost::directed_tag>;
    constexpr bool by_layer =
        has_layer<G> && std::convertible_to<typename G::edge_parallel_category, boost::allow_parallel_edge_tag>;
    if constexpr (has_weight<G>) {
      weighted_ = holds_weights<std::remove_reference_t<decltype(weight_in<G>(properties[0]))>>(source);
    }
    const auto [has_directions, weighted, layered] = source.properties();
    const bool folds = has_directions && !directed;
    const compact_graph folded = folds ? with_properties(source, {false, weighted, layered}) : compact_graph();
    const compact_graph& g = folds ? folded : source;
    for (vertex u = 0; u < g.num_vertices(); ++u) {
      for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot) {
        const vertex v = g.slot_target(slot);
        if (!directed && v < u) continue;
        if (by_layer) {
          g.for_each_arc(slot, [&](std::uint32_t layer, float weight) { add({u, v, weight, layer}, true); });
        } else if (!std::isnan(g.arc_weight(slot))) {
          add({u, v, g.arc_weight(slot)}, false);
        }
      }
    }
  }

 private:
  void add(const arc& e, [[maybe_unused]] bool with_layer) {
    pairs.emplace_back(e.from, e.to);
    if constexpr (has_weight<G> || has_layer<G>) properties.emplace_back();
    if constexpr (has_weight<G>) {
      auto& weight = weight_in<G>(properties.back());
      weight = static_cast<std::remove_reference_t<decltype(weight)>>(weighted_ ? e.weight : 1);
    }
    if constexpr (has_layer<G>) {
      if (!with_layer || !source_->properties().layered) return;
      using label = decltype(bundle<G>::layer);
      label& layer = boost::get_property_value(properties.back(), boost::edge_bundle).layer;
      if constexpr (std::same_as<label, std::string>) {
        layer = source_->layer_names()[e.layer];
      } else if constexpr (std::integral<label> || std::is_enum_v<label>) {
        layer = static_cast<label>(e.layer);
      }
    }
  }

  const compact_graph* source_;
  bool weighted_ = false;
};

}  // namespace detail::boost_access

/// Boost.Graph's graphs.
template <boost_graph G>
struct graph_traits<G> {
  static constexpr bool directed = std::convertible_to<typename G::directed_category, boost::directed_tag>;

  static auto vertices(const G& g) { return detail::boost_access::vertex_list(g); }
  static auto neighbors(const G& g, typename G::vertex_descriptor v) {
    return detail::boost_access::neighbor_list(g, v);
  }
  static auto weights(const G& g, typename G::vertex_descriptor v)
    requires detail::boost_access::has_weight<G>
  {
    return detail::boost_access::map_out_edges<double>(
        g, v, [&](const auto& e) { return detail::boost_access::weight_of(g, e); });
  }
  static auto layers(const G& g, typename G::vertex_descriptor v)
    requires detail::boost_access::has_layer<G>
  {
    using label = std::remove_const_t<decltype(detail::boost_access::bundle<G>::layer)>;
    return detail::boost_access::map_out_edges<label>(g, v, [&](const auto& e) { return g[e].layer; });
  }

  template <class Visit>
  static void for_each_edge(const G& g, Visit visit) {
    detail::boost_access::visit_edges(g, visit);
  }

  /// A directed type gets both arcs of an undirected edge. Layers need a type that allows parallel edges.
  static G build(const compact_graph& source)
    requires detail::boost_access::built_from_edges<G> || detail::boost_access::built_from_tagged_edges<G>
  {
    namespace access = detail::boost_access;
    access::edge_table<G> table(source);
    auto& pairs = table.pairs;
    constexpr bool bare = !access::has_weight<G> && !access::has_layer<G>;
    if constexpr (access::built_from_edges<G> && bare) {
      return G(pairs.begin(), pairs.end(), source.num_vertices());
    } else if constexpr (access::built_from_edges<G>) {
      return G(pairs.begin(), pairs.end(), table.properties.begin(), source.num_vertices());
    } else {
      G g;
      add_vertices(static_cast<typename G::vertices_size_type>(source.num_vertices()), g);
      if constexpr (bare) {
        add_edges(pairs.begin(), pairs.end(), g);
      } else {
        add_edges(pairs.begin(), pairs.end(), table.properties.begin(), table.properties.end(), g);
      }
      return g;
    }
  }
};

}  // namespace swanmatch
