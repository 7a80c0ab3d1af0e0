#pragma once
/// \file
/// The stage for large degrees: steers the sweeps of the message passing until the likeliest pairs are significant.

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <swanmatch/detail/search/dense/favourites.hpp>
#include <swanmatch/detail/search/dense/sweeps.hpp>
#include <swanmatch/detail/search/dense/thermostat.hpp>
#include <swanmatch/detail/search/dense/trimming.hpp>
#include <swanmatch/detail/search/hypothesis.hpp>
#include <vector>

namespace swanmatch::detail {

/// How to run the message passing.
struct dense_settings {
  int max_sweeps = 50;     ///< When to give up. A lock seldom takes more than 20.
  double power = 0.5;      ///< By which the matrices of dense graphs are flattened.
  std::uint64_t seed = 0;  ///< Beside the problem's.
};

/// The search for a first large set of right pairs. It *locks* when the model finds the likeliest pairs significant.
/// Where vertices have been trimmed, that is the model of the graphs without them.
///
/// Complexity: O(n₁m₂ + n₂m₁ + n₁n₂) for each sweep and channel.
class dense_search {
 public:
  /// `blank` and `monitor` must outlive this.
  dense_search(const alignment& blank, const dense_settings& settings, const run_monitor& monitor)
      : blank_(blank), settings_(settings), monitor_(monitor), judge_(blank) {}

  dense_search(const dense_search&) = delete;  // The channels point into it.
  dense_search& operator=(const dense_search&) = delete;
  ~dense_search() = default;

  static std::size_t channel_count(const edge_evidence& edges) {
    if (edges.matrices() != nullptr) return edges.matrices()->links().size();
    return edges.empty() ? 1 : 1 + most_mark_channels;
  }

  /// Peak bytes, besides a copy of each sparse graph.
  static double memory(const match_problem& problem) {
    const edge_evidence& edges = problem.first_guess().edges;
    const double squares = lane_matrix::real_bytes(problem.size(0), problem.size(0)) +
                           lane_matrix::real_bytes(problem.size(1), problem.size(1));
    const double sweeps = static_cast<double>(dense_sweeps::matrices(channel_count(edges)) + 1) *
                          lane_matrix::real_bytes(problem.size(0), problem.size(1));
    return edges.matrices() == nullptr ? std::max(sweeps, squares)
                                       : sweeps + static_cast<double>(channel_count(edges)) * squares;
  }

  /// Sweeps until the likeliest pairs lock, and says whether they did.
  ///
  /// Whatever does not look random is taken for an attack if the graphs look random once it is trimmed.
  /// Otherwise it is first taken for their own structure, such as unequal degrees or communities.
  bool run() {
    // An easy pair locks under any guess, so each guess is the hardest pair of its kind that can be solved.
    constexpr guess noisy{.correlation = 0.6, .sound_share = 1, .first_correlation = 0.75F};
    constexpr guess corrupt{.correlation = 1, .sound_share = 0.55, .first_correlation = 0.65F};
    const int limit = settings_.max_sweeps;
    if (blank_.problem().fewer_edges() == 0 || monitor_.interrupted()) return false;
    if (const matrix_evidence* matrices = blank_.model().edges.matrices()) {
      channels_ = matrix_channels(*matrices, settings_.power);
      structured_ = matrices->structured();
      attempt(noisy, limit);
      return locked_;
    }
    const bool trimmed = trim();
    if (trimmed && std::min(degree_dispersion(kept(0)), degree_dispersion(kept(1))) < 2) {
      attempt(noisy, limit * 2 / 5);
      attempt(corrupt, limit);
    } else if (goes_on(limit)) {
      flatten();
      attempt(noisy, trimmed ? limit / 2 : limit);
      if (trimmed && goes_on(limit) && trim()) attempt(noisy, limit);
    }
    return locked_;
  }

  [[nodiscard]] int sweeps() const { return sweeps_; }

  /// The likeliest pairs of the last sweep, spread through the graphs. Vertices that were trimmed stay single.
  [[nodiscard]] matching spread() const {
    alignment state = judge_;
    growth(state, monitor_).run();
    return trimmed_ ? in_whole_graphs(polished(std::move(state), monitor_).state.map()) : state.map();
  }

  /// Those of the spread pairs that are beyond doubt.
  [[nodiscard]] matching certain_pairs() const {
    constexpr double certain_log_odds = 14;  // Far above the odds of the best among thousands of wrong partners.
    alignment state = judge_;
    growth(state, monitor_).run();
    polish(state, monitor_);
    matching map = state.map();
    for (const auto [a, b] : state.map().pairs()) {
      if (state.log_odds(a) < certain_log_odds) map.remove(a);
    }
    return trimmed_ ? in_whole_graphs(map) : map;
  }

 private:
  /// A model under which to weigh the cycle counts, and where the thermostat starts.
  struct guess {
    double correlation;
    double sound_share;
    float first_correlation;
  };

  /// The field is linear in P, which overrates a confident pair: its evidence is really a logarithm. With
  /// beliefs held below 1/κ, small cliques of wrong pairs can no longer support themselves.
  static constexpr float saturation = 2;
  static constexpr double lock_evidence = 20;
  static constexpr float least_favourite = 0.03F;  // Less likely pairs would only dilute the evidence.
  static constexpr float ruled_out = -1e3F;

  [[nodiscard]] bool sparse() const { return blank_.model().edges.matrices() == nullptr; }
  [[nodiscard]] const compact_graph& kept(std::size_t side) const { return graphs_[side].kept.graph(); }
  [[nodiscard]] std::size_t size(std::size_t side) const {
    return sparse() ? kept(side).num_vertices() : blank_.problem().size(side);
  }
  [[nodiscard]] vertex original(std::size_t side, vertex v) const {
    return sparse() ? graphs_[side].kept.originals()[v] : v;
  }
  [[nodiscard]] bool goes_on(int last_sweep) const {
    return !locked_ && sweeps_ < last_sweep && !monitor_.interrupted();
  }

  [[nodiscard]] matching in_whole_graphs(const matching& map) const {
    matching whole(blank_.problem().size(0), blank_.problem().size(1));
    for (const auto [a, b] : trimmed_->numbering().original(map).pairs()) whole.add(original(0, a), original(1, b));
    return whole;
  }

  bool trim() {
    bias_ = {};
    both<std::optional<prepared_graph>> rest;
    std::atomic<bool> hopeless = false;
    run_tasks(2, [&](std::size_t side) {
      if (!hopeless) rest[side] = trim_odd_vertices(blank_.graph(side), monitor_);
      if (!rest[side]) hopeless = true;
    });
    auto& [first, second] = rest;
    if (!first || !second) return false;
    graphs_ = {std::move(*first), std::move(*second)};
    structured_ = false;
    use({centred_adjacency(kept(0)), centred_adjacency(kept(1))});
    return true;
  }

  void flatten() {
    for (const std::size_t side : {0U, 1U}) {
      const std::size_t size = blank_.problem().size(side);
      graphs_[side] = {{blank_.graph(side), number_in_order(identity_permutation(size), size)}};
    }
    std::vector<centred_adjacency> adjacency{centred_adjacency(kept(0)), centred_adjacency(kept(1))};
    run_tasks(2, [&](std::size_t side) {
      adjacency[side] = centred_adjacency::flattened(kept(side), blank_.problem().seed());
      graphs_[side].features = cycle_counts(adjacency[side]).features();
    });
    structured_ = true;
    use(std::move(adjacency));
  }

  /// Makes the channels of the graphs that are kept, and the model that judges their pairs.
  void use(std::vector<centred_adjacency> adjacency) {
    adjacency_ = std::move(adjacency);
    const arc_evidence* arcs = blank_.model().edges.arcs();
    channels_.clear();
    if (arcs != nullptr)
      channels_ = mark_channels(*arcs, {&blank_.graph(0), &blank_.graph(1)}, {&graphs_[0].kept, &graphs_[1].kept});
    const auto product = [&](std::size_t side) {
      return [&own = adjacency_[side]](panel& x, panel& out) { own.multiply(x, out); };
    };
    channels_.insert(channels_.begin(), {.multiply = {product(0), product(1)}});
    judge_ = blank_;
    trimmed_.reset();
    if (size(0) == blank_.problem().size(0) && size(1) == blank_.problem().size(1)) return;
    const arc_properties used = arcs == nullptr ? arc_properties{} : blank_.problem().used();
    trimmed_ = std::make_unique<match_problem>(kept(0), kept(1),
                                               match_options{.directed = used.directed,
                                                             .weighted = used.weighted,
                                                             .layered = used.layered,
                                                             .seed = blank_.problem().seed()});
    judge_ = alignment(*trimmed_, trimmed_->first_guess());
  }

  /// Sweeps from the start until a lock, or until the sweeps of all attempts number `last_sweep`.
  void attempt(const guess& model, int last_sweep) {
    if (!goes_on(last_sweep)) return;
    write_bias(model);
    const double rival_margin = sparse() ? 1 : 2;  // Unrelated matrices fit better than unrelated sparse graphs.
    dense_sweeps state(channels_, bias_, saturation_, blank_.problem().seed() + settings_.seed);
    thermostat heat(model.first_correlation, state.expected_overlap(), std::min(size(0), size(1)));
    while (goes_on(last_sweep)) {
      monitor_.report("dense message passing", static_cast<double>(sweeps_++) / settings_.max_sweeps);
      state.sweep(heat.correlation());
      heat.observe(state.expected_overlap());
      const matching best = greedy_matching(size(0), size(1), row_favourites(state.beliefs(), 1, least_favourite));
      const double evidence = weigh(judge_, best);
      locked_ = evidence > lock_evidence &&
                (!structured_ || evidence - rival_margin * rival_evidence(state.beliefs(), best) > lock_evidence);
    }
  }

  /// Gives `state` these pairs of the kept vertices, and returns their evidence.
  double weigh(alignment& state, const matching& map) const {
    state.reset(trimmed_ ? trimmed_->numbering().renumbered(map) : map);
    state.learn();
    return log_evidence(state);
  }

  /// The log likelihood ratio of giving each matched vertex one of its next likeliest partners. Where only communities
  /// or degrees have been aligned, that does nearly as well as the matching itself.
  [[nodiscard]] double rival_evidence(const lane_matrix& beliefs, const matching& map) const {
    constexpr std::size_t runners_up = 6;
    auto others = row_favourites(beliefs, runners_up, 0);
    std::erase_if(others, [&](const scored_pair& pair) { return map[pair.a] == unmatched || map[pair.a] == pair.b; });
    alignment rival = judge_;
    const double evidence = weigh(rival, greedy_matching(size(0), size(1), std::move(others)));
    return evidence + log_choices(rival);
  }

  /// The square roots of the degrees, less that of their mean. On this scale a degree's noise does not depend on it.
  static std::vector<float> root_degrees(const compact_graph& g) {
    const double mean = std::sqrt(edge_density(g) * static_cast<double>(g.num_vertices()));
    std::vector<float> roots(g.num_vertices());
    for (std::size_t v = 0; v < roots.size(); ++v)
      roots[v] = static_cast<float>(std::sqrt(static_cast<double>(g.degree(v))) - mean);
    return roots;
  }

  /// The terms on single pairs, and the evidence of the cycles: for two standard normals of correlation c, the part of
  /// the log-likelihood ratio that scaling does not absorb is c x y / (1 − c²). Flattening hides the degrees
  /// from the sweeps, so they enter here, as −(x − y)² for their square roots.
  void write_bias(const guess& model) {
    std::array<float, cycle_counts::patterns.size()> weights{};
    std::ranges::transform(cycle_counts::patterns, weights.begin(), [&](cycle_counts::pattern shape) {
      return normal_pair(std::pow(model.correlation, shape.edges) * std::pow(model.sound_share, shape.other_vertices))
          .coupling;
    });
    const both<std::vector<float>> roots{root_degrees(kept(0)), root_degrees(kept(1))};
    const vertex_evidence& known = blank_.model().vertices;
    bias_ = {size(0), size(1)};
    saturation_.assign(size(0), saturation);
    parallel_for(size(0), 32, [&](std::size_t i) {
      const auto row = bias_.entries(i);
      if (!known.empty()) {
        std::vector<float> factors(blank_.problem().size(1));
        known.add_to_row(original(0, static_cast<vertex>(i)), factors, ruled_out);
        for (vertex j = 0; j < row.size(); ++j) row[j] = factors[original(1, j)];
        if (known.informed && is_decided(row)) saturation_[i] = 0;
      }
      for (std::size_t j = 0; structured_ && j < roots[1].size(); ++j)
        row[j] -= (roots[0][i] - roots[1][j]) * (roots[0][i] - roots[1][j]);
      for (Eigen::Index k = 0; k < graphs_[0].features.cols(); ++k) {
        const float weight =
            weights[static_cast<std::size_t>(k)] * graphs_[0].features(static_cast<Eigen::Index>(i), k);
        bias_.array(i) += weight * graphs_[1].features.col(k).array();
      }
    });
  }

  /// Whether the terms put most of a row's weight on one partner. Such a seed counts in full.
  static bool is_decided(std::span<const float> factors) {
    const float largest = std::ranges::max(factors);
    float total = 0;
    for (const float factor : factors) total += std::exp(factor - largest);
    return total < 2;
  }

  const alignment& blank_;
  dense_settings settings_;
  const run_monitor& monitor_;
  both<prepared_graph> graphs_;  // Empty for dense graphs.
  std::vector<centred_adjacency> adjacency_;
  std::vector<channel> channels_;
  std::unique_ptr<match_problem> trimmed_;
  alignment judge_;
  lane_matrix bias_;
  std::vector<float> saturation_;
  int sweeps_ = 0;
  bool structured_ = false;  // Whether the graphs share a structure that a wrong matching could align.
  bool locked_ = false;
};

}  // namespace swanmatch::detail
