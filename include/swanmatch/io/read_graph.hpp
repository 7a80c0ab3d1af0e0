#pragma once
/// \file
/// Reads a whitespace-separated edge list.

#include <boost/iostreams/device/file.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <set>
#include <sstream>
#include <swanmatch/io/named_graph.hpp>

namespace swanmatch::io {

/// The first two words of each line.
inline std::vector<std::pair<std::string, std::string>> read_words(const std::string& path) {
  boost::iostreams::filtering_istream in;
  if (path.ends_with(".gz")) in.push(boost::iostreams::gzip_decompressor());
  const boost::iostreams::file_source file(path);
  if (!file.is_open()) throw read_error("cannot open " + path);
  in.push(file);
  std::vector<std::pair<std::string, std::string>> rows;
  for (std::string line; std::getline(in, line);) {
    std::string u;
    std::string v;
    if (std::istringstream(line) >> u >> v && !u.starts_with('#')) rows.emplace_back(u, v);
  }
  return rows;
}

/// Reads a graph.
inline named_graph read_graph(const std::string& path, const read_options& /*options*/ = {}) {
  const auto rows = read_words(path);
  std::set<std::string> names;
  for (const auto& [u, v] : rows) names.insert({u, v});
  named_graph g{.names = {names.begin(), names.end()}};
  std::ranges::sort(g.names, name_less);
  std::vector<edge> edges;
  for (const auto& [u, v] : rows) edges.push_back({*g.find(u), *g.find(v)});
  g.graph = compact_graph(names.size(), edges);
  return g;
}

}  // namespace swanmatch::io
