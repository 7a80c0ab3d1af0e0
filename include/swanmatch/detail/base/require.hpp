#pragma once
/// \file
/// Checks on arguments.

#include <sstream>
#include <stdexcept>
#include <string_view>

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

}  // namespace swanmatch::detail
