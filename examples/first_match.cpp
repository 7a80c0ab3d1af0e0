// Hide a correspondence between two noisy views of one network, and find it again.

#include <iostream>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/erdos_renyi.hpp>

int main() try {
  // 500 vertices of mean degree 10. Each view keeps 90 % of the network's edges.
  const auto model = swanmatch::correlated_er::with_mean_degree(500, 10, 0.9);
  const auto [a, b, truth] = swanmatch::sample_correlated(model, 1);

  const auto result = swanmatch::match(a, b);

  const double accuracy = swanmatch::accuracy(a, b, result.map, truth);
  std::cout << "vertex 0 is vertex " << result.map[0] << ", with confidence " << result.confidence[0] << '\n'
            << result.common_edges << " common edges, accuracy " << accuracy << '\n';
  return accuracy > 0.95 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
