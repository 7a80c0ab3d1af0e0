#pragma once
/// \file
/// How much working memory a method may take.

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <swanmatch/detail/base/require.hpp>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace swanmatch::detail {

/// The machine's memory in bytes, or 8 GiB on a system that does not say.
inline std::size_t physical_memory() {
#ifdef _SC_PHYS_PAGES
  const long pages = sysconf(_SC_PHYS_PAGES);
  if (pages > 0) return static_cast<std::size_t>(pages) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
#endif
  return std::size_t{8} << 30U;
}

/// The bytes that a `memory_limit` option allows: by default half the machine's.
inline std::size_t memory_budget(std::optional<std::size_t> limit) { return limit ? *limit : physical_memory() / 2; }

/// For messages, rounded up.
inline std::string size_text(double bytes) {
  const bool small = bytes < 1e6;
  return std::to_string(std::llround(std::ceil(bytes / (small ? 1e3 : 1e6)))) + (small ? " kB" : " MB");
}

/// Rejects a call of `method` that would take more than the budget. The need is a double, so that a
/// product of sizes cannot overflow.
inline void require_memory(std::string_view method, double bytes, std::optional<std::size_t> limit) {
  const auto budget = static_cast<double>(memory_budget(limit));
  if (bytes <= budget) return;
  reject(method, " needs ", size_text(bytes), " for these graphs, and the memory limit is ", size_text(budget));
}

}  // namespace swanmatch::detail
