// What the fuzzer has found, cut down.

#include <catch2/catch.hpp>

#include "reading.hpp"

namespace fuzz_finds_test {

using namespace swanmatch;

TEST_CASE("graphs that once did not survive being written") {
  for (const char* text : {"from to\nsource target\n"}) {
    INFO(text);
    const io::named_graph g = reading::from_text(text);
    CHECK(reading::survives_writing(g, io::table_format::tsv));
    CHECK(reading::survives_writing(g, io::table_format::csv));
  }
}

}  // namespace fuzz_finds_test
