#include <iostream>
#include <swanmatch/io/write_table.hpp>

#include "support/command.hpp"
#include "support/method.hpp"
#include "support/running.hpp"
#include "support/scores.hpp"

namespace swanmatch::cli {
namespace {

struct match_command {
  static constexpr const char* name = "match";
  static constexpr const char* about = "Find which vertex of one graph is which of another";
  static constexpr const char* example = "swanmatch match a.tsv b.tsv -o pairs.tsv";

  std::string a_path, b_path, output_path, truth_path, json_path, seeds_path;
  std::string method_name = "auto";
  graph_flags reading;
  run_flags running;

  void declare(arguments& args) {
    args.input("A", a_path, "The first graph").required();
    args.input("B", b_path, "The second graph").required();
    args.output("-o,--output", output_path, "The pairs");
    args.output("--json", json_path, "The summary as JSON");
    args.input("--truth", truth_path, "The true pairs");
    args.input("--seeds", seeds_path, "Known pairs");
    args.add("--method", method_name, "The method");
    running.declare(args);
    running.declare_time_limit(args);
    for (auto& [method_key, entry] : method_table()) entry.declare(args);
  }

  void run(const arguments& args) const {
    if (!method_table().contains(method_name)) throw usage_error("there is no method " + method_name);
    summary found;
    const named_graph a = reading.load(a_path, found);
    const named_graph b = reading.load(b_path, found);
    std::optional<matching> truth;
    if (!truth_path.empty()) truth = load_truth(truth_path, a, b, found);
    match_options options{.seed = running.seed, .control = running.control()};
    if (!seeds_path.empty()) options.seeds = load_seeds(seeds_path, a, b).pairs();
    const match_result result = method_table().at(method_name).run({a, b, options, args}, found);
    add_scores(found, a.graph, b.graph, result.map, truth);
    found.set("stopped", to_string(result.stopped));
    if (!output_path.empty() || json_path != "-") save_pairs(output_path.empty() ? "-" : output_path, a, b, result.map);
    found.publish(json_path, std::cerr);
  }
};

const register_command<match_command> match_registration;

}  // namespace
}  // namespace swanmatch::cli
