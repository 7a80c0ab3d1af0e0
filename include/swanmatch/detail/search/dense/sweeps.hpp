#pragma once
/// \file
/// Approximate message passing: belief propagation for graph matching in the limit of large degree.
///
/// P holds the chances of all pairs, and ρ is the correlation of Ã and B̃. With n = √(n₁n₂), a sweep is
///
///     U′ = (I − P Pᵀ) Ū      V′ = V̄ (I − PᵀP)
///     U  = Ã P − V′          V  = P B̃ − U′
///     H  = ρ n (Ã V − V′ B̃ + R̄)          P ← Sinkhorn(exp H), damped,
///
/// where Ū, V̄ and R̄ are ρU, ρV and ρP of the earlier sweeps, damped as P is. These memory terms take out
/// of each belief its own echo, which would otherwise drown the signal.
///
/// P Pᵀ is replaced by its leading directions plus its diagonal: P is of low rank until it locks, and
/// nearly a permutation afterwards. What remains is four products with a sparse matrix.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/detail/numeric/sinkhorn.hpp>
#include <swanmatch/detail/search/dense/centred_adjacency.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// The state of one run of the message passing.
class dense_sweeps {
 public:
  /// How many n₁ × n₂ matrices it holds.
  static constexpr std::size_t matrices = 7;

  /// `bias` is added to every field, and `saturation` is that of sinkhorn_settings, for each row. All four
  /// must outlive this.
  dense_sweeps(const centred_adjacency& a, const centred_adjacency& b, const lane_matrix& bias,
               std::span<const float> saturation, std::uint64_t seed)
      : a_(&a), b_(&b), bias_(&bias), saturation_(saturation), seed_(seed), beliefs_(bias) {
    for (lane_matrix* const matrix : {&u_, &v_, &echo_, &field_, &cavity_v_, &pb_}) *matrix = {a.size(), b.size()};
    left_.setZero(static_cast<Eigen::Index>(a.size()), rank);
    perturb(left_, 1, seed);
    normalise(beliefs_);
    update_beliefs(beliefs_);
  }

  /// P.
  [[nodiscard]] const lane_matrix& beliefs() const { return beliefs_; }

  /// ‖P‖², the number of pairs that P itself expects to have right. It is 1 for the uniform P.
  [[nodiscard]] float expected_overlap() const { return expected_overlap_; }

  /// Complexity: O(n₁m₂ + n₂m₁ + n₁n₂).
  void sweep(float correlation) {
    const Eigen::MatrixXf right = right_factor();
    Eigen::MatrixXf basis = right;
    refresh(basis);
    const auto column_diagonal = diagonal(column_terms_, right);
    parallel_for(strip_count(a_->size()), 1,
                 [&](std::size_t strip) { multiply_rows(strip, right, basis, column_diagonal); });
    const auto row_diagonal = diagonal(row_terms_, left_);
    parallel_for(beliefs_.strips(), 1, [&](std::size_t strip) { multiply_columns(strip, row_diagonal, correlation); });
    parallel_for(a_->size(), 32, [&](std::size_t i) { finish_field(i, correlation); });
    normalise(field_);
    update_beliefs(field_);
    first_sweep_ = false;
  }

 private:
  static constexpr float damping = 0.15F;
  static constexpr Eigen::Index rank = 12;

  [[nodiscard]] float mean_size() const { return std::sqrt(static_cast<float>(a_->size() * b_->size())); }

  /// The totals give P a largest singular value of 1, which makes the formulas hold for unequal sizes.
  void normalise(lane_matrix& field) {
    const float row_total = mean_size() / static_cast<float>(a_->size());
    scaler_.scale(field,
                  {.row_total = row_total, .column_total = 1 / row_total, .iterations = 4, .saturation = saturation_});
  }

  /// Moves P towards `target`, and takes the sums of (1 + κ) P² along rows and columns. A saturated entry responds to
  /// its field by P (1 − κP).
  void update_beliefs(const lane_matrix& target) {
    std::vector<float> energies(a_->size());
    column_terms_ = fold_rows(beliefs_, [&](std::size_t i, std::span<lanes> terms) {
      const auto row = beliefs_.row(i);
      const float weight = 1 + saturation_[i];
      lanes sum;
      for (std::size_t s = 0; s < row.size(); ++s) {
        row[s] = damping * row[s] + (1 - damping) * target.row(i)[s];
        const lanes squares = row[s] * row[s];
        sum += squares;
        terms[s] += weight * squares;
      }
      energies[i] = sum.sum();
    });
    row_terms_ = constant_lanes(a_->size(), 0);
    expected_overlap_ = 0;
    saturated_mass_ = 0;
    for (std::size_t i = 0; i < a_->size(); ++i) {
      expected_overlap_ += energies[i];
      saturated_mass_ += scalars(std::span(row_terms_))[i] = (1 + saturation_[i]) * energies[i];
    }
  }

  /// Orthonormalises, with a little noise so that new directions can grow.
  void refresh(Eigen::MatrixXf& basis) {
    perturb(basis, 1e-3F / std::sqrt(mean_size()), seed_ = mix(seed_, 0));
    orthonormalise(basis);
  }

  /// One half-step of subspace iteration: Z with Z Zᵀ ≈ PᵀP.
  Eigen::MatrixXf right_factor() {
    refresh(left_);
    Eigen::MatrixXf right(static_cast<Eigen::Index>(b_->size()), rank);
    parallel_for(beliefs_.strips(), 1, [&](std::size_t strip) {
      panel& p = scratch_.local().input;
      beliefs_.read_columns(strip, p);
      assign_strip(right, strip, project(left_, p));
    });
    return right;
  }

  /// The diagonal D for which D − F Fᵀ has the diagonal of I − P Pᵀ, saturation included.
  static std::vector<lanes> diagonal(const std::vector<lanes>& terms, const Eigen::MatrixXf& factor) {
    std::vector<lanes> result(terms.size());
    Eigen::VectorXf::Map(scalars(std::span(result)).data(), factor.rows()) = factor.rowwise().squaredNorm();
    for (std::size_t s = 0; s < result.size(); ++s) result[s] += 1 - terms[s];
    return result;
  }

  /// X ← (D − F Fᵀ) X.
  static void remove_echo(panel& x, std::span<const lanes> diagonal, const Eigen::MatrixXf& factor) {
    const panel coefficients = project(factor, x);
    const auto scales = scalars(diagonal);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] *= scales[i];
    subtract_product(factor, coefficients, x);
  }

  /// For a strip of rows: V′, V′ B̃, P B̃, and the other half-step, Y with Y Yᵀ ≈ P Pᵀ.
  void multiply_rows(std::size_t strip, const Eigen::MatrixXf& right, const Eigen::MatrixXf& basis,
                     std::span<const lanes> column_diagonal) {
    auto& [input, product, cavity] = scratch_.local();
    if (!first_sweep_) {
      v_.read_rows(strip, cavity);
      remove_echo(cavity, column_diagonal, right);
      input = cavity;
      cavity_v_.write_rows(strip, cavity);
      b_->multiply(input, product);
      field_.write_rows(strip, product);
    }
    beliefs_.read_rows(strip, input);
    assign_strip(left_, strip, project(basis, input));
    b_->multiply(input, product);
    pb_.write_rows(strip, product);
  }

  /// For a strip of columns: U′, the new Ū and V̄, and Ã V − V′ B̃.
  void multiply_columns(std::size_t strip, std::span<const lanes> row_diagonal, float correlation) {
    auto& [input, product, cavity] = scratch_.local();
    const float gain = (1 - damping) * correlation;
    u_.read_columns(strip, cavity);
    if (!first_sweep_) remove_echo(cavity, row_diagonal, left_);
    beliefs_.read_columns(strip, input);
    a_->multiply(input, product);
    for (std::size_t i = 0; i < input.size(); ++i) {
      u_.row(i)[strip] = damping * u_.row(i)[strip] + gain * (product[i] - cavity_v_.row(i)[strip]);
      input[i] = pb_.row(i)[strip] - cavity[i];
      v_.row(i)[strip] = damping * v_.row(i)[strip] + gain * input[i];
    }
    a_->multiply(input, product);
    for (std::size_t i = 0; i < input.size(); ++i) field_.row(i)[strip] = product[i] - field_.row(i)[strip];
  }

  /// For a row: H, and the new R̄. Only the part of P that is neither certain nor saturated echoes.
  void finish_field(std::size_t i, float correlation) {
    const float responsive = std::max(0.0F, 1 - (saturated_mass_ - 1) / mean_size());
    const float weight = correlation * mean_size();
    const float kappa = saturation_[i];
    for (std::size_t s = 0; s < field_.strips(); ++s) {
      const lanes& belief = beliefs_.row(i)[s];
      lanes& echo = echo_.row(i)[s];
      lanes& field = field_.row(i)[s];
      field = bias_->row(i)[s] + weight * (field + responsive * (1 - kappa * belief) * echo);
      echo = damping * echo + ((1 - damping) * correlation) * belief;
    }
  }

  struct panels {
    panel input;
    panel product;
    panel cavity;
  };

  const centred_adjacency* a_;
  const centred_adjacency* b_;
  const lane_matrix* bias_;
  std::span<const float> saturation_;
  std::uint64_t seed_;
  lane_matrix beliefs_;
  lane_matrix u_;
  lane_matrix v_;
  lane_matrix echo_;
  lane_matrix field_;
  lane_matrix cavity_v_;
  lane_matrix pb_;
  Eigen::MatrixXf left_;
  std::vector<lanes> row_terms_;
  std::vector<lanes> column_terms_;
  float expected_overlap_ = 0;
  float saturated_mass_ = 0;
  bool first_sweep_ = true;  // Ū and V̄ are still zero.
  sinkhorn scaler_;
  per_thread<panels> scratch_;
};

}  // namespace swanmatch::detail
