#pragma once
/// \file
/// Reads what is known about two graphs: pairs of vertices, scores of pairs, and classes of vertices.

#include <filesystem>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/io/detail/load_text.hpp>
#include <swanmatch/io/detail/table.hpp>
#include <swanmatch/io/named_graph.hpp>

namespace swanmatch::io {

/// What to do with a row that names a vertex which its graph lacks.
enum class unknown_names : std::uint8_t {
  refuse,     ///< It is an error.
  unmatched,  ///< It is an error, unless the cell is empty or holds a mark for no partner, such as NA or -1.
  skip,       ///< It is skipped and noted, unless that leaves no row or the columns are swapped.
};

/// What a table gave, and what was skipped or assumed on the way.
template <class Content>
struct table_content {
  Content content{};
  std::vector<std::string> notes{};
};

namespace detail {

/// A table whose first column names vertices of `a` and, given a `b`, whose second names vertices of that.
class vertex_table {
 public:
  vertex_table(const source_text& source, const named_graph& a, const named_graph* b, const read_options& options)
      : rows(source, options,
             [&a, b](std::string_view name) { return a.find(name) || (b != nullptr && b->find(name)); }),
        a_(&a),
        b_(b) {
    rows.find_layout();
  }

  table rows;

  /// Calls `visit(row, pair)` on the rows whose names are known.
  template <std::invocable<const table_row&, vertex_pair> Visit>
  void for_each_pair(unknown_names policy, Visit visit) {
    if (policy == unknown_names::unmatched) rows.needs_second = false;
    std::size_t kept = 0;
    std::size_t skipped = 0;
    std::size_t swapped = 0;
    std::pair<std::size_t, std::string> first_skipped;
    rows.for_each_row([&](const table_row& row) {
      const std::string_view x = row[rows.first];
      const std::string_view y = row[rows.second];
      const auto u = a_->find(x);
      const auto v = b_ == nullptr ? std::optional<vertex>(0) : b_->find(y);
      if (u && v) {
        ++kept;
        visit(row, vertex_pair{*u, *v});
        return;
      }
      const std::string_view unknown = u ? y : x;
      if (policy == unknown_names::unmatched && (u || v) && (is_missing(unknown) || unknown == "-1")) return;
      const bool fits_swapped = b_ != nullptr && a_->find(y) && b_->find(x);
      swapped += fits_swapped ? 1 : 0;
      if (skipped++ == 0) first_skipped = {row.line, complaint(unknown, !u, fits_swapped)};
      const bool may_be_header = kept == 0 && !u && !v && !fits_swapped;
      if (policy != unknown_names::skip) {
        rows.source().fail(row.line, first_skipped.second,
                           may_be_header ? " (if this is a header, put # before it)" : "");
      }
    });
    if (skipped == 0) return;
    if (kept == 0 || swapped > kept) rows.source().fail(first_skipped.first, first_skipped.second);
    rows.notes.push_back(concat("skipped ", counted(skipped, "row"), " with an unknown name, first line ",
                                first_skipped.first, ": ", first_skipped.second));
  }

 private:
  [[nodiscard]] std::string complaint(std::string_view name, bool first, bool swapped) const {
    if (!is_utf8(name)) return "a name is not UTF-8 text: save the file as UTF-8";
    const char* const which = first ? "first " : "second ";
    return concat("the ", b_ == nullptr ? "" : which, "graph has no vertex ", excerpt(name),
                  swapped ? " (are the columns swapped?)" : "");
  }

  const named_graph* a_;
  const named_graph* b_;
};

inline table_content<matching> parse_matching(const source_text& source, const named_graph& a, const named_graph& b,
                                              unknown_names policy, const read_options& options) {
  vertex_table sheet(source, a, &b, options);
  matching map(a.names.size(), b.names.size());
  std::vector<std::size_t> line_of(a.names.size());
  sheet.for_each_pair(policy, [&](const table_row& row, vertex_pair pair) {
    if (!map.try_add(pair.a, pair.b)) {
      const bool first = map[pair.a] != unmatched;
      source.fail(row.line, "the name ", excerpt(first ? a.name(pair.a) : b.name(pair.b)), " is repeated: line ",
                  line_of[first ? pair.a : map.preimage(pair.b)], " already gives it a partner");
    }
    line_of[pair.a] = row.line;
  });
  if (map.size() == 0) sheet.rows.notes.emplace_back("the file has no pairs");
  return {std::move(map), std::move(sheet.rows.notes)};
}

inline table_content<std::vector<scored_pair>> parse_scores(const source_text& source, const named_graph& a,
                                                            const named_graph& b, const read_options& options) {
  vertex_table sheet(source, a, &b, options);
  const bool bare = !sheet.rows.value && sheet.rows.width() <= std::max(sheet.rows.first, sheet.rows.second) + 1;
  const std::size_t column = sheet.rows.value.value_or(std::max(sheet.rows.first, sheet.rows.second) + 1);
  if (bare) sheet.rows.notes.emplace_back("the rows have no scores, so all count alike");
  if (sheet.rows.width() > 3) sheet.rows.notes.push_back(concat("column ", column + 1, " holds the scores"));
  const real_reader reals = sheet.rows.value_reader();
  std::vector<scored_pair> pairs;
  sheet.for_each_pair(unknown_names::skip, [&](const table_row& row, vertex_pair pair) {
    pairs.push_back({pair.a, pair.b, bare && row[column].empty() ? 1 : reals.read(row[column], row.line)});
  });
  std::ranges::sort(pairs, {}, [](const scored_pair& p) { return std::tuple(p.a, p.b, -p.score); });
  const auto repeats = std::ranges::unique(pairs, {}, [](const scored_pair& p) { return vertex_pair{p.a, p.b}; });
  if (!repeats.empty()) {
    sheet.rows.notes.push_back(
        concat("merged ", counted(repeats.size(), "row"), " of a repeated pair into its highest score"));
  }
  pairs.erase(repeats.begin(), repeats.end());
  return {std::move(pairs), std::move(sheet.rows.notes)};
}

inline table_content<std::vector<std::string>> parse_labels(const source_text& source, const named_graph& g,
                                                            const read_options& options) {
  vertex_table sheet(source, g, nullptr, options);
  sheet.rows.needs_second = false;
  const auto has_vertices = [&](std::size_t column) {
    return std::ranges::any_of(sheet.rows.body(),
                               [&](const table_row& row) { return g.find(row[column]).has_value(); });
  };
  if (!has_vertices(sheet.rows.first) && has_vertices(sheet.rows.second)) {
    std::swap(sheet.rows.first, sheet.rows.second);
  }
  std::vector<std::string> labels(g.names.size());
  sheet.for_each_pair(unknown_names::skip, [&](const table_row& row, vertex_pair pair) {
    const std::string_view label = row[sheet.rows.second];
    if (is_one_of(label, {"", "NA", "N/A", "#N/A"})) return;
    std::string& known = labels[pair.a];
    if (!known.empty() && known != label) {
      source.fail(row.line, excerpt(g.name(pair.a)), " already has the label ", excerpt(known));
    }
    known = label;
  });
  return {std::move(labels), std::move(sheet.rows.notes)};
}

}  // namespace detail

/// Reads rows that hold a vertex of `a` and its partner in `b`. Further columns are ignored.
/// \throws read_error if a name is repeated, and as `policy` says if one is unknown.
inline table_content<matching> read_matching(const std::filesystem::path& path, const named_graph& a,
                                             const named_graph& b, unknown_names policy = unknown_names::refuse,
                                             const read_options& options = {}) {
  return detail::parse_matching(detail::load_text(path, options), a, b, policy, options);
}

/// The same from a stream. `name` stands for it in messages.
inline table_content<matching> read_matching(std::istream& in, std::string name, const named_graph& a,
                                             const named_graph& b, unknown_names policy = unknown_names::refuse,
                                             const read_options& options = {}) {
  return detail::parse_matching(detail::load_text(in, std::move(name), options), a, b, policy, options);
}

/// Reads rows that hold a vertex of `a`, one of `b` and a score, and sorts them. Unknown names are skipped.
/// \throws read_error if a score is no number.
inline table_content<std::vector<scored_pair>> read_scores(const std::filesystem::path& path, const named_graph& a,
                                                           const named_graph& b, const read_options& options = {}) {
  return detail::parse_scores(detail::load_text(path, options), a, b, options);
}

/// Reads rows that hold a vertex and its label, and gives each vertex's, or an empty one. Unknown names are skipped.
/// \throws read_error if a vertex has two labels.
inline table_content<std::vector<std::string>> read_labels(const std::filesystem::path& path, const named_graph& g,
                                                           const read_options& options = {}) {
  return detail::parse_labels(detail::load_text(path, options), g, options);
}

}  // namespace swanmatch::io
