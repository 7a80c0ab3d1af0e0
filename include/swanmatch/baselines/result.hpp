#pragma once
/// \file
/// What the baselines return.

#include <cstddef>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/run_control.hpp>

namespace swanmatch {

/// What a baseline returns. Unless it was stopped early, every vertex of the smaller graph has a partner.
struct baseline_result {
  matching map{};
  std::size_t iterations = 0;  ///< Frank–Wolfe steps, Lanczos steps or rounds of refinement.
  stop_reason stopped = stop_reason::converged;
};

}  // namespace swanmatch
