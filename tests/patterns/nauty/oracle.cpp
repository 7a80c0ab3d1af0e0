// A translation unit of its own, since nauty's header claims names such as `graph` and `set`.
#include "oracle.hpp"

#include <cmath>

#define _Thread_local thread_local  // The header is C11.
#include <nauty/nauty.h>

nauty_test::nauty_answer nauty_test::ask_nauty(const swanmatch::compact_graph& g) {
  const std::size_t size = g.num_vertices();
  const std::size_t words = (size + WORDSIZE - 1) / WORDSIZE;
  std::vector<setword> rows(size * words);
  std::vector<setword> canonical(rows.size());
  const auto word = [&](std::size_t u, std::size_t v) { return u * words + v / WORDSIZE; };
  for (std::size_t u = 0; u < size; ++u) {
    for (const auto v : g.neighbors(u)) rows[word(u, v)] |= bit[v % WORDSIZE];
  }
  std::vector<int> labels(size);
  std::vector<int> cells(size);
  std::vector<int> orbits(size);
  DEFAULTOPTIONS_GRAPH(options);
  options.getcanon = TRUE;
  statsblk stats;
  densenauty(rows.data(), labels.data(), cells.data(), orbits.data(), &options, &stats, static_cast<int>(words),
             static_cast<int>(size), canonical.data());
  nauty_answer answer{{}, {orbits.begin(), orbits.end()}, stats.grpsize1 * std::pow(10, stats.grpsize2)};
  for (swanmatch::vertex v = 0; v < size; ++v) {
    for (swanmatch::vertex u = 0; u < v; ++u) {
      if ((canonical[word(u, v)] & bit[v % WORDSIZE]) != 0) answer.edges.push_back({u, v});
    }
  }
  return answer;
}
