#pragma once
/// \file
/// Two graphs and everything that is known about them, in the form that the stages work on.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <swanmatch/detail/evidence/edge_form.hpp>
#include <swanmatch/detail/evidence/edge_summaries.hpp>
#include <swanmatch/detail/evidence/locality.hpp>
#include <swanmatch/detail/evidence/vertex_evidence.hpp>
#include <swanmatch/detail/graph/degree_order.hpp>
#include <swanmatch/detail/graph/renumbering.hpp>
#include <swanmatch/match_options.hpp>
#include <vector>

namespace swanmatch::detail {

/// The model: whether edges are there, what they carry, and what the vertices do. Each hypothesis learns its own.
struct likelihood {
  noise_model noise;
  edge_evidence edges;
  vertex_evidence vertices;
};

/// The input of every stage of `match`. Side 0 is the smaller graph, whichever the caller gave first.
class match_problem {
 public:
  /// From here on graphs count as clustered. Chance triangles among hubs give less.
  static constexpr double least_locality = 0.5;

  /// \param first_half if a graph is matched to itself with its halves exchanged, the size of the first half.
  /// \throws std::invalid_argument if the options do not fit the graphs.
  match_problem(const compact_graph& a, const compact_graph& b, const match_options& options,
                std::optional<std::size_t> first_half = {})
      : seed_(options.seed),
        used_(properties_in_use(a, b, options)),
        form_(choose_edge_form(a, b, used_)),
        mirrored_(first_half.has_value()),
        given_(form_ == edge_form::complement ? by_degree(complement(a), complement(b), seed_)
                                              : by_degree(a, b, seed_)) {
    both<double> locality{};
    run_tasks(2, [&](std::size_t side) {
      if (form_ == edge_form::matrix && edge_density(given_.graph(side)) < 1)
        completed_[side] = complement({size(side), std::vector<edge>()});
      if (form_ != edge_form::matrix) locality[side] = mean_log_locality(graph(side));
    });
    locality_ = (locality[0] + locality[1]) / 2;
    large_diameter_ =
        clustered() && std::max(median_distance(graph(0)), median_distance(graph(1))) > small_world_distance;
    guess_.noise = noise_model(graph(0), graph(1));
    read_edges();
    read_seeds(options);
    read_prior(options);
    read_labels(options.labels, first_half);
    read_features(options.features);
    guess_.vertices.informed = !options.seeds.empty() || !options.prior.empty() || !options.labels.first.empty() ||
                               has_features(options.features);
    guess_.vertices.collect_suggestions();
  }

  match_problem(const match_problem&) = delete;  // The terms point into it.
  match_problem& operator=(const match_problem&) = delete;
  ~match_problem() = default;

  [[nodiscard]] const compact_graph& graph(std::size_t side) const {
    return completed_[side].num_vertices() > 0 ? completed_[side] : given_.graph(side);
  }
  [[nodiscard]] std::size_t size(std::size_t side) const { return given_.graph(side).num_vertices(); }

  /// The most edges that a matching can conserve.
  [[nodiscard]] std::size_t fewer_edges() const { return std::min(graph(0).num_edges(), graph(1).num_edges()); }

  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] arc_properties used() const { return used_; }
  [[nodiscard]] edge_form form() const { return form_; }

  /// Whether a graph is matched to itself, so that every true pair (u, v) comes with (v, u).
  [[nodiscard]] bool mirrored() const { return mirrored_; }

  /// The two graphs' mean_log_locality(): about 0 for random graphs, and 1 or more for clustered ones.
  [[nodiscard]] double locality() const { return locality_; }

  /// The same on a scale from 0 to 1.
  [[nodiscard]] double clustering() const { return std::min(1.0, locality_ / full_locality); }
  [[nodiscard]] bool clustered() const { return locality_ > least_locality; }

  /// Whether the graphs are clustered and no small world, as roads and meshes are.
  [[nodiscard]] bool large_diameter() const { return large_diameter_; }

  /// The likelihood before anything is learned.
  [[nodiscard]] const likelihood& first_guess() const { return guess_; }

  /// Between the caller's numbers and ours.
  [[nodiscard]] const renumbered_pair& numbering() const { return given_; }

  /// The caller's pairs in our numbers. A pair may be listed twice.
  [[nodiscard]] matching renumbered(const std::vector<vertex_pair>& pairs) const {
    matching given(size(given_.given_side(0)), size(given_.given_side(1)));
    for (const auto [a, b] : pairs) {
      if (a >= given.first_size() || b == unmatched || given[a] != b) given.add(a, b);
    }
    return given_.renumbered(given);
  }

 private:
  static constexpr double full_locality = 0.7;  // Edges are then twice as likely as their degrees suggest.
  static constexpr std::size_t small_world_distance = 6;

  static renumbered_pair by_degree(const compact_graph& a, const compact_graph& b, std::uint64_t seed) {
    return {a, b, std::pair{a.num_vertices(), a.num_edges()} > std::pair{b.num_vertices(), b.num_edges()},
            [&](const compact_graph& g, std::size_t side) { return number_by_degree(g, mix(seed, side)); }};
  }

  void read_edges() {
    constexpr double first_correlation = 0.5;
    constexpr float summary_power = 0.5F;  // The edges that they sum up are heard too.
    if (used_ == arc_properties{} || fewer_edges() == 0) return;
    both<feature_table> summaries;
    if (form_ == edge_form::matrix) {
      both<weight_matrices> matrices;
      run_tasks(2, [&](std::size_t side) { matrices[side] = {given_.graph(side), used_, seed_}; });
      matrix_evidence term(std::move(matrices));
      if (term.links().empty()) return;
      for (const std::size_t side : {0U, 1U}) summaries[side] = summarise(term, side, size(side));
      guess_.edges = {{&graph(0), &graph(1)}, std::move(term)};
    } else {
      auto marks = std::make_shared<both<arc_marks>>();
      run_tasks(2, [&](std::size_t side) {
        (*marks)[side] = {graph(side), used_};
        summaries[side] = summarise((*marks)[side], graph(side));
      });
      if (summaries[0].columns == 0 || summaries[1].columns == 0) return;  // All the edges of a graph are alike.
      guess_.edges = {{&graph(0), &graph(1)}, arc_evidence(std::move(marks), first_correlation, clustering())};
    }
    const both<std::vector<vertex>> rows{identity_permutation(size(0)), identity_permutation(size(1))};
    guess_.vertices.summaries.emplace_back(
        std::make_shared<feature_space>(feature_space({summaries.data(), &summaries[1]}, {rows[0], rows[1]}, seed_)),
        summary_power);
  }

  void read_seeds(const match_options& options) {
    vertex_evidence& evidence = guess_.vertices;
    evidence.seeds = renumbered(options.seeds);
    evidence.seeds_hold = options.seed_error == 0;
    if (evidence.seeds_hold) return;
    evidence.log_seed_factor = std::log1p(static_cast<double>(size(1)) * (1 / options.seed_error - 1));
  }

  void read_prior(const match_options& options) {
    auto pairs = options.prior;
    for (scored_pair& pair : pairs) {
      require_scored_pair(pair, size(given_.given_side(0)), size(given_.given_side(1)));
      const auto [a, b] = given_.renumbered(vertex_pair{pair.a, pair.b});
      pair = {a, b, pair.score};
    }
    guess_.vertices.prior = prior_evidence({size(0), size(1)}, std::move(pairs));
  }

  /// `label(side, v)` for every vertex.
  template <std::invocable<std::size_t, vertex> Label>
  [[nodiscard]] both<std::vector<std::uint32_t>> list_labels(Label label) const {
    both<std::vector<std::uint32_t>> labels;
    for (const std::size_t side : {0U, 1U}) {
      for (vertex v = 0; v < size(side); ++v) labels[side].push_back(label(side, v));
    }
    return labels;
  }

  void read_labels(const vertex_labels& given, std::optional<std::size_t> first_half) {
    vertex_evidence& known = guess_.vertices;
    auto loops = list_labels([&](std::size_t side, vertex v) { return given_.graph(side).has_loop(v) ? 1U : 0U; });
    if (std::ranges::count(loops[0], 1) > 0 && std::ranges::count(loops[1], 1) > 0)
      known.labels.emplace_back(std::move(loops), false);
    if (first_half) {
      known.labels.emplace_back(list_labels([&](std::size_t side, vertex v) {
                                  return (given_.original(side, v) < *first_half) == (side == 0) ? 1U : 0U;
                                }),
                                true);
    }
    if (given.first.empty() && given.second.empty()) return;
    const auto list = [&](std::size_t side) {
      return std::span(given_.given_side(side) == 0 ? given.first : given.second);
    };
    for (const std::size_t side : {0U, 1U}) {
      require(list(side).size() == size(side), list(side).size(), " labels do not fit a graph of ", size(side),
              " vertices");
    }
    known.labels.emplace_back(
        list_labels([&](std::size_t side, vertex v) { return list(side)[given_.original(side, v)]; }),
        given.must_agree);
    for (const vertex_pair pair : known.seeds.pairs()) {
      require(!known.seeds_hold || known.allows(pair.a, pair.b), "seed (", given_.original(pair).a, ", ",
              given_.original(pair).b, ") joins labels that must agree, and do not");
    }
  }

  void read_features(const vertex_features& given) {
    constexpr double cluster_emphasis = 2;  // The witnesses in a cluster repeat one another about threefold.
    if (!has_features(given)) return;
    both<const feature_table*> tables{};
    both<std::vector<vertex>> rows = list_labels([&](std::size_t side, vertex v) { return given_.original(side, v); });
    for (const std::size_t side : {0U, 1U}) {
      tables[side] = given_.given_side(side) == 0 ? &given.first : &given.second;
      require_features(*tables[side], size(side));
    }
    if (size(0) > 0) {
      guess_.vertices.features.emplace_back(
          std::make_shared<feature_space>(feature_space(tables, {rows[0], rows[1]}, seed_)),
          static_cast<float>(1 + cluster_emphasis * clustering()));
    }
  }

  std::uint64_t seed_;
  arc_properties used_;
  edge_form form_;
  bool mirrored_;
  renumbered_pair given_;
  both<compact_graph> completed_;  // Empty unless the stages see more edges than were given.
  double locality_ = 0;
  bool large_diameter_ = false;
  likelihood guess_;
};

/// In a graph that is matched to itself, the mean of the chances of (u, v) and (v, u).
inline pair_table symmetrised(const match_problem& problem, const pair_table& chances) {
  std::vector<scored_pair> pairs;
  for (const auto& [a, b, chance] : chances.list()) {
    const auto [u, v] = problem.numbering().original(vertex_pair{a, b});
    const auto [c, d] = problem.numbering().renumbered(vertex_pair{v, u});
    pairs.push_back({a, b, chance / 2});
    pairs.push_back({c, d, chance / 2});
  }
  return {problem.size(0), std::move(pairs)};
}

}  // namespace swanmatch::detail
