#pragma once
/// \file
/// The term for the directions, weights and layers of dense graphs.

#include <algorithm>
#include <memory>
#include <span>
#include <swanmatch/detail/evidence/noise_model.hpp>
#include <swanmatch/detail/evidence/weight_matrices.hpp>
#include <swanmatch/detail/graph/pair_table.hpp>
#include <vector>

namespace swanmatch::detail {

/// Every two vertices are joined, so slots are those of complete graphs. Under the true matching the entries of two
/// flattened channels are correlated normal variables. Which channels go together, and how closely, is learned.
class matrix_evidence {
 public:
  /// The power by which the likelihood flattens a channel. At 1 the noise of the small singular values swamps it.
  static constexpr double flattening = 0.75;

  /// A channel of each graph.
  struct link {
    both<std::size_t> channel{};
    double correlation = 0;
    normal_pair log_ratio{};
  };

  /// Layers of one name are taken to go together, and the others in the order of their structure.
  explicit matrix_evidence(both<weight_matrices> matrices) {
    auto fixed = std::make_shared<shared>(shared{std::move(matrices)});
    data_ = fixed;
    std::vector<scored_pair> likeness;
    for_each_channel_pair([&](vertex j, vertex k) {
      const bool namesakes = layer_names(0)[channel(0, j).layer] == layer_names(1)[channel(1, k).layer];
      const double gap = std::abs(channel(0, j).matrix.structure() - channel(1, k).matrix.structure());
      likeness.push_back({j, k, (namesakes ? 1 : 0) + 1 / (1 + gap)});
    });
    for (const auto [j, k] : best_first(std::move(likeness)))
      links_.push_back({{j, k}, first_correlation, normal_pair(first_correlation)});
    for (const std::size_t side : {0U, 1U}) {
      for (std::size_t k = 0; k < data_->matrices[side].channels().size(); ++k)
        fixed->flat[side].push_back(flattened(side, k, flattening));
    }
  }

  [[nodiscard]] const std::vector<link>& links() const { return links_; }
  [[nodiscard]] const weight_matrices& matrices(std::size_t side) const { return data_->matrices[side]; }
  [[nodiscard]] const matrix_channel& channel(std::size_t side, std::size_t k) const {
    return matrices(side).channels()[k];
  }
  [[nodiscard]] const std::vector<std::string>& layer_names(std::size_t side) const {
    return matrices(side).layer_names();
  }

  /// A channel as the likelihood reads it.
  [[nodiscard]] const lane_matrix& flat(std::size_t side, std::size_t k) const { return data_->flat[side][k]; }

  /// A channel flattened by another power. One without structure is left as it is, since flattening loses a little.
  [[nodiscard]] lane_matrix flattened(std::size_t side, std::size_t k, double power) const {
    return channel(side, k).matrix.flattened(power * std::min(1.0, structure()));
  }

  /// The largest flat_matrix::structure().
  [[nodiscard]] double structure() const {
    double largest = 0;
    for (const weight_matrices& side : data_->matrices) {
      for (const matrix_channel& each : side.channels()) largest = std::max(largest, each.matrix.structure());
    }
    return largest;
  }

  [[nodiscard]] bool structured() const { return structure() > 0.5; }

  /// Whether a significant matching can only be the true one. A shared structure lets others fit too, but not closely.
  [[nodiscard]] bool leaves_one_optimum() const {
    constexpr double close_fit = 0.97;  // Independent points on a line reach 0.92.
    return !structured() ||
           std::ranges::any_of(links_, [](const link& each) { return std::abs(each.correlation) > close_fit; });
  }

  /// For the entries (a, w) and (b, y).
  [[nodiscard]] float log_factor(vertex a, vertex w, vertex b, vertex y) const {
    float sum = 0;
    for (const link& each : links_)
      sum += each.log_ratio(flat(0, each.channel[0]).entries(a)[w], flat(1, each.channel[1]).entries(b)[y]);
    return sum;
  }

  /// Adds log_factor(a, w, b, y) to each `row[b]`.
  void add_to_row(vertex a, vertex w, vertex y, std::span<lanes> row) const {
    for (const auto& [k, correlation, ratio] : links_) {
      const float x = flat(0, k[0]).entries(w)[a];  // Read backwards in both graphs, so that the parities cancel.
      const auto values = flat(1, k[1]).row(y);
      const float own = ratio.constant - ratio.penalty * x * x;
      for (std::size_t s = 0; s < row.size(); ++s)
        row[s] += own + values[s] * (ratio.coupling * x - ratio.penalty * values[s]);
    }
  }

  /// The maximisation step. Complexity: O(n) for each two channels.
  [[nodiscard]] matrix_evidence learned(const matching& map) const {
    const auto pairs = map.pairs();
    std::vector<scored_pair> strengths;
    std::vector<link> all;
    for_each_channel_pair([&](vertex j, vertex k) {
      const double rho = correlation(j, k, pairs);
      all.push_back({{j, k}, rho, normal_pair(rho)});
      strengths.push_back({j, k, std::abs(rho)});
    });
    matrix_evidence next = *this;
    next.links_.clear();
    for (const auto [j, k] : best_first(std::move(strengths)))
      next.links_.push_back(*std::ranges::find(all, both<std::size_t>{j, k}, &link::channel));
    return next;
  }

 private:
  static constexpr double first_correlation = 0.5;
  static constexpr double most_correlation = 0.98;  // Beyond it one odd entry would outweigh a whole row.
  static constexpr double guess_weight = 30;        // In entries.
  static constexpr std::size_t most_rows_read = 512;

  struct shared {
    both<weight_matrices> matrices;
    both<std::vector<lane_matrix>> flat{};
  };

  template <std::invocable<vertex, vertex> Visit>
  void for_each_channel_pair(Visit visit) const {
    for (vertex j = 0; j < matrices(0).channels().size(); ++j) {
      for (vertex k = 0; k < matrices(1).channels().size(); ++k) {
        if (channel(0, j).parity == channel(1, k).parity) visit(j, k);
      }
    }
  }

  [[nodiscard]] std::vector<vertex_pair> best_first(std::vector<scored_pair> pairs) const {
    return greedy_matching(matrices(0).channels().size(), matrices(1).channels().size(), std::move(pairs)).pairs();
  }

  [[nodiscard]] double correlation(std::size_t j, std::size_t k, std::span<const vertex_pair> pairs) const {
    const bool linked = std::ranges::find(links_, both<std::size_t>{j, k}, &link::channel) != links_.end();
    double products = linked ? guess_weight * first_correlation : 0;
    double squares = guess_weight;
    for (std::size_t row = 0; row < pairs.size(); row += 1 + pairs.size() / most_rows_read) {
      const auto x = flat(0, j).entries(pairs[row].a);
      const auto y = flat(1, k).entries(pairs[row].b);
      for (const auto [w, z] : pairs) {
        products += x[w] * y[z];
        squares += (x[w] * x[w] + y[z] * y[z]) / 2;
      }
    }
    return std::clamp(products / squares, -most_correlation, most_correlation);
  }

  std::shared_ptr<const shared> data_;
  std::vector<link> links_;
};

}  // namespace swanmatch::detail
