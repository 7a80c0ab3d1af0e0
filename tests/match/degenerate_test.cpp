#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <limits>
#include <support/evidence.hpp>
#include <support/shapes.hpp>
#include <swanmatch/match.hpp>
#include <vector>

namespace degenerate_test {

using namespace swanmatch;

constexpr std::array methods{match_method::automatic, match_method::profiles,   match_method::lazy,
                             match_method::dense,     match_method::edge_pairs, match_method::mean_field};
constexpr std::array objectives{match_objective::likelihood, match_objective::ec, match_objective::s3};

/// Edgeless, a path or complete; with any of the properties; with arcs that are all alike or not.
compact_graph any_graph(std::mt19937_64& engine, arc_properties properties) {
  const auto size = static_cast<vertex>(engine() % 6);
  const std::uint64_t shape = engine() % 4;
  const bool alike = engine() % 3 == 0;
  const bool both_ways = engine() % 4 == 0;
  std::vector<arc> arcs;
  for (const auto [u, v] : (shape == 1 ? shapes::path(size) : shapes::clique(shape == 0 ? 0 : size)).edges()) {
    const arc e =
        alike ? arc{u, v} : arc{u, v, static_cast<float>(engine() % 5) - 1, static_cast<std::uint32_t>(engine() % 3)};
    arcs.push_back(e);
    if (both_ways) arcs.push_back({v, u, e.weight, e.layer});
  }
  return {size, arcs, properties};
}

/// All gaps, constant, infinite or ordinary.
feature_table any_features(std::mt19937_64& engine, std::size_t rows) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr std::array values{std::numeric_limits<float>::quiet_NaN(), 0.0F, infinity, -infinity, 1.0F, 3e38F};
  const std::uint64_t kind = engine() % 5;
  const std::uint64_t columns = 1 + engine() % 2;
  return support::table_of(rows, columns,
                           [&](vertex, std::size_t) { return values[kind < 3 ? kind : engine() % values.size()]; });
}

void check_answer(const compact_graph& a, const compact_graph& b, const match_options& options) {
  const auto is_chance = [](double x) { return x >= 0 && x <= 1; };
  const auto result = match(a, b, options);
  CHECK(result.map.size() == std::min(a.num_vertices(), b.num_vertices()));
  CHECK(result.confidence.size() == a.num_vertices());
  CHECK(std::ranges::all_of(result.confidence, is_chance));
  CHECK(std::ranges::all_of(result.first_suspicion, is_chance));
  CHECK(std::ranges::all_of(result.second_suspicion, is_chance));
  CHECK(std::ranges::all_of(result.candidates, is_chance, &scored_pair::score));
  CHECK(std::ranges::all_of(result.layers, is_chance, &scored_pair::score));
  CHECK(is_chance(result.verdict.p_value));
  CHECK(is_chance(result.rates.first_retention));
  CHECK(is_chance(result.rates.second_retention));
  CHECK(is_chance(result.rates.corrupt_fraction));
}

TEST_CASE("degenerate graphs and features get a whole matching and finite chances") {
  const unsigned trial = GENERATE(range(0U, 180U));
  CAPTURE(trial);
  auto engine = detail::make_engine(trial);
  const auto any_properties = [&] { return arc_properties{engine() % 2 == 0, engine() % 2 == 0, engine() % 2 == 0}; };
  const arc_properties properties = any_properties();
  const auto a = any_graph(engine, properties);
  const auto b = any_graph(engine, engine() % 4 == 0 ? any_properties() : properties);
  match_options options{.method = methods[trial % 6], .objective = objectives[trial / 6 % 3], .candidates = 2};
  if (engine() % 2 == 0)
    options.features = {any_features(engine, a.num_vertices()), any_features(engine, b.num_vertices())};
  if (engine() % 8 == 0 && a.num_vertices() > 0 && b.num_vertices() > 0) options.between = {{{0, 0}}, {{0, 0}}, {"0"}};
  if (engine() % 8 == 0) options.control.time_limit = 0;
  check_answer(a, b, options);
}

}  // namespace degenerate_test
