#pragma once
/// \file
/// What the readers of all formats share: names and edges in, a graph_listing out.

#include <algorithm>
#include <swanmatch/io/detail/graph_listing.hpp>
#include <swanmatch/io/detail/name_pool.hpp>
#include <swanmatch/io/detail/numbers.hpp>
#include <vector>

namespace swanmatch::io::detail {

/// What a file says of one edge's direction.
enum class direction : std::uint8_t { unstated, directed, undirected };

constexpr direction direction_if(bool directed) { return directed ? direction::directed : direction::undirected; }

/// Collects a graph as a file lists it.
class graph_builder {
 public:
  graph_builder(const source_text& source, const read_options& options) : source_(&source), options_(&options) {}

  file_facts facts;

  [[nodiscard]] const read_options& options() const { return *options_; }
  [[nodiscard]] const name_pool& ids() const { return ids_; }
  [[nodiscard]] const std::vector<arc>& arcs() const { return arcs_; }

  template <printable... Parts>
  void note(const Parts&... parts) {
    facts.notes.push_back(concat(parts...));
  }

  /// The vertex with this id, which is made if it is new.
  vertex vertex_of(std::string_view id, std::size_t line) {
    const std::size_t before = ids_.size();
    const vertex v = ids_.insert(id);
    if (v == before) require_name(id, line);
    return v;
  }

  /// Makes the vertices with the ids 1, ..., `count`, which a header declares.
  void declare_numbered(std::size_t count, std::size_t line) {
    const std::size_t limit =
        std::min<std::size_t>(source_->text.size() + options_->limits.unlisted_vertices, unmatched - 1);
    if (count > limit) {
      source_->fail(line, count, " vertices are past the limit of ", limit, " for a file of this size");
    }
    for (std::size_t id = 1; id <= count; ++id) ids_.insert(std::to_string(id));
  }

  /// Labels are the names, provided that they tell all vertices apart.
  void set_label(vertex v, std::string_view label, std::size_t line) {
    if (label.empty() || options_->names_from_ids) return;
    require_name(label, line);
    labels_.resize(std::max<std::size_t>(labels_.size(), v + std::size_t{1}));
    labels_[v] = label;
  }

  /// The number of the layer with this name. Layer 0 is that of the edges that name none.
  std::uint32_t layer_of(std::string_view name, std::size_t line) {
    if (name.empty()) return 0;
    if (layers_.size() == 0) layers_.insert(unnamed_layer);
    const std::size_t before = layers_.size();
    const std::uint32_t layer = layers_.insert(name);
    if (layer == before && options_->keep.layered) require_name(name, line);
    if (layer == before && !is_utf8(name)) {
      layer_fault_ = concat("on line ", line, ", a name is not UTF-8 text: give --encoding");
    }
    return layer;
  }

  /// Without a `weight`, an edge weighs 1.
  void add_edge(vertex from, vertex to, direction way, std::optional<double> weight, std::size_t line,
                std::uint32_t layer = 0) {
    if (weight && std::abs(*weight) > graph_listing::largest_weight) {
      weight = unusable_weight(line, [&] {
        return concat("the weight ", *weight, " is past the limit of ", graph_listing::largest_weight);
      });
    }
    if (way == direction::undirected) {
      undirected_.resize(arcs_.size());
      undirected_.push_back(true);
    }
    arcs_.push_back({from, to, static_cast<float>(weight.value_or(1)), layer});
    if (way != direction::unstated) facts.directed = facts.directed.value_or(false) || way == direction::directed;
    weights_ += weight ? 1 : 0;
    vanished_ += arcs_.back().weight == 0 && weight != 0.0 ? 1 : 0;
    facts.loops += from == to ? 1 : 0;
  }

  /// An error if weights were asked for. Otherwise the graph is read without any, and `why()` goes into a note.
  template <std::invocable Why>
  std::nullopt_t unusable_weight(std::size_t line, Why why) {
    if (options_->keep.weighted) source_->fail(line, why());
    if (weight_fault_.empty()) weight_fault_ = concat("on line ", line, ", ", why());
    return std::nullopt;
  }

  /// Whether a cell leaves its edge without a weight. A mark such as NA does, unless weights were asked for.
  [[nodiscard]] bool is_gap(std::string_view cell) const {
    return cell.empty() || (!options_->keep.weighted && is_missing(cell));
  }

  /// The weight that `word` gives.
  [[nodiscard]] std::optional<double> weight_of(std::string_view word, std::size_t line) {
    if (const auto weight = to_number<double>(word); weight || is_gap(word)) return weight;
    return unusable_weight(line, [&] { return concat("the weight ", excerpt(word), " is not a number"); });
  }

  /// Says that the weights, which are all 1, only mark the edges.
  void forget_weights() { weights_ = 0; }

  /// Says that the edges are the entries of a matrix, which declares no directions if it is symmetric or triangular.
  void mark_as_matrix() { matrix_ = true; }

  [[nodiscard]] graph_listing finish() && {
    finish_weights();
    graph_listing listing{.source = source_->name, .names = chosen_names(), .undirected = std::move(undirected_)};
    listing.directed = has_directions();
    if (!layer_fault_.empty()) {
      note("the layers are ignored: ", layer_fault_);
      for (arc& e : arcs_) e.layer = 0;
      layers_ = {};
    }
    listing.list = {.arcs = std::move(arcs_), .layer_names = std::move(layers_).release()};
    listing.facts = std::move(facts);
    return listing;
  }

 private:
  void require_name(std::string_view name, std::size_t line) {
    if (name.size() > options_->limits.name_bytes) {
      source_->fail(line, "the name ", excerpt(name), " is longer than the limit of ", options_->limits.name_bytes,
                    " bytes");
    }
    if (name.empty()) source_->fail(line, "a vertex has an empty name");
    if (!is_utf8(name)) {
      source_->fail(
          line,
          "a name is not UTF-8 text: save the file as UTF-8, or give its encoding, such as --encoding WINDOWS-1252");
    }
    if (name.find('\n') != npos && !std::exchange(noted_line_break_, true)) {
      note("the name ", excerpt(name), " on line ", line, " holds a line break");
    }
  }

  void finish_weights() {
    facts.weighted = weights_ > 0 && weight_fault_.empty();
    if (!weight_fault_.empty()) {
      if (!options_->ignore.weighted) note("the weights are ignored: ", weight_fault_);
      for (arc& e : arcs_) e.weight = 1;
    } else if (weights_ > 0 && weights_ < arcs_.size() && !options_->ignore.weighted) {
      note(counted(arcs_.size() - weights_, "edge"), " without a weight got weight 1");
    }
    if (vanished_ > 0 && facts.weighted && !options_->ignore.weighted) {
      note(counted(vanished_, "weight"), " too small for single precision became 0: scale them, or take logarithms");
    }
  }

  bool has_directions() {
    if (facts.directed != true || !matrix_) return facts.directed == true;
    const swanmatch::detail::arc_survey survey(arcs_);
    if (survey.symmetric()) return false;
    if (survey.triangular() && !options_->keep.directed && !options_->ignore.directed) {
      note("the matrix is triangular, so it is taken to list each edge once (--directed reads arcs)");
    }
    return !survey.triangular();
  }

  std::vector<std::string> chosen_names() {
    std::vector<std::string> ids = std::move(ids_).release();
    if (labels_.empty()) return ids;
    labels_.resize(ids.size());
    name_pool names;
    for (vertex v = 0; v < ids.size(); ++v) {
      const std::string& name = labels_[v].empty() ? ids[v] : labels_[v];
      if (names.insert(name) != v) {
        note("the vertices are named by their ids, because two have the label ", excerpt(name));
        return ids;
      }
    }
    return std::move(names).release();
  }

  const source_text* source_;
  const read_options* options_;
  name_pool ids_;
  std::vector<std::string> labels_;
  std::vector<arc> arcs_;
  std::vector<bool> undirected_;
  name_pool layers_;
  std::string weight_fault_;  ///< Why the weights cannot be used, if they cannot.
  std::string layer_fault_;
  std::size_t weights_ = 0;
  std::size_t vanished_ = 0;
  bool matrix_ = false;
  bool noted_line_break_ = false;
};

}  // namespace swanmatch::io::detail
