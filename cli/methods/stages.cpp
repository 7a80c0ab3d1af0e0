// The methods of swanmatch::match.

#include <swanmatch/match.hpp>

#include "support/method.hpp"

namespace swanmatch::cli {
namespace {

constexpr const char* description_of(match_method method) {
  switch (method) {
    case match_method::profiles: return "Degree profiles, then refinement. Enough on low noise";
    case match_method::lazy: return "Belief propagation on the likely pairs, in linear time";
    case match_method::dense: return "Message passing on full matrices, for large degrees";
    case match_method::edge_pairs: return "Belief propagation on all pairs of edges";
    case match_method::mean_field: return "Annealed beliefs about all pairs of vertices, for hubs and clusters";
    case match_method::automatic: break;
  }
  return "The cheapest method that works, and costlier ones where needed";
}

template <match_method Method>
struct stage_method {
  static constexpr std::string_view name = to_string(Method);
  static constexpr const char* about = description_of(Method);
  static constexpr const char* uses =
      "--seeds --seed-error --prior --labels-a --labels-b --labels-must-agree --start --directed --weighted "
      "--features-a --features-b --ab --ba "
      "--objective --min-confidence --candidates --level --memory --time-limit --suspects";

  static match_result run(const match_job& job, summary& /*found*/) {
    match_options options = job.options;
    options.method = Method;
    return match(job.a.graph, job.b.graph, options);
  }
};

const register_method<stage_method<match_method::automatic>> automatic_registration;
const register_method<stage_method<match_method::profiles>> profiles_registration;
const register_method<stage_method<match_method::lazy>> lazy_registration;
const register_method<stage_method<match_method::dense>> dense_registration;
const register_method<stage_method<match_method::edge_pairs>> edge_pairs_registration;
const register_method<stage_method<match_method::mean_field>> mean_field_registration;

}  // namespace
}  // namespace swanmatch::cli
