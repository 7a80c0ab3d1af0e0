#include <catch2/catch.hpp>
#include <swanmatch/io/read_between.hpp>
#include <swanmatch/io/read_features.hpp>
#include <swanmatch/io/read_layers.hpp>

#include "reading.hpp"
#include "scratch.hpp"

namespace evidence_test {

using namespace swanmatch;
using Catch::Contains;
using reading::described;
using reading::from_text;
using reading::result_of;
using reading::scratch;

std::string notes_of(const std::string& text) {
  std::string all;
  for (const std::string& note : from_text(text).facts.notes) all += note + '\n';
  return all;
}

TEST_CASE("a graph has what its file declares") {
  CHECK(result_of("# Directed\na b -2\nb a 0\n") == "a>b=-2 b>a=0");
  CHECK(result_of("# Directed\na b -2\nb a 3\nb c 1\n", {.ignore = {.directed = true}}) == "a-b=3 b-c=1");
  CHECK(result_of("# Directed\na b -2\nb c 3\n", {.ignore = {.weighted = true}}) == "a>b b>c");
  CHECK(result_of("a b 7\nb c 7\nc c 1\n") == "a-b b-c");
  CHECK(result_of("a b 1700000000\nb c 1710000000\n") == "a-b=1.7e+09 b-c=1.71e+09");
  CHECK(result_of("source,target,timestamp\na,b,1\nb,c,2\n") == "a-b b-c");
  CHECK(result_of("<graphml><graph><node id='a'/><node id='b'/><edge source='b' target='a'/></graph></graphml>") ==
        "a-b");
}

TEST_CASE("a matrix that is symmetric or triangular declares no directions") {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n3 3 ";
  CHECK(result_of(banner + "2\n1 2 5\n2 1 5\n") == "1-2 3");
  CHECK(result_of(banner + "2\n2 1 5\n3 1 6\n") == "1-2=5 1-3=6");
  CHECK(result_of(banner + "2\n2 1 5\n1 3 6\n") == "1>3=6 2>1=5");
  CHECK(result_of(",a,b,c\na,0,1,0\nb,0,0,1\nc,0,0,0\n", {.keep = {.directed = true}}) == "a>b b>c");
  CHECK(result_of(",a,b,c\na,0,1,0\nb,0,0,1\nc,1,0,0\n") == "a>b b>c c>a");
  CHECK(result_of(",a,b,c\na,1,-.5,2\nb,-.5,1,NA\nc,2,NA,1\n") == "a-b=-0.5 a-c=2");
}

TEST_CASE("weights that cannot be read are left out, with a note") {
  for (const char* text : {"a b 1\nb c high\n", "a b 1\nb c 1e300\n", "a b 1\nb c inf\n", "a;b;1,234\nb;c;2\n"}) {
    INFO(text);
    CHECK(result_of(text) == "a-b b-c");
    CHECK_THAT(notes_of(text), Contains("the weights are ignored: on line"));
  }
  CHECK_THAT(notes_of("a b 1e-80\nb c 0\nc d 1\n"), Contains("1 weight too small"));
  CHECK(result_of("a b 2\nb c NaN\n") == "a-b=2 b-c=1");
  CHECK_THAT(notes_of("a b 3e38\na b 3e38\nb c 1\n"), Contains("add up past the limit"));
  CHECK(result_of("a b 3e38\nb c -3e38\n") == "a-b=3e+38 b-c=-3e+38");
}

TEST_CASE("parallel edges are a weight, and an edge listed both ways is not") {
  CHECK(result_of("a b\nb c\na b\n") == "a-b=2 b-c=1");
  CHECK(result_of("a b\nb c\na b\n", {.keep = {.weighted = true}}) == "a-b=2 b-c=1");
  CHECK(result_of("a b\nb c\na b\n", {.ignore = {.weighted = true}}) == "a-b b-c");
  CHECK(result_of("a b\nb c\nb a\n") == "a-b b-c");
  CHECK(result_of("a b\nb c\na b\nb c\n") == "a-b b-c");
  CHECK(result_of("Source,Target,Type\na,b,Undirected\nb,a,Undirected\nb,c,Directed\n") == "a>b b>a b>c");
  CHECK(result_of("a b 1e8\na b 1\na b -1e8\nb c 5\n") == result_of("a b -1e8\na b 1e8\na b 1\nb c 5\n"));
}

TEST_CASE("layers come from every format that has them") {
  const std::string graphml =
      "<graphml><key id='t' for='edge' attr.name='type'><default>y</default></key><graph edgedefault='undirected'>"
      "<node id='a'/><node id='b'/><node id='c'/><edge source='a' target='b'/><edge source='b' target='c'/>"
      "<edge source='a' target='b'><data key='t'>x</data></edge></graph></graphml>";
  const std::string gml =
      "graph [ node [ id a ] node [ id b ] node [ id c ] edge [ source a target b layer \"y\" type 5 ] "
      "edge [ source b target c layer \"y\" ] edge [ source a target b layer \"x\" ] ]";
  for (const std::string& text : std::vector<std::string>{
           "source,target,layer\na,b,y\nb,c,y\na,b,x\n", "Type\tSource\tTarget\nx\ta\tb\ny\ta\tb\ny\tb\tc\n",
           "Source,Target,Type,layer\na,b,Undirected,y\nb,c,Undirected,y\na,b,Undirected,x\n",
           "a b {'layer': 'y'}\nb c {'layer': 'y'}\na b {'type': 'x'}\n", graphml, gml,
           "*Vertices 3\n1 a\n2 b\n3 c\n*Edges :1 \"y\"\n*Edges :2 \"x\"\n1 2\n*Edges\n1: 1 2\n1: 2 3\n"}) {
    INFO(text);
    CHECK(result_of(text) == "a-b:x a-b:y b-c:y");
    CHECK(result_of(text, {.ignore = {.layered = true}}) == "a-b=2 b-c=1");
  }
  CHECK(result_of("source,target,layer\na,b,10\na,b,9\n") == "a-b:9 a-b:10");
  CHECK(result_of("source,target,layer,synapses\na,b,1,5\nb,c,,6\n") == "a-b=5:1 b-c=6:(none)");
  CHECK(result_of("source,target,type,layer\na,b,Directed,x\nb,c,Undirected,y\n") == "a>b:x b>c:y c>b:y");
  CHECK(from_text("Source,Target,Type\na,b,Directed\nb,c,Undirected\n").facts.layers.empty());
  CHECK_THAT(result_of("a b\n", {.keep = {.layered = true}}), Contains("layers were asked for"));
}

TEST_CASE_METHOD(scratch, "a file for each layer") {
  const std::vector paths{file("# Directed\nb a 2\nb c 3\n", "worm_chem.txt"), file("c,d\n", "worm_gap.csv.gz"),
                          file("# Undirected\na d\n", "worm_touch.txt")};
  CHECK(described(io::read_layers(paths)) == "a>d=1:touch b>a=2:chem b>c=3:chem c>d=1:gap d>a=1:touch d>c=1:gap");
  CHECK(described(io::read_layers(std::span(paths).last(2))) == "a-d:touch c-d:gap");
  CHECK(described(io::read_layers(std::span(paths).last(2), {.keep = {.directed = true}})) ==
        "a>d:touch c>d:gap d>a:touch");
  CHECK(described(io::read_layers(std::vector{file("a b\n", "g10.tsv"), file("a b\n", "g12.tsv")})) == "a-b:10 a-b:12");
  CHECK_THROWS_WITH(io::read_layers(std::vector{paths[0], paths[0]}), Contains("given for two layers"));
}

TEST_CASE_METHOD(scratch, "features") {
  auto g = from_text("a b\nb c\n");
  const auto read = [&](const std::string& text) {
    const feature_table table = io::read_features(file(text), g).of(g);
    std::ostringstream out;
    for (const std::string& name : table.names) out << name << ' ';
    for (const float value : table.values) out << value << ' ';
    return out.str();
  };
  for (const char* text : {"vertex\tx\ty\nc\t1.5\t\na\t-2\t3\n", "A title\n\nregion;x;y\nc;1,5;NA\na;-2;3\n",
                           ",name,x,y\n0,c,1.5,NaN\n1,a,-2,3\n", "x,y\nc,1.5,\na,-2,3\n",
                           "id,x,y\n,mm,-\nc,1.5,\na,-2,3\n", "id,kind,x,y\nz,p,0,0\nc,q,1.5,\na,r,-2,3\n",
                           "x y id\n1.5 NA c\n-2 3 a\n", "id,x,y\nz,0,0\nc,1.5,\n# a comment\na,-2,3\n"}) {
    INFO(text);
    CHECK(read(text) == "x y -2 3 nan nan 1.5 nan ");
  }
  CHECK(read("b 1\na 2\nc 3\n") == "2 1 3 ");
  CHECK(read(",0,1\na,1,2\n") == "0 1 1 2 nan nan nan nan ");
  CHECK_THROWS_WITH(read("a,1,2\nb,3,tall\n"), Contains(":2: 'tall' is not a number"));
  CHECK_THROWS_WITH(read("a,1\na,2\n"), Contains(":2: the name 'a' is repeated"));
  CHECK_THROWS_WITH(read("a 1 2\nb 3\nc 4 5\n"), Contains(":2: when cut at blanks, the row has 2 cells"));
  CHECK_THROWS_WITH(read("p,1\nq,2\n"), Contains(":1: the graph has no vertex 'p'"));
  CHECK_THROWS_WITH(read("a,1e300\n"), Contains("past the limit"));

  const io::named_features rows = io::read_features(file("a 1\naa 2\n"), g);
  CHECK(g.add_vertices(rows.vertices) == std::vector<std::string>{"aa"});
  CHECK(described(g) == "a-b b-c aa");
  CHECK(rows.of(g).values.at(1) == 2);
}

TEST_CASE_METHOD(scratch, "arcs between two graphs") {
  auto a = from_text("1 2\n");
  const auto b = from_text("1 x\nx y\n");
  const auto ab = io::read_arcs(file("source,target,weight,layer\n2,y,4,q\n1,1,3,p\n0,x,5,p\n"), a, b);
  const auto ba = io::read_arcs(file("y 1\n"), b, a);
  CHECK(io::between(a, b, ab, ba).first_to_second.size() == 2);
  CHECK(a.add_vertices(ab.sources) == std::vector<std::string>{"0"});
  const arcs_between both = io::between(a, b, ab, ba);
  const auto text = [&](const std::vector<arc>& arcs, const io::named_graph& from, const io::named_graph& to) {
    std::ostringstream out;
    for (const arc& e : arcs)
      out << from.name(e.from) << to.name(e.to) << e.weight << both.layer_names.at(e.layer) << ' ';
    return out.str();
  };
  CHECK(text(both.first_to_second, a, b) == "0x5p 113p 2y4q ");
  CHECK(text(both.second_to_first, b, a) == "y11(none) ");
  CHECK_THROWS_WITH(io::read_arcs(file("y 1\nx 2\n"), a, b), Contains("swapped"));
  CHECK_THROWS_WITH(io::read_arcs(file("7 8\n"), a, b), Contains("no arc joins"));
}

}  // namespace evidence_test
