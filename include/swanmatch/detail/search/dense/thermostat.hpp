#pragma once
/// \file
/// The temperature of the dense message passing.

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace swanmatch::detail {

/// Chooses the correlation that the sweeps assume. Before a lock the graphs say almost nothing about it,
/// and too high a value freezes the beliefs on a wrong matching. So it is steered to hold ‖P‖² a few times
/// above its start, where right pairs multiply fastest and wrong ones still fade.
class thermostat {
 public:
  thermostat(float correlation, float first_overlap, std::size_t size)
      : correlation_(correlation),
        target_(first_overlap * std::max(2.5F, 3.7F * std::pow(static_cast<float>(size) / 500, 0.2F))),
        last_(first_overlap) {}

  [[nodiscard]] float correlation() const { return correlation_; }

  /// Takes ‖P‖² after a sweep.
  void observe(float overlap) {
    const bool close = overlap > 0.6F * target_;
    correlation_ *= close ? std::pow(target_ / overlap, 0.05F) * std::pow(last_ / overlap, 0.25F) : 1.005F;
    correlation_ = std::clamp(correlation_, 0.3F, 1.0F);
    last_ = overlap;
  }

 private:
  float correlation_;
  float target_;
  float last_;
};

}  // namespace swanmatch::detail
