#pragma once
/// \file
/// A few long vectors: the factors of a matrix of low rank.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/numeric/lanes.hpp>
#include <vector>

namespace swanmatch::detail {

/// The columns of a tall matrix F, each stored whole and padded with zeros.
class directions {
 public:
  directions() = default;
  directions(std::size_t count, std::size_t length) : length_(length), vectors_(count, constant_lanes(length, 0)) {}

  [[nodiscard]] std::size_t count() const { return vectors_.size(); }
  [[nodiscard]] std::span<float> operator[](std::size_t k) { return scalars(std::span(vectors_[k])).first(length_); }
  [[nodiscard]] std::span<const float> operator[](std::size_t k) const {
    return scalars(std::span(vectors_[k])).first(length_);
  }

  /// Keeps the first `count` vectors, or adds zero ones.
  void resize(std::size_t count) { vectors_.resize(count, constant_lanes(length_, 0)); }

  /// Adds uniform noise from (−size, size) to every entry.
  void perturb(float size, std::uint64_t seed) {
    for (std::size_t k = 0; k < count(); ++k) {
      std::uint64_t counter = k * length_;
      for (float& entry : (*this)[k]) entry += size * static_cast<float>(2 * to_unit(mix(seed, counter++)) - 1);
    }
  }

  /// Fᵀ X.
  [[nodiscard]] panel project(const panel& x) const {
    panel sums(count());
    for (std::size_t k = 0; k < count(); ++k) {
      const auto weights = (*this)[k];
      lanes sum;
      for (std::size_t i = 0; i < length_; ++i) sum += weights[i] * x[i];
      sums[k] = sum;
    }
    return sums;
  }

  /// X ← X − F C.
  void subtract(const panel& coefficients, panel& x) const {
    for (std::size_t i = 0; i < length_; ++i) {
      lanes rest = x[i];
      for (std::size_t k = 0; k < count(); ++k) rest -= (*this)[k][i] * coefficients[k];
      x[i] = rest;
    }
  }

  /// Sets a strip of the columns of Fᵀ, as project() gives it for that strip of another matrix.
  void assign_strip(std::size_t strip, const panel& values) {
    for (std::size_t k = 0; k < count(); ++k) vectors_[k][strip] = values[k];
  }

  /// The diagonal of F Fᵀ.
  [[nodiscard]] std::vector<lanes> row_energies() const {
    auto sums = constant_lanes(length_, 0);
    for (const auto& vector : vectors_) {
      for (std::size_t s = 0; s < sums.size(); ++s) sums[s] += vector[s] * vector[s];
    }
    return sums;
  }

  [[nodiscard]] float dot(std::size_t k, std::size_t l) const {
    lanes sum;
    for (std::size_t s = 0; s < vectors_[k].size(); ++s) sum += vectors_[k][s] * vectors_[l][s];
    return sum.sum();
  }

  /// Modified Gram–Schmidt. A vector that the earlier ones explain becomes zero.
  void orthonormalise() {
    for (std::size_t k = 0; k < count(); ++k) {
      const float before = dot(k, k);
      for (std::size_t l = 0; l < k; ++l) {
        const float along = dot(k, l);
        for (std::size_t s = 0; s < vectors_[k].size(); ++s) vectors_[k][s] -= along * vectors_[l][s];
      }
      const float after = dot(k, k);
      const float scale = after > 1e-7F * before && after > 1e-30F ? 1 / std::sqrt(after) : 0;
      for (lanes& part : vectors_[k]) part *= scale;
    }
  }

 private:
  std::size_t length_ = 0;
  std::vector<std::vector<lanes>> vectors_;
};

}  // namespace swanmatch::detail
