#pragma once
/// \file
/// GRAMPA: graph matching by pairwise eigen-alignments.

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <swanmatch/baselines/frame.hpp>
#include <swanmatch/detail/density.hpp>
#include <swanmatch/detail/memory.hpp>
#include <type_traits>

namespace swanmatch {

/// The options of match_grampa.
struct grampa_options {
  double eta = 0.2;     ///< The bandwidth, for adjacency matrices divided by √(n p (1 − p)).
  bool centre = false;  ///< Whether to subtract the edge probability from each entry, as the papers' proofs do.
  std::optional<std::size_t> memory_limit{};  ///< Bytes; by default half the machine's.
  std::uint64_t seed = 0;                     ///< Breaks ties.
  run_control control{};
};

namespace detail {

/// The Lanczos process on a scaled adjacency matrix, from the vector of ones, with full reorthogonalisation.
template <std::floating_point Real>
class lanczos {
 public:
  using matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;
  using vector = Eigen::Matrix<Real, Eigen::Dynamic, 1>;

  lanczos(const compact_graph& g, bool centre) : graph_(&g), size_(static_cast<Eigen::Index>(g.num_vertices())) {
    const double p = edge_density(g);
    if (p > 0 && p < 1) scale_ = 1 / std::sqrt(static_cast<Real>(size_) * p * (1 - p));
    shift_ = centre ? p : 0;
    next_ = vector::Ones(size_).normalized();
  }

  /// Goes on to `steps` vectors, or until they span an invariant subspace, and diagonalises the projection.
  void extend(Eigen::Index steps, const run_monitor& monitor) {
    if (exhausted_) return;
    steps = std::min(steps, size_);
    basis_.conservativeResize(size_, steps);
    diagonal_.conservativeResize(steps);
    off_diagonal_.conservativeResize(steps);
    do {
      advance();
    } while (steps_ < steps && !exhausted_ && !monitor.interrupted());
    spectrum_.computeFromTridiagonal(diagonal_.head(steps_), off_diagonal_.head(steps_ - 1));
  }

  [[nodiscard]] bool exhausted() const { return exhausted_; }
  [[nodiscard]] Eigen::Index steps() const { return steps_; }
  [[nodiscard]] auto basis() const { return basis_.leftCols(steps_); }
  [[nodiscard]] const vector& values() const { return spectrum_.eigenvalues(); }

  /// The Ritz vectors in the Lanczos basis, each times its product with the starting vector.
  [[nodiscard]] matrix weighted_vectors() const {
    return spectrum_.eigenvectors() * spectrum_.eigenvectors().row(0).asDiagonal();
  }

 private:
  void advance() {
    basis_.col(steps_) = next_;
    const auto current = basis_.col(steps_);
    const Real total = current.sum();
    for (Eigen::Index v = 0; v < size_; ++v) {
      Real sum = shift_ * (current[v] - total);
      for (const vertex w : graph_->neighbors(static_cast<std::size_t>(v))) sum += current[w];
      next_[v] = scale_ * sum;
    }
    diagonal_[steps_] = next_.dot(current);
    next_ -= diagonal_[steps_] * current;
    if (steps_ > 0) next_ -= off_diagonal_[steps_ - 1] * basis_.col(steps_ - 1);
    for (Eigen::Index k = 0; k <= steps_; ++k) next_ -= basis_.col(k).dot(next_) * basis_.col(k);
    const Real norm = next_.norm();
    off_diagonal_[steps_++] = norm;
    exhausted_ = steps_ == size_ || norm < 1e-9;
    if (!exhausted_) next_ /= norm;
  }

  const compact_graph* graph_;
  Eigen::Index size_;
  Eigen::Index steps_ = 0;
  Real scale_ = 1;
  Real shift_ = 0;
  bool exhausted_ = false;
  matrix basis_;
  vector next_;
  vector diagonal_;
  vector off_diagonal_;
  Eigen::SelfAdjointEigenSolver<matrix> spectrum_;
};

/// GRAMPA's similarity X = Σ u uᵀ 1 1ᵀ v vᵀ / ((λ − μ)² + η²), over the eigenpairs of the two graphs.
///
/// X is a smooth function of the two matrices applied to 1 1ᵀ, so it is Q Y Q′ᵀ, where Q and Q′ are Lanczos bases
/// and Y is the same sum for their tridiagonal matrices. Y decays geometrically, and about 30 / η steps give X to
/// single precision whatever n is. No n × n matrix is diagonalised.
template <std::floating_point Real>
class grampa_similarity {
 public:
  using matrix = typename lanczos<Real>::matrix;

  grampa_similarity(const baseline_frame& frame, const grampa_options& options, const run_monitor& monitor)
      : first_(frame.first(), options.centre), second_(frame.second(), options.centre) {
    const auto wanted = static_cast<Eigen::Index>(std::clamp(28 / options.eta, 16.0, 256.0));
    for (Eigen::Index steps = wanted; core_.size() == 0 || !(monitor.interrupted() || settled()); steps += steps / 2) {
      const auto rank = static_cast<double>(std::min(static_cast<std::size_t>(steps), frame.columns()));
      const double bases = 3 * rank * static_cast<double>(frame.rows() + frame.columns()) * sizeof(Real);
      require_memory("GRAMPA", score_matrix::bytes(frame.rows(), frame.columns()) + bases, options.memory_limit);
      parallel_invoke([&] { first_.extend(steps, monitor); }, [&] { second_.extend(steps, monitor); });
      fill_core(options.eta);
    }
    // A constant in a row changes no assignment, and costs precision. So does one in a column, if all are used.
    core_.col(0).setZero();
    if (frame.rows() == frame.columns()) core_.row(0).setZero();
  }

  [[nodiscard]] std::size_t rank() const { return static_cast<std::size_t>(std::max(first_.steps(), second_.steps())); }

  /// X, up to a positive factor and those constants.
  [[nodiscard]] score_matrix scores() const {
    using floats = typename std::remove_cvref_t<decltype(core_.template cast<float>())>::PlainObject;
    const matrix left_exact = core_.transpose() * first_.basis().transpose();
    const floats left = left_exact.template cast<float>();
    const floats right = second_.basis().template cast<float>();
    score_matrix result(static_cast<std::size_t>(left.cols()), static_cast<std::size_t>(right.rows()));
    parallel_blocks(result.rows(), 256, [&](std::size_t begin, std::size_t end) {
      const auto count = static_cast<Eigen::Index>(end - begin);
      Eigen::Map<floats, Eigen::Unaligned, Eigen::OuterStride<>> block(result.row(begin).data(), right.rows(), count,
                                                                       {static_cast<Eigen::Index>(result.stride())});
      block.noalias() = right * left.middleCols(static_cast<Eigen::Index>(begin), count);
    });
    return result;
  }

 private:
  void fill_core(Real eta) {
    matrix kernel(first_.steps(), second_.steps());
    for (Eigen::Index j = 0; j < kernel.cols(); ++j) {
      kernel.col(j) = (((first_.values().array() - second_.values()[j]) / eta).square() + 1).inverse();
    }
    const matrix half = first_.weighted_vectors() * kernel;
    const matrix second_vectors = second_.weighted_vectors().transpose();
    core_ = half * second_vectors;
  }

  /// Whether the last vectors of each basis no longer matter.
  [[nodiscard]] bool settled() const {
    const Real negligible = 1e-6 * core_.norm();
    return (first_.exhausted() || core_.bottomRows(2).norm() <= negligible) &&
           (second_.exhausted() || core_.rightCols(2).norm() <= negligible);
  }

  lanczos<Real> first_;
  lanczos<Real> second_;
  matrix core_;
};

/// A template, so that only its callers compile Eigen's solver.
template <std::floating_point Real>
baseline_result run_grampa(const compact_graph& a, const compact_graph& b, const grampa_options& options) {
  require(options.eta > 0 && std::isfinite(options.eta), "the bandwidth eta must be positive, not ", options.eta);
  require_memory("GRAMPA", baseline_frame::bytes(a.num_vertices(), b.num_vertices()), options.memory_limit);
  const run_monitor monitor(options.control);
  const baseline_frame frame(a, b, options.seed);
  if (frame.rows() == 0) return {.map = frame.reveal()};
  monitor.report("GRAMPA", 0);
  const grampa_similarity<Real> similarity(frame, options, monitor);
  matching assignment;
  if (!monitor.interrupted()) {
    monitor.report("GRAMPA", 0.5);
    assignment = dense_assignment(frame.rows(), frame.columns()).solve(similarity.scores(), monitor);
  }
  return {.map = frame.reveal(assignment),
          .iterations = similarity.rank(),
          .stopped = monitor.interruption().value_or(stop_reason::converged)};
}

}  // namespace detail

/// GRAMPA (Fan, Mao, Wu and Xu 2023): the best assignment in a similarity made from all pairs of eigenvectors.
///
/// Complexity: O(r m + r n²) for r Lanczos steps, about 30 / η on random graphs, and one dense assignment;
/// 4 n n′ bytes.
/// \throws std::invalid_argument if η is not positive, or the memory limit is too low.
template <graph A, graph B>
baseline_result match_grampa(const A& a, const B& b, const grampa_options& options = {}) {
  return detail::with_threads(options.control.threads,
                              [&] { return detail::run_grampa<double>(to_compact(a), to_compact(b), options); });
}

}  // namespace swanmatch
