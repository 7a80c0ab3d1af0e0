#include <cstdint>
#include <iostream>
#include <optional>
#include <swanmatch/models/adversary_rules.hpp>

#include "support/arc_flags.hpp"
#include "support/command.hpp"

namespace swanmatch::cli {
namespace {

struct corrupt_command {
  static constexpr const char* name = "corrupt";
  static constexpr const char* about = "Let an adversary rewire some vertices of one graph or two";
  static constexpr const char* example =
      "swanmatch corrupt a.tsv b.tsv --fraction 0.2 --out-a bad.tsv --corrupt-a vertices.tsv";

  /// The files of one graph.
  struct side {
    std::string input;
    std::string output;
    std::string vertices;
  };

  side first;
  side second;
  std::string truth_path;
  std::string clean_path;
  std::string json_path;
  std::string rule = "weak";
  double fraction = 0;
  std::optional<double> first_share;
  std::optional<double> edge_probability;
  std::uint64_t seed = 0;
  graph_flags reading;

  void declare(arguments& args) {
    args.input("A", first.input, "The first graph").required();
    args.input("B", second.input, "The second graph, if there is one");
    args.add("--fraction", fraction, "The share of the vertices that become corrupt").between(0, 1).required();
    args.add("--first-share", first_share, "The part of them that is in A (default 1, or 0.5 for decoy)").between(0, 1);
    args.add("--rule", rule,
             "weak: random vertices get random edges (default); shuffle: they swap identities; decoy: they form "
             "bicliques that align better than the truth; hub: the highest degrees get random edges; clone: "
             "they copy other vertices; clique: they join one another")
        .choices({"weak", "shuffle", "decoy", "hub", "clone", "clique"});
    args.add("--edge-probability", edge_probability, "Of the edges that weak and hub draw (default: the graph's own)")
        .between(0, 1);
    args.input("--truth", truth_path, "The true pairs, which decoy uses and --clean-truth needs");
    args.seed(seed);
    args.heading("Output");
    args.output("--out-a", first.output, "Write A after the attack").check(unwritable_graph_format);
    args.output("--out-b", second.output, "Write B after the attack").check(unwritable_graph_format);
    args.output("--corrupt-a", first.vertices, "Write the corrupt vertices of A");
    args.output("--corrupt-b", second.vertices, "Write the corrupt vertices of B");
    args.output("--clean-truth", clean_path, "Write the true pairs that are neither corrupt nor cloned");
    args.json(json_path);
    reading.declare(args);
    declare_arc_flags(args, reading.options);
  }

  [[nodiscard]] double share() const { return first_share.value_or(rule == "decoy" ? 0.5 : 1); }

  void check(const arguments& args) const {
    check_arc_flags(args);
    if (second.input.empty()) args.refuse({"--out-b", "--corrupt-b", "--truth"}, "needs a second graph");
    if (second.input.empty() && share() < 1) throw usage_error("a first share below 1 needs a second graph");
    if (share() > 0 && first.output.empty()) throw usage_error("A will change, so --out-a FILE is needed");
    if (share() < 1 && second.output.empty()) throw usage_error("B will change, so --out-b FILE is needed");
    if (truth_path.empty()) args.refuse({"--clean-truth"}, "needs --truth FILE");
    if (rule != "weak" && rule != "hub") args.refuse({"--edge-probability"}, "does not go with --rule " + rule);
  }

  [[nodiscard]] corrupted_pair<> attack(const compact_graph& a, const compact_graph& b,
                                        const std::optional<matching>& truth) const {
    const corruption_options budget{.corrupt_fraction = fraction, .first_share = share(), .seed = seed};
    if (rule == "shuffle") return corrupt(a, b, budget, shuffle_adversary{});
    if (rule == "decoy") return corrupt(a, b, budget, decoy_adversary{truth});
    if (rule == "hub") return corrupt(a, b, budget, hub_adversary{edge_probability});
    if (rule == "clone") return corrupt(a, b, budget, clone_adversary{});
    if (rule == "clique") return corrupt(a, b, budget, clique_adversary{});
    return corrupt(a, b, budget, weak_adversary{edge_probability});
  }

  static summary save(const side& paths, const named_graph& before, const compact_graph& after,
                      const std::vector<vertex>& taken) {
    if (!paths.output.empty()) save_graph(paths.output, {.graph = after, .names = before.names});
    if (!paths.vertices.empty()) save_vertices(paths.vertices, before, taken);
    summary found;
    found.set("vertices", after.num_vertices()).set("corrupt", taken.size());
    return found.set("edges_before", before.graph.num_edges()).set("edges", after.num_edges());
  }

  void run(const arguments& args) const {
    check(args);
    summary found;
    const named_graph a = reading.load(first.input, found);
    const named_graph b = second.input.empty() ? named_graph{} : reading.load(second.input, found);
    std::optional<matching> truth;
    if (!truth_path.empty()) truth = load_truth(truth_path, a, b, found, reading);
    const auto result = attack(a.graph, b.graph, truth);
    found.set("rule", rule).set("first", save(first, a, result.first, result.first_corrupt));
    if (!second.input.empty()) found.set("second", save(second, b, result.second, result.second_corrupt));
    if (truth) {
      const matching clean = result.untargeted_pairs(*truth);
      if (!clean_path.empty()) save_pairs(clean_path, a, b, clean);
      found.set("clean_pairs", clean.size());
    }
    found.publish(json_path, std::cerr);
  }
};

const register_command<corrupt_command> corrupt_registration;

}  // namespace
}  // namespace swanmatch::cli
