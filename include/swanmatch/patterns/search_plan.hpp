#pragma once
/// \file
/// The order in which a search places the vertices of its patterns, as one trie for a whole family.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <swanmatch/detail/require.hpp>
#include <swanmatch/patterns/canonical.hpp>
#include <tuple>
#include <vector>

namespace swanmatch {

/// The most vertices that a pattern may have.
inline constexpr std::size_t max_pattern_vertices = 64;

/// A range of graphs.
template <class Family>
concept graph_range = std::ranges::input_range<Family> && graph<std::ranges::range_value_t<Family>>;

namespace detail {

/// A set of a pattern's vertices, or of places in its order.
using small_set = std::uint64_t;

constexpr small_set singleton(std::size_t k) { return small_set{1} << k; }
constexpr bool contains(small_set set, std::size_t k) { return (set & singleton(k)) != 0; }

inline void require_pattern(const compact_graph& pattern) {
  require(pattern.num_vertices() >= 1 && pattern.num_vertices() <= max_pattern_vertices, "a pattern has from 1 to ",
          max_pattern_vertices, " vertices, not ", pattern.num_vertices());
}

template <graph_range Family>
std::vector<compact_graph> to_patterns(Family&& family) {
  std::vector<compact_graph> patterns;
  for (const auto& pattern : family) require_pattern(patterns.emplace_back(to_compact(pattern)));
  return patterns;
}

inline std::vector<small_set> neighbor_sets(const compact_graph& pattern) {
  std::vector<small_set> rows(pattern.num_vertices());
  for (std::size_t v = 0; v < rows.size(); ++v) {
    for (const vertex w : pattern.neighbors(v)) rows[v] |= singleton(w);
  }
  return rows;
}

/// The share of the pairs of vertices that are edges.
inline double edge_share(const compact_graph& g) {
  const auto n = static_cast<double>(g.num_vertices());
  return n > 1 ? 2 * static_cast<double>(g.num_edges()) / (n * (n - 1)) : 0;
}

/// An order of the pattern's vertices that keeps low the expected number of candidates tried in G(n, p). That
/// number depends only on the sets placed so far, so this is a beam search over sets.
inline std::vector<vertex> cheap_order(const compact_graph& pattern, double n, double p) {
  struct prefix {
    double rank;  // The cost with a guess at the next two steps.
    double cost;
    double copies;
    small_set placed;
    std::size_t from;
    vertex last;
  };
  constexpr std::size_t beam = 128;
  const auto rows = neighbor_sets(pattern);
  const double degree = std::max(n * p, 2.0);
  p = std::min(degree / n, 0.9);
  std::vector<double> growth{n};  // By the number of placed neighbours.
  while (growth.size() <= rows.size()) growth.push_back(growth.back() * p);
  std::vector<std::vector<prefix>> layers{{prefix{0, 0, 1, 0, 0, 0}}};
  while (layers.size() <= rows.size()) {
    std::vector<prefix> next;
    for (std::size_t k = 0; k < layers.back().size(); ++k) {
      const prefix& old = layers.back()[k];
      for (vertex v = 0; v < rows.size(); ++v) {
        if (contains(old.placed, v)) continue;
        const auto links = static_cast<std::size_t>(std::popcount(rows[v] & old.placed));
        const double cost = old.cost + old.copies * (links == 0 ? n : degree);
        const double copies = old.copies * growth[links];
        next.push_back({cost + copies * degree * degree, cost, copies, old.placed | singleton(v), k, v});
      }
    }
    std::ranges::sort(next, {}, [](const prefix& x) { return std::tie(x.rank, x.from, x.last); });
    auto& kept = layers.emplace_back();
    for (const prefix& x : next) {
      if (kept.size() == beam) break;
      if (std::ranges::find(kept, x.placed, &prefix::placed) == kept.end()) kept.push_back(x);
    }
  }
  std::vector<vertex> order(rows.size());
  for (std::size_t k = rows.size(), at = 0; k > 0; at = layers[k--][at].from) order[k - 1] = layers[k][at].last;
  return order;
}

/// What the image of the next vertex must satisfy. A *place* is an index into the order.
struct placement_rule {
  std::optional<std::size_t> parent{};  // It is a neighbour of the image at this place,
  small_set also_adjacent = 0;          // and of those at these,
  std::optional<std::size_t> above{};   // and exceeds the image at this one.
  std::size_t twins = 1;                // So many interchangeable last vertices obey this rule.
  friend bool operator==(const placement_rule&, const placement_rule&) = default;
};

/// One rule for each vertex of `order`. The `above` conditions follow a chain of stabilisers, so that of the aut(H)
/// embeddings onto one copy exactly one obeys them (Grochow and Kellis 2007).
inline std::vector<placement_rule> placement_rules(const compact_graph& pattern, std::span<const vertex> order) {
  std::vector<placement_rule> rules(order.size());
  bool symmetric = true;
  for (std::size_t k = 0; k < order.size(); ++k) {
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      if (!pattern.has_edge(order[earlier], order[k])) continue;
      if (const auto previous = rules[k].parent) rules[k].also_adjacent |= singleton(*previous);
      rules[k].parent = earlier;
    }
    if (!symmetric) continue;
    const auto stabiliser = canonical_search(pattern).run(order.first(k));
    symmetric = !stabiliser.generators.empty();
    for (std::size_t later = k + 1; later < order.size(); ++later) {
      if (stabiliser.orbit[order[later]] == stabiliser.orbit[order[k]]) rules[later].above = k;
    }
  }
  return rules;
}

/// Merges the last rules while they place twins in rising order, which a binomial coefficient counts.
inline void merge_twins(std::vector<placement_rule>& rules) {
  while (rules.size() > 2) {
    const placement_rule last = rules.back();
    placement_rule& before = rules[rules.size() - 2];
    if (last.parent != before.parent || last.also_adjacent != before.also_adjacent) return;
    if (last.above != rules.size() - 2) return;
    before.twins += last.twins;
    rules.pop_back();
  }
}

/// The rules of a family. Patterns whose rules begin alike share those steps, and so the partial copies.
struct search_plan {
  struct step {
    placement_rule rule{};
    std::size_t least_degree = max_pattern_vertices;
    bool marks = false;  // Whether a later step has this one in `also_adjacent`.
    std::vector<std::size_t> next{};
    std::vector<std::size_t> finishes{};  // The patterns that are whole after this step.
  };

  std::vector<step> steps{step{}};  // The first places the first vertex of every pattern.
  std::vector<std::vector<vertex>> orders;

  /// With `counting`, the last twins of a pattern are one step.
  search_plan(std::span<const compact_graph> patterns, const compact_graph& host, bool counting)
      : orders(patterns.size()) {
    std::vector<std::vector<placement_rule>> rules(patterns.size());
    const double n = std::max(2.0, static_cast<double>(host.num_vertices()));
    parallel_for(patterns.size(), 8, [&](std::size_t k) {
      orders[k] = cheap_order(patterns[k], n, edge_share(host));
      rules[k] = placement_rules(patterns[k], orders[k]);
      if (counting) merge_twins(rules[k]);
    });
    for (std::size_t k = 0; k < patterns.size(); ++k) insert(k, patterns[k], rules[k]);
  }

 private:
  std::size_t child(std::size_t from, const placement_rule& rule) {
    for (const std::size_t next : steps[from].next) {
      if (steps[next].rule == rule) return next;
    }
    steps[from].next.push_back(steps.size());
    steps.push_back({.rule = rule});
    return steps.size() - 1;
  }

  void insert(std::size_t index, const compact_graph& pattern, std::span<const placement_rule> rules) {
    small_set marked = 0;
    for (const auto& rule : rules) marked |= rule.also_adjacent;
    std::size_t at = 0;
    for (std::size_t k = 0; k < rules.size(); ++k) {
      if (k > 0) at = child(at, rules[k]);
      steps[at].least_degree = std::min(steps[at].least_degree, pattern.degree(orders[index][k]));
      steps[at].marks = steps[at].marks || contains(marked, k);
    }
    steps[at].finishes.push_back(index);
  }
};

}  // namespace detail
}  // namespace swanmatch
