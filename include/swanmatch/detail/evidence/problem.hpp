#pragma once
/// \file
/// Two graphs and everything that is known about them, in the numbering that the methods work in.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/evidence/edge_evidence.hpp>
#include <swanmatch/detail/evidence/locality.hpp>
#include <swanmatch/detail/evidence/noise_model.hpp>
#include <swanmatch/detail/evidence/vertex_evidence.hpp>
#include <swanmatch/detail/graph/degree_order.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/match_options.hpp>
#include <vector>

namespace swanmatch::detail {

/// The learned part of the likelihood. Each attempt at a matching has its own.
struct likelihood {
  noise_model noise;
  edge_evidence edges;
  vertex_evidence vertices;
};

/// The input of every stage of `match`. Side 0 is the smaller graph, whichever the caller gave first.
class match_problem {
 public:
  /// \throws std::invalid_argument if the options do not fit the graphs.
  match_problem(const compact_graph& a, const compact_graph& b, const match_options& options)
      : seed_(options.seed),
        unaided_(options.seeds.empty() && options.labels.first.empty() && options.prior.empty() &&
                 options.objective == match_objective::likelihood),
        swapped_(std::pair{a.num_vertices(), a.num_edges()} > std::pair{b.num_vertices(), b.num_edges()}) {
    run_tasks(2, [&](std::size_t side) {
      const compact_graph& g = given_side(side) == 0 ? a : b;
      names_[side] = number_by_degree(g, mix(options.seed, side));
      graphs_[side] = g.relabelled(names_[side].partners());
      locality_[side] = mean_log_locality(graphs_[side]);
    });
    sprawling_ = clustered() && std::max(median_distance(graphs_[0]), median_distance(graphs_[1])) >= 7;
    guess_.noise = noise_model(graphs_[0], graphs_[1]);
    read_edge_traits(options);
    read_seeds(options);
    read_prior(options);
    read_labels(options.labels);
  }

  [[nodiscard]] const compact_graph& graph(std::size_t side) const { return graphs_[side]; }
  [[nodiscard]] std::size_t size(std::size_t side) const { return graphs_[side].num_vertices(); }

  /// The most edges that a matching can conserve.
  [[nodiscard]] std::size_t fewer_edges() const { return std::min(graphs_[0].num_edges(), graphs_[1].num_edges()); }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }

  /// Whether the true matching is sought from the edges alone.
  [[nodiscard]] bool unaided() const { return unaided_; }

  /// The two graphs' mean_log_locality(): about 0 for random graphs, and 1 or more for clustered ones.
  [[nodiscard]] double locality() const { return (locality_[0] + locality_[1]) / 2; }

  [[nodiscard]] bool clustered() const { return locality() > 0.5; }

  /// Whether the graphs are clustered and no small world, as roads and meshes are.
  [[nodiscard]] bool sprawling() const { return sprawling_; }

  /// The likelihood before anything is learned.
  [[nodiscard]] const likelihood& first_guess() const { return guess_; }

  /// 0 for the caller's first graph and 1 for the second, and the other way round.
  [[nodiscard]] std::size_t given_side(std::size_t side) const { return swapped_ ? 1 - side : side; }

  /// The caller's form of one of our pairs.
  [[nodiscard]] vertex_pair reveal(vertex a, vertex b) const {
    return swapped_ ? vertex_pair{given_name(1, b), given_name(0, a)} : vertex_pair{given_name(0, a), given_name(1, b)};
  }

  /// The number that the caller knows a vertex by.
  [[nodiscard]] vertex given_name(std::size_t side, vertex v) const { return names_[side].preimage(v); }

  /// The caller's pairs in our numbers. A pair may be listed twice.
  [[nodiscard]] matching hide(const std::vector<vertex_pair>& pairs) const {
    matching given(size(given_side(0)), size(given_side(1)));
    matching hidden(size(0), size(1));
    for (const auto [a, b] : pairs) {
      if (a < given.first_size() && b != unmatched && given[a] == b) continue;
      given.add(a, b);
      const vertex_pair pair = hide(a, b);
      hidden.add(pair.a, pair.b);
    }
    return hidden;
  }

 private:
  [[nodiscard]] vertex_pair hide(vertex a, vertex b) const {
    return swapped_ ? vertex_pair{names_[0][b], names_[1][a]} : vertex_pair{names_[0][a], names_[1][b]};
  }

  void read_edge_traits(const match_options& options) {
    std::vector<edge_trait> traits;
    for (const compact_graph& g : graphs_) {
      require(options.directed != true || g.properties().directed, "directions are asked for, but a graph has none");
      require(options.weighted != true || g.properties().weighted, "weights are asked for, but a graph has none");
    }
    if (options.directed == true) traits.push_back(direction_trait(graphs_[0], graphs_[1]));
    if (options.weighted == true) traits.push_back(weight_trait(graphs_[0], graphs_[1]));
    guess_.edges = edge_evidence(graphs_[0], graphs_[1], std::move(traits));
  }

  void read_seeds(const match_options& options) {
    vertex_evidence& evidence = guess_.vertices;
    evidence.seeds = hide(options.seeds);
    evidence.seeds_hold = options.seed_error == 0;
    if (evidence.seeds_hold) return;
    evidence.log_seed_factor = std::log1p(static_cast<double>(size(1)) * (1 / options.seed_error - 1));
  }

  void read_prior(const match_options& options) {
    auto pairs = options.prior;
    for (auto& [a, b, score] : pairs) {
      require_scored_pair({a, b, score}, size(given_side(0)), size(given_side(1)));
      const vertex_pair pair = hide(a, b);
      a = pair.a;
      b = pair.b;
    }
    guess_.vertices.prior = prior_evidence({size(0), size(1)}, std::move(pairs));
  }

  void read_labels(const vertex_labels& given) {
    both<std::vector<std::uint32_t>> loops;
    bool any_loop = false;
    for (const std::size_t side : {0U, 1U}) {
      for (vertex v = 0; v < size(side); ++v) loops[side].push_back(graphs_[side].has_loop(v) ? 1 : 0);
      any_loop = (side == 0 || any_loop) && std::ranges::count(loops[side], 1) > 0;
    }
    if (any_loop) guess_.vertices.labels.emplace_back(std::move(loops), false);
    if (given.first.empty() && given.second.empty()) return;
    both<std::vector<std::uint32_t>> labels;
    for (const std::size_t side : {0U, 1U}) {
      const auto& list = given_side(side) == 0 ? given.first : given.second;
      require(list.size() == size(side), list.size(), " labels do not fit a graph of ", size(side), " vertices");
      for (vertex v = 0; v < size(side); ++v) labels[side].push_back(list[given_name(side, v)]);
    }
    const auto& evidence = guess_.vertices.labels.emplace_back(std::move(labels), given.must_agree);
    for (const auto [a, b] : guess_.vertices.seeds.pairs()) {
      require(!guess_.vertices.seeds_hold || evidence.log_factor(a, b) > forbidden, "seed (", reveal(a, b).a, ", ",
              reveal(a, b).b, ") joins labels that must agree, and do not");
    }
  }

  std::uint64_t seed_;
  bool unaided_;
  bool swapped_;
  bool sprawling_ = false;
  both<matching> names_;
  both<compact_graph> graphs_;
  both<double> locality_{};
  likelihood guess_;
};

}  // namespace swanmatch::detail
