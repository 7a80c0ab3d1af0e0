#pragma once
/// \file
/// What the edges at a vertex carry, summed up as features. They tell vertices apart before any neighbour is matched.

#include <algorithm>
#include <cmath>
#include <string>
#include <swanmatch/detail/evidence/edge_evidence.hpp>
#include <swanmatch/match_options.hpp>
#include <vector>

namespace swanmatch::detail {

/// For each of the commonest types, the number of its arcs and the sum of their scores. Both are over the number of all
/// arcs, which the noise model has already counted.
inline feature_table summarise(const arc_marks& marks, const compact_graph& g) {
  constexpr std::size_t most_types = 32;
  auto types = identity_permutation(marks.type_count());
  std::erase_if(types, [&](std::uint32_t type) { return marks.type_share(type) == 0; });
  sort_by_falling(types, [&](std::uint32_t type) { return marks.type_share(type); });
  types.resize(std::min(types.size(), most_types));
  feature_table table;
  std::vector<both<std::uint32_t>> place(marks.type_count(), {unmatched, unmatched});
  for (const std::uint32_t type : types) {
    const std::string name = std::to_string(type % mark::headings) + marks.layer_names()[mark{type}.layer()];
    for (const std::size_t k : {0U, 1U}) {
      if (k == 0 ? types.size() == 1 : marks.resolution(mark{type}.layer()) == 0) continue;
      place[type][k] = static_cast<std::uint32_t>(table.columns++);
      table.names.push_back(std::to_string(k) + name);
    }
  }
  table.values.resize(g.num_vertices() * table.columns);
  parallel_for(g.num_vertices(), 1024, [&](std::size_t v) {
    const auto row = std::span(table.values).subspan(v * table.columns, table.columns);
    float arcs = 0;
    for (std::size_t slot = g.first_slot(v); slot < g.first_slot(v + 1); ++slot) {
      for (const mark m : marks.at(slot)) {
        arcs += 1;
        if (place[m.type][0] != unmatched) row[place[m.type][0]] += 1;
        if (place[m.type][1] != unmatched) row[place[m.type][1]] += m.score;
      }
    }
    for (float& sum : row) sum /= arcs;  // Without edges, a gap.
  });
  return table;
}

/// The first moments of each row of each channel, before it is flattened.
inline feature_table summarise(const matrix_evidence& matrices, std::size_t side, std::size_t size) {
  constexpr std::size_t moments = 4;
  feature_table table{.columns = moments * matrices.links().size()};
  table.values.resize(size * table.columns);
  parallel_for(size, 64, [&](std::size_t v) {
    float* sums = table.values.data() + v * table.columns;
    for (const auto& link : matrices.links()) {
      const auto row = matrices.channel(side, link.channel[side]).matrix.entries().array(v);
      Eigen::ArrayXf centred = row - row.mean();
      centred /= std::max(std::sqrt(centred.square().mean()), 1e-6F);
      sums[0] = row.mean();
      sums[1] = (row - row.mean()).square().mean();
      Eigen::ArrayXf power = centred.square();
      for (std::size_t k = 2; k < moments; ++k) sums[k] = (power *= centred).mean();
      sums += moments;
    }
  });
  return table;
}

}  // namespace swanmatch::detail
