#pragma once
/// \file
/// Eigen's square matrices as graphs: a nonzero entry (u, v) is an arc from u to v with that weight.

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <concepts>
#include <ranges>
#include <swanmatch/detail/require.hpp>
#include <swanmatch/graph/concepts.hpp>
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

  static std::vector<Eigen::Index> neighbors(const M& m, std::size_t v) {
    return nonzeros<Eigen::Index>(m, v, [](const auto& entry) { return entry.index(); });
  }

  static std::vector<double> weights(const M& m, std::size_t v) {
    return nonzeros<double>(m, v, [](const auto& entry) { return static_cast<double>(entry.value()); });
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
  template <class Item, class Read>
  static std::vector<Item> nonzeros(const M& m, std::size_t v, Read read) {
    std::vector<Item> items;
    for (Eigen::InnerIterator<M> entry(m, static_cast<Eigen::Index>(v)); entry; ++entry) {
      if (entry.value() != typename M::Scalar{0}) items.push_back(read(entry));
    }
    return items;
  }
};

}  // namespace swanmatch
