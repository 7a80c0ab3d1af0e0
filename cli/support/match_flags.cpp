#include "support/match_flags.hpp"

#include <map>

namespace swanmatch::cli {
namespace {

/// Numbers the labels of both graphs alike, in the order of their text.
vertex_labels numbered_labels(const std::vector<std::string>& first, const std::vector<std::string>& second) {
  std::map<std::string_view, std::uint32_t> numbers;
  for (const auto* labels : {&first, &second}) {
    for (const std::string& label : *labels) numbers.emplace(label, 0);
  }
  std::uint32_t next = 0;
  for (auto& [label, number] : numbers) number = label.empty() ? no_label : next++;
  vertex_labels result;
  for (const std::string& label : first) result.first.push_back(numbers.at(label));
  for (const std::string& label : second) result.second.push_back(numbers.at(label));
  return result;
}

}  // namespace

void match_flags::declare(arguments& args) {
  args.heading("What you know");
  args.input("--seeds", seeds_path, "Known pairs, two names a line");
  args.add("--seed-error", options.seed_error, "The share of the seeds that may be wrong (default 0)").between(0, 1);
  args.input("--prior", prior_path, "Rows 'a b score' in any units, such as sequence similarity");
  args.input("--labels-a", first_labels_path, "Rows 'vertex label' for A. Partners tend to share their label");
  args.input("--labels-b", second_labels_path, "The same for B");
  args.flag("--labels-must-agree", options.labels.must_agree, "Partners always share their label");
  args.input("--start", start_path, "A guess, kept unless something better is found");
  args.input("--features-a", evidence.features_a, "Rows of a vertex of A and numbers. What they mean is learned");
  args.input("--features-b", evidence.features_b, "The same for B, whose columns may differ");
  args.input("--ab", evidence.ab, "Arcs from vertices of A to vertices of B, as between the halves of a brain");
  args.input("--ba", evidence.ba, "The arcs from B to A. Undirected graphs need only one of the two");
  args.heading("What you want");
  args.add("--objective", objective, "likelihood (default: most pairs right), or ec or s3 (most structure conserved)")
      .choices({"likelihood", "ec", "s3"});
  args.add("--min-confidence", options.min_confidence, "Leave pairs below this unmatched").between(0, 1);
  args.add("--candidates", options.candidates, "Write each vertex's K likeliest partners in place of its pair")
      .value_name("K")
      .between(1, 1e9);
  args.add("--level", options.level, "The chance of a false alarm that the verdict accepts (default 0.05)")
      .between(0, 1);
  args.add("--memory", memory, "Working memory, such as 500MB or 2G (default: half the machine's)").byte_size();
}

void match_flags::check(const arguments& args) {
  if (!args.given("--seeds")) args.refuse({"--seed-error"}, "needs --seeds");
  if (!args.given("--labels-a")) args.refuse({"--labels-b", "--labels-must-agree"}, "needs --labels-a");
  if (!args.given("--labels-b")) args.refuse({"--labels-a"}, "needs --labels-b");
  if (!args.given("--features-a")) args.refuse({"--features-b"}, "needs --features-a");
  if (!args.given("--features-b")) args.refuse({"--features-a"}, "needs --features-b");
}

match_options match_flags::load(named_graph& a, named_graph& b, const graph_flags& reading, summary& found) const {
  match_options loaded = options;
  const arc_properties used = a.graph.properties();
  loaded.directed = used.directed;
  loaded.weighted = used.weighted;
  loaded.layered = used.layered;
  if (used.directed && evidence.ab.empty() != evidence.ba.empty()) {
    throw usage_error("directed graphs need both --ab and --ba");
  }
  load_evidence(evidence, a, b, loaded, found, reading);
  if (objective == "ec") loaded.objective = match_objective::ec;
  if (objective == "s3") loaded.objective = match_objective::s3;
  if (memory) loaded.memory_limit = static_cast<std::size_t>(*memory);
  if (!seeds_path.empty()) loaded.seeds = load_seeds(seeds_path, a, b, found, reading).pairs();
  if (!start_path.empty()) loaded.start = load_result(start_path, a, b, found).pairs();
  if (!prior_path.empty()) loaded.prior = load_prior(prior_path, a, b, found, reading);
  if (!first_labels_path.empty()) {
    const auto first = load_labels(first_labels_path, a, found, reading);
    loaded.labels = numbered_labels(first, load_labels(second_labels_path, b, found, reading));
    loaded.labels.must_agree = options.labels.must_agree;
  }
  return loaded;
}

}  // namespace swanmatch::cli
