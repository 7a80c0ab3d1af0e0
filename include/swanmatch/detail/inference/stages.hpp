#pragma once
/// \file
/// Which ways to a first matching are tried, and in what order.

#include <algorithm>
#include <functional>
#include <swanmatch/detail/evidence/cycle_traits.hpp>
#include <swanmatch/detail/inference/ignition.hpp>
#include <swanmatch/detail/search/belief/mean_field.hpp>
#include <swanmatch/match_options.hpp>
#include <vector>

namespace swanmatch::detail {

struct stage {
  match_method method = match_method::automatic;
  std::function<void(alignment&, std::vector<scored_pair>&)> ignite;  ///< It may also leave the chances of pairs.
  double memory = 0;          ///< The bytes that it needs. The lazy stages try with fewer.
  bool worthwhile = true;     ///< Whether the cascade tries it unasked.
  bool trusts_prior = false;  ///< The others start without it, so that a prior of pure noise cannot mislead them.
  bool thorough = false;      ///< Whether it may do better than a stage that has already found the graphs related.
  bool final = false;         ///< Whether what it finds stands, however well another matching may fit.
};

/// The most terms in a sweep that the cascade will pay for: about a second of edge pairs, a third of mean field.
inline constexpr double most_edge_pairs = 1.5e9;
inline constexpr double most_mean_field_terms = 8e9;

/// Makes the stages for one problem, and says which of them suit it.
class stage_planner {
 public:
  /// `limits` must outlive the stages.
  stage_planner(const alignment& blank, const stage_limits& limits)
      : blank_(blank),
        problem_(blank.problem()),
        noise_(blank.model().noise),
        limits_(limits),
        size_(static_cast<double>(problem_.size(1))),
        degree_(std::min(noise_.mean_degree(0), noise_.mean_degree(1))),
        middle_degree_(std::sqrt(noise_.mean_degree(0) * noise_.mean_degree(1))) {}

  /// The cheapest first.
  [[nodiscard]] std::vector<stage> plan() const {
    const bool sparse = degree_ < 24;
    const bool even = noise_.shape() > 10;  // Degrees vary about as in a random graph.
    const bool heavy_tailed = noise_.shape() <= 2;
    const bool no_traits = blank_.model().edges.empty();
    // Degrees that vary less than chance would have them give the other stages nothing to start from.
    const bool regular = static_cast<double>(problem_.graph(1).degree(0)) <
                         noise_.mean_degree(1) + 1.5 * std::sqrt(noise_.mean_degree(1));
    // On small dense graphs without hubs, message passing costs less than profiles do.
    const bool dense_first = !sparse && size_ <= 1500 && even;
    // Profiles cost in proportion to n and the search for trees does not, but it needs degrees without hubs.
    const bool trees_first = sparse && size_ > 30000 && even;
    const stage field = mean_field_stage((!even || problem_.clustered()) && middle_degree_ > 4);
    // At large degrees the mean field does as well as edge pairs, at a small part of the cost. In clusters,
    // where edge pairs count evidence twice, it does so at half those degrees.
    const bool field_suffices =
        field.worthwhile && middle_degree_ > (problem_.clustered() && size_ > 500 ? 8 : 16) && no_traits;
    const bool field_first = mean_field::terms(problem_) <= 1e8;  // It then costs less than a search for trees.
    const stage pairs = edge_pair_stage({}, (sparse || !even) && !field_suffices);

    std::vector<stage> stages;
    if (needs_guard()) stages.push_back(guard());
    stages.push_back(knowledge(retention_of_seeds(blank_)));
    if (dense_first) stages.push_back(dense(true));
    stages.push_back(trees(0.78, 1, trees_first));
    stages.push_back(profiles({6, 1024, 0.9}, true));
    if (field_first) stages.push_back(field);
    if (!trees_first) stages.push_back(trees(0.75, 1, sparse));
    stages.push_back(knowledge(0.48));
    stages.push_back(profiles({7, 2048, 0.85}, degree_ > 12 && size_ > 1500));
    if (!dense_first) stages.push_back(dense(degree_ > 15 && !heavy_tailed));
    if (!field_first) stages.push_back(field);
    stages.push_back(profiles({8, 8192, 0.8}, !sparse && size_ > 5000));
    stages.push_back(trees(0.7, 4, sparse && size_ > 1000));
    if (regular && no_traits) stages.push_back(edge_pair_stage({.with_cycles = true}, true));
    stages.push_back(pairs);
    // Near the threshold the beliefs take long to sharpen, and do so only if they expect about the right noise.
    if (pairs.worthwhile && even && !regular && !problem_.clustered())
      stages.push_back(edge_pair_stage({.retention = 0.7, .patience = 4}, true));
    stages.push_back(trees(0.69, 16, sparse && size_ > 3000 && !heavy_tailed));
    return stages;
  }

 private:
  static constexpr std::size_t most_dense_vertices = 5000;
  static constexpr std::size_t most_vertex_pairs = 40'000'000;  // Of the edge-pair stage: some gigabytes.

  struct edge_pair_settings {
    double retention = 0.8;
    int patience = 1;
    bool with_cycles = false;
  };

  /// An adversary that adds many edges to a few vertices can plant a matching that fits better than the truth.
  [[nodiscard]] bool needs_guard() const {
    return problem_.unaided() && problem_.size(1) <= most_dense_vertices &&
           (has_planted_hubs(problem_.graph(0)) || has_planted_hubs(problem_.graph(1)));
  }

  [[nodiscard]] stage guard() const {
    stage step = dense(true);
    step.ignite = [&limits = limits_](alignment& state, auto&) { ignite_against_hubs(state, limits); };
    step.final = true;
    return step;
  }

  [[nodiscard]] stage knowledge(double retention) const {
    const auto ignite = [&limits = limits_, retention](alignment& state, auto&) {
      ignite_from_knowledge(state, retention, limits);
    };
    return {.method = match_method::lazy,
            .ignite = ignite,
            .worthwhile = !blank_.model().vertices.empty(),
            .trusts_prior = true};
  }

  [[nodiscard]] stage profiles(const profile_settings& settings, bool suits) const {
    return {match_method::profiles,
            [&limits = limits_, settings](alignment& state, auto&) { ignite_from_profiles(state, settings, limits); },
            profile_memory(problem_, settings), suits};
  }

  /// A right pair must stand out among n, so the pairs of hubs to try grow slowly with n.
  [[nodiscard]] stage trees(double retention, double effort, bool suits) const {
    const tree_settings settings{retention,
                                 static_cast<std::size_t>(12 * std::pow(size_, 0.25) * std::pow(effort, 0.4)),
                                 effort * std::min(1e8, 1e5 * size_), effort > 1 && noise_.shape() > 10 ? 6 : 1};
    return {match_method::lazy,
            [&limits = limits_, settings](alignment& state, auto&) { ignite_from_trees(state, settings, limits); },
            lazy_beliefs::memory(blank_, size_ * std::min(8.0, 200 / (degree_ * degree_))), suits};
  }

  [[nodiscard]] stage dense(bool suits) const {
    return {match_method::dense, [&limits = limits_](alignment& state, auto&) { ignite_densely(state, limits); },
            static_cast<double>(dense_memory(problem_.size(0), problem_.size(1))),
            suits && problem_.size(1) <= most_dense_vertices};
  }

  [[nodiscard]] stage mean_field_stage(bool suits) const {
    const double terms = mean_field::terms(problem_);
    const mean_field_schedule schedule{.sweeps = static_cast<int>(std::clamp(1e10 / terms, 20.0, 80.0))};
    const auto ignite = [&limits = limits_, schedule](alignment& state, auto&) {
      adopt(state, mean_field(state).cool(schedule, limits.monitor), 0);
    };
    return {.method = match_method::mean_field,
            .ignite = ignite,
            .memory = mean_field::memory(problem_),
            .worthwhile = suits && terms <= most_mean_field_terms,
            .thorough = true};
  }

  [[nodiscard]] stage edge_pair_stage(const edge_pair_settings& settings, bool suits) const {
    const residual rest(blank_);
    const double terms = edge_pair_beliefs::terms(rest);
    const int sweeps = static_cast<int>(std::clamp(20 * most_edge_pairs / terms, 20.0, 30.0 + 30 * settings.patience));
    const auto ignite = [&limits = limits_, settings, sweeps](alignment& state, std::vector<scored_pair>& chances) {
      state.set_rates(state.model().noise.guess(settings.retention));
      const edge_evidence plain = state.model().edges;
      if (settings.with_cycles)
        state.set_edge_evidence({state.graph(0), state.graph(1), cycle_traits(state.graph(0), state.graph(1), 0.75)});
      chances = propagate_on_edge_pairs(residual(state), sweeps, limits.monitor, settings.patience);
      if (settings.with_cycles) state.set_edge_evidence(plain);
      adopt(state, chances, 0);
    };
    return {.method = match_method::edge_pairs,
            .ignite = ignite,
            // Sorting the vertices to learn the memory is pointless where the terms alone rule the method out.
            .memory = terms > 1e11 ? terms : edge_pair_beliefs::memory(rest),
            .worthwhile = suits && settings.patience * terms <= most_edge_pairs &&
                          problem_.size(0) * problem_.size(1) <= most_vertex_pairs,
            .thorough = !settings.with_cycles && settings.patience == 1 && (terms < 2e8 || !problem_.clustered())};
  }

  const alignment& blank_;
  const match_problem& problem_;
  const noise_model& noise_;
  const stage_limits& limits_;
  double size_;
  double degree_;         // The lesser mean degree.
  double middle_degree_;  // Their geometric mean.
};

}  // namespace swanmatch::detail
