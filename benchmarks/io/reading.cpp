#include <benchmark/benchmark.h>

#include <sstream>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/io/read_graph.hpp>
#include <swanmatch/io/write_table.hpp>

namespace reading_benchmarks {

using namespace swanmatch;
using io::graph_format;

/// A graph of mean degree 20 with about so many edges, which are in no order.
struct sample {
  std::size_t size;
  std::vector<edge> edges;

  explicit sample(const benchmark::State& state) : size(static_cast<std::size_t>(state.range(0)) / 10) {
    auto engine = detail::make_engine(1);
    const auto draw = [&] { return static_cast<vertex>(1 + detail::uniform_below(engine, size)); };
    for (std::size_t k = 0; k < 10 * size; ++k) edges.push_back({draw(), draw()});
  }
};

std::string text_of(const sample& g, graph_format format) {
  std::ostringstream out;
  const auto vertices = [&](const char* before, const char* after) {
    for (std::size_t v = 1; v <= g.size; ++v) out << before << v << after;
  };
  const auto edges = [&](const char* before, const char* between, const char* after) {
    for (const auto [u, v] : g.edges) out << before << u << between << v << after;
  };
  switch (format) {
    case graph_format::edge_list: edges("", " ", "\n"); break;
    case graph_format::sif: edges("P", " pp P", "\n"); break;
    case graph_format::matrix_market:
      out << "%%MatrixMarket matrix coordinate pattern general\n"
          << g.size << ' ' << g.size << ' ' << g.edges.size() << '\n';
      edges("", " ", "\n");
      break;
    case graph_format::pajek:
      out << "*Vertices " << g.size << "\n*Edges\n";
      edges("", " ", "\n");
      break;
    case graph_format::leda:
      out << "LEDA.GRAPH\nstring\nvoid\n-2\n" << g.size << '\n';
      vertices("|{P", "}|\n");
      out << g.edges.size() << '\n';
      edges("", " ", " 0 |{}|\n");
      break;
    case graph_format::gml:
      out << "graph [\n";
      vertices("node [ id ", " ]\n");
      edges("edge [ source ", " target ", " ]\n");
      out << "]\n";
      break;
    case graph_format::graphml:
      out << "<graphml><graph edgedefault='undirected'>\n";
      vertices("<node id='", "'/>\n");
      edges("<edge source='", "' target='", "'/>\n");
      out << "</graph></graphml>\n";
      break;
    case graph_format::adjacency_matrix: {
      std::vector<std::string> rows(g.size, std::string(g.size, '0'));
      for (const auto [u, v] : g.edges) rows[u - 1][v - 1] = '1';
      for (const std::string& row : rows) {
        for (const char entry : row) out << entry << ',';
        out << '\n';
      }
    }
  }
  return out.str();
}

void read_graph(benchmark::State& state, graph_format format) {
  const std::string text = text_of(sample(state), format);
  while (state.KeepRunning()) {
    std::istringstream in(text);
    state.counters["edges"] = static_cast<double>(io::read_graph(in, "text").graph.num_edges());
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

void write_edge_list(benchmark::State& state) {
  const sample drawn(state);
  const auto g = io::named_graph::numbered({drawn.size + 1, drawn.edges});
  while (state.KeepRunning()) {
    std::ostringstream out;
    io::write_edge_list(out, g, io::table_format::tsv);
    benchmark::DoNotOptimize(out);
  }
}

void sizes(benchmark::internal::Benchmark* run) { run->Arg(50'000)->Arg(500'000)->Unit(benchmark::kMillisecond); }

BENCHMARK_CAPTURE(read_graph, edge_list, graph_format::edge_list)->Apply(sizes)->Arg(10'000'000);
BENCHMARK_CAPTURE(read_graph, sif, graph_format::sif)->Apply(sizes);
BENCHMARK_CAPTURE(read_graph, matrix_market, graph_format::matrix_market)->Apply(sizes);
BENCHMARK_CAPTURE(read_graph, pajek, graph_format::pajek)->Apply(sizes);
BENCHMARK_CAPTURE(read_graph, leda, graph_format::leda)->Apply(sizes);
BENCHMARK_CAPTURE(read_graph, gml, graph_format::gml)->Apply(sizes);
BENCHMARK_CAPTURE(read_graph, graphml, graph_format::graphml)->Apply(sizes);
BENCHMARK_CAPTURE(read_graph, adjacency_matrix, graph_format::adjacency_matrix)
    ->Arg(3'000)
    ->Arg(30'000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK(write_edge_list)->Apply(sizes);

}  // namespace reading_benchmarks
