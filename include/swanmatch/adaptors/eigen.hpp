#pragma once
/// \file
/// Eigen's square matrices as graphs: a nonzero entry (u, v) is an arc from u to v with that weight.

#include <swanmatch/detail/numeric/eigen.hpp>
// After Core.
#include <Eigen/SparseCore>
#include <concepts>
#include <ranges>
#include <span>
#include <swanmatch/adaptors/nonzeros.hpp>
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
      for_each_entry(m, v, [&](std::size_t w, const scalar& /*value*/) { visit(v, w); });
    }
  }

  static M build(const compact_graph& source)
    requires std::same_as<M, typename M::PlainObject>
  {
    const auto size = static_cast<Eigen::Index>(source.num_vertices());
    M m(size, size);
    m.setZero();
    if constexpr (eigen_sparse<M>) m.reserve(static_cast<Eigen::Index>(2 * source.num_edges()));
    for (Eigen::Index u = 0; u < size; ++u) {
      if constexpr (eigen_sparse<M>) m.startVec(u);
      for (const vertex v : source.neighbors(static_cast<std::size_t>(u))) {
        if constexpr (eigen_sparse<M>) {
          m.insertBackByOuterInner(u, v) = 1;
        } else {
          m(v, u) = 1;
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
