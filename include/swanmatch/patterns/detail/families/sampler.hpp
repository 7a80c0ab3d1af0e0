#pragma once
/// \file
/// What the three constructions of section 4 of Barak et al. have in common: draw a regular graph, change it, and
/// keep the result if it is new and has the properties of Theorem 4.1.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string_view>
#include <swanmatch/patterns/detail/families/moves.hpp>
#include <swanmatch/patterns/intersection.hpp>
#include <swanmatch/patterns/pattern_family.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// A regular graph, the *base*, and `steps` moves that change it.
struct construction {
  vertex base_vertices = 0;
  vertex base_degree = 0;
  std::size_t steps = 0;
  std::function<std::vector<edge>(const compact_graph&)> moves{};
  std::function<compact_graph(const compact_graph&, edge)> apply{};
};

/// Draws at random while that finds new graphs. When it only repeats itself the construction is small, and an
/// exhaustive search supplies the rest, so a family that ends in this way is complete.
class family_sampler {
 public:
  /// After so many new graphs in a row that fail a condition, the family ends.
  static constexpr std::size_t max_failures = 2000;

  family_sampler(construction recipe, const family_options& options, bool (*strictly_balanced)(const compact_graph&))
      : recipe_(std::move(recipe)),
        options_(options),
        strictly_balanced_(strictly_balanced),
        engine_(make_engine(options.seed)) {}

  std::optional<compact_graph> operator()() {
    while (failures_ < max_failures) {
      const auto candidate = repeats_ < max_repeats ? draw() : enumerate();
      if (!candidate && repeats_ >= max_repeats) break;
      auto labelling = candidate ? canonicalize(*candidate) : canonical_labelling{};
      const bool fresh = candidate && seen_.insert(labelling.form).second;
      if (repeats_ < max_repeats) repeats_ = fresh ? 0 : repeats_ + 1;
      if (!fresh) continue;
      compact_graph member = labelling.form.to_graph();
      failures_ = admit(member, labelling.automorphisms) ? 0 : failures_ + 1;
      if (failures_ == 0) return member;
    }
    return std::nullopt;
  }

  /// The condition at which the candidates that came furthest failed.
  [[nodiscard]] std::string_view obstacle() const {
    if (!any_base_) return "an asymmetric regular graph to start from";
    if (seen_.empty()) return "room for its matching";
    return any_asymmetric_ ? "strict balance" : "a trivial automorphism group";
  }

 private:
  static constexpr std::size_t max_repeats = 40;

  bool start_from(const compact_graph& base) {
    if (options_.one_per_base) {
      auto labelling = canonicalize(base);
      if (labelling.automorphisms > 1 || used_bases_.contains(labelling.form)) return false;
      base_ = std::move(labelling.form);
    }
    any_base_ = true;
    return true;
  }

  std::optional<compact_graph> draw() {
    compact_graph g = random_regular(recipe_.base_vertices, recipe_.base_degree, engine_);
    if (!start_from(g)) return std::nullopt;
    for (std::size_t step = 0; step < recipe_.steps; ++step) {
      const auto moves = recipe_.moves(g);
      if (moves.empty()) return std::nullopt;
      g = recipe_.apply(g, moves[uniform_below(engine_, moves.size())]);
    }
    return g;
  }

  std::optional<compact_graph> enumerate() {
    const std::size_t edges = std::size_t{recipe_.base_vertices} * recipe_.base_degree / 2 + recipe_.steps;
    if (!bases_) bases_ = all_regular(recipe_.base_vertices, recipe_.base_degree);
    while (true) {
      while (auto g = variants_ && !used_bases_.contains(base_) ? variants_() : std::nullopt) {
        if (g->num_edges() == edges) return g;
      }
      variants_ = nullptr;
      auto base = bases_();
      if (!base) return std::nullopt;
      if (!start_from(*base)) continue;
      variants_ = all_descendants(std::move(*base), [recipe = recipe_, edges](const compact_graph& g) {
        graph_list children;
        if (g.num_edges() == edges) return children;
        for (const edge move : recipe.moves(g)) children.push_back(recipe.apply(g, move));
        return children;
      });
    }
  }

  bool admit(const compact_graph& g, double automorphisms) {
    if (options_.asymmetric && automorphisms > 1) return false;
    any_asymmetric_ = true;
    if (!strictly_balanced_(g)) return false;
    if (const auto limit = options_.max_shared_density) {
      const run_monitor unlimited;
      const auto shares = [&](const compact_graph& earlier) {
        return shared_subgraph_search(earlier, g, *limit, unlimited).run().has_value();
      };
      if (std::ranges::any_of(members_, shares)) return false;
      members_.push_back(g);
    }
    if (options_.one_per_base) used_bases_.insert(base_);
    return true;
  }

  construction recipe_;
  family_options options_;
  bool (*strictly_balanced_)(const compact_graph&);
  random_engine engine_;
  std::set<canonical_form> seen_;
  std::set<canonical_form> used_bases_;
  canonical_form base_;
  graph_list members_;
  graph_source bases_;
  graph_source variants_;
  std::size_t repeats_ = 0;
  std::size_t failures_ = 0;
  bool any_base_ = false;
  bool any_asymmetric_ = false;
};

}  // namespace swanmatch::detail
