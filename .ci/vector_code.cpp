// Calls all the code that uses vector registers, so that one compilation shows its warnings for a target.

#include <swanmatch/swanmatch.hpp>

int main() try {
  const auto a = swanmatch::sample_erdos_renyi<Eigen::MatrixXd>(50, 0.2, 1);
  const auto b = swanmatch::sample_erdos_renyi<Eigen::SparseMatrix<float>>(50, 0.2, 2);
  const auto pairs = swanmatch::match(a, b).map.size() + swanmatch::match_faq(a, b).map.size() +
                     swanmatch::match_grampa(a, b).map.size() + swanmatch::match_degree_profiles(a, b).map.size();
  return pairs == 200 && !swanmatch::signed_tree_counts(a).empty() ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
