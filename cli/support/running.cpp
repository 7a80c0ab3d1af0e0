#include "support/running.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <thread>

#ifdef SWANMATCH_USE_TBB
#include <tbb/global_control.h>
#endif

namespace swanmatch::cli {
namespace {

/// Shared with the thread that waits for signals.
struct interrupt_state {
  std::stop_source source;
  std::atomic<bool> cancellable = false;
  std::mutex exit;
};

interrupt_state& interrupts() {
  static auto* const state = new interrupt_state;  // Never destroyed, since that thread outlives main.
  return *state;
}

std::atomic<bool> bar_is_drawn = false;

/// For the rest of the process, so that it also holds for reading and sampling.
void limit_threads([[maybe_unused]] unsigned threads) {
#ifdef SWANMATCH_USE_TBB
  static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                         std::clamp(threads, 1U, std::max(std::thread::hardware_concurrency(), 1U)));
#endif
}

}  // namespace

void run_flags::declare(arguments& args) {
  args.seed(seed);
  const auto parse = [this](const std::string& text) {
    parse_value(text, threads.emplace());
    limit_threads(*threads);
  };
  args.add_parsed("--threads", parse, "At most this many threads (default: every core)")
      .value_name("N")
      .between(1, 65536);
}

void run_flags::declare_time_limit(arguments& args) {
  args.add("--time-limit", time_limit, "Stop then, with the best so far").value_name("SECONDS").between(0, 1e9);
}

run_control run_flags::control() const {
  interrupts().cancellable = true;
  return {.threads = threads,
          .time_limit = time_limit,
          .cancel = interrupts().source.get_token(),
          .on_progress = show_progress};
}

void show_progress(const progress& report) {
  using clock = std::chrono::steady_clock;
  static const bool terminal = isatty(STDERR_FILENO) != 0;
  static clock::time_point drawn;
  if (!terminal || clock::now() - drawn < std::chrono::milliseconds(100)) return;
  drawn = clock::now();
  constexpr std::size_t width = 25;
  const auto percent = static_cast<std::size_t>(report.fraction > 0 ? 100 * std::min(report.fraction, 1.0) : 0);
  std::string bar(percent * width / 100, '#');
  bar.resize(width, '.');
  std::cerr << "\r[" + bar + "] " + std::to_string(percent) + "% " + std::string(report.stage.substr(0, 45)) + "\x1b[K";
  bar_is_drawn = true;
}

void clear_progress() {
  if (bar_is_drawn.exchange(false)) std::cerr << "\r\x1b[K";
}

void watch_for_interrupt() {
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the file size limit then fails as one to a full disk does.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, &state = interrupts()] {
    int number = 0;
    sigwait(&signals, &number);
    if (state.cancellable) {
      state.source.request_stop();
      // Some senders, such as timeout, signal both the process and its group: that is one request.
      const auto patient_until = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
      while (sigwait(&signals, &number) == 0 && std::chrono::steady_clock::now() < patient_until) {
      }
    }
    const auto lock = postpone_exit();
    clear_progress();
    std::cerr << "swanmatch: interrupted\n";
    std::_Exit(interrupted_exit_code);
  }).detach();
}

bool interrupted() { return interrupts().source.stop_requested(); }

std::unique_lock<std::mutex> postpone_exit() { return std::unique_lock(interrupts().exit); }

}  // namespace swanmatch::cli
