#pragma once
// Repeated trials of `match` on one kind of input, summed up as a row of a Markdown table.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/match.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <vector>

namespace accuracy_trials {

struct trial {
  swanmatch::graph_pair<> pair;
  swanmatch::match_options options{};
};

struct row {
  std::string name;
  std::uint64_t trials = 0;
  std::function<trial(std::uint64_t seed)> draw;
};

class tally {
 public:
  static constexpr const char* header =
      "| input | trials | accuracy | lowest | common edges | confidence − right | calibration error | right at ≥ 0.9 | "
      "right pairs at ≥ 0.9 | related | seconds |\n| --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |";

  void run(trial input, std::uint64_t seed) {
    const auto& [a, b, truth] = input.pair;
    input.options.seed = seed;
    const swanmatch::detail::run_monitor clock;
    const auto result = swanmatch::match(a, b, input.options);
    seconds_ += clock.elapsed();
    const double accuracy = swanmatch::accuracy(a, b, result.map, truth);
    accuracy_ += accuracy;
    lowest_ = std::min(lowest_, accuracy);
    common_ += static_cast<double>(result.common_edges);
    true_common_ += static_cast<double>(swanmatch::common_edges(a, b, truth));
    related_ += result.verdict.related ? 1 : 0;
    ++trials_;
    for (const auto [u, v] : result.map.pairs()) {
      bin& slot = bins_[std::min<std::size_t>(9, static_cast<std::size_t>(10 * result.confidence[u]))];
      slot = {slot.pairs + 1, slot.confidence + result.confidence[u], slot.right + (truth[u] == v ? 1 : 0)};
    }
  }

  void print(const std::string& name) const {
    bin all;
    double error = 0;
    for (const bin& slot : bins_) {
      all = {all.pairs + slot.pairs, all.confidence + slot.confidence, all.right + slot.right};
      error += std::abs(slot.confidence - slot.right);
    }
    const auto ratio = [](double part, double whole) {
      return whole > 0 ? std::to_string(part / whole).substr(0, 5) : "–";
    };
    std::printf("| %s | %d | %.4f | %.3f | %.0f of %.0f | %+.3f | %.3f | %s | %s | %d | %.2f |\n", name.c_str(),
                trials_, accuracy_ / trials_, lowest_, common_ / trials_, true_common_ / trials_,
                (all.confidence - all.right) / all.pairs, error / all.pairs,
                ratio(bins_[9].right, bins_[9].pairs).c_str(), ratio(bins_[9].right, all.right).c_str(), related_,
                seconds_ / trials_);
    std::fflush(stdout);
  }

 private:
  struct bin {
    double pairs = 0;
    double confidence = 0;
    double right = 0;
  };
  std::array<bin, 10> bins_{};
  double accuracy_ = 0;
  double lowest_ = 1;
  double common_ = 0;
  double true_common_ = 0;
  double seconds_ = 0;
  int related_ = 0;
  int trials_ = 0;
};

}  // namespace accuracy_trials
