#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <swanmatch/detail/search/dense/sweeps.hpp>
#include <swanmatch/detail/search/dense/trimming.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/models/adversary_rules.hpp>
#include <swanmatch/models/erdos_renyi.hpp>

namespace kernels_test {

using namespace swanmatch;
using detail::lane_matrix;

/// A matrix by plain loops.
struct plain {
  std::vector<std::vector<double>> at;

  plain(std::size_t rows, std::size_t columns) : at(rows, std::vector<double>(columns)) {}

  explicit plain(const lane_matrix& m) {
    for (std::size_t i = 0; i < m.rows(); ++i) at.emplace_back(m.entries(i).begin(), m.entries(i).end());
  }

  /// Ã.
  explicit plain(const compact_graph& g) : plain(g.num_vertices(), g.num_vertices()) {
    const double p = detail::edge_density(g);
    const double unit = std::sqrt(static_cast<double>(at.size()) * p * (1 - p));
    each([&](vertex u, vertex v) { at[u][v] = u == v ? 0 : ((g.has_edge(u, v) ? 1 : 0) - p) / unit; });
  }

  template <class Visit>
  void each(Visit visit) const {
    for (vertex i = 0; i < at.size(); ++i) {
      for (vertex j = 0; j < at[i].size(); ++j) visit(i, j);
    }
  }

  [[nodiscard]] plain transposed() const {
    plain result(at[0].size(), at.size());
    each([&](vertex i, vertex j) { result.at[j][i] = at[i][j]; });
    return result;
  }

  [[nodiscard]] plain operator*(const plain& other) const {
    plain result(at.size(), other.at[0].size());
    result.each([&](vertex i, vertex j) {
      for (std::size_t k = 0; k < other.at.size(); ++k) result.at[i][j] += at[i][k] * other.at[k][j];
    });
    return result;
  }

  /// This plus a multiple of another.
  [[nodiscard]] plain plus(double weight, const plain& other) const {
    plain result = *this;
    each([&](vertex i, vertex j) { result.at[i][j] += weight * other.at[i][j]; });
    return result;
  }

  [[nodiscard]] double norm() const {
    double sum = 0;
    each([&](vertex i, vertex j) { sum += at[i][j] * at[i][j]; });
    return std::sqrt(sum);
  }

  /// Sinkhorn scaling of the exponential.
  [[nodiscard]] plain scaled(double row_total, double column_total, double slack) const {
    std::vector<double> u(at.size(), 1);
    std::vector<double> v(at[0].size(), 1);
    plain result = *this;
    each([&](vertex i, vertex j) { result.at[i][j] = std::exp(at[i][j]); });
    for (int step = 0; step < 200; ++step) {
      std::ranges::fill(u, slack);
      each([&](vertex i, vertex j) { u[i] += result.at[i][j] * v[j]; });
      for (double& x : u) x = row_total / x;
      std::ranges::fill(v, slack);
      each([&](vertex i, vertex j) { v[j] += result.at[i][j] * u[i]; });
      for (double& x : v) x = column_total / x;
    }
    each([&](vertex i, vertex j) { result.at[i][j] *= u[i] * v[j]; });
    return result;
  }
};

lane_matrix random_field(std::size_t rows, std::size_t columns, double low, double high) {
  lane_matrix field(rows, columns);
  auto engine = detail::make_engine(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (float& x : field.entries(i)) x = static_cast<float>(low + (high - low) * detail::uniform_unit(engine));
  }
  return field;
}

TEST_CASE("Sinkhorn scaling agrees with plain loops, on ragged shapes too") {
  const std::size_t rows = GENERATE(1U, 32U, 70U);
  const std::size_t columns = GENERATE(5U, 33U);
  const bool slack = GENERATE(false, true);
  const float column_total = slack ? 1 : static_cast<float>(rows) / static_cast<float>(columns);
  const lane_matrix field = random_field(rows, columns, -5, 0);
  const plain expected = plain(field).scaled(1, column_total, slack ? 1 : 0);
  detail::sinkhorn scaler;
  for (const int iterations : {60, 1}) {  // The second call starts from the scales of the first.
    lane_matrix chances = field;
    scaler.scale(chances, {.column_total = column_total, .slack = slack, .iterations = iterations});
    CHECK(plain(chances).plus(-1, expected).norm() < 1e-4);
    CHECK(std::ranges::all_of(detail::scalars(chances.row(0)).subspan(columns), [](float x) { return x == 0; }));
  }
}

TEST_CASE("Sinkhorn scaling copes with certain, shared and forbidden pairs") {
  constexpr float never = -std::numeric_limits<float>::infinity();
  lane_matrix field(5, 5);
  for (std::size_t i = 0; i < 5; ++i) std::ranges::fill(field.entries(i), never);
  field.entries(0)[0] = 500;
  field.entries(1)[1] = field.entries(2)[1] = field.entries(3)[2] = field.entries(3)[3] = 300;
  lane_matrix forced = field;
  detail::sinkhorn().scale(field, {.slack = true, .iterations = 5});
  plain expected(5, 5);
  expected.at[0][0] = 1;
  expected.at[1][1] = expected.at[2][1] = expected.at[3][2] = expected.at[3][3] = 0.5;
  CHECK(plain(field).plus(-1, expected).norm() < 1e-4);
  detail::sinkhorn().scale(forced, {.iterations = 500});
  CHECK(std::isfinite(plain(forced).norm()));
}

TEST_CASE("saturated entries stay below their cap, and still add up") {
  lane_matrix field = random_field(40, 40, 0, 1);
  for (std::size_t i = 0; i < 40; ++i) field.entries(i)[i] = 6;
  const std::vector<float> saturation(40, 4);
  detail::sinkhorn().scale(field, {.iterations = 50, .saturation = saturation});
  CHECK((field.entries(7)[7] > 0.2 && field.entries(7)[7] < 0.25));
  CHECK(std::accumulate(field.entries(7).begin(), field.entries(7).end(), 0.0) == Approx(1).margin(1e-3));
}

/// One channel of the sweeps, with its memories Ū and V̄.
struct plain_channel {
  plain a;
  plain b;
  double parity = 1;
  double weight = 1;  // The squares of all the weights add up to 1.
  plain u{a.at.size(), b.at.size()};
  plain v = u;
};

/// Compares five sweeps on 70 × 90 beliefs with their equations.
void check_sweeps(std::span<const detail::channel> channels, std::vector<plain_channel> by_hand) {
  const plain zero(70, 90);
  const lane_matrix bias(70, 90);
  const std::vector<float> saturation(70);
  detail::dense_sweeps state(channels, bias, saturation, 0);

  const double n = std::sqrt(70.0 * 90);
  const double rho = 0.5;
  const auto damp = [&](const plain& old, double weight, const plain& fresh) {
    return old.plus(-0.85, old).plus(0.85 * weight, fresh);
  };
  const plain uniform = zero.scaled(n / 70, n / 90, 0);
  plain p = uniform;
  plain echo = zero;
  for (int sweep = 0; sweep < 5; ++sweep) {
    plain field = zero.plus(1 - (p.norm() * p.norm() - 1) / n, echo);
    for (auto& [a, b, parity, weight, u, v] : by_hand) {
      const plain cavity_u = u.plus(-1, p * (p.transposed() * u));
      const plain cavity_v = v.plus(-1, (v * p.transposed()) * p);
      const plain new_v = (p * b.transposed()).plus(-1, cavity_u);
      field = field.plus(weight, (a * new_v).plus(-1, cavity_v * b.transposed()));
      u = damp(u, rho * weight * parity, (a * p).plus(-1, cavity_v));
      v = damp(v, rho * weight * parity, new_v);
    }
    echo = damp(echo, rho, p);
    p = damp(p, 1, zero.plus(rho * n, field).scaled(n / 70, n / 90, 0));
    state.sweep(static_cast<float>(rho));
  }
  CHECK(plain(state.beliefs()).plus(-1, p).norm() < 0.02 * p.plus(-1, uniform).norm());
  CHECK(state.expected_overlap() == Approx(p.norm() * p.norm()).epsilon(0.01));
}

/// Entries of mean 0 and variance 1/n.
lane_matrix antisymmetric(std::size_t size) {
  const double bound = std::sqrt(3 / static_cast<double>(size));
  lane_matrix x = random_field(size, size, -bound, bound);
  for (std::size_t i = 0; i < size; ++i) {
    x.entries(i)[i] = 0;
    for (std::size_t j = 0; j < i; ++j) x.entries(i)[j] = -x.entries(j)[i];
  }
  return x;
}

TEST_CASE("the sweeps follow their equations, although they truncate P Pᵀ") {
  using detail::panel;
  const auto g = sample_erdos_renyi(70, 0.3, 1);
  const auto h = sample_erdos_renyi(90, 0.2, 2);
  const detail::centred_adjacency first(g);
  const detail::centred_adjacency second(h);
  std::vector<detail::channel> channels{{.multiply = {[&](panel& x, panel& out) { first.multiply(x, out); },
                                                      [&](panel& x, panel& out) { second.multiply(x, out); }}}};
  SECTION("with one channel") { check_sweeps(channels, {{plain(g), plain(h)}}); }
  SECTION("with a second that is antisymmetric") {
    const lane_matrix c = antisymmetric(70);
    const lane_matrix d = antisymmetric(90);
    channels.push_back({.multiply = {[&](panel& x, panel& out) { detail::multiply(c, x, out); },
                                     [&](panel& x, panel& out) { detail::multiply(d, x, out); }},
                        .parity = -1,
                        .weight = 0.75});
    check_sweeps(channels, {{plain(g), plain(h), 1, 0.8}, {plain(c), plain(d), -1, 0.6}});
  }
}

TEST_CASE("the square score sums over squares with distinct corners") {
  const auto g = sample_erdos_renyi(37, 0.3, 1);
  const detail::cycle_counts cycles(detail::centred_adjacency{g});
  const plain a(g);
  for (const vertex root : {0U, 36U}) {
    double sum = 0;
    a.each([&](vertex left, vertex right) {
      for (vertex far = 0; far < 37; ++far) {
        if (far != root && left != right)
          sum += a.at[root][left] * a.at[left][far] * a.at[far][right] * a.at[right][root];
      }
    });
    CHECK(cycles.square_score(root) == Approx(sum * std::sqrt(37 / 2.0)).margin(1e-3));
  }
}

TEST_CASE("trimming spares a random graph, and removes a biclique and one of each pair of twins") {
  const auto g = sample_erdos_renyi(300, 0.15, 1);
  const auto kept = [](const compact_graph& h) {
    const auto trimmed = detail::trim_odd_vertices(h, detail::run_monitor()).value_or(detail::prepared_graph{});
    return std::vector(trimmed.kept.originals().begin(), trimmed.kept.originals().end());
  };
  CHECK(kept(g).size() == 300);
  const auto decoy = corrupt(g, g, {.corrupt_fraction = 0.1}, decoy_adversary{});
  auto clean = detail::identity_permutation(300);
  std::erase_if(clean, [&](vertex v) { return std::ranges::binary_search(decoy.first_corrupt, v); });
  CHECK(kept(decoy.first) == clean);
  // Twins of very low degree have too few squares to stand out.
  const std::size_t without_twins = kept(corrupt(g, g, {.corrupt_fraction = 0.1}, clone_adversary{}).first).size();
  CHECK((without_twins >= 270 && without_twins <= 272));
}

}  // namespace kernels_test
