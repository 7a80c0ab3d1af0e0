#include <algorithm>
#include <filesystem>
#include <iostream>
#include <swanmatch/models/adversary_rules.hpp>

#include "support/arc_flags.hpp"
#include "support/command.hpp"

namespace swanmatch::cli {
namespace {

struct sanitize_command {
  static constexpr const char* name = "sanitize";
  static constexpr const char* about =
      "Swap the identities of some vertices, so that any one match can be denied. It does not make a graph anonymous";
  static constexpr const char* example = "swanmatch sanitize people.tsv public.tsv --fraction 0.2";

  std::string input_path;
  std::string output_path;
  std::string moves_path;
  std::string json_path;
  sanitize_options options;
  graph_flags reading;

  void declare(arguments& args) {
    args.input("IN", input_path, "The graph").required();
    args.output("OUT", output_path, "Where to write the shuffled graph, under the same names")
        .required()
        .check(unwritable_graph_format);
    args.add("--fraction", options.fraction, "The share of the vertices that swap (default 0.1)").between(0, 1);
    args.add("--seed", options.seed, "Whoever guesses this can undo the shuffle (default: random, and not kept)")
        .value_name("N");
    args.output("--moves", moves_path, "Write each vertex and the one that now has its edges. Keep this secret");
    args.json(json_path);
    reading.declare(args);
    declare_arc_flags(args, reading.options);
  }

  void run(const arguments& args) const {
    check_arc_flags(args);
    const named_graph g = reading.read(input_path);
    const auto result = sanitize(g.graph, options);
    const auto owner_only = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
    if (!moves_path.empty()) save_pairs(moves_path, g, g, result.moved_to, owner_only);
    save_graph(output_path, {.graph = result.published, .names = g.names});
    summary found;
    for (const std::string& note : g.facts.notes) found.note(note);
    if (std::ranges::all_of(result.shuffled, [&](vertex v) { return result.moved_to[v] == v; })) {
      found.note("No vertex moved, so the graph is written as it was. Raise --fraction.");
    }
    found.note("The graph is not anonymous: the names stay, and every vertex that did not move keeps its place.");
    found.set("vertices", g.graph.num_vertices()).set("shuffled", result.shuffled.size());
    found.publish(json_path, std::cerr);
  }
};

const register_command<sanitize_command> sanitize_registration;

}  // namespace
}  // namespace swanmatch::cli
