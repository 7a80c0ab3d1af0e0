#pragma once
/// \file
/// Long work: its options, its progress bar, and Ctrl-C.

#include <cstdint>
#include <mutex>
#include <optional>
#include <swanmatch/run_control.hpp>

#include "support/arguments.hpp"

namespace swanmatch::cli {

inline constexpr int interrupted_exit_code = 130;

/// The options that long commands share.
struct run_flags {
  std::uint64_t seed = 0;
  std::optional<unsigned> threads{};
  std::optional<double> time_limit{};

  void declare(arguments& args);             ///< --seed and --threads.
  void declare_time_limit(arguments& args);  ///< --time-limit.

  /// A control that draws the progress bar. From this call on, a first Ctrl-C cancels the work through it,
  /// and the tool exits with code 130 after the command has returned. Until then Ctrl-C ends the tool at once.
  [[nodiscard]] run_control control() const;
};

/// Draws the bar, if standard error is a terminal.
void show_progress(const progress& report);
void clear_progress();

/// Takes over SIGINT and SIGTERM. It must be called before any thread starts.
void watch_for_interrupt();
[[nodiscard]] bool interrupted();

/// While this lock is held, a signal does not end the tool.
[[nodiscard]] std::unique_lock<std::mutex> postpone_exit();

}  // namespace swanmatch::cli
