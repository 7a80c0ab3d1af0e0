#pragma once
/// \file
/// Which of a table's first rows are titles, and which is the header.
///
/// The evidence is the wording, a type that differs from the column's, and above all that the text of a title or
/// a header is the name of no vertex.

#include <functional>
#include <map>
#include <span>
#include <swanmatch/io/detail/column_names.hpp>
#include <swanmatch/io/detail/numbers.hpp>
#include <swanmatch/io/named_graph.hpp>

namespace swanmatch::io::detail {

/// Whether some text is known to name a vertex.
using name_test = std::function<bool(std::string_view)>;

/// The commonest number of cells; of several, the largest.
inline std::size_t usual_width(std::span<const table_row> rows) {
  std::map<std::size_t, std::size_t> counts;
  for (const table_row& row : rows) ++counts[row.cells.size()];
  std::pair<std::size_t, std::size_t> best;
  for (const auto& [width, count] : counts) best = std::max(best, {count, width});
  return best.second;
}

/// Whether a column has numbers and nothing else, save for gaps.
inline bool is_numeric_column(std::span<const table_row> rows, std::size_t column) {
  return std::ranges::any_of(rows, [&](const table_row& row) { return !row[column].empty(); }) &&
         std::ranges::all_of(rows,
                             [&](const table_row& row) { return is_real(row[column]) || is_missing(row[column]); });
}

/// Whether the first column counts the rows, as pandas and R write it.
inline bool has_row_numbers(std::span<const table_row> rows) {
  std::size_t next = !rows.empty() && rows.front()[0] == "1" ? 1 : 0;
  return !rows.empty() && std::ranges::all_of(rows, [&](const table_row& row) {
    return row.cells.size() > 2 && to_number<std::size_t>(row[0]) == next++;
  });
}

/// Text that could head a column: it has letters, and no digit unless a last 1 or 2.
inline bool is_wordy(std::string_view cell) {
  if (cell.ends_with('1') || cell.ends_with('2')) cell.remove_suffix(1);
  return heading_of(cell).size() > 2 && std::ranges::none_of(cell, is_digit);
}

/// What one of the first rows is.
enum class row_role : std::uint8_t { data, title, header, unsure };

/// Judges rows against the `body`, the rows that are taken to be data.
class row_judge {
 public:
  /// Fewer rows than this prove no pattern.
  static constexpr std::size_t enough_rows = 5;

  row_judge(std::span<const table_row> body, std::size_t margin, const name_test& known)
      : body_(body), margin_(margin), known_(&known), width_(usual_width(body)) {}

  [[nodiscard]] row_role role(const table_row& row, bool above_header) const {
    const auto ends = find_end_columns(row);
    const bool fits = body_.empty() || row.cells.size() <= width_ || row.width <= body_.front().width;
    if (ends && ends->certain && fits) return row_role::header;
    const auto filled = std::ranges::count_if(row.cells, [](std::string_view cell) { return !cell.empty(); });
    if (filled == 1) return is_lone_title(row, above_header) ? row_role::title : row_role::data;
    const bool no_corner = row[0].empty() || (row.cells.size() + 1 == width_ && !is_real(row[0]));
    if (heads_values(row) || (no_corner && has_row_numbers(body_))) return row_role::header;
    const std::string_view x = row[ends ? ends->first : margin_];
    const std::string_view y = row[ends ? ends->second : margin_ + 1];
    if (is_real(x) && is_real(y)) return row_role::data;
    if (above_header) return known(x) && known(y) ? row_role::data : row_role::title;
    const row_role apparent = ends && !shares_stem(x) ? row_role::header : apparent_role(row, x, y);
    if (apparent != row_role::data && !known(x) && !known(y)) return apparent;
    const bool odd = body_.size() >= enough_rows && all_names(is_numeral) && is_wordy(x) && !known(x);
    if (odd && row.cells.size() > std::max(width_, margin_ + 3)) return row_role::title;
    return odd ? row_role::unsure : row_role::data;
  }

 private:
  [[nodiscard]] bool known(std::string_view name) const { return (*known_)(name); }

  template <std::predicate<std::string_view> Test>
  [[nodiscard]] bool all_names(Test test) const {
    return !body_.empty() && std::ranges::all_of(body_, [&](const table_row& row) {
      return test(row[margin_]) && test(row[margin_ + 1]);
    });
  }

  /// Whether node1 is followed by a node3, or by nothing.
  [[nodiscard]] bool shares_stem(std::string_view cell) const {
    const std::string_view stem = cell.substr(0, cell.size() - 1);
    return !all_names([&](std::string_view name) { return !name.starts_with(stem); });
  }

  /// A row of one cell is a title, or else an edge that lacks an end.
  [[nodiscard]] bool is_lone_title(const table_row& row, bool above_header) const {
    const std::string_view cell = row.cells.back();
    if (above_header || declared_title(cell)) return true;
    const bool apart = !body_.empty() && body_.front().line > row.line + 1;
    const bool unlike = cell.find(' ') != npos || (all_names(is_numeral) && !is_numeral(cell));
    return width_ >= 2 && (apart || unlike) && !known(cell);
  }

  static bool declared_title(std::string_view cell) { return cell.starts_with("sep=") && cell.size() <= 5; }

  [[nodiscard]] bool heads_values(const table_row& row) const {
    for (std::size_t k = margin_ + 2; k < std::min<std::size_t>(row.cells.size(), 100); ++k) {
      if (value_heading_rank(row[k]) > 0 && (body_.empty() || is_numeric_column(body_, k))) return true;
    }
    return false;
  }

  /// What a row is if neither of its names is a vertex.
  [[nodiscard]] row_role apparent_role(const table_row& row, std::string_view x, std::string_view y) const {
    if (body_.empty() || width_ < margin_ + 2) return row_role::data;
    const std::string_view third = row[margin_ + 2];
    const bool text_third = !is_real(third) && !is_missing(third) && !third.starts_with('{');
    const bool sentence = (text_third && row.cells.size() > width_) || x.ends_with(':');
    if (sentence) return row_role::title;
    const auto has_digit = [](std::string_view name) { return std::ranges::any_of(name, is_digit); };
    const auto is_noun = [](std::string_view cell) {
      return is_wordy(cell) && without_nouns(heading_of(cell)).empty();
    };
    const bool unlike = (all_names(is_numeral) && !is_real(x) && !is_real(y) && !is_real(third)) ||
                        (text_third && is_numeric_column(body_, margin_ + 2)) ||
                        (body_.size() >= enough_rows && all_names(has_digit) && is_wordy(x) && is_wordy(y) &&
                         !has_digit(x) && !is_real(third));
    if (unlike || is_noun(x)) {
      return row.cells.size() == width_ || has_row_numbers(body_) ? row_role::header : row_role::title;
    }
    return row_role::data;
  }

  std::span<const table_row> body_;
  std::size_t margin_;  ///< The number of empty columns on the left.
  const name_test* known_;
  std::size_t width_;
};

/// The rows above the data.
struct preamble {
  std::size_t rows = 0;
  bool has_header = false;  ///< It is the last of them.
  bool unsure = false;      ///< The first row of data might belong to them.
};

/// The longest run of first rows that are all titles, but for a header at the end.
inline preamble find_preamble(std::span<const table_row> rows, std::size_t margin, const name_test& known) {
  constexpr std::size_t most_rows = 30;
  for (std::size_t count = std::min(rows.size(), most_rows); count > 0; --count) {
    const row_judge judge(rows.subspan(count), margin, known);
    const table_row& last = rows[count - 1];
    const auto is_title = [&](const table_row& row, bool above_header) {
      return judge.role(row, above_header) == row_role::title;
    };
    // The first row alone turns most lengths down.
    if (count > 1 && is_real(rows[0][margin]) && is_real(rows[0][margin + 1])) continue;
    const row_role role = judge.role(last, false);
    if (role == row_role::data) continue;
    const auto ends = find_end_columns(last);
    const bool plain_header = role == row_role::header && ((ends && ends->certain) || rows.size() - count >= count);
    const auto above = rows.first(count - 1);
    if (!std::ranges::all_of(above, [&](const table_row& row) { return is_title(row, plain_header); })) continue;
    if (role == row_role::unsure) return {.rows = count - 1, .unsure = true};
    return {.rows = count, .has_header = role == row_role::header};
  }
  return {};
}

}  // namespace swanmatch::io::detail
