#pragma once
/// \file
/// A finished match, as its outputs see it.

#include <cmath>
#include <limits>
#include <numeric>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/io/named_graph.hpp>
#include <swanmatch/match_result.hpp>

namespace swanmatch::cli {

/// A vertex that more likely than not has no sound partner.
struct suspect {
  const char* graph;  ///< "a" or "b".
  std::string_view name;
  double suspicion;  ///< NaN from a method that gives none.
};

/// A layer of the first graph, that of the second to which it corresponds, and the share of its arcs that agree.
struct layer_pair {
  std::string_view a;
  std::string_view b;
  double share;
};

struct outcome {
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  const io::named_graph& a;
  const io::named_graph& b;
  const match_result& result;
  bool has_verdict;   ///< The method is one of swanmatch::match, and so also has a confidence and rates.
  bool has_suspects;  ///< The method detects them. If it gives no suspicion, they are its unmatched vertices.

  [[nodiscard]] bool has_confidence() const { return has_verdict || !result.confidence.empty(); }

  /// The score is the confidence.
  [[nodiscard]] std::vector<scored_pair> pairs() const {
    std::vector<scored_pair> list;
    for (const auto [u, v] : result.map.pairs()) {
      list.push_back({u, v, has_confidence() ? result.confidence.at(u) : unknown});
    }
    return list;
  }

  [[nodiscard]] std::optional<double> mean_confidence() const {
    if (!has_confidence()) return std::nullopt;
    const double sum = std::accumulate(result.confidence.begin(), result.confidence.end(), 0.0);
    return sum / static_cast<double>(std::max<std::size_t>(result.map.size(), 1));
  }

  [[nodiscard]] std::vector<suspect> suspects() const {
    std::vector<suspect> list;
    const auto add = [&](const char* graph, const io::named_graph& g, std::span<const vertex> partners,
                         const std::vector<double>& suspicion) {
      for (vertex v = 0; v < partners.size(); ++v) {
        if (suspicion.empty() ? partners[v] == unmatched : suspicion.at(v) > 0.5) {
          list.push_back({graph, g.name(v), suspicion.empty() ? unknown : suspicion[v]});
        }
      }
    };
    add("a", a, result.map.partners(), result.first_suspicion);
    add("b", b, result.map.preimages(), result.second_suspicion);
    return list;
  }

  [[nodiscard]] std::vector<layer_pair> layers() const {
    std::vector<layer_pair> list;
    list.reserve(result.layers.size());
    for (const auto [first, second, share] : result.layers) {
      list.push_back({a.graph.layer_names().at(first), b.graph.layer_names().at(second), share});
    }
    return list;
  }

  /// The verdict, and why the work stopped if that was early, in plain words.
  [[nodiscard]] std::vector<std::string> sentences() const {
    std::vector<std::string> said;
    if (result.stopped == stop_reason::cancelled) {
      said.emplace_back("The match was interrupted. These are the best pairs so far.");
    }
    if (result.stopped == stop_reason::time_limit) {
      said.emplace_back("The time limit was reached. These are the best pairs so far.");
    }
    if (result.stopped == stop_reason::memory_limit) {
      said.emplace_back("The memory limit cut the search short. A larger --memory may find what this run did not.");
    }
    if (has_verdict && result.verdict.related) {
      const auto expected = std::llround(mean_confidence().value_or(0) * static_cast<double>(result.map.size()));
      said.push_back("The graphs are related. About " + std::to_string(expected) + " of the " +
                     std::to_string(result.map.size()) + " pairs should be right.");
    } else if (has_verdict && result.stopped == stop_reason::converged) {
      said.emplace_back(
          "The graphs are the same but for their names. They are too small or too plain to rule out chance.");
    } else if (has_verdict) {
      said.emplace_back(
          "No correspondence was found. Unrelated graphs could agree this well, so do not rely on the pairs.");
    } else if (result.stopped == stop_reason::no_signal) {
      said.emplace_back("No correspondence was found. The method had nothing to build on.");
    } else {
      said.emplace_back("This method does not test whether the graphs are related.");
    }
    return said;
  }
};

}  // namespace swanmatch::cli
