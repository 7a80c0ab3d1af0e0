// Tells a correlated pair of random graphs from an independent one, without matching any vertex.
#include <exception>
#include <iostream>
#include <swanmatch/methods/distinguisher.hpp>

int main() try {
  const auto model = swanmatch::correlated_er::with_mean_degree(300, 6, 0.95);
  for (const auto& pair : {swanmatch::sample_correlated(model), swanmatch::sample_null(model)}) {
    const auto result = swanmatch::distinguish(pair.first, pair.second, {.max_tree_edges = 8});
    std::cout << (result.related ? "related" : "not related") << ": statistic " << result.statistic << ", threshold "
              << result.threshold << ", p = " << result.p_value << " if " << result.null_hypothesis << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
