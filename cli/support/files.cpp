#include "support/files.hpp"

#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <sstream>
#include <swanmatch/io/read_between.hpp>
#include <swanmatch/io/read_features.hpp>
#include <swanmatch/io/read_graph.hpp>
#include <swanmatch/io/read_layers.hpp>
#include <swanmatch/io/read_pairs.hpp>
#include <swanmatch/io/read_text.hpp>
#include <swanmatch/io/replace_file.hpp>
#include <swanmatch/io/write_graphml.hpp>
#include <swanmatch/io/write_table.hpp>

#include "support/running.hpp"

namespace swanmatch::cli {
namespace {

namespace fs = std::filesystem;

/// Whether writing one path would destroy the other. Devices and pipes hold nothing to lose.
bool same_file(const fs::path& first, const fs::path& second) {
  std::error_code missing;
  if (first == "-" || second == "-" || fs::is_other(first, missing) || fs::is_other(second, missing)) return false;
  return fs::equivalent(first, second, missing) ||
         fs::weakly_canonical(fs::absolute(first)) == fs::weakly_canonical(fs::absolute(second));
}

void require_writable(const fs::path& path) {
  if (fs::is_directory(path)) throw std::runtime_error("cannot write " + path.string() + ": it is a folder");
  const auto require_access = [&](const fs::path& place) {
    if (access(place.c_str(), W_OK) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
    }
  };
  if (fs::exists(path)) require_access(path);
  if (!io::is_stream(path))
    require_access(fs::weakly_canonical(fs::absolute(path)).parent_path());  // For the new copy.
}

/// A choice among words, each of which stands for a value.
template <class T>
void add_choice(arguments& args, const std::string& name, std::optional<T>& value,
                const std::vector<std::string>& words, const std::vector<T>& meanings, const std::string& help) {
  std::string listed;
  for (const std::string& word : words) listed += (listed.empty() ? ": " : ", ") + word;
  const auto parse = [&value, words, meanings](const std::string& word) {
    value = meanings.at(static_cast<std::size_t>(std::ranges::find(words, word) - words.begin()));
  };
  args.add_parsed(name, parse, help + listed).choices(words);
}

/// The layout of a graph's file says nothing of the other files, but its language does.
io::read_options table_options(const graph_flags& reading) {
  return {.decimal_mark = reading.options.decimal_mark, .encoding = reading.options.encoding};
}

void add_notes(summary& found, const std::string& path, const std::vector<std::string>& notes) {
  for (const std::string& note : notes) found.note(file_label(path) + ": " + note);
}

template <class Content>
Content noted(summary& found, const std::string& path, io::table_content<Content> read) {
  add_notes(found, path, read.notes);
  return std::move(read.content);
}

/// A brace may also start the name of a vertex, but not before a quote.
bool is_json_object(std::string_view text) {
  const std::size_t key = text.find_first_not_of(" \t\n", 1);
  return text.starts_with('{') && key != std::string_view::npos && text[key] == '"';
}

matching load_pairs(const std::string& path, const named_graph& a, const named_graph& b, summary& found,
                    io::unknown_names policy, io::read_options options) {
  std::string name = file_label(path);
  std::string text = io::read_text(path, options);
  options.encoding.clear();
  if (is_json_object(text)) {
    text = pairs_from_json(text, name);
    name += ", pair";
    options = {.header = false, .separator = '\t'};
  }
  std::istringstream in(std::move(text));
  return noted(found, path, io::read_matching(in, name, a, b, policy, options));
}

io::read_options with_progress(io::read_options options) {
  options.on_progress = show_progress;
  return options;
}

}  // namespace

std::string file_label(const std::string& path) { return path == "-" ? "standard input" : path; }

void graph_flags::declare(arguments& args) {
  std::vector<io::graph_format> formats(io::graph_format_names.size());
  for (std::size_t k = 0; k < formats.size(); ++k) formats[k] = static_cast<io::graph_format>(k);
  args.heading("Reading files (needed only where a message asks)");
  add_choice(args, "--format", options.format, {io::graph_format_names.begin(), io::graph_format_names.end()}, formats,
             "One of");
  add_choice(args, "--header", options.header, {"yes", "no"}, {true, false},
             "Whether an edge list's first row names the columns");
  add_choice(args, "--separator", options.separator, {"tab", "comma", "semicolon", "pipe", "blanks"},
             {'\t', ',', ';', '|', ' '}, "Between a graph's cells");
  add_choice(args, "--decimal", options.decimal_mark, {"point", "comma"}, {'.', ','}, "The decimal mark");
  args.add("--encoding", options.encoding, "Of text that is not UTF-8, such as WINDOWS-1252").value_name("NAME");
  args.flag("--ids", options.names_from_ids, "Name vertices by their ids, even where they have labels");
  args.heading("Options");
}

named_graph graph_flags::read(const std::string& path) const { return io::read_graph(path, with_progress(options)); }

named_graph graph_flags::load(const std::string& path, summary& found,
                              const std::vector<std::string>& further_layers) const {
  std::vector<fs::path> layers{path};
  layers.insert(layers.end(), further_layers.begin(), further_layers.end());
  named_graph g = further_layers.empty() ? read(path) : io::read_layers(layers, with_progress(options));
  add_notes(found, path, g.facts.notes);
  return g;
}

void load_evidence(const evidence_paths& paths, named_graph& a, named_graph& b, match_options& options, summary& found,
                   const graph_flags& reading) {
  const auto add_vertices = [&](const std::string& path, named_graph& g, const std::vector<std::string>& names) {
    const std::vector<std::string> added = g.add_vertices(names);
    if (added.empty()) return;
    const std::string others = added.size() > 1 ? " and " + std::to_string(added.size() - 1) + " more" : "";
    add_notes(found, path,
              {"added '" + added.front() + "'" + others + " to " + (&g == &a ? "A" : "B") + ", without edges there"});
  };
  const auto read_arcs = [&](const std::string& path, named_graph& from, named_graph& to) {
    if (path.empty()) return io::named_arcs{};
    io::read_options lenient = with_progress(reading.options);
    lenient.keep = {};
    io::named_arcs list = io::read_arcs(path, from, to, lenient);
    add_notes(found, path, list.notes);
    add_vertices(path, from, list.sources);
    add_vertices(path, to, list.targets);
    return list;
  };
  const auto read_features = [&](const std::string& path, named_graph& g) {
    if (path.empty()) return io::named_features{};
    io::named_features rows = io::read_features(path, g, table_options(reading));
    add_notes(found, path, rows.notes);
    add_vertices(path, g, rows.vertices);
    return rows;
  };
  io::named_arcs ab = read_arcs(paths.ab, a, b);
  io::named_arcs ba = read_arcs(paths.ba, b, a);
  if (paths.ab.empty()) ab = ba.reversed();
  if (paths.ba.empty()) ba = ab.reversed();
  options.features = {read_features(paths.features_a, a).of(a), read_features(paths.features_b, b).of(b)};
  options.between = io::between(a, b, ab, ba);
}

matching load_seeds(const std::string& path, const named_graph& a, const named_graph& b, summary& found,
                    const graph_flags& reading) {
  return load_pairs(path, a, b, found, io::unknown_names::refuse, table_options(reading));
}

matching load_result(const std::string& path, const named_graph& a, const named_graph& b, summary& found) {
  return load_pairs(path, a, b, found, io::unknown_names::unmatched, {});
}

matching load_truth(const std::string& path, const named_graph& a, const named_graph& b, summary& found,
                    const graph_flags& reading) {
  return load_pairs(path, a, b, found, io::unknown_names::skip, table_options(reading));
}

std::vector<scored_pair> load_prior(const std::string& path, const named_graph& a, const named_graph& b, summary& found,
                                    const graph_flags& reading) {
  return noted(found, path, io::read_scores(path, a, b, table_options(reading)));
}

std::vector<std::string> load_labels(const std::string& path, const named_graph& g, summary& found,
                                     const graph_flags& reading) {
  return noted(found, path, io::read_labels(path, g, table_options(reading)));
}

void write_output(const std::string& path, const std::function<void(std::ostream&)>& write,
                  std::optional<fs::perms> permissions) {
  clear_progress();
  if (path == "-") {
    write(std::cout);
    flush_standard_output();
  } else {
    // A pipe can block for ever, and leaves no temporary file to clear away.
    const auto lock = io::is_stream(path) ? std::unique_lock<std::mutex>() : postpone_exit();
    io::replace_file(path, write, permissions.value_or(io::usual_permissions));
  }
}

std::string unwritable_graph_format(const std::string& path) {
  const std::string suffix = io::content_suffix(path);
  if (suffix == ".graphml" || (suffix != ".json" && !io::graph_format_of(path))) return "";
  return "graphs are not written as " + suffix + ": name the file .tsv, .csv or .graphml";
}

void save_graph(const std::string& path, const named_graph& g) {
  write_output(path, [&](std::ostream& out) {
    if (io::graph_format_of(path) == io::graph_format::graphml) {
      io::write_graphml(out, g);
    } else {
      io::write_edge_list(out, g, io::table_format_of(path));
    }
  });
}

void save_pairs(const std::string& path, const named_graph& a, const named_graph& b, const matching& map,
                std::optional<fs::perms> permissions) {
  const auto write = [&](std::ostream& out) { io::write_pairs(out, a, b, map, io::table_format_of(path)); };
  write_output(path, write, permissions);
}

void save_vertices(const std::string& path, const named_graph& g, const std::vector<vertex>& vertices) {
  write_output(path, [&](std::ostream& out) {
    for (const vertex v : vertices) io::write_row(out, io::table_format_of(path), {g.name(v)});
  });
}

void check_paths(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs) {
  if (std::ranges::count(inputs, "-") > 1) throw usage_error("only one input can be standard input");
  if (std::ranges::count(outputs, "-") > 1) throw usage_error("only one output can be standard output");
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    const auto overwritten = [&](const std::string& other) {
      return same_file(outputs[k], other == "-" ? "/dev/stdin" : other);
    };
    if (outputs[k] == "-") continue;
    if (std::ranges::any_of(inputs, overwritten)) {
      throw usage_error("the output " + outputs[k] + " would overwrite an input");
    }
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      if (same_file(outputs[k], outputs[earlier])) throw usage_error("two outputs name the file " + outputs[k]);
    }
    require_writable(outputs[k]);
  }
}

void flush_standard_output() {
  if (!std::cout.flush()) throw std::system_error(errno, std::generic_category(), "cannot write standard output");
}

}  // namespace swanmatch::cli
