#include <swanmatch/baselines/canonical_labelling.hpp>
#include <swanmatch/baselines/degree_profile.hpp>
#include <swanmatch/baselines/faq.hpp>
#include <swanmatch/baselines/grampa.hpp>
#include <utility>

#include "support/method.hpp"

namespace swanmatch::cli {
namespace {

/// A baseline's own options, with those that all of them share.
template <class Options>
Options baseline_options(Options options, const match_job& job) {
  options.memory_limit = job.options.memory_limit;
  options.seed = job.options.seed;
  options.control = job.options.control;
  return options;
}

match_result baseline_outcome(baseline_result result, summary& found) {
  found.set("iterations", result.iterations);
  return {.map = std::move(result.map), .stopped = result.stopped};
}

struct faq_method {
  static constexpr const char* name = "faq";
  static constexpr const char* about = "Baseline: fast approximate quadratic assignment, as in SciPy";
  static constexpr const char* uses = "--seeds --directed --weighted --memory --time-limit";
  faq_options options;

  void declare(arguments& args) {
    args.add("--iterations", options.max_iterations, "The most Frank-Wolfe steps (default 30)");
  }

  match_result run(const match_job& job, summary& found) const {
    faq_options seeded = baseline_options(options, job);
    seeded.seeds = job.options.seeds;
    return baseline_outcome(match_faq(job.a.graph, job.b.graph, seeded), found);
  }
};

struct grampa_method {
  static constexpr const char* name = "grampa";
  static constexpr const char* about = "Baseline: pairwise alignment of eigenvectors";
  static constexpr const char* uses = "--weighted --memory --time-limit";
  grampa_options options;

  void declare(arguments& args) { args.add("--eta", options.eta, "The bandwidth (default 0.2)"); }

  match_result run(const match_job& job, summary& found) const {
    return baseline_outcome(match_grampa(job.a.graph, job.b.graph, baseline_options(options, job)), found);
  }
};

struct degree_profile_method {
  static constexpr const char* name = "degree-profile";
  static constexpr const char* about = "Baseline: distances between the distributions of neighbours' degrees";
  static constexpr const char* uses = "--memory --time-limit";
  degree_profile_options options;

  void declare(arguments& args) {
    args.add("--refinements", options.refinements, "The most rounds of assignment on common neighbours (default 0)");
  }

  match_result run(const match_job& job, summary& found) const {
    return baseline_outcome(match_degree_profiles(job.a.graph, job.b.graph, baseline_options(options, job)), found);
  }
};

struct canonical_method {
  static constexpr const char* name = "canonical";
  static constexpr const char* about = "Baseline: adjacency to the vertices of highest degree";
  static constexpr const char* uses = "--memory --time-limit";
  canonical_labelling_options options;

  void declare(arguments& args) {
    args.add("--anchors", options.anchors, "How many vertices to pair by degree (default: from the density)");
  }

  match_result run(const match_job& job, summary& found) const {
    return baseline_outcome(match_canonical_labelling(job.a.graph, job.b.graph, baseline_options(options, job)), found);
  }
};

const register_method<faq_method> faq_registration;
const register_method<grampa_method> grampa_registration;
const register_method<degree_profile_method> degree_profile_registration;
const register_method<canonical_method> canonical_registration;

}  // namespace
}  // namespace swanmatch::cli
