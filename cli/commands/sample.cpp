#include <cmath>
#include <iostream>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/models/noise.hpp>
#include <swanmatch/models/seeds.hpp>

#include "support/arc_flags.hpp"
#include "support/command.hpp"
#include "support/running.hpp"

namespace swanmatch::cli {
namespace {

struct sample_command {
  static constexpr const char* name = "sample";
  static constexpr const char* about = "Write a random pair of graphs, or a noisy copy of a graph, and the true pairs";
  static constexpr const char* example =
      "swanmatch sample a.tsv b.tsv --truth truth.tsv --vertices 2000 --degree 10 --retention 0.9";

  std::string a_path;
  std::string b_path;
  std::string truth_path;
  std::string seeds_path;
  std::string source_path;
  std::string json_path;
  std::size_t vertices = 1000;
  double degree = 10;
  double edge_probability = 0;
  double retention = 0.9;
  bool independent = false;
  arc_model arcs;
  noise_options noise;
  double seed_share = 0.01;
  double wrong_share = 0;
  graph_flags reading;
  run_flags running;

  void declare(arguments& args) {
    args.output("A", a_path, "Where to write the first graph").required().check(unwritable_graph_format);
    args.output("B", b_path, "Where to write the second graph, whose vertices are numbered at random")
        .required()
        .check(unwritable_graph_format);
    args.output("--truth", truth_path, "Write the true pairs");
    args.json(json_path);
    running.declare(args);
    args.heading("Erdős–Rényi pair");
    args.add("-n,--vertices", vertices, "The vertices of each graph (default 1000)");
    args.add("--degree", degree, "The mean degree of each graph (default 10)");
    args.add("--edge-probability", edge_probability, "The parent's edge probability, instead of --degree")
        .between(0, 1);
    args.add("--retention", retention, "The chance that a graph keeps an edge of the parent (default 0.9)")
        .between(0, 1);
    args.flag("--null", independent, "Make the two graphs independent");
    args.add("--weight-correlation", arcs.weight_correlation,
             "Draw normal weights, with this correlation between an edge and its copy")
        .between(-1, 1);
    args.add("--reversal", arcs.reversal, "With --directed, the chance that the copy of an arc is turned round")
        .between(0, 1);
    args.add("--layers", arcs.layers, "Put each edge in one of so many layers").value_name("N").between(1, 1e6);
    args.add("--layer-noise", arcs.layer_noise, "The chance that the layer of a copy is drawn afresh").between(0, 1);
    args.flag("--rename-layers", arcs.rename_layers, "Give the layers of B other names, in random order");
    args.heading("Noisy copy");
    args.input("--from", source_path, "A is this graph, and B its copy");
    args.add("--drop", noise.drop, "The share of the edges that the copy loses (default 0)").between(0, 1);
    args.add("--add", noise.add, "New edges in the copy, as a share of the original's (default 0)");
    reading.declare(args);
    declare_arc_flags(args, reading.options);
    args.heading("Seeds");
    args.output("--seeds", seeds_path, "Write some known pairs");
    args.add("--seed-share", seed_share, "The share of the vertices that are seeds (default 0.01)").between(0, 1);
    args.add("--wrong-seeds", wrong_share, "The share of the seeds that are wrong (default 0)").between(0, 1);
  }

  void check(const arguments& args) const {
    check_arc_flags(args);
    if (source_path.empty()) {
      args.refuse({"--drop", "--add", "--undirected", "--unweighted", "--no-layers"}, "needs --from GRAPH");
      if (!arcs.weight_correlation) args.refuse({"--weighted"}, "needs --weight-correlation X, or --from GRAPH");
      args.refuse({"--format"}, "says how to read --from GRAPH; the suffixes of A and B choose what is written");
    } else {
      args.refuse({"--vertices", "--degree", "--edge-probability", "--retention", "--null", "--weight-correlation",
                   "--reversal", "--layers"},
                  "does not go with --from");
    }
    if (args.given("--degree")) args.refuse({"--edge-probability"}, "does not go with --degree");
    if (!args.given("--directed")) args.refuse({"--reversal"}, "needs --directed");
    if (arcs.layers == 0) args.refuse({"--layer-noise", "--rename-layers"}, "needs --layers N");
    if (independent) args.refuse({"--seeds"}, "does not go with --null: independent graphs have no true pairs");
    if (seeds_path.empty()) args.refuse({"--seed-share", "--wrong-seeds"}, "needs --seeds FILE");
  }

  [[nodiscard]] graph_pair<> draw_random(const arguments& args) const {
    auto model = args.given("--edge-probability") ? correlated_er{vertices, edge_probability, retention}
                                                  : correlated_er::with_mean_degree(vertices, degree, retention);
    model.arcs = arcs;
    model.arcs.directed = reading.options.keep.directed;
    return independent ? sample_null(model, running.seed) : sample_correlated(model, running.seed);
  }

  [[nodiscard]] graph_pair<> draw_copy(const compact_graph& g) const {
    return noisy_copy(g, {.drop = noise.drop, .add = noise.add, .seed = running.seed});
  }

  [[nodiscard]] matching draw_seeds(const graph_pair<>& pair) const {
    const double count = std::round(seed_share * static_cast<double>(pair.truth.size()));
    const double wrong = std::round(wrong_share * count);
    return sample_seeds(pair.first, pair.second, pair.truth,
                        {.right = static_cast<std::size_t>(count - wrong),
                         .wrong = static_cast<std::size_t>(wrong),
                         .seed = running.seed});
  }

  void run(const arguments& args) const {
    check(args);
    summary found;
    named_graph a = source_path.empty() ? named_graph{} : reading.load(source_path, found);
    auto pair = source_path.empty() ? draw_random(args) : draw_copy(a.graph);
    const matching seeds = seeds_path.empty() ? matching{} : draw_seeds(pair);
    if (source_path.empty()) a = named_graph::numbered(std::move(pair.first));
    const auto b = named_graph::numbered(std::move(pair.second));
    save_graph(a_path, a);
    save_graph(b_path, b);
    if (!truth_path.empty()) save_pairs(truth_path, a, b, pair.truth);
    if (!seeds_path.empty()) save_pairs(seeds_path, a, b, seeds);
    found.set("vertices", a.graph.num_vertices())
        .set("edges_a", a.graph.num_edges())
        .set("edges_b", b.graph.num_edges());
    found.set("true_pairs", pair.truth.size()).set("seeds", seeds.size()).set("seed", running.seed);
    found.publish(json_path, std::cerr);
  }
};

const register_command<sample_command> sample_registration;

}  // namespace
}  // namespace swanmatch::cli
