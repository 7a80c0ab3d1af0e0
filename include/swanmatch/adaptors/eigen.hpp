#pragma once
/// \file
/// Eigen's square matrices as graphs: a nonzero entry (u, v) is an arc from u to v with that weight.

#include <swanmatch/adaptors/detail/weight_range.hpp>
#include <swanmatch/detail/numeric/eigen.hpp>
// After Core.
#include <Eigen/SparseCore>
#include <cmath>
#include <concepts>
#include <ranges>
#include <span>
#include <swanmatch/adaptors/detail/nonzeros.hpp>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/concepts.hpp>
#include <type_traits>
#include <vector>

namespace swanmatch {

/// A dense Eigen matrix or array, or an expression of them.
template <class M>
concept eigen_dense = std::derived_from<M, Eigen::DenseBase<M>> && !adjacency_ranges<M>;

/// A sparse Eigen matrix, or a map of one.
template <class M>
concept eigen_sparse = std::derived_from<M, Eigen::SparseCompressedBase<M>>;

/// Eigen's dense and sparse matrices.
template <class M>
  requires eigen_dense<M> || eigen_sparse<M>
struct graph_traits<M> {
  static constexpr bool directed = true;
  static constexpr bool matrix = true;

  /// Column-major matrices are read by columns, where the arcs that *enter* a vertex lie.
  static constexpr bool lists_incoming = !M::IsRowMajor;

  static auto vertices(const M& m) {
    detail::require(m.rows() == m.cols(), "an adjacency matrix is square, not ", m.rows(), " by ", m.cols());
    return std::views::iota(std::size_t{0}, static_cast<std::size_t>(m.rows()));
  }

  static std::vector<std::size_t> neighbors(const M& m, std::size_t v) {
    std::vector<std::size_t> list;
    for_each_entry(m, v, [&](std::size_t w, const scalar& /*value*/) { list.push_back(w); });
    return list;
  }

  static std::vector<double> weights(const M& m, std::size_t v) {
    std::vector<double> list;
    for_each_entry(m, v, [&](std::size_t /*w*/, const scalar& value) { list.push_back(static_cast<double>(value)); });
    return list;
  }

  template <class Visit>
  static void for_each_edge(const M& m, Visit visit) {
    for (const std::size_t v : vertices(m)) {
      for_each_entry(m, v, [&](std::size_t w, const scalar& value) { visit(v, w, value); });
    }
  }

  /// The entries are the weights if the scalar can hold them all, and otherwise 1. An edge of weight 0 is lost.
  static M build(const compact_graph& source)
    requires std::same_as<M, typename M::PlainObject>
  {
    const auto size = static_cast<Eigen::Index>(source.num_vertices());
    M m(size, size);
    m.setZero();
    if constexpr (eigen_sparse<M>) m.reserve(static_cast<Eigen::Index>(2 * source.num_edges()));
    const bool weighted = detail::holds_weights<scalar>(source);
    const bool reversed = lists_incoming && source.properties().directed;
    for (vertex u = 0; u < source.num_vertices(); ++u) {
      if constexpr (eigen_sparse<M>) m.startVec(u);
      for (std::size_t slot = source.first_slot(u); slot < source.first_slot(u + 1); ++slot) {
        const vertex v = source.slot_target(slot);
        const float weight = source.arc_weight(reversed ? source.slot(v, u) : slot);
        if (std::isnan(weight)) continue;
        const auto entry = static_cast<scalar>(weighted ? weight : 1);
        if constexpr (eigen_sparse<M>) {
          m.insertBackByOuterInner(u, v) = entry;
        } else {
          m.coeffRefByOuterInner(u, v) = entry;
        }
      }
    }
    if constexpr (eigen_sparse<M>) m.finalize();
    return m;
  }

 private:
  using scalar = typename M::Scalar;

  /// Calls `visit(w, value)` for the nonzero entries of row or column `v`, whichever is stored together.
  template <class Visit>
  static void for_each_entry(const M& m, std::size_t v, Visit visit) {
    const auto outer = static_cast<Eigen::Index>(v);
    if constexpr (contiguous()) {
      const std::span line(m.data() + outer * m.outerStride(), static_cast<std::size_t>(m.innerSize()));
      detail::for_each_nonzero<scalar>(line, [&](std::size_t w) { visit(w, line[w]); });
    } else {
      for (Eigen::InnerIterator<M> entry(m, outer); entry; ++entry) {
        if (entry.value() != scalar{0}) visit(static_cast<std::size_t>(entry.index()), entry.value());
      }
    }
  }

  static constexpr bool contiguous() {
    if constexpr (eigen_dense<M> && std::is_arithmetic_v<scalar>) {
      return (M::Flags & Eigen::DirectAccessBit) != 0 && M::InnerStrideAtCompileTime == 1;
    }
    return false;
  }
};

}  // namespace swanmatch
