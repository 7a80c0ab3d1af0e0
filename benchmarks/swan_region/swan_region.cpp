// Where black swans work: `swan_region VERTICES TRIALS DEGREE...` prints a table of docs/recovery.md.
//
// A trial succeeds if 90 % of the vertices with an edge in both graphs are right. A row ends at the first
// retention without a success. The last line counts the trials that returned a matching and still failed.

#include <algorithm>
#include <array>
#include <cstddef>
#include <ctime>
#include <exception>
#include <iomanip>
#include <iostream>
#include <string>
#include <swanmatch/methods/black_swans.hpp>
#include <vector>

namespace {

constexpr std::array retentions{0.95, 0.9, 0.85, 0.8, 0.75, 0.7};

struct region_table {
  std::size_t vertices;
  std::size_t trials;
  std::size_t poor_answers = 0;
  double longest = 0;

  std::size_t print_cell(double degree, double retention) {
    std::size_t successes = 0;
    double precision = 0;
    for (std::size_t trial = 0; trial < trials; ++trial) {
      const auto model = swanmatch::correlated_er::with_mean_degree(vertices, degree, retention);
      const auto [a, b, truth] = swanmatch::sample_correlated(model, 1000 + trial);
      const std::clock_t start = std::clock();
      const auto result = swanmatch::recover_by_swans(a, b);
      longest = std::max(longest, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
      if (swanmatch::accuracy(a, b, result.map, truth) >= 0.9) {
        ++successes;
        precision += swanmatch::precision(result.seeds, truth);
      } else if (!result.swans.empty()) {
        ++poor_answers;
      }
    }
    std::cout << ' ' << successes;
    if (successes > 0) std::cout << " (" << precision / static_cast<double>(successes) << ')';
    return successes;
  }

  void print_row(const std::string& degree) {
    std::cout << "| " << degree << " |";
    bool alive = true;
    for (const double retention : retentions) {
      alive = alive && print_cell(std::stod(degree), retention) > 0;
      std::cout << " |" << std::flush;
    }
    std::cout << '\n';
  }
};

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  swanmatch::detail::require(words.size() >= 3, "usage: swan_region VERTICES TRIALS DEGREE...");
  region_table table{.vertices = std::stoul(words[0]), .trials = std::stoul(words[1])};
  std::cout << "| mean degree |";
  for (const double retention : retentions) std::cout << ' ' << retention << " |";
  std::cout << "\n| --- |";
  for (std::size_t k = 0; k < retentions.size(); ++k) std::cout << " --- |";
  std::cout << '\n' << std::fixed << std::setprecision(2);
  for (std::size_t k = 2; k < words.size(); ++k) table.print_row(words[k]);
  std::cout << "\nPoor answers: " << table.poor_answers << ". Longest trial: " << table.longest << " s of CPU time.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
