#include "support/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <span>

#include "support/command.hpp"

namespace swanmatch::cli {
namespace {

constexpr const char* exit_codes =
    "Exit codes: 0 done, whatever the verdict; 1 bad input, or a file that cannot be read or written;\n"
    "2 a wrong command line; 130 interrupted.";

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("-_./=:,+@", c) != nullptr; };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  return "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
}

std::vector<std::string> paths_in_use(const std::vector<const std::string*>& paths) {
  std::vector<std::string> used;
  for (const std::string* path : paths) {
    if (!path->empty()) used.push_back(*path);
  }
  return used;
}

/// Names the first word that nothing took. CLI11 would list them all, backwards.
std::string unexpected_word(const CLI::App& app) {
  const std::string word = app.remaining(true).front();
  if (app.remaining_size() == 0) {
    const char* const why = word.starts_with('-') ? " has no option " : " takes no further argument, but was given ";
    return app.get_subcommands().front()->get_name() + why + word;
  }
  if (word.starts_with('-')) return "name the command first, and then options such as " + word;
  std::string message = "there is no command '" + word + "'. The commands are:";
  for (const auto& [name, entry] : command_table()) message += " " + name;
  return message;
}

}  // namespace

option& option::required() {
  declared_->required();
  return *this;
}

option& option::choices(const std::vector<std::string>& names) {
  declared_->check(CLI::IsMember(names).description(""))->type_name("NAME");
  return *this;
}

option& option::check(std::function<std::string(const std::string&)> complaint) {
  declared_->check(std::move(complaint), "");
  return *this;
}

option& option::between(double low, double high) {
  const auto complaint = [low, high](const std::string& text) {
    double value = 0;
    std::ostringstream message;
    if (CLI::detail::lexical_cast(text, value) && (value < low || value > high)) {
      message << text << " does not lie between " << low << " and " << high;
    }
    return message.str();
  };
  return check(complaint);
}

option& option::byte_size() {
  std::map<std::string, double> units{{"b", 1}};
  double power = 0;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    units[prefix] = units[prefix + "b"] = std::pow(1000, ++power);
    units[prefix + "ib"] = std::pow(1024, power);
  }
  declared_->transform(CLI::AsNumberWithUnit(units).description(""))->type_name("SIZE");
  return between(1, 1e18);
}

option& option::value_name(const std::string& name) {
  declared_->type_name(name);
  return *this;
}

option arguments::add_parsed(const std::string& names, std::function<void(const std::string&)> parse,
                             const std::string& help) {
  const auto store = [names, parse = std::move(parse)](const CLI::results_t& texts) {
    try {
      parse(texts.front());
    } catch (const usage_error& error) {
      throw usage_error(names + ": " + error.what());
    }
    return true;
  };
  return option(app_->add_option(names, store, help)->type_name("X"));
}

option arguments::flag(const std::string& names, bool& value, const std::string& help) {
  return option(app_->add_flag(names, value, help));
}

option arguments::add_path(const std::string& names, std::string& path, const std::string& help) {
  const auto store = [&path](const std::string& text) {
    if (text.empty()) throw usage_error("the file name is empty");
    path = text;
  };
  return add_parsed(names, store, help).value_name("FILE");
}

option arguments::input(const std::string& names, std::string& path, const std::string& help) {
  inputs_.push_back(&path);
  return add_path(names, path, help);
}

option arguments::inputs(const std::string& names, std::vector<std::string>& paths, const std::string& help) {
  input_lists_.push_back(&paths);
  const auto complaint = [](const std::string& path) { return path.empty() ? "the file name is empty" : ""; };
  return option(app_->add_option(names, paths, help)->allow_extra_args(false)).check(complaint).value_name("FILE");
}

option arguments::output(const std::string& names, std::string& path, const std::string& help) {
  outputs_.push_back(&path);
  return add_path(names, path, help);
}

void arguments::json(std::string& path) { output("--json", path, "Write the summary as JSON; - for standard output"); }

void arguments::seed(std::uint64_t& value) {
  add("--seed", value, "Random seed (default 0). One seed gives one result").value_name("N");
}

void arguments::heading(const std::string& title) { app_->option_defaults()->group(title); }

bool arguments::given(const std::string& name) const { return app_->count(name) > 0; }

void arguments::refuse(const std::vector<std::string>& names, const std::string& why) const {
  const auto found = std::ranges::find_if(names, [&](const std::string& name) { return given(name); });
  if (found != names.end()) throw usage_error(*found + " " + why);
}

std::vector<std::string> arguments::given() const {
  auto names = declared();
  std::erase_if(names, [&](const std::string& name) { return !given(name); });
  return names;
}

std::vector<std::string> arguments::declared() const {
  std::vector<std::string> names;
  for (const CLI::Option* each : app_->get_options()) names.push_back(each->get_name());
  return names;
}

std::vector<std::string> arguments::inputs() const {
  std::vector<std::string> paths = paths_in_use(inputs_);
  for (const auto* list : input_lists_) paths.insert(paths.end(), list->begin(), list->end());
  return paths;
}

std::vector<std::string> arguments::outputs() const { return paths_in_use(outputs_); }
std::string arguments::text(const std::string& name) const { return app_->get_option(name)->results().front(); }

void dispatch(int argc, const char* const* argv,
              const std::function<void(const command_entry&, const arguments&)>& run) {
  CLI::App app("Are two graphs related, and which vertex is which?", "swanmatch");
  app.set_version_flag("--version", "swanmatch " SWANMATCH_VERSION);
  app.require_subcommand(0, 1);
  app.footer(std::string("Example:\n  swanmatch match a.tsv b.tsv -o pairs.tsv\n\n") + exit_codes);
  std::map<std::string, arguments> declared;
  for (const auto& [name, entry] : command_table()) {
    CLI::App* const sub = app.add_subcommand(name, entry.about);
    sub->footer("Example:\n  " + entry.example + "\n\n" + exit_codes);
    entry.declare(declared.try_emplace(name, *sub).first->second);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ExtrasError&) {
    throw usage_error(unexpected_word(app));
  } catch (const CLI::ParseError& error) {
    throw usage_error(error.what());
  }
  if (app.get_subcommands().empty()) throw usage_error("name a command\n\n" + app.help());
  const std::string name = app.get_subcommands().front()->get_name();
  arguments& args = declared.at(name);
  args.command_line = "swanmatch";
  for (const char* word : std::span(argv + 1, argv + argc)) args.command_line += " " + shell_word(word);
  run(command_table().at(name), args);
}

}  // namespace swanmatch::cli
