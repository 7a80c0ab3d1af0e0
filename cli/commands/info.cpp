#include <iostream>

#include "support/command.hpp"
#include "support/files.hpp"
#include "support/summary.hpp"

namespace swanmatch::cli {
namespace {

struct info_command {
  static constexpr const char* name = "info";
  static constexpr const char* about = "Say what a graph file holds, and how it was read";
  static constexpr const char* example = "swanmatch info network.csv --json -";

  std::string path;
  std::string json_path;
  graph_flags reading;

  void declare(arguments& args) {
    args.input("FILE", path, "A graph, or - for standard input").required();
    args.json(json_path);
    reading.declare(args);
  }

  void run(const arguments& /*args*/) const {
    const named_graph g = reading.read(path);
    std::size_t isolated = 0;
    for (vertex v = 0; v < g.graph.num_vertices(); ++v) isolated += g.graph.degree(v) == 0 ? 1 : 0;
    summary found;
    found.set("vertices", g.graph.num_vertices()).set("edges", g.graph.num_edges());
    found.set("format", to_string(g.facts.format)).set("directed", g.facts.directed.value_or(false));
    found.set("weighted", g.facts.weighted || g.graph.properties().weighted);
    found.set("layers", g.facts.layers.size()).set("layer_names", g.facts.layers).set("isolated", isolated);
    found.set("loops", g.facts.loops).set("merged", g.facts.merged);
    for (const std::string& note : g.facts.notes) found.note(note);
    found.publish(json_path, std::cout);
  }
};

const register_command<info_command> info_registration;

}  // namespace
}  // namespace swanmatch::cli
