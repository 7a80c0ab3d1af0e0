#include <catch2/catch.hpp>
#include <fstream>

#include "reading.hpp"

namespace formats_test {

using namespace swanmatch;
using Catch::StartsWith;
using reading::result_of;

const io::read_options both{.keep = {.directed = true, .weighted = true}};
const io::read_options weighted{.keep = {.weighted = true}};

TEST_CASE("Matrix Market") {
  const std::string banner = "%%MatrixMarket matrix ";
  CHECK(result_of(banner + "coordinate pattern symmetric\n% c\n\n4 4 2\n2 1\n3 2\n") == "1-2 2-3 4");
  CHECK(result_of(banner + "COORDINATE Real General\n3 3 2\n1 2 -.5\n2 3 0\n", both) == "1>2=-0.5 3");
  CHECK(result_of(banner + "coordinate integer skew-symmetric\n2 2 1\n2 1 3\n", both) == "1>2=-3 2>1=3");
  CHECK(result_of(banner + "coordinate complex hermitian\n2 2 1\n2 1 3 4\n", weighted) == "1-2=5");
  CHECK(result_of(banner + "array real general\n2 2\n0\n7\n0\n0\n", both) == "2>1=7");
  CHECK(result_of(banner + "array real symmetric\n3 3\n0\n0\n2\n0\n3\n0\n", weighted) == "1-3=2 2-3=3");
  const std::string pattern = banner + "coordinate pattern general\n";
  CHECK_THAT(result_of(pattern + "2 3 0\n"), StartsWith("file:2: an adjacency matrix is square"));
  CHECK_THAT(result_of(pattern + "2 2 1\n0 1\n"), StartsWith("file:3: there is no vertex 0"));
  CHECK_THAT(result_of(pattern + "2 2 999999999999999999\n2 1\n"), StartsWith("file:3: the file ends after 1 of"));
  CHECK_THAT(result_of(pattern + "2 2 1\n2 1\n1 2\n"), StartsWith("file:4: there are more entries"));
}

TEST_CASE("Pajek") {
  const std::string vertices = "% c\n*Network n\n*Vertices 4\n1 \"a b\" 0.1 0.2\n2 c\n3 \"d\"\n";
  CHECK(result_of(vertices + "*Arcs :1 \"r\"\n1 2 2.5 c Blue\n*edges\n2 3 c Red\n", both) ==
        "a b>c=2.5:r c>d=1:(none) d>c=1:(none) 4");
  CHECK(result_of(vertices + "*Edgeslist\n1 2 -3\n*Partition p\n*Vertices 4\n1\n") == "a b-c a b-d 4");
  CHECK(result_of("*Vertices 2\n*Matrix\n0 3\n0 0\n", both) == "1>2=3");
  CHECK(result_of("*Vertices 3 1\n*Matrix\n0 1\n") == "1-3 2");
  CHECK(result_of("*Vertices 2\n1 x\n2 x\n*Edges\n1 2\n") == "1-2");
  CHECK(result_of(vertices + "*Edges\n1 2\n", {.names_from_ids = true}) == "1-2 3 4");
  CHECK_THAT(result_of("*Vertices 2\n*Edges\n1 3\n"), StartsWith("file:3: there is no vertex 3"));
  CHECK_THAT(result_of("*Vertices 2\n*Matrix\n0 1\n"), StartsWith("file:3: the matrix ends"));
}

TEST_CASE("LEDA") {
  const std::string nodes = "3\n|{a b}|\n|{c}|\n|{d}|\n";
  CHECK(result_of("# c\nLEDA.GRAPH\nstring\nint\n-1\n" + nodes + "1\n2 1 0 |{4}|\n", both) == "c>a b=4 d");
  CHECK(result_of("LEDA.GRAPH\nvoid\nvoid\n2\n|{}|\n|{}|\n1\n1 2 0 |{}|\n") == "1-2");
  CHECK_THAT(result_of("LEDA.GRAPH\nvoid\nvoid\n-2\n" + nodes + "2\n1 2 0 |{}|\n"),
             StartsWith("file:10: the file ends"));
}

TEST_CASE("SIF") {
  const io::read_options sif{.format = io::graph_format::sif};
  CHECK(result_of("a likes b c\nd\n", sif) == "a-b a-c d");
  CHECK(result_of("a b\tbinds to\tc\nd e\n", sif) == "a b-c d e");
  CHECK(result_of("a,b likes c,d\n", sif) == "a,b-c,d");
  CHECK(result_of("a pp b\nb pd c\n") == "a-b:pp b-c:pd");
  CHECK_THAT(result_of("a pp b\nb pp\n", sif), StartsWith("file:2: "));
}

TEST_CASE("GML") {
  CHECK(
      result_of(
          "Creator \"x\"\n# c\ngraph\n[ edge [ source 2 target 1 value 2.5 ] directed 1\n"
          "node [ id 1 label \"&quot;J&ouml;&#246;&#x5B9D; ]&\" graphics [ id 9 a [ ] ] ] node [ id 2 label \"b\" ] ]",
          both) == "b>\"Jöö宝 ]&=2.5");
  CHECK(result_of("graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ] ]") == "1-2 3");
  CHECK_THAT(result_of("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ] ]"),
             StartsWith("file:3: no node has the id '2'"));
  CHECK_THAT(result_of("graph [\nnode [ id 1 ]\nnode [ id 1 ] ]"), StartsWith("file:3: two nodes have the id"));
  CHECK_THAT(result_of("graph [\nnode [ id 1 ]"), StartsWith("file:2: the file ends inside a list"));
}

TEST_CASE("GraphML") {
  const auto graphml = [](const std::string& inside) {
    return "<?xml version='1.0'?>\n<graphml>" + inside + "</graphml>";
  };
  CHECK(result_of(
            graphml("<key id='w' for='edge' attr.name='weight'><default>3</default></key><graph edgedefault='directed'>"
                    "<edge source='b' target='a&amp;'><data key='w'> 2 </data></edge><node id='a&amp;'/>"
                    "<node id='b'><graph edgedefault='directed'><node id='c'/></graph></node>"
                    "<edge source='b' target='c' directed='false'/></graph>"),
            both) == "b>a&=2 b>c=3 c>b=3");
  const std::string serial = graphml(
      "<key id='k' for='node' attr.name='name'/><graph edgedefault='undirected'>"
      "<node id='n0'><data key='k'>x</data></node><node id='n1'><data key='k'><![CDATA[<y>]]></data></node></graph>");
  CHECK(result_of(serial) == "<y> x");
  CHECK(result_of(serial, {.names_from_ids = true}) == "n0 n1");
  CHECK(result_of("<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='\xE9'/></graph></graphml>") ==
        "é");
  CHECK_THAT(result_of(graphml("<graph>\n<node id='a'></graph>")), StartsWith("file:3: the XML is not sound"));
  CHECK_THAT(result_of(graphml("<graph><edge source='a' target='b'/></graph>")),
             StartsWith("file:2: no node has the id 'a'"));
  CHECK_THAT(result_of(graphml("<graph><hyperedge/></graph>")), StartsWith("file:2: hyperedges"));
  CHECK_THAT(result_of("<?xml version='1.0'?><gexf/>"), StartsWith("file:1: this is XML, but not GraphML"));
}

TEST_CASE("input past a limit is refused") {
  using Catch::Contains;
  const std::string huge = "1000000000000000000";
  CHECK_THAT(result_of("*Vertices " + huge + "\n"), Contains("past the limit"));
  CHECK_THAT(result_of("LEDA.GRAPH\nvoid\nvoid\n-2\n" + huge + "\n"), Contains("past the limit"));
  CHECK_THAT(result_of("% sym unweighted\n% 1 " + huge + " " + huge + "\n1 2\n"), Contains("past the limit"));
  CHECK_THAT(result_of("%%MatrixMarket matrix array real general\n" + huge + " " + huge + "\n"),
             Contains("past the limit"));
  std::string lists = "graph [";
  std::string elements = "<graphml>";
  for (int k = 0; k < 1000; ++k) {
    lists += " a [";
    elements += "<a>";
  }
  CHECK_THAT(result_of(lists), Contains("nested past the limit"));
  CHECK_THAT(result_of(elements), Contains("nested past the limit"));
  CHECK_THAT(result_of("<!DOCTYPE g [<!ENTITY a 'aaaa'>]><graphml/>"), Contains("entities are refused"));
  CHECK_THAT(result_of("a b\n" + std::string(200, 'x'), {.limits = {.line_bytes = 100}}),
             StartsWith("file:2: the line is longer"));
  CHECK_THAT(result_of("a " + std::string(70000, 'x')), Contains("longer than the limit"));
  CHECK_THAT(result_of("a b\nb c\n", {.limits = {.bytes = 7}}), Contains("longer than the limit"));
  CHECK_THAT(result_of("\177ELF\2\1\1"), Contains("binary"));
  CHECK_THAT(result_of("PK\3\4"), Contains("workbook"));
}

TEST_CASE("published files give their known counts") {
  const std::filesystem::path folder = SWANMATCH_SOURCE_DIR "/../shared/data/formats";
  std::ifstream expected(folder / "expected.tsv");
  if (!expected) {
    WARN("skipped: there is no " << folder);
    return;
  }
  std::string name;
  std::getline(expected, name);
  std::size_t vertices = 0;
  std::size_t edges = 0;
  for (std::string remark; std::getline(expected >> name >> vertices >> edges, remark);) {
    INFO(name);
    const io::named_graph g = io::read_graph(folder / name);
    CHECK(g.graph.num_vertices() == vertices);
    CHECK(g.graph.num_edges() == edges);
  }
  CHECK(edges > 0);
  CHECK(io::read_graph(folder / "syeast0.el").graph == io::read_graph(folder / "syeast0.gw").graph);
  CHECK(reading::described(io::read_graph(folder / "got-edges.csv", weighted)) ==
        reading::described(io::read_graph(folder / "got-network.graphml", weighted)));
}

}  // namespace formats_test
