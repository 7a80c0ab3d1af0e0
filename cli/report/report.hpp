#pragma once
/// \file
/// The report of a match: one HTML page that needs no other file.

#include <iosfwd>

#include "support/outcome.hpp"
#include "support/summary.hpp"

namespace swanmatch::cli {

/// What it takes to get the same result again.
struct provenance {
  std::string first_path;
  std::string second_path;
  std::string command_line;
  std::uint64_t seed = 0;
};

void write_report(std::ostream& out, const outcome& done, const summary& found, const provenance& origin);

}  // namespace swanmatch::cli
