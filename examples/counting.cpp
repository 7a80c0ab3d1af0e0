// Counts the four-cycles of a random graph, beside the number that the model expects.
#include <algorithm>
#include <cmath>
#include <exception>
#include <iostream>
#include <swanmatch/patterns/copies.hpp>
#include <swanmatch/patterns/moments.hpp>

int main() try {
  const auto model = swanmatch::correlated_er::with_mean_degree(1000, 10, 0.9);
  const auto pair = swanmatch::sample_correlated(model);
  const swanmatch::compact_graph square(4, {{0, 1}, {1, 2}, {2, 3}, {3, 0}});

  const auto moments = swanmatch::copy_moments(square, model);
  std::cout << "expected " << moments.mean << " +- " << std::sqrt(moments.variance) << ", with correlation "
            << moments.correlation() << "\nfound " << swanmatch::count_copies(square, pair.first) << " and "
            << swanmatch::count_copies(square, pair.second) << "\nthe busiest vertex is in "
            << std::ranges::max(swanmatch::count_copies_per_vertex(square, pair.first)) << "\none copy is on";
  const auto list = swanmatch::list_copies(square, pair.first, {.max_copies = 1});
  for (const auto v : list.copies.at(0).image) std::cout << ' ' << v;
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
