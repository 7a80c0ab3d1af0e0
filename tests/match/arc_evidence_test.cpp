#include <catch2/catch.hpp>
#include <cmath>
#include <memory>
#include <support/evidence.hpp>
#include <swanmatch/detail/evidence/edge_evidence.hpp>
#include <vector>

namespace arc_evidence_test {

using namespace swanmatch;
using namespace swanmatch::detail;
using support::marked_pair;

both<arc_marks> marks_of(const graph_pair<>& pair) {
  return {arc_marks(pair.first, pair.first.properties()), arc_marks(pair.second, pair.second.properties())};
}

arc_evidence learned(const graph_pair<>& pair, int steps) {
  arc_evidence term(std::make_shared<both<arc_marks>>(marks_of(pair)), 0.5);
  for (int step = 0; step < steps; ++step) term = term.learned({&pair.first, &pair.second}, pair.truth);
  return term;
}

/// The mean of `value(e, f)` over a lattice of pairs of slots.
template <class Value>
double mean_over_slots(const arc_evidence& term, Value value) {
  double sum = 0;
  double count = 0;
  for (std::size_t e = 0; e < term.marks(0).slots(); e += 7) {
    for (std::size_t f = e % 11; f < term.marks(1).slots(); f += 11) {
      sum += value(e, f);
      count += 1;
    }
  }
  return sum / count;
}

/// The log ratio of what two edges carry if they are copies, against two edges at large.
double log_ratio(const arc_evidence& term, std::size_t e, std::size_t f) {
  return term.log_factor(e, f) + term.log_miss(0, e) + term.log_miss(1, f);
}

TEST_CASE("a type table's ratios are conditional chances over shares") {
  const auto marks =
      marks_of(marked_pair(100, 6, 0.9, {.directed = true, .layers = 3, .rename_layers = GENERATE(false, true)}));
  const mark seen{mark::type_of(0, heading::out)};
  const mark copy{mark::type_of(2, heading::in)};
  const mark once{mark::type_of(1, heading::in)};
  const type_table table(marks, {{seen.type, copy.type, 600}, {seen.type, once.type, 1}, {seen.type, copy.type, 400}});
  for (const std::size_t side : {0U, 1U}) {
    for (std::uint32_t given = 0; given < 9; ++given) {
      double total = 0;
      for (std::uint32_t other = 0; other < 9; ++other) {
        const auto ratios = side == 0 ? table.ratios({given}, {other}) : table.ratios({other}, {given});
        total += marks[1 - side].type_share(other) * ratios[side];
      }
      CHECK(total == Approx(1));
    }
  }
  CHECK(table.ratios(seen, copy)[0] == Approx(1 / marks[1].type_share(copy.type)).epsilon(0.01));
  CHECK(table.ratios(seen, copy)[1] == Approx(1 / marks[0].type_share(seen.type)).epsilon(0.01));
  CHECK(table.ratios(seen, once)[0] == table.ratios(seen, {mark::type_of(0, heading::in)})[0]);
}

TEST_CASE("survival is the share of common edges among those alike, over that of all") {
  const auto g = marked_pair(600, 10, 1, {.weight_correlation = 1, .layers = 2}).first;
  const bool by_weight = GENERATE(false, true);
  const arc_marks marks(g, {.weighted = by_weight, .layered = !by_weight});
  const auto group = [&](std::size_t slot) -> std::size_t {
    return static_cast<std::size_t>(by_weight ? marks.at(slot)[0].score >= 0 : marks.at(slot)[0].layer() == 1);
  };
  std::vector<arc_survival::trial> trials;
  both<double> count{};
  both<double> common{};
  for (std::size_t slot = 0; slot < marks.slots(); ++slot) {
    trials.push_back({slot, slot % 10 < (group(slot) == 1 ? 8U : 4U)});
    count[group(slot)] += 1;
    common[group(slot)] += trials.back().common ? 1 : 0;
  }
  const arc_survival survival(marks, trials);
  const double all = (common[0] + common[1]) / (count[0] + count[1]);
  both<double> kept{};
  both<double> missed{};
  for (std::size_t slot = 0; slot < marks.slots(); ++slot) {
    kept[group(slot)] += all * std::exp(survival(marks.at(slot)).kept);
    missed[group(slot)] += (1 - all) * std::exp(survival(marks.at(slot)).missed);
  }
  for (const std::size_t k : {0U, 1U}) {
    CHECK(kept[k] == Approx(common[k]).epsilon(0.02));
    CHECK(missed[k] == Approx(count[k] - common[k]).epsilon(0.02));
  }
  CHECK(arc_survival(marks, {})(marks.at(0)).missed == 0);
}

TEST_CASE("two edges have the same factor from either end") {
  auto pair = marked_pair(40, 12, 0.9, {.weight_correlation = 0.8, .directed = true, .reversal = 0.2, .layers = 3});
  for (compact_graph* g : {&pair.first, &pair.second}) {
    auto arcs = g->arcs();
    for (const arc e : g->arcs()) {
      if (e.weight > 0) arcs.push_back({e.to, e.from, e.weight / 2, e.weight > 1 ? 0 : e.layer});
    }
    *g = compact_graph(40, arcs, g->properties());
  }
  const auto term = learned(pair, GENERATE(0, 3));
  double worst = 0;
  for (const auto [u, v] : pair.first.edges()) {
    for (const auto [x, y] : pair.second.edges()) {
      const double forward = term.log_factor(pair.first.slot(u, v), pair.second.slot(x, y));
      worst = std::max(worst, std::abs(forward - term.log_factor(pair.first.slot(v, u), pair.second.slot(y, x))));
    }
    CHECK(term.log_miss(0, pair.first.slot(u, v)) == term.log_miss(0, pair.first.slot(v, u)));
  }
  CHECK(worst < 1e-4);
}

TEST_CASE("tabled or not, the factor of two weights is a mixture of a Gaussian copula and 1") {
  const auto term = learned(marked_pair(60, 6, 0.9, {.weight_correlation = 0.8}), 0);
  const double rho = 0.5;
  const double copied = term.correlation(0) / rho;
  both<std::size_t> seen{};
  const double error = mean_over_slots(term, [&](std::size_t e, std::size_t f) {
    const double x = term.marks(0).at(e)[0].score;
    const double y = term.marks(1).at(f)[0].score;
    const double copula =
        std::exp(y * y / 2 - std::pow(y - rho * x, 2) / (2 - 2 * rho * rho)) / std::sqrt(1 - rho * rho);
    const bool tabled = term.marks(0).kind(e) != arc_marks::rare && term.marks(1).kind(f) != arc_marks::rare;
    ++seen[tabled ? 1 : 0];
    return std::abs(term.log_factor(e, f) - std::log(1 - copied + copied * copula)) +
           std::abs(term.quick_log_factor(e, f) - (tabled ? term.log_factor(e, f) : 0));
  });
  CHECK(error < 1e-5);
  CHECK(std::ranges::min(seen) > 50);
}

TEST_CASE("the ratio has mean 1 over random edges, and is large for copies") {
  const auto arcs = GENERATE(arc_model{.weight_correlation = 0.9}, arc_model{.directed = true, .reversal = 0.05},
                             arc_model{.layers = 4, .layer_noise = 0.1, .rename_layers = true});
  const auto pair = marked_pair(200, 12, 0.8, arcs);
  const auto term = learned(pair, 4);
  CHECK(mean_over_slots(term, [&](std::size_t e, std::size_t f) { return std::exp(log_ratio(term, e, f)); }) ==
        Approx(1).margin(0.1));
  double sum = 0;
  for (const auto [u, v] : pair.first.edges()) {
    if (pair.second.has_edge(pair.truth[u], pair.truth[v]))
      sum += log_ratio(term, pair.first.slot(u, v), pair.second.slot(pair.truth[u], pair.truth[v]));
  }
  CHECK(sum > 0.3 * static_cast<double>(pair.first.num_edges()));
  if (arcs.weight_correlation) CHECK(term.correlation(0) == Approx(0.9).margin(0.06));
}

TEST_CASE("marks of pure noise come to weigh nothing") {
  const auto pair =
      marked_pair(300, 12, 0.8,
                  GENERATE(arc_model{.weight_correlation = 0}, arc_model{.directed = true, .reversal = 0.5},
                           arc_model{.layers = 3, .layer_noise = 1}));
  const auto size = [](const arc_evidence& term) {
    return mean_over_slots(term, [&](std::size_t e, std::size_t f) { return std::abs(log_ratio(term, e, f)); });
  };
  CHECK(size(learned(pair, 0)) > 0.2);
  CHECK(size(learned(pair, 6)) < 0.08);
}

TEST_CASE("renamed layers are found from either side") {
  const auto pair = marked_pair(200, 10, 0.9, {.layers = 12, .rename_layers = true});
  matching image(12, 12);
  for (const arc e : pair.first.arcs()) {
    if (!pair.second.has_edge(pair.truth[e.from], pair.truth[e.to])) continue;
    pair.second.for_each_arc(pair.second.slot(pair.truth[e.from], pair.truth[e.to]),
                             [&](std::uint32_t layer, float) { image.try_add(e.layer, layer); });
  }
  const edge_evidence edges({&pair.first, &pair.second}, learned(pair, 1));
  for (const std::size_t side : {0U, 1U}) {
    matching found(12, 12);
    for (const auto [a, b, score] : edges.corresponding_layers(side)) {
      found.add(a, b);
      CHECK(score == 1);
    }
    CHECK(found == (side == 0 ? image : image.inverse()));
  }
}

}  // namespace arc_evidence_test
