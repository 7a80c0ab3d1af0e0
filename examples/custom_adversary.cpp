// An adversary of your own: fake accounts that drop their friends and all follow the same few vertices.
#include <exception>
#include <iostream>
#include <random>
#include <stdexcept>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/adversary.hpp>
#include <swanmatch/models/erdos_renyi.hpp>

namespace {

using swanmatch::graph_editor;
using swanmatch::vertex;

struct follower_farm {
  vertex customers = 0;  // The first vertices of the graph.

  void operator()(graph_editor& first, graph_editor& /*second*/, std::mt19937_64& /*engine*/) const {
    for (vertex fake = customers; fake < customers + first.budget(); ++fake) {
      first.corrupt(fake);
      first.isolate(fake);
      for (vertex customer = 0; customer < customers; ++customer) first.connect(fake, customer);
    }
  }
};

static_assert(swanmatch::strong_adversary<follower_farm>);

}  // namespace

int main() try {
  const auto pair = swanmatch::sample_correlated({.vertices = 300, .edge_probability = 0.2, .retention = 0.9});
  const auto attacked = swanmatch::corrupt(pair.first, pair.second, {.corrupt_fraction = 0.1}, follower_farm{60});
  const auto result = swanmatch::match(attacked.first, attacked.second);
  const double right = swanmatch::accuracy(result.map, attacked.clean_pairs(pair.truth));
  std::cout << right << " of the clean pairs are right\n";

  try {
    const auto cheat = [](graph_editor& first, graph_editor&, std::mt19937_64&) { first.connect(0, 1); };
    swanmatch::corrupt(pair.first, pair.second, {.corrupt_fraction = 0.1}, cheat);
  } catch (const std::invalid_argument& refusal) {
    std::cout << "A rule that cheats is stopped: " << refusal.what() << '\n';
  }
  return right > 0.95 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
