#pragma once
/// \file
/// The options of a command. CLI11 parses them, behind this header so that it is compiled once.

#include <charconv>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace swanmatch::cli {

/// A command line that makes no sense. The tool exits with code 2.
struct usage_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void parse_value(const std::string& text, std::string& value) { value = text; }

template <class T>
  requires std::is_arithmetic_v<T>
void parse_value(const std::string& text, T& value) {
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error == std::errc{} && end == last && text.find_first_of("nN") == std::string::npos) return;  // No nan or inf.
  const char* const kind = std::is_unsigned_v<T> ? "a whole number from 0 up" : "a whole number";
  throw usage_error("'" + text + "' is not " + (std::integral<T> ? kind : "a number"));
}

template <class T>
void parse_value(const std::string& text, std::optional<T>& value) {
  parse_value(text, value.emplace());
}

/// An option that has been declared. Each member returns it, so that calls chain.
class option {
 public:
  explicit option(CLI::Option* declared) : declared_(declared) {}
  option& required();
  option& choices(const std::vector<std::string>& names);
  option& check(std::function<std::string(const std::string&)> complaint);  ///< It is empty for a sound value.
  option& between(double low, double high);
  option& byte_size();                          ///< Takes 500MB or 1.5G for a double that counts bytes.
  option& value_name(const std::string& name);  ///< What the help shows after the option, such as SECONDS.

 private:
  CLI::Option* declared_;
};

/// The options of one command. `names` is "-o,--output" for an option, or "FILE" for a positional argument.
class arguments {
 public:
  explicit arguments(CLI::App& app) : app_(&app) {}

  /// A string, a number, or a std::optional of one. `value` keeps its default unless the option is given.
  template <class T>
  option add(const std::string& names, T& value, const std::string& help) {
    return add_parsed(names, [&value](const std::string& text) { parse_value(text, value); }, help);
  }

  option add_parsed(const std::string& names, std::function<void(const std::string&)> parse, const std::string& help);
  option flag(const std::string& names, bool& value, const std::string& help);

  /// A file to read; "-" is standard input.
  option input(const std::string& names, std::string& path, const std::string& help);

  /// Files to read, one each time that the option is given.
  option inputs(const std::string& names, std::vector<std::string>& paths, const std::string& help);

  /// A file to write; "-" is standard output. Before the command runs, it is refused if it names an input or
  /// another output, or cannot be written.
  option output(const std::string& names, std::string& path, const std::string& help);

  /// --json, for the summary.
  void json(std::string& path);

  /// --seed.
  void seed(std::uint64_t& value);

  /// Puts the options that follow under this heading of the help.
  void heading(const std::string& title);

  [[nodiscard]] bool given(const std::string& name) const;

  /// \throws usage_error if one of the options was given. The message is its name, and then `why`.
  void refuse(const std::vector<std::string>& names, const std::string& why) const;

  /// The long names of the options that were given.
  [[nodiscard]] std::vector<std::string> given() const;

  /// The long names of all options declared so far.
  [[nodiscard]] std::vector<std::string> declared() const;

  /// The value of an option that was declared elsewhere, if it was given.
  template <class T>
  [[nodiscard]] std::optional<T> value(const std::string& name) const {
    std::optional<T> result;
    if (given(name)) parse_value(text(name), result);
    return result;
  }

  [[nodiscard]] std::vector<std::string> inputs() const;
  [[nodiscard]] std::vector<std::string> outputs() const;

  std::string command_line;  ///< As it was typed, quoted for a POSIX shell.

 private:
  [[nodiscard]] std::string text(const std::string& name) const;
  option add_path(const std::string& names, std::string& path, const std::string& help);

  CLI::App* app_;
  std::vector<const std::string*> inputs_;
  std::vector<const std::vector<std::string>*> input_lists_;
  std::vector<const std::string*> outputs_;
};

}  // namespace swanmatch::cli
