#pragma once
/// \file
/// What `match` can be told.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <swanmatch/graph/types.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch {

/// The methods of `match`.
enum class match_method : std::uint8_t {
  automatic,   ///< Each of the others, the cheapest first.
  profiles,    ///< Degree profiles, then refinement. Enough on low noise.
  lazy,        ///< Belief propagation on the likely pairs. Linear in the graphs.
  dense,       ///< Message passing on n × n matrices, for large degrees.
  edge_pairs,  ///< Belief propagation on all pairs of edges.
  mean_field,  ///< Its cheap limit on n × n matrices, for hubs, clusters or weights.
};

/// The method's name on the command line.
constexpr std::string_view to_string(match_method method) {
  switch (method) {
    case match_method::profiles: return "profiles";
    case match_method::lazy: return "lazy";
    case match_method::dense: return "dense";
    case match_method::edge_pairs: return "edge-pairs";
    case match_method::mean_field: return "mean-field";
    case match_method::automatic: break;
  }
  return "auto";
}

/// What makes one matching better than another.
enum class match_objective : std::uint8_t {
  likelihood,  ///< More pairs right, for two views of one network.
  ec,          ///< Greater edge correctness.
  s3,          ///< A greater symmetric substructure score.
};

/// The label of a vertex whose label is not known.
inline constexpr std::uint32_t no_label = unmatched;

/// A class for each vertex, such as a cell type. Both lists are empty, or each covers its graph.
struct vertex_labels {
  std::vector<std::uint32_t> first{};
  std::vector<std::uint32_t> second{};
  bool must_agree = false;  ///< Otherwise they tend to agree, and how strongly is learned.
};

/// A row of numbers for each vertex of one graph.
struct feature_table {
  std::size_t columns = 0;
  std::vector<float> values{};       ///< Row by row. NaN is a gap.
  std::vector<std::string> names{};  ///< Of the columns, or none. Without names, equally many are taken to correspond.
};

/// Measurements of the vertices. How those of partners go together is learned, so the columns may differ.
struct vertex_features {
  feature_table first{};
  feature_table second{};
};

/// Arcs from one graph to the other, as between the halves of a brain. An arc from u to the partner of v is expected
/// together with one from the partner of u to v.
struct arcs_between {
  std::vector<arc> first_to_second{};
  std::vector<arc> second_to_first{};
  std::vector<std::string> layer_names{};  ///< Of these arcs. Without names, their layers are the first graph's.
};

/// The options of `match`. None is needed. Vertices are positions: see vertex_index.
struct match_options {
  match_method method = match_method::automatic;
  match_objective objective = match_objective::likelihood;
  std::vector<vertex_pair> seeds{};  ///< Known pairs, in any order.
  double seed_error = 0;             ///< The share of the seeds that may be wrong. At 0 they all hold.
  std::vector<scored_pair> prior{};  ///< Similarities in any units. What a score means is learned.
  vertex_labels labels{};
  vertex_features features{};
  arcs_between between{};
  std::vector<vertex_pair> start{};  ///< A guess, kept unless something better is found.
  /// Whether to use the directions. By default they are used if both graphs have them; `true` demands them.
  std::optional<bool> directed{};
  std::optional<bool> weighted{};             ///< The same for the weights.
  std::optional<bool> layered{};              ///< The same for the layers.
  double min_confidence = 0;                  ///< Pairs below this stay unmatched.
  std::size_t candidates = 0;                 ///< How many of each vertex's likeliest partners to list.
  double level = 0.05;                        ///< The chance of a false alarm that the verdict accepts.
  std::optional<std::size_t> memory_limit{};  ///< Bytes of working memory; by default half the machine's.
  std::uint64_t seed = 0;                     ///< Breaks ties. One seed gives one result at any thread count.
  run_control control{};
};

}  // namespace swanmatch
