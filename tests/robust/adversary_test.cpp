#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <limits>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/models/adversary_rules.hpp>
#include <swanmatch/models/corruption_bounds.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <type_traits>

#include "support/minimal_graph.hpp"

namespace adversary_test {

using namespace swanmatch;
using any_rule = std::function<void(graph_editor&, graph_editor&, std::mt19937_64&)>;

bool among(const std::vector<vertex>& set, vertex v) { return std::ranges::binary_search(set, v); }

/// The pairs that differ although neither end is corrupt.
std::size_t clean_changes(const compact_graph& before, const compact_graph& after, const std::vector<vertex>& taken) {
  std::size_t count = 0;
  for (vertex u = 0; u < before.num_vertices(); ++u) {
    for (vertex v = 0; v < u; ++v) {
      count += !among(taken, u) && !among(taken, v) && before.has_edge(u, v) != after.has_edge(u, v) ? 1 : 0;
    }
  }
  return count;
}

TEST_CASE("every rule spends its budget and leaves the clean pairs alone") {
  const auto a = sample_erdos_renyi(60, 0.2, 1);
  const auto b = sample_erdos_renyi(40, 0.2, 2);
  const std::vector<any_rule> rules{weak_adversary{}, shuffle_adversary{}, decoy_adversary{},
                                    hub_adversary{},  clone_adversary{},   clique_adversary{}};
  const any_rule& rule = rules[GENERATE(range(0U, 6U))];
  const double share = GENERATE(0.0, 0.25, 1.0);
  const corruption_options budget{.corrupt_fraction = 0.4, .first_share = share, .seed = 3};
  const auto result = corrupt(a, b, budget, rule);
  CHECK(static_cast<double>(result.first_corrupt.size()) == 24 * share);
  CHECK(static_cast<double>(result.second_corrupt.size()) == 16 * (1 - share));
  CHECK(clean_changes(a, result.first, result.first_corrupt) == 0);
  CHECK(clean_changes(b, result.second, result.second_corrupt) == 0);
  CHECK_FALSE((result.first == a && result.second == b));
  const auto again = corrupt(support::minimal_graph(a), support::minimal_graph(b), budget, rule);
  CHECK((again.first == result.first && again.second == result.second));
  CHECK(corrupt(a, b, {}, rule).first == a);
  CHECK(corrupt(compact_graph(), compact_graph(), budget, rule).first.num_vertices() == 0);
}

TEST_CASE("the editor refuses what Definition 2.2 forbids") {
  static_assert(!std::is_copy_assignable_v<graph_editor>);
  const compact_graph path(4, {{0, 1}, {1, 2}, {2, 3}});
  graph_editor editor(path, 1);
  editor.corrupt(0);
  editor.corrupt(0);
  CHECK_THROWS_WITH(editor.corrupt(1), Catch::Contains("budget of 1"));
  CHECK_THROWS_WITH(editor.connect(1, 3), Catch::Contains("neither vertex is corrupt"));
  CHECK_THROWS_WITH(editor.disconnect(1, 2), Catch::Contains("neither vertex is corrupt"));
  CHECK_THROWS_WITH(editor.isolate(2), Catch::Contains("not corrupt"));
  CHECK_THROWS_WITH(editor.connect(0, 4), Catch::Contains("no vertex 4"));
  CHECK(editor.edited() == path);
  CHECK_THROWS_WITH(corrupt(path, path, {.corrupt_fraction = 1.5}), Catch::Contains("1.5"));
  CHECK_THROWS_WITH(corrupt(path, path, {.corrupt_fraction = 0.5}, weak_adversary{2}), Catch::Contains("not 2"));
}

TEST_CASE("edits act as they would on an adjacency matrix") {
  constexpr vertex size = 8;
  auto engine = detail::make_engine(GENERATE(range(0U, 20U)));
  const auto g = sample_erdos_renyi(size, 0.5, engine());
  auto expected = g.edges();
  graph_editor editor(g, size / 2);
  for (vertex v = 0; v < size / 2; ++v) editor.corrupt(v);
  for (int step = 0; step < 40; ++step) {
    const auto u = static_cast<vertex>(detail::uniform_below(engine, size / 2));
    const auto v = static_cast<vertex>(detail::uniform_below(engine, size));
    if (step % 13 == 5) {
      editor.isolate(u);
      std::erase_if(expected, [&](edge e) { return e.u == u || e.v == u; });
    } else if (step % 2 == 0) {
      editor.connect(v, u);
      expected.push_back({u, v});
    } else {
      editor.disconnect(u, v);
      std::erase_if(expected, [&](edge e) { return e == edge{u, v} || e == edge{v, u}; });
    }
  }
  CHECK(editor.edited() == compact_graph(size, expected));
}

TEST_CASE("the weak adversary draws each pair once, whatever it was") {
  const auto g = sample_erdos_renyi(400, 0.5, 1);
  const auto result = corrupt(g, g, {.corrupt_fraction = 0.5}, weak_adversary{0.2});
  double inside = 0;
  double across = 0;
  double kept = 0;
  for (const auto [u, v] : result.first.edges()) {
    const int ends = (among(result.first_corrupt, u) ? 1 : 0) + (among(result.first_corrupt, v) ? 1 : 0);
    inside += ends == 2 ? 1 : 0;
    across += ends == 1 ? 1 : 0;
    kept += ends > 0 && g.has_edge(u, v) ? 1 : 0;
  }
  CHECK(inside / (200 * 199 / 2.0) == Approx(0.2).margin(0.012));
  CHECK(across / (200 * 200) == Approx(0.2).margin(0.008));
  CHECK(kept / (inside + across) == Approx(0.5).margin(0.02));
}

TEST_CASE("the weak adversary leaves a share α* of the pairs clean, and the density as it was") {
  const auto pair = sample_correlated(correlated_er::with_mean_degree(20'000, 4, 0.9));
  const auto result = corrupt(pair.first, pair.second, {.corrupt_fraction = 0.6, .first_share = 0.5});
  CHECK(accuracy(result.clean_pairs(pair.truth), pair.truth) == Approx(recoverable_fraction(0.6, 0.5)).margin(0.007));
  CHECK(detail::share(result.first.num_edges(), pair.first.num_edges()) == Approx(1).margin(0.02));
}

TEST_CASE("sanitize is Algorithm 1: a relabelling that moves only its set") {
  auto edges = sample_erdos_renyi(50, 0.2, 1).edges();
  for (vertex v = 0; v < 50; v += 2) edges.push_back({v, v});
  const compact_graph g(50, edges);
  const auto result = sanitize(g, {.fraction = 0.4, .seed = 5});
  CHECK(result.shuffled.size() == 20);
  CHECK(common_edges(g, result.published, result.moved_to) == g.num_edges());
  for (vertex v = 0; v < 50; ++v) CHECK((result.moved_to[v] == v || among(result.shuffled, v)));
  CHECK(corrupt(g, g, {.corrupt_fraction = 0.4, .seed = 5}, shuffle_adversary{}).first == result.published);
  CHECK(sanitize(support::minimal_graph(g), {.fraction = 0.4, .seed = 5}).moved_to == result.moved_to);
  CHECK_FALSE(sanitize(g, {.fraction = 1}).moved_to == sanitize(g, {.fraction = 1}).moved_to);
}

TEST_CASE("Algorithm 2 plants bicliques on disjoint pairs") {
  const auto pair = sample_correlated({.vertices = 100});
  const auto result =
      corrupt(pair.first, pair.second, {.corrupt_fraction = 0.2, .first_share = 0.5}, decoy_adversary{pair.truth});
  CHECK(result.first.num_edges() == 10 * 40);
  CHECK(result.second.num_edges() == 10 * 40);
  for (const auto [u, v] : pair.truth.pairs()) CHECK((result.first.degree(u) == 0) != (result.second.degree(v) == 0));
}

TEST_CASE("the hub, clone and clique rules do what they say") {
  const auto g = sample_erdos_renyi(80, 0.2, 1);
  const corruption_options budget{.corrupt_fraction = 0.25};
  const auto degree = [&](vertex v) { return g.degree(v); };

  const auto hubs = corrupt(g, g, budget, hub_adversary{}).first_corrupt;
  const std::size_t least = degree(std::ranges::min(hubs, {}, degree));
  for (vertex v = 0; v < 80; ++v) CHECK((among(hubs, v) || degree(v) <= least));

  const auto cloned = corrupt(g, g, budget, clone_adversary{});
  CHECK(cloned.first_targets.size() == 20);
  CHECK(cloned.untargeted_pairs(matching::from_partners(detail::identity_permutation(80), 80)).size() == 40);
  for (const vertex target : cloned.first_targets) {
    CHECK(std::ranges::any_of(cloned.first_corrupt, [&](vertex v) {
      return std::ranges::equal(cloned.first.neighbors(v), cloned.first.neighbors(target));
    }));
  }

  const auto clique = corrupt(g, g, budget, clique_adversary{});
  auto expected = g.edges();
  for (const vertex u : clique.first_corrupt) {
    for (const vertex v : clique.first_corrupt) expected.push_back({u, v});
  }
  CHECK(clique.first.edges() == compact_graph(80, expected).edges());
}

TEST_CASE("the bounds are the paper's formulas") {
  const double gamma = GENERATE(0.01, 0.3);
  const double lambda = GENERATE(0.2, 1.0);
  const double clean = 1 - gamma + lambda * (1 - lambda) * gamma * gamma;
  CHECK(recoverable_fraction(gamma, lambda) == Approx(clean));
  CHECK(clean_recovery_threshold(0.8, gamma, lambda) == Approx(1 / (0.64 * clean)));
  CHECK(clean_recovery_threshold(0, gamma, lambda) == std::numeric_limits<double>::infinity());
  CHECK(forced_imprecision(gamma, 0.2) == Approx(0.8 * gamma));
  CHECK(tolerated_corruption_sparse(0.8, 0.5) == Approx(0.15));
  CHECK(tolerated_corruption_dense(0.3, 0.8, 0.5) == Approx(1 - std::sqrt(1 - 0.64 * 0.21 * 0.75 / 2)));
  CHECK(guaranteed_accuracy_sparse(0.8, 0.15) == Approx(0.5));
  CHECK(guaranteed_accuracy_dense(0.3, 0.8, tolerated_corruption_dense(0.3, 0.8, 0.5)) == Approx(0.5));
  CHECK(guaranteed_accuracy_sparse(0.8, 0.25) == 0);
  CHECK_THROWS_WITH(recoverable_fraction(-0.1), Catch::Contains("-0.1"));
}

}  // namespace adversary_test
