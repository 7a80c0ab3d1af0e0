// Simulations of Ameen and Hajek (2024). Each prints a table, and the exit code says whether its claim held.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <swanmatch/baselines/canonical_labelling.hpp>
#include <swanmatch/baselines/degree_profile.hpp>
#include <swanmatch/baselines/grampa.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/estimators/k_core.hpp>
#include <swanmatch/estimators/max_overlap.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/adversary_rules.hpp>
#include <swanmatch/models/corruption_bounds.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <utility>
#include <vector>

namespace {

using namespace swanmatch;
using any_rule = std::function<void(graph_editor&, graph_editor&, std::mt19937_64&)>;

template <class First, class... Rest>
void print_row(const First& first, const Rest&... rest) {
  std::cout << first;
  ((std::cout << '\t' << rest), ...);
  std::cout << '\n' << std::flush;
}

/// A row for each trial at each point of the paper's Figure 1.
bool figure_1() {
  print_row("s", "gamma", "limit", "match", "grampa", "degree_profile", "canonical");
  std::uint64_t seed = 0;
  for (const double retention : {1.0, 0.9}) {
    for (const double fraction : {0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45}) {
      for (int trial = 0; trial < 3; ++trial) {
        const auto pair = sample_correlated({1000, 0.1, retention}, ++seed);
        const auto bad = corrupt(pair.first, pair.second, {.corrupt_fraction = fraction, .seed = seed});
        const auto right = [&](const auto& result) { return accuracy(result.map, pair.truth); };
        print_row(retention, fraction, recoverable_fraction(fraction), right(match(bad.first, bad.second)),
                  right(match_grampa(bad.first, bad.second)), right(match_degree_profiles(bad.first, bad.second)),
                  right(match_canonical_labelling(bad.first, bad.second)));
      }
    }
  }
  return true;
}

/// The k-core estimator on both sides of the threshold on C. The proof shows that it returns the k-core of
/// the truth, so that is peeled here; `found` is what the feasible estimator gets right without the truth.
bool theorem_3_2() {
  constexpr std::size_t size = 10'000;
  constexpr double retention = 0.9;
  constexpr double fraction = 0.1;
  const std::size_t k = paper_core_order(size);
  print_row("lambda", "C/threshold", "alpha*", "core", "corrupt_in_core", "clean_missed", "clean_isolated", "found");
  bool holds = true;
  for (const double share : {1.0, 0.5}) {
    for (const double ratio : {0.5, 0.75, 1.0, 1.5, 2.0}) {
      const double c = ratio * clean_recovery_threshold(retention, fraction, share);
      const auto pair = sample_correlated({size, c * std::log(double{size}) / size, retention});
      const auto bad = corrupt(pair.first, pair.second, {fraction, share});
      const matching clean = bad.clean_pairs(pair.truth);
      const matching core = peel_to_core(bad.first, bad.second, pair.truth, k);
      const std::size_t corrupt_in_core = core.size() - overlap(core, clean);
      const std::size_t missed = clean.size() - overlap(core, clean);
      const std::size_t isolated = clean.size() - peel_to_core(bad.first, bad.second, clean, 1).size();
      const auto found = estimate_k_core(bad.first, bad.second, match(bad.first, bad.second).map, {.k = k});
      print_row(share, ratio, recoverable_fraction(fraction, share), accuracy(core, pair.truth), corrupt_in_core,
                missed, isolated, accuracy(found.map, pair.truth));
      holds = holds && corrupt_in_core == 0 && (ratio < 2 || missed == 0) && (ratio >= 1 || isolated > 0);
    }
  }
  return holds;
}

/// Algorithm 1 makes a share of any matching wrong, even of its most confident half.
bool theorem_3_3() {
  print_row("gamma", "lambda", "bound", "precision", "precision_of_confident_half");
  constexpr int trials = 5;
  bool holds = true;
  for (const corruption_options budget : {corruption_options{0.1, 1}, {0.3, 1}, {0.3, 0.5}, {0.6, 0.25}}) {
    double whole = 0;
    double half = 0;
    for (std::uint64_t seed = 0; seed < trials; ++seed) {
      const auto pair = sample_correlated({500, 0.1, 0.9}, seed);
      const auto bad =
          corrupt(pair.first, pair.second, {budget.corrupt_fraction, budget.first_share, seed}, shuffle_adversary{});
      match_result result = match(bad.first, bad.second);
      whole += precision(result.map, pair.truth) / trials;
      auto order = detail::identity_permutation(500);
      detail::sort_by_falling(order, [&](vertex v) { return -result.confidence[v]; });
      for (const vertex v : std::span(order).first(250)) result.map.remove(v);
      half += precision(result.map, pair.truth) / trials;
    }
    const double bound = 1 - forced_imprecision(budget.corrupt_fraction, budget.first_share);
    print_row(budget.corrupt_fraction, budget.first_share, bound, whole, half);
    holds = holds && whole < bound + 0.005 && half < bound + 0.03;  // Three standard errors.
  }
  return holds;
}

/// Nearly the worst case of Lemma 4.1: each corrupt vertex takes the edges that the partner of a clean one
/// has in the second graph, and so fits that partner better than the clean vertex does.
any_rule impostors(const matching& truth) {
  return [&truth](graph_editor& first, graph_editor& second, std::mt19937_64& engine) {
    const auto victims = detail::corrupt_at_random(first, engine);
    const auto& fakes = first.corrupt_vertices();
    matching wanted = truth;
    for (std::size_t k = 0; k < fakes.size(); ++k) {
      wanted.assign(fakes[k], truth[victims[k]]);
      wanted.assign(victims[k], truth[fakes[k]]);
      first.isolate(fakes[k]);
    }
    for (const vertex fake : fakes) {
      for (const vertex w : second.original().neighbors(wanted[fake])) first.connect(fake, wanted.preimage(w));
    }
  };
}

/// Maximum overlap against each rule in one graph. The maximum is out of reach at these sizes, so it is the
/// better of two local maxima: one from the truth, and one from `match`.
bool overlap_against_rules(const correlated_er& model, const std::vector<double>& fractions,
                           const std::function<double(double)>& guarantee) {
  const auto pair = sample_correlated(model);
  const std::vector<std::pair<std::string, any_rule>> rules{{"weak", weak_adversary{}},
                                                            {"shuffle", shuffle_adversary{}},
                                                            {"decoy", decoy_adversary{pair.truth}},
                                                            {"hub", hub_adversary{}},
                                                            {"clone", clone_adversary{}},
                                                            {"clique", clique_adversary{}},
                                                            {"impostors", impostors(pair.truth)}};
  print_row("gamma", "rule", "guaranteed", "accuracy");
  bool holds = true;
  for (const double fraction : fractions) {
    for (const auto& [name, rule] : rules) {
      const auto bad = corrupt(pair.first, pair.second, {fraction}, rule);
      const auto climb = [&](const matching& start) {
        return estimate_max_overlap(bad.first, bad.second, start, {.annealing_sweeps = 0});
      };
      const auto best = std::ranges::max({climb(pair.truth), climb(match(bad.first, bad.second).map)}, {},
                                         &local_search_result::common_edges);
      print_row(fraction, name, guarantee(fraction), accuracy(best.map, pair.truth));
      holds = holds && accuracy(best.map, pair.truth) >= guarantee(fraction);
    }
  }
  return holds;
}

bool theorem_3_4() {
  return overlap_against_rules({1000, 8 * std::log(1000.0) / 1000, 0.9}, {0.05, 0.1, 0.2},
                               [](double fraction) { return guaranteed_accuracy_sparse(0.9, fraction); });
}

bool theorem_3_5() {
  return overlap_against_rules({300, 0.5, 0.9}, {0.01, 0.03, 0.05},
                               [](double fraction) { return guaranteed_accuracy_dense(0.5, 0.9, fraction); });
}

/// The alignment that Algorithm 2 is built for: the corrupt sets go together, and so do the halves they join.
matching decoy_alignment(const corrupted_pair<>& bad) {
  const auto by_role = [](const compact_graph& g, const std::vector<vertex>& taken) {
    std::vector<std::size_t> rank(g.num_vertices());
    for (const vertex v : taken) {
      for (const vertex w : g.neighbors(v)) ++rank[w];
    }
    for (const vertex v : taken) rank[v] = g.num_vertices();
    auto order = detail::identity_permutation(g.num_vertices());
    detail::sort_by_falling(order, [&](vertex v) { return -static_cast<double>(rank[v]); });
    return matching::from_partners(order, order.size());
  };
  return compose(by_role(bad.first, bad.first_corrupt).inverse(), by_role(bad.second, bad.second_corrupt));
}

/// Theorem C.1: Algorithm 2 defeats maximum overlap. It does not defeat `match`.
bool theorem_c_1() {
  print_row("edges_of_truth", "edges_of_decoy", "accuracy_of_decoy", "clean_accuracy_of_match");
  bool holds = true;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const auto pair = sample_correlated({1000, 0.02, 1}, seed);
    const auto bad = corrupt(pair.first, pair.second, {0.2, 0.5, seed}, decoy_adversary{pair.truth});
    const matching decoy = decoy_alignment(bad);
    const std::size_t true_edges = common_edges(bad.first, bad.second, pair.truth);
    const std::size_t decoy_edges = common_edges(bad.first, bad.second, decoy);
    const double right = accuracy(match(bad.first, bad.second).map, bad.clean_pairs(pair.truth));
    print_row(true_edges, decoy_edges, accuracy(decoy, pair.truth), right);
    holds = holds && decoy_edges > true_edges && right >= 0.95;
  }
  return holds;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, bool (*)()> experiments{{"figure1", figure_1}, {"3.2", theorem_3_2},
                                                      {"3.3", theorem_3_3},  {"3.4", theorem_3_4},
                                                      {"3.5", theorem_3_5},  {"C.1", theorem_c_1}};
  const auto chosen = argc == 2 ? experiments.find(argv[1]) : experiments.end();
  if (chosen == experiments.end()) {
    std::cerr << "usage: swanmatch_corruption figure1|3.2|3.3|3.4|3.5|C.1\n";
    return 2;
  }
  std::cout.precision(4);
  if (chosen->second()) return 0;
  std::cerr << "The claim did not hold.\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
