#pragma once
/// \file
/// The rules by which a search places the vertices of its patterns, as one trie for a whole family.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/patterns/canonical.hpp>
#include <swanmatch/patterns/detail/copies/search_order.hpp>
#include <swanmatch/patterns/pattern.hpp>
#include <vector>

namespace swanmatch::detail {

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
    order_planner planner(static_cast<double>(host.num_vertices()), edge_density(host));
    for (std::size_t k = 0; k < patterns.size(); ++k) orders[k] = planner.plan(patterns[k]);
    parallel_for(patterns.size(), 8, [&](std::size_t k) {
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

}  // namespace swanmatch::detail
