#include <algorithm>
#include <optional>
#include <string>
#include <swanmatch/estimators/exact_k_core.hpp>
#include <swanmatch/estimators/exact_max_overlap.hpp>
#include <swanmatch/estimators/from_match.hpp>
#include <utility>

#include "support/method.hpp"

namespace swanmatch::cli {
namespace {

/// Whether --exact is given, which rules out the options of the search at scale.
bool wants_exact(const match_job& job) {
  if (!job.args.given("--exact")) return false;
  job.args.refuse({"--start", "--memory", "--sweeps"}, "does not go with --exact");
  return true;
}

match_result exact_outcome(exact_result result, summary& found) {
  found.set("optimal", result.optimal).set("bound", result.bound).set("nodes", result.nodes);
  return {.map = std::move(result.map), .stopped = result.stopped};
}

/// Runs `finish(a, b, start, options)` from --start, or else from the result of `match`.
template <class Options, class Finish>
auto estimate_from_start(const match_job& job, Options options, Finish finish) {
  options.seed = job.options.seed;
  options.control = job.options.control;
  const compact_graph& a = job.a.graph;
  const compact_graph& b = job.b.graph;
  if (!job.args.given("--start")) return after_match(a, b, job.options, options, finish);
  return finish(a, b, matching(a.num_vertices(), b.num_vertices(), job.options.start), options);
}

struct k_core_method {
  static constexpr const char* name = "k-core";
  static constexpr const char* about = "Only pairs that have k common edges; the other vertices are suspects";
  static constexpr const char* uses = "--start --memory --time-limit --suspects";
  std::string order_text = "chance";
  bool exact = false;

  void declare(arguments& args) {
    args.add("--k", order_text, "A number, chance (default: more than chance gives) or paper (the root of log n)");
    args.flag("--exact", exact, "Prove the best by branch and bound, up to 64 vertices. Also for max-overlap");
  }

  [[nodiscard]] std::size_t order(const compact_graph& a, const compact_graph& b) const {
    if (order_text == "chance") return chance_core_order(a, b);
    if (order_text == "paper") return paper_core_order(std::min(a.num_vertices(), b.num_vertices()));
    std::size_t k = 0;
    try {
      parse_value(order_text, k);
    } catch (const usage_error&) {
      throw usage_error("--k is a whole number, chance or paper, not '" + order_text + "'");
    }
    return k;
  }

  match_result run(const match_job& job, summary& found) const {
    const compact_graph& a = job.a.graph;
    const compact_graph& b = job.b.graph;
    const std::size_t k = order(a, b);
    found.set("k", k);
    if (wants_exact(job)) {
      return exact_outcome(exact_k_core(a, b, k, {.seed = job.options.seed, .control = job.options.control}), found);
    }
    auto result = estimate_from_start(job, k_core_options{.k = k},
                                      [](const auto&... given) { return estimate_k_core(given...); });
    return {.map = std::move(result.map), .stopped = result.stopped};
  }
};

struct max_overlap_method {
  static constexpr const char* name = "max-overlap";
  static constexpr const char* about = "Match every vertex, with as many common edges as can be found";
  static constexpr const char* uses = "--start --directed --memory --time-limit --exact";
  max_overlap_options options;

  void declare(arguments& args) {
    args.add("--sweeps", options.annealing_sweeps, "Sweeps of annealing (default: up to 5000, fewer on large graphs)");
  }

  match_result run(const match_job& job, summary& found) const {
    const compact_graph& a = job.a.graph;
    const compact_graph& b = job.b.graph;
    if (wants_exact(job)) {
      return exact_outcome(exact_max_overlap(a, b, {.seed = job.options.seed, .control = job.options.control}), found);
    }
    auto result =
        estimate_from_start(job, options, [](const auto&... given) { return estimate_max_overlap(given...); });
    return {.map = std::move(result.map), .stopped = result.stopped};
  }
};

const register_method<k_core_method> k_core_registration;
const register_method<max_overlap_method> max_overlap_registration;

}  // namespace
}  // namespace swanmatch::cli
