#pragma once
/// \file
/// GraphML, parsed by Expat. Boost.Graph's reader does not give out the ids of nodes, which are their names.

#include <expat.h>

#include <array>
#include <exception>
#include <memory>
#include <swanmatch/io/detail/column_names.hpp>
#include <swanmatch/io/detail/declarations.hpp>
#include <swanmatch/io/detail/graph_builder.hpp>

namespace swanmatch::io::detail {

/// Reads the first graph, with the graphs nested in it flattened.
class graphml_reader {
 public:
  graphml_reader(const source_text& source, graph_builder& builder)
      : source_(&source), builder_(&builder), nodes_(source, builder) {}

  void read() {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** list) {
          guarded(self, [&](graphml_reader& r) { r.start(name, list); });
        },
        [](void* self, const char*) { guarded(self, [](graphml_reader& r) { r.end(); }); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      guarded(self, [&](graphml_reader& r) { r.characters({text, static_cast<std::size_t>(size)}); });
    });
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, const char*, int, const char*, int, const char*, const char*,
                                               const char*, const char*) {
      guarded(self, [](graphml_reader& r) { r.fail("declarations of XML entities are refused"); });
    });
    std::string_view rest = source_->text;
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n"), rest.size()));
    skipped_lines_ =
        static_cast<std::size_t>(std::count(source_->text.begin(), source_->text.end() - std::ssize(rest), '\n'));
    do {
      const std::string_view piece = rest.substr(0, std::size_t{1} << 26U);
      rest.remove_prefix(piece.size());
      if (XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), rest.empty() ? 1 : 0) ==
          XML_STATUS_OK) {
        continue;
      }
      if (error_) std::rethrow_exception(error_);
      fail("the XML is not sound: ", XML_ErrorString(XML_GetErrorCode(parser_.get())));
    } while (!rest.empty());
    if (graphs_ == 0) source_->fail(0, "the file has no <graph>");
    if (graphs_ > 1) builder_->note("only the first of ", graphs_, " graphs is read");
    nodes_.require_complete();
    apply_labels();
  }

 private:
  enum class element : std::uint8_t { other, root, key, graph, node, edge, label, value };

  static constexpr std::size_t longest_default = 400;  // Every edge copies it.

  /// The data of an edge that is wanted.
  enum field : std::uint8_t { weight_field, layer_field };

  /// An element that is open.
  struct frame {
    element kind = element::other;
    direction way = direction::unstated;  ///< Of an edge, or by default of those in a graph.
    edge ends{};                          ///< A node is the first.
    field holds = weight_field;           ///< Of a key or a value.
    std::string text{};                   ///< Its characters.
    std::array<std::string, 2> values{};  ///< Of an edge, by field.
  };

  /// A `<key>` whose data is wanted.
  struct chosen_key {
    int rank = 0;
    std::string id{};
    std::string name{};
  };

  /// No exception may pass through Expat's C.
  template <std::invocable<graphml_reader&> Step>
  static void guarded(void* self, Step step) {
    auto& reader = *static_cast<graphml_reader*>(self);
    try {
      if (!reader.error_) step(reader);
    } catch (...) {
      reader.error_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

  [[nodiscard]] std::size_t line() const { return XML_GetCurrentLineNumber(parser_.get()) + skipped_lines_; }

  template <printable... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    source_->fail(line(), parts...);
  }

  static std::string_view attribute(const char** list, std::string_view name) {
    for (; *list != nullptr; list += 2) {
      if (name == *list) return list[1];
    }
    return {};
  }

  [[nodiscard]] std::string_view required(const char** list, std::string_view name) const {
    const std::string_view value = attribute(list, name);
    if (value.empty()) fail("the attribute '", name, "' is missing");
    return value;
  }

  void start(std::string_view name, const char** list) {
    if (open_.size() >= builder_->options().limits.nesting) {
      fail("elements are nested past the limit of ", builder_->options().limits.nesting);
    }
    name.remove_prefix(name.find(':') + 1);
    if (open_.empty() && name != "graphml") fail("this is XML, but not GraphML: it starts with ", excerpt(name));
    open_.push_back(open_.empty() ? frame{.kind = element::root} : child(open_.back(), name, list));
  }

  frame child(const frame& parent, std::string_view name, const char** list) {
    const bool in_item = parent.kind == element::node || parent.kind == element::edge;
    if (parent.kind == element::root && name == "key") return declare_key(list);
    if (parent.kind == element::key && name == "default") return {.kind = element::value, .holds = parent.holds};
    if (name == "graph" && (in_item || (parent.kind == element::root && graphs_++ == 0))) {
      const std::string_view way = attribute(list, "edgedefault");
      if (!in_item && !way.empty()) builder_->facts.directed = way == "directed";
      return {.kind = element::graph, .way = way.empty() ? direction::unstated : direction_if(way != "undirected")};
    }
    if (name == "data" && in_item) {
      const std::string_view key = attribute(list, "key");
      if (parent.kind == element::node) return {.kind = key == label_key_.id ? element::label : element::other};
      for (const field wanted : {weight_field, layer_field}) {
        if (!key.empty() && key == edge_keys_.at(wanted).id) return {.kind = element::value, .holds = wanted};
      }
    }
    return parent.kind == element::graph ? member(parent, name, list) : frame{};
  }

  frame member(const frame& graph, std::string_view name, const char** list) {
    if (name == "hyperedge") fail("hyperedges cannot be matched");
    if (name == "node") return {.kind = element::node, .ends = {nodes_.declare(required(list, "id"), line()), 0}};
    if (name != "edge") return {};
    const std::string_view way = attribute(list, "directed");
    return {
        .kind = element::edge,
        .way = way.empty() ? graph.way : direction_if(way == "true" || way == "1"),
        .ends = {nodes_.mention(required(list, "source"), line()), nodes_.mention(required(list, "target"), line())},
        .values = defaults_};
  }

  frame declare_key(const char** list) {
    const std::string id(required(list, "id"));
    const std::string name = lowered(attribute(list, "attr.name").empty() ? id : attribute(list, "attr.name"));
    const std::string_view domain = attribute(list, "for");
    const int label_rank = name == "name" ? 2 : static_cast<int>(name == "label");
    if (is_one_of(domain, {"node", "all", ""}) && label_rank > label_key_.rank) label_key_ = {label_rank, id, name};
    if (!is_one_of(domain, {"edge", "all", ""})) return {};
    const field holds = layer_heading_rank(name) > 0 ? layer_field : weight_field;
    const int rank = holds == layer_field ? layer_heading_rank(name) : value_heading_rank(name);
    if (rank <= edge_keys_.at(holds).rank) return {};
    edge_keys_.at(holds) = {rank, id, name};
    defaults_.at(holds).clear();
    return {.kind = element::key, .holds = holds};
  }

  void characters(std::string_view text) {
    const element kind = open_.back().kind;
    if (kind == element::label || kind == element::value) open_.back().text += text;
  }

  void end() {
    frame closed = std::move(open_.back());
    open_.pop_back();
    if (closed.kind == element::value) {
      if (closed.holds == weight_field) {
        std::ranges::replace(closed.text, '\n', ' ');
        closed.text = std::string(trim(closed.text));
      }
      const bool is_default = open_.back().kind == element::key;
      if (is_default) closed.text.resize(std::min(closed.text.size(), longest_default));
      (is_default ? defaults_ : open_.back().values).at(closed.holds) = std::move(closed.text);
    } else if (closed.kind == element::label) {
      labels_.emplace_back(open_.back().ends.u, std::move(closed.text), line());
    } else if (closed.kind == element::edge) {
      const std::string_view layer = layer_named_by(closed.values[layer_field], edge_keys_[layer_field].rank);
      builder_->add_edge(closed.ends.u, closed.ends.v, closed.way,
                         builder_->weight_of(closed.values[weight_field], line()), line(),
                         builder_->layer_of(layer, line()));
    }
  }

  /// igraph, Gephi and Cytoscape make ids up, such as n7 or 7, and keep the names in the data.
  void apply_labels() {
    const name_pool& ids = builder_->ids();
    if (labels_.empty() || labels_.size() < ids.size() || builder_->options().names_from_ids) return;
    for (vertex v = 0; v < ids.size(); ++v) {
      if (!is_numeral(std::string_view(ids[v]).substr(ids[v].starts_with('n') ? 1 : 0))) return;
    }
    for (const auto& [v, label, at] : labels_) builder_->set_label(v, label, at);
    builder_->note("the ids are serial numbers, so names are sought in the attribute '", label_key_.name, "'");
  }

  const source_text* source_;
  graph_builder* builder_;
  declarations nodes_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{
      XML_ParserCreate(source_->converted ? "UTF-8" : nullptr), XML_ParserFree};
  std::exception_ptr error_;
  std::vector<frame> open_;
  chosen_key label_key_;
  std::array<chosen_key, 2> edge_keys_;  ///< By field.
  std::array<std::string, 2> defaults_;
  std::vector<std::tuple<vertex, std::string, std::size_t>> labels_;
  std::size_t graphs_ = 0;
  std::size_t skipped_lines_ = 0;
};

}  // namespace swanmatch::io::detail
