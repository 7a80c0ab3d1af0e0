#include <catch2/catch.hpp>
#include <cmath>
#include <set>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/patterns/copies.hpp>
#include <swanmatch/patterns/signed_trees.hpp>
#include <vector>

#include "fixtures.hpp"
#include "support/minimal_graph.hpp"

namespace signed_trees_test {

using namespace swanmatch;
using namespace fixtures;

TEST_CASE("with nothing subtracted, signed counts in a tree are the numbers of copies of all trees") {
  auto engine = detail::make_engine(3);
  std::vector<edge> edges;
  for (vertex v = 1; v < 27; ++v) edges.push_back({static_cast<vertex>(detail::uniform_below(engine, v)), v});
  const compact_graph host(29, edges);
  std::set<canonical_form> forms;
  for (const auto& [tree, count, score] : signed_tree_counts(host, {.max_edges = 9, .edge_probability = 0})) {
    forms.insert(canonicalize(tree).form);
    CHECK(count == Approx(static_cast<double>(count_copies(tree, host))).margin(1e-6));
  }
  CHECK(forms.size() == 1 + 1 + 2 + 3 + 6 + 11 + 23 + 47 + 106);
}

TEST_CASE("signed counts are within a fraction of a standard deviation of their definition") {
  const std::size_t size = 36;
  const double p = GENERATE(0.1, 0.3);
  double error = 0;
  double total = 0;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const auto g = sample_erdos_renyi(size, p, seed);
    for (const auto& found : signed_tree_counts(g, {.max_edges = seed == 0 ? 3U : 2U, .edge_probability = p})) {
      const auto edges = found.tree.edges();
      double sum = 0;
      double squares = 0;
      for_each_injection(found.tree.num_vertices(), size, [&](const auto& image) {
        double product = 1;
        for (const auto [u, v] : edges) product *= (g.has_edge(image[u], image[v]) ? 1 : 0) - p;
        sum += product;
        ++squares;
      });
      const double symmetry = count_automorphisms(found.tree);
      const double deviation = std::sqrt(squares / symmetry * std::pow(p * (1 - p), static_cast<double>(edges.size())));
      CHECK(found.score == Approx(found.count / deviation));
      error += std::pow(found.score - sum / symmetry / deviation, 2);
      ++total;
    }
  }
  CHECK(std::sqrt(error / total) < 0.25);
}

TEST_CASE("in G(n, p) the scores have mean 0 and variance 1, and correlation ρ^e") {
  const auto model = correlated_er::with_mean_degree(400, 12, 0.9);
  const int trials = 80;
  double square = 0;
  double product = 0;
  std::vector<double> means(11);
  for (int trial = 0; trial < trials; ++trial) {
    const auto pair = sample_correlated(model, static_cast<std::uint64_t>(trial));
    const auto first = signed_tree_counts(pair.first, {.max_edges = 6});
    const auto second = signed_tree_counts(pair.second, {.max_edges = 6});
    for (std::size_t k = 0; k < means.size(); ++k) {  // The trees of six edges.
      const double score = first.at(13 + k).score;
      means[k] += score / trials;
      square += score * score / (11 * trials);
      product += score * second[13 + k].score / (11 * trials);
    }
  }
  for (const double mean : means) CHECK(std::abs(mean) < 0.4);
  CHECK(square == Approx(1).margin(0.25));
  CHECK(product / square == Approx(std::pow(model.correlation(), 6)).margin(0.12));
}

TEST_CASE("signed counts of any graph type, and their limits") {
  CHECK(signed_tree_counts(support::minimal_graph(star(5)), {.max_edges = 2, .edge_probability = 0}).back().count ==
        10);
  CHECK(signed_tree_counts(compact_graph()).back().score == 0);
  CHECK_THROWS_WITH(signed_tree_counts(path(4), {.max_edges = 15}), Catch::Contains("not 15"));
  CHECK_THROWS_WITH(signed_tree_counts(clique(4)), Catch::Contains("below 1"));
}

}  // namespace signed_trees_test
