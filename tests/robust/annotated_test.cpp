// The adversaries on graphs with directions, weights and layers.

#include <catch2/catch.hpp>
#include <set>
#include <support/arc_text.hpp>
#include <swanmatch/adaptors/eigen.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/adversary_rules.hpp>
#include <swanmatch/models/erdos_renyi.hpp>

namespace annotated_test {

using namespace swanmatch;
using support::arc_text;

const correlated_er rich{60, 0.3, 0.9, {.weight_correlation = 0.9, .directed = true, .layers = 3}};

/// The graph without the edges at these vertices.
compact_graph without(const compact_graph& g, const std::vector<vertex>& taken) {
  auto arcs = g.arcs();
  std::erase_if(arcs,
                [&](const arc& e) { return std::ranges::count(taken, e.from) + std::ranges::count(taken, e.to) > 0; });
  return {g.num_vertices(), arcs, g.properties(), g.layer_names()};
}

TEMPLATE_TEST_CASE("a rule keeps the clean arcs, and draws new ones from the graph's own", "", weak_adversary,
                   shuffle_adversary, decoy_adversary, hub_adversary, clone_adversary, clique_adversary) {
  const auto pair = sample_correlated(rich, 1);
  const corruption_options budget{.corrupt_fraction = 0.3, .seed = 2};
  const auto bad = corrupt(pair.first, pair.second, budget, TestType{});
  CHECK(arc_text(without(bad.first, bad.first_corrupt)) == arc_text(without(pair.first, bad.first_corrupt)));
  CHECK(arc_text(bad.second) == arc_text(pair.second));
  CHECK(bad.first == corrupt(with_properties(pair.first, {}), pair.second, budget, TestType{}).first);
  std::set<std::pair<float, std::uint32_t>> kinds;
  for (const arc& e : pair.first.arcs()) kinds.emplace(e.weight, e.layer);
  CHECK(std::ranges::all_of(bad.first.arcs(), [&](const arc& e) { return kinds.contains({e.weight, e.layer}); }));
  CHECK(bad.first.arcs().size() == bad.first.num_edges());
}

TEST_CASE("shuffled vertices take their arcs along") {
  const compact_graph g = sample_correlated(rich, 1).first;
  const auto result = sanitize(g, {.fraction = 0.4, .seed = 5});
  auto arcs = g.arcs();
  for (arc& e : arcs) e = {result.moved_to[e.from], result.moved_to[e.to], e.weight, e.layer};
  const std::string expected = arc_text({60, arcs, g.properties()});
  CHECK(arc_text(result.published) == expected);
  CHECK(arc_text(corrupt(g, g, {.corrupt_fraction = 0.4, .seed = 5}, shuffle_adversary{}).first) == expected);

  const auto m = from_compact<Eigen::MatrixXf>(g);
  const auto published = sanitize<Eigen::MatrixXf>(m, {.fraction = 0.4, .seed = 5}).published;
  for (const arc& e : g.arcs()) REQUIRE(published(result.moved_to[e.from], result.moved_to[e.to]) == e.weight);
}

TEST_CASE("an editor copies the arcs of the edge that it is shown") {
  const std::vector<arc> arcs{{0, 1, 2}, {1, 0, 3}, {2, 3, 4}};
  const compact_graph g(4, arcs, {.directed = true, .weighted = true});
  graph_editor editor(g, 1);
  editor.corrupt(3);
  editor.connect(3, 0, {0, 1});
  editor.connect(3, 2);
  CHECK(arc_text(editor.edited()) == "0>1=2 0>3=3 1>0=3 2>3=4 3>0=2");
  CHECK_THROWS_WITH(editor.connect(3, 1, {0, 2}), Catch::Contains("no edge (0, 2)"));
}

TEST_CASE("corrupt vertices are found in weighted and layered pairs") {
  const correlated_er model =
      GENERATE(correlated_er{300, 0.06, 0.9, {.weight_correlation = 0.9}},
               correlated_er{300, 0.06, 0.9, {.directed = true, .layers = 4, .rename_layers = true}},
               correlated_er{100, 1, 1, {.weight_correlation = 0.95}});
  CAPTURE(model.vertices, model.arcs.layers);
  const auto pair = sample_correlated(model, 1);
  const auto bad = corrupt(pair.first, pair.second, {.corrupt_fraction = 0.1, .seed = 2});
  const match_result result = match(bad.first, bad.second);
  CHECK(result.used == model.arcs.properties());
  CHECK(accuracy(result.map, bad.clean_pairs(pair.truth)) > 0.98);
  std::size_t misjudged = 0;
  for (vertex v = 0; v < model.vertices; ++v) {
    misjudged += (result.first_suspicion[v] > 0.5) != std::ranges::binary_search(bad.first_corrupt, v) ? 1 : 0;
  }
  CHECK(misjudged <= bad.first_corrupt.size() / 10);
}

}  // namespace annotated_test
