#pragma once
/// \file
/// Seeds drawn from a known truth, some of them wrong: the partial solutions of Barak et al., Definition 3.12.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/graph/matching.hpp>
#include <vector>

namespace swanmatch {

/// How the wrong seeds are laid out.
enum class seed_errors : std::uint8_t {
  scattered,  ///< Each joins two random vertices.
  coherent,   ///< A breadth-first tree is mapped onto a wrong copy of itself, so that they witness each other.
};

/// The options of sample_seeds().
struct seed_options {
  std::size_t right = 0;
  std::size_t wrong = 0;
  seed_errors errors = seed_errors::scattered;
  std::uint64_t seed = 0;
};

namespace detail {

inline void add_wrong_seeds(const compact_graph& a, const compact_graph& b, const matching& truth,
                            const seed_options& options, random_engine& engine, matching& seeds) {
  std::vector<vertex_pair> added;
  const auto add_any = [&](vertex u, std::span<const vertex> partners) {
    for (const vertex v : partners) {
      if (added.size() == options.wrong || seeds[u] != unmatched) return;
      if (v != truth[u] && seeds.try_add(u, v)) added.push_back({u, v});
    }
  };
  const auto partners = random_permutation(b.num_vertices(), engine);
  std::span spare(partners);
  std::size_t grown = 0;
  for (const vertex root : random_permutation(a.num_vertices(), engine)) {
    while (!spare.empty() && seeds.preimage(spare.front()) != unmatched) spare = spare.subspan(1);
    add_any(root, spare);
    for (; options.errors == seed_errors::coherent && grown < added.size(); ++grown) {
      const auto [u, v] = added[grown];
      for (const vertex w : a.neighbors(u)) add_any(w, b.neighbors(v));
    }
  }
}

}  // namespace detail

/// Exactly so many right and wrong seeds. A tree of coherent errors that cannot grow is followed by another.
///
/// Complexity: O(n + wrong · d²).
/// \throws std::invalid_argument if the graphs have no room for them.
template <graph A, graph B>
matching sample_seeds(const A& a, const B& b, const matching& truth, const seed_options& options) {
  const auto& first = to_compact(a);
  const auto& second = to_compact(b);
  detail::require_fits(truth, first.num_vertices(), second.num_vertices());
  auto engine = detail::make_engine(options.seed, 0x5EED);
  auto pairs = truth.pairs();
  detail::shuffle(pairs, engine);
  pairs.resize(std::min(pairs.size(), options.right));
  matching seeds(first.num_vertices(), second.num_vertices(), pairs);
  detail::add_wrong_seeds(first, second, truth, options, engine, seeds);
  detail::require(seeds.size() == options.right + options.wrong, "there is no room for ", options.right, " right and ",
                  options.wrong, " wrong seeds");
  return seeds;
}

}  // namespace swanmatch
