#include <chrono>
#include <iostream>
#include <swanmatch/match.hpp>
#include <swanmatch/methods/distinguisher.hpp>

#include "support/arc_flags.hpp"
#include "support/command.hpp"
#include "support/running.hpp"
#include "support/summary.hpp"

namespace swanmatch::cli {
namespace {

struct test_command {
  static constexpr const char* name = "test";
  static constexpr const char* about = "Test whether two graphs are views of one network";
  static constexpr const char* example = "swanmatch test a.tsv b.tsv --json -";

  std::string json_path;
  std::string method = "auto";
  double level = 0.05;
  distinguisher_options counting;
  pair_flags files;
  run_flags running;

  void declare(arguments& args) {
    files.declare_graphs(args);
    args.add("--method", method,
             "One of these (default auto):\n"
             "  auto        The matcher's evidence, for any kind of graph\n"
             "  subgraphs   Signed counts of small trees, for Erdős–Rényi graphs only")
        .choices({"auto", "subgraphs"});
    args.add("--level", level, "The chance of a false alarm that the verdict accepts (default 0.05)").between(0, 1);
    args.json(json_path);
    running.declare(args);
    running.declare_time_limit(args);
    files.reading.declare(args);
    files.declare_arcs(args);
    args.heading("For --method subgraphs");
    args.add("--edge-probability", counting.edge_probability, "Of each graph (default: estimated)").between(0, 1);
    args.add("--retention", counting.retention, "The alternative to aim at (default: about 0.8)").between(0, 1);
    args.add("--tree-edges", counting.max_tree_edges, "Of the largest trees (default: up to 12, by the graphs' size)")
        .value_name("N")
        .between(2, max_signed_tree_edges);
    args.add("--simulations", counting.simulations,
             "Null graphs for each side (default: by the level). The least p-value is 1/(N+1)²")
        .value_name("N")
        .between(1, max_simulations);
  }

  void run(const arguments& args) {
    const bool by_counts = method == "subgraphs";
    if (by_counts) {
      args.refuse({"--directed", "--weighted"}, "does not go with --method subgraphs");
    } else {
      args.refuse({"--edge-probability", "--retention", "--tree-edges", "--simulations"}, "needs --method subgraphs");
    }
    summary inputs;
    const auto [a, b] = files.load(args, inputs, {!by_counts, !by_counts, !by_counts}, "--method subgraphs");
    summary found = by_counts ? by_subgraphs(a.graph, b.graph) : by_matching(a.graph, b.graph);
    found.set("used", property_names(a.graph.properties()));
    found.set("level", level).set("method", method).set("seed", running.seed).merge(inputs);
    found.publish(json_path, std::cout);
  }

 private:
  static summary verdict(double p_value, bool related, std::string_view null_hypothesis) {
    summary found;
    found.note(related ? "The graphs are related." : "No evidence was found that the graphs are related.");
    return found.set("p_value", p_value).set("related", related).set("null_hypothesis", null_hypothesis);
  }

  [[nodiscard]] summary by_matching(const compact_graph& a, const compact_graph& b) const {
    const auto start = std::chrono::steady_clock::now();
    const auto result = test_correlation(a, b, {.level = level, .seed = running.seed, .control = running.control()});
    summary found =
        verdict(result.p_value, result.related, "the graphs are independent, each with its own degrees and clustering");
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    const bool late = running.time_limit && elapsed.count() >= *running.time_limit;
    if (late || interrupted()) found.note("The search was cut short, and may have missed evidence.");
    return found;
  }

  summary by_subgraphs(const compact_graph& a, const compact_graph& b) {
    counting.level = level;
    counting.seed = running.seed;
    counting.control = running.control();
    const distinguisher_result result = distinguish(a, b, counting);
    summary found = verdict(result.p_value, result.related, result.null_hypothesis);
    if (!result.null_fits) {
      found.note(
          "This method cannot judge these graphs: the edges, degrees or triangles of one are not those of an "
          "Erdős–Rényi graph, so unrelated networks get small p-values too. Leave out --method for a test that "
          "allows for this.");
    }
    if (const auto pool = static_cast<double>(result.simulations + 1); pool * pool * level < 1)
      found.note("Too few simulations were run for any p-value to reach the level.");
    found.set("null_fits", result.null_fits).set("statistic", result.statistic).set("threshold", result.threshold);
    found.set("patterns", result.patterns).set("simulations", result.simulations);
    return found.set("stopped", to_string(result.stopped));
  }
};

const register_command<test_command> test_registration;

}  // namespace
}  // namespace swanmatch::cli
