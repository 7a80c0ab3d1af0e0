#pragma once
/// \file
/// A matrix of bits, for adjacency tests in constant time.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace swanmatch::detail {

class bit_matrix {
 public:
  bit_matrix() = default;
  bit_matrix(std::size_t rows, std::size_t columns) : words_(block_count(columns, 64)), bits_(rows * words_) {}

  /// The adjacency matrix, and one more column of zeros.
  explicit bit_matrix(const compact_graph& g) : bit_matrix(g.num_vertices(), g.num_vertices() + 1) {
    for (std::size_t u = 0; u < g.num_vertices(); ++u) {
      for (const vertex v : g.neighbors(u)) set(u, v);
    }
  }

  [[nodiscard]] bool empty() const { return bits_.empty(); }
  void set(std::size_t i, std::size_t j) { bits_[(i * words_) + (j / 64)] |= std::uint64_t{1} << (j % 64); }
  [[nodiscard]] std::span<const std::uint64_t> row(std::size_t i) const {
    return {bits_.data() + (i * words_), words_};
  }

  [[nodiscard]] static bool test(std::span<const std::uint64_t> bits, std::size_t j) {
    return ((bits[j / 64] >> (j % 64)) & 1U) != 0;
  }

  /// The number of columns that are set in both rows.
  [[nodiscard]] static int shared(std::span<const std::uint64_t> first, std::span<const std::uint64_t> second) {
    int count = 0;
    for (std::size_t k = 0; k < first.size(); ++k) count += std::popcount(first[k] & second[k]);
    return count;
  }

 private:
  std::size_t words_ = 0;
  std::vector<std::uint64_t> bits_;
};

}  // namespace swanmatch::detail
