// Matches two graphs without seeds, by the rare subgraphs that they share.

#include <exception>
#include <iostream>
#include <swanmatch/methods/black_swans.hpp>

int main() try {
  const auto [a, b, truth] = swanmatch::sample_correlated(swanmatch::correlated_er::with_mean_degree(1000, 7, 0.95));

  const auto result = swanmatch::recover_by_swans(a, b);
  if (result.swans.empty()) {
    std::cout << "no swans\n";
    return 1;
  }

  const auto& swan = result.swans.front();
  std::cout << "the best of " << result.swans.size() << " swans has " << swan.shape.edges.size() << " edges, on";
  for (const auto [u, v] : swan.pairs) std::cout << ' ' << u << "->" << v;
  std::cout << '\n'
            << result.seeds.size() << " seeds, precision " << swanmatch::precision(result.seeds, truth)
            << "; accuracy after boosting " << swanmatch::accuracy(result.map, truth) << '\n';
  return swanmatch::accuracy(result.map, truth) > 0.98 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
