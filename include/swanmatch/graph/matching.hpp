#pragma once
/// \file
/// A partial one-to-one map between the vertices of two graphs.

#include <cstddef>
#include <span>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/graph/types.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// A partial injection from the vertices of a first graph to those of a second. No operation can make
/// it anything else.
class matching {
 public:
  matching() = default;

  /// The empty matching between graphs of these sizes.
  matching(std::size_t first_size, std::size_t second_size)
      : partner_(first_size, unmatched), preimage_(second_size, unmatched) {}

  /// \throws std::invalid_argument as add() does.
  matching(std::size_t first_size, std::size_t second_size, const std::vector<vertex_pair>& pairs)
      : matching(first_size, second_size) {
    for (const auto [a, b] : pairs) add(a, b);
  }

  /// The matching that sends a to `partners[a]`, which may be `unmatched`.
  /// \throws std::invalid_argument as add() does.
  static matching from_partners(std::span<const vertex> partners, std::size_t second_size) {
    matching result(partners.size(), second_size);
    for (vertex a = 0; a < partners.size(); ++a) {
      if (partners[a] != unmatched) result.add(a, partners[a]);
    }
    return result;
  }

  [[nodiscard]] std::size_t first_size() const { return partner_.size(); }
  [[nodiscard]] std::size_t second_size() const { return preimage_.size(); }

  /// The number of pairs.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// The partner of a vertex of the first graph, or `unmatched`.
  [[nodiscard]] vertex operator[](std::size_t a) const { return partner_[a]; }

  /// The partner of a vertex of the second graph, or `unmatched`.
  [[nodiscard]] vertex preimage(std::size_t b) const { return preimage_[b]; }

  /// The partner of each vertex of the first graph.
  [[nodiscard]] std::span<const vertex> partners() const { return partner_; }

  /// The partner of each vertex of the second graph.
  [[nodiscard]] std::span<const vertex> preimages() const { return preimage_; }

  /// In rising order of the first vertex.
  [[nodiscard]] std::vector<vertex_pair> pairs() const {
    std::vector<vertex_pair> list;
    list.reserve(size_);
    for (vertex a = 0; a < first_size(); ++a) {
      if (partner_[a] != unmatched) list.push_back({a, partner_[a]});
    }
    return list;
  }

  /// Adds a pair if both of its vertices are free, and says whether it did.
  /// \throws std::invalid_argument if a vertex is out of range.
  bool try_add(vertex a, vertex b) {
    require_in_range(a, b);
    if (partner_[a] != unmatched || preimage_[b] != unmatched) return false;
    partner_[a] = b;
    preimage_[b] = a;
    ++size_;
    return true;
  }

  /// \throws std::invalid_argument if a vertex is out of range or has a partner.
  void add(vertex a, vertex b) {
    detail::require(try_add(a, b), "pair (", a, ", ", b, ") uses a vertex that already has a partner");
  }

  /// Makes a pair, and frees the former partners of its vertices.
  void assign(vertex a, vertex b) {
    require_in_range(a, b);
    remove(a);
    if (preimage_[b] != unmatched) remove(preimage_[b]);
    try_add(a, b);
  }

  /// Frees a vertex of the first graph and its partner, if it has one.
  void remove(vertex a) {
    if (partner_.at(a) == unmatched) return;
    preimage_[std::exchange(partner_[a], unmatched)] = unmatched;
    --size_;
  }

  /// The same pairs, from the second graph to the first.
  [[nodiscard]] matching inverse() const {
    matching result = *this;
    result.partner_.swap(result.preimage_);
    return result;
  }

  friend bool operator==(const matching&, const matching&) = default;

 private:
  void require_in_range(vertex a, vertex b) const {
    detail::require(a < first_size() && b < second_size(), "pair (", a, ", ", b, ") does not fit graphs of ",
                    first_size(), " and ", second_size(), " vertices");
  }

  std::vector<vertex> partner_;
  std::vector<vertex> preimage_;
  std::size_t size_ = 0;
};

/// `first`, then `second`.
inline matching compose(const matching& first, const matching& second) {
  detail::require(first.second_size() == second.first_size(), "a matching into ", first.second_size(),
                  " vertices cannot be followed by one from ", second.first_size());
  matching result(first.first_size(), second.second_size());
  for (const auto [a, b] : first.pairs()) {
    if (second[b] != unmatched) result.add(a, second[b]);
  }
  return result;
}

namespace detail {

inline void require_fits(const matching& map, std::size_t first_size, std::size_t second_size) {
  require(map.first_size() == first_size && map.second_size() == second_size, "a matching between ", map.first_size(),
          " and ", map.second_size(), " vertices does not fit graphs of ", first_size, " and ", second_size);
}

}  // namespace detail

/// The pairs of a matching, in the descriptors of the two graphs.
template <graph A, graph B>
std::vector<std::pair<descriptor_t<A>, descriptor_t<B>>> descriptor_pairs(const A& a, const B& b, const matching& map) {
  const vertex_index<A> first(a);
  const vertex_index<B> second(b);
  detail::require_fits(map, first.size(), second.size());
  std::vector<std::pair<descriptor_t<A>, descriptor_t<B>>> list;
  list.reserve(map.size());
  for (const auto [u, v] : map.pairs()) list.emplace_back(first.descriptor(u), second.descriptor(v));
  return list;
}

}  // namespace swanmatch
