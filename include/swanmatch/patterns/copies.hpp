#pragma once
/// \file
/// Counts and lists of the copies of patterns in a host graph.
///
/// A *copy* of H is a subgraph of the host, not necessarily induced, that is isomorphic to H. An *embedding* is an
/// injective map that carries edges onto edges; each copy has aut(H) of them. A pattern has from 1 to 64 vertices.

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/patterns/detail/copies/checked_arithmetic.hpp>
#include <swanmatch/patterns/detail/copies/copy_search.hpp>
#include <swanmatch/patterns/pattern.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// The options of `count_family_copies`.
struct copy_count_options {
  bool per_vertex = false;  ///< Also count the copies through each vertex of the host.
  run_control control{};
};

/// How often the patterns of a family occur. If the search was stopped, these are lower bounds.
struct copy_counts {
  std::vector<std::uint64_t> copies{};      ///< By pattern.
  std::vector<std::uint64_t> per_vertex{};  ///< By host vertex, summed over the patterns; empty unless asked for.
  stop_reason stopped = stop_reason::converged;
};

/// The options of `list_copies` and `list_family_copies`.
struct copy_list_options {
  std::size_t max_copies = 1'000'000;  ///< If there are more, the list ends here, with `iteration_limit`.
  run_control control{};
};

/// One copy of a pattern.
struct pattern_copy {
  std::size_t pattern = 0;      ///< Its index in the family.
  std::vector<vertex> image{};  ///< Vertex v of the pattern lies on vertex `image[v]` of the host.
  friend auto operator<=>(const pattern_copy&, const pattern_copy&) = default;
};

/// Copies, each once, in an order that is the same at any thread count.
struct copy_list {
  std::vector<pattern_copy> copies{};
  stop_reason stopped = stop_reason::converged;
};

namespace detail {

inline std::size_t roots_per_task(const compact_graph& host) { return 1 + host.num_vertices() / 256; }

/// Adds the copies that take `step.rule.twins` of the vertices `last`.
inline void tally_copies(copy_counts& counts, const search_plan::step& step, std::span<const vertex> placed,
                         std::span<const vertex> last) {
  const std::uint64_t copies = checked_binomial(last.size(), step.rule.twins);
  for (const std::size_t pattern : step.finishes) {
    checked_add(counts.copies[pattern], copies);
    if (counts.per_vertex.empty()) continue;
    const std::uint64_t through_each = checked_binomial(last.size() - 1, step.rule.twins - 1);
    for (const vertex v : placed) checked_add(counts.per_vertex[v], copies);
    for (const vertex v : last) checked_add(counts.per_vertex[v], through_each);
  }
}

inline copy_counts count_planned_copies(const search_plan& plan, const compact_graph& host, bool per_vertex,
                                        const run_monitor& monitor) {
  copy_counts total{std::vector<std::uint64_t>(plan.orders.size()),
                    std::vector<std::uint64_t>(per_vertex ? host.num_vertices() : 0)};
  per_thread<copy_search> searches(copy_search(plan, host, monitor));
  per_thread<copy_counts> parts(total);
  std::atomic<bool> whole = true;
  parallel_for(host.num_vertices(), roots_per_task(host), [&](std::size_t root) {
    copy_counts& part = parts.local();
    const auto tally = [&](const auto& step, auto placed, auto last) {
      tally_copies(part, step, placed, last);
      return true;
    };
    if (whole && !searches.local().from_root(static_cast<vertex>(root), tally)) whole = false;
  });
  parts.for_each([&](const copy_counts& part) {
    for (std::size_t k = 0; k < total.copies.size(); ++k) checked_add(total.copies[k], part.copies[k]);
    for (std::size_t v = 0; v < total.per_vertex.size(); ++v) checked_add(total.per_vertex[v], part.per_vertex[v]);
  });
  if (!whole) total.stopped = monitor.interruption().value_or(stop_reason::cancelled);
  return total;
}

inline pattern_copy make_copy(const search_plan& plan, std::size_t pattern, std::span<const vertex> placed,
                              vertex last) {
  const auto& order = plan.orders[pattern];
  pattern_copy copy{pattern, std::vector<vertex>(order.size(), last)};
  for (std::size_t k = 0; k < placed.size(); ++k) copy.image[order[k]] = placed[k];
  return copy;
}

inline copy_list list_planned_copies(const search_plan& plan, const compact_graph& host, std::size_t max_copies,
                                     std::size_t block, const run_monitor& monitor) {
  per_thread<copy_search> searches(copy_search(plan, host, monitor));
  std::atomic<std::size_t> listed = 0;
  std::atomic<bool> whole = true;
  auto copies = parallel_collect<pattern_copy>(host.num_vertices(), block, [&](std::size_t root, auto& out) {
    const auto append = [&](const auto& step, auto placed, auto last) {
      for (const std::size_t pattern : step.finishes) {
        for (const vertex v : last) {
          if (listed++ >= max_copies) return false;
          out.push_back(make_copy(plan, pattern, placed, v));
        }
      }
      return true;
    };
    if (whole && !searches.local().from_root(static_cast<vertex>(root), append)) whole = false;
  });
  return {std::move(copies),
          whole ? stop_reason::converged : monitor.interruption().value_or(stop_reason::iteration_limit)};
}

inline copy_list list_pattern_copies(std::span<const compact_graph> patterns, const compact_graph& host,
                                     std::size_t max_copies, const run_monitor& monitor) {
  const search_plan plan(patterns, host, false);
  auto list = list_planned_copies(plan, host, max_copies, roots_per_task(host), monitor);
  if (list.stopped != stop_reason::iteration_limit || thread_count() == 1) return list;
  // Which copies made the limit depended on the threads, so one task finds the first ones again.
  list = {};
  return list_planned_copies(plan, host, max_copies, host.num_vertices(), monitor);
}

}  // namespace detail

/// Counts the copies of every pattern of a family in one search, in which patterns share their common beginnings.
///
/// Complexity: the number of partial copies, times the degree; O(n) memory for each thread.
/// \throws std::overflow_error if a count exceeds 2^64 - 1.
/// \throws std::invalid_argument if a pattern is empty or has more than 64 vertices.
template <graph_range Family, graph Host>
[[nodiscard]] copy_counts count_family_copies(Family&& family, const Host& host,
                                              const copy_count_options& options = {}) {
  const detail::run_monitor monitor(options.control);
  const auto patterns = detail::to_patterns(std::forward<Family>(family));
  const auto& g = to_compact(host);
  return detail::with_threads(options.control.threads, [&] {
    return detail::count_planned_copies({patterns, g, true}, g, options.per_vertex, monitor);
  });
}

/// The number of copies of one pattern: X_H(G) of Barak et al.
template <graph Pattern, graph Host>
[[nodiscard]] std::uint64_t count_copies(const Pattern& pattern, const Host& host) {
  return count_family_copies(std::span(&pattern, 1), host).copies.front();
}

/// For each vertex of the host, the number of copies that contain it.
template <graph Pattern, graph Host>
[[nodiscard]] std::vector<std::uint64_t> count_copies_per_vertex(const Pattern& pattern, const Host& host) {
  return count_family_copies(std::span(&pattern, 1), host, {.per_vertex = true}).per_vertex;
}

/// The number of embeddings, which is what Boost's `vf2_subgraph_mono` lists.
/// \throws std::overflow_error if it exceeds 2^64 - 1.
template <graph Pattern, graph Host>
[[nodiscard]] std::uint64_t count_embeddings(const Pattern& pattern, const Host& host) {
  std::uint64_t count = count_copies(pattern, host);
  const auto& h = to_compact(pattern);
  // aut(H) in integers: the product of the orbit sizes along a chain of stabilisers.
  const auto order = detail::identity_permutation(h.num_vertices());
  for (std::size_t k = 0; count > 0 && k < order.size(); ++k) {
    const auto orbit = detail::canonical_search(h).run(std::span(order).first(k)).orbit;
    count = detail::checked_product(count, static_cast<std::uint64_t>(std::ranges::count(orbit, orbit[k])));
  }
  return count;
}

/// Lists the copies of every pattern of a family, with one embedding for each copy.
/// \throws std::invalid_argument if a pattern is empty or has more than 64 vertices.
template <graph_range Family, graph Host>
[[nodiscard]] copy_list list_family_copies(Family&& family, const Host& host, const copy_list_options& options = {}) {
  const detail::run_monitor monitor(options.control);
  const auto patterns = detail::to_patterns(std::forward<Family>(family));
  const auto& g = to_compact(host);
  return detail::with_threads(options.control.threads,
                              [&] { return detail::list_pattern_copies(patterns, g, options.max_copies, monitor); });
}

/// Lists the copies of one pattern.
template <graph Pattern, graph Host>
[[nodiscard]] copy_list list_copies(const Pattern& pattern, const Host& host, const copy_list_options& options = {}) {
  return list_family_copies(std::span(&pattern, 1), host, options);
}

}  // namespace swanmatch
