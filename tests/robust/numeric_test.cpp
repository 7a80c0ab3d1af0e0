#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>
#include <swanmatch/detail/base/disjoint_sets.hpp>
#include <swanmatch/detail/graph/renumbering.hpp>
#include <swanmatch/detail/numeric/eigenpairs.hpp>
#include <swanmatch/detail/numeric/lanes.hpp>

namespace numeric_test {

using namespace swanmatch;

TEST_CASE("Eigen's views of a matrix and of a strip show the same entries") {
  detail::lane_matrix matrix(35, 70);
  matrix.entries(33)[65] = 4;
  matrix.view()(2, 64) = 5;
  CHECK(matrix.view().rows() == 35);
  CHECK(matrix.view().cols() == 70);
  CHECK(matrix.view()(33, 65) == 4);
  CHECK(matrix.entries(2)[64] == 5);
  detail::panel strip;
  matrix.read_columns(2, strip);
  CHECK(detail::view(strip)(33, 1) == 4);
  CHECK(detail::view(strip)(2, 0) == 5);
}

TEST_CASE("the largest lane is found wherever it lies") {
  for (std::size_t lane = 0; lane < detail::lane_count; ++lane) {
    detail::lanes x(-3);
    x[lane] = -2;
    CHECK(x.largest() == -2);
    CHECK(x.abs().sum() == 3 * 31 + 2);
  }
}

TEST_CASE("orthonormalising keeps the order, and zeroes a dependent vector") {
  Eigen::MatrixXf vectors(3, 4);
  vectors << 3, 1, 5, 1, 4, 0, 4, 1, 0, 0, 0, -2;  // The third column is the first plus twice the second.
  detail::orthonormalise(vectors);
  const std::vector<float> by_column{0.6F, 0.8F, 0, 0.8F, -0.6F, 0, 0, 0, 0, 0, 0, -1};
  CHECK_THAT(std::vector(vectors.data(), vectors.data() + 12), Catch::Approx(by_column).margin(1e-6));
}

TEST_CASE("the leading eigenpairs of a path are its sine waves") {
  constexpr Eigen::Index size = 9;
  const auto path = [](const Eigen::MatrixXf& x) {
    Eigen::MatrixXf sums = -0.1F * x;  // The shift parts each value from its negative.
    sums.topRows(size - 1) += x.bottomRows(size - 1);
    sums.bottomRows(size - 1) += x.topRows(size - 1);
    return sums;
  };
  const std::size_t count = GENERATE(6U, 20U);
  const auto [values, vectors] = detail::leading_eigenpairs(path, size, count, 1);
  REQUIRE(values.size() == (count == 6 ? 6 : size));
  Eigen::Index place = 0;
  for (const int wave : {9, 1, 8, 2}) {
    const double angle = wave * std::numbers::pi / (size + 1);
    CHECK(values[place] == Approx(2 * std::cos(angle) - 0.1).margin(1e-5));
    double along = 0;
    for (int v = 0; v < size; ++v) along += vectors(v, place) * std::sin(angle * (v + 1)) * std::sqrt(2.0 / (size + 1));
    CHECK(std::abs(along) == Approx(1).margin(1e-5));
    ++place;
  }
}

TEST_CASE("an operator of low rank and a wide range has no further eigenvalues") {
  const auto scale = [](const Eigen::MatrixXf& x) {
    Eigen::MatrixXf image = 0 * x;
    image.row(7) = 1e4F * x.row(7);
    image.row(3) = -x.row(3);
    return image;
  };
  const auto [values, vectors] = detail::leading_eigenpairs(scale, 50, 4, 2);
  CHECK_THAT(std::vector(values.begin(), values.end()), Catch::Approx(std::vector<float>{1e4, -1, 0, 0}).margin(1e-3));
  CHECK(std::abs(vectors(3, 1)) == Approx(1));
}

TEST_CASE("disjoint sets are named by their least members") {
  auto engine = detail::make_engine(3);
  detail::disjoint_sets sets(40);
  auto names = detail::identity_permutation(40);
  for (int step = 0; step < 60; ++step) {
    const std::size_t x = detail::uniform_below(engine, 40);
    const std::size_t y = detail::uniform_below(engine, 40);
    const auto [low, high] = std::minmax({names[x], names[y]});
    CHECK(sets.join(x, y) == (low != high));
    std::ranges::replace(names, high, low);
    for (vertex v = 0; v < 40; ++v) REQUIRE(sets.least(v) == names[v]);
  }
}

TEST_CASE("each thread's scratch starts from the blank, and all are visited") {
  detail::per_thread<std::vector<std::size_t>> seen(std::vector<std::size_t>(1000));
  detail::parallel_for(1000, 10, [&](std::size_t i) { seen.local()[i] += i; });
  std::size_t total = 0;
  seen.for_each([&](const auto& part) { total = std::accumulate(part.begin(), part.end(), total); });
  CHECK(total == 999 * 1000 / 2);
}

TEST_CASE("a renumbering keeps the arcs of the vertices that stay, and leads back") {
  const std::vector<arc> arcs{{0, 1, 2}, {3, 1, 5}, {2, 3, 7}};
  const compact_graph g(4, arcs, {.directed = true, .weighted = true});
  const detail::renumbered_graph part(g, detail::number_in_order(std::vector<vertex>{3, 1}, 4));
  const auto kept = part.graph().arcs();
  REQUIRE(kept.size() == 1);
  CHECK((kept[0].from == 0 && kept[0].to == 1 && kept[0].weight == 5));
  CHECK(part.numbers()[2] == unmatched);

  const compact_graph h(3, {{0, 2}});
  const auto graphs = detail::renumbered_pair::at_random(g, h, 1, true);
  const matching given(4, 3, {{3, 0}, {2, 2}});
  const matching ours = graphs.renumbered(given);
  const auto pairs = ours.pairs();
  CHECK(graphs.first().num_vertices() == 3);
  CHECK((graphs.first().has_edge(pairs[0].a, pairs[1].a) && graphs.second().has_edge(pairs[0].b, pairs[1].b)));
  CHECK((graphs.original(ours) == given));
}

}  // namespace numeric_test
