#pragma once
/// \file
/// Pajek's .net format, and the first network of a .paj project.

#include <map>
#include <swanmatch/io/detail/graph_builder.hpp>

namespace swanmatch::io::detail {

/// Reads *Vertices, and then any number of *Arcs, *Edges, *Arcslist, *Edgeslist and *Matrix.
class pajek_reader {
 public:
  pajek_reader(const source_text& source, graph_builder& builder) : lines_(source, "%#"), builder_(&builder) {}

  void read() {
    for (auto rest = lines_.next(); !rest.empty(); rest = lines_.next()) {
      if (rest.starts_with('*')) {
        if (!start_section(rest)) break;
      } else if (section_ == "*vertices") {
        read_vertex(rest);
      } else if (section_ == "*arcs" || section_ == "*edges") {
        read_edge(rest);
      } else if (section_ == "*arcslist" || section_ == "*edgeslist") {
        read_list(rest);
      } else if (section_ == "*matrix") {
        read_entries(rest);
      } else {
        lines_.fail("expected *Vertices, but found ", excerpt(rest));
      }
    }
    end_matrix();
    if (!declared_) lines_.fail("the file has no *Vertices");
  }

 private:
  /// Says whether the section still belongs to the first network.
  bool start_section(std::string_view rest) {
    end_matrix();
    section_ = lowered(take_word(rest));
    if (is_one_of(section_, {"*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix"})) {
      if (!declared_) lines_.fail(section_, " comes before *Vertices");
      entries_ = 0;
      layer_ = read_relation(rest);
      if (section_ == "*matrix" && layer_ == 0) builder_->mark_as_matrix();
    } else if (declared_ &&
               is_one_of(section_, {"*network", "*partition", "*vector", "*permutation", "*cluster", "*hierarchy"})) {
      builder_->note("all that follows the first network is skipped, from line ", lines_.line());
      return false;
    } else if (section_ == "*vertices" && !declared_) {
      declared_ = true;
      size_ = lines_.take<std::size_t>(rest, "the number of vertices");
      first_mode_ = to_number<std::size_t>(take_word(rest)).value_or(0);
      if (first_mode_ > size_) lines_.fail("the first mode has more vertices than the network");
      builder_->declare_numbered(size_, lines_.line());
    } else if (section_ != "*network") {
      lines_.fail("did not expect the section ", excerpt(section_));
    }
    return true;
  }

  /// A section may hold one relation, as in `*Arcs :2 "likes"`. It is a layer, named by its label or else its number.
  std::uint32_t read_relation(std::string_view rest) {
    const std::string_view word = take_word(rest);
    if (!word.starts_with(':')) return 0;
    std::string_view label = trim(rest);
    if (label.starts_with('"')) label = label.substr(1, label.find('"', 1) - 1);
    if (!label.empty()) relations_[word.substr(1)] = label;
    return layer_of(word.substr(1));
  }

  std::uint32_t layer_of(std::string_view relation) {
    return builder_->layer_of(relations_.try_emplace(relation, relation).first->second, lines_.line());
  }

  void read_vertex(std::string_view rest) {
    const vertex v = lines_.take_vertex(rest, size_);
    rest = trim(rest);
    if (!rest.starts_with('"')) {
      builder_->set_label(v, take_word(rest), lines_.line());
      return;
    }
    std::size_t close = rest.find('"', 1);
    while (close != npos && close + 1 < rest.size() && !is_blank(rest[close + 1])) close = rest.find('"', close + 1);
    if (close == npos) lines_.fail("a quote is never closed in ", excerpt(rest));
    builder_->set_label(v, rest.substr(1, close - 1), lines_.line());
  }

  void read_edge(std::string_view rest) {
    const std::string_view relation = first_word(rest).ends_with(':') ? take_word(rest) : "";
    const std::uint32_t layer = relation.empty() ? layer_ : layer_of(relation.substr(0, relation.size() - 1));
    const edge ends{lines_.take_vertex(rest, size_), lines_.take_vertex(rest, size_)};
    const std::string_view word = take_word(rest);
    const bool value = word.find_first_of("0123456789+-.") == 0;  // Not an attribute, such as `c Blue`.
    builder_->add_edge(ends.u, ends.v, direction_if(section_ == "*arcs"),
                       builder_->weight_of(value ? word : "", lines_.line()), lines_.line(), layer);
  }

  static std::string_view first_word(std::string_view rest) { return take_word(rest); }

  void read_list(std::string_view rest) {
    const vertex from = lines_.take_vertex(rest, size_);
    while (!(rest = trim(rest)).empty()) {
      if (rest.starts_with('-')) rest.remove_prefix(1);  // A dotted line.
      builder_->add_edge(from, lines_.take_vertex(rest, size_), direction_if(section_ == "*arcslist"), std::nullopt,
                         lines_.line(), layer_);
    }
  }

  /// In a network of two modes, the rows are the first mode and the columns the second.
  [[nodiscard]] std::size_t matrix_entries() const {
    return (first_mode_ > 0 ? first_mode_ : size_) * (size_ - first_mode_);
  }

  void read_entries(std::string_view rest) {
    for (; !trim(rest).empty(); ++entries_) {
      if (entries_ == matrix_entries()) lines_.fail("the matrix has more than ", entries_, " entries");
      const auto value = lines_.take<double>(rest, "an entry of the matrix");
      const auto row = static_cast<vertex>(entries_ / (size_ - first_mode_));
      const auto column = static_cast<vertex>(first_mode_ + entries_ % (size_ - first_mode_));
      if (value != 0) builder_->add_edge(row, column, direction_if(first_mode_ == 0), value, lines_.line(), layer_);
    }
  }

  void end_matrix() const {
    if (section_ == "*matrix" && entries_ < matrix_entries()) {
      lines_.fail("the matrix ends after ", entries_, " of ", matrix_entries(), " entries");
    }
  }

  line_reader lines_;
  graph_builder* builder_;
  std::string section_;
  std::map<std::string_view, std::string_view> relations_;  ///< Their labels, by number.
  std::uint32_t layer_ = 0;                                 ///< Of the section.
  bool declared_ = false;
  std::size_t size_ = 0;
  std::size_t first_mode_ = 0;
  std::size_t entries_ = 0;
};

}  // namespace swanmatch::io::detail
