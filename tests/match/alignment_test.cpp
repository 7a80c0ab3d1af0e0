#include <catch2/catch.hpp>
#include <cmath>
#include <support/evidence.hpp>
#include <swanmatch/detail/search/moves.hpp>
#include <vector>

namespace alignment_test {

using namespace swanmatch;
using namespace swanmatch::detail;

constexpr vertex size = 100;
constexpr arc_model all_marks{.weight_correlation = 0.8, .directed = true, .reversal = 0.1, .layers = 3};

/// The truth, with the model learned from it, after some pairs are made and some broken at random.
alignment disturbed(const match_problem& problem, const matching& truth) {
  alignment state(problem, problem.first_guess());
  state.reset(problem.renumbered(truth.pairs()));
  state.learn();
  for (std::uint64_t step = 0; step < 15; ++step) {
    state.assign(static_cast<vertex>(mix(step, 0) % size), static_cast<vertex>(mix(step, 1) % size));
    state.remove(static_cast<vertex>(mix(step, 2) % size));
  }
  return state;
}

/// The log posterior of a matching if every witness weighs the same, by plain loops.
double log_posterior(const alignment& state, const matching& map) {
  const auto& [noise, edges, vertices] = state.model();
  double sum = 0;
  for (const auto [a, b] : map.pairs()) {
    sum += noise.log_pair_odds() + vertices.log_factor(a, b) - noise.log_alone(0, state.graph(0).degree(a)) -
           noise.log_alone(1, state.graph(1).degree(b)) +
           noise.log_together(state.graph(0).degree(a) + state.graph(1).degree(b));
    for (const auto [w, y] : map.pairs()) {
      if (w >= a) break;
      const bool first = state.graph(0).has_edge(a, w);
      const bool second = state.graph(1).has_edge(b, y);
      if (first) sum += noise.log_miss(0) + edges.log_miss(0, state.graph(0).slot(a, w));
      if (second) sum += noise.log_miss(1) + edges.log_miss(1, state.graph(1).slot(b, y));
      if (first && second)
        sum += noise.witness_weight(static_cast<std::size_t>(noise.mean_degree(0))) + edges.log_factor(a, w, b, y);
    }
  }
  return sum;
}

TEST_CASE("an alignment's running sums over marks equal a recount") {
  const auto pair = GENERATE(support::marked_pair(size, 8, 0.8, all_marks),
                             support::complete_pair(size, {.weight_correlation = 0.8, .directed = true}));
  const match_problem problem(pair.first, pair.second, {});
  alignment state = disturbed(problem, pair.truth);
  state.set_rates(state.model().noise.guess(0.6));
  const edge_evidence& edges = state.model().edges;
  REQUIRE_FALSE(edges.empty());
  for (vertex v = 0; v < size; ++v) {
    tally expected;
    const vertex b = state.map()[v];
    for (const auto [w, y] : state.map().pairs()) {
      if (b != unmatched && w != v && problem.graph(0).has_edge(v, w) && problem.graph(1).has_edge(b, y))
        expected.add(state.weight(w) + edges.log_factor(v, w, b, y));
    }
    CHECK(state.support(v).count == expected.count);
    CHECK(state.support(v).weight == Approx(expected.weight).margin(0.01));
    for (const std::size_t side : {0U, 1U}) {
      double missed = 0;
      for (const vertex w : problem.graph(side).neighbors(v))
        missed += state.partner(side, w) == unmatched ? 0 : edges.log_miss(side, problem.graph(side).slot(v, w));
      CHECK(state.log_marks_missed(side, v) == Approx(missed).margin(1e-4));
    }
  }
}

TEST_CASE("a move gains what it says") {
  const int kind = GENERATE(0, 1, 2);
  CAPTURE(kind);
  auto pair = support::complete_pair(size, kind == 0 ? arc_model{} : all_marks);
  for (const std::size_t side : {0U, 1U}) {  // Regular graphs, in which witnesses weigh the same.
    compact_graph& g = side == 0 ? pair.first : pair.second;
    auto arcs = g.arcs();
    std::erase_if(arcs, [&](arc e) {
      const auto place = [&](vertex v) { return side == 0 ? v : pair.truth.preimage(v); };
      const vertex gap = (size + place(e.from) - place(e.to)) % size;
      return kind < 2 && std::min(gap, size - gap) > 3 && std::min(gap, size - gap) != 7 + side;
    });
    g = compact_graph(size, arcs, g.properties());
  }
  const match_problem problem(pair.first, pair.second, {.features = support::correlated_features(pair.truth, 2, 0.5F)});
  const alignment state = disturbed(problem, pair.truth);
  const double before = log_posterior(state, state.map());
  const auto loose = identity_permutation(size);
  move_finder finder;
  std::size_t checked = 0;
  for (vertex a = 0; a < size; a += kind < 2 ? 1 : 6) {
    for (const partner_move& move : finder.list(state, a, 1e4, loose, a)) {
      matching map = state.map();
      const vertex present = map[a];
      const vertex owner = move.b == unmatched ? unmatched : map.preimage(move.b);
      move.b == unmatched ? map.remove(a) : map.assign(a, move.b);
      if (owner != unmatched && owner != a && present != unmatched) map.add(owner, present);
      CAPTURE(a, present, move.b, owner);
      REQUIRE(move.gain == Approx(log_posterior(state, map) - before).margin(0.03));
      checked += move.b != unmatched && move.b != present ? 1 : 0;
    }
  }
  CHECK(checked > 30);
}

}  // namespace alignment_test
