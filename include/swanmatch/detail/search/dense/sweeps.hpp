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
/// With several channels, each has its own U and V, and their fields add up. The memory of an antisymmetric one
/// changes its sign.
///
/// P Pᵀ is replaced by its leading directions plus its diagonal: P is of low rank until it locks, and
/// nearly a permutation afterwards. What remains is four products with a sparse matrix.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <swanmatch/detail/numeric/eigenpairs.hpp>
#include <swanmatch/detail/numeric/low_rank.hpp>
#include <swanmatch/detail/numeric/sinkhorn.hpp>
#include <swanmatch/detail/search/dense/channels.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// The state of one run of the message passing.
class dense_sweeps {
 public:
  /// How many n₁ × n₂ matrices it holds.
  static constexpr std::size_t matrices(std::size_t channels) { return channels == 1 ? 7 : 6 + 2 * channels; }

  /// `bias` is added to every field, and `saturation` is that of sinkhorn_settings, for each row. All three
  /// must outlive this.
  dense_sweeps(std::span<const channel> channels, const lane_matrix& bias, std::span<const float> saturation,
               std::uint64_t seed)
      : bias_(&bias), saturation_(saturation), seed_(seed), beliefs_(bias) {
    for (const channel& each : channels) {
      memories_.push_back({&each, {rows(), columns()}, {rows(), columns()}});
      total_weight_ += each.weight * each.weight;
    }
    for (lane_matrix* const matrix : {&echo_, &field_, &cavity_v_, &pb_}) *matrix = {rows(), columns()};
    if (channels.size() > 1) later_field_ = {rows(), columns()};
    left_.setZero(static_cast<Eigen::Index>(rows()), rank);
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
    for (memory& past : memories_) {
      parallel_for(strip_count(rows()), 1,
                   [&](std::size_t strip) { multiply_rows(past, strip, right, basis, column_diagonal); });
      const auto row_diagonal = diagonal(row_terms_, left_);
      parallel_for(beliefs_.strips(), 1,
                   [&](std::size_t strip) { multiply_columns(past, strip, row_diagonal, correlation); });
    }
    parallel_for(rows(), 32, [&](std::size_t i) { finish_field(i, correlation); });
    normalise(field_);
    update_beliefs(field_);
    first_sweep_ = false;
  }

 private:
  static constexpr float damping = 0.15F;
  static constexpr Eigen::Index rank = 12;

  /// Ū and V̄ of one channel.
  struct memory {
    const channel* source = nullptr;
    lane_matrix u;
    lane_matrix v;
  };

  [[nodiscard]] std::size_t rows() const { return bias_->rows(); }
  [[nodiscard]] std::size_t columns() const { return bias_->columns(); }
  [[nodiscard]] bool leads(const memory& past) const { return &past == memories_.data(); }

  /// Where V′ B̃ waits.
  lane_matrix& part_of_field(const memory& past) { return leads(past) ? field_ : later_field_; }

  [[nodiscard]] float mean_size() const { return std::sqrt(static_cast<float>(rows() * columns())); }

  /// The totals give P a largest singular value of 1, which makes the formulas hold for unequal sizes.
  void normalise(lane_matrix& field) {
    const float row_total = mean_size() / static_cast<float>(rows());
    scaler_.scale(field,
                  {.row_total = row_total, .column_total = 1 / row_total, .iterations = 4, .saturation = saturation_});
  }

  /// Moves P towards `target`, and takes the sums of (1 + κ) P² along rows and columns. A saturated entry responds to
  /// its field by P (1 − κP).
  void update_beliefs(const lane_matrix& target) {
    std::vector<float> energies(rows());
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
    row_terms_ = constant_lanes(rows(), 0);
    expected_overlap_ = 0;
    saturated_mass_ = 0;
    for (std::size_t i = 0; i < rows(); ++i) {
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
    Eigen::MatrixXf right(static_cast<Eigen::Index>(columns()), rank);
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
  void multiply_rows(const memory& past, std::size_t strip, const Eigen::MatrixXf& right, const Eigen::MatrixXf& basis,
                     std::span<const lanes> column_diagonal) {
    auto& [input, product, cavity] = scratch_.local();
    if (!first_sweep_) {
      past.v.read_rows(strip, cavity);
      remove_echo(cavity, column_diagonal, right);
      input = cavity;
      cavity_v_.write_rows(strip, cavity);
      past.source->multiply[1](input, product);
      part_of_field(past).write_rows(strip, product);
    }
    beliefs_.read_rows(strip, input);
    if (leads(past)) assign_strip(left_, strip, project(basis, input));
    past.source->multiply[1](input, product);
    pb_.write_rows(strip, product);
  }

  /// For a strip of columns: U′, the new Ū and V̄, and Ã V − V′ B̃.
  void multiply_columns(memory& past, std::size_t strip, std::span<const lanes> row_diagonal, float correlation) {
    auto& [input, product, cavity] = scratch_.local();
    const float weight = past.source->weight / std::sqrt(total_weight_);
    const float gain = (1 - damping) * correlation * weight * past.source->parity;
    past.u.read_columns(strip, cavity);
    if (!first_sweep_) remove_echo(cavity, row_diagonal, left_);
    beliefs_.read_columns(strip, input);
    past.source->multiply[0](input, product);
    for (std::size_t i = 0; i < input.size(); ++i) {
      past.u.row(i)[strip] = damping * past.u.row(i)[strip] + gain * (product[i] - cavity_v_.row(i)[strip]);
      input[i] = pb_.row(i)[strip] - cavity[i];
      past.v.row(i)[strip] = damping * past.v.row(i)[strip] + gain * input[i];
    }
    past.source->multiply[0](input, product);
    const lane_matrix& part = part_of_field(past);
    for (std::size_t i = 0; i < input.size(); ++i) {
      const lanes own = weight * (first_sweep_ ? product[i] : product[i] - part.row(i)[strip]);
      field_.row(i)[strip] = leads(past) ? own : own + field_.row(i)[strip];
    }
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

  const lane_matrix* bias_;
  std::span<const float> saturation_;
  std::uint64_t seed_;
  lane_matrix beliefs_;
  std::vector<memory> memories_;
  float total_weight_ = 0;
  lane_matrix echo_;
  lane_matrix field_;
  lane_matrix later_field_;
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
