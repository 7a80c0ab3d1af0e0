#pragma once
/// \file
/// Numbers as spreadsheets write them, with either decimal mark and with grouped digits.

#include <swanmatch/io/detail/text.hpp>

namespace swanmatch::io::detail {

/// Whether a cell says that its value is not known.
inline bool is_missing(std::string_view cell) {
  return cell.size() <= 4 && is_one_of(lowered(cell), {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"});
}

/// A cell's value for a given decimal mark. The other mark, a space or an apostrophe may group digits in threes.
inline std::optional<double> to_real(std::string_view cell, char mark) {
  if (const auto plain = mark == '.' ? to_number<double>(cell) : std::nullopt) return plain;
  if (cell.size() > 64) return std::nullopt;
  std::string text(cell);
  for (const auto& [wide, narrow] :
       {std::pair<std::string_view, const char*>{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u2019", " "}}) {
    for (std::size_t at = text.find(wide); at != npos; at = text.find(wide)) text.replace(at, wide.size(), narrow);
  }
  std::string digits;
  for (std::size_t k = 0; k < text.size(); ++k) {
    if (text[k] == mark || std::string_view(".,' ").find(text[k]) == npos) {
      digits += text[k] == mark ? '.' : text[k];
      continue;
    }
    const std::size_t before = k == 0 ? 0 : k - (text.find_last_not_of("0123456789", k - 1) + 1);
    const std::size_t after = std::min(text.find_first_not_of("0123456789", k + 1), text.size()) - k - 1;
    if (before == 0 || before > 3 || after != 3 || digits.find('.') != npos || to_number<double>(digits) == 0.0) {
      return std::nullopt;
    }
  }
  return to_number<double>(digits);
}

/// Whether a cell is a number under either decimal mark.
inline bool is_real(std::string_view cell) { return to_real(cell, '.') || to_real(cell, ','); }

/// Whether some cell of a table could hold a comma, which makes it worth a pass to see what its commas mean.
inline bool cells_may_hold_commas(std::string_view text, char separator) {
  return text.find(separator == ',' ? '"' : ',') != npos;
}

/// Reads the numbers of one file. 1,234 alone could be two numbers, so all are shown to observe() first.
class real_reader {
 public:
  real_reader(const source_text& source, const read_options& options) : source_(&source), mark_(options.decimal_mark) {}

  void observe(std::string_view cell) {
    if (mark_ || cell.find_first_of(".,") == npos) return;
    const bool point = to_real(cell, '.').has_value();
    if (point != to_real(cell, ',').has_value()) mark_ = point ? '.' : ',';
  }

  /// Nothing if the cell is no number, or could be two.
  [[nodiscard]] std::optional<double> value_of(std::string_view cell) const {
    return !mark_ && cell.find(',') != npos ? std::nullopt : to_real(cell, mark_.value_or('.'));
  }

  /// Why a cell has no value.
  [[nodiscard]] std::string complaint(std::string_view cell) const {
    if (to_real(cell, mark_.value_or('.'))) {
      return concat("the comma in ", excerpt(cell),
                    " could mark decimals or thousands: give --decimal comma or --decimal point");
    }
    return concat(cell.empty() ? "a number is missing" : excerpt(cell) + " is not a number",
                  is_real(cell) ? concat(" with the decimal mark '", mark_.value_or('.'), "' of the others") : "");
  }

  [[nodiscard]] double read(std::string_view cell, std::size_t line) const {
    if (const auto value = value_of(cell)) return *value;
    source_->fail(line, complaint(cell));
  }

 private:
  const source_text* source_;
  std::optional<char> mark_;
};

}  // namespace swanmatch::io::detail
