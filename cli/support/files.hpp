#pragma once
/// \file
/// The files of a command. The readers are compiled once, behind this header. A path of "-" is the standard stream.

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/io/named_graph.hpp>
#include <swanmatch/match_options.hpp>
#include <vector>

#include "support/arguments.hpp"
#include "support/summary.hpp"

namespace swanmatch::cli {

using io::named_graph;

/// The options that say how to read a graph where its file does not.
struct graph_flags {
  io::read_options options{};

  /// --format, --header and the like.
  void declare(arguments& args);

  /// Reads a graph.
  [[nodiscard]] named_graph read(const std::string& path) const;

  /// Reads a graph, with a file for each of its `further_layers`, and notes in `found` what was skipped or assumed.
  [[nodiscard]] named_graph load(const std::string& path, summary& found,
                                 const std::vector<std::string>& further_layers = {}) const;
};

/// What messages call a file.
[[nodiscard]] std::string file_label(const std::string& path);

/// The files that can name vertices without edges. Each may be left empty.
struct evidence_paths {
  std::string features_a{};
  std::string features_b{};
  std::string ab{};
  std::string ba{};
};

/// Fills in `options.features` and `options.between`. A vertex that only these files name is added to its graph, which
/// renumbers the others, so this comes before any other file that names vertices.
void load_evidence(const evidence_paths& paths, named_graph& a, named_graph& b, match_options& options, summary& found,
                   const graph_flags& reading);

// Each of these three reads rows of two names, or the JSON of `match -o`.

/// Known pairs. An unknown or repeated name is an error that gives the line.
[[nodiscard]] matching load_seeds(const std::string& path, const named_graph& a, const named_graph& b, summary& found,
                                  const graph_flags& reading);

/// A tool's result, which may list vertices without a partner. It is UTF-8, as ours are, whatever the graphs are.
[[nodiscard]] matching load_result(const std::string& path, const named_graph& a, const named_graph& b, summary& found);

/// The true pairs. Those whose vertex is not in its graph, as happens without edges, are left out and noted.
[[nodiscard]] matching load_truth(const std::string& path, const named_graph& a, const named_graph& b, summary& found,
                                  const graph_flags& reading);

/// Rows `a b score`.
[[nodiscard]] std::vector<scored_pair> load_prior(const std::string& path, const named_graph& a, const named_graph& b,
                                                  summary& found, const graph_flags& reading);

/// Each vertex's label, or an empty one.
[[nodiscard]] std::vector<std::string> load_labels(const std::string& path, const named_graph& g, summary& found,
                                                   const graph_flags& reading);

/// Replaces the file atomically, compressed if its name ends in .gz, .bz2 or .xz. `permissions` are for a new file.
void write_output(const std::string& path, const std::function<void(std::ostream&)>& write,
                  std::optional<std::filesystem::perms> permissions = {});

/// For option::check. Complains if the suffix promises a format that save_graph does not write.
[[nodiscard]] std::string unwritable_graph_format(const std::string& path);

/// An edge list, or GraphML if the suffix says so, that reads back as the same graph, isolated vertices included.
void save_graph(const std::string& path, const named_graph& g);

/// Two names a line, which load_truth reads back.
void save_pairs(const std::string& path, const named_graph& a, const named_graph& b, const matching& map,
                std::optional<std::filesystem::perms> permissions = {});

/// One name a line.
void save_vertices(const std::string& path, const named_graph& g, const std::vector<vertex>& vertices);

/// Refuses an output that names an input or another output, or that cannot be written. Paths that were
/// declared with arguments::input and arguments::output are checked before the command runs.
void check_paths(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs);

/// \throws std::runtime_error if anything written to standard output was lost.
void flush_standard_output();

}  // namespace swanmatch::cli
