// The two estimators of Ameen and Hajek: with a proof on a small pair, and from a baseline on a corrupt larger one.
#include <exception>
#include <iostream>
#include <swanmatch/baselines/faq.hpp>
#include <swanmatch/estimators/exact_max_overlap.hpp>
#include <swanmatch/estimators/k_core.hpp>
#include <swanmatch/models/adversary.hpp>
#include <swanmatch/models/erdos_renyi.hpp>

int main() try {
  const auto small = swanmatch::sample_correlated({.vertices = 20, .edge_probability = 0.3, .retention = 0.9});
  const auto best = swanmatch::exact_max_overlap(small.first, small.second);
  std::cout << best.value << " common edges, and no matching has more than " << best.bound << '\n';

  const auto large = swanmatch::sample_correlated({.vertices = 500, .edge_probability = 0.2, .retention = 0.95});
  const auto attacked = swanmatch::corrupt(large.first, large.second, {.corrupt_fraction = 0.1});
  auto seeds = attacked.clean_pairs(large.truth).pairs();
  seeds.resize(15);
  const auto start = swanmatch::match_faq(attacked.first, attacked.second, {.seeds = seeds});
  const auto core = swanmatch::estimate_k_core(attacked.first, attacked.second, start.map);
  std::cout << "FAQ has precision " << swanmatch::precision(start.map, large.truth) << "; its " << core.k
            << "-core has " << swanmatch::precision(core.map, large.truth) << ", and leaves out "
            << core.first_unmatched.size() << " vertices\n";
  return best.optimal && core.first_unmatched == attacked.first_corrupt ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
