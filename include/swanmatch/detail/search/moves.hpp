#pragma once
/// \file
/// The moves of one vertex, and what each does to the posterior.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/search/candidates.hpp>
#include <vector>

namespace swanmatch::detail {

/// A vertex takes partner `b`, or none. The owner of `b` gets the old partner, if there is one.
struct partner_move {
  vertex b = unmatched;
  double gain = 0;        ///< In log posterior.
  double log_copies = 0;  ///< For a move that stands for many like it.
};

/// Whether no witness holds a vertex of the second graph where it is.
inline bool is_loose(const alignment& state, vertex b) {
  const vertex owner = state.map().preimage(b);
  return owner == unmatched || state.support(owner).count == 0;
}

/// Scratch space for one thread.
class move_finder {
 public:
  /// Staying comes first. Moves that lose more than about `reach` may be left out. One of the `loose`
  /// vertices, drawn by `salt`, stands for all the partners that no witness speaks for.
  std::span<partner_move> list(const alignment& state, vertex a, double reach, std::span<const vertex> loose,
                               std::uint64_t salt) {
    const vertex present = state.map()[a];
    moves_.assign(1, {present});
    if (present != unmatched) moves_.push_back({unmatched, -state.log_odds(a)});
    const auto candidates = finder_.find(state, a, most_candidates, static_cast<float>(reach) + 6, salt);
    vertex stranger = loose.empty() || state.support(a).count > 2 ? present : loose[mix(salt, a) % loose.size()];
    if (stranger != present && (!is_loose(state, stranger) || state.count_witnesses(a, stranger).count > 0 ||
                                std::ranges::find(candidates, stranger, &candidate::b) != candidates.end())) {
      stranger = present;
    }
    if (candidates.empty() && stranger == present) return moves_;
    mark_neighbors(state, present, true);
    for (const candidate& entry : candidates) add_move(state, a, entry);
    if (stranger != present) add_stranger(state, a, stranger, loose.size());
    mark_neighbors(state, present, false);
    return moves_;
  }

 private:
  static constexpr std::size_t most_candidates = 8;

  void mark_neighbors(const alignment& state, vertex partner, bool on) {
    if (partner == unmatched || !state.model().edges.empty()) return;
    beside_partner_.resize(state.problem().size(0));
    for (const vertex y : state.graph(1).neighbors(partner)) {
      const vertex w = state.map().preimage(y);
      if (w != unmatched) beside_partner_[w] = on ? state.weight(w) : 0;
    }
  }

  /// The witnesses that `owner` would have with the old partner, whose neighbours are marked.
  [[nodiscard]] tally witnesses_after_swap(const alignment& state, vertex owner, vertex partner) const {
    const bool hub = state.graph(0).degree(owner) > 8 * state.graph(1).degree(partner);
    if (hub || !state.model().edges.empty()) return state.count_witnesses(owner, partner);
    tally found;
    for (const vertex w : state.graph(0).neighbors(owner)) {
      found.weight += beside_partner_[w];
      found.count += static_cast<std::uint32_t>(beside_partner_[w] != 0);
    }
    return found;
  }

  void add_move(const alignment& state, vertex a, candidate entry) {
    const vertex present = state.map()[a];
    const vertex owner = state.map().preimage(entry.b);
    const double before = state.log_odds(a) + (owner == unmatched ? 0 : state.log_odds(owner));
    const bool near_first = owner != unmatched && state.graph(0).has_edge(a, owner);
    const bool swaps = present != unmatched && owner != unmatched;
    const bool near_second =
        present != unmatched && (near_first || !swaps) && state.graph(1).has_edge(present, entry.b);
    if (!swaps) {
      // A vertex that turns single no longer counts as a matched neighbour that fails to be a witness.
      const noise_model& noise = state.model().noise;
      const auto miss = [&](std::size_t side, vertex u, vertex v) {
        return noise.log_miss(side) + state.model().edges.log_miss(side, state.graph(side).slot(u, v));
      };
      const double relief = -(near_first ? miss(0, a, owner) : 0) - (near_second ? miss(1, present, entry.b) : 0);
      moves_.push_back({entry.b, state.log_odds(a, entry.b, entry.witnesses) + relief - before});
      return;
    }
    tally other = witnesses_after_swap(state, owner, present);
    if (near_second) {  // The edge between the two stays common. Both ends count it, but only one its turning.
      entry.witnesses.add(state.weight(owner) + state.edge_factor(a, owner, entry.b, present));
      other.add(state.weight(a) + state.edge_factor(a, owner, present, entry.b));
    }
    moves_.push_back(
        {entry.b, state.log_odds(a, entry.b, entry.witnesses) + state.log_odds(owner, present, other) - before});
  }

  void add_stranger(const alignment& state, vertex a, vertex stranger, std::size_t copies) {
    add_move(state, a, {stranger});
    const vertex present = state.map()[a];
    const vertex owner = state.map().preimage(stranger);
    const bool special =
        state.model().vertices.log_factor(a, stranger) > 0 ||
        (owner != unmatched && present != unmatched && witnesses_after_swap(state, owner, present).count > 0);
    if (!special) moves_.back().log_copies = std::log(static_cast<double>(copies));
  }

  candidate_finder finder_;
  std::vector<partner_move> moves_;
  std::vector<float> beside_partner_;  // What each first-graph vertex weighs as a witness for the old partner.
};

}  // namespace swanmatch::detail
