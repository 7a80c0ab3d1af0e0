#pragma once
/// \file
/// Thirty-two floats that are worked on side by side, in as many packets as they need. GCC would compare the lanes of
/// a single vector that outgrows the registers one by one.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <swanmatch/detail/base/packet.hpp>

namespace swanmatch::detail {

inline constexpr std::size_t lane_count = 32;

/// Starts at zero. A float stands for that value in every lane. The operations are inlined by force: in a large
/// program GCC would stop doing so, and pass the registers through memory.
class lanes {
 public:
  lanes() = default;
  [[gnu::always_inline, gnu::flatten]] lanes(float value) {  // Implicit, so that scalars mix with lanes in formulas.
    each([&](std::size_t k) { parts_[k] = broadcast(value); });
  }

  [[nodiscard]] float* data() { return reinterpret_cast<float*>(parts_.data()); }
  [[nodiscard]] const float* data() const { return reinterpret_cast<const float*>(parts_.data()); }
  float& operator[](std::size_t lane) { return data()[lane]; }
  float operator[](std::size_t lane) const { return data()[lane]; }

  [[gnu::always_inline, gnu::flatten]] friend lanes operator+(const lanes& x, const lanes& y) {
    return made_of([&](std::size_t k) { return x.parts_[k] + y.parts_[k]; });
  }
  [[gnu::always_inline, gnu::flatten]] friend lanes operator-(const lanes& x, const lanes& y) {
    return made_of([&](std::size_t k) { return x.parts_[k] - y.parts_[k]; });
  }
  [[gnu::always_inline, gnu::flatten]] friend lanes operator*(const lanes& x, const lanes& y) {
    return made_of([&](std::size_t k) { return x.parts_[k] * y.parts_[k]; });
  }
  [[gnu::always_inline, gnu::flatten]] friend lanes operator/(const lanes& x, const lanes& y) {
    return made_of([&](std::size_t k) { return x.parts_[k] / y.parts_[k]; });
  }
  [[gnu::always_inline, gnu::flatten]] lanes& operator+=(const lanes& other) { return *this = *this + other; }
  [[gnu::always_inline, gnu::flatten]] lanes& operator-=(const lanes& other) { return *this = *this - other; }
  [[gnu::always_inline, gnu::flatten]] lanes& operator*=(const lanes& other) { return *this = *this * other; }
  [[gnu::always_inline, gnu::flatten]] lanes& operator/=(const lanes& other) { return *this = *this / other; }

  [[nodiscard, gnu::always_inline, gnu::flatten]] lanes max(const lanes& other) const {
    return made_of([&](std::size_t k) { return lane_max(parts_[k], other.parts_[k]); });
  }
  [[nodiscard, gnu::always_inline, gnu::flatten]] lanes min(const lanes& other) const {
    return made_of([&](std::size_t k) { return lane_min(parts_[k], other.parts_[k]); });
  }
  [[nodiscard, gnu::always_inline, gnu::flatten]] lanes exp() const {
    return made_of([&](std::size_t k) { return lane_exp(parts_[k]); });
  }
  [[nodiscard, gnu::always_inline, gnu::flatten]] lanes log() const {
    return made_of([&](std::size_t k) { return lane_log(parts_[k]); });
  }
  [[nodiscard, gnu::always_inline, gnu::flatten]] lanes abs() const {
    return made_of([&](std::size_t k) { return lane_abs(parts_[k]); });
  }
  [[nodiscard]] float largest() const {
    packet top = parts_[0];
    each([&](std::size_t k) { top = lane_max(top, parts_[k]); });
    return lane_largest(top);
  }

  [[nodiscard]] float sum() const {
    packet total{};
    each([&](std::size_t k) { total += parts_[k]; });
    return lane_sum(total);
  }

 private:
  static constexpr std::size_t part_count = lane_count / packet_size;

  template <std::invocable<std::size_t> Visit>
  [[gnu::always_inline]] static void each(Visit visit) {
#pragma GCC unroll 8
    for (std::size_t k = 0; k < part_count; ++k) visit(k);
  }

  template <std::invocable<std::size_t> Part>
  [[gnu::always_inline]] static lanes made_of(Part part) {
    lanes result;
    each([&](std::size_t k) { result.parts_[k] = part(k); });
    return result;
  }

  std::array<packet, part_count> parts_{};
};

}  // namespace swanmatch::detail
