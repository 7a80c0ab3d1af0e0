#pragma once
/// \file
/// The term for the directions, weights and layers of sparse graphs.

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <swanmatch/detail/evidence/arc_survival.hpp>
#include <swanmatch/detail/evidence/type_table.hpp>
#include <swanmatch/graph/matching.hpp>
#include <vector>

namespace swanmatch::detail {

/// How much likelier the marks of two edges are if the edges are copies than if they are not.
///
/// Each mark of one edge is a noisy copy of one of the other's, chosen evenly (the first translation model of Brown,
/// Della Pietra, Della Pietra and Mercer 1993). Its type follows the type_table. Its weight follows a Gaussian copula,
/// or with some chance nothing. The ratio is the geometric mean over the two directions, times a factor for the two
/// numbers of marks, and the edges' arc_survival. All is learned from the common edges, so marks that mean nothing
/// come to weigh nothing.
///
/// In a cluster a wrong partner shares most of a vertex's light arcs, but few of its heavy ones. So there the search
/// puts an *emphasis* on common arcs that are heavy in both graphs, as far as the weights are correlated.
class arc_evidence {
 public:
  /// \param correlation expected of the weights, until it is learned.
  /// \param clustering from 0 for random graphs to 1.
  arc_evidence(std::shared_ptr<const both<arc_marks>> marks, double correlation, double clustering = 0)
      : marks_(std::move(marks)), first_correlation_(correlation), clustering_(clustering) {
    fit({}, {});
  }

  [[nodiscard]] const arc_marks& marks(std::size_t side) const { return (*marks_)[side]; }

  /// What an edge of each graph gains for being common rather than missed, over a pair of plain edges.
  [[nodiscard]] float log_factor(std::size_t e, std::size_t f) const {
    const pair_terms found = terms(e, f);
    return log_ratio(found, e, f) + found.emphasis;
  }

  /// The same without the emphasis on heavy arcs, which is no likelihood ratio and must not count as evidence.
  [[nodiscard]] float log_ratio(std::size_t e, std::size_t f) const { return log_ratio(terms(e, f), e, f); }

  /// The same if both edges are of common kinds, and otherwise 0. It takes a tenth of the time.
  [[nodiscard]] float quick_log_factor(std::size_t e, std::size_t f) const {
    return marks(0).kind(e) == arc_marks::rare || marks(1).kind(f) == arc_marks::rare ? 0 : log_factor(e, f);
  }

  /// How well the types that two vertices have at all foretell one another, whatever their arcs lead to.
  [[nodiscard]] float log_type_factor(vertex a, vertex b) const {
    constexpr float unrelated = 0.1F;  // The share of the types that have nothing to do with the partner's.
    const auto first = marks(0).types_at(a).first(std::min(marks(0).types_at(a).size(), most_marks));
    const auto second = marks(1).types_at(b).first(std::min(marks(1).types_at(b).size(), most_marks));
    if (first.empty() || second.empty()) return 0;
    both<std::array<float, most_marks>> sums{};
    for (std::size_t j = 0; j < first.size(); ++j) {
      for (std::size_t k = 0; k < second.size(); ++k) {
        const both<float> ratios = types_.ratios({first[j]}, {second[k]});
        sums[0][j] += ratios[1];
        sums[1][k] += ratios[0];
      }
    }
    const both<std::size_t> sizes{first.size(), second.size()};
    double total = 0;
    for (const std::size_t side : {0U, 1U}) {
      double product = 1;
      for (std::size_t k = 0; k < sizes[side]; ++k)
        product *= unrelated + (1 - unrelated) * sums[side][k] / static_cast<float>(sizes[1 - side]);
      total += std::log(product) / std::sqrt(sizes[side]);  // The types of one vertex go together.
    }
    return static_cast<float>(total / 2);
  }

  /// What a missed edge between sound pairs costs, over a plain one.
  [[nodiscard]] float log_miss(std::size_t side, std::size_t slot) const { return survival(side, slot).missed; }

  /// One step of expectation-maximisation. Complexity: O(m log d).
  [[nodiscard]] arc_evidence learned(const both<const compact_graph*>& graphs, const matching& map) const {
    both<std::vector<arc_survival::trial>> trials;
    std::vector<both<std::size_t>> common;
    run_tasks(2, [&](std::size_t side) {
      const compact_graph& g = *graphs[side];
      const compact_graph& other = *graphs[1 - side];
      const auto partners = side == 0 ? map.partners() : map.preimages();
      const std::size_t step = 1 + marks(side).slots() / most_slots_read;
      for (std::size_t u = 0; u < g.num_vertices(); u += step) {
        for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1) && partners[u] != unmatched; ++slot) {
          const vertex y = partners[g.slot_target(slot)];
          if (y == unmatched || g.slot_target(slot) > u) continue;
          trials[side].push_back({slot, other.lists(partners[u], y)});
          if (side == 0 && trials[0].back().common) common.push_back({slot, other.slot(partners[u], y)});
        }
      }
    });
    arc_evidence next = *this;
    next.fit(common, trials);
    return next;
  }

  /// Pairs of layers, with how many copies they were last seen to have. A pair may be listed twice.
  [[nodiscard]] const std::vector<scored_pair>& layer_copies() const { return layer_counts_; }

  /// How closely the weights of a layer of the first graph follow those of their copies.
  [[nodiscard]] double correlation(std::uint32_t layer) const { return copied_ * correlation_[layer]; }

 private:
  static constexpr std::size_t most_slots_read = 1U << 20U;  // Enough to learn thousands of layers from.
  static constexpr std::size_t lengths = 4;                  // More marks than this count as so many.
  static constexpr std::size_t most_marks = 24;              // Of one slot, that are compared.
  static constexpr double guess_weight = 30;                 // In edges.
  static constexpr double most_correlation = 0.995;          // Scores are rounded.
  static constexpr double most_emphasis = 2.5;               // Nats for two arcs of middling weight.
  static constexpr double most_copied = 0.97;                // Real weights always have outliers.
  static constexpr float least_exponent = -30;               // Keeps the copula a normal float.

  struct pair_terms {
    float total = 0;
    float by_types = 0;  // The part that is for the types, if it is a gain.
    float emphasis = 0;
  };

  /// Sums over the pairs of marks that are copies.
  struct moments {
    double weight = 0;
    double products = 0;
    double squares = 0;
  };

  /// 0 for the lightest sixth.
  static float heft(mark m) { return std::max(0.0F, m.score + 1); }

  static std::size_t length(std::span<const mark> marks) { return std::min(marks.size(), lengths) - 1; }

  [[nodiscard]] std::span<const mark> compared(std::size_t side, std::size_t slot) const {
    return marks(side).at(slot).first(std::min(marks(side).at(slot).size(), most_marks));
  }

  [[nodiscard]] pair_terms terms(std::size_t e, std::size_t f) const {
    const std::uint16_t row = marks(0).kind(e);
    const std::uint16_t column = marks(1).kind(f);
    return row == arc_marks::rare || column == arc_marks::rare ? compare(e, f) : table_[row * columns_ + column];
  }

  /// A type that the other arcs at the two ends foretell is no news.
  [[nodiscard]] float log_ratio(const pair_terms& found, std::size_t e, std::size_t f) const {
    return found.total - std::clamp((marks(0).context(e) + marks(1).context(f)) / 2, 0.0F, found.by_types);
  }

  [[nodiscard]] arc_survival::log_factors survival(std::size_t side, std::size_t slot) const {
    const std::uint16_t kind = marks(side).kind(slot);
    return kind == arc_marks::rare ? survival_[side](marks(side).at(slot)) : survival_by_kind_[side][kind];
  }

  /// The part of the weights' ratio that is for a true copy.
  [[nodiscard]] float copula(mark first, mark second) const {
    if (!weighed(first, second)) return copied_;
    return copied_ * std::exp(std::max(copulas_[first.layer()](first.score, second.score), least_exponent));
  }

  [[nodiscard]] bool weighed(mark first, mark second) const {
    return marks(0).resolution(first.layer()) > 0 && marks(1).resolution(second.layer()) > 0;
  }

  [[nodiscard]] pair_terms compare(std::size_t e, std::size_t f) const {
    const auto first = compared(0, e);
    const auto second = compared(1, f);
    std::array<float, most_marks> columns;  // NOLINT(*-member-init): filled as far as read.
    std::fill_n(columns.begin(), second.size(), 0.0F);
    double product = 1;
    float likeliest = 1;
    float emphasis = 0;
    for (const mark m : first) {
      float row = 0;
      for (std::size_t k = 0; k < second.size(); ++k) {
        const both<float> ratios = types_.ratios(m, second[k]);
        const float weights = 1 - copied_ + copula(m, second[k]);
        row += ratios[1] * weights;
        columns[k] += ratios[0] * weights;
        likeliest = std::max(likeliest, ratios[0] * ratios[1]);
        if (weighed(m, second[k])) {
          emphasis += emphasis_[m.layer()] * heft(m) * heft(second[k]) *
                      std::min(1.0F, ratios[0] * static_cast<float>(marks(1).type_share(second[k].type)));
        }
      }
      product *= row / static_cast<float>(second.size());
    }
    for (std::size_t k = 0; k < second.size(); ++k) product *= columns[k] / static_cast<float>(first.size());
    const auto [first_kept, first_missed] = survival(0, e);
    const auto [second_kept, second_missed] = survival(1, f);
    const auto ratio = static_cast<float>(std::log(product)) / 2 + log_lengths_[length(first)][length(second)];
    return {ratio + (first_kept + second_kept) / 2 - first_missed - second_missed, std::log(likeliest) / 2, emphasis};
  }

  /// Calls `visit(first, second, chance that one is the copy of the other)` for the marks of a common edge.
  template <std::invocable<mark, mark, double> Visit>
  void for_each_copy(both<std::size_t> edge, Visit visit) const {
    const auto first = compared(0, edge[0]);
    const auto second = compared(1, edge[1]);
    if (first.size() * second.size() == 1) {
      visit(first[0], second[0], 1);
      return;
    }
    const auto ratio = [&](mark m, mark n, std::size_t side) {
      return types_.ratios(m, n)[side] * (1 - copied_ + copula(m, n));
    };
    both<std::array<float, most_marks>> sums{};
    for (std::size_t j = 0; j < first.size(); ++j) {
      for (std::size_t k = 0; k < second.size(); ++k) {
        sums[0][j] += ratio(first[j], second[k], 1);
        sums[1][k] += ratio(first[j], second[k], 0);
      }
    }
    for (std::size_t j = 0; j < first.size(); ++j) {
      for (std::size_t k = 0; k < second.size(); ++k) {
        visit(first[j], second[k],
              (ratio(first[j], second[k], 1) / sums[0][j] + ratio(first[j], second[k], 0) / sums[1][k]) / 2);
      }
    }
  }

  void fit(std::span<const both<std::size_t>> common, const both<std::vector<arc_survival::trial>>& trials) {
    std::vector<scored_pair> counts;
    std::vector<moments> by_layer(marks(0).layer_names().size());
    double weighed_copies = 0;
    layer_counts_.clear();
    for (const auto& edge : common) {
      for_each_copy(edge, [&](mark m, mark n, double chance) {
        counts.push_back({m.type, n.type, chance});
        if (!weighed(m, n)) return;
        const double weight = chance * copula(m, n) / (1 - copied_ + copula(m, n));
        moments& sums = by_layer[m.layer()];
        sums = {sums.weight + weight, sums.products + weight * m.score * n.score,
                sums.squares + weight * (m.score * m.score + n.score * n.score) / 2};
        weighed_copies += chance;
      });
    }
    const pair_table seen(marks(0).type_count(), std::move(counts));
    counts = seen.list();
    for (const auto& [a, b, count] : seen.list()) {
      layer_counts_.push_back({mark{a}.layer(), mark{b}.layer(), count});
      const scored_pair reverse{mark{a}.reverse_type(), mark{b}.reverse_type(), count};
      if (reverse.a != a || reverse.b != b) counts.push_back(reverse);
    }
    types_ = type_table(*marks_, std::move(counts));
    fit_copulas(by_layer, weighed_copies);
    fit_lengths(common);
    for (const std::size_t side : {0U, 1U}) survival_[side] = arc_survival(marks(side), trials[side]);
    fill_tables();
  }

  /// Each layer's correlation is drawn towards that of all, and that towards the first guess. Ties bound it.
  void fit_copulas(std::span<const moments> by_layer, double copies) {
    constexpr double first_copied = 0.8;
    moments all{guess_weight * first_copied, guess_weight * first_correlation_, guess_weight};

    for (const moments& sums : by_layer)
      all = {all.weight + sums.weight, all.products + sums.products, all.squares + sums.squares};
    copied_ = static_cast<float>(std::min(all.weight / (copies + guess_weight), most_copied));
    correlation_.clear();
    copulas_.clear();
    emphasis_.clear();
    for (std::uint32_t layer = 0; const moments& sums : by_layer) {
      const double most = std::min(marks(0).resolution(layer++), most_correlation);
      const double rho = (sums.products + guess_weight * all.products / all.squares) / (sums.squares + guess_weight);
      copulas_.emplace_back(correlation_.emplace_back(std::clamp(rho, -most, most)));
      emphasis_.push_back(static_cast<float>(most_emphasis * clustering_ * std::max(0.0, correlation(layer - 1))));
    }
  }

  /// How the numbers of marks go together, with independence as the first guess.
  void fit_lengths(std::span<const both<std::size_t>> common) {
    std::array<std::array<double, lengths>, lengths> joint{};
    both<std::array<double, lengths>> margin{};
    for (const auto [e, f] : common) {
      joint[length(marks(0).at(e))][length(marks(1).at(f))] += 1;
      margin[0][length(marks(0).at(e))] += 1;
      margin[1][length(marks(1).at(f))] += 1;
    }
    constexpr double spare = 2;  // Edges in each cell, both observed and expected.
    for (std::size_t j = 0; j < lengths; ++j) {
      for (std::size_t k = 0; k < lengths; ++k) {
        const double expected = margin[0][j] * margin[1][k] / std::max(1.0, static_cast<double>(common.size()));
        log_lengths_[j][k] = static_cast<float>(std::log((joint[j][k] + spare) / (expected + spare)));
      }
    }
  }

  void fill_tables() {
    for (const std::size_t side : {0U, 1U}) {
      survival_by_kind_[side].clear();
      for (const std::size_t slot : marks(side).examples())
        survival_by_kind_[side].push_back(survival_[side](marks(side).at(slot)));
    }
    columns_ = marks(1).examples().size();
    table_.resize(marks(0).examples().size() * columns_);
    parallel_for(table_.size(), 1024, [&](std::size_t k) {
      table_[k] = compare(marks(0).examples()[k / columns_], marks(1).examples()[k % columns_]);
    });
  }

  std::shared_ptr<const both<arc_marks>> marks_;
  double first_correlation_;
  double clustering_;
  type_table types_;
  std::vector<scored_pair> layer_counts_;
  float copied_ = 0;  // The chance that a copy's weight follows the copula.
  std::vector<double> correlation_;
  std::vector<normal_pair> copulas_;
  std::vector<float> emphasis_;
  std::array<std::array<float, lengths>, lengths> log_lengths_{};
  both<arc_survival> survival_;
  both<std::vector<arc_survival::log_factors>> survival_by_kind_;
  std::vector<pair_terms> table_;  // By the two kinds.
  std::size_t columns_ = 0;
};

}  // namespace swanmatch::detail
