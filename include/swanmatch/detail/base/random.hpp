#pragma once
/// \file
/// Random numbers that are the same on every platform, which the standard distributions are not.

#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <random>
#include <ranges>
#include <utility>
#include <vector>

namespace swanmatch::detail {

using random_engine = std::mt19937_64;

/// Hashes two words into one with the SplitMix64 finaliser; also a counter-based random number.
constexpr std::uint64_t mix(std::uint64_t first, std::uint64_t second) {
  std::uint64_t x = (first * 0xd1342543de82ef95U) + ((second + 1) * 0x9e3779b97f4a7c15U);
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

/// One of many independent streams of a seed.
inline random_engine make_engine(std::uint64_t seed, std::uint64_t stream = 0) {
  return random_engine(mix(seed, stream));
}

/// Maps a random word to [0, 1).
constexpr double to_unit(std::uint64_t word) { return static_cast<double>(word >> 11U) * 0x1p-53; }

/// Uniform on [0, 1).
inline double uniform_unit(random_engine& engine) { return to_unit(engine()); }

/// Uniform on 0, ..., bound - 1.
inline std::size_t uniform_below(random_engine& engine, std::size_t bound) {
  return boost::random::uniform_int_distribution<std::uint64_t>(0, bound - 1)(engine);
}

/// Fisher-Yates shuffle.
template <std::ranges::random_access_range Items>
void shuffle(Items& items, random_engine& engine) {
  for (std::size_t k = std::ranges::size(items); k > 1; --k) std::swap(items[k - 1], items[uniform_below(engine, k)]);
}

/// The numbers below `size`, in order.
inline std::vector<std::uint32_t> identity_permutation(std::size_t size) {
  std::vector<std::uint32_t> order(size);
  std::iota(order.begin(), order.end(), std::uint32_t{0});
  return order;
}

/// The numbers below `size`, in uniformly random order.
inline std::vector<std::uint32_t> random_permutation(std::size_t size, random_engine& engine) {
  auto order = identity_permutation(size);
  shuffle(order, engine);
  return order;
}

/// log((1 + z) / (1 - z)) for |z| < 0.18, from exactly rounded operations alone.
inline double log_ratio_series(double z) {
  const double square = z * z;
  double sum = 0;
  for (int power = 19; power > 0; power -= 2) sum = std::fma(sum, square, 2.0 / power);
  return z * sum;
}

/// The logarithm, with the same bits under every maths library.
inline double portable_log(double x) {
  int exponent = 0;
  (void)std::frexp(x * std::numbers::sqrt2, &exponent);
  const double mantissa = std::ldexp(x, 1 - exponent);
  return std::fma(exponent - 1, std::numbers::ln2, log_ratio_series((mantissa - 1) / (mantissa + 1)));
}

/// Calls `visit(k)`, in rising order, for each k below `trials` that wins a coin of bias `chance`.
/// The gaps are geometric, so the cost is that of the successes (Batagelj and Brandes 2005).
template <std::invocable<std::uint64_t> Visit>
void for_each_success(std::uint64_t trials, double chance, random_engine& engine, Visit visit) {
  if (chance <= 0) return;
  const double log_failure = chance < 0.25 ? log_ratio_series(chance / (chance - 2)) : portable_log(1 - chance);
  for (std::uint64_t k = 0; k < trials; ++k) {
    const double gap = chance >= 1 ? 0 : portable_log(1 - uniform_unit(engine)) / log_failure;
    if (gap >= static_cast<double>(trials - k)) return;
    k += static_cast<std::uint64_t>(gap);
    visit(k);
  }
}

}  // namespace swanmatch::detail
