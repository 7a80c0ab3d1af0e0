#include <catch2/catch.hpp>
#include <map>
#include <set>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/models/noise.hpp>

namespace sampling_test {

using namespace swanmatch;

TEST_CASE("a correlated pair has the model's rates, and a null pair shares edges by chance") {
  const correlated_er model{.vertices = 600, .edge_probability = GENERATE(0.1, 0.6, 1.0), .retention = 0.7};
  const double expected = 600.0 * 599 / 2 * model.density();
  const auto pair = sample_correlated(model, 3);
  CHECK(pair.first.num_edges() == Approx(expected).epsilon(0.03));
  CHECK(pair.second.num_edges() == Approx(expected).epsilon(0.03));
  CHECK(common_edges(pair.first, pair.second, pair.truth) == Approx(0.7 * expected).epsilon(0.03));
  const auto null = sample_null(model, 3);
  CHECK(common_edges(null.first, null.second, pair.truth) == Approx(model.density() * expected).epsilon(0.1));
}

TEST_CASE("the portable logarithm is the logarithm") {
  for (const double x : {1e-300, 1e-9, 0.3, 0.7071, 0.7072, 0.999999, 1.0}) {
    CHECK(detail::portable_log(x) == Approx(std::log(x)).epsilon(1e-14));
  }
}

TEST_CASE("samples of extreme models") {
  CHECK(sample_erdos_renyi(0, 0.5).num_vertices() == 0);
  CHECK(sample_erdos_renyi(9, 0).num_edges() == 0);
  CHECK(sample_erdos_renyi(9, 1).num_edges() == 36);
  CHECK(correlated_er::with_correlation(10, 0.16, 0.7).correlation() == Approx(0.7));
  CHECK_THROWS_WITH(sample_correlated({10, 1.5, 1}), Catch::Contains("1.5"));
}

TEST_CASE("noise drops and adds exactly what it is asked to") {
  const auto g = sample_erdos_renyi(100, 0.1, 2);
  const auto tenth = static_cast<std::size_t>(std::llround(0.1 * static_cast<double>(g.num_edges())));
  const auto pair = noisy_copy(g, {.drop = 0.1, .add = 0.1, .seed = 4});
  CHECK(pair.first == g);
  CHECK(pair.second.num_edges() == g.num_edges());
  CHECK(common_edges(g, pair.second, pair.truth) == g.num_edges() - tenth);
  CHECK(noisy_copy(g, {.relabel = false}).second == g);
  CHECK_THROWS_WITH(noisy_copy(g, {.add = 100}), Catch::Contains("no room"));
}

/// Each arc of the first graph with its copy, which is given in the first graph's vertices.
std::vector<std::array<arc, 2>> arcs_and_copies(const graph_pair<>& pair) {
  std::map<std::pair<vertex, vertex>, arc> copies;
  for (const arc& e : pair.second.arcs()) {
    const arc back{pair.truth.preimage(e.from), pair.truth.preimage(e.to), e.weight, e.layer};
    copies[std::minmax(back.from, back.to)] = back;
  }
  std::vector<std::array<arc, 2>> both;
  for (const arc& e : pair.first.arcs()) {
    const auto copy = copies.find(std::minmax(e.from, e.to));
    if (copy != copies.end()) both.push_back({e, copy->second});
  }
  return both;
}

TEST_CASE("weights, directions and layers have the model's laws") {
  const double correlation = GENERATE(-0.4, 0.7);
  const arc_model arcs{
      .weight_correlation = correlation, .directed = true, .reversal = 0.1, .layers = 4, .layer_noise = 0.2};
  const auto both = arcs_and_copies(sample_correlated({200, 1, 1, arcs}, 3));
  REQUIRE(both.size() == 200 * 199 / 2);
  const auto mean = [&](auto value) {
    double sum = 0;
    for (const auto& [e, copy] : both) sum += static_cast<double>(value(e, copy));
    return Approx(sum / static_cast<double>(both.size())).margin(0.03);
  };
  CHECK(mean([](arc e, arc) { return e.weight; }) == 0);
  CHECK(mean([](arc, arc copy) { return copy.weight * copy.weight; }) == 1);
  CHECK(mean([](arc e, arc) { return std::abs(e.weight) < 1; }) == 0.6827);
  CHECK(mean([](arc e, arc copy) { return e.weight * copy.weight; }) == correlation);
  CHECK(mean([](arc e, arc) { return e.from < e.to; }) == 0.5);
  CHECK(mean([](arc e, arc copy) { return e.from != copy.from; }) == 0.1);
  CHECK(mean([](arc e, arc) { return e.layer == 3; }) == 0.25);
  CHECK(mean([](arc e, arc copy) { return e.layer != copy.layer; }) == 0.2 * 3 / 4);
}

TEST_CASE("what the edges carry does not change which they are") {
  const correlated_er plain{100, 0.1, 0.8};
  const correlated_er rich{100, 0.1, 0.8, {.weight_correlation = 0.5, .layers = 9, .rename_layers = true}};
  const auto pair = sample_correlated(rich, 5);
  CHECK(pair.second == sample_correlated(plain, 5).second);
  CHECK(sample_null(rich, 5).second == sample_null(plain, 5).second);
  CHECK(sample_null(rich, 5).second.properties() == arc_properties{.weighted = true, .layered = true});
  std::set<std::pair<std::uint32_t, std::uint32_t>> renaming;
  for (const auto& [e, copy] : arcs_and_copies(pair)) renaming.emplace(e.layer, copy.layer);
  CHECK(renaming.size() == 9);
  CHECK(std::ranges::any_of(renaming, [](auto layers) { return layers.first != layers.second; }));
  CHECK_THROWS_WITH(sample_correlated({10, 1, 1, {.weight_correlation = 2}}), Catch::Contains("not 2"));
  CHECK_THROWS_WITH(sample_correlated({100'000'000, 1, 1}), Catch::Contains("memory"));
}

TEST_CASE("a noisy copy keeps the arcs of its edges, and its new edges are like the old") {
  const compact_graph g =
      sample_correlated({100, 0.1, 1, {.weight_correlation = 0, .directed = true, .layers = 3}}).first;
  const noise_options noise{.drop = 0.2, .add = 0.5, .seed = 4};
  const auto pair = noisy_copy(g, noise);
  CHECK(pair.second == noisy_copy(with_properties(g, {}), noise).second);
  const auto both = arcs_and_copies(pair);
  CHECK(both.size() == Approx(0.8 * static_cast<double>(g.num_edges())).margin(1));
  for (const auto& [e, copy] : both) {
    REQUIRE(std::tie(e.from, e.weight, e.layer) == std::tie(copy.from, copy.weight, copy.layer));
  }
  std::map<float, std::uint32_t> layer_of;
  for (const arc& e : g.arcs()) layer_of[e.weight] = e.layer;
  for (const arc& e : pair.second.arcs()) REQUIRE(layer_of.at(e.weight) == e.layer);
}

}  // namespace sampling_test
