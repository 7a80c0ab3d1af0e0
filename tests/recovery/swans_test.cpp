#include <catch2/catch.hpp>
#include <swanmatch/methods/black_swans.hpp>
#include <swanmatch/methods/family_swans.hpp>
#include <swanmatch/patterns/families.hpp>

#include "support/minimal_graph.hpp"

namespace swans_test {

using namespace swanmatch;

/// Every swan is rigid and lies in both graphs where it says, and every seed has one behind it.
void check_swans(const graph_pair<>& pair, const swan_result& result) {
  for (const black_swan& swan : result.swans) {
    const auto labelling = canonicalize(swan.shape.to_graph());
    CHECK(labelling.automorphisms == 1);
    CHECK(labelling.form == swan.shape);
    CHECK(std::ranges::all_of(swan.shape.edges, [&](edge e) {
      return pair.first.has_edge(swan.pairs[e.u].a, swan.pairs[e.v].a) &&
             pair.second.has_edge(swan.pairs[e.u].b, swan.pairs[e.v].b);
    }));
  }
  CHECK(std::ranges::none_of(result.seeds.pairs(),
                             [&](vertex_pair each) { return result.swans_behind(each.a).empty(); }));
}

TEST_CASE("the lister finds every triangle, and counts the edges of each set") {
  const auto g = sample_erdos_renyi(40, 0.15, 1);
  detail::dense_set_lister lister(g, g, 2000, 1'000'000);
  while (lister.size() < 8) {
    lister.grow(detail::run_monitor());
    CHECK(lister.sets(0).size() <= 2000);
    if (lister.size() == 3) CHECK(lister.sets(0).size() == count_copies(compact_graph(3, {{0, 1}, {1, 2}, {0, 2}}), g));
    CHECK(std::ranges::all_of(lister.sets(0), [&](const detail::dense_set& set) {
      return set.size == lister.size() &&
             std::cmp_equal(detail::induced_by(g, set.vertices()).num_edges(), set.size + set.excess);
    }));
  }
  CHECK_FALSE(lister.sets(0).empty());
}

TEST_CASE("black swans recover a sparse pair, alike at any thread count") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(2000, 10, 0.95), 7);
  const auto result = recover_by_swans(pair.first, pair.second);
  CHECK(precision(result.seeds, pair.truth) >= 0.9);
  CHECK(accuracy(result.map, pair.truth) >= 0.99);
  check_swans(pair, result);
  const auto again = recover_by_swans(support::minimal_graph(pair.first), pair.second, {.control = {.threads = 1}});
  CHECK(again.seeds == result.seeds);
  CHECK(again.map == result.map);
}

TEST_CASE("one swan alone can be enough") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(400, 7, 0.9), 1);
  const swan_parameters parameters{.max_vertices = 10, .beam = 3000, .min_log_odds = 1000};
  const auto result = recover_by_swans(pair.first, pair.second, {.parameters = parameters});
  CHECK(result.swans.size() == 1);
  CHECK(accuracy(result.map, pair.truth) > 0.95);
}

TEST_CASE("independent, empty and symmetric graphs have no swans") {
  const swan_options small{.parameters =
                               swan_parameters{.max_vertices = 11, .beam = 2000, .work = 500'000, .attempts = 3}};
  const auto null = sample_null(correlated_er::with_mean_degree(300, 7, 0.9), 1);
  const auto clique = sample_erdos_renyi(40, 1);
  const compact_graph none;
  for (const auto& result : {recover_by_swans(null.first, null.second, small), recover_by_swans(clique, clique, small),
                             recover_by_swans(none, none), recover_by_swans(null.first, none, small)}) {
    CHECK(result.stopped == stop_reason::no_signal);
    CHECK(result.map.size() + result.seeds.size() + result.swans.size() == 0);
  }
  CHECK(recover_by_swans(null.first, null.second, {.control = {.time_limit = 0}}).stopped == stop_reason::time_limit);
  CHECK_THROWS_WITH(recover_by_swans(none, none, {.parameters = swan_parameters{.max_vertices = 25}}),
                    Catch::Contains("25"));
  CHECK_THROWS_WITH(recover_by_swans(none, none, {.parameters = swan_parameters{.retentions = {1.5}}}),
                    Catch::Contains("1.5"));
}

TEST_CASE("the paper's swans are just too dense to be expected") {
  for (const correlated_er& model : {correlated_er{2000, 0.005, 0.9}, {1'000'000, 1.1e-6, 1}, {1'000'000, 0.02, 1}}) {
    const auto [v, e] = paper_swan_size(model);
    const double log_n = std::log(static_cast<double>(model.vertices));
    const double delta = 1 + (std::log(model.edge_probability) / log_n);
    const double above = detail::share(2 * e, v) - (2 / (1 - delta));
    CHECK(v % 2 == 0);
    CHECK(static_cast<double>(v) >= log_n);
    CHECK(above > 0);
    CHECK(above < std::log(log_n) / log_n / (delta > 2.0 / 3 ? 4 : 1));
  }
  CHECK_THROWS_WITH(paper_swan_size({100, 0.001, 1}), Catch::Contains("0.001"));
  CHECK(paper_swan_vote_parameters({10, 0.4, 0.5}, 6, {4, 5}).min_swans == Approx(6 * 4 * 1e3 * 1e-5 / 2));
}

TEST_CASE("the paper's own form recovers a pair from a family of subdivided cubic graphs") {
  const swan_size size{11, 15};
  const auto family = subdivided_cubic_family(size.vertices, 8).take(300);
  const correlated_er model{150, 0.0235, 0.99};  // A member has a fifth of a copy.
  const auto pair = sample_correlated(model, 1);
  const auto paper = paper_swan_vote_parameters(model, family.size(), size);
  for (const auto parameters : {paper, default_swan_vote_parameters()}) {
    const auto result =
        recover_by_family(support::minimal_graph(pair.first), pair.second, family, {.parameters = parameters});
    CHECK(precision(result.seeds, pair.truth) > 0.7);
    CHECK(accuracy(pair.first, pair.second, result.map, pair.truth) > 0.9);
    check_swans(pair, result);
  }
  const auto null = sample_null(model, 1);
  CHECK(recover_by_family(null.first, null.second, family).stopped == stop_reason::no_signal);
  CHECK(recover_by_family(pair.first, pair.second, family, {.max_listed = 1}).stopped == stop_reason::iteration_limit);
}

TEST_CASE("a vertex votes only if it lies on enough swans, in a role that no symmetry moves") {
  const compact_graph g(5, {{0, 1}, {1, 2}, {0, 2}, {2, 3}, {3, 4}});
  const std::vector family{g, compact_graph(4, {{0, 1}, {1, 2}, {0, 2}, {2, 3}})};
  const auto seeds = [&](double min_swans) {
    return recover_by_family(g, g, family, {.parameters = {.min_swans = min_swans, .verify = false}}).seeds.pairs();
  };
  CHECK(seeds(1) == std::vector<vertex_pair>{{2, 2}, {3, 3}, {4, 4}});
  CHECK(seeds(2) == std::vector<vertex_pair>{{2, 2}, {3, 3}});
  CHECK(seeds(3).empty());
}

}  // namespace swans_test
