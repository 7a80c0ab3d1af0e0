#pragma once
/// \file
/// Steers the sweeps of the dense message passing, knowing nothing of the model, until a matching locks.

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <swanmatch/detail/search/dense/lock.hpp>
#include <swanmatch/detail/search/dense/sweeps.hpp>
#include <swanmatch/detail/search/dense/trimming.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// What dense_message_passing() can be told. It needs nothing about the model.
struct dense_settings {
  std::uint64_t seed = 0;
  /// Adds log-prior terms, finite or −∞, to the row of a first-graph vertex, which has an entry for each
  /// vertex of the second graph. It is called several times for each row, from any thread.
  std::function<void(vertex a, std::span<float> row)> add_prior{};
  int max_sweeps = 50;  ///< When to give up. A lock seldom takes more than 20.
};

/// What dense_message_passing() found.
struct dense_beliefs {
  /// The likeliest partners of each vertex, by first vertex and then by falling chance. After a lock, what
  /// a row lacks of 1 is the chance of no sound partner. Without one, the scores only rank the pairs.
  std::vector<scored_pair> posteriors{};
  bool locked = false;          ///< Whether more edges agree than any matching of unrelated random graphs allows.
  double correlation = 0;       ///< Of the edges among the sound pairs; 0 without a lock.
  double corrupt_fraction = 0;  ///< The share of the smaller graph without a sound partner; 0 without a lock.
  int sweeps = 0;
  stop_reason stopped = stop_reason::no_signal;
};

/// Chooses the correlation that the sweeps assume. Before a lock the graphs say almost nothing about it,
/// and too high a value freezes the beliefs on a wrong matching. So it is steered to hold ‖P‖² a few times
/// above its start, where right pairs multiply fastest and wrong ones still fade.
class thermostat {
 public:
  thermostat(float correlation, float first_overlap, std::size_t size)
      : correlation_(correlation),
        target_(first_overlap * std::max(2.5F, 3.7F * std::pow(static_cast<float>(size) / 500, 0.2F))),
        last_(first_overlap) {}

  [[nodiscard]] float correlation() const { return correlation_; }

  /// Takes ‖P‖² after a sweep.
  void observe(float overlap) {
    const bool close = overlap > 0.6F * target_;
    correlation_ *= close ? std::pow(target_ / overlap, 0.05F) * std::pow(last_ / overlap, 0.25F) : 1.005F;
    correlation_ = std::clamp(correlation_, 0.3F, 1.0F);
    last_ = overlap;
  }

 private:
  float correlation_;
  float target_;
  float last_;
};

/// The search for a first large set of right pairs.
class dense_search {
 public:
  /// The arguments must outlive this.
  dense_search(const compact_graph& a, const compact_graph& b, const dense_settings& settings,
               const run_monitor& monitor)
      : a_(&a), b_(&b), settings_(&settings), monitor_(&monitor) {}

  dense_search(const dense_search&) = delete;  // The adjacencies point into it.
  dense_search& operator=(const dense_search&) = delete;
  ~dense_search() = default;

  /// Sweeps until the likeliest pairs lock, and returns those.
  ///
  /// Whatever does not look random is taken for an attack if the graphs look random once it is trimmed.
  /// Otherwise it is first taken for their own structure, such as unequal degrees or communities.
  dense_beliefs run() {
    // An easy pair locks under any guess, so each guess is the hardest pair of its kind that can be solved.
    constexpr guess noisy{.correlation = 0.6, .sound_share = 1, .first_correlation = 0.75F};
    constexpr guess corrupt{.correlation = 1, .sound_share = 0.55, .first_correlation = 0.65F};
    const int limit = settings_->max_sweeps;
    const bool trimmed = trim();
    if (trimmed && std::min(degree_dispersion(first_.kept.graph()), degree_dispersion(second_.kept.graph())) < 2) {
      attempt(noisy, limit * 2 / 5);
      attempt(corrupt, limit);
    } else if (goes_on(limit)) {
      flatten();
      attempt(noisy, trimmed ? limit / 2 : limit);
      if (trimmed && goes_on(limit) && trim()) attempt(noisy, limit);
    }
    return result_;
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

  [[nodiscard]] bool goes_on(int last_sweep) const {
    return !result_.locked && result_.sweeps < last_sweep && !monitor_->interrupted();
  }

  bool trim() {
    bias_ = {};
    std::optional<prepared_graph> first;
    std::optional<prepared_graph> second;
    std::atomic<bool> hopeless = false;
    const auto trim_one = [&](const compact_graph& g, std::optional<prepared_graph>& out) {
      if (!hopeless) out = trim_odd_vertices(g, *monitor_);
      if (!out) hopeless = true;
    };
    parallel_invoke([&] { trim_one(*a_, first); }, [&] { trim_one(*b_, second); });
    if (!first || !second) return false;
    flattened_ = false;
    first_ = std::move(*first);
    second_ = std::move(*second);
    adjacency_ = {centred_adjacency(first_.kept.graph()), centred_adjacency(second_.kept.graph())};
    return true;
  }

  void flatten() {
    flattened_ = true;
    const auto whole = [](const compact_graph& g) {
      return prepared_graph{{g, number_in_order(identity_permutation(g.num_vertices()), g.num_vertices())}};
    };
    first_ = whole(*a_);
    second_ = whole(*b_);
    adjacency_ = {centred_adjacency(first_.kept.graph()), centred_adjacency(second_.kept.graph())};
    parallel_for(2, 1, [&](std::size_t side) {
      prepared_graph& g = side == 0 ? first_ : second_;
      adjacency_[side] = centred_adjacency::flattened(g.kept.graph(), settings_->seed);
      g.features = cycle_counts(adjacency_[side]).features();
    });
  }

  /// Sweeps from the start until a lock, or until the sweeps of all attempts number `last_sweep`.
  void attempt(const guess& model, int last_sweep) {
    if (!goes_on(last_sweep)) return;
    write_bias(model);
    dense_sweeps state(adjacency_[0], adjacency_[1], bias_, saturation_, settings_->seed);
    thermostat heat(model.first_correlation, state.expected_overlap(), std::min(bias_.rows(), bias_.columns()));
    auto& pairs = result_.posteriors;
    while (goes_on(last_sweep)) {
      monitor_->report("dense message passing", static_cast<double>(result_.sweeps++) / settings_->max_sweeps);
      state.sweep(heat.correlation());
      heat.observe(state.expected_overlap());
      pairs = row_favourites(state.beliefs(), 1, 0.03F);
      const auto best = greedy_matching(first_.kept.graph(), second_.kept.graph(), pairs);
      result_.locked = best.surplus() > lock_surplus &&
                       (!flattened_ || best.surplus() - rival_evidence(state.beliefs(), best.map()) > lock_surplus);
    }
    if (!result_.locked) pairs = row_favourites(state.beliefs(), 4, 0);
    for (scored_pair& pair : pairs)
      pair = {first_.kept.originals()[pair.a], second_.kept.originals()[pair.b], pair.score};
  }

  /// The evidence for giving each matched vertex one of its next likeliest partners. Where only communities
  /// or degrees have been aligned, that does nearly as well as the matching itself.
  [[nodiscard]] double rival_evidence(const lane_matrix& beliefs, const matching& map) const {
    auto others = row_favourites(beliefs, 6, 0);
    std::erase_if(others, [&](const scored_pair& pair) { return map[pair.a] == unmatched || map[pair.a] == pair.b; });
    return greedy_matching(first_.kept.graph(), second_.kept.graph(), std::move(others)).table().evidence();
  }

  /// The square roots of the degrees, less that of their mean. On this scale a degree's noise does not depend on it.
  static std::vector<float> root_degrees(const compact_graph& g) {
    const double mean = std::sqrt(edge_density(g) * static_cast<double>(g.num_vertices()));
    std::vector<float> roots(g.num_vertices());
    for (std::size_t v = 0; v < roots.size(); ++v) {
      roots[v] = static_cast<float>(std::sqrt(static_cast<double>(g.degree(v))) - mean);
    }
    return roots;
  }

  /// The prior, and the evidence of the cycles: for two standard normals of correlation c, the part of the
  /// log-likelihood ratio that scaling does not absorb is c x y / (1 − c²). Flattening hides the degrees
  /// from the sweeps, so they enter here, as −(x − y)² for their square roots.
  void write_bias(const guess& model) {
    std::array<float, cycle_counts::patterns.size()> weights{};
    std::ranges::transform(cycle_counts::patterns, weights.begin(), [&](cycle_counts::pattern shape) {
      const double c = std::pow(model.correlation, shape.edges) * std::pow(model.sound_share, shape.other_vertices);
      return static_cast<float>(c / (1 - c * c));
    });
    const auto first_roots = root_degrees(first_.kept.graph());
    const auto second_roots = root_degrees(second_.kept.graph());
    bias_ = {first_.kept.originals().size(), second_.kept.originals().size()};
    saturation_.assign(bias_.rows(), saturation);
    parallel_for(bias_.rows(), 32, [&](std::size_t i) {
      const auto row = bias_.entries(i);
      if (settings_->add_prior) {
        std::vector<float> prior(b_->num_vertices());
        settings_->add_prior(first_.kept.originals()[i], prior);
        std::ranges::transform(second_.kept.originals(), row.begin(), [&](vertex v) { return prior[v]; });
        if (is_decided(row)) saturation_[i] = 0;
      }
      for (std::size_t j = 0; flattened_ && j < row.size(); ++j) {
        row[j] -= (first_roots[i] - second_roots[j]) * (first_roots[i] - second_roots[j]);
      }
      for (Eigen::Index k = 0; k < first_.features.cols(); ++k) {
        const float weight = weights[static_cast<std::size_t>(k)] * first_.features(static_cast<Eigen::Index>(i), k);
        bias_.array(i) += weight * second_.features.col(k).array();
      }
    });
  }

  /// Whether a prior puts most of a row's weight on one partner. Such a seed counts in full.
  static bool is_decided(std::span<const float> prior) {
    const float largest = std::ranges::max(prior);
    float total = 0;
    for (const float term : prior) total += std::exp(term - largest);
    return total < 2;
  }

  const compact_graph* a_;
  const compact_graph* b_;
  const dense_settings* settings_;
  const run_monitor* monitor_;
  dense_beliefs result_;
  bool flattened_ = false;
  prepared_graph first_;
  prepared_graph second_;
  std::vector<centred_adjacency> adjacency_;
  lane_matrix bias_;
  std::vector<float> saturation_;
};

}  // namespace swanmatch::detail
