#pragma once
/// \file
/// Which character separates a table's cells.

#include <swanmatch/io/detail/column_names.hpp>
#include <swanmatch/io/detail/numbers.hpp>
#include <swanmatch/io/detail/rows.hpp>

namespace swanmatch::io::detail {

inline std::string separator_name(char separator) {
  switch (separator) {
    case blanks: return "blanks";
    case '\t': return "tabs";
    case ',': return "commas";
    case ';': return "semicolons";
    default: return excerpt({&separator, 1});
  }
}

/// Excel's way to name the separator is a first line such as `sep=;`.
inline std::optional<char> declared_separator(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  if (text.starts_with("sep=") && text.size() > 5 && (text[5] == '\n' || text[5] == '"' || text[5] == text[4])) {
    return text[4];
  }
  return std::nullopt;
}

/// The header that write_edge_list writes leaves nothing to guess.
inline std::optional<char> separator_of_own_header(std::string_view text) {
  constexpr std::string_view directed = "# Directed\n";
  if (text.starts_with(directed)) text.remove_prefix(directed.size());
  const std::string_view line = text.substr(0, text.find('\n') + 1);
  if (is_one_of(line, {"# source\ttarget\n", "# source\ttarget\tweight\n", "# source\ttarget\tlayer\n",
                       "# source\ttarget\tweight\tlayer\n"})) {
    return '\t';
  }
  if (is_one_of(line, {"source,target\n", "source,target,weight\n", "source,target,layer\n",
                       "source,target,weight,layer\n"})) {
    return ',';
  }
  return std::nullopt;
}

/// How the first rows look when they are cut at one character.
struct separator_trial {
  char separator;
  std::vector<table_row> rows;

  separator_trial(std::string_view text, char candidate) : separator(candidate), rows(sample_rows(text, candidate)) {}

  [[nodiscard]] std::ptrdiff_t cut_rows() const {
    return std::ranges::count_if(rows, [](const table_row& row) { return row.width >= 2; });
  }

  [[nodiscard]] bool has_header() const {
    const auto heads = [&](const table_row& row) {
      const auto ends = row.line <= 30 ? find_end_columns(row) : std::nullopt;
      return ends && ends->certain && row[ends->first].find_first_of(",;|\t") == npos &&
             row[ends->second].find_first_of(",;|\t") == npos && row.cells.size() <= rows.back().width + 1;
    };
    return std::ranges::any_of(rows, heads);
  }

  /// Whether `other` occurs in no row's first two cells.
  [[nodiscard]] bool names_lack(char other) const {
    return std::ranges::none_of(rows, [&](const table_row& row) {
      return row.width >= 2 && (row[0].find(other) != npos || row[1].find(other) != npos);
    });
  }
};

/// Whether a row that was cut at blanks accounts for each `other` in it: in decimals, attributes or a comment.
inline bool explains(const table_row& row, char other) {
  if (row.text.find(other) == npos) return true;
  if (other == '\t') return std::ranges::all_of(row.cells, is_real) && row.text.find("\t\t") == npos;
  for (std::size_t k = 0; k < row.cells.size(); ++k) {
    const std::string_view cell = row[k];
    const bool quoted = cell.data() != row.text.data() && row.text.find(concat('"', cell, '"')) != npos;
    const bool harmless = quoted || (k >= 2 && (cell.starts_with('{') || is_real(cell)));
    if (cell.find(other) != npos && !harmless) return false;
    if (k > 8) break;
  }
  return true;
}

/// A character that cuts at least half of the rows wins over blanks, which may lie inside names.
inline char find_separator(const source_text& source) {
  if (const auto declared = declared_separator(source.text)) return *declared;
  if (const auto own = separator_of_own_header(source.text)) return *own;
  const separator_trial spaced(source.text, blanks);
  std::optional<separator_trial> best;
  const auto ambiguous = [&](char one, char other) {
    source.fail(spaced.rows.front().line, "the cells could be separated by ", separator_name(one), " or by ",
                separator_name(other), ": give --separator");
  };
  for (const char candidate : {'\t', ';', ',', '|'}) {
    separator_trial trial(source.text, candidate);
    if (trial.cut_rows() == 0) continue;
    if (trial.has_header()) return candidate;
    if (2 * trial.cut_rows() < std::ssize(trial.rows)) continue;
    const bool spaces_cut_too = candidate != '\t' || !trial.names_lack(' ');
    const auto explained = [&](const table_row& row) { return explains(row, candidate); };
    if (spaces_cut_too && std::ranges::all_of(spaced.rows, explained)) continue;
    if (candidate == '\t') return candidate;
    const bool tied = best && trial.cut_rows() == best->cut_rows();
    if (!best || trial.cut_rows() > best->cut_rows() ||
        (tied && trial.names_lack(best->separator) && !best->names_lack(candidate))) {
      best = std::move(trial);
    }
  }
  if (!best) return blanks;
  const auto inside = [&](std::string_view cell) {
    return cell.size() > 2 && cell.substr(1, cell.size() - 2).find(best->separator) != npos;
  };
  const auto in_both_names = [&](const table_row& row) { return row.width == 2 && inside(row[0]) && inside(row[1]); };
  if (std::ranges::all_of(spaced.rows, in_both_names)) ambiguous(best->separator, blanks);
  return best->separator;
}

}  // namespace swanmatch::io::detail
