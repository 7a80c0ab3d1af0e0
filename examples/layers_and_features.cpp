// Match two networks that have two kinds of tie, under other names in each, and a noisy measurement of each vertex.

#include <iostream>
#include <random>
#include <swanmatch/adaptors/eigen.hpp>
#include <swanmatch/adaptors/features.hpp>
#include <swanmatch/graph/layers.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/models/noise.hpp>
#include <vector>

int main() try {
  using matrix = Eigen::SparseMatrix<double>;
  constexpr int size = 300;
  const swanmatch::correlated_er synapses{size, 0.02, 1, {.weight_correlation = 1, .directed = true}};
  const std::vector layers{swanmatch::sample_correlated<matrix>(synapses, 1).first,
                           swanmatch::sample_erdos_renyi<matrix>(size, 0.01, 2)};
  const auto first = swanmatch::stack_layers(layers, {"chemical", "electrical"});
  const auto copy = swanmatch::noisy_copy(
      swanmatch::stack_layers(std::vector{layers[1], layers[0]}, {"gap", "synapse"}), {.drop = 0.2, .add = 0.1});

  // The second graph measures the same thing in other units.
  std::mt19937_64 engine(3);
  std::normal_distribution<double> normal;
  Eigen::VectorXd volume(size);
  Eigen::VectorXd voxels(size);
  for (const auto [u, v] : copy.truth.pairs()) {
    volume[u] = 10 + normal(engine);
    voxels[v] = 500 * (volume[u] + 0.1 * normal(engine));
  }

  const auto result = swanmatch::match(
      first, copy.second,
      {.features = {swanmatch::to_features(volume, {"volume"}), swanmatch::to_features(voxels, {"voxels"})}});
  for (const auto [a, b, share] : result.layers) {
    std::cout << first.layer_names()[a] << " is " << copy.second.layer_names()[b] << '\n';
  }
  const double accuracy = swanmatch::accuracy(result.map, copy.truth);
  std::cout << "accuracy " << accuracy << '\n';
  return accuracy > 0.9 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
