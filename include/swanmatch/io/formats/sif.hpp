#pragma once
/// \file
/// Cytoscape's simple interaction format: a source, a type of interaction, and any number of targets.

#include <set>
#include <swanmatch/io/detail/graph_builder.hpp>
#include <swanmatch/io/detail/table.hpp>

namespace swanmatch::io::detail {

/// Whether the second column holds a few types, and the third the names that the first has.
inline bool looks_like_sif(std::span<const table_row> rows) {
  std::set<std::string_view> sources;
  std::set<std::string_view> types;
  std::set<std::string_view> targets;
  std::size_t interactions = 0;
  for (const table_row& row : rows) {
    if (row.cells.size() == 2 || is_real(row[1])) return false;
    sources.insert(row[0]);
    if (row.cells.size() == 1) continue;
    ++interactions;
    types.insert(row[1]);
    targets.insert(row[2]);
  }
  const auto is_source = [&](std::string_view name) { return sources.contains(name); };
  const auto is_usual = [](std::string_view type) {
    return is_one_of(type, {"pp", "pd", "interacts with", "interacts-with"});
  };
  if (types.empty() || std::ranges::any_of(types, is_source)) return false;
  return std::ranges::all_of(types, is_usual) ||
         (2 * types.size() <= interactions && std::ranges::any_of(targets, is_source));
}

/// Tabs separate if the file has any, and otherwise spaces do, unless a spreadsheet saved it with its own separator.
inline char sif_separator(const source_text& source, const read_options& options) {
  if (options.separator) return *options.separator;
  const char found = find_separator(source);
  const auto rows = sample_rows(source.text, blanks);
  const auto is_interaction = [](const table_row& row) { return row.cells.size() > 2; };
  const auto is_sound = [](const table_row& row) { return row.cells.size() != 2; };
  if (!is_blank(found) && !(std::ranges::any_of(rows, is_interaction) && std::ranges::all_of(rows, is_sound))) {
    return found;
  }
  line_reader lines(source);
  for (auto text = lines.next(); !text.empty(); text = lines.next()) {
    if (text.find('\t') != npos) return '\t';
  }
  return blanks;
}

/// The types of interaction are the layers. A name alone on its line is a vertex.
inline void read_sif(const source_text& source, graph_builder& builder) {
  const char separator = sif_separator(source, builder.options());
  row_scanner scanner(source.text, separator);
  bool top = true;
  for (table_row row; scanner.next(row);) {
    if (row.marked && (row[0].size() == 1 || row[0][1] == ' ')) continue;

    if (std::exchange(top, false) &&
        builder.options().header.value_or(find_end_columns(row).value_or(end_columns{}).certain)) {
      builder.note("line ", row.line, " is taken for the header: ", excerpt(row.text));
      continue;
    }
    if (row.cells.size() == 2) {
      source.fail(row.line, "when cut at ", separator_name(separator), ", ", excerpt(row.text),
                  " has a type of interaction but no target");
    }
    const vertex from = builder.vertex_of(row[0], row.line);
    for (std::size_t k = 2; k < row.cells.size(); ++k) {
      if (!row[k].empty()) {
        builder.add_edge(from, builder.vertex_of(row[k], row.line), direction::unstated, std::nullopt, row.line,
                         builder.layer_of(row[1], row.line));
      }
    }
  }
}

}  // namespace swanmatch::io::detail
