// Prints the distinguishers' power curves, as in docs/subgraphs.md.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <exception>
#include <iostream>
#include <string>
#include <swanmatch/methods/distinguisher.hpp>
#include <swanmatch/patterns/families.hpp>
#include <vector>

namespace {

using namespace swanmatch;

template <std::invocable<std::uint64_t> Trial>
std::vector<double> sorted_outcomes(std::size_t trials, Trial trial) {
  std::vector<double> outcomes(trials);
  for (std::size_t k = 0; k < trials; ++k) outcomes[k] = trial(k);
  std::ranges::sort(outcomes);
  return outcomes;
}

double share_up_to(const std::vector<double>& sorted, double limit) {
  return static_cast<double>(std::ranges::upper_bound(sorted, limit) - sorted.begin()) /
         static_cast<double>(sorted.size());
}

/// `distinguish` with its defaults, at n = 1,000 and mean degree 10. Retention 0 stands for the null.
void tree_curve(std::size_t trials, const std::vector<double>& retentions) {
  std::cout << "retention\trelated\tp<=0.1\tp<=0.25\tp<=0.5\tp<=0.75\tcpu_seconds_each\n";
  for (const double retention : retentions) {
    const auto model = correlated_er::with_mean_degree(1000, 10, retention > 0 ? retention : 1);
    const std::clock_t start = std::clock();
    std::size_t related = 0;
    const auto p_values = sorted_outcomes(trials, [&](std::uint64_t seed) {
      const auto pair = retention > 0 ? sample_correlated(model, seed) : sample_null(model, seed);
      const auto result = distinguish(pair.first, pair.second, {.seed = seed});
      related += result.related ? 1 : 0;
      return result.p_value;
    });
    std::cout << retention << '\t' << static_cast<double>(related) / static_cast<double>(trials);
    for (const double level : {0.1, 0.25, 0.5, 0.75}) std::cout << '\t' << share_up_to(p_values, level);
    std::cout << '\t' << static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / static_cast<double>(trials)
              << '\n'
              << std::flush;
  }
}

/// The paper's statistic, where each graph has the family's critical density. It is held against the paper's
/// threshold, and against the one that 5 % of the independent pairs exceed.
void family_curve(const std::vector<compact_graph>& family, std::size_t size, std::size_t trials,
                  const std::vector<double>& retentions) {
  const double p = critical_edge_probability(family.front(), size);
  const auto run = [&](const graph_pair<>& pair, double retention, std::size_t max_subgraphs) {
    return distinguish_with_family(pair.first, pair.second, family,
                                   {.edge_probability = p,
                                    .retention = retention,
                                    .simulations = 0,
                                    .statistic = family_statistic::paper,
                                    .max_subgraphs = max_subgraphs});
  };
  const auto null =
      sorted_outcomes(trials, [&](std::uint64_t k) { return run(sample_null({size, p, 1}, k), 1, 0).statistic; });
  std::cout << family.size() << " patterns, n = " << size << ", p = " << p
            << "\nretention\tpaper_power\tpaper_false_alarms\tpower_at_5_percent\n";
  for (const double retention : retentions) {
    const correlated_er model{size, p / retention, retention};
    const double threshold = run(sample_null(model), retention, distinguisher_options().max_subgraphs).threshold;
    const auto planted = sorted_outcomes(
        trials, [&](std::uint64_t k) { return run(sample_correlated(model, k), retention, 0).statistic; });
    std::cout << retention << '\t' << 1 - share_up_to(planted, threshold) << '\t' << 1 - share_up_to(null, threshold)
              << '\t' << 1 - share_up_to(planted, null[trials - 1 - trials / 20]) << '\n'
              << std::flush;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::size_t fixed = !words.empty() && words[0] == "trees" ? 2 : 6;
  detail::require(words.size() > fixed && (fixed == 2 || words[0] == "family") && std::stol(words[1]) > 0,
                  "usage: swanmatch_power trees TRIALS RETENTION...\n"
                  "       swanmatch_power family TRIALS N VERTICES EDGES MEMBERS RETENTION...");
  const auto number = [&](std::size_t k) { return std::stoul(words[k]); };
  std::vector<double> retentions;
  for (std::size_t k = fixed; k < words.size(); ++k) retentions.push_back(std::stod(words[k]));
  if (fixed == 2) {
    tree_curve(number(1), retentions);
  } else {
    family_curve(test_family(number(3), number(4)).take(std::max(1UL, number(5))), number(2), number(1), retentions);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
