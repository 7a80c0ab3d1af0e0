// A libFuzzer target for all of our parsers; docs/architecture.md has the commands. Any input must be read or refused
// with a read_error, and a graph that is read must survive being written.

#include <cstdint>
#include <cstdlib>
#include <swanmatch/io/read_features.hpp>
#include <swanmatch/io/read_pairs.hpp>

#include "../reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace io = swanmatch::io;
  static const io::named_graph known = reading::from_text("a b\nb c\nc 1\n1 2\n2 \"#x\"\n");
  const std::string text(data, data + size);
  io::read_options options{.keep = {.directed = size % 5 == 0, .weighted = size % 3 == 0}};
  options.ignore.layered = size % 17 == 0;
  options.limits.unlisted_vertices = 100;
  options.limits.bytes = 1U << 16U;
  if (size % 7 == 0) options.format = static_cast<io::graph_format>(size / 7 % io::graph_format_names.size());
  if (size % 11 == 0) options.header = size % 2 == 0;

  std::optional<io::named_graph> g;
  try {
    const io::detail::source_text source{"file", text};
    if (size % 13 == 0) static_cast<void>(io::detail::parse_scores(source, known, known, {}));
    if (size % 13 == 1) static_cast<void>(io::detail::parse_labels(source, known, {}));
    if (size % 13 == 2) {
      static_cast<void>(io::detail::parse_matching(source, known, known, io::unknown_names::skip, {}));
    }
    if (size % 13 == 3) static_cast<void>(io::detail::feature_reader(source, known, {}).read().of(known));
    g = reading::from_text(text, options);
  } catch (const io::read_error&) {
    return 0;
  }
  if (!reading::survives_writing(*g, size % 2 == 0 ? io::table_format::tsv : io::table_format::csv)) std::abort();
  return 0;
}
