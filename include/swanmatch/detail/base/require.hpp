#pragma once
/// \file
/// Checks on arguments.

#include <cmath>
#include <cstddef>
#include <sstream>
#include <stdexcept>
#include <string_view>
#include <swanmatch/graph/types.hpp>

namespace swanmatch::detail {

template <class T>
concept printable = requires(std::ostream& out, const T& value) { out << value; };

/// Throws std::invalid_argument, whose message is the parts joined.
template <printable... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void reject(const Parts&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw std::invalid_argument(message.str());
}

/// Rejects the call unless `holds`.
template <printable... Parts>
void require(bool holds, const Parts&... parts) {
  if (!holds) [[unlikely]] {
    reject(parts...);
  }
}

inline void require_probability(std::string_view name, double value) {
  require(value >= 0 && value <= 1, name, " must lie between 0 and 1, not ", value);
}

inline void require_vertex_count(std::size_t size) {
  require(size < unmatched, "a graph has fewer than ", unmatched, " vertices, not ", size);
}

/// Rejects a pair that is out of range, or whose score is not finite.
inline void require_scored_pair(const scored_pair& pair, std::size_t first_size, std::size_t second_size) {
  require(pair.a < first_size && pair.b < second_size && std::isfinite(pair.score), "pair (", pair.a, ", ", pair.b,
          ") of score ", pair.score, " does not fit graphs of ", first_size, " and ", second_size, " vertices");
}

}  // namespace swanmatch::detail
