#pragma once
/// \file
/// GRAMPA: graph matching by pairwise eigen-alignments.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <swanmatch/baselines/detail/frame.hpp>
#include <swanmatch/baselines/detail/lanczos.hpp>
#include <swanmatch/baselines/result.hpp>
#include <swanmatch/detail/base/memory.hpp>
#include <swanmatch/detail/numeric/dense_assignment.hpp>
#include <swanmatch/detail/numeric/eigen.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <type_traits>

namespace swanmatch {

/// The options of match_grampa.
struct grampa_options {
  double eta = 0.2;     ///< The bandwidth, for adjacency matrices scaled to entries of variance 1/n.
  bool centre = false;  ///< Whether to subtract the mean from each entry, as the papers' proofs do.
  std::optional<std::size_t> memory_limit{};  ///< Bytes; by default half the machine's.
  std::uint64_t seed = 0;                     ///< Breaks ties.
  run_control control{};
};

namespace detail {

/// GRAMPA's similarity X = Σ u uᵀ 1 1ᵀ v vᵀ / ((λ − μ)² + η²), over the eigenpairs of the two graphs.
///
/// X is a smooth function of the two matrices applied to 1 1ᵀ, so it is Q Y Q′ᵀ, where Q and Q′ are Lanczos bases
/// and Y is the same sum for their tridiagonal matrices. Y decays geometrically, and about 30 / η steps give X to
/// single precision whatever n is. Only one of the two is diagonalised: the sum over the spectrum of the other is
/// a tridiagonal solve.
template <std::floating_point Real>
class grampa_similarity {
 public:
  using matrix = typename lanczos<Real>::matrix;

  grampa_similarity(const baseline_frame& frame, const grampa_options& options, const run_monitor& monitor)
      : first_(frame.first(), options.centre, frame.properties().weighted),
        second_(frame.second(), options.centre, frame.properties().weighted) {
    // On a small graph the decay speeds up as the eigenvalues are found, well before the basis is complete.
    const double guess = std::min(28 / options.eta, 0.6 * static_cast<double>(frame.columns()));
    const auto wanted = static_cast<Eigen::Index>(std::clamp(guess, 16.0, 256.0));
    for (Eigen::Index steps = wanted; core_.size() == 0 || !(monitor.interrupted() || settled()); steps += steps / 2) {
      const auto rank = static_cast<double>(std::min(static_cast<std::size_t>(steps), frame.columns()));
      const double bases = 4 * rank * static_cast<double>(frame.rows() + frame.columns()) * sizeof(Real);
      require_memory("GRAMPA", lane_matrix::real_bytes(frame.rows(), frame.columns()) + bases, options.memory_limit);
      parallel_invoke([&] { first_.extend(steps, monitor); }, [&] { second_.extend(steps, monitor); });
      fill_core(options.eta);
    }
    // A constant in a row changes no assignment, and costs precision. So does one in a column, if all are used.
    core_.col(0).setZero();
    if (frame.rows() == frame.columns()) core_.row(0).setZero();
  }

  [[nodiscard]] std::size_t rank() const { return static_cast<std::size_t>(std::max(first_.steps(), second_.steps())); }

  /// X, up to a positive factor and those constants.
  [[nodiscard]] lane_matrix scores() const {
    using floats = typename std::remove_cvref_t<decltype(core_.template cast<float>())>::PlainObject;
    const floats left = core_.topRows(first_.steps()).transpose().template cast<float>() *
                        first_.basis().transpose().template cast<float>();
    const floats right = second_.basis().template cast<float>();
    lane_matrix result(static_cast<std::size_t>(left.cols()), static_cast<std::size_t>(right.rows()));
    parallel_blocks(result.rows(), 256, [&](std::size_t begin, std::size_t end) {
      const auto count = static_cast<Eigen::Index>(end - begin);
      const auto first = static_cast<Eigen::Index>(begin);
      result.view().middleRows(first, count).transpose().noalias() = right * left.middleCols(first, count);
    });
    return result;
  }

 private:
  /// Y, with rows of zeros up to a whole number of strips.
  void fill_core(Real eta) {
    eta = std::max(eta, Real{1e-12});  // No eigenvalue is known better, and the squares stay in range.
    const tridiagonal_spectrum<Real> spectrum(second_.projection(), 1e-7 * std::min(eta, Real{1}));
    constexpr auto strip = tridiagonal_spectrum<Real>::strip;
    const auto rows = static_cast<std::size_t>(first_.steps());
    const std::size_t strips = block_count(rows, strip);
    core_.setZero(static_cast<Eigen::Index>(strips * strip), second_.steps());
    parallel_for(static_cast<std::size_t>(core_.cols()), 32, [&](std::size_t j) {
      const std::span column(&core_(0, static_cast<Eigen::Index>(j)), rows);
      first_.projection().cauchy_filter(spectrum.value(j), eta, spectrum.weight(j), column);
    });
    parallel_for(strips, 1, [&](std::size_t k) { spectrum.rotate_back(core_, static_cast<Eigen::Index>(k * strip)); });
  }

  /// Whether the last vectors of each basis no longer matter.
  [[nodiscard]] bool settled() const {
    const Real negligible = 1e-6 * core_.norm();
    return (first_.exhausted() || core_.topRows(first_.steps()).bottomRows(2).norm() <= negligible) &&
           (second_.exhausted() || core_.rightCols(2).norm() <= negligible);
  }

  lanczos<Real> first_;
  lanczos<Real> second_;
  matrix core_;
};

/// A template, so that only its callers compile Eigen's products.
template <std::floating_point Real>
baseline_result run_grampa(const compact_graph& a, const compact_graph& b, const grampa_options& options,
                           const run_monitor& monitor) {
  require(options.eta > 0 && std::isfinite(options.eta), "the bandwidth eta must be positive, not ", options.eta);
  require_memory("GRAMPA", baseline_frame::bytes(a.num_vertices(), b.num_vertices()), options.memory_limit);
  const baseline_frame frame(a, b, options.seed);
  if (frame.rows() == 0) return {.map = frame.original()};
  monitor.report("GRAMPA", 0);
  const grampa_similarity<Real> similarity(frame, options, monitor);
  matching assignment;
  if (!monitor.interrupted()) {
    monitor.report("GRAMPA", 0.5);
    assignment = dense_assignment(frame.rows(), frame.columns()).solve(similarity.scores(), monitor);
  }
  return {.map = frame.original(assignment),
          .iterations = similarity.rank(),
          .stopped = monitor.interruption().value_or(stop_reason::converged)};
}

}  // namespace detail

/// GRAMPA (Fan, Mao, Wu and Xu 2023): the best assignment in a similarity made from all pairs of eigenvectors.
/// Weights are used if both graphs have them; an edge with directions has the larger of its two.
///
/// Complexity: O(r m + r n²) for r Lanczos steps, about 30 / η on random graphs, and one dense assignment;
/// 4 n n′ bytes.
/// \throws std::invalid_argument if η is not positive, or the memory limit is too low.
template <graph A, graph B>
baseline_result match_grampa(const A& a, const B& b, const grampa_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    return detail::run_grampa<double>(first, second, options, monitor);
  };
  return detail::run_on_declared_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
