#pragma once
/// \file
/// The options that say which of the directions, weights and layers to use, and the two graphs that they give.

#include <string>
#include <vector>

#include "support/files.hpp"

namespace swanmatch::cli {

/// --directed, --undirected, --weighted, --unweighted and --no-layers, which set `keep` and `ignore`.
void declare_arc_flags(arguments& args, io::read_options& options);

/// \throws usage_error if two of them contradict each other.
void check_arc_flags(const arguments& args);

/// The names of some properties, such as "directions" and "layers".
[[nodiscard]] std::vector<std::string> property_names(arc_properties properties);

/// The files of the two graphs of a command, and how to read them.
struct pair_flags {
  std::string a_path{};
  std::string b_path{};
  std::vector<std::string> a_layers{};
  std::vector<std::string> b_layers{};
  graph_flags reading{};

  struct graphs {
    named_graph a;
    named_graph b;
  };

  void declare_graphs(arguments& args);  ///< A and B.
  void declare_arcs(arguments& args);    ///< The options of declare_arc_flags(), --layer-a and --layer-b.

  /// Both graphs, with the properties that both have, that the options leave on, and that `user` can use. Notes in
  /// `found` say why any other is ignored.
  [[nodiscard]] graphs load(const arguments& args, summary& found, arc_properties usable = {true, true, true},
                            const std::string& user = "") const;
};

}  // namespace swanmatch::cli
