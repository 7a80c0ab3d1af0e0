#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <swanmatch/detail/search/dense/message_passing.hpp>
#include <swanmatch/detail/search/dense/planted_hubs.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/models/adversary_rules.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/models/noise.hpp>

namespace message_passing_test {

using namespace swanmatch;
using any_rule = std::function<void(graph_editor&, graph_editor&, std::mt19937_64&)>;

detail::dense_beliefs pass(const compact_graph& a, const compact_graph& b,
                           const detail::dense_settings& settings = {}) {
  return detail::dense_message_passing(a, b, settings, detail::run_monitor());
}

/// The pairs that are likelier than not.
matching likely_pairs(const detail::dense_beliefs& beliefs, const matching& truth) {
  matching map(truth.first_size(), truth.second_size());
  for (const auto [a, b, chance] : beliefs.posteriors) {
    if (chance > 0.6) map.add(a, b);
  }
  return map;
}

/// A sample of the graph in which u and v are joined with chance `chance(u, v)`.
compact_graph sample_with(vertex size, std::uint64_t seed, const std::function<double(vertex, vertex)>& chance) {
  auto engine = detail::make_engine(seed);
  std::vector<edge> edges;
  for (vertex u = 0; u < size; ++u) {
    for (vertex v = 0; v < u; ++v) {
      if (detail::uniform_unit(engine) < chance(u, v)) edges.push_back({u, v});
    }
  }
  return {size, edges};
}

TEST_CASE("it locks at correlation 0.72, and learns that") {
  const auto pair = sample_correlated(correlated_er::with_correlation(200, 0.25, 0.72), GENERATE(0U, 1U, 2U));
  const auto beliefs = pass(pair.first, pair.second);
  CHECK(beliefs.stopped == stop_reason::converged);
  CHECK(likely_pairs(beliefs, pair.truth) == pair.truth);
  CHECK(beliefs.correlation == Approx(0.72).margin(0.02));
  CHECK(beliefs.corrupt_fraction == 0);
}

TEST_CASE("under the weak adversary it matches the clean pairs and no others") {
  const auto pair = sample_correlated({.vertices = 250, .edge_probability = 0.2});
  const auto bad = corrupt(pair.first, pair.second, {.corrupt_fraction = 0.24, .first_share = GENERATE(1.0, 0.5)});
  const auto beliefs = pass(bad.first, bad.second);
  const matching clean = bad.clean_pairs(pair.truth);
  CHECK(likely_pairs(beliefs, pair.truth) == clean);
  CHECK(beliefs.corrupt_fraction == Approx(1 - accuracy(clean, pair.truth)));
}

TEST_CASE("it survives the strong rules") {
  const auto pair = sample_correlated({.vertices = 250, .edge_probability = 0.2, .retention = 0.9});
  const std::vector<any_rule> rules{decoy_adversary{pair.truth}, hub_adversary{},   clone_adversary{},
                                    clique_adversary{},          weak_adversary{0}, weak_adversary{0.6}};
  const std::size_t rule = GENERATE(range(0U, 6U));
  const auto bad = corrupt(pair.first, pair.second, {.corrupt_fraction = 0.16, .first_share = 0.5}, rules[rule]);
  CAPTURE(rule);
  CHECK(accuracy(likely_pairs(pass(bad.first, bad.second), pair.truth), bad.untargeted_pairs(pair.truth)) == 1);
}

TEST_CASE("the graphs may differ in size") {
  const auto pair = sample_correlated({.vertices = 200, .edge_probability = 0.3, .retention = 0.95});
  auto edges = pair.first.edges();
  std::erase_if(edges, [](edge e) { return e.v >= 150; });
  const compact_graph part(150, edges);
  const auto truth = matching::from_partners(pair.truth.partners().first(150), 200);
  CHECK(likely_pairs(pass(part, pair.second), truth) == truth);
  CHECK(likely_pairs(pass(pair.second, part), truth.inverse()) == truth.inverse());
}

TEST_CASE("communities and hubs neither stop a lock nor fake one") {
  const std::vector<std::function<double(vertex, vertex)>> models{
      [](vertex u, vertex v) { return u % 4 == v % 4 ? 0.5 : 0.08; },
      [](vertex u, vertex v) { return u - v < 30 ? 0.5 : 0.0; },
      [](vertex u, vertex v) { return 16 / std::sqrt((u + 10.0) * (v + 10.0)); }};
  const std::size_t model = GENERATE(0U, 1U, 2U);
  CAPTURE(model);
  const auto pair = noisy_copy(sample_with(200, 1, models[model]), {.drop = 0.25});
  CHECK(accuracy(likely_pairs(pass(pair.first, pair.second), pair.truth), pair.truth) > 0.98);
  CHECK_FALSE(pass(sample_with(200, 2, models[model]), pair.second).locked);
}

TEST_CASE("planted hubs are told from random graphs and from a power law") {
  const auto g = sample_erdos_renyi(400, 0.05);
  CHECK(detail::has_planted_hubs(corrupt(g, g, {.corrupt_fraction = 0.1}, decoy_adversary{}).first));
  CHECK(detail::has_planted_hubs(corrupt(g, g, {.corrupt_fraction = 0.2}, clique_adversary{}).first));
  CHECK_FALSE(detail::has_planted_hubs(g));
  CHECK_FALSE(detail::has_planted_hubs(compact_graph()));
  CHECK_FALSE(detail::has_planted_hubs(
      sample_with(400, 0, [](vertex u, vertex v) { return 8 / std::sqrt((u + 1.0) * (v + 1.0)); })));
}

TEST_CASE("the anchors are true pairs, even where the decoy has more common edges") {
  const auto pair = sample_correlated({.vertices = 300, .edge_probability = 0.06});
  const auto bad =
      corrupt(pair.first, pair.second, {.corrupt_fraction = 0.2, .first_share = 0.5}, decoy_adversary{pair.truth});
  REQUIRE(common_edges(bad.first, bad.second, pair.truth) < std::size_t{30} * 120);
  const matching anchors(300, 300, detail::anchors_against_hubs(bad.first, bad.second, 0, detail::run_monitor()));
  CHECK(precision(anchors, pair.truth) == 1);
  CHECK(accuracy(anchors, bad.clean_pairs(pair.truth)) > 0.95);
  CHECK(detail::anchors_against_hubs(pair.first, pair.second, 0, detail::run_monitor()).empty());
}

TEST_CASE("it gives up on unrelated graphs") {
  const auto pair = sample_null({.vertices = GENERATE(12U, 40U, 150U), .edge_probability = 0.3});
  const auto beliefs = pass(pair.first, pair.second);
  CHECK_FALSE(beliefs.locked);
  CHECK(beliefs.stopped == stop_reason::no_signal);
  CHECK(beliefs.sweeps == detail::dense_settings{}.max_sweeps);
}

TEST_CASE("seeds and labels carry it below its threshold") {
  constexpr float never = -std::numeric_limits<float>::infinity();
  const auto pair = sample_correlated(correlated_er::with_correlation(200, 0.3, 0.52));
  const auto seeds = [&](vertex a, std::span<float> row) {
    if (a < 8) row[pair.truth[a]] += 30;
  };
  const auto labels = [&](vertex a, std::span<float> row) {
    for (vertex b = 0; b < row.size(); ++b) row[b] += pair.truth.preimage(b) % 4 == a % 4 ? 0 : never;
  };
  CHECK_FALSE(pass(pair.first, pair.second).locked);
  CHECK(likely_pairs(pass(pair.first, pair.second, {.add_prior = seeds}), pair.truth) == pair.truth);
  CHECK(likely_pairs(pass(pair.first, pair.second, {.add_prior = labels}), pair.truth) == pair.truth);
}

TEST_CASE("any thread count gives the same bits") {
  const auto pair = sample_null({.vertices = 150, .edge_probability = 0.2});
  const auto run = [&] { return pass(pair.first, pair.second, {.max_sweeps = 10}).posteriors; };
  CHECK(detail::with_threads(1, run) == detail::with_threads(2, run));
}

TEST_CASE("it stops when asked") {
  const auto pair = sample_null({.vertices = 100, .edge_probability = 0.2});
  std::stop_source source;
  const detail::run_monitor monitor(
      {.cancel = source.get_token(), .on_progress = [&](const progress&) { source.request_stop(); }});
  const auto beliefs = detail::dense_message_passing(pair.first, pair.second, {}, monitor);
  CHECK(beliefs.stopped == stop_reason::cancelled);
  CHECK(beliefs.sweeps == 1);
}

TEST_CASE("degenerate graphs give finite chances") {
  const std::vector<compact_graph> graphs{compact_graph(),
                                          sample_erdos_renyi(5, 0),
                                          sample_erdos_renyi(2, 1),
                                          sample_erdos_renyi(33, 1),
                                          sample_with(40, 0, [](vertex, vertex v) { return v == 0 ? 1.0 : 0.0; }),
                                          sample_with(40, 0, [](vertex u, vertex v) { return (u + v) % 2; })};
  for (const auto& a : graphs) {
    for (const auto& b : graphs) {
      const auto beliefs = pass(a, b, {.max_sweeps = 15});
      CHECK(std::ranges::all_of(beliefs.posteriors, [](scored_pair p) { return p.score >= 0 && p.score < 1.01; }));
      CHECK((a.num_edges() == 0 || b.num_edges() == 0 || beliefs.locked || !beliefs.posteriors.empty()));
    }
  }
}

}  // namespace message_passing_test
