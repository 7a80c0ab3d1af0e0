#pragma once
/// \file
/// Spreading a partial matching through the graphs by the likelihood of witnesses.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <swanmatch/detail/search/candidates.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch::detail {

/// Percolation with second thoughts. In each round every vertex whose surroundings changed names its best
/// partner, taken or not. It gets that partner if the lead is clear and it outbids the owner. The lead
/// that is demanded falls whenever the rounds run dry, so the safest pairs come first.
class growth {
 public:
  growth(alignment& state, const run_monitor& monitor)
      : state_(state), monitor_(monitor), pending_(state.problem().size(0), 1) {}

  void run() {
    for (const double lead : leads) {
      std::size_t largest = state_.map().size();
      for (int idle = 0; idle < patience && !monitor_.interrupted();) {
        if (round(lead) == 0) break;
        idle = state_.map().size() > largest ? 0 : idle + 1;
        largest = std::max(largest, state_.map().size());
      }
      for (const vertex a : hesitant_) pending_[a] = 1;
      hesitant_.clear();
    }
  }

 private:
  static constexpr int patience = 4;
  static constexpr std::array leads{8.0, 4.0, 1.5};  // In log odds: about a witness, half of one, and a clear majority.
  static constexpr std::size_t most_candidates = 6;
  static constexpr float extra_slack = 4;  // For the degrees, which the votes do not see.
  static constexpr double hopeless = -12;  // Log odds that no later witness will make up for.
  static constexpr double refit_growth = 1.25;

  /// The rates of the part that is matched flatter it, since it was chosen for its common edges.
  void refit() {
    const std::size_t size = state_.map().size();
    if (fitted_size_ > 0 && static_cast<double>(size) < refit_growth * static_cast<double>(fitted_size_)) return;
    fitted_size_ = std::max<std::size_t>(size, 1);
    noise_model noise = state_.model().noise;
    noise_rates rates = state_.measured_rates();
    const noise_rates ceiling = noise.guess(noise_model::first_retention);
    for (const std::size_t side : {0U, 1U}) rates.keep[side] = std::min(rates.keep[side], ceiling.keep[side]);
    noise.set_rates(rates);
    const auto free = static_cast<double>(state_.problem().size(1) - size);
    noise.set_log_pair_odds(-std::log(free + 1));
    state_.set_noise(noise);
  }

  /// What `a` asks for. `b` is `unmatched` to give up a pair; the score is 0 if the lead is too small.
  void propose(vertex a, double lead, std::vector<scored_pair>& bids) {
    const tally held = state_.support(a);
    const vertex present = state_.map()[a];
    if (state_.pinned(0, a) || state_.matched_neighbors(0, a) <= (present == unmatched ? 1 : held.count)) return;
    scored_pair best{a, present, std::max(0.0, state_.log_odds(a))};
    double runner_up = 0;
    for (const candidate& entry :
         finders_.local().find(state_, a, most_candidates, static_cast<float>(lead) + extra_slack, rounds_)) {
      const double odds = state_.log_odds(a, entry.b, entry.witnesses);
      const vertex owner = state_.map().preimage(entry.b);
      if (owner != unmatched && odds < state_.log_odds(owner)) continue;
      runner_up = std::max(runner_up, std::min(odds, best.score));
      if (odds > best.score) best = {a, entry.b, odds};
    }
    if (best.b != present) {
      bids.push_back({a, best.b, best.score - runner_up >= lead ? best.score : 0});
    } else if (present != unmatched && state_.log_odds(a) < hopeless) {
      bids.push_back({a, unmatched, 1});
    }
  }

  void free_pair(vertex a) {
    if (a == unmatched || state_.map()[a] == unmatched) return;
    state_.remove(a);
    pending_[a] = 1;
  }

  /// Returns the number of changes.
  std::size_t round(double lead) {
    refit();
    ++rounds_;
    auto bids = parallel_collect<scored_pair>(pending_.size(), 256, [&](std::size_t a, std::vector<scored_pair>& out) {
      if (std::exchange(pending_[a], 0) != 0) propose(static_cast<vertex>(a), lead, out);
    });
    sort_by_score(bids);
    std::size_t changes = 0;
    for (const auto [a, b, odds] : bids) {
      const vertex owner = b == unmatched ? unmatched : state_.map().preimage(b);
      if (odds == 0 || (owner != unmatched &&
                        state_.log_odds(a, b, state_.count_witnesses(a, b)) < state_.log_odds(owner) + lead / 2)) {
        hesitant_.push_back(a);
        continue;
      }
      free_pair(owner);
      state_.remove(a);
      if (b != unmatched) state_.add(a, b);
      for (const vertex w : state_.graph(0).neighbors(a)) pending_[w] = 1;
      ++changes;
    }
    monitor_.report("spreading", share(state_.map().size(), state_.problem().size(0)));
    return changes;
  }

  alignment& state_;
  const run_monitor& monitor_;
  per_thread<candidate_finder> finders_;
  std::vector<std::uint8_t> pending_;
  std::vector<vertex> hesitant_;
  std::size_t fitted_size_ = 0;
  std::uint64_t rounds_ = 0;
};

/// Whether counting witnesses has carried the matching through the graph.
inline bool has_spread(const alignment& state) {
  const compact_graph& g = state.graph(0);
  std::size_t ends = 0;
  for (vertex a = 0; a < g.num_vertices(); ++a) ends += state.map()[a] == unmatched ? 0 : g.degree(a);
  return static_cast<double>(ends) > static_cast<double>(g.num_edges());  // Half of the ends.
}

/// Pairs the single neighbours of each pair's two vertices in order of degree, and so on outwards. Every
/// pair that this makes has a witness. Complexity: O(m log d).
inline void extend_by_degree(alignment& state) {
  auto queue = state.map().pairs();
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto [a, b] = queue[next];
    if (state.matched_neighbors(0, a) == state.graph(0).degree(a)) continue;
    const auto others = state.graph(1).neighbors(b);
    auto other = others.rbegin();
    for (const vertex w : state.graph(0).neighbors(a) | std::views::reverse) {
      if (state.map()[w] != unmatched) continue;
      other = std::find_if(other, others.rend(), [&](vertex y) { return state.map().preimage(y) == unmatched; });
      if (other == others.rend()) break;
      state.assign(w, *other);
      if (state.map()[w] != unmatched) queue.push_back({w, *other});
    }
  }
}

}  // namespace swanmatch::detail
