// Finds the vertices whose edges an adversary has redrawn.
#include <exception>
#include <iostream>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/adversary.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <vector>

int main() try {
  const auto pair = swanmatch::sample_correlated({.vertices = 300, .edge_probability = 0.2, .retention = 0.9});
  const auto attacked = swanmatch::corrupt(pair.first, pair.second, {.corrupt_fraction = 0.15});
  const auto result = swanmatch::match(attacked.first, attacked.second);

  std::vector<swanmatch::vertex> suspects;
  for (swanmatch::vertex v = 0; v < attacked.first.num_vertices(); ++v) {
    if (result.first_suspicion[v] > 0.5) suspects.push_back(v);
  }
  std::cout << swanmatch::accuracy(result.map, attacked.clean_pairs(pair.truth)) << " of the clean pairs are right; "
            << suspects.size() << " vertices are suspect, and " << attacked.first_corrupt.size() << " corrupt\n";
  return suspects == attacked.first_corrupt ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
