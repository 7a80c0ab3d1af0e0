#pragma once
/// \file
/// A family of patterns whose members are made when they are asked for, and the conditions on those members.

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <swanmatch/patterns/detail/families/moves.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// Which graphs of a construction belong to its family. All are connected and strictly balanced.
struct family_options {
  bool asymmetric = true;  ///< Only graphs without a non-trivial automorphism.
  /// As in the paper, start from asymmetric regular graphs only, and make one member of each. This leaves very few
  /// members at small sizes.
  bool one_per_base = false;
  /// Skip a graph that shares a denser subgraph with an earlier member: see `check_intersections`.
  std::optional<double> max_shared_density{};
  std::uint64_t seed = 0;
};

/// Pairwise non-isomorphic graphs, each in canonical form. It is an input range, so it is read once; a copy goes
/// on independently from the same point. Most families are far too large to finish: use `take`.
class pattern_family {
 public:
  /// Reads the members that are left.
  class iterator {
   public:
    using value_type = compact_graph;
    using difference_type = std::ptrdiff_t;

    explicit iterator(pattern_family* family = nullptr) : family_(family) {}
    const compact_graph& operator*() const {
      (void)family_->empty();
      return family_->ahead_.front();
    }
    iterator& operator++() {
      (void)family_->take(1);
      return *this;
    }
    void operator++(int) { ++*this; }
    friend bool operator==(const iterator& at, std::default_sentinel_t /*end*/) { return at.family_->empty(); }

   private:
    pattern_family* family_;
  };

  /// `source` returns the next member, or nothing at the end.
  explicit pattern_family(detail::graph_source source) : source_(std::move(source)) {}

  /// Whether no member is left. This makes the next one.
  [[nodiscard]] bool empty() {
    if (ahead_.empty()) {
      if (auto member = source_()) ahead_.push_back(std::move(*member));
    }
    return ahead_.empty();
  }

  /// The next `count` members, or all that are left if those are fewer.
  [[nodiscard]] std::vector<compact_graph> take(std::size_t count) {
    std::vector<compact_graph> members;
    while (members.size() < count && !empty()) {
      members.push_back(std::move(ahead_.front()));
      ahead_.clear();
    }
    return members;
  }

  /// All members that are left.
  [[nodiscard]] std::vector<compact_graph> all() { return take(static_cast<std::size_t>(-1)); }

  iterator begin() { return iterator(this); }
  static std::default_sentinel_t end() { return {}; }

 private:
  detail::graph_source source_;
  std::vector<compact_graph> ahead_;  // The next member, once it is made.
};

}  // namespace swanmatch
