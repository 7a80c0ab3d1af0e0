#include <exception>
#include <iostream>
#include <new>

#include "support/command.hpp"
#include "support/files.hpp"
#include "support/running.hpp"

int main(int argc, char** argv) {
  namespace cli = swanmatch::cli;
  const auto fail = [](int code, const char* message) {
    cli::clear_progress();
    std::cerr << "swanmatch: " << message << '\n';
    return code;
  };
  try {
    cli::watch_for_interrupt();
    cli::dispatch(argc, argv, [](const cli::command_entry& entry, const cli::arguments& args) {
      cli::check_paths(args.inputs(), args.outputs());
      entry.run(args);
    });
    cli::flush_standard_output();
    return cli::interrupted() ? cli::interrupted_exit_code : 0;
  } catch (const cli::usage_error& error) {
    fail(2, error.what());
    std::cerr << "Add --help for the options and an example.\n";
    return 2;
  } catch (const std::bad_alloc&) {
    return fail(1, "out of memory");
  } catch (const std::exception& error) {
    return fail(1, error.what());
  }
}
