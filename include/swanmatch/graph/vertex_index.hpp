#pragma once
/// \file
/// Between a graph's own descriptors and the positions that the library works with.

#include <bit>
#include <boost/container_hash/hash.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/concepts.hpp>
#include <vector>

namespace swanmatch {

/// Translates between a graph's descriptors and the positions that the library works with.
template <graph G>
class vertex_index {
 public:
  using descriptor_type = descriptor_t<G>;

  /// Complexity: O(n).
  explicit vertex_index(const G& g) {
    bool numbered = std::integral<descriptor_type>;
    for (auto&& v : graph_traits<G>::vertices(g)) {
      if constexpr (std::integral<descriptor_type>) numbered = numbered && static_cast<std::size_t>(v) == size();
      descriptors_.push_back(v);
    }
    if (numbered) return;
    table_.assign(std::bit_ceil(3 * size() + 2), unmatched);
    shift_ = 64 - std::countr_zero(table_.size());
    for (vertex v = 0; v < size(); ++v) {
      vertex& entry = table_[place(descriptors_[v])];
      detail::require(entry == unmatched, "vertex ", v, " repeats an earlier vertex");
      entry = v;
    }
  }

  [[nodiscard]] std::size_t size() const { return descriptors_.size(); }
  [[nodiscard]] const descriptor_type& descriptor(vertex position) const { return descriptors_.at(position); }

  /// \throws std::invalid_argument if the graph has no such vertex.
  template <std::convertible_to<descriptor_type> Name>
  [[nodiscard]] vertex position(const Name& name) const {
    if constexpr (std::integral<descriptor_type>) {
      if (table_.empty()) {
        detail::require(static_cast<std::size_t>(name) < size(), "no vertex ", +name, " in a graph of ", size());
        return static_cast<vertex>(name);
      }
    }
    const vertex found = table_[place(static_cast<const descriptor_type&>(name))];
    detail::require(found != unmatched, "a descriptor is not among the vertices of its graph");
    return found;
  }

 private:
  using hash = std::conditional_t<std::default_initializable<std::hash<descriptor_type>>, std::hash<descriptor_type>,
                                  boost::hash<descriptor_type>>;

  /// Where the table has or would have a descriptor. Conversion asks for both ends of every edge, and would spend
  /// most of its time in the linked nodes of a std::unordered_map.
  [[nodiscard]] std::size_t place(const descriptor_type& name) const {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    const std::uint64_t spread = golden * hash()(name);
    auto k = static_cast<std::size_t>(golden * (spread ^ (spread >> 32U)) >> shift_);
    while (table_[k] != unmatched && !(descriptors_[table_[k]] == name)) k = (k + 1) & (table_.size() - 1);
    return k;
  }

  std::vector<descriptor_type> descriptors_;
  std::vector<vertex> table_;  // Open addressing. Empty if the descriptors are their own positions.
  int shift_ = 0;
};

}  // namespace swanmatch
