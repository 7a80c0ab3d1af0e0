#pragma once
/// \file
/// Himsolt's Graph Modelling Language: nested lists of keys and values.

#include <boost/locale/utf.hpp>
#include <iterator>
#include <swanmatch/io/detail/column_names.hpp>
#include <swanmatch/io/detail/declarations.hpp>
#include <swanmatch/io/detail/graph_builder.hpp>

namespace swanmatch::io::detail {

/// The character that `&name;` stands for, or 0.
inline boost::locale::utf::code_point entity_character(std::string_view name) {
  if (name.starts_with('#')) {
    const bool hex = name.starts_with("#x") || name.starts_with("#X");
    name.remove_prefix(hex ? 2 : 1);
    boost::locale::utf::code_point point = 0;
    const char* const end = std::to_address(name.end());
    const bool whole = std::from_chars(std::to_address(name.begin()), end, point, hex ? 16 : 10).ptr == end;
    return whole && boost::locale::utf::is_valid_codepoint(point) ? point : 0;
  }
  for (const auto& [entity, c] : {std::pair<std::string_view, unsigned char>{"quot", '"'},
                                  {"amp", '&'},
                                  {"lt", '<'},
                                  {"gt", '>'},
                                  {"apos", '\''}}) {
    if (name == entity) return c;
  }
  std::string_view letters =  // Those of ISO 8859-1, from 192 on.
      "Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml "
      "ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig "
      "agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml "
      "eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml";
  for (boost::locale::utf::code_point point = 192; !letters.empty(); ++point) {
    if (take_word(letters) == name) return point;
  }
  return 0;
}

inline std::string without_entities(std::string_view text) {
  std::string plain;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const std::size_t length = text[k] == '&' ? text.substr(k + 1, 10).find(';') : npos;
    if (const auto point = length == npos ? 0 : entity_character(text.substr(k + 1, length)); point != 0) {
      boost::locale::utf::utf_traits<char>::encode(point, std::back_inserter(plain));
      k += length + 1;
    } else {
      plain += text[k];
    }
  }
  return plain;
}

/// Reads the first `graph` list.
class gml_reader {
 public:
  gml_reader(const source_text& source, graph_builder& builder)
      : source_(&source), builder_(&builder), nodes_(source, builder), rest_(source.text) {}

  void read() {
    bool found = false;
    read_list(0, [&](std::string_view key, std::string_view value) {
      if (key != "graph" || value != "[") return false;
      if (std::exchange(found, true)) {
        builder_->note("another graph is skipped, from line ", line_);
        return false;
      }
      read_graph();
      return true;
    });
    if (!found) source_->fail(0, "the file has no 'graph [ ... ]'");
  }

 private:
  /// A bracket, a word, or a string with its quotes; empty at the end of the text.
  std::string_view next_token() {
    while (!rest_.empty() && (is_control(rest_.front()) || rest_.front() == ' ' || rest_.front() == '#')) {
      line_ += rest_.front() == '\n' ? 1 : 0;
      rest_.remove_prefix(rest_.front() == '#' ? std::min(rest_.find('\n'), rest_.size()) : 1);
    }
    std::size_t size = 1;
    if (rest_.starts_with('"')) {
      size = rest_.find('"', 1) + 1;
      if (size == 0) source_->fail(line_, "a quote is never closed");
      line_ += static_cast<std::size_t>(std::ranges::count(rest_.substr(0, size), '\n'));
    } else if (!rest_.starts_with('[') && !rest_.starts_with(']')) {
      while (size < rest_.size() && !is_control(rest_[size]) && std::string_view(" []\"").find(rest_[size]) == npos) {
        ++size;
      }
    }
    const std::string_view token = rest_.substr(0, size);
    rest_.remove_prefix(token.size());
    return token;
  }

  /// Calls `visit(key, value)` up to the end of a list. Where the value is "[", it says whether it read that list.
  template <std::predicate<std::string_view, std::string_view> Visit>
  void read_list(std::size_t depth, Visit visit) {
    for (std::size_t skipped = 0;;) {
      const std::string_view key = next_token();
      if (key.empty() && depth + skipped > 0) source_->fail(line_, "the file ends inside a list");
      if (key.empty() || (key == "]" && skipped == 0 && depth > 0)) return;
      if (key == "]" && skipped > 0) {
        --skipped;
        continue;
      }
      if (key.find_first_of("[]\"0123456789") == 0) source_->fail(line_, "expected a key, but found ", excerpt(key));
      const std::string_view value = next_token();
      if (value.empty() || value == "]") source_->fail(line_, "the key ", excerpt(key), " has no value");
      const bool consumed = skipped == 0 && visit(key, value);
      if (value == "[" && !consumed && depth + ++skipped > builder_->options().limits.nesting) {
        source_->fail(line_, "lists are nested past the limit of ", builder_->options().limits.nesting);
      }
    }
  }

  static std::string text_of(std::string_view value) {
    return value.starts_with('"') ? without_entities(value.substr(1, value.size() - 2)) : std::string(value);
  }

  void read_graph() {
    bool directed = false;
    read_list(1, [&](std::string_view key, std::string_view value) {
      if (key == "directed") directed = text_of(value) != "0";
      if (value != "[" || (key != "node" && key != "edge")) return false;
      key == "node" ? read_node() : read_edge();
      return true;
    });
    nodes_.require_complete();
    builder_->facts.directed = directed;
    for (const auto& [ends, weight, line, layer] : edges_) {
      builder_->add_edge(ends.u, ends.v, direction_if(directed), weight, line, layer);
    }
  }

  void read_node() {
    const std::size_t line = line_;
    std::string id;
    std::string label;
    read_list(2, [&](std::string_view key, std::string_view value) {
      if (key == "id") id = text_of(value);
      if (value != "[" && (key == "label" || (key == "name" && label.empty()))) label = text_of(value);
      return false;
    });
    if (id.empty() && label.empty()) source_->fail(line, "a node has no id");
    builder_->set_label(nodes_.declare(id.empty() ? label : id, line), label, line);
  }

  void read_edge() {
    const std::size_t line = line_;
    edge ends{unmatched, unmatched};
    std::string weight;
    std::string layer;
    int layer_rank = 0;
    read_list(2, [&](std::string_view key, std::string_view value) {
      if (key == "source") ends.u = nodes_.mention(text_of(value), line_);
      if (key == "target") ends.v = nodes_.mention(text_of(value), line_);
      if (key == "weight" || (key == "value" && weight.empty())) weight = text_of(value);
      if (const int rank = value == "[" ? 0 : layer_heading_rank(key); rank > layer_rank) {
        layer = text_of(value);
        layer_rank = rank;
      }
      return false;
    });
    if (ends.u == unmatched || ends.v == unmatched) source_->fail(line, "an edge lacks its source or its target");
    edges_.emplace_back(ends, builder_->weight_of(weight, line), line,
                        builder_->layer_of(layer_named_by(layer, layer_rank), line));
  }

  const source_text* source_;
  graph_builder* builder_;
  declarations nodes_;
  std::string_view rest_;
  std::size_t line_ = 1;
  /// Ends, weight, line and layer. They wait, since `directed` may come after them.
  std::vector<std::tuple<edge, std::optional<double>, std::size_t, std::uint32_t>> edges_;
};

}  // namespace swanmatch::io::detail
