#pragma once
/// \file
/// The estimators at scale, started from the result of `match`.

#include <algorithm>
#include <concepts>
#include <optional>
#include <swanmatch/estimators/k_core.hpp>
#include <swanmatch/estimators/max_overlap.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>

namespace swanmatch {

/// Runs `match` with the options `matcher`, and then `finish(first, second, start, options)` on the compact graphs in
/// what is left of the time limit. `match` gets nine tenths. The `seed` and `control` of `options` serve both.
template <graph A, graph B, class Options,
          std::invocable<const compact_graph&, const compact_graph&, const matching&, const Options&> Finish>
auto after_match(const A& a, const B& b, match_options matcher, Options options, Finish finish) {
  matcher.seed = options.seed;
  matcher.control = options.control;
  if (matcher.control.time_limit) *matcher.control.time_limit *= 0.9;
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    const match_result start = match(a, b, matcher);
    if (auto& limit = options.control.time_limit) *limit = std::max(0.0, *limit - monitor.elapsed());
    auto result = finish(first, second, start.map, options);
    if (start.stopped == stop_reason::time_limit && result.stopped != stop_reason::cancelled) {
      result.stopped = stop_reason::time_limit;
    }
    return result;
  };
  std::optional<bool> directed;
  if constexpr (requires { options.directed; }) directed = options.directed;
  return detail::run_on_pair(a, b, matcher.control, kernel, directed);
}

/// estimate_max_overlap, from the result of `match`.
template <graph A, graph B>
local_search_result estimate_max_overlap(const A& a, const B& b, const max_overlap_options& options = {}) {
  return after_match(a, b, {}, options, [](const auto&... given) { return estimate_max_overlap(given...); });
}

/// estimate_k_core, from the result of `match`.
template <graph A, graph B>
k_core_result estimate_k_core(const A& a, const B& b, const k_core_options& options = {}) {
  return after_match(a, b, {}, options, [](const auto&... given) { return estimate_k_core(given...); });
}

}  // namespace swanmatch
