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
#include <swanmatch/detail/numeric/lanes.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// Bertsekas's auction with ε-scaling. Each row gets a column, so there must be at least as many columns.
/// The total is within columns · 2^-21 · max |score| of the best, which is the precision of the scores.
///
/// The prices and the assignment last from one solve() to the next, and the first ε is the mean regret of
/// that assignment, so a matrix that changed little is solved in few bids. A bid is one vector scan of a row.
class dense_assignment {
 public:
  dense_assignment(std::size_t rows, std::size_t columns)
      : rows_(rows), prices_(strip_count(columns), infinity), owner_(identity_permutation(columns)), held_(owner_) {
    require(rows <= columns, "an assignment of ", rows, " rows needs as many columns, not ", columns);
    std::ranges::fill(prices(), 0.0F);
  }

  /// If interrupted, gives the assignment of the last ε that was finished.
  matching solve(const lane_matrix& scores, const run_monitor& monitor = run_monitor()) {
    if (rows_ > 0 && owner_.size() > 1) scale_down(scores, monitor);
    return matching::from_partners(std::span(held_).first(rows_), owner_.size());
  }

 private:
  static constexpr float infinity = std::numeric_limits<float>::infinity();
  using priced_column = std::pair<float, vertex>;
  using price_heap = std::priority_queue<priced_column, std::vector<priced_column>, std::greater<>>;

  /// The column that is worth most to a row at today's prices, its worth, and that of the runner-up.
  struct choice {
    vertex column = 0;
    float best = 0;
    float second = 0;
  };

  /// Without the padding, whose price is infinite.
  std::span<float> prices() { return scalars(std::span(prices_)).first(owner_.size()); }

  [[nodiscard]] choice favourite(std::span<const lanes> row) const {
    lanes best(-infinity);
    lanes second = best;
    for (std::size_t s = 0; s < row.size(); ++s) {
      const lanes worth = row[s] - prices_[s].max(floor_);
      second = second.max(best.min(worth));
      best = best.max(worth);
    }
    const float top = best.largest();
    const auto lane = static_cast<std::size_t>(std::find(best.data(), best.data() + lane_count, top) - best.data());
    std::size_t strip = 0;
    while (strip + 1 < row.size() && row[strip][lane] - std::max(prices_[strip][lane], floor_) != top) ++strip;
    best[lane] = second[lane];
    return {static_cast<vertex>(strip * lane_count + lane), top, best.largest()};
  }

  /// Raises the price of a row's favourite until the runner-up is better by ε, and gives that column.
  vertex bid(std::span<const lanes> row, float epsilon) {
    const auto [column, best, second] = favourite(row);
    const float price = std::max(prices()[column], floor_);
    const float raised = price + (best - second + epsilon);
    prices()[column] = raised > price ? raised : std::nextafter(price, infinity);
    return column;
  }

  /// Spare bidders stand in for the missing rows, and value every column at 0. So that they do not outbid each
  /// other, one takes the cheapest column that none of them holds, and all of theirs rise to its price.
  vertex spare_bid(price_heap& others) {
    while (true) {
      const auto [price, column] = others.top();
      others.pop();
      if (price == prices()[column]) {
        floor_ = std::max(floor_, price);
        return column;
      }
      others.emplace(prices()[column], column);
    }
  }

  /// Moves the lowest price to 0, and gives what each bidder would gain by changing its column.
  std::vector<float> regrets(const lane_matrix& scores) {
    const float lowest = std::max(floor_, std::ranges::min(prices()));
    for (float& price : prices()) price = std::max(price, lowest) - lowest;
    floor_ = 0;
    std::vector<float> regret(held_.size());
    parallel_for(held_.size(), 256, [&](std::size_t i) {
      regret[i] = prices()[held_[i]];
      if (i < rows_) regret[i] = favourite(scores.row(i)).best - (scores.entries(i)[held_[i]] - regret[i]);
    });
    return regret;
  }

  void scale_down(const lane_matrix& scores, const run_monitor& monitor) {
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
  bool auction(const lane_matrix& scores, std::span<const float> regret, float epsilon, const run_monitor& monitor) {
    std::queue<vertex> waiting;
    price_heap others;
    for (vertex i = 0; i < held_.size(); ++i) {
      const bool released = regret[i] > epsilon;
      owner_[held_[i]] = released ? unmatched : i;
      if (released) waiting.push(i);
      if (rows_ < held_.size() && (released || i < rows_)) others.emplace(prices()[held_[i]], held_[i]);
    }
    for (std::size_t bids = 0; !waiting.empty(); ++bids, waiting.pop()) {
      if (bids % 1024 == 1023 && monitor.interrupted()) return false;
      const vertex bidder = waiting.front();
      const vertex column = bidder < rows_ ? bid(scores.row(bidder), epsilon) : spare_bid(others);
      const vertex outbid = std::exchange(owner_[column], bidder);
      if (outbid == unmatched) continue;
      waiting.push(outbid);
      if (outbid >= rows_) others.emplace(prices()[column], column);
    }
    for (vertex column = 0; column < owner_.size(); ++column) held_[owner_[column]] = column;
    return true;
  }

  std::size_t rows_;
  float floor_ = 0;  ///< No column costs less, whatever its own price.
  std::vector<lanes> prices_;
  std::vector<vertex> owner_;  ///< Of each column.
  std::vector<vertex> held_;   ///< By each bidder: the rows, then the spare bidders.
};

}  // namespace swanmatch::detail
