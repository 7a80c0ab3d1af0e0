// Grows a few seeds, a fifth of them wrong, into the whole matching.

#include <exception>
#include <iostream>
#include <swanmatch/methods/boosting.hpp>
#include <swanmatch/models/seeds.hpp>

int main() try {
  const auto [a, b, truth] = swanmatch::sample_correlated(swanmatch::correlated_er::with_mean_degree(5000, 20, 0.8));
  const auto seeds = swanmatch::sample_seeds(a, b, truth, {.right = 40, .wrong = 10});

  const auto percolated = swanmatch::percolate(a, b, seeds);
  const auto boosted = swanmatch::boost_matching(a, b, seeds);

  std::cout << "percolation keeps its seeds: accuracy " << swanmatch::accuracy(percolated.map, truth) << '\n'
            << "boosting changes " << boosted.seeds_changed << ": accuracy " << swanmatch::accuracy(boosted.map, truth)
            << '\n';
  return swanmatch::accuracy(boosted.map, truth) > 0.999 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
