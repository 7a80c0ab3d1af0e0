#pragma once
/// \file
/// From any graph to the compact one, and from positions back to the graph's own descriptors.

#include <boost/container_hash/hash.hpp>
#include <concepts>
#include <cstddef>
#include <swanmatch/detail/require.hpp>
#include <swanmatch/graph/concepts.hpp>
#include <unordered_map>
#include <utility>
#include <vector>

namespace swanmatch {

/// Translates between a graph's descriptors and the positions that the library works with.
template <graph G>
class vertex_index {
 public:
  using descriptor_type = descriptor_t<G>;

  /// Complexity: O(n).
  explicit vertex_index(const G& g) {
    for (auto&& v : graph_traits<G>::vertices(g)) {
      if constexpr (std::integral<descriptor_type>) {
        numbered_ = numbered_ && static_cast<std::size_t>(v) == descriptors_.size();
      }
      descriptors_.push_back(v);
    }
    if (numbered_) return;
    positions_.reserve(size());
    for (vertex v = 0; v < size(); ++v) {
      detail::require(positions_.emplace(descriptors_[v], v).second, "vertex ", v, " repeats an earlier vertex");
    }
  }

  [[nodiscard]] std::size_t size() const { return descriptors_.size(); }
  [[nodiscard]] const descriptor_type& descriptor(vertex position) const { return descriptors_.at(position); }

  /// \throws std::invalid_argument if the graph has no such vertex.
  template <std::convertible_to<descriptor_type> Name>
  [[nodiscard]] vertex position(const Name& name) const {
    if constexpr (std::integral<descriptor_type>) {
      if (numbered_) {
        detail::require(static_cast<std::size_t>(name) < size(), "no vertex ", +name, " in a graph of ", size());
        return static_cast<vertex>(name);
      }
    }
    const auto found = positions_.find(static_cast<descriptor_type>(name));
    detail::require(found != positions_.end(), "a descriptor is not among the vertices of its graph");
    return found->second;
  }

 private:
  using hash = std::conditional_t<std::default_initializable<std::hash<descriptor_type>>, std::hash<descriptor_type>,
                                  boost::hash<descriptor_type>>;

  std::vector<descriptor_type> descriptors_;
  std::unordered_map<descriptor_type, vertex, hash> positions_;
  bool numbered_ = std::integral<descriptor_type>;
};

/// The compact form of a graph: vertex k is the k-th that the graph lists, and an edge exists if either
/// end lists the other. Of the `wanted` properties it keeps those that the type has.
///
/// Complexity: O(n + m log d).
template <graph G>
compact_graph to_compact(const G& g, arc_properties wanted = {}) {
  const vertex_index<G> index(g);
  std::vector<arc> arcs;
  const auto add_row = [&](vertex u, auto&& row) {
    std::size_t next = arcs.size();
    for (auto&& v : row) arcs.push_back({.from = u, .to = index.position(v)});
    if constexpr (weighted_graph<G>) {
      if (!wanted.weighted) return;
      for (auto&& weight : graph_traits<G>::weights(g, index.descriptor(u))) {
        arcs.at(next++).weight = static_cast<float>(weight);
      }
    }
  };
  if constexpr (adjacency_ranges<G> && !std::ranges::random_access_range<const G>) {
    vertex u = 0;  // One pass, since looking up row u of a list takes u steps.
    for (auto&& row : g) add_row(u++, row);
  } else {
    for (vertex u = 0; u < index.size(); ++u) add_row(u, graph_traits<G>::neighbors(g, index.descriptor(u)));
  }
  if constexpr (requires { requires graph_traits<G>::lists_incoming; }) {
    for (arc& e : arcs) std::swap(e.from, e.to);
  }
  return {index.size(),
          arcs,
          {.directed = wanted.directed && directed_graph<G>, .weighted = wanted.weighted && weighted_graph<G>}};
}

/// A compact graph is its own compact form. Bind the result of either overload with `const auto&`.
inline const compact_graph& to_compact(const compact_graph& g, arc_properties /*wanted*/ = {}) {
  return g;  // NOLINT(bugprone-return-const-ref-from-parameter): temporaries take the overload below.
}

/// A temporary is moved, so that the result never dangles.
inline compact_graph to_compact(compact_graph&& g, arc_properties /*wanted*/ = {}) { return std::move(g); }

namespace detail {

/// The compact forms of two graphs, which are converted side by side. It refers to those that are compact already.
class compact_pair {
 public:
  template <graph A, graph B>
  compact_pair(const A& a, const B& b, arc_properties wanted) {
    parallel_invoke([&] { first_ = view(a, wanted, first_copy_); }, [&] { second_ = view(b, wanted, second_copy_); });
  }
  compact_pair(const compact_pair&) = delete;
  compact_pair& operator=(const compact_pair&) = delete;

  [[nodiscard]] const compact_graph& first() const { return *first_; }
  [[nodiscard]] const compact_graph& second() const { return *second_; }

 private:
  template <graph G>
  static const compact_graph* view(const G& g, arc_properties wanted, compact_graph& copy) {
    if constexpr (std::same_as<G, compact_graph>) {
      return &g;
    } else {
      copy = to_compact(g, wanted);
      return &copy;
    }
  }

  compact_graph first_copy_;
  compact_graph second_copy_;
  const compact_graph* first_ = nullptr;
  const compact_graph* second_ = nullptr;
};

}  // namespace detail

/// A graph of type `G` with the edges of `source`.
template <buildable_graph G>
G from_compact(const compact_graph& source) {
  return graph_traits<G>::build(source);
}

/// The same, without a copy where `G` can take the graph over.
template <buildable_graph G>
G from_compact(compact_graph&& source) {
  return graph_traits<G>::build(std::move(source));
}

}  // namespace swanmatch
