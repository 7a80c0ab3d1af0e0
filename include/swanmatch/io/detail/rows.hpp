#pragma once
/// \file
/// The rows and cells of delimited text, quoted as in RFC 4180.

#include <forward_list>
#include <swanmatch/io/detail/text.hpp>
#include <utility>
#include <vector>

namespace swanmatch::io::detail {

/// The separator that stands for any run of spaces and tabs.
inline constexpr char blanks = ' ';

/// How an edge list declares a vertex that has no edge. To other programs it is a comment.
inline constexpr std::string_view vertex_directive = "# vertex:";

/// Whether a spreadsheet would run a cell as a formula, once rid of the apostrophes that guard it.
inline bool is_formula(std::string_view cell) {
  const std::size_t start = cell.find_first_not_of("' ");
  return start != npos && std::string_view("=+-@\t\r\n").find(cell[start]) != npos &&
         !to_number<double>(cell.substr(start));
}

/// A row that has some text.
struct table_row {
  std::vector<std::string_view> cells{};  ///< Without the empty ones at the end.
  std::size_t width = 0;                  ///< With those.
  std::string_view text{};                ///< Its first line.
  std::size_t line = 0;
  bool marked = false;                         ///< It starts with # or %, as a comment does.
  bool open_quote = false;                     ///< A quote is never closed.
  std::forward_list<std::string> unescaped{};  ///< Holds the cells that are no substring of the text.

  [[nodiscard]] std::string_view operator[](std::size_t k) const {
    return k < cells.size() ? cells[k] : std::string_view();
  }
};

/// Cuts text into rows.
class row_scanner {
 public:
  row_scanner(std::string_view text, char separator) : text_(text), separator_(separator) {}

  /// Moves to the next row that has text, and says whether there was one.
  bool next(table_row& row) {
    while (at_ < text_.size()) {
      scan(row);
      if (!row.cells.empty()) return true;
    }
    return false;
  }

 private:
  void scan(table_row& row) {
    find_line_end();
    row.cells.clear();
    row.unescaped.clear();
    row.line = ++line_;
    row.text = text_.substr(at_, end_ - at_);
    row.open_quote = false;
    skip_padding();
    row.marked = at_ < end_ && (text_[at_] == '#' || text_[at_] == '%');
    for (bool more = at_ < end_; more;) {
      if (separator_ == blanks && starts_comment(row)) break;
      row.cells.push_back(take_cell(row));
      more = at_ < end_;
      at_ += more ? 1 : 0;
      skip_padding();
      more = more && (separator_ != blanks || at_ < end_);
    }
    row.width = row.cells.size();
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    at_ = end_ + 1;
  }

  void find_line_end() { end_ = std::min(text_.find('\n', at_), text_.size()); }
  [[nodiscard]] bool is_padding(char c) const { return is_blank(c) && (separator_ == blanks || c != separator_); }
  [[nodiscard]] bool separates(char c) const { return separator_ == blanks ? is_blank(c) : c == separator_; }

  void skip_padding() {
    while (at_ < end_ && is_padding(text_[at_])) ++at_;
  }

  /// A comment may follow the two names of a row.
  [[nodiscard]] bool starts_comment(const table_row& row) const {
    return text_[at_] == '#' && !row.marked &&
           (row.cells.size() >= 2 || (at_ + 1 < end_ && is_blank(text_[at_ + 1]) && row.text.back() != '}'));
  }

  std::string_view take_cell(table_row& row) {
    const std::size_t start = at_;
    if (at_ < end_ && text_[at_] == '"') {
      if (const auto cell = take_quoted(row)) return *cell;
    }
    if (row.cells.size() >= 2 && at_ < end_ && text_[at_] == '{' && trim(row.text).ends_with('}')) {
      at_ = end_;  // NetworkX's attributes are one cell, whatever they hold.
    }
    while (at_ < end_ && !separates(text_[at_])) ++at_;
    return trim(text_.substr(start, at_ - start));
  }

  /// Nothing if the quote does not enclose the whole cell, and so is part of its text.
  std::optional<std::string_view> take_quoted(table_row& row) {
    const bool one_line = separator_ == blanks || (row.marked && row[0] != vertex_directive);
    const std::string_view scope = text_.substr(0, one_line ? end_ : npos);
    std::size_t close = scope.find('"', at_ + 1);
    while (close != npos && scope.substr(close + 1).starts_with('"')) close = scope.find('"', close + 2);
    std::size_t after = close == npos ? npos : close + 1;
    while (separator_ != blanks && after < scope.size() && is_padding(scope[after])) ++after;
    if (close == npos || (after < scope.size() && scope[after] != '\n' && !separates(scope[after]))) {
      row.open_quote = row.open_quote || (close > end_ && !is_blank(separator_));
      return std::nullopt;
    }
    std::string_view cell = text_.substr(at_ + 1, close - at_ - 1);
    at_ = after;
    if (at_ > end_) {
      line_ += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
      find_line_end();
    }
    if (separator_ == ',' && cell.starts_with('\'') && is_formula(cell)) cell.remove_prefix(1);
    if (cell.find('"') == npos) return cell;
    std::string& plain = row.unescaped.emplace_front();
    for (std::size_t k = 0; k < cell.size(); k += cell[k] == '"' ? 2 : 1) plain += cell[k];
    return plain;
  }

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
  std::size_t end_ = 0;  ///< Of the current line.
  std::size_t line_ = 0;
};

/// The first rows, from which a table's layout is judged: those that are not marked, unless all are.
inline std::vector<table_row> sample_rows(std::string_view text, char separator) {
  constexpr std::size_t most_rows = 200;
  constexpr std::size_t most_cells = 1U << 20U;
  std::vector<table_row> plain;
  std::vector<table_row> marked;
  row_scanner scanner(text, separator);
  std::size_t cells = 0;
  for (table_row row; plain.size() < most_rows && cells < most_cells && scanner.next(row);) {
    if (row.marked && (marked.size() == most_rows || row.text.size() < 2 || row.text[1] == ' ')) continue;
    cells += row.width;
    (row.marked ? marked : plain).push_back(std::exchange(row, {}));
  }
  return std::move(plain.empty() ? marked : plain);
}

}  // namespace swanmatch::io::detail
