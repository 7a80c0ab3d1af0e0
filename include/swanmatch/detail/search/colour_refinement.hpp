#pragma once
/// \file
/// Colour refinement: which vertices cannot be told apart, and exact isomorphisms.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch::detail {

/// An ordered partition of the vertices, refined until the vertices of a cell have equally many neighbours
/// in every cell. A cell is named by its first place. Each step depends on the structure alone and adds to
/// a *trace*, so isomorphic graphs get equal traces. Complexity: O(m log n), by Hopcroft's rule.
class colouring {
 public:
  explicit colouring(const compact_graph& g)
      : graph_(&g),
        order_(identity_permutation(g.num_vertices())),
        place_(order_),
        cell_(order_.size()),
        end_(order_.size() + 1, static_cast<vertex>(order_.size())),
        key_(order_.size()),
        queued_(order_.size() + 1) {}

  [[nodiscard]] vertex cell(vertex v) const { return cell_[v]; }
  [[nodiscard]] std::span<const vertex> members(vertex cell) const {
    return std::span(order_).subspan(cell, end_[cell] - cell);
  }
  [[nodiscard]] const std::vector<std::uint64_t>& trace() const { return trace_; }
  [[nodiscard]] double work() const { return work_; }

  /// Separates the vertices by degree, by `colours`, and by the cycles near those that still look alike.
  void start(std::span<const std::uint64_t> colours) {
    const compact_graph& g = *graph_;
    // Hashing to depth two leaves most vertices of most graphs alone in their cells.
    std::vector<std::uint32_t> before(order_.size());
    for (std::size_t v = 0; v < before.size(); ++v) key_[v] = mix(colours[v], g.degree(v));
    for (int round = 0; round < 2; ++round) {
      for (std::size_t v = 0; v < before.size(); ++v) before[v] = static_cast<std::uint32_t>(key_[v] >> 8U);
      parallel_for(order_.size(), 4096, [&](std::size_t v) {
        std::uint64_t around = 0;
        for (const vertex w : g.neighbors(v)) around += before[w];
        key_[v] = mix(key_[v], around) | 1U;
      });
    }
    touched_ = order_;
    split_touched();
    // Only the cells next to a vertex that is not alone can still split anything.
    queued_.assign(queued_.size(), false);
    queue_.clear();
    for (vertex v = 0; v < order_.size(); ++v) {
      if (members(cell_[v]).size() == 1) continue;
      for (const vertex w : g.neighbors(v)) enqueue(cell_[w]);
    }
    std::ranges::sort(queue_);
    refine(nullptr);
    std::vector<vertex> seen(order_.size(), unmatched);
    for (vertex v = 0; v < order_.size(); ++v) {
      if (g.degree(v) < 3 || members(cell_[v]).size() < 8) continue;
      key_[v] = ball_signature(v, seen) | 1U;
      touched_.push_back(v);
    }
    split_touched();
    refine(nullptr);
  }

  /// Gives `v` a cell of its own, and refines. Returns false as soon as the trace departs from `model`'s.
  bool single_out(vertex v, const colouring* model) {
    trace_.clear();
    key_[v] = 1;
    touched_.assign(1, v);
    split_touched();
    return refine(model) && (model == nullptr || trace_.size() == model->trace_.size());
  }

  /// A point that undo() can return to.
  [[nodiscard]] std::size_t mark() const { return splits_.size(); }

  void undo(std::size_t mark) {
    for (; splits_.size() > mark; splits_.pop_back()) {
      const auto [parent, child] = splits_.back();
      for (const vertex v : members(child)) cell_[v] = parent;
      end_[parent] = std::max(end_[parent], end_[child]);
    }
  }

 private:
  struct entry {
    std::uint64_t key = 0;
    vertex cell = 0;
    vertex v = 0;
  };

  /// The sizes of the layers around `v`, as far as a few hundred edges reach.
  [[nodiscard]] std::uint64_t ball_signature(vertex v, std::vector<vertex>& seen) const {
    std::vector<vertex> ball{v};
    seen[v] = v;
    std::uint64_t signature = 0;
    for (std::size_t begin = 0, edges = 0; begin < ball.size();) {
      const std::size_t end = ball.size();
      for (std::size_t k = begin; k < end; ++k) edges += graph_->degree(ball[k]);
      if (edges > 128 && (begin > 1 || edges > 4096)) break;
      for (; begin < end; ++begin) {
        for (const vertex w : graph_->neighbors(ball[begin])) {
          if (std::exchange(seen[w], v) != v) ball.push_back(w);
        }
      }
      signature = mix(signature, ball.size());
    }
    return signature;
  }

  void enqueue(vertex cell) {
    if (!queued_[cell]) queue_.push_back(cell);
    queued_[cell] = true;
  }

  bool refine(const colouring* model) {
    bool agrees = true;
    for (std::size_t next = 0; next < queue_.size();) {  // The queue grows meanwhile.
      const vertex splitter = queue_[next++];
      queued_[splitter] = false;
      if (!agrees || splits_.size() + 1 == order_.size()) continue;
      for (const vertex v : members(splitter)) {
        work_ += static_cast<double>(graph_->degree(v) + 1);
        for (const vertex w : graph_->neighbors(v)) {
          if (key_[w]++ == 0) touched_.push_back(w);
        }
      }
      split_touched();
      const std::size_t step = trace_.size() - 1;
      agrees = model == nullptr || (step < model->trace_.size() && model->trace_[step] == trace_[step]);
    }
    queue_.clear();
    return agrees;
  }

  /// Splits each cell by the keys of its touched vertices, and clears the keys.
  void split_touched() {
    std::uint64_t step = 0;
    std::erase_if(touched_, [&](vertex v) {
      step += mix(cell_[v], key_[v]);
      const bool alone = end_[cell_[v]] == cell_[v] + 1;
      if (alone) key_[v] = 0;
      return alone;
    });
    trace_.push_back(step);
    sorted_.clear();
    for (const vertex v : touched_) sorted_.push_back({key_[v], cell_[v], v});
    std::ranges::sort(
        sorted_, [](const entry& x, const entry& y) { return x.cell != y.cell ? x.cell < y.cell : x.key < y.key; });
    for (std::size_t k = 0; k < sorted_.size(); ++k) touched_[k] = sorted_[k].v;
    for (std::size_t first = 0, last = 0; first < touched_.size(); first = last) {
      while (last < touched_.size() && cell_[touched_[last]] == cell_[touched_[first]]) ++last;
      split_cell(std::span(touched_).subspan(first, last - first));
    }
    for (const vertex v : touched_) key_[v] = 0;
    touched_.clear();
  }

  /// Moves the touched vertices of one cell to its end, in order, and cuts where the key changes.
  void split_cell(std::span<const vertex> touched) {
    const vertex parent = cell_[touched.front()];
    const vertex end = end_[parent];
    vertex current = parent;
    std::uint64_t key = 0;
    for (auto place = static_cast<vertex>(end - touched.size()); const vertex v : touched) {
      order_[place_[v]] = order_[place];
      place_[order_[place]] = place_[v];
      order_[place] = v;
      place_[v] = place;
      if (std::exchange(key, key_[v]) != key_[v] && place != parent) {
        end_[current] = place;
        current = place;
        end_[current] = end;
        splits_.emplace_back(parent, current);
      }
      cell_[v] = current;
      ++place;
    }
    vertex spared = parent;  // Counts into the largest part follow from the rest.
    for (vertex part = parent; part < end && !queued_[parent]; part = end_[part]) {
      if (members(part).size() > members(spared).size()) spared = part;
    }
    for (vertex part = parent; part < end; part = end_[part]) {
      if (part != spared) enqueue(part);
    }
  }

  const compact_graph* graph_;
  std::vector<vertex> order_;
  std::vector<vertex> place_;
  std::vector<vertex> cell_;
  std::vector<vertex> end_;
  std::vector<std::uint64_t> key_;
  std::vector<bool> queued_;
  std::vector<vertex> queue_;
  std::vector<vertex> touched_;
  std::vector<entry> sorted_;
  std::vector<std::pair<vertex, vertex>> splits_;
  std::vector<std::uint64_t> trace_;
  double work_ = 0;
};

/// An isomorphism between two started colourings, by singling out one vertex against each possible
/// partner in turn. It gives up after `most_work` steps.
inline std::optional<matching> find_isomorphism(colouring first, colouring second, std::size_t size, double most_work,
                                                const run_monitor& monitor) {
  if (first.trace() != second.trace()) return std::nullopt;
  struct choice {
    vertex cell;
    std::size_t mark;
    vertex a;
    vertex b;
    std::optional<std::vector<vertex>> others;  // Listed only once the first partner has failed.
  };
  std::vector<choice> path;
  for (vertex cell = 0; cell < size;) {
    if (first.members(cell).size() == 1) {
      ++cell;
      continue;
    }
    path.push_back({cell, first.mark(), first.members(cell).back(), second.members(cell).back(), std::nullopt});
    first.single_out(path.back().a, nullptr);
    for (bool fits = second.single_out(path.back().b, &first); !fits;) {
      if (first.work() + second.work() > most_work || monitor.interrupted()) return std::nullopt;
      choice& last = path.back();
      second.undo(last.mark);
      cell = last.cell;
      if (!last.others) {
        last.others.emplace(second.members(cell).begin(), second.members(cell).end());
        std::erase(*last.others, last.b);
      }
      if (last.others->empty()) {
        path.pop_back();
        if (path.empty()) return std::nullopt;
        first.undo(path.back().mark);
        first.single_out(path.back().a, nullptr);
        continue;
      }
      fits = second.single_out(last.others->back(), &first);
      last.others->pop_back();
    }
  }
  matching map(size, size);
  for (vertex cell = 0; cell < size; ++cell) map.add(first.members(cell)[0], second.members(cell)[0]);
  return map;
}

}  // namespace swanmatch::detail
