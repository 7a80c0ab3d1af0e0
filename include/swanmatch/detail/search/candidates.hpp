#pragma once
/// \file
/// The partners that a vertex's matched neighbours vote for.

#include <algorithm>
#include <cstdint>
#include <span>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/search/alignment.hpp>
#include <vector>

namespace swanmatch::detail {

/// A possible partner, with all of its witnesses.
struct candidate {
  vertex b = unmatched;
  tally witnesses{};
  float rank = 0;
  float log_factor = 0;  ///< Of the terms on single pairs, for the rank.
};

/// Scratch space for one thread.
///
/// Each matched neighbour votes for the neighbours of its partner, the lightest first, within a budget
/// that is proportional to the degree. The hubs that are left only confirm the shortlist. So a vertex
/// costs about its own degree, however large its neighbours are. Only one that is weakly held and misses an
/// edge hears hubs too, since it may be known by nothing but the set of them.
class candidate_finder {
 public:
  /// The best `most` partners for `a`, other than its present one, in no order. They have at most `slack`
  /// less weight than the best, or than the present one. `salt` breaks ties.
  std::span<const candidate> find(const alignment& state, vertex a, std::size_t most, float slack, std::uint64_t salt) {
    votes_.resize(state.problem().size(1));
    hub_slot_.resize(votes_.size(), unmatched);
    if (state.model().edges.matrices() != nullptr) return find_by_rows(state, a, most, slack, salt);
    // Many voters agree on a shortlist without their rarer marks, which are then read for that list alone.
    const bool quick = state.model().edges.arcs() != nullptr && state.matched_neighbors(0, a) > many_voters;
    const std::size_t unheard = collect_votes(state, a, quick, salt);
    const bool partial = unheard > 0 || quick;
    shortlist(state, a, partial ? 3 * most : most, quick ? 2 * slack : slack, salt);
    if (quick) {
      for (candidate& entry : candidates_) entry.witnesses = state.count_witnesses(a, entry.b);
    } else if (unheard > 0) {
      confirm_by_hubs(state, a, unheard);
    }
    if (!partial) return candidates_;
    for (candidate& entry : candidates_) entry.rank = rank(state, a, entry, salt);
    keep_best(candidates_, most);
    return candidates_;
  }

 private:
  static constexpr std::size_t cached_size = 1U << 16U;
  static constexpr std::size_t base_budget = 32;
  static constexpr std::size_t window_per_neighbor = 20;
  static constexpr std::size_t budget_per_neighbor = 48;
  static constexpr std::size_t budget_in_doubt = 4096;
  static constexpr std::size_t many_voters = 12;
  static constexpr std::size_t most_rows = 256;

  /// Whether a vertex has few witnesses and misses an edge, in graphs that seldom do.
  static bool in_doubt(const alignment& state, vertex a) {
    const std::size_t voters = state.matched_neighbors(0, a);
    return voters > 1 && state.support(a).count < std::min<std::size_t>(voters, 3) &&
           std::ranges::max(state.model().noise.rates().keep) > 0.75;
  }

  void vote(vertex b, float weight) {
    touched_[touched_count_] = b;
    touched_count_ += static_cast<std::size_t>(votes_[b].count == 0);
    votes_[b].add(weight);
  }

  /// Asks for all the counters at once, since a vote has to wait for its own.
  void prefetch_votes(const alignment& state, vertex a) const {
    for (const vertex w : state.graph(0).neighbors(a)) {
      if (state.map()[w] == unmatched || state.graph(1).degree(state.map()[w]) > budget_per_neighbor) continue;
      for (const vertex b : state.graph(1).neighbors(state.map()[w])) __builtin_prefetch(&votes_[b], 1);
    }
  }

  /// Returns how many of the first neighbours of `a` have not voted.
  std::size_t collect_votes(const alignment& state, vertex a, bool quick, std::uint64_t salt) {
    const compact_graph& second = state.graph(1);
    const edge_evidence& edges = state.model().edges;
    const auto around = state.graph(0).neighbors(a);
    std::size_t budget = base_budget + budget_per_neighbor * around.size();
    if (in_doubt(state, a)) budget += budget_in_doubt;
    touched_.resize(std::max(touched_.size(), budget + state.model().vertices.suggested().row(a).size() + 2));
    touched_count_ = 0;
    for (const vertex w : around) {
      if (state.map()[w] == unmatched) continue;
      __builtin_prefetch(second.neighbors(state.map()[w]).data());
      __builtin_prefetch(second.neighbors(state.map()[w]).data() + second.degree(state.map()[w]));
      __builtin_prefetch(&state.weight(w));
    }
    if (votes_.size() > cached_size) prefetch_votes(state, a);
    for (std::size_t k = around.size(); k-- > 0;) {
      const vertex w = around[k];
      const vertex y = state.map()[w];
      if (y == unmatched) continue;
      if (second.degree(y) > budget) {
        const std::size_t width = std::min(budget, window_per_neighbor * around.size());
        if (touched_count_ < width) touch_window(state, a, w, width, salt);
        return k + 1;
      }
      budget -= second.degree(y);
      const float weight = state.weight(w);
      if (edges.empty()) {
        for (const vertex b : second.neighbors(y)) vote(b, weight);
        continue;
      }
      const half_edge e{w, state.graph(0).slot(w, a)};
      for (std::size_t slot = second.first_slot(y); slot < second.first_slot(y + 1); ++slot) {
        vote(second.slot_target(slot),
             weight + (quick ? edges.arcs()->quick_log_factor(e.slot, slot) : edges.log_factor(e, {y, slot})));
      }
    }
    return 0;
  }

  /// Where every two vertices are joined, the neighbours with the strongest entries vote, each with a whole row. Those
  /// who are left confirm the shortlist.
  std::span<const candidate> find_by_rows(const alignment& state, vertex a, std::size_t most, float slack,
                                          std::uint64_t salt) {
    const matrix_evidence& matrices = *state.model().edges.matrices();
    voters_.clear();
    for (vertex w = 0; w < state.problem().size(0); ++w) {
      if (w == a || state.map()[w] == unmatched) continue;
      float strength = 0;
      for (const auto& link : matrices.links())
        strength += std::abs(link.log_ratio.coupling * matrices.flat(0, link.channel[0]).entries(a)[w]);
      voters_.push_back({.b = w, .rank = strength});
    }
    keep_best(voters_, most_rows);
    row_.assign(strip_count(state.problem().size(1)), lanes{});
    for (const candidate& voter : voters_) matrices.add_to_row(a, voter.b, state.map()[voter.b], row_);
    const auto votes = scalars(std::span(row_)).first(state.problem().size(1));
    const float bar = (state.map()[a] == unmatched ? std::ranges::max(votes) : votes[state.map()[a]]) - slack;
    candidates_.clear();
    for (vertex b = 0; b < votes.size(); ++b) {
      if (votes[b] < bar || b == state.map()[a] || !state.model().vertices.allows(a, b)) continue;
      candidates_.push_back({.b = b, .rank = votes[b] + static_cast<float>(to_unit(mix(salt + a, b)))});
    }
    keep_best(candidates_, most);
    for (candidate& entry : candidates_) entry.witnesses = state.count_witnesses(a, entry.b);
    return candidates_;
  }

  /// Enters a vertex without a vote.
  void touch(vertex b, std::uint32_t flag = entered) {
    if (votes_[b].count == 0) touched_[touched_count_++] = b;
    votes_[b].count |= flag;
  }

  /// Enters the neighbours of a hub's partner that rank by degree about where `a` does at the hub.
  void touch_window(const alignment& state, vertex a, vertex hub, std::size_t width, std::uint64_t salt) {
    const auto row = state.graph(1).neighbors(state.map()[hub]);
    const std::size_t place = state.graph(0).slot(hub, a) - state.graph(0).first_slot(hub);
    const std::size_t centre = place * row.size() / state.graph(0).degree(hub) + mix(salt, a) % (2 * width + 1);
    const std::size_t start = std::min(centre - std::min(centre, width + width / 2), row.size() - width);
    for (const vertex b : row.subspan(start, width)) touch(b);
  }

  /// The weight of the witnesses, less some of the excess of the present owner, who would have to move.
  static float rank(const alignment& state, vertex a, const candidate& entry, std::uint64_t salt) {
    const vertex owner = state.map().preimage(entry.b);
    const float held = owner == unmatched ? 0 : state.support(owner).weight;
    const float tie = static_cast<float>(to_unit(mix(salt + a, entry.b))) + (owner == unmatched ? 1.0F : 0.0F);
    return entry.witnesses.weight - 0.5F * std::max(0.0F, held - entry.witnesses.weight) + 0.5F * tie +
           entry.log_factor;
  }

  void shortlist(const alignment& state, vertex a, std::size_t most, float slack, std::uint64_t salt) {
    const vertex present = state.map()[a];
    const vertex_evidence& known = state.model().vertices;
    for (const scored_pair& pair : known.suggested().row(a)) touch(pair.b, suggested);
    if (known.seeds[a] != unmatched) touch(known.seeds[a], suggested);
    const std::span touched(touched_.data(), touched_count_);
    float bar = present == unmatched ? 0 : votes_[present].weight;
    if (present == unmatched) {
      for (const vertex b : touched) {
        if (state.map().preimage(b) == unmatched) bar = std::max(bar, votes_[b].weight);
      }
    }
    // A partner that is not suggested gains only so much by the terms on single pairs.
    const double own = present == unmatched ? 0 : known.log_factor(a, present);
    const auto hopeless = static_cast<float>(bar - slack - std::max(0.0, known.ceiling() - std::max(own, 0.0)));
    candidates_.clear();
    for (const vertex b : touched) {
      const tally votes = std::exchange(votes_[b], {});
      if (b == present || (votes.weight < hopeless && (votes.count & suggested) == 0)) continue;
      const double factor = known.log_factor(a, b);
      if (factor < forbidden / 2 || votes.weight + std::max(factor - std::min(own, 0.0), 0.0) < bar - slack) continue;
      candidate entry{b, {votes.weight, votes.count & ~(entered | suggested)}, 0, static_cast<float>(factor)};
      entry.rank = rank(state, a, entry, salt);
      candidates_.push_back(entry);
    }
    keep_best(candidates_, most);
  }

  static void keep_best(std::vector<candidate>& list, std::size_t most) {
    if (list.size() <= most) return;
    std::ranges::nth_element(list, list.begin() + static_cast<std::ptrdiff_t>(most), std::greater{}, &candidate::rank);
    list.resize(most);
  }

  void confirm_by_hubs(const alignment& state, vertex a, std::size_t unheard) {
    const auto hubs = state.graph(0).neighbors(a).first(unheard);
    const edge_evidence& edges = state.model().edges;
    vertex last = 0;
    for (vertex k = 0; k < hubs.size(); ++k) {
      const vertex y = state.map()[hubs[k]];
      if (y == unmatched) continue;
      hub_slot_[y] = k;
      last = std::max(last, y);
    }
    for (candidate& entry : candidates_) {
      std::size_t slot = state.graph(1).first_slot(entry.b);
      for (const vertex y : state.graph(1).neighbors(entry.b)) {
        if (y > last) break;
        if (const vertex k = hub_slot_[y]; k != unmatched) {
          entry.witnesses.add(state.weight(hubs[k]) +
                              edges.log_factor({a, state.graph(0).first_slot(a) + k}, {entry.b, slot}));
        }
        ++slot;
      }
    }
    for (const vertex hub : hubs) {
      if (state.map()[hub] != unmatched) hub_slot_[state.map()[hub]] = unmatched;
    }
  }

  static constexpr std::uint32_t entered = 1U << 31U;  // This and the next are flags in a count of votes.
  static constexpr std::uint32_t suggested = 1U << 30U;
  std::vector<tally> votes_;
  std::vector<vertex> hub_slot_;
  std::vector<vertex> touched_;
  std::size_t touched_count_ = 0;
  std::vector<candidate> candidates_;
  std::vector<candidate> voters_;
  std::vector<lanes> row_;
};

}  // namespace swanmatch::detail
