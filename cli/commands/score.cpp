#include <iostream>

#include "support/arc_flags.hpp"
#include "support/command.hpp"
#include "support/scores.hpp"

namespace swanmatch::cli {
namespace {

struct score_command {
  static constexpr const char* name = "score";
  static constexpr const char* about = "Score any tool's matching of two graphs";
  static constexpr const char* example = "swanmatch score a.tsv b.tsv pairs.tsv --truth truth.tsv";

  std::string matching_path;
  std::string truth_path;
  std::string json_path;
  pair_flags files;

  void declare(arguments& args) {
    files.declare_graphs(args);
    args.input("MATCHING", matching_path, "Rows that start with a vertex of A and its partner in B").required();
    args.input("--truth", truth_path, "The true pairs, for accuracy and precision");
    args.json(json_path);
    files.reading.declare(args);
    files.declare_arcs(args);
  }

  void run(const arguments& args) const {
    summary found;
    const auto [a, b] = files.load(args, found);
    const matching map = load_result(matching_path, a, b, found);
    std::optional<matching> truth;
    if (!truth_path.empty()) truth = load_truth(truth_path, a, b, found, files.reading);
    add_scores(found, a.graph, b.graph, map, truth, property_names({.directed = a.graph.properties().directed}));
    found.publish(json_path, std::cout);
  }
};

const register_command<score_command> score_registration;

}  // namespace
}  // namespace swanmatch::cli
