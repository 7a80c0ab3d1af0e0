#include <array>
#include <catch2/catch.hpp>
#include <cmath>
#include <support/shapes.hpp>
#include <swanmatch/detail/evidence/noise_model.hpp>

namespace noise_model_test {

using namespace swanmatch;
using detail::noise_model;

constexpr vertex size = 201;

/// Regular, so that the propensities are all 1.
compact_graph ring(vertex degree) {
  return shapes::from_rule(size, [=](vertex u, vertex v) { return 2 * std::min(v - u, size + u - v) <= degree; });
}

TEST_CASE("the noise model is the exact table of two correlated Bernoulli variables") {
  const vertex degree = GENERATE(4U, 20U, 60U, 100U, 160U);
  const double keep = GENERATE(0.3, 0.9);
  CAPTURE(degree, keep);
  noise_model noise(ring(degree), ring(degree));
  noise.set_rates({.keep = {keep, keep}, .pairs = size});
  const double p = degree / (size - 1.0);
  const double common = p * (keep + (1 - keep) * p);
  const double log_both = std::log(common / (p * p));
  const double log_one = std::log((p - common) / (p * (1 - p)));
  const double log_neither = std::log((1 - 2 * p + common) / ((1 - p) * (1 - p)));
  CHECK(noise.log_miss(0) == Approx(log_one - log_neither));
  CHECK(noise.witness_weight(degree) == Approx(log_both + log_neither - 2 * log_one).margin(0.02));
  for (const vertex k : {degree * 4 / 5, degree}) {
    const double missed = degree - k;
    const double exact = k * log_both + 2 * missed * log_one + (size - 1 - k - 2 * missed) * log_neither;
    const double by_degrees =
        noise.log_together(2 * degree - k) - noise.log_alone(0, degree) - noise.log_alone(1, degree);
    const double by_edges = static_cast<double>(k) * noise.witness_weight(2 * degree - k) +
                            degree * (noise.log_miss(0) + noise.log_miss(1));
    CHECK(by_edges + by_degrees == Approx(exact).epsilon(0.03).margin(0.1));
  }
  // In a whole matching each two vertices are shared by two pairs. That holds at the fitted rates.
  const double expected = common * (size - 1);
  const double entropy =
      expected * log_both + 2 * (degree - expected) * log_one + (size - 1 - 2.0 * degree + expected) * log_neither;
  const double share = noise.log_shared(expected, {1.0 * degree, 1.0 * degree}) +
                       noise.log_together_at(2 * degree - expected) - noise.log_alone(0, degree) -
                       noise.log_alone(1, degree);
  CHECK(share == Approx(entropy / 2).epsilon(0.03).margin(0.1));
}

TEST_CASE("the edges of two complete graphs say nothing") {
  const noise_model noise(shapes::clique(30), shapes::clique(40));
  CHECK(noise.witness_weight(39) == 0);
  CHECK(noise.witness_factor(39) == 1);
  CHECK(noise.log_miss(0) == 0);
  CHECK(noise.log_shared(29, {29, 29}) == 0);
  CHECK(noise.log_together(39) - noise.log_alone(0, 29) - noise.log_alone(1, 39) == 0);
}

}  // namespace noise_model_test
