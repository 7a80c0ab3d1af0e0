#pragma once
/// \file
/// Reads a graph that has a file for each layer.

#include <filesystem>
#include <set>
#include <span>
#include <swanmatch/io/read_graph.hpp>

namespace swanmatch::io {
namespace detail {

/// Whether position `k` of a text lies outside every run of letters and every run of digits.
inline bool is_word_boundary(std::string_view text, std::size_t k) {
  const auto is_letter = [](char c) {
    return static_cast<signed char>(c) < 0 || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
  };
  if (k == 0 || k == text.size()) return true;
  return !(is_letter(text[k - 1]) && is_letter(text[k])) && !(is_digit(text[k - 1]) && is_digit(text[k]));
}

/// What tells the paths apart: each without its suffixes, and without the words with which all begin or end.
inline std::vector<std::string> distinctive_parts(std::span<const std::filesystem::path> paths) {
  std::vector<std::string> parts;
  for (std::filesystem::path path : paths) {
    if (!compression_suffix(path).empty()) path.replace_extension();
    if (!is_numeral(path.extension().string().erase(0, 1))) path.replace_extension();
    parts.push_back(path.string());
  }
  for (int end = 0; end < 2; ++end) {
    const auto is_common = [&](std::size_t size) {
      return std::ranges::all_of(parts, [&](std::string_view part) {
        return size < part.size() && parts[0].starts_with(part.substr(0, size)) && is_word_boundary(part, size);
      });
    };
    std::size_t size = parts[0].size();
    while (size > 0 && !is_common(size)) --size;
    for (std::string& part : parts) std::ranges::reverse(part.erase(0, size));
  }
  if (std::set(parts.begin(), parts.end()).size() < parts.size()) parts.assign(paths.begin(), paths.end());
  return parts;
}

/// Joins the listings of several files, by the names of their vertices.
class layer_stack {
 public:
  explicit layer_stack(const read_options& options) : options_(&options) {}

  void add(graph_listing layer, const std::string& name) {
    std::vector<vertex> numbers;
    numbers.reserve(layer.names.size());
    for (const std::string& vertex_name : layer.names) numbers.push_back(vertices_.insert(vertex_name));
    auto& own = layer.list.layer_names;
    const auto differs = [&](const arc& e) { return e.layer != layer.list.arcs.front().layer; };
    const bool split = std::ranges::any_of(layer.list.arcs, differs);
    std::vector<std::uint32_t> layers(std::max<std::size_t>(own.size(), 1));
    for (std::size_t k = 0; k < layers.size(); ++k) layers[k] = layers_.insert(split ? name + ':' + own[k] : name);
    layer.undirected.resize(layer.list.arcs.size());
    for (std::size_t k = 0; k < layer.list.arcs.size(); ++k) {
      const arc& e = layer.list.arcs[k];
      all_.list.arcs.push_back({numbers[e.from], numbers[e.to], e.weight, layers[e.layer]});
      all_.undirected.push_back(layer.undirected[k] || !(layer.directed || options_->keep.directed));
    }
    add_facts(layer);
  }

  [[nodiscard]] named_graph finish() && {
    all_.names = std::move(vertices_).release();
    all_.list.layer_names = std::move(layers_).release();
    return std::move(all_).finish(*options_);
  }

 private:
  void add_facts(const graph_listing& layer) {
    file_facts& facts = all_.facts;
    if (all_.source.empty()) {
      facts.format = layer.facts.format;
      facts.directed = layer.facts.directed;
    } else if (facts.directed != true && layer.facts.directed != false) {
      facts.directed = layer.facts.directed;
    }
    all_.source += (all_.source.empty() ? "" : ", ") + layer.source;
    all_.directed = all_.directed || layer.directed;
    facts.weighted = facts.weighted || layer.facts.weighted;
    facts.loops += layer.facts.loops;
    for (const std::string& note : layer.facts.notes) facts.notes.push_back(concat("in ", layer.source, ", ", note));
  }

  const read_options* options_;
  name_pool vertices_;
  name_pool layers_;
  graph_listing all_;
};

}  // namespace detail

/// Reads one graph from files of any formats, each of which is a layer. Vertices of one name are one vertex. A layer is
/// named by what tells its path from the others: `a_chem.csv` and `a_gap.csv` give `chem` and `gap`. It is directed if
/// its file says so, or if `options.keep` asks and the file does not say otherwise.
///
/// \throws read_error as read_graph() does, and if there is no file or one is given twice.
inline named_graph read_layers(std::span<const std::filesystem::path> paths, const read_options& options = {}) {
  if (paths.empty()) throw read_error("a graph needs a file for at least one layer");
  const std::vector<std::string> names = detail::distinctive_parts(paths);
  detail::layer_stack stack(options);
  std::set<std::filesystem::path> seen;
  for (std::size_t k = 0; k < paths.size(); ++k) {
    if (!seen.insert(paths[k]).second) throw read_error(paths[k].string() + ": it is given for two layers");
    stack.add(detail::list_graph(detail::load_text(paths[k], options), options), names[k]);
  }
  return std::move(stack).finish();
}

}  // namespace swanmatch::io
