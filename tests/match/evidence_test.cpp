// Each kind of evidence, through `match` with its defaults.

#include <catch2/catch.hpp>
#include <cmath>
#include <limits>
#include <support/evidence.hpp>
#include <support/shapes.hpp>
#include <swanmatch/graph/layers.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/match.hpp>
#include <vector>

namespace evidence_test {

using namespace swanmatch;
using support::complete_pair;
using support::marked_pair;
using support::normal;

double accuracy_of(const graph_pair<>& pair, const match_options& options = {}) {
  return accuracy(match(pair.first, pair.second, options).map, pair.truth);
}

void check_found(const graph_pair<>& pair, double least) {
  const auto result = match(pair.first, pair.second);
  CHECK(accuracy(result.map, pair.truth) >= least);
  CHECK(result.verdict.related);
}

/// Too sparse and noisy for its edges alone.
graph_pair<> faint_pair(const arc_model& arcs = {}) { return marked_pair(100, 5, 0.55, arcs); }

/// Arcs between two graphs, each with its mirror image.
arcs_between mirrored_arcs(const matching& truth) {
  arcs_between between;
  for (const auto [u, v] : sample_erdos_renyi(truth.size(), 0.2, 9).edges()) {
    between.first_to_second.push_back({u, truth[v]});
    between.second_to_first.push_back({truth[u], v});
  }
  return between;
}

TEST_CASE("complete graphs are matched by normal weights") {
  check_found(complete_pair(60, {.weight_correlation = 0.85}), 1);
}

TEST_CASE("points are matched by their distances") {
  const matching truth = support::shuffled(60, 1);
  check_found(
      {support::distances(60, 10, 0, 1), support::distances(60, 10, 0.2F, 1).relabelled(truth.partners()), truth}, 1);
}

TEST_CASE("a tournament is matched although arcs are turned") {
  check_found(complete_pair(60, {.directed = true, .reversal = 0.05}), 1);
}

TEST_CASE("nearly complete graphs are matched by the edges that they lack") {
  const auto sparse = marked_pair(100, 7, 0.9, {});
  const auto complement = [](const compact_graph& g) {
    return shapes::from_rule(100, [&](vertex u, vertex v) { return !g.has_edge(u, v); });
  };
  const auto a = complement(sparse.first);
  const auto b = complement(sparse.second);
  const auto result = match(a, b);
  CHECK(accuracy(result.map, sparse.truth) > 0.97);
  CHECK(result.verdict.related);
  CHECK(result.common_edges == common_edges(a, b, result.map));
  CHECK(result.rates.first_retention > 0.98);
}

TEST_CASE("layers are found under other names, directed or not") {
  std::vector<compact_graph> first;
  std::vector<compact_graph> second;
  const matching truth = support::shuffled(120, 2);
  for (std::uint64_t layer = 0; layer < 4; ++layer) {
    const auto pair = marked_pair(120, 2.5, 0.9, {.directed = layer % 2 == 0}, layer);
    first.push_back(pair.first);
    second.push_back(pair.second.relabelled(compose(pair.truth.inverse(), truth).partners()));
  }
  std::ranges::rotate(second, second.begin() + 1);
  const auto a = stack_layers(first, {"a", "b", "c", "d"});
  const auto b = stack_layers(second, {"w", "x", "y", "z"});
  const bool turned = GENERATE(false, true);
  const auto result = turned ? match(b, a) : match(a, b);
  CHECK(accuracy(result.map, turned ? truth.inverse() : truth) > 0.98);
  CHECK(result.used == arc_properties{.directed = true, .layered = true});
  REQUIRE(result.layers.size() == 4);
  for (vertex layer = 0; layer < 4; ++layer) {
    CHECK(result.layers[layer].a == layer);
    CHECK(result.layers[layer].b == (layer + (turned ? 1 : 3)) % 4);
    CHECK(result.layers[layer].score > 0.9);
  }
}

TEST_CASE("weights that mean nothing, such as timestamps, cost no accuracy") {
  const auto pair = marked_pair(120, 8, 0.85, {.weight_correlation = 0});
  const double without = accuracy_of(pair, {.weighted = false});
  CHECK(without > 0.95);
  CHECK(accuracy_of(pair) >= without - 0.01);
}

TEST_CASE("features carry a pair that is too faint without them") {
  const auto pair = faint_pair();
  auto features = support::correlated_features(pair.truth, 8, 0.85F);
  SECTION("which it is") { CHECK(accuracy_of(pair, {.method = match_method::edge_pairs}) < 0.3); }
  SECTION("with gaps") {
    for (std::size_t k = 0; k < features.first.values.size(); k += 7)
      features.first.values[k] = std::numeric_limits<float>::quiet_NaN();
    CHECK(accuracy_of(pair, {.features = features}) > 0.9);
  }
  SECTION("in other units, with the columns in another order and one more") {
    features.first.names = {"a", "b", "c", "d", "e", "f", "g", "h"};
    features.second = support::table_of(100, 9, [&](vertex b, std::size_t k) {
      return k == 8 ? normal(3, b) : 1000 * std::exp(features.second.values[8 * b + 7 - k]);
    });
    features.second.names = {"h", "g", "f", "e", "d", "c", "b", "a", "other"};
    CHECK(accuracy_of(pair, {.features = features}) > 0.9);
  }
}

TEST_CASE("features without a common column place the vertices that have no edges") {
  const auto core = marked_pair(150, 8, 0.95, {});
  matching truth(180, 180, core.truth.pairs());
  for (vertex v = 150; v < 180; ++v) truth.add(v, 329 - v);
  const vertex_features features{support::table_of(180, 6, [](vertex a, std::size_t k) { return normal(1, a, k); }),
                                 support::table_of(180, 7, [&](vertex b, std::size_t k) {
                                   return 0.5F * normal(1, truth.preimage(b), k % 6) -
                                          normal(1, truth.preimage(b), (k + 1) % 6);
                                 })};
  CHECK(accuracy_of({{180, core.first.edges()}, {180, core.second.edges()}, truth}, {.features = features}) > 0.97);
}

TEST_CASE("features of pure noise cost no accuracy") {
  const auto pair = marked_pair(200, 8, 0.85, {});
  CHECK(accuracy_of(pair, {.features = support::correlated_features(pair.truth, 8, 0)}) >= accuracy_of(pair) - 0.01);
}

TEST_CASE("arcs between the graphs carry a pair that is too faint without them") {
  const auto pair = faint_pair({.directed = true});
  CHECK(accuracy_of(pair, {.between = mirrored_arcs(pair.truth)}) > 0.97);
}

TEST_CASE("a fork against a join keeps one arc, or two edges") {
  const compact_graph fork(3, std::vector<arc>{{0, 1}, {0, 2}}, {.directed = true});
  const compact_graph join(3, std::vector<arc>{{1, 0}, {2, 0}}, {.directed = true});
  const auto objective = GENERATE(match_objective::likelihood, match_objective::ec, match_objective::s3);
  CAPTURE(objective);
  const auto result = match(fork, join, {.objective = objective});
  CHECK(result.common_edges == 1);
  CHECK(std::ranges::count_if(fork.arcs(), [&](arc e) { return result.map[e.to] == 0; }) == 1);
  CHECK(match(fork, join, {.objective = objective, .directed = false}).common_edges == 2);
}

TEST_CASE("independent graphs are not related, whatever they carry") {
  const auto draw = [model = GENERATE(range(0, 6))](std::uint64_t seed) {
    UNSCOPED_INFO("model " << model);
    switch (model) {
      case 0: return marked_pair(40, 5, 1, {.weight_correlation = 1}, seed).first;
      case 1: return marked_pair(40, 5, 1, {.directed = true, .layers = 6}, seed).first;
      case 2: return complete_pair(30, {.weight_correlation = 1}, seed).first;
      case 3: return complete_pair(30, {.directed = true}, seed).first;
      case 4: return support::weighted_clique(30, [](vertex, vertex) { return 2.0F; });
      default: return shapes::clique(30);
    }
  };
  CHECK_FALSE(test_correlation(draw(1), draw(2)).related);
}

TEST_CASE("the distances of independent points are seldom related") {
  int alarms = 0;
  for (const unsigned dimensions : {1U, 2U, 3U, 5U}) {
    for (const std::uint64_t seed : {1U, 3U}) {
      const auto a = support::distances(30, dimensions, 0, seed);
      alarms += test_correlation(a, support::distances(30, dimensions, 0, seed + 1)).related ? 1 : 0;
    }
  }
  CHECK(alarms <= 2);  // At the default level, more has a chance of 0.006.
}

TEST_CASE("each kind of evidence gives the same bits on one thread and on two") {
  const int kind = GENERATE(range(0, 5));
  CAPTURE(kind);
  const std::vector<arc_model> arcs{{.weight_correlation = 0.9},
                                    {.directed = true, .layers = 5, .rename_layers = true}};
  const auto pair = kind == 4 ? complete_pair(70, {.weight_correlation = 0.95, .directed = true})
                              : marked_pair(300, 5, 0.9, kind < 2 ? arcs[kind] : arc_model{});
  match_options options{.candidates = 2, .control = {.threads = 1}};
  if (kind == 2) options.features = support::correlated_features(pair.truth, 4, 0.7F);
  if (kind == 3) options.between = mirrored_arcs(pair.truth);
  const auto one = match(pair.first, pair.second, options);
  options.control.threads = 2;
  const auto two = match(pair.first, pair.second, options);
  CHECK(one.map == two.map);
  CHECK(one.confidence == two.confidence);
  CHECK(one.candidates == two.candidates);
  CHECK(one.layers == two.layers);
  CHECK(one.verdict.p_value == two.verdict.p_value);
}

TEST_CASE("evidence that does not fit is refused with its cause") {
  using Catch::Contains;
  const auto g = shapes::path(4);
  const feature_table good{1, {1, 2, 3, 4}};
  CHECK_THROWS_WITH(match(g, g, {.weighted = true}), Contains("weights"));
  CHECK_THROWS_WITH(match(g, g, {.layered = true}), Contains("layers"));
  CHECK_THROWS_WITH(match(g, g, {.features = {good, {}}}), Contains("one graph only"));
  CHECK_THROWS_WITH(match(g, g, {.features = {good, {2, {1, 2, 3}}}}), Contains("3 features in 2 columns"));
  CHECK_THROWS_WITH(match(g, g, {.features = {good, {1, {1, 2, 3, 4}, {"x", "y"}}}}), Contains("2 names"));
  CHECK_THROWS_WITH(match(g, g, {.between = {{{0, 4}}}}), Contains("arc (0, 4)"));
  CHECK_THROWS_WITH(match(g, g, {.seeds = {{0, 4}}, .between = {{{0, 1}}}}), Contains("(0, 4)"));
}

}  // namespace evidence_test
