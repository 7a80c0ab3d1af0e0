#pragma once
/// \file
/// A method of `swanmatch match` is a struct in cli/methods/, which registers itself:
///
///     struct k_core_method {
///       static constexpr const char* name = "k-core";
///       static constexpr const char* about = "The k-core estimator";
///       static constexpr const char* uses = "--seeds --time-limit";  // Of the options in match_job::options.
///       std::optional<unsigned> k{};
///       void declare(arguments& args) { args.add("--k", k, "..."); }  // Only if it has options of its own.
///       match_result run(const match_job& job, summary& found) const;
///     };
///     const register_method<k_core_method> k_core_registration;
///
/// Every method takes --seed, --threads and the files. Any other option that it neither uses nor declares is
/// refused. Of the result it fills in `map`, `stopped`, and only what else it knows: an empty `confidence`
/// means that it has none. A method that uses --level gives a verdict, a confidence and rates. Its graphs have
/// layers; those of any method have directions only if it uses --directed, and weights only if it uses --weighted.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <swanmatch/match_options.hpp>
#include <swanmatch/match_result.hpp>

#include "support/arguments.hpp"
#include "support/files.hpp"
#include "support/summary.hpp"

namespace swanmatch::cli {

/// What a method is given. It never sees the truth.
struct match_job {
  const named_graph& a;
  const named_graph& b;
  const match_options& options;  ///< The command line's, with `seed` and `control` for every method.
  const arguments& args;

  /// options.seeds.
  [[nodiscard]] matching seeds() const { return {a.graph.num_vertices(), b.graph.num_vertices(), options.seeds}; }
};

template <class M>
concept method = std::default_initializable<M> && requires(M m, const match_job& job, summary& found) {
  std::string(M::name);
  std::string(M::about);
  std::string(M::uses);
  { m.run(job, found) } -> std::same_as<match_result>;
};

/// A method, with its type erased.
struct method_entry {
  std::string about;
  std::string uses;
  std::function<void(arguments&)> declare;
  std::function<match_result(const match_job&, summary&)> run;
};

inline std::map<std::string, method_entry>& method_table() {
  static std::map<std::string, method_entry> table;
  return table;
}

/// A constant of this type at namespace scope adds the method to `--method`.
template <method M>
struct register_method {
  register_method() {
    const auto state = std::make_shared<M>();
    const auto declare = [state]([[maybe_unused]] arguments& args) {
      if constexpr (requires { state->declare(args); }) state->declare(args);
    };
    const auto run = [state](const match_job& job, summary& found) { return state->run(job, found); };
    method_table()[std::string(M::name)] = {.about = M::about, .uses = M::uses, .declare = declare, .run = run};
  }
};

}  // namespace swanmatch::cli
