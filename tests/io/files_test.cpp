#include <catch2/catch.hpp>
#include <fstream>
#include <swanmatch/io/read_pairs.hpp>
#include <swanmatch/io/replace_file.hpp>
#include <swanmatch/io/write_graphml.hpp>

#include "reading.hpp"
#include "scratch.hpp"

namespace files_test {

using namespace swanmatch;
using Catch::Contains;
using reading::scratch;
namespace fs = std::filesystem;

std::string bytes_of(const fs::path& path) { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); }

TEST_CASE_METHOD(scratch, "archives are read whole, or refused") {
  std::string many;
  for (int k = 0; k < 100'000; ++k) many += "a b\n";
  for (const char* name : {"g.gz", "g.bz2", "g.xz", "G.GZ"}) {
    INFO(name);
    const std::string packed = bytes_of(file("a b\nb c\n", name));
    CHECK(packed != "a b\nb c\n");
    CHECK(reading::result_of(packed) == "a-b b-c");
    CHECK(reading::result_of(packed + bytes_of(file("c d\n", name))) == "a-b b-c c-d");
    for (std::size_t size = 10; size < packed.size(); ++size) {
      CHECK_THAT(reading::result_of(packed.substr(0, size)), Contains("truncated"));
    }
    CHECK_THAT(reading::result_of(bytes_of(file(many, name)), {.limits = {.free_expansion_bytes = 1000}}),
               Contains("expands past"));
  }
}

TEST_CASE_METHOD(scratch, "a file is replaced whole, or not at all") {
  const fs::path path = file("old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  const auto fail_midway = [](std::ostream& out) {
    out << "new" << std::flush;
    throw std::runtime_error("stop");
  };
  CHECK_THROWS_WITH(io::replace_file(path, fail_midway), "stop");
  CHECK(bytes_of(path) == "old");
  CHECK(std::distance(fs::directory_iterator(folder), {}) == 1);

  fs::create_symlink(path, folder / "link");
  CHECK(fs::is_symlink(file("new", "link")));
  CHECK(bytes_of(path) == "new");
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK_THROWS_WITH(file("x", "missing/file"), Contains("cannot write"));
}

TEST_CASE_METHOD(scratch, "pairs, scores and labels") {
  const auto a = reading::from_text("a,b\nb,\"#c\"\nb,=d\n");
  const auto b = reading::from_text("1 2\n2 3\n3 4\n");
  const std::vector<vertex_pair> expected{{0, 1}, {2, 0}};  // #c and a.
  for (const char* text : {"a 1\n#c 2\n", "# known\n#c,2\r\na,1", "Seeds\n\nfirst;second\na;1\n#c;2\n",
                           "a\tb\tconfidence\na\t1\tNaN\n#c\t2\tNaN\n"}) {
    INFO(text);
    CHECK(io::read_matching(file(text), a, b).content.pairs() == expected);
  }
  CHECK(io::read_matching(file("a,b\n1,2\n"), b, b).content.pairs() == std::vector<vertex_pair>{{0, 1}});
  CHECK(io::read_matching(file("B,A\n1,2\n"), b, b).content.pairs() == std::vector<vertex_pair>{{1, 0}});
  CHECK(io::read_matching(file("a,b\n"), a, a).content.pairs() == std::vector<vertex_pair>{{2, 3}});
  CHECK(io::read_matching(file(""), a, b).notes == std::vector<std::string>{"the file has no pairs"});
  CHECK_THROWS_WITH(io::read_matching(file("a 1\nb 9\n"), a, b), Contains(":2: the second graph has no vertex '9'"));
  CHECK_THROWS_WITH(io::read_matching(file("z 1\nb 2\n"), a, b), Contains(":1: the first graph has no vertex 'z'"));
  CHECK_THROWS_WITH(io::read_matching(file("a 1\nb 1\n"), a, b), Contains(":2: the name '1' is repeated: line 1"));
  CHECK_THROWS_WITH(io::read_matching(file("1 a\n"), a, b, io::unknown_names::skip), Contains("swapped"));
  CHECK(io::read_matching(file("a 1\nb 9\n"), a, b, io::unknown_names::skip).notes.size() == 1);
  CHECK(io::read_matching(file("a,1\nb,-1\n=d,\n"), a, b, io::unknown_names::unmatched).content.size() == 1);

  CHECK(io::read_scores(file("b;2;1,5\na;1;2\na;1;3\nz;1;9\n"), a, b).content ==
        std::vector<scored_pair>{{2, 0, 3}, {3, 1, 1.5}});
  CHECK(io::read_scores(file("qseqid\tsseqid\tpident\tbitscore\na\t1\t90\t55\n"), a, b).content ==
        std::vector<scored_pair>{{2, 0, 55}});
  CHECK(io::read_scores(file("score,b,a\n7,1,a\n"), a, b).content == std::vector<scored_pair>{{2, 0, 7}});
  CHECK_THROWS_WITH(io::read_scores(file("a 1 2\nb 2 high\n"), a, b), Contains(":2: 'high' is not a number"));

  CHECK(io::read_labels(file("id,type\n2,motor neuron\n1,NA\n3,\n"), b).content ==
        std::vector<std::string>{"", "motor neuron", "", ""});
  CHECK(io::read_labels(file("type,id\nx,4\n"), b).content == std::vector<std::string>{"", "", "", "x"});
  CHECK_THROWS_WITH(io::read_labels(file("1 x\n1 y\n"), b), Contains(":2: '1' already has the label 'x'"));
}

TEST_CASE_METHOD(scratch, "results keep names as text") {
  const auto g = reading::from_text("=1+1\t<b>&\n<b>&\t-2\n");
  const matching same(3, 3, {{0, 0}, {1, 1}, {2, 2}});
  std::ostringstream csv;
  io::write_pairs(csv, g, g, same, io::table_format::csv);
  CHECK(csv.str() == "-2,-2\n<b>&,<b>&\n\"'=1+1\",\"'=1+1\"\n");
  CHECK(io::read_matching(file(csv.str()), g, g).content == same);

  std::ostringstream graphml;
  io::write_conserved_graphml(graphml, g, reading::from_text("1 2\n1 3\n"), same);
  CHECK(reading::result_of(graphml.str()) == "-2-<b>& =1+1");
}

}  // namespace files_test
