// Both source files include everything, so a definition that is not inline fails to link.

#include <iostream>
#include <swanmatch/swanmatch.hpp>

swanmatch::matching recover(const swanmatch::compact_graph& a, const swanmatch::compact_graph& b);

int main() try {
  const auto [a, b, truth] = swanmatch::sample_correlated(swanmatch::correlated_er::with_mean_degree(100, 10, 0.98), 1);
  std::cout << swanmatch::accuracy(a, b, recover(a, b), truth) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
