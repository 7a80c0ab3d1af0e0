#include <bit>
#include <catch2/catch.hpp>
#include <cmath>
#include <swanmatch/patterns/copies.hpp>
#include <swanmatch/patterns/moments.hpp>
#include <vector>

#include "fixtures.hpp"
#include "support/minimal_graph.hpp"

namespace moments_test {

using namespace swanmatch;
using namespace fixtures;

TEST_CASE("the moments of a count are those over all parents and subgraphs on five vertices") {
  const correlated_er model{5, 0.6, 0.7};
  const auto chance = [](double p, unsigned set, unsigned within) {
    return std::pow(p, std::popcount(set)) * std::pow(1 - p, std::popcount(within & ~set));
  };
  const compact_graph paw(4, {{0, 1}, {0, 2}, {1, 2}, {2, 3}});
  for (const auto& pattern : {path(2), path(4), cycle(5), clique(4), paw, compact_graph(5, {{0, 1}, {2, 3}})}) {
    CAPTURE(pattern.num_vertices(), pattern.num_edges());
    std::vector<double> count(1024);
    for (unsigned bits = 0; bits < 1024; ++bits)
      count[bits] = static_cast<double>(count_copies(pattern, from_bits(5, bits)));
    double mean = 0;
    double square = 0;
    double product = 0;
    for (unsigned parent = 0; parent < 1024; ++parent) {
      double given_parent = 0;
      for (unsigned kept = parent; kept != 0; kept = (kept - 1) & parent) {
        given_parent += chance(model.retention, kept, parent) * count[kept];
      }
      product += chance(model.edge_probability, parent, 1023) * given_parent * given_parent;
      mean += chance(model.density(), parent, 1023) * count[parent];
      square += chance(model.density(), parent, 1023) * count[parent] * count[parent];
    }
    const auto moments = copy_moments(pattern, model);
    CHECK(moments.exact);
    CHECK(moments.mean == Approx(mean));
    CHECK(moments.variance == Approx(square - mean * mean));
    CHECK(moments.covariance == Approx(product - mean * mean));
  }
}

TEST_CASE("moments that leave out terms say so, and are lower bounds") {
  const correlated_er model{100, 0.1, 0.9};
  const auto whole = copy_moments(cycle(8), model, {.max_subgraphs = 255});
  const auto part = copy_moments(cycle(8), model, {.max_subgraphs = 254});
  CHECK(whole.exact);
  CHECK_FALSE(part.exact);
  CHECK(part.covariance < whole.covariance);
  CHECK(copy_moments(cycle(8), model, {.max_subgraphs = 0}).covariance ==
        Approx(whole.mean * std::pow(model.retention - model.density(), 8)));
}

TEST_CASE("moments in degenerate models, and of any graph type") {
  const support::minimal_graph triangle(clique(3));
  CHECK(expected_copies(triangle, 6, 1) == Approx(20));
  CHECK(expected_copies(triangle, 2, 0.5) == 0);
  CHECK(expected_copies(path(1), 6, 0) == Approx(6));
  CHECK(copy_moments(triangle, {6, 1, 1}).correlation() == 0);
  CHECK(copy_moments(triangle, {6, 0.5, 1}).correlation() == Approx(1));
  CHECK(critical_edge_probability(support::minimal_graph(clique(4)), 1000) == Approx(0.01));
  CHECK_THROWS_WITH(expected_copies(triangle, 6, 1.5), Catch::Contains("not 1.5"));
}

}  // namespace moments_test
