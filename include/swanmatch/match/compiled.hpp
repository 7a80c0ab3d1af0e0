#pragma once
/// \file
/// `match`, compiled once. Define `SWANMATCH_SEPARATE_COMPILATION` for a whole program and include this in
/// exactly one of its source files. The others then only declare the matcher, and compile far faster.

#include <swanmatch/detail/inference/run.hpp>

namespace swanmatch::detail {

// NOLINTNEXTLINE(misc-definitions-in-headers): this header is for one source file.
match_result compiled_match(const compact_graph& a, const compact_graph& b, const match_options& options,
                            match_extent extent) {
  return run_match(a, b, options, extent);
}

}  // namespace swanmatch::detail
