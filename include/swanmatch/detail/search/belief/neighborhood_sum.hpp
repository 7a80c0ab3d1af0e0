#pragma once
/// \file
/// The sum over the partial matchings of two neighbourhoods, which both belief propagations rest on.

#include <cstddef>
#include <swanmatch/detail/base/packet.hpp>
#include <vector>

namespace swanmatch::detail {

/// The Bethe approximation of Z = Σ_M Π_{(e,f) in M} W_ef, over the partial matchings M of rows with
/// columns, for one matrix in each lane. It is exact when the nonzero weights form a forest.
///
/// The messages are x_ef = 1 / (1 + Σ_{e'≠e} W y) and y_ef = 1 / (1 + Σ_{f'≠f} W x). Weights reach the
/// size of the graph, so a sum that leaves one term out is a prefix plus a suffix, never a difference.
/// Rows are updated in turn, upwards and downwards alternately. Padding is a weight of 0.
///
/// Cost: two reciprocals for each entry and pass.
class neighborhood_sum {
 public:
  /// Sets the shape. The caller then fills every weights(e).
  void resize(std::size_t rows, std::size_t columns) {
    rows_ = rows;
    columns_ = columns;
    grow(weights_, rows * columns);
    grow(others_, rows * columns);
    grow(row_open_, rows);
    grow(column_sum_, columns);
    grow(term_, columns);
    grow(prefix_, columns);
    grow(message_, columns);
  }

  [[nodiscard]] packet* weights(std::size_t e) { return weights_.data() + e * columns_; }

  /// \param column_guess what 1 + Σ_e W y is expected to be.
  void solve(packet column_guess, int passes) {
    log_sum_ = common_ = common_squares_ = packet{};
    const packet step = (column_guess - 1) / static_cast<float>(rows_ + 1);
    for (std::size_t e = 0; e < rows_; ++e) {
      const packet later_rows = step * static_cast<float>(rows_ - 1 - e);
      for (std::size_t f = 0; f < columns_; ++f) others_[e * columns_ + f] = later_rows;
    }
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t f = 0; f < columns_; ++f) column_sum_[f] = broadcast(1);
      for (std::size_t k = 0; k < rows_; ++k) {
        const std::size_t e = pass % 2 == 0 ? k : rows_ - 1 - k;
        pass + 1 < passes ? update_row<false>(e) : update_row<true>(e);
      }
    }
    for (std::size_t f = 0; f < columns_; f += 2) {
      log_sum_ += lane_log(f + 1 < columns_ ? column_sum_[f] * column_sum_[f + 1] : column_sum_[f]);
    }
  }

  [[nodiscard]] packet log_sum() const { return log_sum_; }

  /// Σ q, where q_ef = W_ef · minor(e, f) is the chance that e is matched with f.
  [[nodiscard]] packet common() const { return common_; }

  /// Σ q².
  [[nodiscard]] packet common_squares() const { return common_squares_; }

  /// Z without row e, over Z.
  [[nodiscard]] packet row_open(std::size_t e) const { return row_open_[e]; }

  /// Z without column f, over Z.
  [[nodiscard]] packet column_open(std::size_t f) const { return 1 / column_sum_[f]; }

  /// For each f, Z without row e and column f, over Z.
  [[nodiscard]] const packet* minors(std::size_t e) const { return others_.data() + e * columns_; }

 private:
  static void grow(std::vector<packet>& buffer, std::size_t size) {
    if (buffer.size() < size) buffer.resize(size);
  }

  template <bool Last>
  void update_row(std::size_t e) {
    const packet* __restrict weight = weights(e);
    packet* __restrict other = others_.data() + e * columns_;
    packet* __restrict column = column_sum_.data();
    packet* __restrict term = term_.data();
    packet* __restrict prefix = prefix_.data();
    packet* __restrict message = message_.data();
    const std::size_t width = columns_;
    packet sum = broadcast(1);
    for (std::size_t f = 0; f < width; ++f) {
      prefix[f] = sum;
      if constexpr (Last) {
        message[f] = lane_inverse(other[f] + column[f]);
        term[f] = weight[f] * message[f];
      } else {
        term[f] = weight[f] * lane_inverse(other[f] + column[f]);
      }
      sum += term[f];
    }
    const packet open = 1 / sum;
    packet suffix{};
    packet product = open;  // Π_f (1 + W x y) / (1 + Σ_f W x)
    packet squares{};
    for (std::size_t f = width; f-- > 0;) {
      if constexpr (Last) {
        const packet y = lane_inverse(prefix[f] + suffix);
        product *= 1 + term[f] * y;
        squares += (term[f] * open) * (term[f] * open);
        other[f] = message[f] * open;
        column[f] += weight[f] * y;
      } else {
        other[f] = column[f] - 1;
        column[f] += weight[f] * lane_inverse(prefix[f] + suffix);
      }
      suffix += term[f];
    }
    if constexpr (Last) {
      row_open_[e] = open;
      log_sum_ -= lane_log(product);
      common_ += 1 - open;
      common_squares_ += squares;
    }
  }

  packet log_sum_{};
  packet common_{};
  packet common_squares_{};
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<packet> weights_;
  std::vector<packet> others_;  // The column's terms from the rows not yet visited; at the end, the minors.
  std::vector<packet> row_open_;
  std::vector<packet> column_sum_;
  std::vector<packet> term_;
  std::vector<packet> prefix_;
  std::vector<packet> message_;
};

}  // namespace swanmatch::detail
