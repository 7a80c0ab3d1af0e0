#include <catch2/catch.hpp>
#include <string>
#include <support/evidence.hpp>
#include <swanmatch/detail/inference/search_run.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <utility>
#include <vector>

namespace search_run_test {

using namespace swanmatch;
using namespace swanmatch::detail;

/// Stages that note their names when they run, and propose the truth or nothing.
struct scripted {
  graph_pair<> pair = support::marked_pair(80, 10, 0.85, {.weight_correlation = 0.8});
  match_problem problem{pair.first, pair.second, {.prior = {{0, pair.truth[0], 1}}}};
  matching truth = problem.renumbered(pair.truth.pairs());
  run_monitor monitor;
  stage_limits limits{monitor, 1e8};
  std::string ran;

  stage make(char name, match_method method, stage_terms terms, bool succeeds) {
    return {method, terms, [this, name, succeeds](proposal& out, const stage_limits&) {
              ran += name;
              if (succeeds) out.state.reset(truth);
            }};
  }

  std::vector<stage> three() {
    return {make('c', match_method::dense, {.work = 3}, true), make('b', match_method::lazy, {.work = 2}, true),
            make('a', match_method::profiles, {.work = 1}, false)};
  }
};

TEST_CASE_METHOD(scripted, "a search runs the cheapest stages until one succeeds") {
  search_run search(problem, three(), match_method::automatic, limits);
  search.find();
  search.improve();
  CHECK(ran == "ab");
  CHECK(search.methods() == std::vector{match_method::profiles, match_method::lazy});
  CHECK(accuracy(search.best().state.map(), truth) > 0.98);
  REQUIRE(search.successes().size() == 1);
  CHECK(search.stage_of(search.successes()[0]).method == match_method::lazy);
  CHECK(overlap(search.decoy(search.successes()[0], {truth}).state.map(), truth) == 0);
  CHECK(ran == "abb");
}

TEST_CASE_METHOD(scripted, "a method that is asked for runs alone, whatever its work, but not beyond the memory") {
  auto stages = three();
  stages[0].terms.work = 1e30;
  search_run(problem, stages, match_method::dense, limits).find();
  CHECK(ran == "c");
  stages[0].terms.memory = 2e8;
  CHECK_THROWS_WITH(search_run(problem, stages, match_method::dense, limits), Catch::Contains("dense needs 200 MB"));
}

TEST_CASE_METHOD(scripted, "an offered matching outlasts stages that fail, but does not stop them") {
  search_run search(
      problem,
      {make('a', match_method::lazy, {.work = 1}, false), make('b', match_method::lazy, {.work = 2}, false),
       make('c', match_method::dense, {.work = 3, .memory = 2e8}, true)},
      match_method::automatic, limits);
  search.offer(truth);
  search.find();
  CHECK(ran == "ab");
  CHECK(search.starved());
  CHECK(search.successes().empty());
  CHECK(accuracy(search.best().state.map(), truth) > 0.98);
}

TEST_CASE_METHOD(scripted, "a stage starts with the terms that it asks for, and is judged by all") {
  const first_terms start = GENERATE(first_terms::all, first_terms::without_numbers, first_terms::edges_alone);
  const auto look = [&](proposal& out, const stage_limits&) {
    CHECK(out.state.model().edges.empty() == (start == first_terms::edges_alone));
    CHECK((out.state.model().vertices.prior.table().list()[0].score > 0) == (start == first_terms::all));
    out.state.reset(truth);
  };
  search_run search(problem, {{match_method::lazy, {}, look, start}}, match_method::automatic, limits);
  search.find();
  CHECK(search.successes().size() == 1);
  CHECK_FALSE(search.best().state.model().edges.empty());
  CHECK(search.best().state.model().vertices.summaries.empty());
}

TEST_CASE_METHOD(scripted, "no stage runs once the time is up") {
  const run_monitor late({.time_limit = 0});
  const stage_limits hurried{late, 1e8};
  search_run(problem, three(), match_method::automatic, hurried).find();
  CHECK(ran.empty());
}

}  // namespace search_run_test
