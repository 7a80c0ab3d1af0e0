#pragma once
/// \file
/// Local search on the posterior: greedy, annealed, or sampling.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/search/moves.hpp>
#include <vector>

namespace swanmatch::detail {

/// How a vertex picks among its moves.
struct move_rule {
  /// The power of the posterior in the choice *between* partners. Whether to have one is never tempered.
  double beta = 1;
  /// The weight of the squared difference between the roots of a pair's degrees, which tempering spares.
  double degree_pull = 0;
  /// Where a vertex has more than a few witnesses, β is divided by this power of how many times more.
  double redundancy = 0;
  /// If given, the best move is made, provided that it gains this much. Rounding rules out 0.
  std::optional<double> least_gain{};
};

inline constexpr move_rule greedy_rule{.least_gain = 0.05};

/// The gap between the roots of a pair's degrees, whose noise is about the same at every degree.
inline double degree_gap(const alignment& state, vertex a, vertex b) {
  const auto& keep = state.model().noise.rates().keep;
  return std::sqrt(keep[0] * static_cast<double>(state.graph(0).degree(a))) -
         std::sqrt(keep[1] * static_cast<double>(state.graph(1).degree(b)));
}

/// The β of one vertex. In a cluster a wrong partner shares most of its witnesses, so each further one says less.
inline double own_beta(const alignment& state, vertex a, const move_rule& rule) {
  constexpr double few = 4;
  return rule.redundancy == 0
             ? rule.beta
             : rule.beta / std::pow(std::max(1.0, (state.support(a).count + 1) / few), rule.redundancy);
}

/// Whether `rule` might move a vertex, by what earlier searches found.
inline bool may_move(const alignment& state, vertex a, const move_rule& rule) {
  constexpr double firm = 7;   // Log odds at which a move is made less than once in a thousand visits.
  constexpr double drift = 3;  // How far learning may have shifted a gain since it was noted.
  return state.best_gain(a) > (rule.least_gain ? *rule.least_gain - drift : -firm / own_beta(state, a, rule)) ||
         state.log_odds(a) < firm;
}

/// A vertex weighs all its moves at once and draws one. Only *restless* vertices are visited: those that
/// had a real choice at their last visit, or near which something has moved since.
///
/// A batch of vertices chooses in parallel against one state. The moves are then made in order, except
/// those near an earlier move of the batch, so the result does not depend on the threads.
class heat_bath {
 public:
  heat_bath(alignment& state, std::uint64_t seed)
      : state_(state), engine_(make_engine(seed)), restless_(state.problem().size(0)), disturbed_(restless_.size()) {}

  void wake(const move_rule& rule) {
    parallel_for(restless_.size(), 4096, [&](std::size_t a) {
      restless_[a] = static_cast<std::uint8_t>(may_move(state_, static_cast<vertex>(a), rule));
    });
  }

  /// Visits each restless vertex once, and returns the number of moves. If `chances` is given, it gets
  /// the chance of each partner at each visit, `unmatched` among them, and no vertex falls asleep.
  std::size_t sweep(const move_rule& rule, std::vector<scored_pair>* chances = nullptr) {
    std::vector<vertex> order;
    for (vertex a = 0; a < restless_.size(); ++a) {
      if (restless_[a] != 0 && !state_.pinned(0, a)) order.push_back(a);
    }
    shuffle(order, engine_);
    loose_.clear();
    for (vertex b = 0; b < state_.problem().size(1) && !order.empty(); ++b) {
      if (is_loose(state_, b)) loose_.push_back(b);
    }
    const std::size_t batch = order.size() < least_in_parallel ? 1 : std::min(order.size() / batches, largest_batch);
    std::size_t moves = 0;
    for (std::size_t first = 0; first < order.size(); first += batch) {
      moves += visit_batch(std::span(order).subspan(first, std::min(batch, order.size() - first)), rule, chances);
    }
    return moves;
  }

 private:
  static constexpr std::size_t least_in_parallel = 1024;
  static constexpr std::size_t batches = 16;  // With fewer, too many moves of a batch disturb one another.
  static constexpr std::size_t largest_batch = 8192;
  static constexpr double least_log_chance = -9;  // Of a move that is worth listing.
  static constexpr double negligible = -16;       // The same, of one that is worth an exponential.
  static constexpr double at_rest = 0.998;        // The chance of staying from which a vertex falls asleep.
  static constexpr double least_recorded = 1e-3;

  struct visit {
    vertex chosen = unmatched;
    float best_gain = 0;
    bool restless = false;
    std::vector<scored_pair> chances;
  };

  std::size_t visit_batch(std::span<const vertex> batch, const move_rule& rule, std::vector<scored_pair>* chances) {
    const std::uint64_t salt = engine_();
    visits_.resize(std::max(visits_.size(), batch.size()));
    parallel_for(batch.size(), 32,
                 [&](std::size_t k) { choose(batch[k], rule, salt, chances != nullptr, visits_[k]); });
    ++batch_number_;
    for (std::size_t k = 0; k < batch.size(); ++k) {
      restless_[batch[k]] = static_cast<std::uint8_t>(visits_[k].restless || chances != nullptr);
      state_.set_best_gain(batch[k], visits_[k].best_gain);
      if (chances != nullptr) chances->insert(chances->end(), visits_[k].chances.begin(), visits_[k].chances.end());
    }
    std::size_t moves = 0;
    for (std::size_t k = 0; k < batch.size(); ++k) moves += make(batch[k], visits_[k].chosen) ? 1 : 0;
    return moves;
  }

  bool make(vertex a, vertex b) {
    const vertex present = state_.map()[a];
    if (b == present) return false;
    const vertex owner = b == unmatched ? unmatched : state_.map().preimage(b);
    restless_[a] = 1;
    if (disturbed_[a] == batch_number_ || (owner != unmatched && disturbed_[owner] == batch_number_)) return false;
    state_.remove(a);
    state_.remove(owner);
    if (b != unmatched) state_.add(a, b);
    if (owner != unmatched && present != unmatched) state_.add(owner, present);
    for (const vertex moved : {a, owner}) {
      if (moved == unmatched) continue;
      restless_[moved] = 1;
      disturbed_[moved] = batch_number_;
      for (const vertex w : state_.graph(0).neighbors(moved)) {
        disturbed_[w] = batch_number_;
        // One witness more or less seldom moves a vertex that has many.
        const std::size_t witnesses = state_.support(w).count;
        if (mix(batch_number_, w) % (1 + witnesses * witnesses / 16) == 0) restless_[w] = 1;
      }
    }
    return true;
  }

  /// Quadratic near 0 and linear far out, since real degrees have outliers.
  [[nodiscard]] double degree_misfit(vertex a, vertex b) const {
    if (a == unmatched || b == unmatched) return 0;
    const double gap = std::abs(degree_gap(state_, a, b));
    return gap * gap / (1 + 0.1 * gap);
  }

  [[nodiscard]] double log_weight(vertex a, const partner_move& option, const move_rule& rule, double beta) const {
    const vertex present = state_.map()[a];
    const vertex owner = option.b == unmatched ? unmatched : state_.map().preimage(option.b);
    if (option.b == unmatched || (present == unmatched && owner == unmatched)) return option.gain + option.log_copies;
    double weight = beta * option.gain + option.log_copies;
    if (rule.degree_pull > 0 && option.b != present) {
      weight -= rule.degree_pull * (degree_misfit(a, option.b) + degree_misfit(owner, present) -
                                    degree_misfit(a, present) - degree_misfit(owner, option.b));
    }
    return weight;
  }

  void choose(vertex a, const move_rule& rule, std::uint64_t salt, bool record, visit& outcome) {
    const double beta = own_beta(state_, a, rule);
    const double reach = -least_log_chance / beta;
    const auto moves = finders_.local().list(state_, a, reach, loose_, salt);
    outcome.chances.clear();
    outcome.best_gain = static_cast<float>(-reach);
    for (const partner_move& option : moves.subspan(1)) {
      outcome.best_gain = std::max(outcome.best_gain, static_cast<float>(option.gain + option.log_copies));
    }
    if (rule.least_gain) {
      moves[0].gain = *rule.least_gain;
      outcome.chosen = std::ranges::max_element(moves, {}, &partner_move::gain)->b;
      outcome.restless = false;
      return;
    }
    for (partner_move& option : moves) option.gain = log_weight(a, option, rule, beta);
    const double top = std::ranges::max(moves, {}, &partner_move::gain).gain;
    double total = 0;
    for (partner_move& option : moves) {
      option.gain = option.gain < top + negligible ? 0 : std::exp(option.gain - top);
      total += option.gain;
    }
    outcome.restless = moves[0].gain < at_rest * total;
    outcome.chosen = moves[0].b;
    double draw = to_unit(mix(~salt, a)) * total;
    for (const partner_move& option : moves) {
      if (draw >= 0 && draw < option.gain) outcome.chosen = option.b;
      draw -= option.gain;
      if (record && option.gain > least_recorded * total) outcome.chances.push_back({a, option.b, option.gain / total});
    }
  }

  alignment& state_;
  random_engine engine_;
  per_thread<move_finder> finders_;
  std::vector<std::uint8_t> restless_;
  std::vector<std::uint32_t> disturbed_;
  std::vector<vertex> loose_;
  std::vector<visit> visits_;
  std::uint32_t batch_number_ = 0;
};

}  // namespace swanmatch::detail
