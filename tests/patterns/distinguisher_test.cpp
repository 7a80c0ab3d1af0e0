#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstdint>
#include <swanmatch/methods/distinguisher.hpp>
#include <vector>

#include "fixtures.hpp"
#include "support/minimal_graph.hpp"

namespace distinguisher_test {

using namespace swanmatch;
using namespace fixtures;
using Catch::Contains;

/// What is left of a graph after a trip through an edge list.
compact_graph without_isolated(const compact_graph& g) {
  std::vector<vertex> name(g.num_vertices());
  vertex kept = 0;
  for (vertex v = 0; v < name.size(); ++v) name[v] = g.degree(v) > 0 ? kept++ : 0;
  auto edges = g.edges();
  for (edge& e : edges) e = {name[e.u], name[e.v]};
  return {kept, edges};
}

TEST_CASE("the default finds a correlated pair, with the same bits at any thread count") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(150, 5, 0.95), 1);
  const auto result = distinguish(pair.first, pair.second);
  CHECK(result.related);
  CHECK(result.null_fits);
  CHECK(result.p_value == 1.0 / 256);
  CHECK(result.patterns == 2287);
  const auto many = distinguish(pair.first, pair.second, {.max_tree_edges = 6});
  const auto one = distinguish(pair.first, pair.second, {.max_tree_edges = 6, .control = {.threads = 1}});
  CHECK(many.statistic == one.statistic);
  CHECK(many.threshold == one.threshold);
}

TEST_CASE("p-values are uniform under the null, and the decision follows them") {
  const auto model = correlated_er::with_mean_degree(80, 4, 0.9);
  const auto given = GENERATE_COPY(std::optional<double>(), std::optional(model.density()));
  std::vector<double> p_values;
  for (std::uint64_t seed = 0; seed < 250; ++seed) {
    const auto pair = sample_null(model, seed);
    const auto result = distinguish(pair.first, pair.second,
                                    {.edge_probability = given, .simulations = 6, .max_tree_edges = 4, .seed = seed});
    CHECK(result.related == (result.p_value <= 0.05));
    CHECK(result.null_fits);
    p_values.push_back(result.p_value);
  }
  std::ranges::sort(p_values);
  double distance = 0;  // Kolmogorov's, whose 1 % point is 0.103, on a grid of 1/49.
  for (std::size_t k = 0; k < 250; ++k)
    distance = std::max(distance, std::abs(p_values[k] - static_cast<double>(k) / 250));
  CHECK(distance < 0.12);
}

TEST_CASE("sparse graphs that both lost their isolated vertices do not look related") {
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto pair = sample_null(correlated_er::with_mean_degree(600, 2, 0.9), seed);
    const auto result = distinguish(without_isolated(pair.first), without_isolated(pair.second),
                                    {.simulations = 7, .max_tree_edges = 4, .seed = seed});
    alarms += result.related || !result.null_fits ? 1 : 0;
  }
  CHECK(alarms <= 3);
}

TEST_CASE("the result says when a graph alone refutes the null") {
  const distinguisher_options quick{.simulations = 0, .max_tree_edges = 3};
  const auto random = sample_erdos_renyi(200, 0.04);
  const auto hub = from_rule(200, [&](vertex u, vertex v) { return (u == 0 && v < 70) || random.has_edge(u, v); });
  const auto clustered = from_rule(200, [](vertex u, vertex v) { return v - u < 10 && detail::mix(u, v) % 2 == 0; });
  CHECK(distinguish(random, random, quick).null_fits);
  CHECK_FALSE(distinguish(random, hub, quick).null_fits);
  const auto alike = distinguish(hub, hub, {.max_tree_edges = 5});
  CHECK(alike.p_value < 0.01);
  CHECK_FALSE(alike.related);
  CHECK_FALSE(distinguish(clustered, random, quick).null_fits);
  CHECK_FALSE(distinguish(random, random, {.edge_probability = 0.08, .simulations = 0, .max_tree_edges = 3}).null_fits);
}

TEST_CASE("a hub beyond single precision still gives a statistic") {
  std::vector<edge> edges;
  for (vertex leaf = 1; leaf <= 3000; ++leaf) edges.push_back({0, leaf});
  const compact_graph hub(3002, edges);
  CHECK(distinguish(hub, hub, {.simulations = 0, .max_tree_edges = 12}).statistic == Approx(1));
}

TEST_CASE("the paper's statistic and threshold are its formulas") {
  const correlated_er model{40, 0.2, 0.9};
  const auto pair = sample_correlated(model, 2);
  const std::vector family{cycle(3), cycle(4), star(3)};
  double statistic = 0;
  double expectation = 0;
  for (const auto& h : family) {
    const auto moments = copy_moments(h, model);
    statistic += (static_cast<double>(count_copies(h, pair.first)) - moments.mean) *
                 (static_cast<double>(count_copies(h, pair.second)) - moments.mean) / 3;
    expectation += moments.covariance / 3;
  }
  const auto result = distinguish_with_family(
      pair.first, pair.second, family,
      {.edge_probability = model.density(), .retention = 0.9, .statistic = family_statistic::paper});
  CHECK(result.statistic == Approx(statistic));
  CHECK(result.threshold == Approx(expectation / 3));
  CHECK(result.related == (statistic > expectation / 3));
}

TEST_CASE("a family's weighted counts tell the hypotheses apart") {
  const auto model = correlated_er::with_mean_degree(300, 3, 0.99);
  const std::vector family{cycle(3), cycle(4), cycle(5), cycle(6), clique(4)};
  double correlated = 0;
  double independent = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto p_value = [&](const graph_pair<>& pair) {
      return distinguish_with_family(pair.first, pair.second, family, {.simulations = 5, .seed = seed}).p_value;
    };
    correlated += p_value(sample_correlated(model, seed)) / 20;
    independent += p_value(sample_null(model, seed)) / 20;
  }
  CHECK(correlated < 0.2);
  CHECK(independent > 0.35);
}

TEST_CASE("graphs without evidence are not related") {
  const std::vector family{cycle(3)};
  for (const auto& g : {compact_graph(), path(1), path(2), compact_graph(9, std::vector<edge>()), clique(9)}) {
    CAPTURE(g.num_vertices(), g.num_edges());
    const support::minimal_graph same(g);
    CHECK_FALSE(distinguish(same, g).related);
    CHECK_FALSE(distinguish(g, cycle(7)).related);
    CHECK_FALSE(distinguish_with_family(same, g, family).related);
  }
}

TEST_CASE("the distinguisher stops when told, and refuses bad options") {
  const auto g = sample_erdos_renyi(50, 0.1);
  const auto stopped = distinguish(g, g, {.control = {.time_limit = 0}});
  CHECK(stopped.stopped == stop_reason::time_limit);
  CHECK(stopped.p_value == 1);
  CHECK(distinguish(g, g, {.level = 0.001, .max_tree_edges = 6}).related);
  CHECK_THROWS_WITH(distinguish(g, g, {.level = 0}), Contains("level"));
  CHECK_THROWS_WITH(distinguish(g, g, {.retention = 1.5}), Contains("not 1.5"));
  CHECK_THROWS_WITH(distinguish(g, g, {.max_tree_edges = 0}), Contains("not 0"));
  CHECK_THROWS_WITH(distinguish_with_family(g, g, std::vector<compact_graph>()), Contains("no patterns"));
}

TEST_CASE("the paper's parameters are out of reach") {
  const auto cubic = paper_distinguisher_parameters({1000, 0.01, 1});
  CHECK(cubic.density == Approx(1.5));
  CHECK(cubic.covered);
  CHECK(std::pow(cubic.vertices, 0.48) > 400);
  CHECK(std::pow(cubic.vertices - 2, 0.48) <= 400);
  CHECK_FALSE(paper_distinguisher_parameters({1000, 0.005, 1}).covered);
  CHECK_THROWS_WITH(paper_distinguisher_parameters({1000, 0.0001, 1}), Contains("between 1/n and 1"));
}

}  // namespace distinguisher_test
