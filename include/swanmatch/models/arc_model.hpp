#pragma once
/// \file
/// Random directions, weights and layers for the edges of a sample.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// What the edges of a correlated pair carry. It does not change which edges a seed gives.
struct arc_model {
  /// If given, weights are standard normal, and those of an edge and its copy have this correlation, from -1 to 1.
  std::optional<double> weight_correlation{};
  bool directed = false;       ///< Each edge is an arc in a random direction, so a complete graph is a tournament.
  double reversal = 0;         ///< The chance that the copy of an arc is turned round.
  std::uint32_t layers = 0;    ///< Each edge lies in one of so many, uniformly at random. 0 for none.
  double layer_noise = 0;      ///< The chance that the layer of a copy is drawn afresh.
  bool rename_layers = false;  ///< The second graph numbers its layers at random, and calls them b0, b1, ...

  [[nodiscard]] arc_properties properties() const { return {directed, weight_correlation.has_value(), layers > 0}; }
};

namespace detail {

/// Two independent standard normals with the same bits on every platform, by Marsaglia's polar method.
inline std::array<double, 2> two_normals(random_engine& engine) {
  for (;;) {
    const double x = std::fma(2, uniform_unit(engine), -1);
    const double y = std::fma(2, uniform_unit(engine), -1);
    const double square = std::fma(x, x, y * y);
    if (square >= 1 || square == 0) continue;
    const double scale = std::sqrt(-2 * portable_log(square) / square);
    return {x * scale, y * scale};
  }
}

/// Draws from an arc_model, on a stream of its own.
class arc_sampler {
 public:
  static constexpr std::uint32_t most_layers = 1U << 24U;

  arc_sampler(const arc_model& model, std::uint64_t seed) : model_(model), engine_(make_engine(seed, stream)) {
    const double correlation = model.weight_correlation.value_or(0);
    require(std::abs(correlation) <= 1, "the correlation of the weights must lie between -1 and 1, not ", correlation);
    require_probability("the chance of a reversal", model.reversal);
    require_probability("the noise of the layers", model.layer_noise);
    require(model.layers <= most_layers, "a sample has at most ", most_layers, " layers, not ", model.layers);
    layer_image_ = model.rename_layers ? random_permutation(model.layers, engine_) : identity_permutation(model.layers);
  }

  /// An edge of the parent as the first graph and the second would have it.
  std::array<arc, 2> draw(edge e) {
    if (model_.directed && happens(0.5)) std::swap(e.u, e.v);
    arc first{e.u, e.v};
    arc second = model_.directed && happens(model_.reversal) ? arc{e.v, e.u} : first;
    if (const auto correlation = model_.weight_correlation) {
      const auto [x, noise] = two_normals(engine_);
      const double spread = std::sqrt(std::fma(-*correlation, *correlation, 1));
      first.weight = static_cast<float>(x);
      second.weight = static_cast<float>(std::fma(*correlation, x, spread * noise));
    }
    if (model_.layers > 0) {
      first.layer = any_layer();
      second.layer = layer_image_[happens(model_.layer_noise) ? any_layer() : first.layer];
    }
    return {first, second};
  }

  /// The first graph or the `second`, from its arcs.
  [[nodiscard]] compact_graph build(std::size_t size, const std::vector<arc>& arcs, bool second) const {
    std::vector<std::string> names(model_.layers, second && model_.rename_layers ? "b" : "");
    for (std::size_t k = 0; k < names.size(); ++k) names[k] += std::to_string(k);
    return {size, arcs, model_.properties(), std::move(names)};
  }

 private:
  static constexpr std::uint64_t stream = 0xA4C;

  bool happens(double chance) { return uniform_unit(engine_) < chance; }
  std::uint32_t any_layer() { return static_cast<std::uint32_t>(uniform_below(engine_, model_.layers)); }

  arc_model model_;
  random_engine engine_;
  std::vector<vertex> layer_image_;
};

}  // namespace detail
}  // namespace swanmatch
