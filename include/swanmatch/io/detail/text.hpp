#pragma once
/// \file
/// A file's text, and the lines, words and numbers in it.

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/io/read_options.hpp>

namespace swanmatch::io::detail {

using swanmatch::detail::printable;
inline constexpr std::size_t npos = std::string_view::npos;

template <printable... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

/// "1 line" or "2 lines".
inline std::string counted(std::size_t count, std::string_view noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_control(char c) { return static_cast<unsigned char>(c) < ' '; }

inline bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char* at = std::to_address(text.begin()); at != std::to_address(text.end());) {
    const utf::code_point point = utf::utf_traits<char>::decode(at, std::to_address(text.end()));
    if (point == utf::illegal || point == utf::incomplete) return false;
  }
  return true;
}

/// Some of a user's text, in quotes, and short and tame enough for a message.
inline std::string excerpt(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 60);
  while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
  std::string shown(text.substr(0, size));
  std::ranges::replace_if(shown, is_control, ' ');
  return "'" + shown + (size < text.size() ? "...'" : "'");
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

constexpr bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Takes the next run of characters other than blanks off the front of `rest`.
constexpr std::string_view take_word(std::string_view& rest) {
  while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
  const auto word = rest.substr(0, static_cast<std::size_t>(std::ranges::find_if(rest, is_blank) - rest.begin()));
  rest.remove_prefix(word.size());
  return word;
}

/// The number that is the whole of `word`. A real number is finite.
template <class Number>
std::optional<Number> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number value{};
  const char* const first = std::to_address(word.begin());
  const auto [end, error] = std::from_chars(first, first + word.size(), value);
  if (error != std::errc{} || end != first + word.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// The text of a file, with every line end made a line feed.
struct source_text {
  std::string name;
  std::string text;
  bool converted = false;  ///< To UTF-8, so that what an XML declaration says of the encoding no longer holds.

  /// Line 0 stands for the file as a whole.
  template <printable... Parts>
  [[noreturn]] void fail(std::size_t line, const Parts&... parts) const {
    throw read_error(concat(name, line == 0 ? "" : ":" + std::to_string(line), ": ", parts...));
  }
};

/// Walks through the lines that are neither empty nor start with one of the `comment_marks`.
class line_reader {
 public:
  explicit line_reader(const source_text& source, std::string_view comment_marks = "")
      : source_(&source), rest_(source.text), comment_marks_(comment_marks) {}

  /// The next line, trimmed; empty at the end of the text.
  std::string_view next() {
    while (!rest_.empty()) {
      const std::size_t end = std::min(rest_.find('\n'), rest_.size());
      const std::string_view text = trim(rest_.substr(0, end));
      rest_.remove_prefix(std::min(end + 1, rest_.size()));
      ++line_;
      if (!text.empty() && comment_marks_.find(text.front()) == npos) return text;
    }
    return {};
  }

  [[nodiscard]] std::size_t line() const { return line_; }

  template <printable... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    source_->fail(line_, parts...);
  }

  /// Takes a number off the front of `rest`, or fails with a message that says `what` it was to be.
  template <class Number>
  Number take(std::string_view& rest, std::string_view what) const {
    const std::string_view word = take_word(rest);
    if (const auto value = to_number<Number>(word)) return *value;
    fail("expected ", what, ", but found ", word.empty() ? "nothing" : excerpt(word));
  }

  /// Takes one of the numbers 1, ..., `count`, and counts it from 0.
  vertex take_vertex(std::string_view& rest, std::size_t count) const {
    const auto number = take<std::size_t>(rest, "the number of a vertex");
    if (number == 0 || number > count) fail("there is no vertex ", number, ": they are numbered from 1 to ", count);
    return static_cast<vertex>(number - 1);
  }

 private:
  const source_text* source_;
  std::string_view rest_;
  std::string_view comment_marks_;
  std::size_t line_ = 0;
};

}  // namespace swanmatch::io::detail
