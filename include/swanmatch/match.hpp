#pragma once
/// \file
/// `match` and `test_correlation`: two graphs in, and no parameters.

#include <swanmatch/graph/convert.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/match_options.hpp>
#include <swanmatch/match_result.hpp>

#ifndef SWANMATCH_SEPARATE_COMPILATION
#include <swanmatch/detail/inference/run.hpp>
#endif

namespace swanmatch {

namespace detail {

#ifdef SWANMATCH_SEPARATE_COMPILATION
/// Defined in the one source file of the program that includes <swanmatch/match/compiled.hpp>.
match_result compiled_match(const compact_graph& a, const compact_graph& b, const match_options& options,
                            match_extent extent);
#endif

template <graph A, graph B>
match_result convert_and_match(const A& a, const B& b, const match_options& options, match_extent extent) {
  return with_threads(options.control.threads, [&] {
    const compact_pair graphs(a, b, {options.directed, options.weighted, options.layered});
#ifdef SWANMATCH_SEPARATE_COMPILATION
    return compiled_match(graphs.first(), graphs.second(), options, extent);
#else
    return run_match(graphs.first(), graphs.second(), options, extent);
#endif
  });
}

}  // namespace detail

/// Finds which vertex of `a` is which of `b`, how sure each pair is, which vertices have no sound partner,
/// and whether the graphs are related at all. The noise is learned. Every vertex of the smaller graph gets
/// a partner unless `min_confidence` or labels that must agree say otherwise.
///
/// Complexity: near-linear in the graphs where a cheap stage succeeds. The costlier stages are tried only
/// up to fixed sizes, so a hopeless pair also ends in bounded time.
/// \throws std::invalid_argument if an option does not fit the graphs, or the memory limit is too low.
template <graph A, graph B>
match_result match(const A& a, const B& b, const match_options& options = {}) {
  return detail::convert_and_match(a, b, options, detail::match_extent::all);
}

/// Whether two graphs are views of one network, by the evidence of the best matching. The null is that they
/// are independent, each with its own degrees; clustering that they share is allowed for as well.
template <graph A, graph B>
correlation_verdict test_correlation(const A& a, const B& b, const match_options& options = {}) {
  return detail::convert_and_match(a, b, options, detail::match_extent::verdict).verdict;
}

}  // namespace swanmatch
