#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>
#include <swanmatch/detail/evidence/ranks.hpp>
#include <vector>

namespace ranks_test {

using swanmatch::detail::normal_pair;
using swanmatch::detail::normal_scores;

/// The mean of a standard normal variable between two of its quantiles.
double mean_between(double low, double high) {
  double sum = 0;
  double mass = 0;
  for (int step = -6000; step <= 6000; ++step) {
    const double x = step / 1000.0;
    const double below = std::erfc(-x / std::numbers::sqrt2) / 2;
    const double weight = below >= low && below < high ? std::exp(-x * x / 2) : 0;
    sum += weight * x;
    mass += weight;
  }
  return sum / mass;
}

TEST_CASE("a normal score is the mean of the normal over the ranks that share it") {
  const std::vector<float> values{7, -1e9F, 0, 0, 3e-5F, 0, 1e20F, 7, -2, 0};
  const normal_scores score(values);
  double variance = 0;
  for (const float x : values) {
    double below = 0;
    double equal = 0;
    for (const float y : values) {
      below += y < x ? 0.1 : 0;
      equal += y == x ? 0.1 : 0;
    }
    const double expected = mean_between(below, below + equal);
    CHECK(score(x) == Approx(expected).margin(0.01));
    variance += expected * expected / 10;
  }
  CHECK(score.variance() == Approx(variance).margin(0.01));
}

TEST_CASE("equal values score 0, and a sample stands for very many") {
  CHECK(normal_scores({4, 4, 4})(4) == 0);
  CHECK(normal_scores({4, 4, 4}).variance() == 0);
  CHECK(normal_scores(std::vector<float>())(1) == 0);
  std::vector<float> values(50000);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = static_cast<float>(k);
  const normal_scores score(values);
  CHECK(score(42067) == Approx(1).margin(0.01));
  CHECK(score(-5) == score(0));
  CHECK(score.variance() == Approx(1).margin(0.01));
}

TEST_CASE("a normal pair is the conditional density over the marginal one") {
  const double rho = GENERATE(-0.9, 0.0, 0.3, 0.99);
  const auto log_density = [](double x, double variance) { return -(x * x / variance + std::log(variance)) / 2; };
  for (const float x : {-2.0F, 0.0F, 0.5F}) {
    for (const float y : {-1.0F, 0.5F, 3.0F})
      CHECK(normal_pair(rho)(x, y) == Approx(log_density(y - rho * x, 1 - rho * rho) - log_density(y, 1)).margin(1e-4));
  }
}

}  // namespace ranks_test
