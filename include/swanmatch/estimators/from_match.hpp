#pragma once
/// \file
/// The estimators at scale, started from the result of `match`.

#include <algorithm>
#include <concepts>
#include <swanmatch/estimators/k_core.hpp>
#include <swanmatch/estimators/max_overlap.hpp>
#include <swanmatch/match.hpp>

namespace swanmatch {

namespace detail {

/// Runs `match`, and then `finish(start, options)` in what is left of the time limit. `match` gets nine tenths.
template <class Options, std::invocable<const matching&, const Options&> Finish>
auto after_match(const compact_graph& a, const compact_graph& b, match_options matcher, Options options,
                 Finish finish) {
  const run_monitor monitor;
  matcher.seed = options.seed;
  matcher.control = options.control;
  if (matcher.control.time_limit) *matcher.control.time_limit *= 0.9;
  const match_result start = match(a, b, matcher);
  if (auto& limit = options.control.time_limit) *limit = std::max(0.0, *limit - monitor.elapsed());
  auto result = finish(start.map, options);
  if (start.stopped == stop_reason::time_limit && result.stopped != stop_reason::cancelled) {
    result.stopped = stop_reason::time_limit;
  }
  return result;
}

}  // namespace detail

/// estimate_max_overlap, from the result of `match`.
template <graph A, graph B>
local_search_result estimate_max_overlap(const A& a, const B& b, const max_overlap_options& options = {}) {
  const auto& first = to_compact(a);
  const auto& second = to_compact(b);
  return detail::after_match(first, second, {}, options, [&](const matching& start, const max_overlap_options& rest) {
    return estimate_max_overlap(first, second, start, rest);
  });
}

/// estimate_k_core, from the result of `match`.
template <graph A, graph B>
k_core_result estimate_k_core(const A& a, const B& b, const k_core_options& options = {}) {
  const auto& first = to_compact(a);
  const auto& second = to_compact(b);
  return detail::after_match(first, second, {}, options, [&](const matching& start, const k_core_options& rest) {
    return estimate_k_core(first, second, start, rest);
  });
}

}  // namespace swanmatch
