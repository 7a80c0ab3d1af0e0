#pragma once
/// \file
/// The library's vector type, through the vector extensions of GCC and Clang, and its functions at the target's width.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <type_traits>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

namespace swanmatch::detail {

#if defined(__AVX512F__)
inline constexpr std::size_t packet_size = 16;
#elif defined(__AVX2__)
inline constexpr std::size_t packet_size = 8;
#else
inline constexpr std::size_t packet_size = 4;
#endif

/// `Width` numbers in one register.
template <class Number, std::size_t Width = packet_size>
  requires std::is_arithmetic_v<Number> && (Width <= packet_size)
using simd [[gnu::vector_size(Width * sizeof(Number))]] = Number;

using packet = simd<float>;
using int_packet = simd<std::int32_t>;

/// A vector of floats, cut in two.
template <std::size_t Width>
struct halves {
  simd<float, Width / 2> low;
  simd<float, Width / 2> high;
};

inline packet broadcast(float value) { return value - packet{}; }

inline packet load_packet(const float* source) {
  packet value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

inline void store_packet(float* target, packet value) { std::memcpy(target, &value, sizeof value); }

inline packet lane_max(packet x, packet y) { return x > y ? x : y; }
inline packet lane_min(packet x, packet y) { return x < y ? x : y; }
inline packet lane_abs(packet x) { return std::bit_cast<packet>(std::bit_cast<int_packet>(x) & 0x7fffffff); }

/// The largest entry, by halving.
template <std::size_t Width = packet_size>
float lane_largest(simd<float, Width> x) {
  if constexpr (Width == 2) {
    return x[0] > x[1] ? x[0] : x[1];
  } else {
    const auto [low, high] = std::bit_cast<halves<Width>>(x);
    return lane_largest<Width / 2>(low > high ? low : high);
  }
}

/// The square root of positive normal numbers, to about 1e-5: a guess from the exponent, and two Newton
/// steps on its reciprocal. std::sqrt would not vectorise, since it sets errno.
inline packet lane_sqrt(packet x) {
  auto y = std::bit_cast<packet>(0x5f3759df - (std::bit_cast<int_packet>(x) >> 1));
  y *= 1.5F - 0.5F * (x * y) * y;
  y *= 1.5F - 0.5F * (x * y) * y;
  return x * y;
}

/// 1 / x to at least 11 bits, at a third of the cost of a division where the processor has an estimate.
inline packet lane_inverse(packet x) {
#if defined(__AVX512F__)
  return _mm512_maskz_rcp14_ps(0xFFFF, x);
#elif defined(__AVX2__)
  return __builtin_ia32_rcpps256(x);
#elif defined(__SSE__)
  return __builtin_ia32_rcpps(x);
#else
  return 1 / x;
#endif
}

inline bool any_lane(int_packet mask) {
  std::uint64_t bits = 0;
  for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, packet_size / 2>>(mask)) bits |= word;
  return bits != 0;
}

inline float lane_sum(packet x) {
  float sum = 0;
  for (std::size_t l = 0; l < packet_size; ++l) sum += x[l];
  return sum;
}

/// The logarithm of positive normal numbers, to about 1e-6: the exponent, and a series in the mantissa.
inline packet lane_log(packet x) {
  constexpr std::int32_t root_half = 0x3f3504f3;
  const auto bits = std::bit_cast<int_packet>(x);
  const int_packet exponent = (bits - root_half) >> 23;
  const auto mantissa = std::bit_cast<packet>(bits - (exponent * (1 << 23)));
  const packet z = (mantissa - 1) / (mantissa + 1);
  const packet q = z * z;
  return __builtin_convertvector(exponent, packet) * std::numbers::ln2_v<float> +
         z * (2 + q * (2.0F / 3 + q * (2.0F / 5 + q * (2.0F / 7))));
}

/// The exponential of x in [-80, 80], to about 1e-5.
inline packet lane_exp(packet x) {
  const int_packet biased = __builtin_convertvector(x * std::numbers::log2e_v<float> + 127.5F, int_packet);
  const packet r = x - __builtin_convertvector(biased - 127, packet) * std::numbers::ln2_v<float>;
  const packet series = 1 + r * (1 + r * (1.0F / 2 + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120)))));
  return series * std::bit_cast<packet>(biased << 23);
}

}  // namespace swanmatch::detail
