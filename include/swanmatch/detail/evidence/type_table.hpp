#pragma once
/// \file
/// Which types of arc in one graph are copies of which in the other.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <swanmatch/detail/evidence/arc_marks.hpp>
#include <swanmatch/detail/evidence/noise_model.hpp>
#include <swanmatch/detail/graph/pair_table.hpp>
#include <unordered_map>
#include <vector>

namespace swanmatch::detail {

/// The chance that a mark of one type has a copy of another type, over that type's share, in both directions.
///
/// It is counted among the common edges. Each count loses 1 to a background in which only the headings tend to
/// agree, so that no edge confirms itself (absolute discounting; Ney, Essen and Kneser 1994). Layers of one name
/// start with a few counts. Memory is linear in the pairs of types that are seen.
class type_table {
 public:
  type_table() = default;

  /// \param counts of pairs of types.
  type_table(const both<arc_marks>& marks, std::vector<scored_pair> counts) {
    const pair_table seen(marks[0].type_count(), std::move(counts));
    both<std::vector<double>> total;
    both<std::vector<double>> listed;
    for (const std::size_t side : {0U, 1U}) {
      total[side].assign(marks[side].type_count(), guess_weight);
      listed[side].assign(marks[side].type_count(), 0);
    }
    std::vector<scored_pair> kept = namesakes(marks);
    for (const auto& [a, b, count] : seen.list()) {
      total[0][a] += count;
      total[1][b] += count;
      if (count > 1) kept.push_back({a, b, count - 1});
    }
    const pair_table merged(marks[0].type_count(), std::move(kept));
    for (const auto& [a, b, count] : merged.list()) {
      listed[0][a] += count;
      listed[1][b] += count;
    }
    for (const std::size_t side : {0U, 1U}) {
      for (std::size_t t = 0; t < total[side].size(); ++t)
        background_[side].push_back(static_cast<float>(1 - listed[side][t] / total[side][t]));
    }
    cells_.resize(std::bit_ceil(3 * merged.list().size() + 1));
    for (const auto& [a, b, count] : merged.list()) {
      cells_[place(a, b)] = {a,
                             b,
                             {static_cast<float>(count / total[0][a] / marks[1].type_share(b)),
                              static_cast<float>(count / total[1][b] / marks[0].type_share(a))}};
    }
  }

  /// The ratio for the second mark given the first, and for the first given the second.
  [[nodiscard]] both<float> ratios(mark first, mark second) const {
    const bool one_way = first.way() != heading::both && second.way() != heading::both;
    const float along = first.way() == second.way() ? 1 + heading_bias : 1 - heading_bias;
    const float bias = one_way ? along : 1;
    const both<float>& listed = cells_[place(first.type, second.type)].ratios;
    return {listed[0] + bias * background_[0][first.type], listed[1] + bias * background_[1][second.type]};
  }

 private:
  static constexpr double guess_weight = 3;      // In edges.
  static constexpr double namesake_share = 0.6;  // Of the guess.
  static constexpr float heading_bias = 0.5;

  struct cell {
    std::uint32_t a = unmatched;
    std::uint32_t b = unmatched;
    both<float> ratios{};
  };

  static std::vector<scored_pair> namesakes(const both<arc_marks>& marks) {
    std::unordered_map<std::string_view, std::uint32_t> numbers;
    for (std::uint32_t layer = 0; const auto& name : marks[1].layer_names()) numbers.emplace(name, layer++);
    std::vector<scored_pair> pairs;
    for (std::uint32_t a = 0; a < marks[0].type_count(); ++a) {
      const auto found = numbers.find(marks[0].layer_names()[mark{a}.layer()]);
      if (found == numbers.end()) continue;
      const std::uint32_t b = mark::type_of(found->second, mark{a}.way());
      if (marks[0].type_share(a) > 0 && marks[1].type_share(b) > 0)
        pairs.push_back({a, b, namesake_share * guess_weight});
    }
    return pairs;
  }

  /// Where a pair is, or a blank cell. This is in the search's innermost loop, so the table is flat.
  [[nodiscard]] std::size_t place(std::uint32_t a, std::uint32_t b) const {
    const std::size_t mask = cells_.size() - 1;
    std::size_t k = mix(a, b) & mask;
    while (cells_[k].a != unmatched && (cells_[k].a != a || cells_[k].b != b)) k = (k + 1) & mask;
    return k;
  }

  both<std::vector<float>> background_;
  std::vector<cell> cells_;
};

}  // namespace swanmatch::detail
