#pragma once
/// \file
/// Black-swan recovery at finite size: Algorithm 3.4 of Barak et al. over all small dense patterns at once.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <swanmatch/detail/graph/renumbering.hpp>
#include <swanmatch/methods/beyond_chance.hpp>
#include <swanmatch/methods/boosting.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <swanmatch/methods/detail/swans/join.hpp>
#include <vector>

namespace swanmatch {

/// What counts as a swan, and how long to look for one.
struct swan_parameters {
  std::size_t max_vertices = 18;                    ///< The largest swan, from 6 to 24.
  std::size_t beam = 30'000;                        ///< The most subgraphs of one size that a graph may list.
  std::size_t work = 30'000'000;                    ///< About how many edges one step of the listing may look at.
  std::size_t max_copies = 64;                      ///< A pattern with more copies in either graph is not rare.
  std::vector<double> retentions{0.95, 0.85, 0.7};  ///< Swans are weighed under each guess, strictly within (0, 1).
  double min_log_odds = 7;                          ///< Swans this sure give their seeds together.
  std::size_t attempts = 24;                        ///< How many swans are then tried alone.
  boosting_parameters boosting{};
};

/// Finite-size values. The work grows with the edges, and the attempts, each a whole boosting, fall with them.
template <graph A, graph B>
swan_parameters default_swan_parameters(const A& a, const B& b) {
  const auto& first = to_compact(a);
  const auto& second = to_compact(b);
  const auto edges = std::max<std::size_t>({first.num_edges(), second.num_edges(), 1});
  swan_parameters parameters{.boosting = default_boosting_parameters(first, second)};
  parameters.work += 256 * edges;
  parameters.attempts = std::clamp<std::size_t>(500'000 / edges, 2, parameters.attempts);
  return parameters;
}

/// The options of recover_by_swans().
struct swan_options {
  std::optional<swan_parameters> parameters{};  ///< By default, default_swan_parameters().
  std::uint64_t seed = 0;                       ///< Breaks ties.
  run_control control{};
};

namespace detail {

/// Lists ever larger subgraphs, and boosts the seeds of the best swans, until a matching is beyond chance.
class swan_hunt {
 public:
  swan_hunt(const compact_graph& a, const compact_graph& b, const swan_parameters& parameters, std::uint64_t seed,
            const run_monitor& monitor)
      : pair_(renumbered_pair::at_random(a, b, seed)), parameters_(parameters), seed_(seed), monitor_(monitor) {
    for (const double s : parameters.retentions) lists_.emplace_back(b, s);
  }

  swan_result run() {
    if (!search() && !try_flocks(1) && !try_loners()) {
      return no_swans(pair_.first(), pair_.second(), monitor_.interruption().value_or(stop_reason::no_signal));
    }
    result_.map = pair_.original(result_.map);
    result_.seeds = pair_.original(result_.seeds);
    for (black_swan& swan : result_.swans) {
      for (auto& [u, v] : swan.pairs) {
        u = pair_.original(0, u);
        v = pair_.original(1, v);
      }
    }
    return std::move(result_);
  }

 private:
  static constexpr std::size_t max_flock = 64;

  bool search() {
    dense_set_lister lister(pair_.first(), pair_.second(), parameters_.beam, parameters_.work);
    while (lister.size() < parameters_.max_vertices && !monitor_.interrupted()) {
      monitor_.report("swans", share(lister.size(), parameters_.max_vertices));
      lister.grow(monitor_);
      join_copies(rigid_copies(pair_.first(), lister.sets(0)), rigid_copies(pair_.second(), lister.sets(1)),
                  parameters_.max_copies, lists_);
      if (try_flocks(32)) return true;
    }
    return false;
  }

  /// Takes the seeds of a swan, if it has new ones and contradicts none.
  void adopt(const sighting& seen) {
    black_swan swan{.first_copies = seen.first_copies, .second_copies = seen.second_copies};
    std::size_t known = 0;
    for (std::size_t k = 0; k < seen.first.size; ++k) {
      const auto [u, v] = swan.pairs.emplace_back(seen.first.items[k], seen.second.items[k]);
      if (result_.seeds[u] == v) {
        ++known;
      } else if (result_.seeds[u] != unmatched || result_.seeds.preimage(v) != unmatched) {
        return;
      }
    }
    if (known == swan.pairs.size()) return;
    for (const auto [u, v] : swan.pairs) result_.seeds.try_add(u, v);
    swan.shape = {swan.pairs.size(), induced_by(pair_.first(), seen.first.vertices()).edges()};
    result_.swans.push_back(std::move(swan));
  }

  void start_afresh() { result_ = no_swans(pair_.first(), pair_.second(), stop_reason::converged); }

  bool boosts() {
    if (monitor_.interrupted()) return false;
    auto boosted =
        complete_and_fix(pair_.first(), pair_.second(), result_.seeds, parameters_.boosting, seed_, monitor_);
    result_.map = std::move(boosted.map);
    result_.stopped = boosted.stopped;
    return beyond_chance(pair_.first(), pair_.second(), result_.map);
  }

  /// Tries all sure swans together, if they have `least` seeds, and twice as many as at the last try.
  bool try_flocks(std::size_t least) {
    tried_.resize(lists_.size());
    for (std::size_t k = 0; k < lists_.size(); ++k) {
      start_afresh();
      for (const sighting& seen : lists_[k].best()) {
        if (seen.log_odds >= parameters_.min_log_odds && result_.swans.size() < max_flock) adopt(seen);
      }
      if (result_.seeds.size() < std::max(least, 2 * tried_[k])) continue;
      tried_[k] = result_.seeds.size();
      if (boosts()) return true;
    }
    return false;
  }

  /// Tries the best swans of each list in turn, but none that mostly repeats those before it.
  bool try_loners() {
    std::set<vertex_pair> failed;
    std::vector<std::span<const sighting>> queues;
    queues.reserve(lists_.size());
    for (sighting_list& list : lists_) queues.push_back(list.best());
    for (std::size_t attempt = 0; attempt < parameters_.attempts; ++attempt) {
      for (auto& queue = queues[attempt % queues.size()]; !queue.empty(); queue = queue.subspan(1)) {
        start_afresh();
        adopt(queue.front());
        const auto& pairs = result_.swans.front().pairs;
        const auto repeated = std::ranges::count_if(pairs, [&](vertex_pair each) { return failed.contains(each); });
        if (2 * repeated > std::ssize(pairs)) continue;
        if (boosts()) return true;
        failed.insert(pairs.begin(), pairs.end());
        break;
      }
    }
    return false;
  }

  renumbered_pair pair_;
  const swan_parameters& parameters_;
  std::uint64_t seed_;
  const run_monitor& monitor_;
  std::vector<sighting_list> lists_;  // One for each guess at the retention.
  std::vector<std::size_t> tried_;    // The seeds of the last flock of each list.
  swan_result result_;
};

}  // namespace detail

/// Matches two graphs without seeds. It lists the densest small subgraphs of each, joins the rare, rigid ones
/// by canonical form, takes their vertices as seeds and boosts them. Swans whose boosting stays within
/// what chance allows were coincidences; if there are no others, the result is empty, with `no_signal`.
///
/// Complexity: O(max_vertices² · work) time besides the boostings, and O(n + max_vertices · beam) memory.
/// \throws std::invalid_argument if a parameter is out of range.
template <graph A, graph B>
swan_result recover_by_swans(const A& a, const B& b, const swan_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    const auto parameters = options.parameters.value_or(default_swan_parameters(first, second));
    detail::require(parameters.max_vertices >= 6 && parameters.max_vertices <= detail::max_swan_vertices,
                    "a swan has from 6 to ", detail::max_swan_vertices, " vertices, not ", parameters.max_vertices);
    detail::require(!parameters.retentions.empty(), "swans need at least one guess at the retention");
    for (const double s : parameters.retentions) {
      detail::require(s > 0 && s < 1, "a guess at the retention must lie strictly between 0 and 1, not ", s);
    }
    detail::require_valid(parameters.boosting);
    return detail::swan_hunt(first, second, parameters, options.seed, monitor).run();
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
