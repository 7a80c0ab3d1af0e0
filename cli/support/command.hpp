#pragma once
/// \file
/// A command is one file in cli/commands/, which registers itself. info.cpp is the shortest.

#include <concepts>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "support/arguments.hpp"

namespace swanmatch::cli {

/// `declare` binds options to the members, and `run` works with them. It throws to fail.
template <class C>
concept command = std::default_initializable<C> && requires(C c, arguments& args) {
  std::string(C::name);
  std::string(C::about);
  std::string(C::example);
  c.declare(args);
  c.run(args);
};

/// A command, with its type erased.
struct command_entry {
  std::string about;
  std::string example;
  std::function<void(arguments&)> declare;
  std::function<void(const arguments&)> run;
};

inline std::map<std::string, command_entry>& command_table() {
  static std::map<std::string, command_entry> table;
  return table;
}

/// A constant of this type at namespace scope adds the command to the tool.
template <command C>
struct register_command {
  register_command() {
    const auto state = std::make_shared<C>();
    command_table()[C::name] = {.about = C::about,
                                .example = C::example,
                                .declare = [state](arguments& args) { state->declare(args); },
                                .run = [state](const arguments& args) { state->run(args); }};
  }
};

/// Parses the command line and passes the command that it names to `run`, unless it only asks for help.
/// \throws usage_error
void dispatch(int argc, const char* const* argv,
              const std::function<void(const command_entry&, const arguments&)>& run);

}  // namespace swanmatch::cli
