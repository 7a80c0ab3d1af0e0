// The cost of to_compact for each kind of graph, at mean degree 10. A match converts each of its two graphs once.

#include <benchmark/benchmark.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/adjacency_matrix.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <cstddef>
#include <swanmatch/adaptors/boost_graph.hpp>
#include <swanmatch/adaptors/eigen.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <utility>
#include <vector>

namespace conversion_benchmarks {

using namespace swanmatch;

template <class Edges, class Vertices>
using boost_list = boost::adjacency_list<Edges, Vertices, boost::undirectedS>;
using boost_vec = boost_list<boost::vecS, boost::vecS>;
using boost_linked = boost_list<boost::listS, boost::listS>;
using boost_set = boost_list<boost::setS, boost::vecS>;
using boost_matrix = boost::adjacency_matrix<boost::undirectedS>;
using boost_csr = boost::compressed_sparse_row_graph<>;
using eigen_sparse_matrix = Eigen::SparseMatrix<float>;
using eigen_dense_matrix = Eigen::MatrixXf;
using nested_vectors = std::vector<std::vector<int>>;

template <buildable_graph G = compact_graph>
G sample(const benchmark::State& state) {
  return sample_erdos_renyi<G>(static_cast<std::size_t>(state.range(0)), 10 / static_cast<double>(state.range(0)));
}

template <graph G>
void time_conversion(benchmark::State& state, const G& g) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(to_compact(g));
}

template <buildable_graph G>
void convert(benchmark::State& state) {
  time_conversion(state, sample<G>(state));
}

void convert_boost_csr(benchmark::State& state) {
  const compact_graph g = sample(state);
  std::vector<std::pair<std::size_t, std::size_t>> arcs;
  for (const auto [u, v] : g.edges()) arcs.emplace_back(u, v);
  time_conversion(state, boost_csr(boost::edges_are_sorted, arcs.begin(), arcs.end(), g.num_vertices()));
}

void convert_boost_filtered(benchmark::State& state) {
  const auto g = sample<boost_vec>(state);
  time_conversion(state, boost::make_filtered_graph(g, boost::keep_all()));
}

void sparse_sizes(benchmark::internal::Benchmark* family) {
  family->Arg(10'000)->Arg(100'000)->Unit(benchmark::kMillisecond)->UseRealTime();
}

void dense_sizes(benchmark::internal::Benchmark* family) {
  family->Arg(1000)->Arg(10'000)->Unit(benchmark::kMillisecond)->UseRealTime();
}

BENCHMARK(convert<boost_vec>)->Apply(sparse_sizes);
BENCHMARK(convert<boost_linked>)->Apply(sparse_sizes);
BENCHMARK(convert<boost_set>)->Apply(sparse_sizes);
BENCHMARK(convert_boost_csr)->Apply(sparse_sizes);
BENCHMARK(convert_boost_filtered)->Apply(sparse_sizes);
BENCHMARK(convert<eigen_sparse_matrix>)->Apply(sparse_sizes);
BENCHMARK(convert<nested_vectors>)->Apply(sparse_sizes);
BENCHMARK(convert<boost_matrix>)->Apply(dense_sizes);
BENCHMARK(convert<eigen_dense_matrix>)->Apply(dense_sizes);

}  // namespace conversion_benchmarks
