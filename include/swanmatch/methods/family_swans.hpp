#pragma once
/// \file
/// Black-swan recovery in the paper's own form, over a given family: Algorithm 3.4 of Barak et al.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/methods/beyond_chance.hpp>
#include <swanmatch/methods/boosting.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <swanmatch/methods/swan.hpp>
#include <swanmatch/patterns/copies.hpp>
#include <vector>

namespace swanmatch {

/// The vertices and edges of each member of a family.
struct swan_size {
  std::size_t vertices = 0;
  std::size_t edges = 0;
};

/// Step 1, for p = n^(δ−1): the least even v from log n up for which some e puts the mean degree 2e/v just
/// above 2/(1−δ). "Just" is within log log n / log n, or a quarter of that from p = n^(−1/3) up.
/// \throws std::invalid_argument unless n is at least 16 and 1/n < p < 1.
inline swan_size paper_swan_size(const correlated_er& model) {
  const auto n = static_cast<double>(model.vertices);
  const double p = model.edge_probability;
  detail::require(n >= 16 && n * p > 1 && p < 1,
                  "the paper's swans need n >= 16 and 1/n < p < 1, not n = ", model.vertices, " and p = ", p);
  const double log_n = std::log(n);
  const double critical = -2 * log_n / std::log(p);
  detail::require(critical < n - 2, "at p = ", p, " a swan would need mean degree ", critical);
  const double window = std::log(log_n) / log_n / (critical >= 6 ? 4 : 1);
  for (auto half = static_cast<std::size_t>(std::ceil(log_n / 2));; ++half) {
    const auto edges = static_cast<std::size_t>(critical * static_cast<double>(half)) + 1;
    if (detail::share(edges, half) < critical + window && edges <= half * ((2 * half) - 1)) return {2 * half, edges};
  }
}

/// The constants of step 2.
struct swan_vote_parameters {
  double min_swans = 1;        ///< A vertex votes if it lies on this many members that both graphs have.
  std::size_t max_copies = 1;  ///< A member with more copies in either graph is passed over.
  bool verify = true;          ///< Whether a boosted matching that chance could explain counts as no swans.
};

/// The paper's values: half the expected number of swans through a vertex, ½ |H| v n^(v−1) q^e with q = pγ²,
/// any number of copies, and no check on the result.
inline swan_vote_parameters paper_swan_vote_parameters(const correlated_er& model, std::size_t members,
                                                       swan_size size) {
  const auto v = static_cast<double>(size.vertices);
  const double log_copies = ((v - 1) * std::log(static_cast<double>(model.vertices))) +
                            (static_cast<double>(size.edges) * std::log(model.density() * model.retention));
  return {.min_swans = static_cast<double>(members) * v * std::exp(log_copies) / 2,
          .max_copies = std::numeric_limits<std::size_t>::max(),
          .verify = false};
}

/// Finite-size values: one swan is enough, if it occurs just once in each graph.
constexpr swan_vote_parameters default_swan_vote_parameters() { return {}; }

/// The options of recover_by_family().
struct family_swan_options {
  swan_vote_parameters parameters = default_swan_vote_parameters();
  std::optional<boosting_parameters> boosting{};  ///< By default, default_boosting_parameters().
  std::size_t max_listed = 1'000'000;             ///< More copies in a graph end the run, with `iteration_limit`.
  std::uint64_t seed = 0;                         ///< Casts the votes.
  run_control control{};
};

namespace detail {

/// A vertex of a member that both graphs have, on one of its copies in the first.
struct swan_occurrence {
  std::size_t member = 0;
  std::size_t copy = 0;
  vertex role = 0;
};

/// Step 2. The copies of each member are shuffled, and the first of those in the second graph is the one used.
class swan_vote {
 public:
  using copies_by_member = std::vector<std::vector<std::vector<vertex>>>;

  swan_vote(std::span<const compact_graph> family, const copy_list& first, const copy_list& second, std::uint64_t seed)
      : family_(family), engine_(make_engine(seed, 0x5A)), first_(group(first)), second_(group(second)) {}

  /// Fills in the seeds and the swans.
  void cast(const swan_vote_parameters& parameters, swan_result& result) {
    const auto occurrences = collect(result.seeds.first_size(), parameters.max_copies);
    std::vector<std::vector<bool>> named(family_.size());
    for (const vertex u : random_permutation(occurrences.size(), engine_)) {  // The order settles collisions.
      if (occurrences[u].empty() || static_cast<double>(occurrences[u].size()) < parameters.min_swans) continue;
      const auto [member, copy, role] = occurrences[u][uniform_below(engine_, occurrences[u].size())];
      if (!result.seeds.try_add(u, second_[member].front()[role])) continue;
      named[member].resize(first_[member].size());
      if (!named[member][copy]) result.swans.push_back(describe(member, copy));
      named[member][copy] = true;
    }
  }

 private:
  copies_by_member group(const copy_list& list) {
    copies_by_member grouped(family_.size());
    for (const pattern_copy& copy : list.copies) grouped[copy.pattern].push_back(copy.image);
    for (auto& copies : grouped) shuffle(copies, engine_);
    return grouped;
  }

  /// For each vertex, one occurrence for each member through it. A role that a symmetry moves names no partner.
  [[nodiscard]] std::vector<std::vector<swan_occurrence>> collect(std::size_t size, std::size_t max_copies) const {
    std::vector<std::vector<swan_occurrence>> occurrences(size);
    for (std::size_t member = 0; member < family_.size(); ++member) {
      const auto [fewer, more] = std::minmax({first_[member].size(), second_[member].size()});
      if (fewer == 0 || more > max_copies) continue;
      const auto orbit = canonicalize(family_[member]).orbit;
      for (std::size_t copy = 0; copy < first_[member].size(); ++copy) {
        for (vertex role = 0; role < orbit.size(); ++role) {
          auto& through = occurrences[first_[member][copy][role]];
          const bool repeats = !through.empty() && through.back().member == member;
          if (!repeats && std::ranges::count(orbit, orbit[role]) == 1) through.push_back({member, copy, role});
        }
      }
    }
    return occurrences;
  }

  [[nodiscard]] black_swan describe(std::size_t member, std::size_t copy) const {
    const auto labelling = canonicalize(family_[member]);
    black_swan swan{labelling.form, std::vector<vertex_pair>(labelling.label.size()), first_[member].size(),
                    second_[member].size()};
    for (std::size_t role = 0; role < swan.pairs.size(); ++role) {
      swan.pairs[labelling.label[role]] = {first_[member][copy][role], second_[member].front()[role]};
    }
    return swan;
  }

  std::span<const compact_graph> family_;
  random_engine engine_;
  copies_by_member first_;
  copies_by_member second_;
};

inline swan_result recover_by_patterns(const compact_graph& a, const compact_graph& b,
                                       std::span<const compact_graph> family, const family_swan_options& options,
                                       const run_monitor& monitor) {
  const auto boosting = options.boosting.value_or(default_boosting_parameters(a, b));
  require_valid(boosting);
  require(options.parameters.min_swans >= 0, "a vertex cannot need ", options.parameters.min_swans, " swans");
  const auto first = list_pattern_copies(family, a, options.max_listed, monitor);
  if (first.stopped != stop_reason::converged) return no_swans(a, b, first.stopped);
  // Most members are not in the first graph, and need not be sought in the second.
  std::vector<std::size_t> present;
  present.reserve(first.copies.size());
  for (const pattern_copy& copy : first.copies) present.push_back(copy.pattern);
  sort_unique(present);
  std::vector<compact_graph> sought;
  sought.reserve(present.size());
  for (const std::size_t member : present) sought.push_back(family[member]);
  auto second = list_pattern_copies(sought, b, options.max_listed, monitor);
  if (second.stopped != stop_reason::converged) return no_swans(a, b, second.stopped);
  for (pattern_copy& copy : second.copies) copy.pattern = present[copy.pattern];

  auto result = no_swans(a, b, stop_reason::no_signal);
  swan_vote(family, first, second, options.seed).cast(options.parameters, result);
  if (result.swans.empty()) return result;
  auto boosted = complete_and_fix(a, b, result.seeds, boosting, options.seed, monitor);
  if (options.parameters.verify && !beyond_chance(a, b, boosted.map)) {
    return no_swans(a, b, monitor.interruption().value_or(stop_reason::no_signal));
  }
  result.map = std::move(boosted.map);
  result.stopped = boosted.stopped == stop_reason::no_signal ? stop_reason::converged : boosted.stopped;
  return result;
}

}  // namespace detail

/// Steps 2 and 3 of Algorithm 3.4. Each vertex of the first graph that lies on enough members of the family
/// that the second graph has too draws one of them, and takes the partner that it shows. Then the seeds are boosted.
///
/// Complexity: that of list_family_copies() in both graphs, and of boost_matching().
/// \throws std::invalid_argument if a member is empty or has more than 64 vertices, or a parameter is out of range.
template <graph A, graph B, graph_range Family>
swan_result recover_by_family(const A& a, const B& b, Family&& family, const family_swan_options& options = {}) {
  const auto patterns = detail::to_patterns(std::forward<Family>(family));
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    return detail::recover_by_patterns(first, second, patterns, options, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
