#pragma once
/// \file
/// All trees up to a size, as the forests that hang from their centroids, with the recurrences among those forests.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace swanmatch::detail {

/// A *forest* is a multiset of rooted trees, its *branches*. Joined to a new root it is itself a rooted tree, so one
/// numbering serves both: branch k is forest k under a root, and forest 0 is empty. Forests are in order of size.
/// Since no branch at a centroid has over half of the vertices, only a few small forests are ever branches.
class tree_table {
 public:
  using index = std::uint32_t;

  /// A way to write a forest as `part` and `rest`.
  struct split {
    index part = 0;
    index rest = 0;
    double ways = 0;
  };

  struct forest {
    std::vector<index> branches{};  // In rising order.
    std::size_t edges = 0;          // With those to the root.
    double automorphisms = 1;       // That fix the root.
    index without_last = 0;
    index last = 0;         // The largest branch.
    bool extended = false;  // Whether this is some forest's `without_last`.
    /// Each *branch* that can be taken out, with how often it occurs.
    std::vector<split> removals{};
    /// Each sub-forest that contains the last branch, with its number of choices times (its branches - 1)!.
    std::vector<split> blocks{};
  };

  struct tree {
    index forest = 0;
    std::size_t edges = 0;
    double automorphisms = 1;
  };

  explicit tree_table(std::size_t max_edges) : largest_branch_((max_edges + 1) / 2) {
    std::map<std::vector<index>, index> known{{{}, 0}};
    for (std::size_t edges = 1; edges <= max_edges; ++edges) {
      const auto smaller = static_cast<index>(forests_.size());
      for (index base = 0; base < smaller; ++base) {
        const index least = forests_[base].last;
        for (index branch = least; branch < smaller && forests_[branch].edges < largest_branch_; ++branch) {
          if (forests_[base].edges + forests_[branch].edges + 1 == edges) add(base, branch, known);
        }
      }
      ends_.push_back(forests_.size());
    }
    for (index f = 1; f < forests_.size(); ++f) add_tree(f);
  }

  [[nodiscard]] const std::vector<forest>& forests() const { return forests_; }
  [[nodiscard]] const std::vector<tree>& trees() const { return trees_; }

  /// The most vertices of a branch.
  [[nodiscard]] std::size_t largest_branch() const { return largest_branch_; }

  /// The number of forests with at most so many edges.
  [[nodiscard]] std::size_t forests_up_to(std::size_t edges) const { return ends_[edges]; }

  [[nodiscard]] compact_graph to_graph(const tree& t) const {
    std::vector<edge> edges;
    std::vector<index> below{t.forest};  // By vertex.
    for (vertex v = 0; v < below.size(); ++v) {
      for (const index branch : forests_[below[v]].branches) {
        edges.push_back({v, static_cast<vertex>(below.size())});
        below.push_back(branch);
      }
    }
    return {below.size(), edges};
  }

 private:
  void add(index base, index branch, std::map<std::vector<index>, index>& known) {
    forest f{.branches = forests_[base].branches,
             .edges = forests_[base].edges + forests_[branch].edges + 1,
             .without_last = base,
             .last = branch};
    forests_[base].extended = true;
    f.branches.push_back(branch);
    known.emplace(f.branches, static_cast<index>(forests_.size()));
    const auto copies = [&](index b) { return static_cast<double>(std::ranges::count(f.branches, b)); };
    f.automorphisms = forests_[base].automorphisms * forests_[branch].automorphisms * copies(branch);
    for (std::size_t k = 0; k < f.branches.size(); ++k) {
      if (k > 0 && f.branches[k] == f.branches[k - 1]) continue;
      auto rest = f.branches;
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(k));
      f.removals.push_back({f.branches[k], known.at(rest), copies(f.branches[k])});
    }
    // Blocks grow from the last branch alone by one more branch at a time, which counts the orders too.
    f.blocks.push_back({known.at({branch}), base, 1});
    for (std::size_t k = 0; k < f.blocks.size(); ++k) {
      const split block = f.blocks[k];
      for (const split& moved : forests_[block.rest].removals) {
        auto part = block.part < forests_.size() ? forests_[block.part].branches : f.branches;
        part.insert(std::ranges::upper_bound(part, moved.part), moved.part);
        const auto same = std::ranges::find(f.blocks, moved.rest, &split::rest);
        split& larger = same == f.blocks.end() ? f.blocks.emplace_back(split{known.at(part), moved.rest, 0}) : *same;
        larger.ways += block.ways * moved.ways;
      }
    }
    forests_.push_back(std::move(f));
  }

  /// Keeps a forest whose root is a centroid; of two centroids, one.
  void add_tree(index f) {
    const forest& whole = forests_[f];
    const index heaviest = whole.last;
    const std::size_t twice = 2 * (forests_[heaviest].edges + 1);
    const bool halved = twice == whole.edges + 1;
    if (twice > whole.edges + 1 || (halved && heaviest < whole.without_last)) return;
    trees_.push_back({f, whole.edges, whole.automorphisms * (halved && heaviest == whole.without_last ? 2 : 1)});
  }

  std::size_t largest_branch_;
  std::vector<forest> forests_{forest{}};
  std::vector<std::size_t> ends_{1};
  std::vector<tree> trees_;
};

}  // namespace swanmatch::detail
