#pragma once
/// \file
/// Canonical forms and automorphism groups of small graphs, by individualisation and refinement.

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/detail/base/disjoint_sets.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/graph/convert.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// A graph up to isomorphism: two forms are equal exactly if their graphs are isomorphic.
struct canonical_form {
  std::size_t vertices = 0;
  std::vector<edge> edges{};  ///< With u < v, in rising order.

  [[nodiscard]] compact_graph to_graph() const { return {vertices, edges}; }

  friend auto operator<=>(const canonical_form&, const canonical_form&) = default;

  /// For `boost::hash`.
  friend std::size_t hash_value(const canonical_form& form) {
    std::uint64_t hash = form.vertices;
    for (const auto [u, v] : form.edges) hash = detail::mix(hash, (std::uint64_t{u} << 32U) | v);
    return hash;
  }
};

/// A canonical form, the renaming that gives it, and the symmetries of the graph.
struct canonical_labelling {
  canonical_form form{};
  std::vector<vertex> label{};                    ///< Vertex v of the graph is vertex `label[v]` of the form.
  double automorphisms = 1;                       ///< The order of the group; exact up to 2^53.
  std::vector<vertex> orbit{};                    ///< The least vertex that some automorphism maps v to.
  std::vector<std::vector<vertex>> generators{};  ///< Permutations that generate the group; none if it is trivial.
};

namespace detail {

/// Merges the orbits that a permutation joins.
inline void join_orbits(disjoint_sets& orbits, std::span<const vertex> permutation) {
  for (vertex v = 0; v < permutation.size(); ++v) orbits.join(v, permutation[v]);
}

/// The search tree of McKay (1981). A node is an ordered partition that is stable under colour refinement; its
/// children each single out one vertex of a cell. The leaf with the greatest (trace, edge list) is canonical, and
/// two equal leaves differ by an automorphism, which prunes the rest of the tree.
class canonical_search {
 public:
  explicit canonical_search(const compact_graph& g) : g_(g), size_(static_cast<vertex>(g.num_vertices())) {}

  /// Only automorphisms that fix each vertex of `fixed` count.
  canonical_labelling run(std::span<const vertex> fixed = {}) {
    if (size_ == 0) return {};
    partition root{identity_permutation(size_), std::vector<vertex>(size_), std::vector<vertex>(size_, size_)};
    enqueue(0);
    refine(root);
    for (const vertex v : fixed) single_out(root, v);
    explore(root);
    disjoint_sets orbits(size_);
    for (const auto& generator : result_.generators) join_orbits(orbits, generator);
    for (vertex v = 0; v < size_; ++v) result_.orbit.push_back(orbits.least(v));
    result_.form = {size_, std::move(best_.edges)};
    result_.label = std::move(best_.label);
    return std::move(result_);
  }

 private:
  /// A cell is a run of `order`, named by its first position.
  struct partition {
    std::vector<vertex> order;
    std::vector<vertex> cell_of;   // By vertex.
    std::vector<vertex> cell_end;  // By cell.
  };

  struct leaf {
    std::vector<vertex> path;
    std::vector<std::uint64_t> trace;
    std::vector<vertex> label;
    std::vector<edge> edges;
  };

  void enqueue(vertex cell) {
    if (!queued_[cell]) queue_.push_back(cell);
    queued_[cell] = true;
  }

  /// Splits a cell by `hits_`. A cell that has already split the others need not do so with its largest part.
  void split(partition& p, vertex cell, std::uint64_t& hash) {
    const vertex end = p.cell_end[cell];
    std::sort(p.order.begin() + cell, p.order.begin() + end, [&](vertex u, vertex v) { return hits_[u] < hits_[v]; });
    vertex largest = cell;
    for (vertex start = cell; start < end; start = p.cell_end[start]) {
      const vertex hits = hits_[p.order[start]];
      vertex next = start;
      while (next < end && hits_[p.order[next]] == hits) p.cell_of[p.order[next++]] = start;
      p.cell_end[start] = next;
      hash = mix(hash, (std::uint64_t{next} << 32U) | hits);
      if (next - start > p.cell_end[largest] - largest) largest = start;
    }
    const vertex spared = queued_[cell] ? cell : largest;
    for (vertex start = cell; start < end; start = p.cell_end[start]) {
      if (start != spared) enqueue(start);
    }
  }

  /// Refines until the vertices of a cell have equally many neighbours in each cell. Returns a hash of the splits.
  std::uint64_t refine(partition& p) {
    std::uint64_t hash = 0;
    while (!queue_.empty()) {
      const vertex splitter = queue_.back();
      queue_.pop_back();
      queued_[splitter] = false;
      touched_.clear();
      cells_.clear();
      for (vertex k = splitter; k < p.cell_end[splitter]; ++k) {
        for (const vertex v : g_.neighbors(p.order[k])) {
          if (hits_[v]++ == 0) touched_.push_back(v);
        }
      }
      for (const vertex v : touched_) cells_.push_back(p.cell_of[v]);
      sort_unique(cells_);
      for (const vertex cell : cells_) split(p, cell, hash);
      for (const vertex v : touched_) hits_[v] = 0;
    }
    return hash;
  }

  std::uint64_t single_out(partition& p, vertex v) {
    std::uint64_t hash = 0;
    hits_[v] = 1;
    split(p, p.cell_of[v], hash);
    hits_[v] = 0;
    return mix(hash, refine(p));
  }

  /// The first of the largest cells.
  [[nodiscard]] std::span<const vertex> target_cell(const partition& p) const {
    vertex best = 0;
    for (vertex cell = 0; cell < size_; cell = p.cell_end[cell]) {
      if (p.cell_end[cell] - cell > p.cell_end[best] - best) best = cell;
    }
    return std::span(p.order).subspan(best, p.cell_end[best] - best);
  }

  /// Whether a leaf below the current node can equal the first leaf, or reach the best.
  [[nodiscard]] bool promising() const {
    const auto prefix = [&](const leaf& l) { return std::span(l.trace).first(std::min(l.trace.size(), path_.size())); };
    return std::ranges::equal(trace_, prefix(first_)) || !std::ranges::lexicographical_compare(trace_, prefix(best_));
  }

  /// Returns the depth at which the search goes on.
  std::size_t visit_leaf(const partition& p) {
    leaf here{path_, trace_, p.cell_of, {}};
    here.edges.reserve(g_.num_edges());
    for (vertex u = 0; u < size_; ++u) {
      const auto row = static_cast<std::ptrdiff_t>(here.edges.size());
      for (const vertex v : g_.neighbors(p.order[u])) {
        if (u < here.label[v]) here.edges.push_back({u, here.label[v]});
      }
      std::sort(here.edges.begin() + row, here.edges.end());
    }
    if (first_.label.empty()) {
      first_ = best_ = here;
      return path_.size();
    }
    for (const leaf* known : {&first_, &best_}) {
      if (known->trace != here.trace || known->edges != here.edges) continue;
      auto& generator = result_.generators.emplace_back(size_);
      for (vertex v = 0; v < size_; ++v) generator[v] = p.order[known->label[v]];
      return static_cast<std::size_t>(std::ranges::mismatch(path_, known->path).in1 - path_.begin());
    }
    if (here.trace > best_.trace || (here.trace == best_.trace && here.edges > best_.edges)) best_ = std::move(here);
    return path_.size();
  }

  /// Returns the depth at which the search goes on.
  std::size_t explore(const partition& p) {
    const auto cell = target_cell(p);
    if (cell.size() == 1) return visit_leaf(p);
    const std::size_t depth = path_.size();
    const bool on_first_path = first_.label.empty();
    disjoint_sets orbits(size_);
    std::size_t generators_seen = 0;
    std::vector<vertex> tried;
    partition child;
    for (const vertex v : cell) {
      if (std::ranges::any_of(tried, [&](vertex u) { return orbits.least(u) == orbits.least(v); })) continue;
      tried.push_back(v);
      child = p;
      path_.push_back(v);
      trace_.push_back(single_out(child, v));
      const std::size_t resume = promising() ? explore(child) : depth;
      path_.pop_back();
      trace_.pop_back();
      if (resume < depth) return resume;
      for (; generators_seen < result_.generators.size(); ++generators_seen) {
        const auto& generator = result_.generators[generators_seen];
        if (std::ranges::all_of(path_, [&](vertex u) { return generator[u] == u; })) join_orbits(orbits, generator);
      }
    }
    if (on_first_path) {  // The orbit-stabiliser theorem.
      result_.automorphisms *= static_cast<double>(
          std::ranges::count_if(cell, [&](vertex v) { return orbits.least(v) == orbits.least(cell.front()); }));
    }
    return depth;
  }

  const compact_graph& g_;
  vertex size_;
  std::vector<vertex> hits_ = std::vector<vertex>(size_);  // Neighbours in the splitting cell.
  std::vector<bool> queued_ = std::vector<bool>(size_);
  std::vector<vertex> queue_;
  std::vector<vertex> touched_;
  std::vector<vertex> cells_;
  std::vector<vertex> path_;
  std::vector<std::uint64_t> trace_;
  leaf first_;
  leaf best_;
  canonical_labelling result_;
};

}  // namespace detail

/// The canonical form of a graph, with its labelling and automorphism group. Loops, directions and weights are
/// ignored. If two graphs have one form, the vertices with equal labels make an isomorphism between them.
///
/// Complexity: about that of one colour refinement if that tells all vertices apart; exponential in the worst case.
template <graph G>
[[nodiscard]] canonical_labelling canonicalize(const G& g) {
  const auto& compact = to_compact(g);
  return detail::canonical_search(compact).run();
}

/// The number of automorphisms, aut(H). Exact up to 2^53; `canonicalize` gives the witnesses.
template <graph G>
[[nodiscard]] double count_automorphisms(const G& g) {
  return canonicalize(g).automorphisms;
}

}  // namespace swanmatch
