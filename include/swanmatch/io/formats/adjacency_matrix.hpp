#pragma once
/// \file
/// Adjacency matrices as tables, with or without names along the top and down the side.

#include <set>
#include <swanmatch/io/detail/graph_builder.hpp>
#include <swanmatch/io/detail/table.hpp>

namespace swanmatch::io::detail {

/// Whether a cell can be an entry. Spreadsheets leave zeros empty, and the diagonal may hold a dash.
inline bool is_entry(std::string_view cell) {
  return is_real(cell) || is_missing(cell) || is_one_of(lowered(cell), {"true", "false", "x"});
}

/// Where in a table a matrix lies.
struct matrix_layout {
  std::size_t titles = 0;  ///< Rows above it.
  std::size_t left = 0;    ///< The column of its first entries.
  std::size_t size = 0;    ///< Its number of columns.
  bool row_names = false;  ///< They are in the column before `left`.
  std::vector<std::string_view> column_names{};
  std::span<const table_row> rows{};  ///< Those of its rows that the sample has.

  explicit matrix_layout(const table& sheet) {
    const auto sample = sheet.sample();
    if (sample.empty()) return;
    const std::size_t width = std::max(sample[sample.size() / 2].width, sample.back().width);
    const auto is_title = [&](const table_row& row) {
      return row.width + 1 < width || row.width > width || (row.cells.size() == 1 && !is_entry(row[0])) ||
             (sheet.separator() == blanks && width < 30 && &row + 1 < std::to_address(sample.end()) &&
              !is_entry(row.cells.back()) && !is_entry((&row + 1)->cells.back()));
    };
    while (titles < sample.size() / 2 && is_title(sample[titles])) ++titles;
    rows = sample.subspan(titles);
    const auto empty_column = [&](std::size_t k) {
      return std::ranges::all_of(rows, [&](const table_row& row) { return row[k].empty(); });
    };
    std::size_t margin = 0;
    while (empty_column(margin)) ++margin;
    const table_row& top = rows.front();
    const std::size_t corner = top.width < width ? margin : margin + 1;  // R leaves out the corner.
    const std::set<std::string_view> heads(
        top.cells.begin() + static_cast<std::ptrdiff_t>(std::min(corner, top.cells.size())), top.cells.end());
    const auto below = rows.subspan(1);
    const auto is_headed = [&](const table_row& row) { return heads.contains(row[margin]); };
    const bool text_on_top = !std::ranges::all_of(heads, is_entry);
    const bool open_corner = corner == margin || !is_real(top[margin]);
    const bool labelled = !below.empty() && open_corner && heads.size() + corner == top.cells.size() &&
                          std::ranges::all_of(below, is_headed);
    const bool has_top = labelled || text_on_top;
    if (has_top) rows = below;
    row_names = labelled || std::ranges::any_of(rows, [&](const table_row& row) { return !is_entry(row[margin]); });
    left = margin + (row_names ? 1 : 0);
    if (has_top) {
      column_names.assign(
          top.cells.begin() + static_cast<std::ptrdiff_t>(std::min(row_names ? corner : margin, top.cells.size())),
          top.cells.end());
    }
    std::size_t right = left;
    for (const table_row& row : rows) right = std::max(right, row.cells.size());
    size = has_top ? column_names.size() : std::max(right - left, std::min(rows.size(), width - std::min(width, left)));
  }

  /// Whether the table is this matrix rather than an edge list.
  [[nodiscard]] bool is_convincing(const table& sheet) const {
    const auto numeric = [&](const table_row& row) {
      return row.cells.size() <= left || std::ranges::all_of(std::span(row.cells).subspan(left), is_entry);
    };
    if (size < 2 || std::ranges::none_of(rows, numeric)) return false;
    const auto ends = column_names.empty() ? std::nullopt : find_end_columns(sheet.sample()[titles]);
    if (ends && ends->certain) return false;
    if (row_names && std::ranges::find(column_names, rows.front()[left - 1]) != column_names.end()) {
      return size > 2 || (rows.size() == size && column_names.front() != "0");  // Not pandas' columns 0 and 1.
    }
    return size >= 3 && std::ranges::all_of(rows, numeric) && has_matrix_entries(sheet.source());
  }

 private:
  /// Without names to go by, a small square of numbers could also be edges with weights.
  [[nodiscard]] bool has_matrix_entries(const source_text& source) const {
    std::size_t zeros = 0;
    std::size_t ones = 0;
    bool hollow = true;
    bool symmetric = true;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < std::min<std::size_t>(size, 1000); ++j) {
        const double entry = to_real(rows[i][left + j], '.').value_or(is_real(rows[i][left + j]) ? 2 : 0);
        zeros += entry == 0 ? 1 : 0;
        ones += entry == 1 ? 1 : 0;
        hollow = hollow && (i != j || entry == 0);
        symmetric = symmetric && (j >= rows.size() || rows[i][left + j] == rows[j][left + i]);
      }
    }
    const bool binary = zeros + ones == rows.size() * std::min<std::size_t>(size, 1000);
    if (size > 30 || (binary && (size > 3 || rows.size() == size))) return true;
    if (rows.size() != size) return false;
    if (size > 6 || (hollow && symmetric)) return true;
    if (hollow || (symmetric && size > 3)) {
      source.fail(
          0, "this could be an adjacency matrix or an edge list: give --format adjacency-matrix or --format edge-list");
    }
    return false;
  }
};

/// Refuses a table that is no matrix as it stands, but whose first or last column repeats the names of its top row.
inline void require_no_matrix(const table& sheet) {
  const auto rows = sheet.sample();
  if (rows.size() < 4 || rows.front().cells.size() < 3) return;
  const std::set<std::string_view> heads(rows.front().cells.begin(), rows.front().cells.end());
  for (const std::size_t column : {std::size_t{0}, rows.back().cells.size() - 1}) {
    const auto is_headed = [&](const table_row& row) {
      return !is_entry(row[column]) && heads.contains(row[column]) && is_real(row[1]) && is_real(row[2]);
    };
    if (is_real(rows.front()[1]) || !std::ranges::all_of(rows.subspan(1), is_headed)) continue;
    sheet.source().fail(rows.front().line,
                        "this looks like an adjacency matrix, which must have its names in the first row and column, "
                        "and only numbers besides");
  }
}

/// Reads an entry other than 0 as an arc from its row to its column.
class adjacency_matrix_reader {
 public:
  adjacency_matrix_reader(const table& sheet, const matrix_layout& layout, graph_builder& builder)
      : sheet_(&sheet),
        layout_(&layout),
        builder_(&builder),
        reals_(sheet.source(), builder.options()),
        line_of_(layout.size) {}

  void read() {
    if (layout_->rows.empty()) source().fail(0, "the matrix has no rows");
    for (const table_row& row : sheet_->sample().first(layout_->titles)) {
      builder_->note("line ", row.line, " is taken for a title: ", excerpt(row.text));
    }
    declare_columns();
    if (cells_may_hold_commas(source().text, sheet_->separator())) {
      for_each_row([&](const table_row& row) {
        for (std::size_t k = layout_->left; k < row.cells.size(); ++k) reals_.observe(row[k]);
      });
    }
    for_each_row([&](const table_row& row) { read_row(row); });
    if (rows_ < layout_->size) {
      source().fail(0, "the matrix is not square: it has ", layout_->size, " columns and ", rows_, " rows");
    }

    builder_->mark_as_matrix();
    if (!swanmatch::detail::arc_survey(builder_->arcs()).symmetric()) builder_->facts.directed = true;
    if (all_ones_ && !builder_->options().keep.weighted) builder_->forget_weights();
  }

 private:
  [[nodiscard]] const source_text& source() const { return sheet_->source(); }
  [[nodiscard]] std::size_t top_line() const { return sheet_->sample()[layout_->titles].line; }

  template <std::invocable<const table_row&> Visit>
  void for_each_row(Visit visit) const {
    row_scanner scanner(source().text, sheet_->separator());
    const std::size_t first_line = top_line() + (layout_->column_names.empty() ? 0 : 1);
    for (table_row row; scanner.next(row);) {
      if (row.line >= first_line && (!row.marked || (layout_->row_names && builder_->ids().find(row[0])))) visit(row);
    }
  }

  void declare_columns() {
    for (const std::string_view name : layout_->column_names) {
      if (builder_->ids().find(name)) source().fail(top_line(), "two columns are named ", excerpt(name));
      builder_->vertex_of(name, top_line());
    }
    if (!layout_->column_names.empty()) return;
    builder_->declare_numbered(layout_->size, top_line());
    if (!layout_->row_names) builder_->note("the matrix has no names, so its vertices are numbered from 1");
  }

  void read_row(const table_row& row) {
    const std::size_t left = layout_->left;
    const std::size_t size = layout_->size;
    if (rows_ == size) {
      source().fail(row.line, "the matrix is not square: it has more rows than its ", size, " columns");
    }
    auto from = static_cast<vertex>(rows_++);
    const bool ends_at_diagonal = row.width == left + rows_;
    if (row.cells.size() > left + size || (row.width < left + size && !ends_at_diagonal)) {
      source().fail(row.line, "the row has ", row.width - std::min(row.width, left), " entries, but the matrix has ",
                    size, " columns");
    }
    if (layout_->row_names && layout_->column_names.empty()) {
      builder_->set_label(from, row[left - 1], row.line);
    } else if (layout_->row_names) {
      from = builder_->ids().find(row[left - 1]).value_or(unmatched);
      if (from == unmatched) source().fail(row.line, "no column is named ", excerpt(row[left - 1]), " as this row is");
    }
    if (std::exchange(line_of_[from], row.line) != 0) {
      source().fail(row.line, "two rows are named ", excerpt(builder_->ids()[from]));
    }
    for (vertex to = 0; to < size; ++to) {
      const double value = value_of(row[left + to], row.line);
      if (value == 0) continue;
      all_ones_ = all_ones_ && value == 1;
      builder_->add_edge(from, to, direction::unstated, value, row.line);
    }
  }

  [[nodiscard]] double value_of(std::string_view cell, std::size_t line) const {
    if (cell == "0") return 0;
    if (const auto value = reals_.value_of(cell)) return *value;
    if (is_missing(cell)) return 0;
    if (!is_entry(cell)) source().fail(line, reals_.complaint(cell));
    if (!is_real(cell)) return lowered(cell) == "false" ? 0 : 1;
    builder_->unusable_weight(line, [&] { return reals_.complaint(cell); });
    return to_real(cell, '.').value_or(to_real(cell, ',').value_or(0));
  }

  const table* sheet_;
  const matrix_layout* layout_;
  graph_builder* builder_;
  real_reader reals_;
  std::vector<std::size_t> line_of_;  ///< Of each vertex's row, or 0.
  bool all_ones_ = true;
  std::size_t rows_ = 0;
};

}  // namespace swanmatch::io::detail
