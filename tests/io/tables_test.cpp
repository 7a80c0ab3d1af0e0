#include <catch2/catch.hpp>
#include <swanmatch/detail/base/random.hpp>

#include "reading.hpp"

namespace tables_test {

using namespace swanmatch;
using reading::from_text;
using reading::result_of;

const io::read_options edges_only{.ignore = {true, true, true}};

/// Each text, with the start of what reading it gives.
void check_cases(std::initializer_list<std::pair<const char*, const char*>> cases,
                 const io::read_options& options = edges_only) {
  for (const auto& [text, expected] : cases) {
    INFO(text);
    const std::string result = result_of(text, options);
    CHECK((result.starts_with("file:") ? result.substr(0, std::max<std::size_t>(std::strlen(expected), 5)) : result) ==
          expected);
  }
}

void check_same(const std::string& expected, std::initializer_list<const char*> texts,
                const io::read_options& options = edges_only) {
  for (const char* text : texts) check_cases({{text, expected.c_str()}}, options);
}

TEST_CASE("an edge list reads alike however it was saved") {
  check_same("Ann Lee-Bob Bob-Cy",
             {"Ann Lee,Bob\nBob,Cy\n", "Ann Lee\tBob\r\nBob\tCy", "Ann Lee;Bob\rBob;Cy\r", "Ann Lee|Bob\nBob|Cy\n",
              "\"Ann Lee\" Bob\nBob Cy\n", "\xEF\xBB\xBFSource,Target\nAnn Lee,Bob\n,\n\nBob,Cy\n",
              "My network, 2024\nExported by me\n\nfrom,to\nAnn Lee,Bob\nBob,Cy\n",
              "A title;;\n;;\nSource;Target;Weight\nAnn Lee;Bob;0,5\nBob;Cy;1\n", "sep=;\nAnn Lee;Bob\nBob;Cy\n",
              "Id,Target,Source\n7,Bob,Ann Lee\n9,Cy,Bob\n", ",source,target\n0,Ann Lee,Bob\n1,Bob,Cy\n",
              "\"x\" \"y\"\n\"1\" \"Ann Lee\" \"Bob\"\n\"2\" \"Bob\" \"Cy\"\n", ",,\n,Ann Lee,Bob\n,Bob,Cy\n",
              "Gene A, Gene B\nAnn Lee, Bob\nBob, Cy\n", "who,whom,times\nAnn Lee,Bob,1\nBob,Cy,2\n",
              "source,target\nAnn Lee,Bob\nsource,target\nBob,Cy\n", "A title\nAnn Lee\tBob\nBob\tCy\n",
              "#Id\tSymbol Interactor A\tSymbol Interactor B\n5\tAnn Lee\tBob\n6\tBob\tCy\n",
              "source,interaction,target\nAnn Lee,likes,Bob\nBob,likes,Cy\n"});
  check_same("1-2 2-3",
             {"1 2\n2 3\n", "  1   2 \n\n2\t3\n", "1\t2\n2 3\n", "# c\n1 2 # d\n#3 4\n2 3\n", "x y\n1 2\n2 3\n",
              "The edges of my graph\n1 2\n2 3\n", "Network\n1 2\n2 3\n", "1 2 0,5\n2 3 1,5\n", "1 2\t0.5\n2 3\t1.5\n",
              "1 2 {'weight': 1, 'c': 'a b'}\n2 3 {}\n", "1 2\n2 1\n1 2\n2 3\n3 3\n", ",0,1\n0,1,2\n1,2,3\n"});
}

TEST_CASE("names are text") {
  check_cases({{"01 1\n1 001\n", "1-01 1-001"},
               {"123456789012345678 123456789012345679\n", "123456789012345678-123456789012345679"},
               {"\"a,b\",\"say \"\"hi\"\"\"\n", "a,b-say \"hi\""},
               {"a,b c\nc d\nd e\n", "a,b-c c-d d-e"},
               {"C# F#\nF# 宝玉\n", "C#-F# F#-宝玉"},
               {"#x #y\n#y z\n", "#x-#y #y-z"},
               {"a b\n#tag a\nb c\n", "#tag-a a-b b-c"},
               {"source,target\n#1,b\nb,c\n", "#1-b b-c"},
               {"a b\n#a c\nb c\n", "a-b b-c"},
               {"a b\nc d\n", "a-b c-d"},
               {"node1 node2\nnode3 node4\n", "node1-node2 node3-node4"},
               {"start end\nend x\n", "end-start end-x"},
               {"NA nan\nnan null\n", "NA-nan nan-null"},
               {"a b\n# vertex: c d\n", "a-b c d"},
               {"% sym unweighted\n% 1 3 3\n1 2\n", "1-2 3"},
               {"% bip unweighted\n1 1\n1 2\n", "L1-R1 L1-R2"}});
}

TEST_CASE("a mark for a missing value is a name, and a note says so") {
  CHECK(from_text("1 2\n2 3\n").facts.notes.empty());
  CHECK_THAT(from_text("1 2\n2 NA\n3 NA\n").facts.notes.at(0), Catch::StartsWith("'NA' is taken for the name"));
}

TEST_CASE("a malformed or ambiguous table is refused with its line") {
  check_cases(
      {{"a b\nc\n", "file:2: when cut at blanks, 'c' lacks one of its two names"},
       {"a\nb c\nc d\n", "file:1: when cut at blanks, 'a' lacks"},
       {"Ann Lee,Bob Ray\nCy Fox\n", "file:2: when cut at commas, 'Cy Fox' lacks"},
       {"a b\nNew York b\nb c\n", "file:2: when cut at blanks, 'New York b' has 3 cells"},
       {"1 2\n2 3\n3 4 5 6\n", "file:3: when cut at blanks, '3 4 5 6' has 4 cells"},
       {"source,target,weight\na,b,0,5\nb,c,1,5\n", "file:2: when cut at commas, 'a,b,0,5' has 4 cells"},
       {"a,b\nb,\"c\nc,d\n", "file:2: a quote is never closed"},
       {"a,b,\"x\ny\"\nb,,z\n", "file:3: when cut"},
       {"0,1 0,2\n0,2 1,2\n", "file:1: the cells could be separated by commas or by blanks"},
       {"Hero,Villain\nAnn,Bob\nBob,Cat\nCat,Dan\nDan,Eve\nEve,Ann\n", "file:1: 'Hero,Villain' could be a header"},
       {"Table 1\n1 2\n2 3\n3 4\n4 5\n5 6\n", "file:1: 'Table 1' could be a header"},
       {"My network\n\na b\nb c\n", "file:1: 'My network' could be a header"},
       {"a b\nb Jos\xE9\n", "file:2: a name is not UTF-8"},
       {"digraph G {\na -> b\n}\n", "file: Graphviz's DOT is not"}});
  CHECK(result_of("0,1 0,2\n", {.separator = ' '}) == "0,1-0,2");
  CHECK(result_of("Hero,Villain\nAnn,Bob\n", {.header = true}) == "Ann-Bob");
  CHECK(result_of("source,target\n", {.header = false}) == "source-target");
}

TEST_CASE("text may be in other encodings") {
  using namespace std::string_literals;
  CHECK(result_of("a Jos\xE9\n", {.encoding = "WINDOWS-1252"}) == "José-a");
  CHECK(result_of("\xFF\xFEx\0\t\0\xE9\0\r\0\n\0"s) == "x-é");
  CHECK(result_of("\xFE\xFF\0x\0 \0\xE9"s) == "x-é");
  const std::string node = "?><graphml><graph><node id='\x80'/></graph></graphml>";
  CHECK(result_of("<?xml version='1.0' encoding='windows-1252'" + node, {.encoding = "WINDOWS-1252"}) == "€");
  CHECK(result_of("<?xml version='1.0' encoding='UTF-16'" + node, {.encoding = "WINDOWS-1252"}) == "€");
  CHECK_THAT(result_of("a b", {.encoding = "no such"}), Catch::Contains("no encoding"));
}

TEST_CASE("weights and directions are kept on request") {
  const io::read_options weighted{.keep = {.weighted = true}};
  check_same("a-b=1234.5 b-c=2",
             {"a b 1234.5\nb c 2\n", "a;b;1.234,5\nb;c;2\n", "a,b,\"1,234.5\"\nb,c,2e0\n",
              "a\tb\t1 234,5\nb\tc\t2,000\n", "a b {'x': 1, 'weight': 1234.5}\nb c {'weight': np.float64(2.0)}\n",
              "a b 1234\na b 0.5\nb c 2\n", "Weight,Source,Target,Year\n1234.5,a,b,1999\n2,b,c,2000\n"},
             weighted);
  check_cases({{"a;b;1,234\n", "file:1: the comma in '1,234' could mark"},
               {"a b 1\nb c nan\n", "file:2: 'nan' is not a number"},
               {"a b 1e300\n", "file:1: the weight"},
               {"a b\n", "file: weights were asked for"}},
              weighted);
  CHECK(result_of("a;b;1,234\n", {.keep = {.weighted = true}, .decimal_mark = ','}) == "a-b=1.234");
  check_cases({{"b a\nb c\n", "b>a b>c"},
               {"Source,Target,Type\na,b,Undirected\nc,b,Directed\n", "a>b b>a c>b"},
               {"# Undirected graph\n1 2\n", "file: directions were asked for"}},
              {.keep = {.directed = true}});
  const io::file_facts facts = from_text("% asym posweighted\n1 2 5\n2 1 5\n1 1 2\n").facts;
  CHECK(facts.directed == true);
  CHECK(facts.weighted);
  CHECK(facts.loops == 1);
  CHECK(facts.merged == 1);
}

TEST_CASE("adjacency matrices") {
  check_same(
      "a-b b-c d",
      {",a,b,c,d\na,0,1,0,0\nb,1,0,1,0\nc,0,1,0,0\nd,0,0,0,0\n", "name;a;b;c;d\nd;;;;\nc;;0,5;;\nb;2;;0,5;\na;;2;;\n",
       "A title\n\na b c d\na 0 1 0 0\nb 1 0 1 0\nc 0 1 0 0\nd 0 0 0 0\n",
       "a,b,c,d\n0,1,0,0\n1,0,1,0\n0,1,0,0\n0,0,0,0\n", "a,0,1,0,0\nb,1,0,1,0\nc,0,1,0,0\nd,0,0,0,0\n",
       ",a,b,c,d\na,0\nb,1,0\nc,0,1,0\nd,0,0,0,0\n"});
  check_cases({{"0,1,0\n1,0,1\n0,1,0\n", "1-2 2-3"},
               {",7,8,9\n7,0,2,0\n8,2,0,0\n9,0,0,0\n", "7-8 9"},
               {",a,b\na,0,1\nb,1,0\n", "a-b"},
               {"0,1,5\n1,2,3\n2,0,1\n", "0-1 0-2 1-2"},
               {"0 1 2\n3 0 1\n1 2 0\n", "file: this could be an adjacency matrix"},
               {",a,b,c\na,0,1,0\nb,1,0,1\n", "file: the matrix is not square"},
               {",a,b,c\na,0,1,0\nb,1,0,oops\nc,0,1,0\n", "file:3: 'oops' is not"},
               {"c,b,a,\n0,1,0,a\n1,0,1,b\n0,1,0,c\n", "file:1: this looks like an adjacency matrix"}});
  CHECK(result_of(";a;b;c\na;0;1,5;0\nb;0;0;0\nc;2;0;0\n", {.keep = {true, true}}) == "a>b=1.5 c>a=2");
}

TEST_CASE("any names survive being written, and the order of lines leaves no trace") {
  const std::vector<std::string> awkward{"source", "target", "a b", " a",    "#",   "# vertex: x", "%",      "\"",
                                         "x\"y",   "=1+1",   "'=1", "-1",    "1,5", "a;b",         "t\tu",   "v\nw",
                                         "01",     "1",      "{}",  "graph", "[",   "*Vertices",   "weight", "é"};
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    auto engine = detail::make_engine(seed, 0);
    const auto order = detail::random_permutation(awkward.size(), engine);
    io::named_graph g;
    for (std::size_t k = 0; k < 2 + seed % 7; ++k) g.names.push_back(awkward[order[k]]);
    std::ranges::sort(g.names, io::name_less);
    std::vector<arc> arcs(seed % 5);
    for (std::size_t k = 0; k < arcs.size(); ++k) {
      arcs[k] = {static_cast<vertex>(engine() % g.names.size()), static_cast<vertex>(engine() % g.names.size()),
                 0.1F * static_cast<float>(k), static_cast<std::uint32_t>(engine() % 3)};
    }
    std::vector<std::string> layers{awkward[order[9]], awkward[order[10]], awkward[order[11]]};
    std::ranges::sort(layers, io::name_less);
    g.graph = compact_graph(g.names.size(), arcs, {seed % 3 == 0, seed % 4 == 0, seed % 8 < 4}, layers);
    INFO(reading::described(g));
    CHECK(reading::survives_writing(g, io::table_format::tsv));
    CHECK(reading::survives_writing(g, io::table_format::csv));
    CHECK(reading::survives_graphml(g));
  }
  CHECK(from_text("b 10\n9 a\na b\n").names == std::vector<std::string>{"9", "10", "a", "b"});
  CHECK(from_text("b 10\n9 a\na b\n").graph == from_text("b a\na 9\n10 b\n").graph);
}

}  // namespace tables_test
