#include <catch2/catch.hpp>
#include <swanmatch/detail/inference/schedule.hpp>
#include <vector>

namespace schedule_test {

using namespace swanmatch::detail;
using order = std::vector<std::size_t>;

constexpr schedule::limits roomy{.allowance = 100, .budget = 100, .memory = 100};

/// The stages that run if the k-th to do so reports `reports[k]`. The last report stands for all later ones.
order run(schedule& plan, const std::vector<stage_report>& reports) {
  order ran;
  while (const auto k = plan.next()) {
    plan.report(reports[std::min(ran.size(), reports.size() - 1)]);
    ran.push_back(*k);
  }
  return ran;
}

TEST_CASE("stages run by their work for one success, as far as it is allowed") {
  schedule plan(
      {{.work = 30}, {.work = 5, .prospects = 0.1}, {.work = 100}, {.work = 2, .prospects = 0.01}, {.work = 10}},
      roomy);
  CHECK(run(plan, {{.evidence = significant_evidence, .settled = true}}) == order{4, 0, 1, 2});
  CHECK_FALSE(plan.found());
  CHECK_FALSE(plan.starved());
}

TEST_CASE("once a matching is found only exhaustive stages run, and none if it is settled") {
  schedule plan({{.work = 1}, {.work = 2}, {.work = 3}, {.work = 4, .exhaustive = true}}, roomy);
  const bool settled = GENERATE(false, true);
  CHECK(run(plan, {{0}, {50, settled}}) == (settled ? order{0, 1} : order{0, 1, 3}));
  CHECK(plan.found());
}

TEST_CASE("the budget is spent while the evidence stands still, and grows while it rises") {
  std::vector<stage_terms> stages{{.work = 1}};
  for (const double work : {10, 11, 12, 40}) stages.push_back({.work = work, .exhaustive = true});
  schedule plan(stages, {.allowance = 100, .budget = 25, .memory = 0});
  SECTION("still") { CHECK(run(plan, {{50}, {50.001}}) == order{0, 1, 2}); }
  SECTION("rising") { CHECK(run(plan, {{50}, {60}, {70}, {80}}) == order{0, 1, 2, 3, 4}); }
}

TEST_CASE("a binding stage goes first, and ends the search only if it succeeds") {
  schedule plan({{.work = 1, .exhaustive = true}, {.work = 90, .binding = true}}, roomy);
  SECTION("success") { CHECK(run(plan, {{50}}) == order{1}); }
  SECTION("failure") { CHECK(run(plan, {{0}}) == order{1, 0}); }
}

TEST_CASE("a schedule is starved only by a stage that would otherwise have run") {
  const double work = GENERATE(1, 1000);
  schedule plan({{.work = work, .memory = 101}, {.work = 2, .memory = 100}}, roomy);
  CHECK(run(plan, {{0}}) == order{1});
  CHECK(plan.starved() == (work == 1));
}

}  // namespace schedule_test
