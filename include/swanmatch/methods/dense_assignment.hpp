#pragma once
/// \file
/// The heaviest assignment in a dense matrix, and in a sequence of similar ones.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <numeric>
#include <queue>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/detail/numeric/eigen.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// Scores in rows, each padded to a whole number of vectors.
class score_matrix {
 public:
  static constexpr std::size_t lanes = 32;
  using lane_array = Eigen::Array<float, lanes, 1>;

  score_matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), stride_(block_count(columns, lanes) * lanes), scores_(rows * stride_) {}

  [[nodiscard]] static double bytes(std::size_t rows, std::size_t columns) {
    return static_cast<double>(rows) * static_cast<double>(columns + lanes) * sizeof(float);
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::span<float> row(std::size_t i) { return {scores_.data() + (i * stride_), columns_}; }
  [[nodiscard]] std::span<const float> row(std::size_t i) const { return {scores_.data() + (i * stride_), columns_}; }

  /// A row, for vector arithmetic.
  [[nodiscard]] Eigen::Map<Eigen::ArrayXf> array(std::size_t i) {
    return {row(i).data(), static_cast<Eigen::Index>(columns_)};
  }
  [[nodiscard]] Eigen::Map<const Eigen::ArrayXf> array(std::size_t i) const {
    return {row(i).data(), static_cast<Eigen::Index>(columns_)};
  }

 private:
  std::size_t rows_;
  std::size_t columns_;
  std::size_t stride_;
  std::vector<float> scores_;
};

/// Bertsekas's auction with ε-scaling. Each row gets a column, so there must be at least as many columns.
/// The total is within columns · 2^-21 · max |score| of the best, which is the precision of the scores.
///
/// The prices and the assignment last from one solve() to the next, and the first ε is the mean regret of
/// that assignment, so a matrix that changed little is solved in few bids. A bid is one vector scan of a row.
class dense_assignment {
 public:
  dense_assignment(std::size_t rows, std::size_t columns)
      : rows_(rows),
        prices_(block_count(columns, lanes) * lanes, infinity),
        owner_(identity_permutation(columns)),
        held_(owner_) {
    require(rows <= columns, "an assignment of ", rows, " rows needs as many columns, not ", columns);
    std::fill_n(prices_.begin(), columns, 0.0F);
  }

  /// If interrupted, gives the assignment of the last ε that was finished.
  matching solve(const score_matrix& scores, const run_monitor& monitor = run_monitor()) {
    if (rows_ > 0 && owner_.size() > 1) scale_down(scores, monitor);
    return matching::from_partners(std::span(held_).first(rows_), owner_.size());
  }

 private:
  static constexpr std::size_t lanes = score_matrix::lanes;
  static constexpr float infinity = std::numeric_limits<float>::infinity();
  using lane_array = score_matrix::lane_array;
  using priced_column = std::pair<float, vertex>;
  using price_heap = std::priority_queue<priced_column, std::vector<priced_column>, std::greater<>>;

  /// The column that is worth most to a row at today's prices, its worth, and that of the runner-up.
  struct choice {
    vertex column = 0;
    float best = 0;
    float second = 0;
  };

  [[nodiscard]] choice favourite(std::span<const float> row) const {
    lane_array best = lane_array::Constant(-infinity);
    lane_array second = best;
    for (std::size_t j = 0; j < prices_.size(); j += lanes) {
      const lane_array worth = lane_array::Map(row.data() + j) - lane_array::Map(prices_.data() + j).max(floor_);
      second = second.max(best.min(worth));
      best = best.max(worth);
    }
    const float top = best.maxCoeff();
    const auto lane = std::find(best.data(), best.data() + lanes, top) - best.data();
    auto column = static_cast<std::size_t>(lane);
    while (column + lanes < row.size() && row[column] - std::max(prices_[column], floor_) != top) column += lanes;
    best[lane] = second[lane];
    return {static_cast<vertex>(column), top, best.maxCoeff()};
  }

  /// Raises the price of a row's favourite until the runner-up is better by ε, and gives that column.
  vertex bid(std::span<const float> row, float epsilon) {
    const auto [column, best, second] = favourite(row);
    const float price = std::max(prices_[column], floor_);
    const float raised = price + (best - second + epsilon);
    prices_[column] = raised > price ? raised : std::nextafter(price, infinity);
    return column;
  }

  /// Spare bidders stand in for the missing rows, and value every column at 0. So that they do not outbid each
  /// other, one takes the cheapest column that none of them holds, and all of theirs rise to its price.
  vertex spare_bid(price_heap& others) {
    while (true) {
      const auto [price, column] = others.top();
      others.pop();
      if (price == prices_[column]) {
        floor_ = std::max(floor_, price);
        return column;
      }
      others.emplace(prices_[column], column);
    }
  }

  /// Moves the lowest price to 0, and gives what each bidder would gain by changing its column.
  std::vector<float> regrets(const score_matrix& scores) {
    const std::span prices = std::span(prices_).first(owner_.size());
    const float lowest = std::max(floor_, *std::ranges::min_element(prices));
    for (float& price : prices) price = std::max(price, lowest) - lowest;
    floor_ = 0;
    std::vector<float> regret(held_.size());
    parallel_for(held_.size(), 256, [&](std::size_t i) {
      regret[i] = prices_[held_[i]];
      if (i < rows_) regret[i] = favourite(scores.row(i)).best - (scores.row(i)[held_[i]] - regret[i]);
    });
    return regret;
  }

  void scale_down(const score_matrix& scores, const run_monitor& monitor) {
    std::vector<float> sizes(rows_);
    parallel_for(rows_, 256, [&](std::size_t i) { sizes[i] = scores.array(i).abs().maxCoeff(); });
    const float largest = *std::ranges::max_element(sizes);
    if (largest == 0) return;
    const float finest = largest * 0x1p-21F;
    for (float epsilon = infinity; epsilon > finest;) {
      const auto regret = regrets(scores);
      const double mean = std::accumulate(regret.begin(), regret.end(), 0.0) / static_cast<double>(regret.size());
      const float worst = *std::ranges::max_element(regret);
      epsilon = std::max(finest, std::min({epsilon / 5, worst / 5, std::max(static_cast<float>(mean), worst / 256)}));
      if (!auction(scores, regret, epsilon, monitor)) return;
    }
  }

  /// Lets the bidders whose regret exceeds ε bid, until all hold a column again.
  bool auction(const score_matrix& scores, std::span<const float> regret, float epsilon, const run_monitor& monitor) {
    std::queue<vertex> waiting;
    price_heap others;
    for (vertex i = 0; i < held_.size(); ++i) {
      const bool released = regret[i] > epsilon;
      owner_[held_[i]] = released ? unmatched : i;
      if (released) waiting.push(i);
      if (rows_ < held_.size() && (released || i < rows_)) others.emplace(prices_[held_[i]], held_[i]);
    }
    for (std::size_t bids = 0; !waiting.empty(); ++bids, waiting.pop()) {
      if (bids % 1024 == 1023 && monitor.interrupted()) return false;
      const vertex bidder = waiting.front();
      const vertex column = bidder < rows_ ? bid(scores.row(bidder), epsilon) : spare_bid(others);
      const vertex outbid = std::exchange(owner_[column], bidder);
      if (outbid == unmatched) continue;
      waiting.push(outbid);
      if (outbid >= rows_) others.emplace(prices_[column], column);
    }
    for (vertex column = 0; column < owner_.size(); ++column) held_[owner_[column]] = column;
    return true;
  }

  std::size_t rows_;
  float floor_ = 0;  ///< No column costs less, whatever its own price.
  std::vector<float> prices_;
  std::vector<vertex> owner_;  ///< Of each column.
  std::vector<vertex> held_;   ///< By each bidder: the rows, then the spare bidders.
};

}  // namespace swanmatch::detail
