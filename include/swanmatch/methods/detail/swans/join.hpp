#pragma once
/// \file
/// Joins the dense sets of two graphs by canonical form, and weighs each pair of copies.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/methods/detail/swans/dense_sets.hpp>
#include <swanmatch/methods/swan.hpp>
#include <vector>

namespace swanmatch::detail {

/// A set whose subgraph has no symmetry, in the order of its canonical form.
struct rigid_copy {
  std::uint64_t shape = 0;  ///< The hash of the form.
  dense_set set{};
  /// How many edges leave each vertex, in standard deviations above the mean, on the scale of square roots.
  std::array<float, max_swan_vertices> outside{};
};

inline compact_graph induced_by(const compact_graph& g, std::span<const vertex> vertices) {
  std::vector<edge> edges;
  edges.reserve(2 * vertices.size());
  for (vertex j = 0; j < vertices.size(); ++j) {
    for (vertex i = 0; i < j; ++i) {
      if (g.has_edge(vertices[i], vertices[j])) edges.push_back({i, j});
    }
  }
  return {vertices.size(), edges};
}

/// The sets that are rigid, sorted by shape.
inline std::vector<rigid_copy> rigid_copies(const compact_graph& g, std::span<const dense_set> sets) {
  if (sets.empty()) return {};
  const auto root = [](std::size_t degree) { return std::sqrt(static_cast<double>(degree)); };
  const double mean = parallel_sum<double>(g.num_vertices(), 4096, [&](std::size_t v) { return root(g.degree(v)); }) /
                      static_cast<double>(g.num_vertices());
  const double variance = mean_degree(g) - (mean * mean);
  const double scale = variance > 0.01 ? 1 / std::sqrt(variance) : 0;  // Degrees say nothing in a regular graph.
  auto copies = parallel_collect<rigid_copy>(sets.size(), 256, [&](std::size_t k, std::vector<rigid_copy>& out) {
    const dense_set& set = sets[k];
    if (set.excess < 2) return;  // Every cycle, with or without an ear, has a reflection.
    const auto pattern = induced_by(g, set.vertices());
    const auto labelling = canonicalize(pattern);
    if (!labelling.generators.empty()) return;
    rigid_copy copy{.shape = hash_value(labelling.form), .set = set};
    for (std::size_t v = 0; v < set.size; ++v) {
      copy.set.items[labelling.label[v]] = set.items[v];
      copy.outside[labelling.label[v]] =
          static_cast<float>((root(g.degree(set.items[v]) - pattern.degree(v)) - mean) * scale);
    }
    out.push_back(copy);
  });
  std::ranges::sort(copies, {}, [](const rigid_copy& copy) { return std::pair(copy.shape, copy.set.key); });
  return copies;
}

/// A copy in each graph, and the logarithm of the odds that they are one and the same.
struct sighting {
  double log_odds = 0;
  dense_set first{};
  dense_set second{};
  std::size_t first_copies = 0;
  std::size_t second_copies = 0;
};

/// The likeliest sightings, if the retention is s.
///
/// Two copies with v vertices and e edges are one with odds \f$ s^e / (n^v p^e) \f$: the chance that the
/// pattern survives, over its expected number of copies. The edges that leave each vertex multiply these odds
/// by the likelihood ratio of a normal pair with correlation s.
class sighting_list {
 public:
  sighting_list(const compact_graph& b, double retention) : s_(retention) {
    const auto n = static_cast<double>(b.num_vertices());
    per_vertex_ = -std::log(n) - (std::log(1 - (s_ * s_)) / 2);
    per_edge_ = std::log(s_) - std::log(edge_density(b));
  }

  /// Weighs every pair among the copies of one shape.
  void add(std::span<const rigid_copy> first, std::span<const rigid_copy> second) {
    const std::size_t size = first.front().set.size;
    const double rarity =
        (static_cast<double>(size) * (per_vertex_ + per_edge_)) + (first.front().set.excess * per_edge_);
    for (const rigid_copy& x : first) {
      for (const rigid_copy& y : second) {
        double agreement = 0;
        for (std::size_t v = 0; v < size; ++v) {
          const double p = x.outside[v];
          const double q = y.outside[v];
          agreement += (2 * p * q) - (s_ * ((p * p) + (q * q)));
        }
        const double log_odds = rarity + (agreement * s_ / (2 * (1 - (s_ * s_))));
        if (log_odds <= floor_) continue;
        best_.push_back({log_odds, x.set, y.set, first.size(), second.size()});
        if (best_.size() == 2 * capacity) trim();
      }
    }
  }

  /// By falling odds.
  std::span<const sighting> best() {
    trim();
    return best_;
  }

 private:
  static constexpr std::size_t capacity = 1024;

  void trim() {
    sort_by_falling(best_, [](const sighting& seen) { return seen.log_odds; });
    if (best_.size() < capacity) return;
    best_.resize(capacity);
    floor_ = best_.back().log_odds;
  }

  double s_;
  double per_vertex_ = 0;
  double per_edge_ = 0;
  double floor_ = -3;  // Less likely sightings are not worth a try.
  std::vector<sighting> best_;
};

/// Shows each list the shapes that both graphs have, at most `max_copies` times each.
inline void join_copies(std::span<const rigid_copy> first, std::span<const rigid_copy> second, std::size_t max_copies,
                        std::vector<sighting_list>& lists) {
  while (!first.empty()) {
    const std::uint64_t shape = first.front().shape;
    const std::span here(std::ranges::equal_range(first, shape, {}, &rigid_copy::shape));
    const std::span there(std::ranges::equal_range(second, shape, {}, &rigid_copy::shape));
    first = first.subspan(here.size());
    if (there.empty() || std::max(here.size(), there.size()) > max_copies) continue;
    for (sighting_list& list : lists) list.add(here, there);
  }
}

}  // namespace swanmatch::detail
