#include <catch2/catch.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/models/noise.hpp>

namespace sampling_test {

using namespace swanmatch;

TEST_CASE("a correlated pair has the model's rates, and a null pair shares edges by chance") {
  const correlated_er model{.vertices = 600, .edge_probability = GENERATE(0.1, 0.6, 1.0), .retention = 0.7};
  const double expected = 600.0 * 599 / 2 * model.density();
  const auto pair = sample_correlated(model, 3);
  CHECK(pair.first.num_edges() == Approx(expected).epsilon(0.03));
  CHECK(pair.second.num_edges() == Approx(expected).epsilon(0.03));
  CHECK(common_edges(pair.first, pair.second, pair.truth) == Approx(0.7 * expected).epsilon(0.03));
  const auto null = sample_null(model, 3);
  CHECK(common_edges(null.first, null.second, pair.truth) == Approx(model.density() * expected).epsilon(0.1));
}

TEST_CASE("the portable logarithm is the logarithm") {
  for (const double x : {1e-300, 1e-9, 0.3, 0.7071, 0.7072, 0.999999, 1.0}) {
    CHECK(detail::portable_log(x) == Approx(std::log(x)).epsilon(1e-14));
  }
}

TEST_CASE("samples of extreme models") {
  CHECK(sample_erdos_renyi(0, 0.5).num_vertices() == 0);
  CHECK(sample_erdos_renyi(9, 0).num_edges() == 0);
  CHECK(sample_erdos_renyi(9, 1).num_edges() == 36);
  CHECK(correlated_er::with_correlation(10, 0.16, 0.7).correlation() == Approx(0.7));
  CHECK_THROWS_WITH(sample_correlated({10, 1.5, 1}), Catch::Contains("1.5"));
}

TEST_CASE("noise drops and adds exactly what it is asked to") {
  const auto g = sample_erdos_renyi(100, 0.1, 2);
  const auto tenth = static_cast<std::size_t>(std::llround(0.1 * static_cast<double>(g.num_edges())));
  const auto pair = noisy_copy(g, {.drop = 0.1, .add = 0.1, .seed = 4});
  CHECK(pair.first == g);
  CHECK(pair.second.num_edges() == g.num_edges());
  CHECK(common_edges(g, pair.second, pair.truth) == g.num_edges() - tenth);
  CHECK(noisy_copy(g, {.relabel = false}).second == g);
  CHECK_THROWS_WITH(noisy_copy(g, {.add = 100}), Catch::Contains("no room"));
}

}  // namespace sampling_test
