#include <stdexcept>
#include <swanmatch/methods/beyond_chance.hpp>
#include <swanmatch/methods/black_swans.hpp>

#include "support/method.hpp"

namespace swanmatch::cli {
namespace {

matching required_seeds(const match_job& job, const std::string& method_name) {
  if (!job.args.given("--seeds")) throw usage_error("--method " + method_name + " needs --seeds FILE");
  if (job.options.seeds.empty()) {
    throw std::invalid_argument("--method " + method_name + " needs a seed, and the file of seeds has none");
  }
  return job.seeds();
}

percolation_parameters chosen_percolation(const match_job& job) {
  const auto defaults = default_percolation_parameters(job.a.graph, job.b.graph);
  return {.threshold = job.args.value<std::size_t>("--witnesses").value_or(defaults.threshold),
          .guesses = job.args.value<std::size_t>("--guesses").value_or(defaults.guesses)};
}

void describe_growth(const match_job& job, const matching& map, std::size_t seeds_kept, summary& found) {
  const bool sound = beyond_chance(job.a.graph, job.b.graph, map, seeds_kept);
  found.set("beyond_chance", sound);
  if (!sound) found.note("Unrelated graphs could share this many edges, so the pairs beyond the seeds may be wrong.");
}

struct percolation_method {
  static constexpr const char* name = "percolation";
  static constexpr const char* about = "Percolation from seeds that hold, with ExpandWhenStuck";
  static constexpr const char* uses = "--seeds --time-limit";
  std::optional<std::size_t> witnesses{};
  std::optional<std::size_t> guesses{};

  void declare(arguments& args) {
    args.add("--witnesses", witnesses, "The matched neighbours that a new pair needs (default 2); also for boost")
        .between(1, 1e9);
    args.add("--guesses", guesses, "The most pairs to guess when stuck, 0 for plain percolation; also for boost");
  }

  static match_result run(const match_job& job, summary& found) {
    const matching seeds = required_seeds(job, name);
    auto result =
        percolate(job.a.graph, job.b.graph, seeds,
                  {.parameters = chosen_percolation(job), .seed = job.options.seed, .control = job.options.control});
    describe_growth(job, result.map, seeds.size(), found);
    return {.map = std::move(result.map), .stopped = result.stopped};
  }
};

struct boost_method {
  static constexpr const char* name = "boost";
  static constexpr const char* about = "Boosting from seeds, which corrects the wrong ones";
  static constexpr const char* uses = "--seeds --time-limit --witnesses --guesses";

  static match_result run(const match_job& job, summary& found) {
    const matching seeds = required_seeds(job, name);
    auto result = boost_matching(job.a.graph, job.b.graph, seeds,
                                 {.parameters = boosting_parameters{.completing = chosen_percolation(job)},
                                  .seed = job.options.seed,
                                  .control = job.options.control});
    found.set("seeds_changed", result.seeds_changed);
    describe_growth(job, result.map, seeds.size() - result.seeds_changed, found);
    return {.map = std::move(result.map), .stopped = result.stopped};
  }
};

struct swans_method {
  static constexpr const char* name = "swans";
  static constexpr const char* about = "Black swans: rare subgraphs that both graphs have give the seeds for boosting";
  static constexpr const char* uses = "--time-limit";

  static summary describe(const match_job& job, const black_swan& swan) {
    std::vector<std::string> first;
    std::vector<std::string> second;
    for (const auto [u, v] : swan.pairs) {
      first.push_back(job.a.name(u));
      second.push_back(job.b.name(v));
    }
    summary entry;
    entry.set("a", first).set("b", second).set("edges", swan.shape.edges);
    return entry.set("copies_in_a", swan.first_copies).set("copies_in_b", swan.second_copies);
  }

  static match_result run(const match_job& job, summary& found) {
    auto result =
        recover_by_swans(job.a.graph, job.b.graph, {.seed = job.options.seed, .control = job.options.control});
    if (result.swans.empty()) found.note("Found no swans, so nothing is matched.");
    found.set("swans_found", result.swans.size()).set("seeds_found", result.seeds.size());
    if (job.args.given("--json")) {  // Too long for a terminal.
      std::vector<summary> swans;
      std::vector<summary> seeds;
      swans.reserve(result.swans.size());
      for (const black_swan& swan : result.swans) swans.push_back(describe(job, swan));
      for (const auto [u, v] : result.seeds.pairs()) {
        seeds.emplace_back().set("a", job.a.name(u)).set("b", job.b.name(v)).set("swans", result.swans_behind(u));
      }
      found.set("swans", swans).set("swan_seeds", seeds);
    }
    return {.map = std::move(result.map), .stopped = result.stopped};
  }
};

const register_method<percolation_method> percolation_registration;
const register_method<boost_method> boost_registration;
const register_method<swans_method> swans_registration;

}  // namespace
}  // namespace swanmatch::cli
