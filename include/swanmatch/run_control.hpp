#pragma once
/// \file
/// Threads, time limit, cancellation and progress of a long computation.

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string_view>
#include <utility>

namespace swanmatch {

/// Why a method returned.
enum class stop_reason : std::uint8_t {
  converged,        ///< More work would not change the answer.
  iteration_limit,  ///< The method used up its steps.
  time_limit,       ///< run_control::time_limit passed.
  cancelled,        ///< run_control::cancel asked for it.
  memory_limit,     ///< Nothing was found, and more memory would have allowed more to be tried.
  no_signal,        ///< The method found nothing to build on.
};

/// The enumerator's name.
constexpr std::string_view to_string(stop_reason reason) {
  switch (reason) {
    case stop_reason::converged: return "converged";
    case stop_reason::iteration_limit: return "iteration_limit";
    case stop_reason::time_limit: return "time_limit";
    case stop_reason::cancelled: return "cancelled";
    case stop_reason::memory_limit: return "memory_limit";
    case stop_reason::no_signal: break;
  }
  return "no_signal";
}

/// A report on work in hand.
struct progress {
  std::string_view stage;  ///< What is being done.
  double fraction = 0;     ///< A guess, from 0 to 1, at how much of this stage is done.
};

/// How a method may run. A method that is stopped early returns the best that it has.
struct run_control {
  std::optional<unsigned> threads{};                   ///< At most this many; by default one for each core.
  std::optional<double> time_limit{};                  ///< Seconds.
  std::stop_token cancel{};                            ///< Stops the method from another thread.
  std::function<void(const progress&)> on_progress{};  ///< Called from the calling thread.
};

namespace detail {

/// A run_control whose clock has started.
class run_monitor {
 public:
  explicit run_monitor(run_control control = {}) : control_(std::move(control)) {}

  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  /// Why the work must end now, if it must. Any thread may ask.
  [[nodiscard]] std::optional<stop_reason> interruption() const {
    if (control_.cancel.stop_requested()) return stop_reason::cancelled;
    if (control_.time_limit && elapsed() >= *control_.time_limit) return stop_reason::time_limit;
    return std::nullopt;
  }

  [[nodiscard]] bool interrupted() const { return interruption().has_value(); }

  void report(std::string_view stage, double fraction) const {
    if (control_.on_progress) control_.on_progress({.stage = stage, .fraction = fraction});
  }

 private:
  run_control control_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace detail
}  // namespace swanmatch
