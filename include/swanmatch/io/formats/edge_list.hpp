#pragma once
/// \file
/// Edge lists: plain, CSV and TSV, and as SNAP, KONECT, NetworkX and Gephi write them.

#include <array>
#include <swanmatch/io/detail/graph_builder.hpp>
#include <swanmatch/io/detail/table.hpp>

namespace swanmatch::io::detail {

/// The value of `key` in NetworkX's `{'weight': 2.5, ...}`, or nothing.
inline std::string_view attribute_value(std::string_view cell, std::string_view key) {
  const auto find = [&](char quote) { return cell.find(quote + std::string(key) + quote + ':'); };
  const std::size_t at = std::min(find('\''), find('"'));
  if (at == npos) return {};
  cell = trim(cell.substr(at + key.size() + std::string_view("'':").size()));
  if (cell.starts_with('\'') || cell.starts_with('"')) return cell.substr(1, cell.find(cell.front(), 1) - 1);
  cell = trim(cell.substr(0, cell.find_first_of(",}")));
  if (cell.starts_with("np.") && cell.ends_with(')')) {  // NumPy 2 prints np.float64(2.5).
    cell.remove_suffix(1);
    cell.remove_prefix(cell.find('(') + 1);
  }
  return cell;
}

/// What the comments at the top of an edge list declare.
struct edge_list_banner {
  direction way = direction::unstated;
  bool two_sides = false;    ///< KONECT's `bip`, where each side has its own numbers.
  std::size_t vertices = 0;  ///< KONECT's count.

  explicit edge_list_banner(const source_text& source) {
    line_reader lines(source);
    bool konect = false;
    for (auto text = lines.next(); text.starts_with('#') || text.starts_with('%'); text = lines.next()) {
      const bool percent = text.starts_with('%');
      text.remove_prefix(1);
      const std::string word = heading_of(take_word(text));
      if (konect && lines.line() == 2 && is_numeral(word)) {
        vertices = to_number<std::size_t>(take_word(text)).value_or(0);
      }
      if (percent && lines.line() == 1 && is_one_of(word, {"sym", "asym", "bip"})) {
        konect = true;
        two_sides = word == "bip";
        way = direction_if(word == "asym");
      } else if (way == direction::unstated && is_one_of(word, {"directed", "undirected"})) {
        way = direction_if(word == "directed");
      }
    }
  }
};

/// Reads the rows of a table as edges.
class edge_list_reader {
 public:
  edge_list_reader(table& rows, graph_builder& builder)
      : rows_(&rows), builder_(&builder), banner_(rows.source()), reals_(rows.source(), builder.options()) {}

  void read() {
    reals_ = rows_->value_reader();
    const auto& headings = rows_->headings();
    for (std::size_t k = 0; k < headings.size(); ++k) {
      const int rank = k == rows_->first || k == rows_->second ? 0 : layer_heading_rank(headings[k]);
      if (rank == 1) type_column_ = k;
      if (rank > layer_rank_) layer_column_ = k;
      layer_rank_ = std::max(layer_rank_, rank);
    }
    builder_->facts.notes = rows_->notes;
    rows_->for_each_row([&](const table_row& row) { add_row(row); }, [&](const table_row& row) { add_comment(row); });
    flush();
    if (banner_.two_sides) builder_->note("the two sides are numbered separately, so their names start with L and R");
    if (comments_ > 0) builder_->note("skipped ", counted(comments_, "comment line"));
    note_columns();
    note_respelt_number();
    note_missing_value();
    if (headings.empty() && !builder_->options().header && !builder_->arcs().empty()) doubt_first_edge();
    const auto in_range = [&](vertex v) {
      const std::string& id = builder_->ids()[v];
      return !id.starts_with('0') && to_number<std::size_t>(id).value_or(npos) <= banner_.vertices;
    };
    vertex v = 0;
    while (v < builder_->ids().size() && in_range(v)) ++v;
    if (v == builder_->ids().size() && !banner_.two_sides) builder_->declare_numbered(banner_.vertices, 2);
  }

 private:
  /// An edge whose names are still on their way to the cache.
  struct pending_edge {
    std::string_view from;
    std::string_view to;
    direction way = direction::unstated;
    std::optional<double> weight;
    std::size_t line = 0;
    std::uint32_t layer = 0;
  };

  void add_row(const table_row& row) {
    pending_edge e{row[rows_->first], row[rows_->second], direction_of(row), weight_of(row), row.line, layer_of(row)};
    if (row.line % 65536 == 0 && builder_->options().on_progress) {
      const std::string& text = rows_->source().text;
      builder_->options().on_progress(
          {"reading", static_cast<double>(row.text.data() - text.data()) / static_cast<double>(text.size())});
    }
    if (first_line_ == 0) {
      first_line_ = row.line;
      first_text_ = row.text;
    }
    if (banner_.two_sides) {
      const std::string left = concat("L", e.from);
      const std::string right = concat("R", e.to);
      add({left, right, e.way, e.weight, e.line, e.layer});
      return;
    }
    builder_->ids().prefetch(e.from);
    builder_->ids().prefetch(e.to);
    pending_[pending_count_++] = e;
    if (pending_count_ == pending_.size() || !row.unescaped.empty()) flush();
  }

  void add(const pending_edge& e) {
    const vertex from = builder_->vertex_of(e.from, e.line);
    builder_->add_edge(from, builder_->vertex_of(e.to, e.line), e.way, e.weight, e.line, e.layer);
  }

  void flush() {
    for (const pending_edge& e : std::span(pending_).first(std::exchange(pending_count_, 0))) add(e);
  }

  void add_comment(const table_row& row) {
    if (!row.text.starts_with(vertex_directive)) {
      ++comments_;
    } else if (row[0] == vertex_directive && row.cells.size() == 2) {
      builder_->vertex_of(row[1], row.line);
    } else {
      std::string_view name = trim(row.text.substr(vertex_directive.size()));
      if (name.starts_with(',')) name.remove_prefix(1);
      builder_->vertex_of(name, row.line);
    }
  }

  [[nodiscard]] direction direction_of(const table_row& row) const {
    const std::string_view type = row[type_column_];
    return is_direction_word(type) ? direction_if(lowered(type) == "directed") : banner_.way;
  }

  /// NetworkX's dictionary, which stands where the weight would, or nothing.
  [[nodiscard]] std::string_view attributes_of(const table_row& row) const {
    const std::size_t column = rows_->value.value_or(rows_->second + 1);
    return column != layer_column_ && row[column].starts_with('{') ? row[column] : std::string_view();
  }

  [[nodiscard]] std::optional<double> weight_of(const table_row& row) const {
    const std::string_view cell = row[rows_->value.value_or(rows_->second + 1)];
    if (cell.empty()) return std::nullopt;
    if (!attributes_of(row).empty()) return builder_->weight_of(attribute_value(cell, "weight"), row.line);
    if (!rows_->value && rows_->headings().size() > rows_->second + 1) return std::nullopt;
    if (const auto weight = reals_.value_of(cell); weight || builder_->is_gap(cell)) return weight;
    return builder_->unusable_weight(row.line, [&] { return reals_.complaint(cell); });
  }

  std::uint32_t layer_of(const table_row& row) {
    if (row.cells.size() <= 2) return 0;
    if (const std::string_view attributes = attributes_of(row); !attributes.empty()) {
      const std::string_view layer = attribute_value(attributes, "layer");
      return builder_->layer_of(layer.empty() ? layer_named_by(attribute_value(attributes, "type"), 1) : layer,
                                row.line);
    }
    const std::string_view name = layer_named_by(row[layer_column_], layer_rank_);
    column_has_layers_ = column_has_layers_ || !name.empty();
    return builder_->layer_of(name, row.line);
  }

  void note_columns() {
    const auto& headings = rows_->headings();
    const auto label = [&](std::size_t k) {
      return k < headings.size() && !headings[k].empty() ? excerpt(headings[k]) : std::to_string(k + 1);
    };
    if (!headings.empty()) {
      builder_->note("edges run from column ", label(rows_->first), " to column ", label(rows_->second));
    }
    if (rows_->value) builder_->note("column ", label(*rows_->value), " holds the weights");
    if (column_has_layers_) builder_->note("column ", label(layer_column_), " holds the layers");
    std::string ignored;
    for (std::size_t k = 0; k < std::min<std::size_t>(std::max(rows_->width(), headings.size()), 30); ++k) {
      const auto has_text = [&](const table_row& row) { return !row[k].empty() && !row[k].starts_with('{'); };
      const bool used = k == rows_->first || k == rows_->second || k == rows_->value ||
                        (k == type_column_ && builder_->facts.directed) || (k == layer_column_ && column_has_layers_);
      if (!used && std::ranges::any_of(rows_->body(), has_text)) ignored += (ignored.empty() ? "" : ", ") + label(k);
    }
    if (!ignored.empty()) builder_->note("columns that are ignored: ", ignored);
  }

  /// Spreadsheets and pandas turn 7 into 7.0 or 7E+00, which is another name.
  void note_respelt_number() {
    const name_pool& ids = builder_->ids();
    for (vertex v = 0; v < ids.size(); ++v) {
      const double value =
          ids[v].ends_with(".0") || ids[v].find("E+") != npos ? to_number<double>(ids[v]).value_or(-1) : -1;
      if (value < 0 || value > 1e18 || !ids.find(std::to_string(std::llround(value)))) continue;
      builder_->note("names are text, so ", excerpt(ids[v]), " and '", std::llround(value), "' are two vertices");
      return;
    }
  }

  /// What R, pandas and databases write for a gap would become one vertex, with the edges of all the gaps.
  void note_missing_value() {
    for (const std::string_view mark : {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"}) {
      if (!builder_->ids().find(mark)) continue;
      builder_->note(excerpt(mark), " is taken for the name of a vertex; if it marks a missing value, remove its rows");
    }
  }

  /// A header in unknown words looks like an edge apart from all others, and a line of counts like an edge
  /// that happens to give them.
  void doubt_first_edge() {
    const auto& arcs = builder_->arcs();
    const name_pool& ids = builder_->ids();
    const std::string& x = ids[arcs.front().from];
    const std::string& y = ids[arcs.front().to];
    const std::size_t claimed = to_number<std::size_t>(x).value_or(0);
    if (arcs.size() > 20 && to_number<std::size_t>(y) == arcs.size() - 1 && claimed <= ids.size() &&
        claimed + 2 >= ids.size()) {
      rows_->fail_unsure(first_line_, first_text_);
    }
    const bool numbered_pair = x.ends_with('1') && y == x.substr(0, x.size() - 1) + '2';
    const auto is_code = [](const std::string& name) {  // Such as TP53.
      return std::ranges::any_of(name, is_digit) && name.find_first_not_of("0123456789-./: ") != npos &&
             name.find(' ') == npos;
    };
    const auto rows = rows_->body();
    if (rows.size() < 2 || arcs.size() < 2 || is_real(rows[0][rows_->second + 1]) || (!is_wordy(x) && !is_wordy(y))) {
      return;
    }
    if (!numbered_pair && (is_code(x) || is_code(y))) return;
    std::vector<std::size_t> degree(ids.size());
    for (const arc& e : arcs) {
      ++degree[e.from];
      ++degree[e.to];
    }
    const auto apart = [&](const arc& e) { return degree[e.from] == 1 && degree[e.to] == 1; };
    if (!apart(arcs.front())) return;
    const auto others = static_cast<std::size_t>(std::ranges::count_if(arcs, apart)) - 1;
    const bool set_off = rows[1].line > first_line_ + 1 || rows[0].cells.size() != rows_->width();
    if ((arcs.size() > row_judge::enough_rows || set_off) && 100 * others < arcs.size()) {
      rows_->fail_unsure(first_line_, first_text_);
    }
    builder_->note("line ", first_line_,
                   " is taken for an edge; if it is a header, give --header yes: ", excerpt(first_text_));
  }

  table* rows_;
  graph_builder* builder_;
  edge_list_banner banner_;
  real_reader reals_;
  std::size_t type_column_ = npos;  ///< Gephi's, which says Directed or Undirected.
  std::size_t layer_column_ = npos;
  int layer_rank_ = 0;
  bool column_has_layers_ = false;
  std::size_t comments_ = 0;
  std::size_t first_line_ = 0;
  std::string_view first_text_;
  std::array<pending_edge, 16> pending_;
  std::size_t pending_count_ = 0;
};

}  // namespace swanmatch::io::detail
