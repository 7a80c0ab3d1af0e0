#pragma once
/// \file
/// From the best matching to the result: the pairs to return, and how sure each is.

#include <algorithm>
#include <swanmatch/detail/inference/symmetry.hpp>
#include <swanmatch/detail/search/posterior.hpp>
#include <swanmatch/match_result.hpp>
#include <tuple>
#include <vector>

namespace swanmatch::detail {

/// Turns the sampled chances of pairs into probabilities that allow for symmetry, and for the graphs not
/// being related at all.
class answer_writer {
 public:
  /// \param trust the chance that the matching that was sampled around means anything.
  answer_writer(const match_problem& problem, const symmetry& classes, const pair_table& marginals, double trust)
      : problem_(problem), classes_(classes), pooled_(classes.pool(marginals.list())), trust_(trust) {}

  void write_pairs(const matching& map, double least, match_result& result) const {
    const std::size_t first = problem_.numbering().given_side(0);
    result.map = matching(problem_.size(first), problem_.size(1 - first));
    result.confidence.assign(problem_.size(first), 0);
    for (const auto [a, b] : map.pairs()) {
      const vertex row = classes_.colour(0, a);
      const vertex column = classes_.colour(1, b);
      const double confidence = probability(a, {row, column, pooled_.at(row, column)});
      if (confidence < least) continue;
      const vertex_pair given = problem_.numbering().original(vertex_pair{a, b});
      result.map.add(given.a, given.b);
      result.confidence[given.a] = confidence;
    }
  }

  void write_suspicion(match_result& result) const {
    both<std::vector<double>> partnered{std::vector<double>(problem_.size(0)), std::vector<double>(problem_.size(1))};
    for (const auto& [row, column, chance] : pooled_.list()) {
      partnered[0][row] += chance;
      partnered[1][column] += chance;
    }
    for (const std::size_t side : {0U, 1U}) {
      auto& suspicion = problem_.numbering().given_side(side) == 0 ? result.first_suspicion : result.second_suspicion;
      suspicion.resize(problem_.size(side));
      for (vertex v = 0; v < suspicion.size(); ++v) {
        const vertex colour = classes_.colour(side, v);
        const double sound = partnered[side][colour] / static_cast<double>(classes_.members(side, colour).size());
        suspicion[problem_.numbering().original(side, v)] = pinned(side, v) ? 0 : 1 - trust_ * std::min(sound, 1.0);
      }
    }
  }

  /// The `count` likeliest partners of each vertex of the caller's first graph. Among equals, its own leads.
  void write_candidates(const matching& map, std::size_t count, match_result& result) const {
    const std::size_t side = problem_.numbering().given_side(0);
    std::vector<scored_pair>& list = result.candidates;
    for (const scored_pair& pooled : pooled_.list()) {
      const both<std::span<const vertex>> members{classes_.members(0, pooled.a), classes_.members(1, pooled.b)};
      for (const vertex v : members[side]) {
        const auto add = [&](vertex other) {
          const vertex_pair pair = side == 0 ? vertex_pair{v, other} : vertex_pair{other, v};
          const vertex_pair given = problem_.numbering().original(vertex_pair{pair.a, pair.b});
          list.push_back({given.a, given.b, probability(pair.a, pooled)});
        };
        const vertex own = side == 0 ? map[v] : map.preimage(v);
        if (own != unmatched && classes_.colour(1 - side, own) == (side == 0 ? pooled.b : pooled.a)) add(own);
        for (const vertex other : members[1 - side] | std::views::take(std::min(count, members[1 - side].size()))) {
          if (other != own) add(other);
        }
      }
    }
    const auto rank = [&](const scored_pair& pair) {
      return std::tuple{pair.a, -pair.score, result.map[pair.a] != pair.b, pair.b};
    };
    std::ranges::sort(list, {}, rank);
    std::vector<std::size_t> listed(problem_.size(side));
    std::erase_if(list, [&](const scored_pair& pair) { return ++listed[pair.a] > count; });
  }

 private:
  [[nodiscard]] bool pinned(std::size_t side, vertex v) const {
    return problem_.first_guess().vertices.pinned(side, v);
  }

  [[nodiscard]] double probability(vertex a, const scored_pair& pooled) const {
    if (pinned(0, a)) return 1;
    return trust_ * classes_.even_share(pooled) + (1 - trust_) / static_cast<double>(problem_.size(1));
  }

  const match_problem& problem_;
  const symmetry& classes_;
  pair_table pooled_;
  double trust_;
};

}  // namespace swanmatch::detail
