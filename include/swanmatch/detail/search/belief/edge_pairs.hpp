#pragma once
/// \file
/// Belief propagation on all pairs of edges.

#include <algorithm>
#include <bit>
#include <cmath>
#include <swanmatch/detail/numeric/sinkhorn.hpp>
#include <swanmatch/detail/search/belief/neighborhood_sum.hpp>
#include <swanmatch/detail/search/belief/sliced_graph.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch::detail {

/// The posterior of every pair of single vertices, by message passing between pairs of edges (Piccioli,
/// Semerjian, Sicuro and Zdeborová 2022) with a Bethe neighbourhood sum and Sinkhorn scaling.
///
/// The message from pair (i, x) along edges (e, f) has odds O(i, x) · minor_ef. A table of minors would be
/// edges × edges. But minor_ef = row_open_e · column_open_f / (1 - q_ef), and Σ_f q_ef ≤ 1, so it is kept as
/// a column factor, a row factor that is right on average, and the exact value of each row's likeliest
/// entry. Damping is the geometric mean of each factor, which is that of the odds.
///
/// A sweep takes O(m m') time; memory is O(m n' + m' n).
class edge_pair_beliefs {
 public:
  explicit edge_pair_beliefs(const residual& rest)
      : rest_(rest),
        first_(rest.graph(0)),
        classes_(rest.anchors().model().edges, most_classes),
        second_(rest, classes_),
        rows_(rest.singles(0)),
        width_(second_.padded_size()),
        row_of_(first_.num_vertices()),
        chance_(rows_.size(), second_.vertices.size()),
        odds_(rows_.size() * width_),
        theta_(odds_.size()),
        gain_(odds_.size()),
        fixed_(odds_.size()),
        ends_(odds_.size()) {
    for (std::uint32_t row = 0; row < rows_.size(); ++row) row_of_[rows_[row]] = row;
    for (factors& generation : factors_) {
      generation.rest.resize(2 * first_.num_edges() * width_);
      generation.top.resize(generation.rest.size());
      generation.column.resize(rows_.size() * second_.places());
    }
    for (std::size_t own = 0; own < classes_.count(0) && !rest.anchors().model().edges.empty(); ++own) {
      for (const std::uint8_t other : second_.edge_class) affinity_.push_back(classes_.factor(own, other));
    }
    count_anchored_witnesses();
  }

  /// The number of terms in a sweep.
  static double terms(const residual& rest) { return terms(sizes_of(rest)); }
  static double terms(const match_problem& problem) { return terms(sizes_of(problem)); }

  /// Peak bytes.
  static double memory(const residual& rest) { return memory(sizes_of(rest)); }
  static double memory(const match_problem& problem) { return memory(sizes_of(problem)); }

  /// Updates every message once. Returns false if it is interrupted, which spoils the posterior.
  bool sweep(const run_monitor& monitor) {
    parallel_for(rows_.size(), 1, [&](std::size_t row) {
      if (!monitor.interrupted()) update_row(row, scratch_.local());
    });
    if (monitor.interrupted()) return false;
    normalise();
    ++sweeps_;
    return true;
  }

  /// Σ P²: the number of vertices that the posterior expects to have right.
  [[nodiscard]] double concentration() const { return concentration_; }

  /// The pairs of probability above `least`.
  [[nodiscard]] std::vector<scored_pair> likely_pairs(double least) const {
    auto pairs = chance_.entries_above(static_cast<float>(least));
    for (scored_pair& pair : pairs) pair = {rows_[pair.a], second_.vertices[pair.b], pair.score};
    return pairs;
  }

 private:
  static constexpr std::size_t most_classes = 48;

  static constexpr std::int32_t index_mask = 0xFFF;  // The low bits of a top entry hold its column.

  struct graph_size {
    double vertices = 0;
    double slots = 0;
    double widest = 0;
  };

  static graph_size size_of(const compact_graph& g, std::size_t vertices) {
    std::size_t widest = 0;
    for (vertex v = 0; v < g.num_vertices(); ++v) widest = std::max(widest, g.degree(v));
    return {static_cast<double>(vertices), static_cast<double>(2 * g.num_edges()), static_cast<double>(widest)};
  }

  static both<graph_size> sizes_of(const residual& rest) {
    return {size_of(rest.graph(0), rest.singles(0).size()), size_of(rest.graph(1), rest.singles(1).size())};
  }
  static both<graph_size> sizes_of(const match_problem& problem) {
    return {size_of(problem.graph(0), problem.size(0)), size_of(problem.graph(1), problem.size(1))};
  }

  static double terms(const both<graph_size>& sizes) {
    return sizes[0].slots * sizes[1].slots + 8 * sizes[0].vertices * sizes[1].vertices;
  }

  /// Slices are sorted by degree, so their padding adds up to less than one full slice.
  static double memory(const both<graph_size>& sizes) {
    const auto& [first, second] = sizes;
    const double widest_slice = packet_size * second.widest;
    const double places = second.slots + widest_slice;
    return sizeof(float) *
           ((second.vertices + packet_size) * (4 * first.slots + 7 * first.vertices) +
            places * (2 * first.vertices + most_classes) + 2 * first.widest * (places + 2 * widest_slice));
  }

  struct factors {
    std::vector<float> rest;    // By slot of the first graph and position in the second.
    std::vector<float> top;     // The same.
    std::vector<float> column;  // By row and place.
  };
  struct scratch {
    neighborhood_sum sum;
    std::vector<float> sent;
    std::vector<float> received;
  };

  void count_anchored_witnesses() {
    const alignment& anchors = rest_.anchors();
    std::vector<double> column_terms;
    column_terms.reserve(width_);
    for (const vertex x : second_.vertices) column_terms.push_back(rest_.log_all_missed(1, x));
    parallel_for(rows_.size(), 16, [&](std::size_t row) {
      const vertex i = rows_[row];
      std::vector<tally> witnesses(width_);
      for (const vertex w : anchors.graph(0).neighbors(i)) {
        const vertex y = anchors.map()[w];
        if (y == unmatched) continue;
        for (const vertex x : anchors.graph(1).neighbors(y)) {
          if (anchors.map().preimage(x) != unmatched) continue;
          witnesses[second_.position[x]].add(anchors.weight(w) + anchors.edge_factor(i, w, x, y));
        }
      }
      const double row_term = rest_.log_all_missed(0, i) + rest_.noise().log_pair_odds();
      std::fill_n(&theta_[row * width_], width_, 1);
      for (std::size_t p = 0; p < second_.vertices.size(); ++p) {
        const vertex x = second_.vertices[p];
        const auto degrees = static_cast<float>(anchors.graph(0).degree(i) + anchors.graph(1).degree(x));
        fixed_[row * width_ + p] = static_cast<float>(row_term + column_terms[p] + witnesses[p].weight +
                                                      anchors.model().vertices.log_factor(i, x));
        ends_[row * width_ + p] = degrees - static_cast<float>(witnesses[p].count);
        theta_[row * width_ + p] = static_cast<float>(rest_.noise().propensity(0.75 * degrees + 0.5));
      }
    });
  }

  /// Writes the weights that neighbour `from` sends to `to`, for every edge of the second graph.
  void receive(vertex from, vertex to, float* received, std::vector<float>& sent) const {
    const factors& old = factors_[sweeps_ % 2];
    const std::size_t row = row_of_[from] * width_;
    const std::size_t slot = first_.slot(from, to) * width_;
    const float* column = old.column.data() + row_of_[from] * second_.places();
    float* const source = sent.data();
    const bool first_sweep = sweeps_ == 0;
    const auto uniform = static_cast<float>(rest_.edge_weight() * rest_.sound(0) / static_cast<double>(width_));
    for (std::size_t slice = 0; slice < second_.slices(); ++slice) {
      const std::size_t p = slice * packet_size;
      const packet odds = load_packet(&odds_[row + p]);
      const packet gain = load_packet(&gain_[row + p]);
      const packet top = load_packet(&old.top[slot + p]);
      const packet rest = load_packet(&old.rest[slot + p]);
      const int_packet top_index = std::bit_cast<int_packet>(top) & index_mask;
      const std::size_t end = second_.start[slice + 1];
      int_packet f{};
      for (std::size_t place = second_.start[slice]; place < end; place += packet_size, f += 1) {
        const packet message = odds * (f == top_index ? top : rest * load_packet(column + place));
        store_packet(source + place, first_sweep ? broadcast(uniform) : gain * message * lane_inverse(1 + message));
      }
    }
    const std::uint32_t* reverse = second_.reverse.data();
    const std::size_t places = second_.places();
#pragma GCC unroll 8
    for (std::size_t place = 0; place < places; ++place) received[place] = source[reverse[place]];
    if (affinity_.empty()) return;
    const float* affinity = affinity_.data() + classes_.of(0, rest_.whole_edge(0, to, from).slot) * second_.places();
    for (std::size_t place = 0; place < places; place += packet_size) {
      store_packet(received + place, load_packet(received + place) * load_packet(affinity + place));
    }
  }

  void update_row(std::size_t row, scratch& local) {
    const vertex i = rows_[row];
    const auto around = first_.neighbors(i);
    const std::size_t places = second_.places();
    local.sent.resize(places + 1);
    local.received.resize(std::max(local.received.size(), around.size() * places));
    for (std::size_t e = 0; e < around.size(); ++e)
      receive(around[e], i, local.received.data() + e * places, local.sent);
    for (std::size_t slice = 0; slice < second_.slices(); ++slice) {
      const std::size_t cell = row * width_ + slice * packet_size;
      const packet theta = load_packet(&theta_[cell]);
      const packet inverse = 1 / theta;
      const std::size_t columns = second_.width(slice);
      local.sum.resize(around.size(), columns);
      for (std::size_t e = 0; e < around.size(); ++e) {
        const float* source = local.received.data() + e * places + second_.start[slice];
        packet* weights = local.sum.weights(e);
        for (std::size_t f = 0; f < columns; ++f) weights[f] = inverse * load_packet(source + f * packet_size);
      }
      rest_.solve(local.sum, 2);
      store_factors(row, slice, local.sum);
      const packet log_theta = lane_log(theta);
      const packet log_sum = local.sum.log_sum();
      const packet common = local.sum.common();
      const auto field = chance_.entries(row).subspan(slice * packet_size);
      for (std::size_t l = 0; l < std::min(packet_size, field.size()); ++l) {
        field[l] =
            static_cast<float>(fixed_[cell + l] + log_sum[l] +
                               rest_.integrate_propensity(ends_[cell + l], common[l], log_theta[l], theta_[cell + l]));
      }
    }
  }

  [[nodiscard]] packet damp(packet fresh, packet old) const {
    if (sweeps_ == 0) return fresh;
    return lane_sqrt(lane_max(fresh * old, broadcast(1e-36F)));
  }

  void store_factors(std::size_t row, std::size_t slice, neighborhood_sum& sum) {
    const factors& old = factors_[sweeps_ % 2];
    factors& fresh = factors_[(sweeps_ + 1) % 2];
    const std::size_t columns = second_.width(slice);
    const std::size_t place = row * second_.places() + second_.start[slice];
    const float* old_column = old.column.data() + place;
    float* column = fresh.column.data() + place;
    for (std::size_t f = 0; f < columns; ++f) store_packet(column + f * packet_size, sum.column_open(f));
    for (std::size_t e = 0; e < first_.degree(rows_[row]); ++e) {
      const std::size_t cell = (first_.first_slot(rows_[row]) + e) * width_ + slice * packet_size;
      const packet* weights = sum.weights(e);
      const packet* minors = sum.minors(e);
      const packet old_top = load_packet(&old.top[cell]);
      const packet old_rest = load_packet(&old.rest[cell]);
      packet best{};
      packet best_minor{};
      packet best_old_column{};
      packet best_factored{};
      packet exact = broadcast(1e-12F) * sum.row_open(e);
      packet factored = broadcast(1e-12F);
      int_packet best_index{};
      for (std::size_t f = 0; f < columns; ++f) {
        const packet chance = weights[f] * minors[f];
        const packet estimate = weights[f] * load_packet(column + f * packet_size);
        const int_packet better = chance >= best;
        exact += better ? best : chance;
        factored += better ? best_factored : estimate;
        best = better ? chance : best;
        best_factored = better ? estimate : best_factored;
        best_minor = better ? minors[f] : best_minor;
        best_old_column = better ? load_packet(old_column + f * packet_size) : best_old_column;
        best_index = better ? int_packet{} + static_cast<std::int32_t>(f) : best_index;
      }
      const packet before =
          (std::bit_cast<int_packet>(old_top) & index_mask) == best_index ? old_top : old_rest * best_old_column;
      const int_packet top = std::bit_cast<int_packet>(damp(best_minor, before)) & ~index_mask;
      store_packet(&fresh.top[cell], std::bit_cast<packet>(top | (best_index & index_mask)));
      store_packet(&fresh.rest[cell], damp(exact / factored, old_rest));
    }
    for (std::size_t k = 0; k < columns * packet_size; k += packet_size) {
      store_packet(column + k, damp(load_packet(column + k), load_packet(old_column + k)));
    }
  }

  /// Turns the fields into chances. Where nearly every vertex has a sound partner, a row that fits badly
  /// everywhere, as a hub does before its neighbours are known, must not be written off as having none.
  void normalise() {
    parallel_for(rows_.size(), 64, [&](std::size_t row) {
      const auto entries = chance_.entries(row);
      const float lift =
          rest_.sound(0) < 0.8 || entries.empty() ? 0 : std::max(0.0F, 14.0F - std::ranges::max(entries));
      for (float& entry : entries) entry += lift;
    });
    scaling_.scale(chance_, {.slack = true, .iterations = 10});
    const auto boost = static_cast<float>(rest_.edge_weight() / rest_.noise().coincidence());
    concentration_ = parallel_sum<double>(rows_.size(), 64, [&](std::size_t row) {
      packet squares{};
      for (std::size_t p = 0, cell = row * width_; p < width_; p += packet_size, cell += packet_size) {
        const packet chance = load_packet(chance_.entries(row).data() + p);
        const packet odds = lane_max(chance, broadcast(1e-9F)) / lane_max(1 - chance, broadcast(0.01F));
        store_packet(&odds_[cell], damp(odds * boost, load_packet(&odds_[cell])));
        store_packet(&gain_[cell], static_cast<float>(rest_.edge_weight()) / load_packet(&theta_[cell]));
        squares += chance * chance;
      }
      return lane_sum(squares);
    });
  }

  const residual& rest_;
  const compact_graph& first_;
  edge_classes classes_;
  sliced_graph second_;
  const std::vector<vertex>& rows_;
  std::size_t width_;
  std::vector<std::uint32_t> row_of_;
  lane_matrix chance_;  // During a sweep, the log odds before scaling.
  sinkhorn scaling_;
  std::vector<float> odds_;  // This and the next four: by row and position.
  std::vector<float> theta_;
  std::vector<float> gain_;   // The weight that a certain pair sends.
  std::vector<float> fixed_;  // The terms of the log odds that no message changes.
  std::vector<float> ends_;
  std::vector<float> affinity_;
  both<factors> factors_;
  per_thread<scratch> scratch_;
  std::size_t sweeps_ = 0;
  double concentration_ = 0;
};

}  // namespace swanmatch::detail
