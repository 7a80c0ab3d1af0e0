#pragma once
/// \file
/// How a public method gets from its arguments to its kernel.

#include <concepts>
#include <optional>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/run_control.hpp>

namespace swanmatch::detail {

template <class Kernel>
concept pair_kernel = std::invocable<Kernel, const compact_graph&, const compact_graph&, const run_monitor&>;

/// Calls `kernel(first, second, monitor)` on the compact forms of two graphs, with the directions, weights and layers
/// that they declare, as far as the `choices` allow. The limits on time and threads cover the conversion too.
template <graph A, graph B, pair_kernel Kernel>
auto run_on_declared_pair(const A& a, const B& b, const run_control& control, Kernel kernel, arc_choices choices = {}) {
  const run_monitor monitor(control);
  return with_threads(control.threads, [&] {
    const compact_pair graphs(a, b, choices);
    return kernel(graphs.first(), graphs.second(), monitor);
  });
}

/// The same for a kernel that reads the edges alone or, if `directed` is true, their directions too.
template <graph A, graph B, pair_kernel Kernel>
auto run_on_pair(const A& a, const B& b, const run_control& control, Kernel kernel, std::optional<bool> directed = {}) {
  return run_on_declared_pair(a, b, control, kernel,
                              {.directed = directed == true, .weighted = false, .layered = false});
}

}  // namespace swanmatch::detail
