#include <catch2/catch.hpp>
#include <cmath>
#include <support/evidence.hpp>
#include <swanmatch/detail/evidence/label_evidence.hpp>
#include <swanmatch/detail/evidence/prior_evidence.hpp>
#include <vector>

namespace vertex_terms_test {

using namespace swanmatch;
using namespace swanmatch::detail;

TEST_CASE("the factor of two labels is their joint share over the product of their shares") {
  const vertex copied = GENERATE(0U, 5U, 9U);  // Tenths.
  both<std::vector<std::uint32_t>> labels;
  for (vertex v = 0; v < 1000; ++v) {
    labels[0].push_back(7 * (v % 10));
    labels[1].push_back(7 * (v / 100 < copied ? v % 10 : v / 10 % 10));
  }
  label_evidence term(labels, false);
  for (int step = 0; step < 100; ++step) term.learn(support::identity(1000));
  for (const vertex b : {0U, 11U}) {
    double joint = 0;
    for (vertex v = 0; v < 1000; ++v) joint += labels[0][v] == labels[0][0] && labels[1][v] == labels[1][b] ? 1e-3 : 0;
    CHECK(term.log_factor(0, b) == Approx(std::log(joint / 0.01)).margin(0.15));
  }
  CHECK(term.ceiling() == Approx(term.log_factor(0, 0)));
}

TEST_CASE("labels that must agree forbid other pairs, and an unknown label says nothing") {
  const label_evidence term({{{4, 9, 9, no_label}, {9, 9, 4, no_label}}}, true);
  CHECK(term.log_factor(0, 2) == Approx(std::log(4)));
  CHECK(term.log_factor(1, 0) == Approx(std::log(2)));
  CHECK(term.log_factor(0, 0) == forbidden);
  CHECK(term.log_factor(3, 0) == 0);
  std::vector<scored_pair> pairs;
  term.suggest(pairs);
  sort_by_pair(pairs);
  CHECK(pairs == std::vector<scored_pair>{{0, 2}, {1, 0}, {1, 1}, {2, 0}, {2, 1}});
}

TEST_CASE("a prior's factor is the share of true pairs at its score, over that among the unlisted") {
  constexpr vertex size = 2000;
  std::vector<scored_pair> pairs;
  for (vertex a = 0; a < size; ++a) {
    pairs.push_back({a, a % 10 < 6 ? a : (a + 1) % size, -5});
    pairs.push_back({a, a % 10 == 9 ? a : (a + 2) % size, -1e6});
  }
  prior_evidence term({size, size}, pairs);
  CHECK(term.log_factor(0, 0) > term.log_factor(0, 2));
  term.learn(support::identity(size));
  const double unlisted = 0.3 / (size - 2);
  CHECK(term.log_factor(0, 0) == Approx(std::log(0.6 / unlisted)).margin(0.03));
  CHECK(term.log_factor(0, 2) == Approx(std::log(0.1 / unlisted)).margin(0.03));
  CHECK(term.log_factor(0, 7) == 0);
  term.forget();
  CHECK(term.log_factor(0, 0) == 0);
}

}  // namespace vertex_terms_test
