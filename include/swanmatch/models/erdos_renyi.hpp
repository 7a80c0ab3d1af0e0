#pragma once
/// \file
/// Erdős–Rényi graphs, alone and in correlated pairs.

#include <array>
#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/base/memory.hpp>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/models/arc_model.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace swanmatch {

/// Two graphs, and which vertex of the first is which of the second.
template <graph G = compact_graph>
struct graph_pair {
  G first{};
  G second{};
  matching truth{};
};

/// The model of both papers: each of two graphs keeps each edge of a parent G(n, p) independently with
/// chance `retention` (γ in Barak et al., s in Ameen and Hajek), and the second is relabelled at random.
struct correlated_er {
  std::size_t vertices = 0;
  double edge_probability = 0;  ///< p, in the parent.
  double retention = 1;
  arc_model arcs{};  ///< By default the graphs are plain.

  /// The model whose two *observed* graphs have this mean degree.
  static correlated_er with_mean_degree(std::size_t vertices, double mean_degree, double retention) {
    const double others = vertices > 1 ? static_cast<double>(vertices - 1) : 1;
    detail::require(mean_degree >= 0 && mean_degree <= retention * others, "mean degree ", mean_degree,
                    " is out of reach with ", vertices, " vertices at retention ", retention);
    return {vertices, mean_degree > 0 ? mean_degree / (retention * others) : 0, retention};
  }

  /// The model whose observed graphs have edge probability `density`, and edges with this correlation.
  static correlated_er with_correlation(std::size_t vertices, double density, double correlation) {
    detail::require_probability("the edge probability", density);
    detail::require_probability("the correlation", correlation);
    const double retention = std::fma(correlation, 1 - density, density);
    return {vertices, density > 0 ? density / retention : 0, retention};
  }

  /// The edge probability of each observed graph.
  [[nodiscard]] double density() const { return edge_probability * retention; }

  /// The correlation between an edge of one graph and its copy in the other.
  [[nodiscard]] double correlation() const { return density() < 1 ? (retention - density()) / (1 - density()) : 1; }
};

namespace detail {

/// Refuses a pair of graphs of this size each that would not fit in memory.
inline void require_room_for_pair(double vertices, double edges, arc_properties properties) {
  constexpr double bytes_per_vertex = 128;
  const double bytes_per_edge = properties == arc_properties{} ? 64 : 96;
  require_memory("sampling", (bytes_per_vertex * vertices) + (bytes_per_edge * edges), std::nullopt);
}

inline void require_valid(const correlated_er& model) {
  require_probability("the edge probability", model.edge_probability);
  require_probability("the retention", model.retention);
  require_vertex_count(model.vertices);
}

/// A model that only enters formulas may be of any size, but one that is sampled must fit in memory.
inline void require_samplable(const correlated_er& model) {
  require_valid(model);
  const auto n = static_cast<double>(model.vertices);
  require_room_for_pair(n, n * n * model.density() / 2, model.arcs.properties());
}

/// The graph with directions, weights and layers drawn as for the first graph of a pair, or the `second`.
inline compact_graph annotated(compact_graph g, const arc_model& model, std::uint64_t seed, bool second) {
  if (model.properties() == arc_properties{}) return g;
  arc_sampler sampler(model, seed);
  std::vector<arc> arcs;
  for (const edge e : g.edges()) arcs.push_back(sampler.draw(e)[0]);
  return sampler.build(g.num_vertices(), arcs, second);
}

/// Calls `visit(edge)` for each edge of a sample of G(n, p), in O(n + m) time.
template <std::invocable<edge> Visit>
void for_each_random_edge(std::size_t size, double chance, random_engine& engine, Visit visit) {
  require_probability("the edge probability", chance);
  require_vertex_count(size);
  vertex v = 1;
  std::uint64_t row_start = 0;  // The pairs (u, v), u < v, are numbered by v, then by u.
  for_each_success(std::uint64_t{size} * (size - 1) / 2, chance, engine, [&](std::uint64_t k) {
    while (k >= row_start + v) row_start += v++;
    visit(edge{static_cast<vertex>(k - row_start), v});
  });
}

/// What each of the two graphs keeps of the parent, where `with_copy(edge)` gives an edge as each would have it.
template <std::invocable<edge> WithCopy>
auto retained_edges(const correlated_er& model, random_engine& engine, WithCopy with_copy) {
  // Only the parent edges that some graph keeps are drawn. Of those, a share s / (2 - s) is in both.
  const double s = model.retention;
  const double both = s / (2 - s);
  const double first_has = 1 / (2 - s);
  std::array<std::vector<typename std::invoke_result_t<WithCopy, edge>::value_type>, 2> lists;
  for_each_random_edge(model.vertices, model.edge_probability * (s * (2 - s)), engine, [&](edge e) {
    const double draw = uniform_unit(engine);
    const auto [own, copy] = with_copy(e);
    if (draw < first_has) lists[0].push_back(own);
    if (draw < both || draw >= first_has) lists[1].push_back(copy);
  });
  return lists;
}

}  // namespace detail

/// A sample of G(n, p). Complexity: O(n + m).
template <buildable_graph G = compact_graph>
G sample_erdos_renyi(std::size_t vertices, double edge_probability, std::uint64_t seed = 0) {
  auto engine = detail::make_engine(seed);
  std::vector<edge> edges;
  detail::for_each_random_edge(vertices, edge_probability, engine, [&](edge e) { edges.push_back(e); });
  return from_compact<G>({vertices, edges});
}

/// A sample of the structured distribution. One seed gives the same pair on every platform.
///
/// Complexity: O(n + m).
/// \throws std::invalid_argument if a parameter is out of range, or the pair would not fit in memory.
template <buildable_graph G = compact_graph>
graph_pair<G> sample_correlated(const correlated_er& model, std::uint64_t seed = 0) {
  detail::require_samplable(model);
  auto engine = detail::make_engine(seed);
  const auto image = detail::random_permutation(model.vertices, engine);
  compact_graph first;
  compact_graph second;
  const auto draw_both = [&](auto with_copy, auto build) {
    const auto lists = detail::retained_edges(model, engine, with_copy);
    detail::parallel_invoke([&] { first = build(lists[0], false); }, [&] { second = build(lists[1], true); });
  };
  if (model.arcs.properties() == arc_properties{}) {
    draw_both([&](edge e) { return std::array{e, edge{image[e.u], image[e.v]}}; },
              [&](const std::vector<edge>& edges, bool /*second*/) { return compact_graph(model.vertices, edges); });
  } else {
    detail::arc_sampler sampler(model.arcs, seed);
    const auto with_copy = [&](edge e) {
      const auto [own, copy] = sampler.draw(e);
      return std::array{own, arc{image[copy.from], image[copy.to], copy.weight, copy.layer}};
    };
    draw_both(with_copy,
              [&](const std::vector<arc>& arcs, bool copy) { return sampler.build(model.vertices, arcs, copy); });
  }
  return {from_compact<G>(std::move(first)), from_compact<G>(std::move(second)),
          matching::from_partners(image, model.vertices)};
}

/// A sample of the null distribution: two independent graphs of the same density, and an empty truth.
template <buildable_graph G = compact_graph>
graph_pair<G> sample_null(const correlated_er& model, std::uint64_t seed = 0) {
  detail::require_samplable(model);
  const auto draw = [&](bool second) {
    const std::uint64_t own = detail::mix(seed, second ? 2 : 1);
    return from_compact<G>(
        detail::annotated(sample_erdos_renyi(model.vertices, model.density(), own), model.arcs, own, second));
  };
  return {draw(false), draw(true), matching(model.vertices, model.vertices)};
}

}  // namespace swanmatch
