#pragma once
/// \file
/// Local search on the posterior: greedy, annealed, or sampling.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <swanmatch/detail/random.hpp>
#include <swanmatch/search/ballot.hpp>
#include <vector>

namespace swanmatch::detail {

/// A vertex weighs all its moves at once (stay, turn single, take a single partner, or swap with an
/// owner) and draws one with chance proportional to posterior^β. Only *restless* vertices are visited:
/// those that had a real choice at their last visit, or near which something has moved since.
///
/// A batch of vertices chooses in parallel against one state. The moves are then made in order, except
/// those near an earlier move of the batch, so the result does not depend on the threads.
class heat_bath {
 public:
  static constexpr double greedy = std::numeric_limits<double>::infinity();

  /// \param least_gain what a greedy move must gain. Above 0, so that rounding cannot start a cycle.
  heat_bath(alignment& state, std::uint64_t seed, double least_gain = 0.05)
      : state_(state),
        least_gain_(least_gain),
        engine_(make_engine(seed)),
        restless_(state.problem().size(0), 1),
        disturbed_(restless_.size()) {}

  void wake_all() { std::ranges::fill(restless_, 1); }

  /// Visits each restless vertex once, and returns the number of moves. If `chances` is given, it gets
  /// the chance of each partner at each visit, `unmatched` among them.
  std::size_t sweep(double beta, std::vector<scored_pair>* chances = nullptr) {
    std::vector<vertex> order;
    for (vertex a = 0; a < restless_.size(); ++a) {
      if (restless_[a] != 0 && !state_.pinned(0, a)) order.push_back(a);
    }
    shuffle(order, engine_);
    singles_.clear();
    for (vertex b = 0; b < state_.problem().size(1); ++b) {
      if (state_.map().preimage(b) == unmatched) singles_.push_back(b);
    }
    visits_ += order.size();
    const std::size_t batch = order.size() < 1024 ? 1 : std::min<std::size_t>(order.size() / 16, 8192);
    std::size_t moves = 0;
    for (std::size_t first = 0; first < order.size(); first += batch) {
      moves += visit_batch(std::span(order).subspan(first, std::min(batch, order.size() - first)), beta, chances);
    }
    return moves;
  }

  [[nodiscard]] std::size_t visits() const { return visits_; }

 private:
  struct move {
    vertex b = unmatched;
    double gain = 0;
    bool swaps = false;  ///< The owner of b gets the old partner; otherwise it turns single.
    double log_copies = 0;
  };
  struct scratch {
    ballot votes;
    std::vector<move> moves;
    std::vector<float> beside_partner;  ///< What each first-graph vertex weighs as a witness for the old partner.
  };
  struct visit {
    move chosen;
    bool restless = false;
    std::vector<scored_pair> chances;
  };

  std::size_t visit_batch(std::span<const vertex> batch, double beta, std::vector<scored_pair>* chances) {
    const std::uint64_t salt = engine_();
    outcomes_.resize(std::max(outcomes_.size(), batch.size()));
    parallel_for(batch.size(), 32,
                 [&](std::size_t k) { choose(batch[k], beta, salt, chances != nullptr, outcomes_[k]); });
    ++batch_number_;
    for (std::size_t k = 0; k < batch.size(); ++k) {
      restless_[batch[k]] = static_cast<std::uint8_t>(outcomes_[k].restless || chances != nullptr);
      if (chances != nullptr) chances->insert(chances->end(), outcomes_[k].chances.begin(), outcomes_[k].chances.end());
    }
    std::size_t moves = 0;
    for (std::size_t k = 0; k < batch.size(); ++k) moves += make(batch[k], outcomes_[k].chosen) ? 1 : 0;
    return moves;
  }

  bool make(vertex a, const move& chosen) {
    const vertex present = state_.map()[a];
    if (chosen.b == present || disturbed_[a] == batch_number_) return false;
    const vertex owner = chosen.b == unmatched ? unmatched : state_.map().preimage(chosen.b);
    restless_[a] = 1;
    if (owner != unmatched && disturbed_[owner] == batch_number_) return false;
    state_.remove(a);
    state_.remove(owner);
    if (chosen.b != unmatched) state_.add(a, chosen.b);
    if (chosen.swaps && owner != unmatched) state_.add(owner, present);
    for (const vertex moved : {a, owner}) {
      if (moved == unmatched) continue;
      restless_[moved] = 1;
      disturbed_[moved] = batch_number_;
      for (const vertex w : state_.graph(0).neighbors(moved)) {
        disturbed_[w] = batch_number_;
        // One witness more or less seldom moves a vertex that has many.
        if (mix(batch_number_, w) % (1 + state_.support(w).count / 4) == 0) restless_[w] = 1;
      }
    }
    return true;
  }

  /// The witnesses that `owner` would have with the old partner, whose neighbours are marked.
  tally witnesses_after_swap(vertex owner, vertex partner, const scratch& local) const {
    if (!state_.model().edges.empty()) return state_.count_witnesses(owner, partner);
    tally found;
    for (const vertex w : state_.graph(0).neighbors(owner)) {
      found.weight += local.beside_partner[w];
      found.count += static_cast<std::uint32_t>(local.beside_partner[w] != 0);
    }
    return found;
  }

  void mark_neighbors(vertex partner, bool on, scratch& local) const {
    for (const vertex y : state_.graph(1).neighbors(partner)) {
      const vertex w = state_.map().preimage(y);
      if (w != unmatched) local.beside_partner[w] = on ? state_.weight(w) : 0;
    }
  }

  /// The moves that give `a` the nominee.
  void add_moves(vertex a, nominee entry, scratch& local) const {
    const vertex present = state_.map()[a];
    const vertex owner = state_.map().preimage(entry.b);
    const noise_model& noise = state_.model().noise;
    const double before = state_.log_odds(a) + (owner == unmatched ? 0 : state_.log_odds(owner));
    const bool near_second = present != unmatched && state_.graph(1).has_edge(present, entry.b);
    const bool near_first = owner != unmatched && state_.graph(0).has_edge(a, owner);
    // A vertex that turns single no longer counts as a matched neighbour that fails to be a witness.
    const double relief = -(near_first ? noise.log_miss(0) : 0) - (near_second ? noise.log_miss(1) : 0);
    if (present == unmatched || owner == unmatched) {
      local.moves.push_back({entry.b, state_.log_odds(a, entry.b, entry.witnesses) + relief - before});
      return;
    }
    tally other = witnesses_after_swap(owner, present, local);
    if (near_first && near_second) {  // The edge between the two stays common. Both ends count it, as they did.
      const float factor = state_.edge_factor(a, owner, entry.b, present);
      entry.witnesses.add(state_.weight(owner) + factor);
      other.add(state_.weight(a) + factor);
    }
    const double after = state_.log_odds(a, entry.b, entry.witnesses) + state_.log_odds(owner, present, other);
    local.moves.push_back({entry.b, after - before, true});
  }

  void list_moves(vertex a, double beta, std::uint64_t salt, scratch& local) const {
    const vertex present = state_.map()[a];
    local.beside_partner.resize(restless_.size());
    local.moves.assign(1, {present, 0});
    const double reach = 10.0 / std::min(beta, 1.0);
    const auto nominees = local.votes.nominate(state_, a, 8, static_cast<float>(reach + 6), salt);
    const bool marks = present != unmatched && !nominees.empty();
    if (marks) mark_neighbors(present, true, local);
    for (const nominee& entry : nominees) add_moves(a, entry, local);
    if (marks) mark_neighbors(present, false, local);
    if (present != unmatched) local.moves.push_back({unmatched, -state_.log_odds(a)});
    // One single vertex stands for all those that no witness speaks for.
    if (singles_.empty() || state_.support(a).count > 2) return;
    const vertex stranger = singles_[mix(salt, a) % singles_.size()];
    if (state_.map().preimage(stranger) != unmatched || state_.count_witnesses(a, stranger).count > 0) return;
    if (std::ranges::find(nominees, stranger, &nominee::b) != nominees.end()) return;
    add_moves(a, {stranger}, local);
    if (state_.model().vertices.log_factor(a, stranger) <= 0) {
      local.moves.back().log_copies = std::log(static_cast<double>(singles_.size()));
    }
  }

  void choose(vertex a, double beta, std::uint64_t salt, bool record, visit& outcome) {
    scratch& local = scratch_.local();
    list_moves(a, beta, salt, local);
    auto& moves = local.moves;
    outcome.chances.clear();
    if (beta == greedy) {
      moves[0].gain = least_gain_;
      outcome.chosen = *std::ranges::max_element(moves, {}, &move::gain);
      outcome.restless = false;
      return;
    }
    for (move& option : moves) option.gain = beta * option.gain + option.log_copies;
    const double top = std::ranges::max(moves, {}, &move::gain).gain;
    double total = 0;
    for (move& option : moves) {
      option.gain = option.gain < top - 20 ? 0 : std::exp(option.gain - top);
      total += option.gain;
    }
    outcome.restless = moves[0].gain < 0.998 * total;
    outcome.chosen = moves[0];
    double draw = to_unit(mix(~salt, a)) * total;
    for (const move& option : moves) {
      if (draw >= 0 && draw < option.gain) outcome.chosen = option;
      draw -= option.gain;
      if (record && option.gain > 1e-3 * total) outcome.chances.push_back({a, option.b, option.gain / total});
    }
  }

  alignment& state_;
  double least_gain_;
  random_engine engine_;
  per_thread<scratch> scratch_;
  std::vector<std::uint8_t> restless_;
  std::vector<std::uint32_t> disturbed_;
  std::vector<vertex> singles_;
  std::vector<visit> outcomes_;
  std::uint32_t batch_number_ = 0;
  std::size_t visits_ = 0;
};

}  // namespace swanmatch::detail
