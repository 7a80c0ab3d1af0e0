#include <catch2/catch.hpp>
#include <cmath>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/numeric/product.hpp>

namespace product_test {

using namespace swanmatch::detail;

lane_matrix random_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  lane_matrix x(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) x.entries(i)[j] = static_cast<float>(mix(mix(seed, i), j) % 9) - 4;
  }
  return x;
}

TEST_CASE("products and transposes equal plain loops, on ragged shapes too") {
  const std::size_t rows = GENERATE(1U, 32U, 45U);
  const std::size_t inner = GENERATE(0U, 1U, 37U);
  const std::size_t columns = GENERATE(3U, 32U, 70U);
  const lane_matrix a = random_matrix(rows, inner, 1);
  const lane_matrix b = random_matrix(inner, columns, 2);
  const lane_matrix ab = product(a, b);
  const lane_matrix turned = transposed(ab);
  const Eigen::MatrixXf moments = second_moments(transposed(a), b);
  double error = 0;
  for (unsigned i = 0; i < rows; ++i) {
    for (unsigned j = 0; j < columns; ++j) {
      float sum = 0;
      for (std::size_t k = 0; k < inner; ++k) sum += a.entries(i)[k] * b.entries(k)[j];
      error += std::abs(ab.entries(i)[j] - sum) + std::abs(turned.entries(j)[i] - sum) +
               std::abs(moments(i, j) * static_cast<float>(inner) - sum);
    }
    for (const float padding : scalars(ab.row(i)).subspan(columns)) error += std::abs(padding);
  }
  CHECK(error < 0.05);
}

}  // namespace product_test
