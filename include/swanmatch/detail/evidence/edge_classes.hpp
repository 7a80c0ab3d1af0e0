#pragma once
/// \file
/// The term for sparse arcs in a few classes, for the stages that weigh all pairs of edges at once.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <swanmatch/detail/evidence/edge_evidence.hpp>
#include <vector>

namespace swanmatch::detail {

/// Slots are classed by their types and by the levels of their weights. The rarest classes are pooled. The factor
/// of two classes is the mean over some of their members. Without such a term there is one class, of factor 1.
class edge_classes {
 public:
  edge_classes(const edge_evidence& edges, std::size_t most) {
    if (edges.arcs() == nullptr) return;
    const arc_evidence& arcs = *edges.arcs();
    const both<std::vector<std::vector<std::size_t>>> members{classify(arcs, 0, most), classify(arcs, 1, most)};
    count_ = {members[0].size(), members[1].size()};
    factors_.resize(count_[0] * count_[1]);
    parallel_for(factors_.size(), 16, [&](std::size_t k) {
      const auto& rows = members[0][k / count_[1]];
      const auto& columns = members[1][k % count_[1]];
      double sum = 0;
      for (const std::size_t e : rows) {
        for (const std::size_t f : columns) sum += std::exp(double{arcs.log_factor(e, f)});
      }
      factors_[k] =
          static_cast<float>(std::min(sum / static_cast<double>(rows.size() * columns.size()), largest_factor));
    });
  }

  [[nodiscard]] std::size_t count(std::size_t side) const { return count_[side]; }
  [[nodiscard]] std::uint8_t of(std::size_t side, std::size_t slot) const {
    return classes_[side].empty() ? 0 : classes_[side][slot];
  }

  /// How much likelier edges of two classes are to be copies than plain ones.
  [[nodiscard]] float factor(std::size_t first, std::size_t second) const {
    return factors_[first * count_[1] + second];
  }

 private:
  static constexpr double most_levels = 12;
  static constexpr std::size_t members_sampled = 12;
  static constexpr std::size_t slots_sampled = 16384;
  static constexpr double largest_factor = 1e4;  // Products of factors must stay floats.

  /// The share of the slots that have each key, from a sample.
  template <std::invocable<std::size_t> Key>
  static std::map<std::uint64_t, double> shares(const arc_marks& marks, Key key) {
    const std::size_t step = 1 + marks.slots() / slots_sampled;
    std::map<std::uint64_t, double> seen;
    for (std::size_t slot = 0; slot < marks.slots(); slot += step) seen[key(slot)] += share(step, marks.slots());
    return seen;
  }

  /// Returns a sample of each class.
  std::vector<std::vector<std::size_t>> classify(const arc_evidence& arcs, std::size_t side, std::size_t most) {
    const arc_marks& marks = arcs.marks(side);
    const auto types = [&](std::size_t slot) {
      std::uint64_t hash = 0;
      for (const mark m : marks.at(slot)) hash = mix(hash, m.type);
      return hash;
    };
    auto by_types = shares(marks, types);
    const auto key = [&](std::size_t slot) {
      // A set of types has its share of the classes, for the levels of all its weights.
      std::uint64_t hash = types(slot);
      const double classes = static_cast<double>(most) * by_types[hash];
      const double levels =
          std::clamp(std::floor(std::pow(classes, 1 / static_cast<double>(marks.at(slot).size()))), 1.0, most_levels);
      for (const mark m : marks.at(slot)) {
        hash = mix(hash, static_cast<std::uint64_t>(
                             std::min(levels * std::erfc(m.score / std::numbers::sqrt2) / 2, levels - 1)));
      }
      return hash;
    };
    auto seen = shares(marks, key);
    std::vector<std::uint64_t> keys;
    keys.reserve(seen.size());
    for (const auto& [each, count] : seen) keys.push_back(each);
    sort_by_falling(keys, [&](std::uint64_t each) { return seen[each]; });
    keys.resize(std::min(keys.size(), most - 1));
    std::vector<std::vector<std::size_t>> members(keys.size() + 1);
    std::vector<std::size_t> sizes(members.size());
    for (std::size_t slot = 0; slot < marks.slots(); ++slot) {
      const auto k = static_cast<std::size_t>(std::ranges::find(keys, key(slot)) - keys.begin());
      classes_[side].push_back(static_cast<std::uint8_t>(k));
      const std::size_t place = members[k].size() < members_sampled ? members[k].size() : mix(k, slot) % (sizes[k] + 1);
      ++sizes[k];
      if (place == members[k].size() && place < members_sampled) members[k].push_back(slot);
      if (place < members_sampled) members[k][place] = slot;  // Reservoir sampling.
    }
    if (members.back().empty()) members.pop_back();
    return members;
  }

  both<std::size_t> count_{1, 1};
  both<std::vector<std::uint8_t>> classes_;
  std::vector<float> factors_{1};
};

}  // namespace swanmatch::detail
