#pragma once
/// \file
/// A matching that knows what each move would gain: the state of the local search.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <swanmatch/detail/graph/bit_matrix.hpp>
#include <swanmatch/detail/graph/edge_arcs.hpp>
#include <swanmatch/detail/graph/pair_table.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/local_search_options.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// The *move* (u, v) pairs u with v, and gives the former partner of u, if any, to that of v, if any.
///
/// The common edges at each pair are kept up to date, so a move costs only the witnesses of its new pairs, each
/// counted on its side of lower degree, and most moves that lose are refused from the degrees alone. S3 rises with
/// common / (m + induced), so a move raises it if Δcommon exceeds that ratio times Δinduced (Dinkelbach 1967).
/// Where directions are used, all these counts are of arcs.
class overlap_state {
 public:
  /// The graphs and the options must outlive this.
  overlap_state(const compact_graph& a, const compact_graph& b, matching start, const local_search_options& options)
      : a_(&a),
        b_(&b),
        options_(&options),
        arcs_{edge_arcs(a, counts_arcs(a, b, options.directed)), edge_arcs(b, counts_arcs(a, b, options.directed))} {
    require_fits(start, a.num_vertices(), b.num_vertices());
    for (const scored_pair& each : options.bonuses) require_scored_pair(each, a.num_vertices(), b.num_vertices());
    bonuses_ = pair_table(a.num_vertices(), options.bonuses);
    fixed_.resize(a.num_vertices());
    for (const auto [u, v] : matching(a.num_vertices(), b.num_vertices(), options.fixed).pairs()) {
      start.assign(u, v);
      fixed_[u] = true;
    }
    reset(std::move(start));
  }

  void reset(matching map) {
    map_ = std::move(map);
    support_.resize(map_.first_size());
    const auto ends = parallel_sum<std::size_t>(support_.size(), 4096, [&](std::size_t u) {
      support_[u] = witnesses(static_cast<vertex>(u), map_[u]);
      return static_cast<std::size_t>(support_[u]);
    });
    common_ = static_cast<std::int64_t>(ends / 2);
    bonus_ = 0;
    induced_ = 0;
    taken_neighbors_.assign(s3() ? map_.second_size() : 0, 0);
    for (vertex v = 0; v < map_.second_size(); ++v) {
      bonus_ += bonus_of(map_.preimage(v), v);
      if (s3() && map_.preimage(v) != unmatched) count_taken(v, 1);
    }
    if (s3()) induced_ = static_cast<std::int64_t>(edges_among_matched(*b_, map_.preimages(), directed()));
  }

  /// Makes adjacency tests take constant time, if that takes at most 64 MB a graph.
  void index_edges() {
    if (std::max(map_.first_size(), map_.second_size()) > 23'000) return;
    a_bits_ = bit_matrix(*a_);
    b_bits_ = bit_matrix(*b_);
  }

  [[nodiscard]] const compact_graph& first() const { return *a_; }
  [[nodiscard]] const compact_graph& second() const { return *b_; }
  [[nodiscard]] const edge_arcs& arcs(std::size_t side) const { return arcs_[side]; }
  [[nodiscard]] const matching& map() const { return map_; }
  [[nodiscard]] const pair_table& bonuses() const { return bonuses_; }
  [[nodiscard]] std::size_t common_edges() const { return static_cast<std::size_t>(common_); }
  [[nodiscard]] int support(vertex u) const { return u == unmatched ? 0 : support_[u]; }
  [[nodiscard]] bool is_fixed(vertex u) const { return u != unmatched && fixed_[u]; }

  /// Whether no move of u can add anything at u. A swap that gains is then found from its other side.
  [[nodiscard]] bool saturated(vertex u) const {
    if (is_fixed(u)) return true;
    return support_[u] == arcs_[0].degree(u) && bonuses_.empty() && (!s3() || support_[u] == arcs_[1].degree(map_[u]));
  }

  /// Whether only common edges can be gained.
  [[nodiscard]] bool counts_edges_alone() const { return bonuses_.empty() && !s3(); }

  /// A number that rises with the objective.
  [[nodiscard]] double value() const {
    const double gained = static_cast<double>(common_) + bonus_;
    return s3() ? gained / std::max(1.0, static_cast<double>(arcs_[0].total()) + static_cast<double>(induced_))
                : gained;
  }

  /// Whether counting edges shows that no matching is better.
  [[nodiscard]] bool unbeatable() const {
    return bonuses_.empty() && common_edges() == std::min(arcs_[0].total(), arcs_[1].total()) &&
           (!s3() || induced_ == common_);
  }

  [[nodiscard]] bool permits(vertex u, vertex v) const {
    const vertex rival = map_.preimage(v);
    if (rival == u || is_fixed(u) || is_fixed(rival)) return false;
    const auto& allowed = options_->allowed;
    return !allowed || (allowed(u, v) && (rival == unmatched || map_[u] == unmatched || allowed(rival, map_[u])));
  }

  /// The common edges that u would have with v, if no other pair changed.
  [[nodiscard]] int witnesses(vertex u, vertex v) const {
    if (u == unmatched || v == unmatched) return 0;
    if (directed()) return common_arcs(u, v);
    if (a_bits_.empty()) return static_cast<int>(witness_count(*a_, *b_, map_, u, v));
    return a_->degree(u) <= b_->degree(v) ? hits(a_->neighbors(u), map_.partners(), b_bits_.row(v), map_.second_size())
                                          : hits(b_->neighbors(v), map_.preimages(), a_bits_.row(u), map_.first_size());
  }

  /// What the move (u, v) gains, in common edges, if that is above `floor` and the move is permitted.
  [[nodiscard]] std::optional<double> gain_above(vertex u, vertex v, double floor) const {
    const vertex rival = map_.preimage(v);
    const vertex former = map_[u];
    const int room = std::min(arcs_[0].degree(u), arcs_[1].degree(v));
    const int rival_room = std::min(arcs_[0].degree(rival), arcs_[1].degree(former));
    double gain = side_gain(u, v) - support(u) - support(rival);
    if (gain + room + rival_room <= floor || !permits(u, v)) return std::nullopt;
    // An edge between the two pairs was taken off twice, and is no witness.
    const int kept = rival_room > 0 ? common_before_and_after(u, v) : 0;
    const bool u_first = room <= rival_room;
    gain += kept + (u_first ? witnesses(u, v) : witnesses(rival, former));
    if (gain + std::max(room, rival_room) <= floor) return std::nullopt;
    gain += u_first ? witnesses(rival, former) : witnesses(u, v);
    return gain > floor ? std::optional(gain) : std::nullopt;
  }

  void apply(vertex u, vertex v) {
    const vertex rival = map_.preimage(v);
    const vertex former = map_[u];
    if (s3() && rival == unmatched) {
      induced_ += induced_change(former, v);
      count_taken(v, 1);
      if (former != unmatched) count_taken(former, -1);
    }
    unpair(u, former);
    unpair(rival, v);
    pair(u, v);
    pair(rival, former);
  }

 private:
  [[nodiscard]] bool s3() const { return options_->objective == overlap_objective::s3; }

  [[nodiscard]] double bonus_of(vertex u, vertex v) const { return u == unmatched ? 0 : bonuses_.at(u, v); }

  [[nodiscard]] bool directed() const { return arcs_[0].directed(); }

  static bool joined(const compact_graph& g, const bit_matrix& bits, vertex u, vertex v) {
    return bits.empty() ? g.has_edge(u, v) : bit_matrix::test(bits.row(u), v);
  }

  /// How many of `list` have their image in `row`. An unmatched one lands on the row's spare zero.
  static int hits(std::span<const vertex> list, std::span<const vertex> images, std::span<const std::uint64_t> row,
                  std::size_t spare) {
    int count = 0;
    for (const vertex w : list) count += bit_matrix::test(row, std::min<std::size_t>(images[w], spare)) ? 1 : 0;
    return count;
  }

  /// The arcs that the edge from u to w has in common with that from v to x. Both must exist.
  [[nodiscard]] int shared(vertex u, vertex w, vertex v, vertex x) const {
    return edge_arcs::count(arcs_[0].mask(u, w) & arcs_[1].mask(v, x));
  }

  /// What the edge between the two pairs of a swap is worth now, plus what it will be worth.
  [[nodiscard]] int common_before_and_after(vertex u, vertex v) const {
    const vertex rival = map_.preimage(v);
    const vertex former = map_[u];
    if (!joined(*a_, a_bits_, u, rival) || !joined(*b_, b_bits_, v, former)) return 0;
    return shared(u, rival, former, v) + shared(u, rival, v, former);
  }

  /// Calls `visit(w, arcs)` for each witness of (u, v), with the arcs that it makes common.
  template <std::invocable<vertex, int> Visit>
  void for_each_common(vertex u, vertex v, Visit visit) const {
    const auto witness = [&](vertex w) { visit(w, directed() ? shared(u, w, v, map_[w]) : 1); };
    if (a_bits_.empty() || a_->degree(u) > 4 * b_->degree(v)) {
      for_each_witness(*a_, *b_, map_, u, v, witness);
      return;
    }
    for (const vertex w : a_->neighbors(u)) {
      if (map_[w] != unmatched && bit_matrix::test(b_bits_.row(v), map_[w])) witness(w);
    }
  }

  /// Out of line, so that the count of edges stays small enough to inline.
  [[nodiscard, gnu::noinline]] int common_arcs(vertex u, vertex v) const {
    int count = 0;
    for_each_common(u, v, [&](vertex, int arcs) { count += arcs; });
    return count;
  }

  /// The change in induced edges when the free vertex v is taken and `former` is freed.
  [[nodiscard]] int induced_change(vertex former, vertex v) const {
    if (former == unmatched) return taken_neighbors_[v];
    const int between = joined(*b_, b_bits_, v, former) ? edge_arcs::count(arcs_[1].mask(v, former)) : 0;
    return taken_neighbors_[v] - taken_neighbors_[former] - between;
  }

  /// What a move gains besides common edges.
  [[nodiscard]] double side_gain(vertex u, vertex v) const {
    const vertex rival = map_.preimage(v);
    const vertex former = map_[u];
    const double bonus =
        bonuses_.empty() ? 0 : bonus_of(u, v) + bonus_of(rival, former) - bonus_of(u, former) - bonus_of(rival, v);
    return s3() && rival == unmatched ? bonus - (value() * induced_change(former, v)) : bonus;
  }

  void count_taken(vertex v, int change) {
    std::size_t slot = b_->first_slot(v);
    for (const vertex x : b_->neighbors(v)) taken_neighbors_[x] += change * edge_arcs::count(arcs_[1].mask(slot++));
  }

  /// Adds the common edges and the bonus of the pair (u, v) to the totals, or takes them off.
  void account(vertex u, vertex v, int sign) {
    bonus_ += sign * bonus_of(u, v);
    for_each_common(u, v, [&](vertex w, int arcs) {
      support_[w] += sign * arcs;
      support_[u] += sign * arcs;
      common_ += sign * arcs;
    });
  }

  void unpair(vertex u, vertex v) {
    if (u == unmatched || v == unmatched) return;
    account(u, v, -1);
    map_.remove(u);
  }

  void pair(vertex u, vertex v) {
    if (u == unmatched || v == unmatched) return;
    map_.try_add(u, v);
    account(u, v, 1);
  }

  const compact_graph* a_;
  const compact_graph* b_;
  const local_search_options* options_;
  std::array<edge_arcs, 2> arcs_;
  pair_table bonuses_;
  bit_matrix a_bits_;
  bit_matrix b_bits_;
  matching map_;
  std::vector<bool> fixed_;
  std::vector<int> support_;          ///< The common edges at each vertex of the first graph.
  std::vector<int> taken_neighbors_;  ///< For S3: the matched neighbours of each vertex of the second.
  std::int64_t common_ = 0;
  std::int64_t induced_ = 0;
  double bonus_ = 0;
};

}  // namespace swanmatch::detail
