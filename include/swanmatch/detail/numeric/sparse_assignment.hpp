#pragma once
/// \file
/// The assignment problem on sparse rows.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/matching.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// Successive shortest augmenting paths with prices on the columns (Jonker and Volgenant 1987), on
/// sparse rows. Every row may also stay single, at value 0, so a search ends as soon as giving up is
/// cheaper than going on, and mostly stays near its row.
class sparse_assignment {
 public:
  sparse_assignment(std::size_t rows, std::size_t columns, std::span<const scored_pair> pairs)
      : start_(rows + 2), map_(rows, columns), profit_(rows), columns_(columns) {
    for (const auto& [a, b, score] : pairs) {
      require_scored_pair({a, b, score}, rows, columns);
      if (score > 0) ++start_[a + std::size_t{2}];
    }
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    entries_.resize(start_.back());
    for (const auto& [a, b, score] : pairs) {
      if (score > 0) entries_[start_[a + 1]++] = {b, score};
    }
  }

  matching solve() && {
    for (vertex row = 0; row < map_.first_size(); ++row) insert(row);
    return std::move(map_);
  }

 private:
  static constexpr double far = std::numeric_limits<double>::infinity();
  struct entry {
    vertex column = 0;
    double score = 0;
  };
  struct column_state {
    double price = 0;
    double distance = far;
    vertex reached_from = unmatched;
    bool settled = false;
  };
  /// The cheapest way found to end the path: `row` takes the free `column`, or stays single.
  struct path_end {
    double distance = far;
    vertex row = unmatched;
    vertex column = unmatched;
  };

  void scan(vertex row, double distance, path_end& end) {
    const double base = distance + profit_[row];
    if (base < end.distance) end = {base, row, unmatched};
    for (std::size_t k = start_[row]; k < start_[row + 1]; ++k) {
      const auto [b, score] = entries_[k];
      column_state& column = columns_[b];
      const double through = base + column.price - score;
      if (through >= end.distance || through >= column.distance || column.settled) continue;
      if (map_.preimage(b) == unmatched) {
        end = {through, row, b};
        continue;
      }
      if (column.distance == far) touched_.push_back(b);
      column.distance = through;
      column.reached_from = row;
      heap_.emplace_back(through, b);
      std::ranges::push_heap(heap_, std::greater{});
    }
  }

  void insert(vertex source) {
    path_end end;
    scan(source, 0, end);
    while (!heap_.empty() && heap_.front().first < end.distance) {
      std::ranges::pop_heap(heap_, std::greater{});
      const auto [distance, b] = heap_.back();
      heap_.pop_back();
      if (!std::exchange(columns_[b].settled, true)) scan(map_.preimage(b), distance, end);
    }
    profit_[source] = -end.distance;
    for (const vertex b : touched_) {
      column_state& column = columns_[b];
      const double rise = column.settled ? end.distance - column.distance : 0;
      profit_[map_.preimage(b)] -= rise;
      column = {.price = column.price + rise, .reached_from = column.reached_from};
    }
    touched_.clear();
    heap_.clear();
    for (vertex row = end.row, taken = end.column; row != unmatched;) {
      const vertex released = map_[row];
      map_.remove(row);
      if (taken != unmatched) map_.add(row, taken);
      taken = released;
      row = released == unmatched ? unmatched : columns_[released].reached_from;
    }
  }

  std::vector<std::size_t> start_;
  std::vector<entry> entries_;
  matching map_;
  std::vector<double> profit_;
  std::vector<column_state> columns_;
  std::vector<vertex> touched_;
  std::vector<std::pair<double, vertex>> heap_;
};

}  // namespace swanmatch::detail
