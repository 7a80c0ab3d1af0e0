#pragma once
/// \file
/// Signed counts of all trees up to a size (Mao, Wu, Xu and Yu 2021), by non-backtracking message passing.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/detail/numeric/eigen.hpp>
#include <swanmatch/patterns/detail/signed_trees/tree_table.hpp>
#include <vector>

namespace swanmatch {

/// The most edges of a tree whose signed count can be asked for.
inline constexpr std::size_t max_signed_tree_edges = 14;

/// The options of `signed_tree_counts`.
struct signed_tree_options {
  std::size_t max_edges = 8;
  std::optional<double> edge_probability{};  ///< The p that is subtracted; by default the graph's own.
};

/// The signed count of one tree.
struct signed_tree_count {
  compact_graph tree{};
  double count = 0;  ///< The sum, over the tree's copies in the complete graph, of the product of A_uv - p.
  double score = 0;  ///< The count over its standard deviation in G(n, p).
};

namespace detail {

/// For a forest F at vertex j, let E_F(j) be the signed sum over the ways to hang its branches on distinct vertices,
/// and m_c(k→j) that sum for branch c at k without using j. With the power sums P_C(j) = Σ_{k~j} Π_{c∈C} m_c(k→j),
/// from which a single branch subtracts p Σ_{k≠j} E_c(k), and with θ = 1 - p, inclusion and exclusion give
///
///     E_F = Σ_{C ∋ last branch} (-θ)^{|C|-1} (|C|-1)! P_C E_{F-C}                       (Newton's identity),
///     m_F(j→i) = E_F(j) - θ Σ_{c∈F} m_c(i→j) m_{F-c}(j→i).
///
/// A branch is stored times -θ, which takes θ out of both lines.
template <std::floating_point Real>
class signed_tree_counter {
 public:
  signed_tree_counter(const tree_table& table, const compact_graph& g, double p)
      : table_(table),
        g_(g),
        p_(static_cast<Real>(p)),
        branches_(table.forests_up_to(table.largest_branch() - 1)),
        messages_(2 * g.num_edges() * branches_),
        totals_(branches_) {
    sort_by_falling(by_degree_, [&](vertex v) { return g.degree(v); });
    std::vector<std::size_t> next(g.num_vertices());
    for (vertex u = 0; u < next.size(); ++u) {
      for (const vertex v : g.neighbors(u)) reverse_.push_back(g.first_slot(v) + next[v]++);
    }
  }

  /// The signed count of each tree of the table. Needs p < 1.
  std::vector<double> counts() {
    for (std::size_t edges = 0; edges < table_.largest_branch(); ++edges) {
      const auto sums = sweep(table_.forests_up_to(edges), edges == 0 ? 0 : table_.forests_up_to(edges - 1));
      std::ranges::transform(sums, totals_.begin(), [](double sum) { return static_cast<Real>(sum); });
    }
    const auto sums = sweep(table_.forests().size(), table_.forests().size());
    std::vector<double> result;
    for (const auto& tree : table_.trees()) result.push_back(sums[tree.forest] / tree.automorphisms);
    return result;
  }

 private:
  static constexpr std::size_t width = 32 / sizeof(Real);  // Vertices of like degree are worked side by side,
  static constexpr std::size_t depth = 4;                  // and so many of their neighbours at a time.
  using column = Eigen::Array<Real, width, 1>;
  using tile = Eigen::Array<Real, width, depth>;

  struct workspace {
    std::vector<tile> incoming;  // By branch.
    std::vector<tile> product;   // By forest, as are the others.
    std::vector<column> power;
    std::vector<column> value;
  };

  /// Returns Σ_j E_F(j) for the first `forests`, and sends the messages of those from `first_sent` on.
  std::vector<double> sweep(std::size_t forests, std::size_t first_sent) {
    const std::size_t block = 64 * (1 + by_degree_.size() / 1024);
    std::vector<std::vector<double>> parts(block_count(by_degree_.size(), block), std::vector<double>(forests));
    parallel_blocks(by_degree_.size(), block, [&](std::size_t begin, std::size_t end) {
      workspace w{std::vector<tile>(std::min(branches_, first_sent)), std::vector<tile>(forests),
                  std::vector<column>(forests), std::vector<column>(forests)};
      for (std::size_t at = begin; at < end; at += width) {
        const auto group = std::span(by_degree_).subspan(at, std::min(width, end - at));
        sum_powers(group, w);
        apply_newton(group.size(), w);
        for (std::size_t f = 0; f < forests; ++f) parts[begin / block][f] += w.value[f].sum();
        if (first_sent < forests) send(group, first_sent, w);
      }
    });
    std::vector<double> sums(forests);
    for (const auto& part : parts) std::ranges::transform(sums, part, sums.begin(), std::plus());
    return sums;
  }

  /// Loads the messages from the neighbours of each vertex, starting at its `first`; 0 where it has no more.
  void gather(std::span<const vertex> group, std::size_t first, workspace& w) const {
    std::ranges::fill(w.incoming, tile::Zero());
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      for (std::size_t k = first; k < std::min(first + depth, g_.degree(group[lane])); ++k) {
        const Real* const row = messages_.data() + (g_.first_slot(group[lane]) + k) * branches_;
        const auto cell = static_cast<Eigen::Index>((k - first) * width + lane);
        for (std::size_t c = 0; c < w.incoming.size(); ++c) w.incoming[c](cell) = row[c];
      }
    }
  }

  void sum_powers(std::span<const vertex> group, workspace& w) const {
    const auto forests = std::span(table_.forests()).first(w.power.size());
    std::ranges::fill(w.power, column::Zero());
    w.product[0] = -1 / (1 - p_);
    for (std::size_t first = 0; first < g_.degree(group.front()); first += depth) {
      gather(group, first, w);
      for (std::size_t f = 1; f < forests.size(); ++f) {
        const auto product = w.product[forests[f].without_last] * w.incoming[forests[f].last];
        w.power[f] += (product.col(0) + product.col(1)) + (product.col(2) + product.col(3));
        if (forests[f].extended) w.product[f] = product;
      }
    }
  }

  void apply_newton(std::size_t used_lanes, workspace& w) const {
    w.value[0].setZero().head(static_cast<Eigen::Index>(used_lanes)).setOnes();
    for (std::size_t f = 1; f < w.value.size(); ++f) {
      const auto& forest = table_.forests()[f];
      if (forest.without_last == 0) w.power[f] -= p_ * (totals_[forest.last] - w.value[forest.last]);
      column sum = column::Zero();
      for (const auto& [part, rest, ways] : forest.blocks)
        sum += static_cast<Real>(ways) * w.power[part] * w.value[rest];
      w.value[f] = sum;
    }
  }

  void send(std::span<const vertex> group, std::size_t first_sent, const workspace& w) {
    for (std::size_t f = first_sent; f < w.value.size(); ++f) {
      const std::span removals = table_.forests()[f].removals;
      for (std::size_t lane = 0; lane < group.size(); ++lane) {
        const Real whole = (p_ - 1) * w.value[f][static_cast<Eigen::Index>(lane)];
        for (std::size_t slot = g_.first_slot(group[lane]); slot < g_.first_slot(group[lane] + 1); ++slot) {
          const Real* const in = messages_.data() + slot * branches_;
          Real* const out = messages_.data() + reverse_[slot] * branches_;
          Real message = whole;
          for (const auto& [branch, rest, ways] : removals) message += static_cast<Real>(ways) * in[branch] * out[rest];
          out[f] = message;
        }
      }
    }
  }

  const tree_table& table_;
  const compact_graph& g_;
  Real p_;
  std::size_t branches_;
  std::vector<Real> messages_;  // By the slot at which they arrive, then by branch.
  std::vector<Real> totals_;    // Σ_k E_c(k), by branch.
  std::vector<vertex> by_degree_ = identity_permutation(g_.num_vertices());
  std::vector<std::size_t> reverse_;
};

/// The standard deviation of a signed count in G(n, p): the copies are orthogonal, each of variance (p(1 - p))^e.
inline double signed_deviation(const tree_table::tree& tree, std::size_t size, double p) {
  double variance = static_cast<double>(size) / tree.automorphisms;
  for (std::size_t k = 1; k <= tree.edges; ++k) variance *= static_cast<double>(size - std::min(size, k)) * p * (1 - p);
  return std::sqrt(variance);
}

/// Each tree's signed count over its standard deviation, or 0 where that is 0.
inline std::vector<double> signed_tree_scores(const tree_table& table, const compact_graph& g, double p) {
  std::vector<double> scores(table.trees().size());
  if (p >= 1) return scores;
  scores = signed_tree_counter<float>(table, g, p).counts();  // Twice as fast, but large degrees overflow it.
  if (!std::isfinite(std::reduce(scores.begin(), scores.end())))
    scores = signed_tree_counter<double>(table, g, p).counts();
  for (std::size_t k = 0; k < scores.size(); ++k) {
    const double deviation = signed_deviation(table.trees()[k], g.num_vertices(), p);
    scores[k] = deviation > 0 ? scores[k] / deviation : 0;
  }
  return scores;
}

inline void require_tree_edges(std::size_t max_edges) {
  require(max_edges >= 1 && max_edges <= max_signed_tree_edges, "signed trees have from 1 to ", max_signed_tree_edges,
          " edges, not ", max_edges);
}

}  // namespace detail

/// The signed count of every tree with from 1 to `max_edges` edges, by rising size.
///
/// Departure: a tree's vertices that are more than two edges apart may coincide, and pairs that are not edges enter
/// by their mean. With p = 0 and no cycle of `max_edges` edges or fewer, the result is the exact number of copies.
///
/// Complexity: O((n + m) t) time for t trees, and O(m √t) memory.
/// \throws std::invalid_argument if `max_edges` is not from 1 to 14, or p is not a probability below 1.
template <graph G>
[[nodiscard]] std::vector<signed_tree_count> signed_tree_counts(const G& g, const signed_tree_options& options = {}) {
  detail::require_tree_edges(options.max_edges);
  const auto& host = to_compact(g);
  const double p = options.edge_probability.value_or(detail::edge_density(host));
  detail::require(p >= 0 && p < 1, "signed counts need an edge probability from 0 to below 1, not ", p);
  const detail::tree_table table(options.max_edges);
  const auto counts = detail::signed_tree_counter<double>(table, host, p).counts();
  std::vector<signed_tree_count> result;
  for (std::size_t k = 0; k < counts.size(); ++k) {
    const double deviation = detail::signed_deviation(table.trees()[k], host.num_vertices(), p);
    result.push_back({table.to_graph(table.trees()[k]), counts[k], deviation > 0 ? counts[k] / deviation : 0});
  }
  return result;
}

}  // namespace swanmatch
