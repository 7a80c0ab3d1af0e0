#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <catch2/catch.hpp>
#include <list>
#include <map>
#include <support/arc_text.hpp>
#include <swanmatch/adaptors/boost_graph.hpp>
#include <swanmatch/adaptors/eigen.hpp>
#include <swanmatch/adaptors/features.hpp>
#include <swanmatch/graph/layers.hpp>

namespace declared_test {

using namespace swanmatch;
using Catch::Contains;
using support::arc_text;

struct tie {
  double weight = 0;
  std::string layer{};
};
enum class synapse : std::uint8_t { chemical = 3, electrical = 7 };
struct contact {
  synapse layer = synapse::chemical;
};
struct length {
  int weight = 0;
};
template <class Way, class Edge = boost::no_property>
using boost_list = boost::adjacency_list<boost::vecS, boost::vecS, Way, boost::no_property, Edge>;
using lists = std::vector<std::vector<int>>;

static_assert(layered_graph<boost_list<boost::directedS, tie>> && layered_graph<boost_list<boost::directedS, contact>>);
static_assert(!layered_graph<boost_list<boost::directedS, length>> && !layered_graph<Eigen::MatrixXd>);

TEST_CASE("a matrix declares directions unless it is symmetric or triangular, and weights if they differ") {
  const auto text = [](const Eigen::Matrix3d& m, arc_choices choices = {}) {
    const std::string dense = arc_text(as_declared(m, choices));
    CHECK(arc_text(as_declared(Eigen::SparseMatrix<double, Eigen::RowMajor>(m.sparseView()), choices)) == dense);
    return dense;
  };
  const Eigen::Matrix3d upper{{9, 2, 0}, {0, 0, 2}, {0, 0, 0}};
  CHECK(text(upper) == "0-1 1-2");
  CHECK(text(upper.transpose()) == "0-1 1-2");
  CHECK(text(upper + upper.transpose()) == "0-1 1-2");
  CHECK(text(upper, {.directed = true}) == "0>1 1>2");
  CHECK(text(upper, {.weighted = true}) == "0-1=2 1-2=2");
  CHECK(text(Eigen::Matrix3d{{0, -1, 0}, {0, 0, 3}, {0, 0, 0}}) == "0-1=-1 1-2=3");
  CHECK(text(Eigen::Matrix3d{{0, -1, 0}, {-1, 0, 3}, {0, 3, 0}}) == "0-1=-1 1-2=3");
  CHECK(text(Eigen::Matrix3d{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}) == "0>1 1>2 2>0");
  const Eigen::Matrix3d uneven{{0, 1, 0}, {2, 0, 5}, {0, 5, 0}};
  CHECK(text(uneven) == "0>1=1 1>0=2 1>2=5 2>1=5");
  CHECK(text(uneven, {.directed = false}) == "0-1=2 1-2=5");
  CHECK(text(uneven, {.weighted = false}) == "0-1 1-2");
  CHECK_THROWS_WITH(text(Eigen::Matrix3d{{0, 1, 0}, {1e300, 0, 0}, {0, 0, 0}}), Contains("weight inf"));
}

TEST_CASE("a range of ranges declares no directions, and its repeats are weights") {
  CHECK(arc_text(as_declared(lists{{1}, {2}, {0}})) == "0-1 0-2 1-2");
  CHECK(arc_text(as_declared(lists{{1}, {2}, {0}}, {.directed = true})) == "0>1 1>2 2>0");
  CHECK(arc_text(as_declared(lists{{1}, {0, 2, 0}, {1}})) == "0-1=2 1-2=1");
  CHECK(arc_text(as_declared(lists{{1}, {0, 2, 0}, {1}}, {.weighted = false})) == "0-1 1-2");
  CHECK(as_declared(lists{{1}, {0}}, {.weighted = true, .layered = true}).properties() == arc_properties{});
}

TEMPLATE_TEST_CASE("a Boost multigraph is what counting its edges gives", "", boost::directedS, boost::undirectedS) {
  constexpr bool directed_type = std::same_as<TestType, boost::directedS>;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    auto engine = detail::make_engine(seed);
    boost_list<TestType> g(4);
    std::map<edge, int> count;
    for (std::uint64_t k = 0; k < seed % 7; ++k) {
      const edge e{static_cast<vertex>(engine() % 4), static_cast<vertex>(engine() % 4)};
      const bool both_ways = directed_type && seed % 2 == 0;
      boost::add_edge(e.u, e.v, g);
      if (both_ways) boost::add_edge(e.v, e.u, g);
      if (e.u == e.v) continue;
      ++count[e];
      if (both_ways || !directed_type) ++count[{e.v, e.u}];
    }
    bool directed = false;
    bool weighted = false;
    for (const auto& [e, times] : count) {
      directed = directed || !count.contains({e.v, e.u}) || count.at({e.v, e.u}) != times;
      weighted = weighted || times != count.begin()->second;
    }
    std::ostringstream expected;
    for (const auto& [e, times] : count) {
      if (!directed && e.u > e.v) continue;
      expected << ' ' << e.u << (directed ? '>' : '-') << e.v << (weighted ? '=' + std::to_string(times) : "");
    }
    REQUIRE(arc_text(as_declared(g)) == expected.str().erase(0, 1));
  }
}

TEST_CASE("Boost's bundled member `layer` gives the layers, in the order of their labels") {
  boost_list<boost::directedS, tie> g(3);
  boost::add_edge(1, 2, {4, "rail"}, g);
  boost::add_edge(0, 1, {1, "road"}, g);
  boost::add_edge(0, 1, {2, "rail"}, g);
  CHECK(arc_text(as_declared(g)) == "0>1=2:rail 0>1=1:road 1>2=4:rail");
  CHECK(arc_text(as_declared(g, {.layered = false})) == "0>1=3 1>2=4");
  CHECK(arc_text(to_compact(g, {.layered = true})) == "0-1:rail 0-1:road 1-2:rail");
  CHECK(arc_text(to_compact(g)) == "0-1 1-2");
  boost_list<boost::undirectedS, contact> brain(3);
  boost::add_edge(0, 1, {synapse::electrical}, brain);
  CHECK(arc_text(as_declared(brain)) == "0-1");
  boost::add_edge(2, 1, {synapse::chemical}, brain);
  CHECK(arc_text(as_declared(brain)) == "0-1:7 1-2:3");
}

TEST_CASE("layers are stacked from graphs that may differ in what they carry") {
  const std::list<Eigen::Matrix3d> layers{Eigen::Matrix3d{{0, 2, 0}, {0, 0, 0}, {3, 0, 0}},
                                          Eigen::Matrix3d{{0, 1, 0}, {1, 0, 0}, {0, 0, 0}}};
  CHECK(arc_text(stack_layers(layers, {"chem", "gap"})) == "0>1=2:chem 0>1=1:gap 1>0=1:gap 2>0=3:chem");
  CHECK(arc_text(stack_layers(layers, {}, {.directed = false, .weighted = false})) == "0-1:0 0-1:1 0-2:0");
  CHECK_THROWS_WITH(stack_layers(layers, {"one"}), Contains("1 names do not fit 2 layers"));
  CHECK_THROWS_WITH(stack_layers(std::vector<lists>{lists(2), lists(3)}), Contains("layer 1 has 3 vertices"));
}

TEST_CASE("a graph that is built keeps what its type can hold") {
  const std::vector<arc> arcs{{0, 1, 2, 0}, {0, 1, 0.5, 1}, {1, 0, -1, 1}, {2, 1, 3, 0}};
  const compact_graph g(3, arcs, {true, true, true}, {"x", "y"});
  const auto through = [&]<class G>(std::type_identity<G>) {
    return arc_text(to_compact(from_compact<G>(g), {true, true, true}));
  };
  const std::string summed = "0>1=2.5 1>0=-1 2>1=3";
  using weight_property = boost::property<boost::edge_weight_t, float>;
  using rows = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, tie>;
  CHECK(through(std::type_identity<boost_list<boost::directedS, tie>>()) == arc_text(g));
  CHECK(through(std::type_identity<rows>()) == arc_text(g));
  CHECK(through(std::type_identity<boost_list<boost::undirectedS, tie>>()) == "0-1=2:x 0-1=0.5:y 1-2=3:x");
  CHECK(through(std::type_identity<boost_list<boost::directedS, weight_property>>()) == summed);
  CHECK(through(std::type_identity<Eigen::MatrixXd>()) == summed);
  CHECK(through(std::type_identity<Eigen::SparseMatrix<float>>()) == summed);
  CHECK(through(std::type_identity<Eigen::SparseMatrix<float, Eigen::RowMajor>>()) == summed);
  CHECK(through(std::type_identity<Eigen::MatrixXi>()) == "0>1=1 1>0=1 2>1=1");
  CHECK(through(std::type_identity<boost_list<boost::directedS, length>>()) == "0>1=1 1>0=1 2>1=1");
  CHECK(through(std::type_identity<lists>()) == "0>1 1>0 2>1");
}

TEST_CASE("features come from matrices and from ranges of rows") {
  const Eigen::Matrix<double, 3, 2> m{{1, 2}, {0, 4}, {5, -6}};
  const std::vector<float> values{1, 2, 0, 4, 5, -6};
  CHECK(to_features(m).values == values);
  CHECK(to_features(m).columns == 2);
  CHECK(to_features(Eigen::SparseMatrix<double>(m.sparseView())).values == values);
  CHECK(to_features(lists{{1, 2}, {0, 4}, {5, -6}}, {"x", "y"}).values == values);
  CHECK(std::isnan(to_features(Eigen::Vector2d(1, std::nan(""))).values.at(1)));
  CHECK_THROWS_WITH(to_features(lists{{1, 2}, {3}}), Contains("vertex 1 has 1 features, not 2"));
  CHECK_THROWS_WITH(to_features(m, {"x"}), Contains("vertex 0 has 2 features, not 1"));
  CHECK_THROWS_WITH(to_features(1e300 * m), Contains("vertex 0 has feature 1e+300"));
}

}  // namespace declared_test
