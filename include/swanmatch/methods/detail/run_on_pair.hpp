#pragma once
/// \file
/// How a public method gets from its arguments to its kernel.

#include <concepts>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/run_control.hpp>

namespace swanmatch::detail {

/// Calls `kernel(first, second, monitor)` on the compact forms of two graphs. The limits on time and threads cover the
/// conversion too.
template <graph A, graph B, std::invocable<const compact_graph&, const compact_graph&, const run_monitor&> Kernel>
auto run_on_pair(const A& a, const B& b, const run_control& control, Kernel kernel) {
  const run_monitor monitor(control);
  return with_threads(control.threads, [&] { return kernel(to_compact(a), to_compact(b), monitor); });
}

}  // namespace swanmatch::detail
