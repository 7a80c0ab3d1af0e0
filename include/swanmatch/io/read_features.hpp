#pragma once
/// \file
/// Reads a table with a row of numbers for each vertex.

#include <filesystem>
#include <functional>
#include <limits>
#include <swanmatch/io/detail/load_text.hpp>
#include <swanmatch/io/detail/name_pool.hpp>
#include <swanmatch/io/detail/preamble.hpp>
#include <swanmatch/io/detail/separator.hpp>
#include <swanmatch/io/named_graph.hpp>
#include <swanmatch/match_options.hpp>

namespace swanmatch::io {

/// The features of vertices that are known by name.
struct named_features {
  std::vector<std::string> vertices{};  ///< That of each row of `table`.
  feature_table table{};
  std::vector<std::string> notes{};

  /// For match_options::features: a row for each vertex of `g`, which is all gaps if the file has none.
  [[nodiscard]] feature_table of(const named_graph& g) const {
    const std::size_t width = table.columns;
    feature_table rows{width, std::vector(width * g.names.size(), std::numeric_limits<float>::quiet_NaN()),
                       table.names};
    for (std::size_t k = 0; k < vertices.size(); ++k) {
      if (const auto v = g.find(vertices[k])) std::copy_n(&table.values[k * width], width, &rows.values[*v * width]);
    }
    return rows;
  }
};

namespace detail {

/// Reads titles, perhaps a header, and then rows with a name and numbers.
class feature_reader {
 public:
  feature_reader(const source_text& source, const named_graph& g, const read_options& options)
      : source_(&source),
        graph_(&g),
        separator_(options.separator ? *options.separator : find_separator(source)),
        sample_(sample_rows(source.text, separator_)),
        reals_(source, options) {}

  [[nodiscard]] named_features read() && {
    find_preamble();
    choose_columns();
    if (cells_may_hold_commas(source_->text, separator_)) {
      for_each_row([&](const table_row& row) {
        for (const std::size_t k : columns_) reals_.observe(row[k]);
      });
    }
    for_each_row([&](const table_row& row) { add_row(row); });
    result_.vertices = std::move(names_).release();
    const auto found = std::ranges::count_if(result_.vertices, [&](const std::string& name) { return known(name); });
    if (found == 0) source_->fail(body_.front().line, "the graph has no vertex ", excerpt(result_.vertices.front()));
    if (const std::size_t lacking = graph_->names.size() - static_cast<std::size_t>(found); lacking > 0) {
      result_.notes.push_back(concat("it has no row for ", lacking, " of the vertices"));
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool known(std::string_view name) const { return graph_->find(name).has_value(); }

  static bool is_text(std::string_view cell) { return !is_real(cell) && !is_missing(cell); }
  static bool heads_names(std::string_view cell) { return !cell.empty() && without_nouns(heading_of(cell)).empty(); }

  static std::ptrdiff_t count_texts(const table_row& row) { return std::ranges::count_if(row.cells, is_text); }

  /// A row of data has a name and numbers. So has a header of numbers, but that has a noun or nothing in its corner.
  [[nodiscard]] bool is_data(const table_row& row) const {
    const bool has_number = std::ranges::any_of(row.cells, is_real);
    const std::string_view corner = row[margin_];
    if (known(corner) && (has_number || count_texts(row) <= 1)) return true;
    const bool usual =
        row.width == width_ && count_texts(row) <= std::max<std::ptrdiff_t>(count_texts(sample_.back()), 1);
    return usual && has_number && row.cells.size() > margin_ + 1 && !corner.empty() &&
           (is_real(corner) || !heads_names(corner));
  }

  /// Whether a row above the data has a word for each column. R leaves out that for the names.
  [[nodiscard]] bool is_header(const table_row& row) const {
    if (row.cells.size() <= margin_ + 1) return row.width == 1 && width_ == 2 && row.text.find(' ') == npos;
    return row.cells.size() + 1 >= width_ && row.cells.size() <= width_ + 1;
  }

  void find_preamble() {
    if (sample_.empty()) source_->fail(0, "the file has no rows");
    const auto lower_half = std::span(sample_).subspan(sample_.size() / 2);
    while (std::ranges::all_of(lower_half, [&](const table_row& row) { return row[margin_].empty(); })) ++margin_;
    for (const table_row& row : lower_half) width_ = std::max(width_, row.width);
    const auto first = std::ranges::find_if(sample_, [&](const table_row& row) { return is_data(row); });
    if (first == sample_.end()) {
      source_->fail(sample_.back().line, "expected a vertex and then numbers, but found ",
                    excerpt(sample_.back().text));
    }
    body_ = {first, sample_.end()};
    const auto above = std::span(sample_.begin(), first);
    const auto fit = [&](const table_row& row) {  // A title may fit by chance, and a row of units has gaps.
      return is_header(row) ? std::ranges::count_if(row.cells, std::not_fn(is_missing)) : 0;
    };
    const table_row* header = nullptr;
    for (const table_row& row : above) header = fit(row) >= (header == nullptr ? 1 : fit(*header)) ? &row : header;
    for (const table_row& row : above) {
      result_.notes.push_back(concat("line ", row.line, " is taken for ",
                                     &row == header ? "the header: " : "a title: ", excerpt(row.text)));
      last_skipped_line_ = row.line;
    }
    if (header == nullptr) return;
    header_ = header->text;
    headings_.assign(header->cells.begin(), header->cells.end());
    if (header->width + 1 == width_) headings_.insert(headings_.begin(), "");
  }

  /// The names are in the first column, unless another has a heading for them, or is the only one with text.
  void choose_columns() {
    const auto names_in = [&](std::size_t k) {
      return std::ranges::any_of(body_, [&](const table_row& row) { return known(row[k]); });
    };
    const auto has_text = [&](std::size_t k) {
      return std::ranges::any_of(body_, [&](const table_row& row) { return is_text(row[k]); });
    };
    const auto rank = [&](std::size_t k) {
      return !names_in(k) ? 0 : (has_text(k) ? 2 : 0) + (k < headings_.size() && heads_names(headings_[k]) ? 1 : 0);
    };
    if (!headings_.empty()) width_ = headings_.size();
    name_column_ = margin_;
    for (std::size_t k = margin_ + 1; k < width_; ++k) name_column_ = rank(k) > rank(name_column_) ? k : name_column_;
    for (std::size_t k = margin_; k < width_; ++k) {
      const bool blank = std::ranges::all_of(body_, [&](const table_row& row) { return row[k].empty(); });
      const bool unheaded =
          headings_.empty() ? blank && k + 1 == width_ : headings_[k].empty();  // Such as row numbers.
      if (k == name_column_ || unheaded) continue;
      if (has_text(k) && std::ranges::none_of(body_, [&](const table_row& row) { return is_real(row[k]); })) {
        result_.notes.push_back(concat("column ", k + 1, " is ignored, since it holds text"));
        continue;
      }
      columns_.push_back(k);
      if (!headings_.empty()) result_.table.names.push_back(headings_[k]);
    }
    if (columns_.empty()) source_->fail(body_.front().line, "the rows have no numbers after their names");
    result_.table.columns = columns_.size();
  }

  template <std::invocable<const table_row&> Visit>
  void for_each_row(Visit visit) const {
    row_scanner scanner(source_->text, separator_);
    for (table_row row; scanner.next(row);) {
      if (row.line > last_skipped_line_ && row.text != header_ && (!row.marked || known(row[0]))) visit(row);
    }
  }

  void add_row(const table_row& row) {
    // Where blanks separate, a short row does not say which of its numbers are missing.
    if (row.cells.size() > width_ || (separator_ == blanks && row.width < width_)) {
      source_->fail(row.line, "when cut at ", separator_name(separator_), ", the row has ", row.cells.size(),
                    " cells where others have ", width_, " (write NA for a gap)");
    }
    const std::string_view name = row[name_column_];
    if (row.cells.size() == 1 && !known(name)) return;
    if (name.empty()) source_->fail(row.line, "the row has no name");
    if (!is_utf8(name)) source_->fail(row.line, "a name is not UTF-8 text: save the file as UTF-8, or give --encoding");
    if (const vertex k = names_.insert(name); k < lines_.size()) {
      source_->fail(row.line, "the name ", excerpt(name), " is repeated: line ", lines_[k],
                    " already gives its features");
    }
    lines_.push_back(row.line);
    for (const std::size_t k : columns_) result_.table.values.push_back(value_of(row[k], row.line));
  }

  [[nodiscard]] float value_of(std::string_view cell, std::size_t line) const {
    if (cell == "0") return 0;
    if (is_missing(cell)) return std::numeric_limits<float>::quiet_NaN();
    const double value = reals_.read(cell, line);
    if (std::abs(value) > std::numeric_limits<float>::max()) {
      source_->fail(line, "the feature ", value, " is past the limit of ", std::numeric_limits<float>::max());
    }
    return static_cast<float>(value);
  }

  const source_text* source_;
  const named_graph* graph_;
  char separator_;
  std::vector<table_row> sample_;
  real_reader reals_;
  std::span<const table_row> body_;
  std::size_t margin_ = 0;  ///< The number of empty columns on the left.
  std::size_t width_ = 0;
  std::size_t last_skipped_line_ = 0;
  std::string_view header_;
  std::vector<std::string> headings_;
  std::size_t name_column_ = 0;
  std::vector<std::size_t> columns_;  ///< Those of the features.
  name_pool names_;
  std::vector<std::size_t> lines_;  ///< Of each name.
  named_features result_;
};

}  // namespace detail

/// Reads rows that hold a vertex of `g` and then numbers, perhaps under a header that names them. An empty cell, `NA`
/// or `NaN` is a gap. A name that `g` lacks is kept, for named_graph::add_vertices().
///
/// \throws read_error if a cell is no number, a vertex has two rows, or no row names a vertex of `g`.
inline named_features read_features(const std::filesystem::path& path, const named_graph& g,
                                    const read_options& options = {}) {
  const detail::source_text source = detail::load_text(path, options);
  return detail::feature_reader(source, g, options).read();
}

}  // namespace swanmatch::io
