#pragma once
/// \file
/// Arcs between the two graphs. With them the graphs are the halves of one, and the true matching, taken both ways, is
/// an approximate symmetry of it (Pedigo, Winding, Priebe and Vogelstein 2023). So the whole is matched to itself with
/// its halves exchanged, and every stage reads those arcs as it reads any others.

#include <algorithm>
#include <limits>
#include <map>
#include <string>
#include <swanmatch/detail/evidence/problem.hpp>
#include <swanmatch/match_result.hpp>
#include <vector>

namespace swanmatch::detail {

/// The vertices of the second graph follow those of the first.
class joined_halves {
 public:
  /// \throws std::invalid_argument if an option does not fit the graphs.
  joined_halves(const compact_graph& a, const compact_graph& b, const match_options& options)
      : sizes_{a.num_vertices(), b.num_vertices()}, used_(properties_in_use(a, b, options)), options_(options) {
    std::vector<arc> arcs;
    append(arcs, a.arcs(), a.layer_names(), {0, 0});
    append(arcs, b.arcs(), b.layer_names(), {1, 1});
    const arcs_between& between = options.between;
    const auto& names = between.layer_names.empty() ? a.layer_names() : between.layer_names;
    append(arcs, between.first_to_second, names, {0, 1});
    append(arcs, between.second_to_first, names, {1, 0});
    std::vector<std::string> layers(layers_.size());
    for (const auto& [name, number] : layers_) layers[number] = name;
    whole_ = {sizes_[0] + sizes_[1], arcs, used_, std::move(layers)};
    own_layers_ = {a.layer_names(), b.layer_names()};
    mirror_options();
  }

  [[nodiscard]] const compact_graph& whole() const { return whole_; }
  [[nodiscard]] const match_options& options() const { return options_; }

  /// The result for the two graphs, from that for the whole.
  [[nodiscard]] match_result split(match_result result) const {
    const auto half = static_cast<vertex>(sizes_[0]);
    matching map(sizes_[0], sizes_[1]);
    for (const auto [u, v] : result.map.pairs()) {
      if (u < half) map.add(u, v - half);
    }
    result.map = std::move(map);
    result.confidence.resize(half);
    result.first_suspicion.resize(half);
    result.second_suspicion.erase(result.second_suspicion.begin(), result.second_suspicion.begin() + half);
    std::erase_if(result.candidates, [&](const scored_pair& pair) { return pair.a >= half || pair.b < half; });
    for (scored_pair& pair : result.candidates) pair.b -= half;
    std::vector<scored_pair> layers;
    for (const auto& [j, k, share] : result.layers) {
      const auto first = std::ranges::find(own_layers_[0], whole_.layer_names()[j]);
      const auto second = std::ranges::find(own_layers_[1], whole_.layer_names()[k]);
      if (first != own_layers_[0].end() && second != own_layers_[1].end()) {
        layers.push_back({static_cast<vertex>(first - own_layers_[0].begin()),
                          static_cast<vertex>(second - own_layers_[1].begin()), share});
      }
    }
    sort_by_pair(layers);
    result.layers = std::move(layers);
    return result;
  }

 private:
  /// \param sides of the tails and of the heads.
  void append(std::vector<arc>& arcs, std::span<const arc> more, const std::vector<std::string>& names,
              both<std::size_t> sides) {
    std::vector<std::uint32_t> numbers;
    numbers.reserve(names.size());
    for (const std::string& name : names) numbers.push_back(layers_.try_emplace(name, layers_.size()).first->second);
    for (const auto [from, to, weight, layer] : more) {
      require(from < sizes_[sides[0]] && to < sizes_[sides[1]], "arc (", from, ", ", to,
              ") does not lead from a graph of ", sizes_[sides[0]], " vertices to one of ", sizes_[sides[1]]);
      require(!used_.layered || layer < numbers.size(), "an arc between the graphs is in layer ", layer, " of ",
              numbers.size());
      arcs.push_back({place(sides[0], from), place(sides[1], to), weight, used_.layered ? numbers[layer] : 0});
    }
  }

  [[nodiscard]] vertex place(std::size_t side, vertex v) const {
    return side == 0 ? v : v + static_cast<vertex>(sizes_[0]);
  }

  template <class Pair>
  void mirror(std::vector<Pair>& pairs) const {
    for (std::size_t k = 0, count = pairs.size(); k < count; ++k) {
      require_scored_pair({pairs[k].a, pairs[k].b}, sizes_[0], sizes_[1]);
      pairs[k].b = place(1, pairs[k].b);
      pairs.push_back(pairs[k]);
      std::swap(pairs.back().a, pairs.back().b);
    }
  }

  void mirror_options() {
    options_.between = {};
    mirror(options_.seeds);
    mirror(options_.start);
    mirror(options_.prior);
    vertex_labels& labels = options_.labels;
    require(labels.first.size() + labels.second.size() == 0 ||
                both<std::size_t>{labels.first.size(), labels.second.size()} == sizes_,
            labels.first.size(), " and ", labels.second.size(), " labels do not fit graphs of ", sizes_[0], " and ",
            sizes_[1], " vertices");
    labels.first.insert(labels.first.end(), labels.second.begin(), labels.second.end());
    labels.second = labels.first;
    if (has_features(options_.features))
      options_.features.first = options_.features.second = stacked(options_.features);
  }

  /// A column that only one half has is a gap in the other.
  [[nodiscard]] feature_table stacked(const vertex_features& features) const {
    const auto& [first, second] = features;
    require_features(first, sizes_[0]);
    require_features(second, sizes_[1]);
    const matching same = same_columns(first, second);
    feature_table table{.columns = first.columns + second.columns - same.size()};
    table.values.assign((sizes_[0] + sizes_[1]) * table.columns, std::numeric_limits<float>::quiet_NaN());
    for (std::size_t k = 0; k < first.values.size(); ++k)
      table.values[k / first.columns * table.columns + k % first.columns] = first.values[k];
    for (std::size_t k = 0, spare = first.columns; k < second.columns; ++k) {
      const std::size_t column = same.preimage(k) == unmatched ? spare++ : same.preimage(k);
      for (std::size_t v = 0; v < sizes_[1]; ++v)
        table.values[(sizes_[0] + v) * table.columns + column] = second.values[v * second.columns + k];
    }
    return table;
  }

  both<std::size_t> sizes_;
  arc_properties used_;
  match_options options_;
  std::map<std::string, std::uint32_t> layers_;
  both<std::vector<std::string>> own_layers_;
  compact_graph whole_;
};

}  // namespace swanmatch::detail
