#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <string>
#include <swanmatch/adaptors/eigen.hpp>
#include <swanmatch/baselines/canonical_labelling.hpp>
#include <swanmatch/baselines/degree_profile.hpp>
#include <swanmatch/baselines/faq.hpp>
#include <swanmatch/baselines/grampa.hpp>

#include "oracles.hpp"
#include "support/minimal_graph.hpp"

namespace baselines_test {

using namespace swanmatch;
using table = std::vector<std::vector<double>>;

double total(const detail::lane_matrix& scores, const matching& map) {
  double sum = 0;
  for (const auto [i, j] : map.pairs()) sum += scores.entries(i)[j];
  return sum;
}

TEST_CASE("the auction agrees with the sparse solver, cold and warm") {
  auto engine = detail::make_engine(1);
  for (std::size_t trial = 0; trial < 120; ++trial) {
    const std::size_t rows = trial % 41;
    const std::size_t columns = rows + (trial % 3 == 0 ? 0 : detail::uniform_below(engine, 40));
    CAPTURE(trial, rows, columns);
    detail::lane_matrix scores(rows, columns);
    detail::dense_assignment solver(rows, columns);
    for (const std::size_t levels : {1000, 2, 30}) {
      std::vector<scored_pair> pairs;
      for (vertex i = 0; i < rows; ++i) {
        for (vertex j = 0; j < columns; ++j) {
          scores.entries(i)[j] += static_cast<float>(detail::uniform_below(engine, levels)) - 20;
          pairs.push_back({i, j, scores.entries(i)[j] + 1e6});
        }
      }
      const matching found = solver.solve(scores);
      CHECK(found.size() == rows);
      CHECK(total(scores, found) == total(scores, optimal_assignment(rows, columns, pairs)));
    }
  }
}

/// Jacobi's rotations. Gives the eigenvalues, and leaves the eigenvectors, each times its sum, in the rows of `out`.
std::vector<double> weighted_spectrum(const compact_graph& g, bool centre, table& out) {
  const std::size_t n = g.num_vertices();
  table m = oracles::adjacency(g);
  double mean = 0;
  double squares = 0;
  for (const auto& row : m) {
    mean += std::accumulate(row.begin(), row.end(), 0.0) / static_cast<double>(n * (n - 1));
    squares += std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / static_cast<double>(n * (n - 1));
  }
  const double scale = std::sqrt(static_cast<double>(n) * (squares - mean * mean));
  out.assign(n, std::vector<double>(n));
  for (std::size_t i = 0; i < n; ++i) {
    out[i][i] = 1;
    for (double& x : m[i]) x = (x - (centre ? mean : 0)) / scale;
    m[i][i] = 0;
  }
  for (std::size_t turn = 0; turn < 8 * n * n; ++turn) {
    const std::size_t i = turn / n % n;
    const std::size_t j = turn % n;
    if (i >= j || std::abs(m[i][j]) < 1e-13) continue;
    const double angle = std::atan(2 * m[i][j] / (m[i][i] - m[j][j])) / 2;
    const auto rotate = [c = std::cos(angle), s = std::sin(angle)](double& x, double& y) {
      y = (c * y) - (s * std::exchange(x, (c * x) + (s * y)));
    };
    for (std::size_t k = 0; k < n; ++k) rotate(m[i][k], m[j][k]);
    for (std::size_t k = 0; k < n; ++k) rotate(m[k][i], m[k][j]);
    for (std::size_t k = 0; k < n; ++k) rotate(out[i][k], out[j][k]);
  }
  std::vector<double> values;
  for (std::size_t i = 0; i < n; ++i) {
    values.push_back(m[i][i]);
    const double sum = std::accumulate(out[i].begin(), out[i].end(), 0.0);
    for (double& x : out[i]) x *= sum;
  }
  return values;
}

/// The paper's sum, with the mean of each row taken off.
table grampa_formula(const detail::baseline_frame& frame, const grampa_options& options) {
  table u;
  table v;
  const auto lambda = weighted_spectrum(frame.first(), options.centre, u);
  const auto mu = weighted_spectrum(frame.second(), options.centre, v);
  table x(u.size(), std::vector<double>(v.size()));
  for (std::size_t k = 0; k < u.size(); ++k) {
    std::vector<double> right(v.size());
    for (std::size_t l = 0; l < v.size(); ++l) {
      const double weight = 1 / (std::pow(lambda[k] - mu[l], 2) + std::pow(options.eta, 2));
      for (std::size_t j = 0; j < v.size(); ++j) right[j] += weight * v[l][j];
    }
    const double mean = std::accumulate(right.begin(), right.end(), 0.0) / static_cast<double>(v.size());
    for (std::size_t i = 0; i < u.size(); ++i) {
      for (std::size_t j = 0; j < v.size(); ++j) x[i][j] += u[k][i] * (right[j] - mean);
    }
  }
  return x;
}

TEST_CASE("GRAMPA's similarity is that of the full spectra") {
  const grampa_options options{.eta = GENERATE(0.2, 1.0), .centre = GENERATE(false, true)};
  // Leaves of one hub repeat an eigenvalue, and the hub's own stands far out: both cost a basis its orthogonality.
  const auto kind = GENERATE(as<std::string>{}, "plain", "hub", "weighted");
  const bool hub = kind == "hub";
  const auto sample = [&](vertex size, double density, std::uint64_t seed) {
    if (kind == "weighted") return oracles::random_arcs(size, 3 * density, {.weighted = true}, seed);
    auto edges = sample_erdos_renyi(hub ? size - 15 : size, density, seed).edges();
    for (vertex v = 10; hub && v < size; ++v) edges.push_back({0, v});
    return compact_graph(size, edges);
  };
  const detail::baseline_frame frame(sample(60, 0.1, 1), sample(70, 0.15, 2), 0);
  const detail::grampa_similarity<double> similarity(frame, options, detail::run_monitor());
  if (options.eta == 1) CHECK(similarity.rank() < 60);
  const auto scores = similarity.scores();
  const table expected = grampa_formula(frame, options);
  const double factor = std::sqrt(60.0 * 70) / std::pow(options.eta, 2);
  double error = 0;
  double largest = 0;
  for (std::size_t i = 0; i < 60; ++i) {
    for (std::size_t j = 0; j < 70; ++j) {
      error = std::max(error, std::abs((factor * scores.entries(i)[j]) - expected[i][j]));
      largest = std::max(largest, std::abs(expected[i][j]));
    }
  }
  CHECK(error < 1e-4 * largest);
}

TEST_CASE("a long Lanczos basis stays orthogonal") {
  const compact_graph g =
      GENERATE(sample_erdos_renyi(300, 0.5, 1), sample_erdos_renyi(300, 0.005, 2), oracles::grid(15, 20));
  detail::lanczos<double> process(g, false);
  process.extend(300, detail::run_monitor());
  CHECK(process.exhausted());
  for (Eigen::Index k = 0; k < process.steps(); ++k) {
    for (Eigen::Index l = 0; l < k; ++l) REQUIRE(std::abs(process.basis().col(k).dot(process.basis().col(l))) < 1e-7);
  }
}

TEST_CASE("GRAMPA takes any positive bandwidth") {
  const compact_graph g = sample_erdos_renyi(40, 0.2, 1);
  for (const double eta : {1e-300, 1e-6, 1e300}) CHECK(match_grampa(g, g, {.eta = eta}).map.size() == 40);
}

TEST_CASE("the distance between profiles is Wasserstein's") {
  const compact_graph a = sample_erdos_renyi(20, 0.12, 3);
  const compact_graph b = sample_erdos_renyi(37, 0.3, 4);
  const auto scores = detail::profile_scores(a, b, detail::degree_levels(a, b), detail::run_monitor());
  const auto below = [](const compact_graph& g, vertex v, std::size_t level) {
    const auto count = std::ranges::count_if(g.neighbors(v), [&](vertex w) { return g.degree(w) <= level; });
    return g.degree(v) == 0 ? 1 : static_cast<double>(count) / static_cast<double>(g.degree(v));
  };
  for (vertex i = 0; i < 20; ++i) {
    for (vertex j = 0; j < 37; ++j) {
      double distance = 0;
      for (std::size_t level = 0; level < 37; ++level) distance += std::abs(below(a, i, level) - below(b, j, level));
      REQUIRE(-scores.entries(i)[j] == Approx(distance).margin(1e-4));
    }
  }
}

TEST_CASE("signatures and witnesses agree with plain loops, on lists and on bits") {
  const double density = GENERATE(0.08, 0.5);
  const compact_graph a = sample_erdos_renyi(70, density, 5);
  const compact_graph b = sample_erdos_renyi(90, density, 6);
  matching anchors(70, 90);
  for (vertex v = 0; v < 30; ++v) anchors.add(2 * v, v);
  const detail::baseline_frame frame(a, b, anchors, 0);
  const auto scores = detail::signature_scores(frame);
  for (vertex i = 0; i < 40; ++i) {
    for (vertex j = 0; j < 60; ++j) {
      float distance = 0;
      for (vertex k = 0; k < 30; ++k) {
        distance += frame.first().has_edge(i, 40 + k) != frame.second().has_edge(j, 60 + k) ? 1 : 0;
      }
      REQUIRE(scores.entries(i)[j] == -distance);
    }
  }
}

/// Frank–Wolfe on whole matrices, whose last rows and columns are the seeds.
struct plain_faq {
  const detail::baseline_frame* frame;

  [[nodiscard]] table gradient(const table& p) const {
    const table a = oracles::adjacency(frame->first());
    const table b = oracles::adjacency(frame->second());
    table g(p.size(), std::vector<double>(p[0].size()));
    for (std::size_t i = 0; i < g.size(); ++i) {
      for (std::size_t j = 0; j < g[i].size(); ++j) {
        for (std::size_t k = 0; k < a.size(); ++k) {
          for (std::size_t l = 0; l < b.size(); ++l) g[i][j] += p[k][l] * (a[i][k] * b[j][l] + a[k][i] * b[l][j]) / 2;
        }
      }
    }
    return g;
  }

  static double dot(const table& x, const table& y) {
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) sum += std::inner_product(x[i].begin(), x[i].end(), y[i].begin(), 0.0);
    return sum;
  }

  /// Moves `p` to the best point on the way to `corner`, and gives the length of the step.
  double step(table& p, const matching& corner) const {
    table direction = p;
    const matching whole = frame->extend(corner);
    for (std::size_t i = 0; i < p.size(); ++i) {
      for (std::size_t j = 0; j < p[i].size(); ++j) direction[i][j] = (whole[i] == j ? 1 : 0) - p[i][j];
    }
    const double slope = dot(gradient(p), direction);
    const double curvature = dot(gradient(direction), direction) / 2;
    const double t = curvature < 0 ? std::min(1.0, slope / (-2 * curvature)) : 1;
    for (std::size_t i = 0; i < p.size(); ++i) {
      for (std::size_t j = 0; j < p[i].size(); ++j) p[i][j] += t * direction[i][j];
    }
    return t * std::sqrt(dot(direction, direction) / static_cast<double>(frame->rows()));
  }
};

TEST_CASE("FAQ takes the steps of Frank and Wolfe") {
  const vertex seeds = GENERATE(0U, 4U);
  matching fixed(24, 29);
  for (vertex v = 0; v < seeds; ++v) fixed.add(v, v + 1);
  const arc_properties kept{.directed = GENERATE(false, true), .weighted = GENERATE(false, true)};
  const double density = GENERATE(0.025, 0.3);  // The first walks lists, and the second strips or bits.
  const detail::baseline_frame frame(oracles::random_arcs(24, 0.3, kept, 7), oracles::random_arcs(29, density, kept, 8),
                                     fixed, 0);
  table p(24, std::vector<double>(29));
  for (const auto [i, j] : frame.extend().pairs()) p[i][j] = 1;
  for (std::size_t i = 0; i < frame.rows(); ++i) {
    std::fill_n(p[i].begin(), frame.columns(), 1 / static_cast<double>(frame.columns()));
  }
  const plain_faq plain{&frame};
  detail::frank_wolfe ascent(frame);
  for (int step = 0; step < 8; ++step) {
    CAPTURE(seeds, kept.directed, kept.weighted, density, step);
    const table gradient = plain.gradient(p);
    std::vector<scored_pair> pairs;
    for (vertex i = 0; i < frame.rows(); ++i) {
      for (vertex j = 0; j < frame.columns(); ++j) pairs.push_back({i, j, gradient[i][j] + 100});
    }
    const matching best = optimal_assignment(frame.rows(), frame.columns(), pairs);
    const double length = ascent.step(detail::run_monitor());
    double regret = 0;
    for (vertex i = 0; i < frame.rows(); ++i) regret += gradient[i][best[i]] - gradient[i][ascent.last_corner()[i]];
    CHECK(regret < 1e-3);
    CHECK(length == Approx(plain.step(p, ascent.last_corner())).margin(1e-3));
  }
}

template <graph A>
std::vector<baseline_result> all_baselines(const A& a, const compact_graph& b, const run_control& control = {}) {
  return {match_faq(a, b, {.control = control}), match_grampa(a, b, {.control = control}),
          match_degree_profiles(a, b, {.refinements = 3, .control = control}),
          match_canonical_labelling(a, b, {.control = control})};
}

TEST_CASE("every baseline recovers a relabelled copy, alike at any thread count") {
  const auto [a, b, truth] = sample_correlated({300, 0.2, 1}, 9);
  const auto results = all_baselines(support::minimal_graph(a), b);
  const auto serial = all_baselines(a, b, {.threads = 1});
  for (std::size_t k = 0; k < results.size(); ++k) {
    CAPTURE(k);
    CHECK(accuracy(results[k].map, truth) > 0.98);
    CHECK(results[k].map == serial[k].map);
  }
}

TEST_CASE("FAQ and GRAMPA match complete graphs by their weights, in any unit and of any type") {
  const auto a = oracles::random_arcs(50, 1, {.weighted = true}, 1);
  auto engine = detail::make_engine(2);
  const auto truth = matching::from_partners(detail::random_permutation(50, engine), 50);
  const double unit = GENERATE(1.0, 1e30);
  Eigen::MatrixXd first = Eigen::MatrixXd::Zero(50, 50);
  Eigen::MatrixXd second = first;
  for (const arc& e : a.arcs()) {
    first(e.from, e.to) = first(e.to, e.from) = unit * e.weight;
    second(truth[e.from], truth[e.to]) = second(truth[e.to], truth[e.from]) = unit * e.weight;
  }
  CHECK(match_faq(first, second).map == truth);
  CHECK(match_grampa(first, second).map == truth);
  CHECK(accuracy(match_faq(to_compact(first), second).map, truth) < 0.2);
}

TEST_CASE("seeds and refinement help") {
  const auto [a, b, truth] = sample_correlated(correlated_er::with_mean_degree(300, 12, 0.9), 10);
  auto seeds = truth.pairs();
  seeds.resize(30);
  const matching seeded = match_faq(a, b, {.seeds = seeds}).map;
  CHECK(overlap(seeded, matching(300, 300, seeds)) == 30);
  CHECK(accuracy(seeded, truth) > 0.98);
  CHECK(match_faq(a, b, {.seeds = truth.pairs()}).map == truth);
  const auto close = sample_correlated(correlated_er::with_mean_degree(300, 12, 0.96), 10);
  CHECK(accuracy(match_degree_profiles(close.first, close.second).map, close.truth) < 0.8);
  CHECK(accuracy(match_degree_profiles(close.first, close.second, {.refinements = 20}).map, close.truth) > 0.98);
}

TEST_CASE("the baselines take any sizes, and gain nothing from vertex numbers") {
  const std::vector<compact_graph> graphs{{},
                                          {1, std::vector<edge>{}},
                                          {5, std::vector<edge>{}},
                                          sample_erdos_renyi(6, 1),
                                          oracles::grid(1, 2),
                                          oracles::grid(5, 7)};
  for (const auto& a : graphs) {
    for (const auto& b : graphs) {
      for (const auto& result : all_baselines(a, b)) {
        CHECK((result.map.first_size() == a.num_vertices() && result.map.second_size() == b.num_vertices()));
        CHECK(result.map.size() == std::min(a.num_vertices(), b.num_vertices()));
      }
    }
  }
  const compact_graph blank(200, std::vector<edge>{});
  const matching identity = matching::from_partners(detail::identity_permutation(200), 200);
  for (const auto& result : all_baselines(blank, blank)) CHECK(overlap(result.map, identity) < 10);
}

TEST_CASE("the baselines refuse bad options, and stop when told") {
  const compact_graph g = oracles::grid(30, 30);
  const auto too_large = Catch::Contains("memory limit is 1 MB");
  CHECK_THROWS_WITH(match_faq(g, g, {.memory_limit = 1'000'000}), too_large);
  CHECK_THROWS_WITH(match_grampa(g, g, {.memory_limit = 1'000'000}), too_large);
  CHECK_THROWS_WITH(match_degree_profiles(g, g, {.memory_limit = 1'000'000}), too_large);
  CHECK_THROWS_WITH(match_canonical_labelling(g, g, {.anchors = 9, .memory_limit = 1'000'000}), too_large);
  CHECK_THROWS_WITH(match_faq(g, g, {.seeds = {{1, 2}, {3, 2}}}), Catch::Contains("(3, 2)"));
  CHECK_THROWS_WITH(match_grampa(g, g, {.eta = -1}), Catch::Contains("-1"));
  CHECK_THROWS_WITH(match_canonical_labelling(g, g, {.anchors = 901}), Catch::Contains("901"));
  for (const auto& result : all_baselines(g, g, {.time_limit = 0})) CHECK(result.stopped == stop_reason::time_limit);
}

}  // namespace baselines_test
