// Match a dense adjacency matrix with a sparse one, and turn the result into a permutation matrix.

#include <iostream>
#include <swanmatch/adaptors/eigen.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/models/noise.hpp>

int main() try {
  constexpr int size = 100;
  const auto dense = swanmatch::sample_erdos_renyi<Eigen::MatrixXd>(size, 0.1, 1);
  const auto sparse = swanmatch::noisy_copy<Eigen::SparseMatrix<double>>(dense, {.seed = 2}).second;

  const auto result = swanmatch::match(dense, sparse);
  if (result.map.size() != size) return 1;

  Eigen::PermutationMatrix<Eigen::Dynamic> p(size);
  for (const auto [u, v] : result.map.pairs()) p.indices()[u] = static_cast<int>(v);
  const double misfit = (p * dense * p.transpose() - sparse.toDense()).norm();
  std::cout << "|P A P' - B| = " << misfit << '\n';
  return misfit == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
