#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <functional>
#include <swanmatch/detail/inference/stages.hpp>
#include <swanmatch/detail/search/dense/message_passing.hpp>
#include <swanmatch/detail/search/dense/planted_hubs.hpp>
#include <swanmatch/detail/search/hypothesis.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/models/adversary_rules.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/models/noise.hpp>

namespace message_passing_test {

using namespace swanmatch;
using any_rule = std::function<void(graph_editor&, graph_editor&, std::mt19937_64&)>;

/// What the stage finds, polished as the search would, in the caller's numbers.
struct outcome {
  bool locked = false;
  int sweeps = 0;
  matching map{};
  double correlation = 0;
  double evidence = 0;
};

outcome pass(const compact_graph& a, const compact_graph& b, const match_options& options = {},
             const detail::dense_settings& settings = {}) {
  const detail::run_monitor monitor(options.control);
  const detail::match_problem problem(a, b, options);
  detail::alignment state(problem, problem.first_guess());
  detail::dense_search search(state, settings, monitor);
  const bool locked = search.run();
  state.reset(search.spread());
  const detail::hypothesis found = detail::polished(state, monitor);
  const auto keep = found.state.model().noise.rates().keep;
  return {locked, search.sweeps(), problem.numbering().original(found.state.map()), std::sqrt(keep[0] * keep[1]),
          found.evidence};
}

/// Its pairs if it locks, and otherwise none.
matching locked_pairs(const compact_graph& a, const compact_graph& b, const match_options& options = {}) {
  const outcome found = pass(a, b, options);
  return found.locked ? found.map : matching(a.num_vertices(), b.num_vertices());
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
  const auto found = pass(pair.first, pair.second);
  CHECK(found.locked);
  CHECK(found.map == pair.truth);
  CHECK(found.correlation == Approx(0.72).margin(0.02));
}

TEST_CASE("under the weak adversary it matches the clean pairs and no others") {
  const auto pair = sample_correlated({.vertices = 250, .edge_probability = 0.2});
  const auto bad = corrupt(pair.first, pair.second, {.corrupt_fraction = 0.24, .first_share = GENERATE(1.0, 0.5)});
  CHECK(locked_pairs(bad.first, bad.second) == bad.clean_pairs(pair.truth));
}

TEST_CASE("it survives the strong rules") {
  const auto pair = sample_correlated({.vertices = 250, .edge_probability = 0.2, .retention = 0.9});
  const std::vector<any_rule> rules{decoy_adversary{pair.truth}, hub_adversary{},   clone_adversary{},
                                    clique_adversary{},          weak_adversary{0}, weak_adversary{0.6}};
  const std::size_t rule = GENERATE(range(0U, 6U));
  const auto bad = corrupt(pair.first, pair.second, {.corrupt_fraction = 0.16, .first_share = 0.5}, rules[rule]);
  CAPTURE(rule);
  CHECK(accuracy(locked_pairs(bad.first, bad.second), bad.untargeted_pairs(pair.truth)) == 1);
}

TEST_CASE("the graphs may differ in size") {
  const auto pair = sample_correlated({.vertices = 200, .edge_probability = 0.3, .retention = 0.95});
  auto edges = pair.first.edges();
  std::erase_if(edges, [](edge e) { return e.v >= 150; });
  const compact_graph part(150, edges);
  const auto truth = matching::from_partners(pair.truth.partners().first(150), 200);
  CHECK(locked_pairs(part, pair.second) == truth);
  CHECK(locked_pairs(pair.second, part) == truth.inverse());
}

TEST_CASE("communities and hubs neither stop a lock nor fake one") {
  const std::vector<std::function<double(vertex, vertex)>> models{
      [](vertex u, vertex v) { return u % 4 == v % 4 ? 0.5 : 0.08; },
      [](vertex u, vertex v) { return u - v < 30 ? 0.5 : 0.0; },
      [](vertex u, vertex v) { return 16 / std::sqrt((u + 10.0) * (v + 10.0)); }};
  const std::size_t model = GENERATE(0U, 1U, 2U);
  CAPTURE(model);
  const auto pair = noisy_copy(sample_with(200, 1, models[model]), {.drop = 0.25});
  CHECK(accuracy(locked_pairs(pair.first, pair.second), pair.truth) > 0.98);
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
  const detail::run_monitor monitor;
  const detail::match_problem problem(bad.first, bad.second, {});
  const matching none(300, 300);
  detail::proposal out{detail::alignment(problem, problem.first_guess()), none};
  detail::start_against_hubs(out, {monitor, 1e9});
  const matching anchors = problem.numbering().original(out.state.model().vertices.seeds);
  CHECK(precision(anchors, pair.truth) == 1);
  CHECK(accuracy(anchors, bad.clean_pairs(pair.truth)) > 0.95);
  const auto binds = [](const detail::stage& each) { return each.terms.binding; };
  CHECK(std::ranges::any_of(detail::list_stages(problem), binds));
  CHECK(std::ranges::none_of(detail::list_stages({pair.first, pair.second, {}}), binds));
}

TEST_CASE("it gives up on unrelated graphs") {
  const auto pair = sample_null({.vertices = GENERATE(12U, 40U, 150U), .edge_probability = 0.3});
  const auto found = pass(pair.first, pair.second);
  CHECK_FALSE(found.locked);
  CHECK(found.sweeps == detail::dense_settings{}.max_sweeps);
}

TEST_CASE("seeds and labels carry it below its threshold") {
  const auto pair = sample_correlated(correlated_er::with_correlation(200, 0.3, 0.52));
  auto seeds = pair.truth.pairs();
  seeds.resize(8);
  vertex_labels labels{std::vector<std::uint32_t>(200), std::vector<std::uint32_t>(200), true};
  for (const auto [a, b] : pair.truth.pairs()) labels.first[a] = labels.second[b] = a % 4;
  CHECK_FALSE(pass(pair.first, pair.second).locked);
  CHECK(locked_pairs(pair.first, pair.second, {.seeds = seeds}) == pair.truth);
  CHECK(locked_pairs(pair.first, pair.second, {.labels = labels}) == pair.truth);
}

TEST_CASE("any thread count gives the same bits") {
  const auto pair = sample_null({.vertices = 150, .edge_probability = 0.2});
  const auto run = [&] { return pass(pair.first, pair.second, {}, {.max_sweeps = 10}); };
  const outcome one = detail::with_threads(1, run);
  const outcome two = detail::with_threads(2, run);
  CHECK(one.map.size() > 0);
  CHECK(one.map == two.map);
  CHECK(one.evidence == two.evidence);
}

TEST_CASE("it stops when asked") {
  const auto pair = sample_null({.vertices = 100, .edge_probability = 0.2});
  std::stop_source source;
  const run_control control{.cancel = source.get_token(),
                            .on_progress = [&](const progress&) { source.request_stop(); }};
  const auto found = pass(pair.first, pair.second, {.control = control});
  CHECK_FALSE(found.locked);
  CHECK(found.sweeps == 1);
}

TEST_CASE("degenerate graphs give finite evidence") {
  const std::vector<compact_graph> graphs{compact_graph(),
                                          sample_erdos_renyi(5, 0),
                                          sample_erdos_renyi(2, 1),
                                          sample_erdos_renyi(33, 1),
                                          sample_with(40, 0, [](vertex, vertex v) { return v == 0 ? 1.0 : 0.0; }),
                                          sample_with(40, 0, [](vertex u, vertex v) { return (u + v) % 2; })};
  for (const auto& a : graphs) {
    for (const auto& b : graphs) {
      CAPTURE(a.num_edges(), b.num_edges());
      const auto found = pass(a, b, {}, {.max_sweeps = 15});
      CHECK(std::isfinite(found.evidence));
      CHECK((found.correlation >= 0 && found.correlation <= 1));
      CHECK((detail::match_problem(a, b, {}).fewer_edges() == 0 || found.locked || found.sweeps == 15));
    }
  }
}

}  // namespace message_passing_test
