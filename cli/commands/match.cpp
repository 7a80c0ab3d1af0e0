#include <chrono>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <set>
#include <swanmatch/io/write_graphml.hpp>
#include <swanmatch/io/write_table.hpp>

#include "report/report.hpp"
#include "support/arc_flags.hpp"
#include "support/command.hpp"
#include "support/match_flags.hpp"
#include "support/method.hpp"
#include "support/outcome.hpp"
#include "support/running.hpp"
#include "support/scores.hpp"

namespace swanmatch::cli {
namespace {

struct match_command {
  static constexpr const char* name = "match";
  static constexpr const char* about = "Find which vertex of one graph is which of another";
  static constexpr const char* example = "swanmatch match a.tsv b.tsv -o pairs.tsv --report report.html";

  std::string truth_path;
  std::string output_path;
  std::string output_format;
  std::string json_path;
  std::string report_path;
  std::string conserved_path;
  std::string suspects_path;
  std::string method_name = "auto";
  pair_flags files;
  run_flags running;
  match_flags flags;
  std::map<std::string, std::set<std::string>> options_of;  ///< What each method takes.

  void declare(arguments& args) {
    std::vector<std::string> names;
    std::ostringstream listed;
    for (const auto& [key, entry] : method_table()) {
      names.push_back(key);
      listed << "\n  " << std::left << std::setw(16) << key << entry.about;
    }
    files.declare_graphs(args);
    args.output("-o,--output", output_path, "Write the pairs here rather than to standard output");
    args.add("--output-format", output_format, "tsv, csv or json (default: by the file's suffix, else tsv)")
        .choices({"tsv", "csv", "json"});
    args.output("--json", json_path, "Write the summary as JSON; - prints it in place of the pairs");
    args.output("--report", report_path, "Write a report, as one HTML page");
    args.output("--conserved", conserved_path, "Write the conserved subgraph as GraphML");
    args.input("--truth", truth_path, "The true pairs, only to report the accuracy");
    args.add("--method", method_name, "One of these (default auto):" + listed.str()).choices(names);
    running.declare(args);
    files.reading.declare(args);
    files.declare_arcs(args);
    std::vector<std::string> universal = args.declared();
    std::erase_if(universal, [](const std::string& flag) { return flag == "--directed" || flag == "--weighted"; });
    flags.declare(args);
    running.declare_time_limit(args);
    args.output("--suspects", suspects_path, "List the vertices that probably have no sound partner");
    for (const auto& [key, entry] : method_table()) {
      std::istringstream uses(entry.uses);
      auto& taken = options_of[key] = {std::istream_iterator<std::string>(uses), {}};
      taken.insert(universal.begin(), universal.end());
      const auto before = std::ssize(args.declared());
      args.heading("For --method " + key);
      entry.declare(args);
      const std::vector<std::string> all = args.declared();
      taken.insert(all.begin() + before, all.end());
    }
  }

  void run(const arguments& args) {
    refuse_unused_options(args);
    match_flags::check(args);
    summary inputs;
    const auto& taken = options_of.at(method_name);
    const arc_properties usable{taken.contains("--directed"), taken.contains("--weighted"), taken.contains("--level")};
    auto [a, b] = files.load(args, inputs, usable, "--method " + method_name);
    match_options options = flags.load(a, b, files.reading, inputs);
    std::optional<matching> truth;
    if (!truth_path.empty()) truth = load_truth(truth_path, a, b, inputs, files.reading);
    options.seed = running.seed;
    options.control = running.control();

    summary details;
    const auto start = std::chrono::steady_clock::now();
    match_result result = method_table().at(method_name).run({a, b, options, args}, details);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (interrupted()) result.stopped = stop_reason::cancelled;

    const outcome done{a, b, result, taken.contains("--level"), taken.contains("--suspects")};
    summary found;
    for (const std::string& sentence : done.sentences()) found.note(sentence);
    add_scores(found, a.graph, b.graph, result.map, truth, evidence_used(a.graph.properties(), options));
    describe(found, done);
    found.set("seconds", elapsed.count()).merge(details).merge(inputs);
    write_outputs(args, done, found);
    found.publish(json_path, std::cerr);
  }

 private:
  void refuse_unused_options(const arguments& args) const {
    for (const std::string& given : args.given()) {
      if (options_of.at(method_name).contains(given)) continue;
      std::ostringstream message;
      message << "--method " << method_name << " cannot use " << given << ". These can:";
      for (const auto& [key, taken] : options_of) message << (taken.contains(given) ? " " + key : "");
      throw usage_error(message.str());
    }
    if (pairs_path(args).empty()) args.refuse({"--output-format"}, "needs -o, since standard output is taken");
  }

  /// By default standard output, unless another output goes there.
  [[nodiscard]] std::string pairs_path(const arguments& args) const {
    return output_path.empty() && std::ranges::count(args.outputs(), "-") == 0 ? "-" : output_path;
  }

  static std::vector<std::string> evidence_used(arc_properties properties, const match_options& options) {
    std::vector<std::string> used = property_names(properties);
    if (options.features.first.columns > 0) used.emplace_back("features");
    if (!options.between.first_to_second.empty()) used.emplace_back("arcs between");
    return used;
  }

  void describe(summary& found, const outcome& done) const {
    const match_result& result = done.result;
    const auto if_judged = [&](const auto& value) { return done.has_verdict ? std::optional(value) : std::nullopt; };
    summary rates;
    rates.set("first_retention", result.rates.first_retention).set("second_retention", result.rates.second_retention);
    rates.set("corrupt_fraction", result.rates.corrupt_fraction);
    std::vector<std::string_view> methods(result.methods.size());
    std::ranges::transform(result.methods, methods.begin(), [](match_method ran) { return to_string(ran); });
    if (!done.has_verdict) methods = {method_name};
    found.set("mean_confidence", done.mean_confidence()).set("p_value", if_judged(result.verdict.p_value));
    found.set("related", if_judged(result.verdict.related)).set("rates", if_judged(rates));
    if (done.has_suspects) found.set("suspects", done.suspects().size());
    std::vector<summary> layers;
    for (const layer_pair& pair : done.layers())
      layers.emplace_back().set("a", pair.a).set("b", pair.b).set("share", pair.share);
    if (done.a.graph.properties().layered) found.set("layers", layers);
    found.set("methods", methods).set("stopped", to_string(result.stopped)).set("seed", running.seed);
  }

  static std::vector<summary> listed(const outcome& done, const std::vector<scored_pair>& pairs) {
    std::vector<summary> list(pairs.size());
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      list[k].set("a", done.a.name(pairs[k].a)).set("b", done.b.name(pairs[k].b)).set("confidence", pairs[k].score);
    }
    return list;
  }

  void write_pairs(std::ostream& out, const outcome& done, const summary& found) const {
    const std::string suffix = output_format.empty() ? io::content_suffix(output_path) : "." + output_format;
    const bool ranked = flags.options.candidates > 0;
    if (suffix == ".json") {
      summary document = found;
      document.set("pairs", listed(done, done.pairs()));
      if (ranked) document.set("candidates", listed(done, done.result.candidates));
      out << document.json() << '\n';
    } else {
      io::write_scored_pairs(out, done.a, done.b, ranked ? done.result.candidates : done.pairs(),
                             suffix == ".csv" ? io::table_format::csv : io::table_format::tsv);
    }
  }

  void write_suspects(std::ostream& out, const outcome& done) const {
    const io::table_format format = io::table_format_of(suspects_path);
    io::write_row(out, format, {"graph", "vertex", "suspicion"});
    for (const suspect& s : done.suspects()) {
      io::write_row(out, format, {s.graph, s.name, io::number_text(static_cast<float>(s.suspicion))});
    }
  }

  void write_outputs(const arguments& args, const outcome& done, summary& found) const {
    const auto write_if_asked = [](const std::string& path, const std::function<void(std::ostream&)>& write) {
      if (!path.empty()) write_output(path, write);
    };
    write_if_asked(pairs_path(args), [&](std::ostream& out) { write_pairs(out, done, found); });
    write_if_asked(suspects_path, [&](std::ostream& out) { write_suspects(out, done); });
    write_if_asked(conserved_path, [&](std::ostream& out) {
      io::write_conserved_graphml(out, done.a, done.b, done.result.map, done.result.confidence);
    });
    write_if_asked(report_path, [&](std::ostream& out) {
      write_report(out, done, found, {files.a_path, files.b_path, args.command_line, running.seed});
    });
    if (flags.options.candidates > 0 && pairs_path(args).empty()) {
      found.set("candidates", listed(done, done.result.candidates));
    }
  }
};

const register_command<match_command> match_registration;

}  // namespace
}  // namespace swanmatch::cli
