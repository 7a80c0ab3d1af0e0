#pragma once
/// \file
/// The options of `swanmatch match` that become match_options. Each method uses only some.

#include <swanmatch/match_options.hpp>

#include "support/files.hpp"

namespace swanmatch::cli {

struct match_flags {
  match_options options{};  ///< Those that need no file.
  evidence_paths evidence{};
  std::string seeds_path{};
  std::string prior_path{};
  std::string start_path{};
  std::string first_labels_path{};
  std::string second_labels_path{};
  std::string objective = "likelihood";
  std::optional<double> memory{};

  void declare(arguments& args);

  /// \throws usage_error if an option lacks another that it needs.
  static void check(const arguments& args);

  /// Reads the files. They may add vertices to the graphs.
  [[nodiscard]] match_options load(named_graph& a, named_graph& b, const graph_flags& reading, summary& found) const;
};

}  // namespace swanmatch::cli
