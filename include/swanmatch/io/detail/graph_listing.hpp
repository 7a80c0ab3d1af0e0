#pragma once
/// \file
/// From the edges as files list them to a named_graph, in which the order of the lines leaves no trace.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <swanmatch/graph/detail/arc_list.hpp>
#include <swanmatch/io/detail/text.hpp>
#include <swanmatch/io/named_graph.hpp>
#include <tuple>
#include <vector>

namespace swanmatch::io::detail {

/// The layer of an edge that names none, among others that do.
inline constexpr std::string_view unnamed_layer = "(none)";

/// Sorts names by name_less, and gives the new number of each.
inline std::vector<vertex> sort_names(std::vector<std::string>& names) {
  // The rank and the first bytes settle most comparisons without touching the names.
  struct sort_key {
    std::uint64_t prefix;
    std::uint32_t rank;
    vertex old;
  };
  std::vector<sort_key> keys(names.size());
  for (vertex v = 0; v < names.size(); ++v) {
    const std::string& name = names[v];
    keys[v] = {.prefix = 0, .rank = is_numeral(name) ? static_cast<std::uint32_t>(name.size()) : unmatched, .old = v};
    for (std::size_t k = 0; k < 8; ++k) {
      keys[v].prefix = keys[v].prefix << 8U | (k < name.size() ? static_cast<unsigned char>(name[k]) : 0U);
    }
  }
  std::ranges::sort(keys, [&](const sort_key& x, const sort_key& y) {
    return std::tie(x.rank, x.prefix, names[x.old]) < std::tie(y.rank, y.prefix, names[y.old]);
  });
  std::vector<std::string> sorted(names.size());
  std::vector<vertex> renumbered(names.size());
  for (vertex v = 0; v < names.size(); ++v) {
    sorted[v] = std::move(names[keys[v].old]);
    renumbered[keys[v].old] = v;
  }
  names = std::move(sorted);
  return renumbered;
}

/// Edges in the order of their lines, with vertices and layers numbered as they first came.
struct graph_listing {
  std::string source{};  ///< For messages.
  std::vector<std::string> names{};
  swanmatch::detail::arc_list list{};
  std::vector<bool> undirected{};  ///< Which of the arcs are declared so. It may end early.
  bool directed = false;           ///< Whether the others have directions, without being asked for them.
  file_facts facts{};

  [[nodiscard]] named_graph finish(const read_options& options) && {
    require_properties(options.keep);
    const std::vector<vertex> renumbered = sort_names(names);
    for (arc& e : list.arcs) e = {renumbered[e.from], renumbered[e.to], e.weight, e.layer};
    list.size = names.size();
    sort_layers();
    const std::size_t listed = list.arcs.size();
    const auto choice = [](bool keep, bool ignore) { return keep || ignore ? std::optional(keep) : std::nullopt; };
    arc_choices choices{options.keep.directed || (directed && !options.ignore.directed),
                        choice(options.keep.weighted, options.ignore.weighted),
                        choice(options.keep.layered, options.ignore.layered)};
    if (!sums_fit()) {
      const std::string why = concat("the weights of a repeated edge add up past the limit of ", largest_weight);
      if (options.keep.weighted) fail(why);
      facts.notes.push_back("the weights are ignored: " + why);
      for (arc& e : list.arcs) e.weight = 1;
    }
    if (choices.directed == true) list_undirected_both_ways();
    named_graph result{.graph = list.build(choices), .names = std::move(names)};
    if (options.keep.weighted && listed > 0 && !facts.weighted && swanmatch::detail::has_equal_weights(result.graph)) {
      fail("weights were asked for, but the file has none");
    }
    facts.merged = listed - facts.loops - result.graph.num_edges();
    if (result.graph.properties().weighted && !facts.weighted && listed > 0) {
      facts.notes.emplace_back("an edge that is listed several times has that number as its weight");
    }
    if (result.names.empty()) facts.notes.emplace_back("the file has no vertices");
    result.facts = std::move(facts);
    return result;
  }

  static constexpr float largest_weight = std::numeric_limits<float>::max();

 private:
  [[noreturn]] void fail(std::string_view why) const { throw read_error(concat(source, ": ", why)); }

  void require_properties(arc_properties keep) const {
    if (list.arcs.empty()) return;
    if (keep.directed && facts.directed == false) {
      fail("directions were asked for, but the file declares its edges undirected");
    }
    if (keep.layered && list.layer_names.empty()) fail("layers were asked for, but the file has none");
  }

  /// A loop has no layer, so one that has only loops is left out.
  void sort_layers() {
    if (list.layer_names.empty()) return;
    std::vector<vertex> kept_as(list.layer_names.size(), unmatched);
    std::vector<std::string> kept;
    for (const arc& e : list.arcs) {
      if (e.from == e.to || kept_as[e.layer] != unmatched) continue;
      kept_as[e.layer] = static_cast<vertex>(kept.size());
      kept.push_back(std::move(list.layer_names[e.layer]));
    }
    const std::vector<vertex> renumbered = sort_names(kept);
    for (arc& e : list.arcs) e.layer = e.from == e.to ? 0 : renumbered[kept_as[e.layer]];
    facts.layers = list.layer_names = std::move(kept);
  }

  /// Whether the weights between any two vertices have a finite sum, in any order.
  [[nodiscard]] bool sums_fit() const {
    double total = 0;
    for (const arc& e : list.arcs) total += std::abs(e.weight);
    if (total <= largest_weight) return true;
    std::map<std::pair<vertex, vertex>, double> sums;
    return std::ranges::all_of(list.arcs, [&](const arc& e) {
      return e.from == e.to || (sums[std::minmax(e.from, e.to)] += std::abs(e.weight)) <= largest_weight;
    });
  }

  /// They are merged first, since one that the file lists both ways is not two.
  void list_undirected_both_ways() {
    if (undirected.empty()) return;
    undirected.resize(list.arcs.size());
    std::vector<arc> edges;
    std::vector<arc> arcs;
    for (std::size_t k = 0; k < list.arcs.size(); ++k) (undirected[k] ? edges : arcs).push_back(list.arcs[k]);
    swanmatch::detail::sort_arcs(list.size, edges);
    swanmatch::detail::append_directed(arcs, {list.size, edges, {.weighted = true, .layered = true}, list.layer_names});
    list.arcs = std::move(arcs);
  }
};

}  // namespace swanmatch::io::detail
