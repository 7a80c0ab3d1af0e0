#pragma once
/// \file
/// The vertices whose rows of witnesses must be counted again.

#include <cstddef>
#include <swanmatch/graph/types.hpp>
#include <vector>

namespace swanmatch::detail {

/// A set of vertices that wait for their turn.
class vertex_queue {
 public:
  explicit vertex_queue(std::size_t size) : waiting_(size) {}

  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] bool contains(vertex v) const { return waiting_[v]; }

  void push(vertex v) {
    if (waiting_[v]) return;
    waiting_[v] = true;
    items_.push_back(v);
  }

  /// Empties the queue. A long one comes in rising order, which is that of the graph in memory.
  std::vector<vertex> take() {
    std::vector<vertex> taken;
    taken.swap(items_);
    if (taken.size() > waiting_.size() / 64) {
      taken.clear();
      for (vertex v = 0; v < waiting_.size(); ++v) {
        if (waiting_[v]) taken.push_back(v);
      }
    }
    for (const vertex v : taken) waiting_[v] = false;
    return taken;
  }

 private:
  std::vector<bool> waiting_;
  std::vector<vertex> items_;
};

}  // namespace swanmatch::detail
