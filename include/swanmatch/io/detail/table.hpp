#pragma once
/// \file
/// A table whose rows hold two names and perhaps a number: edges, seeds, priors, labels.

#include <swanmatch/io/detail/name_pool.hpp>
#include <swanmatch/io/detail/preamble.hpp>
#include <swanmatch/io/detail/separator.hpp>

namespace swanmatch::io::detail {

/// Finds a table's layout, and walks through its rows of data.
class table {
 public:
  /// Without `known`, a name counts as a vertex's if the table has it twice.
  table(const source_text& source, const read_options& options, name_test known = {})
      : source_(&source),
        options_(&options),
        separator_(options.separator ? *options.separator : find_separator(source)),
        sample_(sample_rows(source.text, separator_)),
        known_(std::move(known)) {}

  std::size_t first = 0;               ///< The column of the first name.
  std::size_t second = 1;              ///< That of the second.
  std::optional<std::size_t> value{};  ///< That of the number.
  bool needs_second = true;            ///< Whether a row must have the second name.
  std::vector<std::string> notes{};

  [[nodiscard]] const source_text& source() const { return *source_; }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] std::span<const table_row> sample() const { return sample_; }
  [[nodiscard]] std::span<const table_row> body() const { return sample().subspan(preamble_.rows); }
  [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
  [[nodiscard]] std::size_t width() const { return width_; }

  /// Sets titles and header aside, and chooses the columns.
  void find_layout() {
    const auto lower_half = sample().subspan(sample_.size() / 2);
    const auto is_empty_column = [&](const table_row& row) { return row[first].empty(); };
    while (!sample_.empty() && std::ranges::all_of(lower_half, is_empty_column)) ++first;
    second = first + 1;
    mend_sample();
    width_ = usual_width(sample_);
    if (!options_->header) find_commented_header();
    if (options_->header != false && headings_.empty()) {
      preamble_ = find_preamble(sample_, first, [&](std::string_view name) { return is_name(name, 2); });
    }
    if (!preamble_.has_header && !body().empty() && options_->header.value_or(is_lettered_header(body().front()))) {
      preamble_ = {.rows = preamble_.rows + 1, .has_header = true};
    }
    if (preamble_.unsure && !known_) fail_unsure(body().front().line, body().front().text);
    for (const table_row& row : sample().first(preamble_.rows)) {
      const bool header = preamble_.has_header && &row == &sample_[preamble_.rows - 1];
      notes.push_back(
          concat("line ", row.line, " is taken for ", header ? "the header: " : "a title: ", excerpt(row.text)));
      if (header) headings_.assign(row.cells.begin(), row.cells.end());
      last_skipped_line_ = row.line;
    }
    width_ = usual_width(body());

    numerals_ =
        std::ranges::all_of(body(), [](const table_row& row) { return is_numeral(row[0]) && is_numeral(row[1]); });
    if (preamble_.has_header) {
      choose_columns(sample_[preamble_.rows - 1]);
      // Rows that all overflow a header with a column for numbers hold decimal commas without quotes.
      if (separator_ == ',' && value) width_ = std::min(width_, headings_.size());
    }
    if (headings_.empty() && is_numeric_column(body(), second + 1)) value = second + 1;
  }

  [[noreturn]] void fail_unsure(std::size_t line, std::string_view text) const {
    source_->fail(line, excerpt(text),
                  " could be a header or an edge: put # before a header or title, or give --header no");
  }

  /// Calls `visit` on each row of data, which has both names, and `comment` on each comment.
  template <std::invocable<const table_row&> Visit, std::invocable<const table_row&> Comment>
  void for_each_row(Visit visit, Comment comment) {
    row_scanner scanner(source_->text, separator_);
    for (table_row row; scanner.next(row);) {
      if (row.marked && (row.line <= last_skipped_line_ || is_comment(row))) {
        comment(row);
      } else if (row.line > last_skipped_line_ && !repeats_header(row)) {
        if (row.cells.size() != width_ || row.open_quote || row[first].empty() || row[second].empty()) inspect(row);
        visit(row);
      }
    }
  }

  template <std::invocable<const table_row&> Visit>
  void for_each_row(Visit visit) {
    for_each_row(visit, [](const table_row&) {});
  }

  /// A reader of the value column that has seen all of it.
  [[nodiscard]] real_reader value_reader() {
    real_reader reader(*source_, *options_);
    if (value && cells_may_hold_commas(source_->text, separator_)) {
      for_each_row([&, column = *value](const table_row& row) { reader.observe(row[column]); });
    }
    return reader;
  }

 private:
  /// Whether a row is `a b`, as we head our own pairs, or `b a`, and no vertex is called so.
  [[nodiscard]] bool is_lettered_header(const table_row& row) const {
    const auto is_letter = [&](std::string_view cell) {
      return is_one_of(cell, {"a", "b", "A", "B"}) && !known_(cell);
    };
    return known_ && is_letter(row[first]) && is_letter(row[second]) && row[first] != row[second];
  }

  /// Rows of spaces among rows of tabs must not pass for titles.
  void mend_sample() {
    spaceless_ =
        std::ranges::none_of(sample_, [](const table_row& row) { return row.width > 1 && row.text.find(' ') != npos; });
    for (table_row& row : sample_) {
      if (auto words = cut_at_spaces(row);
          words && (is_real((*words)[0]) || is_name((*words)[0], 1) || is_name((*words)[1], 1))) {
        if (words->cells.size() == 2 || is_real((*words)[2])) row = std::move(*words);
      }
    }
  }

  void choose_columns(const table_row& header) {
    const bool unheaded_numbers = has_row_numbers(body()) && header.cells.size() + 1 == width_;
    if (unheaded_numbers) headings_.insert(headings_.begin(), "");
    if (const auto ends = find_end_columns(header)) {
      first = ends->first + (unheaded_numbers ? 1 : 0);
      second = ends->second + (unheaded_numbers ? 1 : 0);
    } else if (first == 0 && headings_.front().empty() && headings_.size() > 2) {
      second = ++first + 1;
    } else if (is_lettered_header(header) && lowered(header[first]) == "b") {
      std::swap(first, second);
    }
    std::size_t next = std::max(first, second) + 1;
    while (next < headings_.size() && layer_heading_rank(headings_[next]) > 0) ++next;
    int best = 0;
    for (std::size_t k = 0; k < headings_.size(); ++k) {
      const bool plausible = k == next && is_numeric_column(body(), k) &&
                             !is_one_of(heading_of(headings_[k]), {"id", "label", "key", "time", "timestamp", "year"});
      const int rank = k == first || k == second ? 0 : 2 * value_heading_rank(headings_[k]) + (plausible ? 1 : 0);
      if (rank > best) value = k;
      best = std::max(best, rank);
    }
  }

  /// SNAP and BioGRID put the header in a comment.
  void find_commented_header() {
    const auto ends_on_top = sample_.empty() ? std::nullopt : find_end_columns(sample_.front());
    const bool own = separator_of_own_header(source_->text) == '\t';
    if (ends_on_top && ends_on_top->certain && !sample_.front().marked && !own) return;
    row_scanner scanner(source_->text, separator_);
    for (table_row row; scanner.next(row) && row.marked;) {
      if (known_ && known_(row[0])) return;
      row.cells[0] = trim(row.cells[0].substr(1));
      if (separator_ == blanks && row.cells[0].empty()) row.cells.erase(row.cells.begin());
      const auto ends = row.cells.size() == width_ ? find_end_columns(row) : std::nullopt;
      if (!ends || (!ends->certain && is_name(row[ends->second], 1))) continue;
      headings_.assign(row.cells.begin(), row.cells.end());
      last_skipped_line_ = row.line;
      choose_columns(row);
      return;
    }
  }

  /// Files that were joined have their header again.
  [[nodiscard]] bool repeats_header(const table_row& row) const {
    return preamble_.has_header && row.text == sample_[preamble_.rows - 1].text && !is_real(row[first]);
  }

  /// Whether the rows that are not marked have a name at least so many `times`.
  bool is_name(std::string_view name, std::size_t times) {
    if (known_) return known_(name);
    if (uses_.empty()) {
      const auto has_name = [&](const table_row& row) {
        return !row.marked && (row[first] == name || row[second] == name);
      };
      if (std::cmp_greater_equal(std::ranges::count_if(sample_, has_name), times)) return true;
      count_names();
    }
    const auto found = names_.find(name);
    return found && uses_[*found] >= times;
  }

  void count_names() {
    const auto count = [&](std::string_view name) {
      const vertex v = names_.insert(name);
      uses_.resize(names_.size());
      ++uses_[v];
    };
    count("");
    row_scanner scanner(source_->text, separator_);
    for (table_row row; scanner.next(row);) {
      if (!row.marked) count(row[first]);
      if (!row.marked || (!is_plain_comment(row) && row[second].starts_with(row[0].front()))) count(row[second]);
    }
  }

  static bool is_plain_comment(const table_row& row) {
    const std::string_view start = row[0];
    return row.cells.size() < 2 || start.find_first_not_of("#%=-") == npos || start[1] == ' ';
  }

  /// A row that starts with # may be a comment, an edge that was commented out, or the edge of a hashtag.
  bool is_comment(const table_row& row) {
    if (known_) return row.cells.size() < 2 || !known_(row[0]) || (row[0].size() == 1 && row.cells.size() != width_);
    if (is_plain_comment(row) || row.cells.size() != width_ || first != 0) return true;
    if (numerals_ && body().size() >= row_judge::enough_rows && !preamble_.has_header) return true;
    if (is_name(row[0], 1)) return false;
    if (is_name(row[0].substr(1), 1)) return true;
    if (is_name(row[second], 1) || preamble_.has_header || (body().size() > 1 && body().front().marked)) return false;
    if (numerals_ || row.line <= body().front().line) return true;
    if (separator_ != blanks) return false;
    source_->fail(row.line, excerpt(row.text),
                  " could be a comment or an edge: put a space after the mark of a comment, or quotes around a name");
  }

  /// A row that has spaces where the others have tabs.
  [[nodiscard]] std::optional<table_row> cut_at_spaces(const table_row& row) const {
    table_row words;
    if (separator_ != '\t' || row.width != 1 || !spaceless_ || !row_scanner(row.text, blanks).next(words) ||
        words.width < 2) {
      return std::nullopt;
    }
    words.line = row.line;
    return words;
  }

  /// Mends or refuses a row whose shape is unusual.
  void inspect(table_row& row) const {
    if (row.open_quote) source_->fail(row.line, "a quote is never closed in ", excerpt(row.text));
    if (auto words = cut_at_spaces(row)) row = std::move(*words);
    const auto cut = [&] { return concat("when cut at ", separator_name(separator_), ", ", excerpt(row.text)); };
    if (row[first].empty() || (needs_second && row[second].empty())) {
      source_->fail(row.line, cut(), " lacks one of its two names",
                    known_ ? "" : concat(" (to declare a vertex without edges, write '", vertex_directive, " NAME')"));
    }
    const std::string_view third = row[second + 1];
    const bool weight = third.empty() || is_real(third) || is_missing(third) || third.starts_with('{');
    const std::size_t room = headings_.empty() || separator_ == blanks
                                 ? std::max({width_, headings_.size(), weight ? second + 2 : 0})
                                 : headings_.size();
    const bool shifted = separator_ == blanks && !weight && row.cells.size() != width_;
    if (row.cells.size() > room || shifted) {
      source_->fail(row.line, cut(), " has ", row.cells.size(), " cells where other rows have ", width_,
                    ": put quotes around a cell that holds the separator");
    }
  }

  const source_text* source_;
  const read_options* options_;
  char separator_;
  std::vector<table_row> sample_;
  name_test known_;
  preamble preamble_;
  std::vector<std::string> headings_;
  std::size_t last_skipped_line_ = 0;
  std::size_t width_ = 0;
  bool spaceless_ = false;  ///< No row of the sample has a space.
  bool numerals_ = false;   ///< All of its names are numerals.
  name_pool names_;
  std::vector<std::size_t> uses_;
};

}  // namespace swanmatch::io::detail
