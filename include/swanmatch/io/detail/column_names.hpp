#pragma once
/// \file
/// The words with which people head the columns of edges and pairs.

#include <array>
#include <swanmatch/io/detail/rows.hpp>

namespace swanmatch::io::detail {

/// A heading in lower case, without spaces and punctuation. Empty if the cell is too long to be one.
inline std::string heading_of(std::string_view cell) {
  std::string word = cell.size() > 64 ? "" : lowered(cell);
  std::erase_if(word, [](char c) { return static_cast<signed char>(c) >= 0 && !is_digit(c) && (c < 'a' || c > 'z'); });
  return word;
}

/// What is left of a heading without the nouns for a vertex at its two ends.
inline std::string_view without_nouns(std::string_view heading) {
  constexpr std::array<std::string_view, 27> nouns{
      "node",     "vertex", "id",    "name",    "label",  "gene",   "protein",   "interactor", "symbol",
      "official", "entrez", "item",  "user",    "person", "author", "character", "actor",      "neuron",
      "cell",     "entity", "graph", "network", "column", "col",    "partner",   "species",    "index"};
  for (std::size_t before = npos; before != heading.size();) {
    before = heading.size();
    for (const std::string_view noun : nouns) {
      if (heading.starts_with(noun)) heading.remove_prefix(noun.size());
      if (heading.ends_with(noun)) heading.remove_suffix(noun.size());
    }
  }
  return heading;
}

/// How well a heading suits weights or scores: 0 for not at all.
inline int value_heading_rank(std::string_view cell) {
  const std::string heading = heading_of(cell);
  if (is_one_of(heading, {"weight", "weights", "edgeweight", "bitscore"})) return 3;
  if (is_one_of(heading, {"value", "score", "combinedscore", "similarity", "confidence"})) return 2;
  return is_one_of(heading, {"strength", "count", "gewicht", "poids", "peso"}) ? 1 : 0;
}

/// How well a heading, or the name of an attribute, suits layers: 0 for not at all.
inline int layer_heading_rank(std::string_view cell) {
  const std::string heading = heading_of(cell);
  if (heading == "layer") return 3;
  return heading == "interaction" ? 2 : static_cast<int>(heading == "type");
}

/// Whether a `type` is Gephi's, which gives a direction and no layer.
inline bool is_direction_word(std::string_view cell) {
  return cell.size() >= 6 && is_one_of(lowered(cell), {"directed", "undirected", "mutual"});
}

/// The layer that a cell names, under a heading of this rank.
inline std::string_view layer_named_by(std::string_view cell, int rank) {
  return rank == 1 && is_direction_word(cell) ? std::string_view() : cell;
}

/// The two columns that hold the ends of an edge or a pair.
struct end_columns {
  std::size_t first = 0;
  std::size_t second = 1;
  bool certain = false;  ///< No one would call two vertices so. They might call them node1 and node2.
};

/// Finds them by their headings.
inline std::optional<end_columns> find_end_columns(const table_row& row) {
  struct word_pair {
    std::string_view first;
    std::string_view second;
    bool certain;
    bool needs_noun;
  };
  constexpr std::array<word_pair, 25> pairs{{{"source", "target", true, false},
                                             {"from", "to", true, false},
                                             {"src", "dst", true, false},
                                             {"src", "dest", true, false},
                                             {"src", "trg", true, false},
                                             {"src", "tgt", true, false},
                                             {"source", "destination", true, false},
                                             {"origin", "destination", true, false},
                                             {"quelle", "ziel", true, false},
                                             {"source", "cible", true, false},
                                             {"origen", "destino", true, false},
                                             {"bait", "prey", true, false},
                                             {"regulator", "target", true, false},
                                             {"tf", "target", true, false},
                                             {"query", "subject", true, false},
                                             {"qseq", "sseq", true, false},
                                             {"sender", "receiver", false, false},
                                             {"sender", "recipient", false, false},
                                             {"start", "end", false, false},
                                             {"tail", "head", false, false},
                                             {"parent", "child", false, false},
                                             {"pre", "post", false, false},
                                             {"first", "second", false, false},
                                             {"1", "2", false, true},
                                             {"a", "b", false, true}}};
  constexpr std::size_t most_columns = 100;
  std::vector<std::string> headings;
  for (std::size_t k = 0; k < std::min(row.cells.size(), most_columns); ++k) headings.push_back(heading_of(row[k]));
  std::vector<std::string_view> stems(headings.size());
  std::ranges::transform(headings, stems.begin(), without_nouns);
  for (const word_pair& pair : pairs) {
    const auto column = [&](std::string_view word) {
      const auto exact = std::ranges::find(headings, word);
      if (exact != headings.end()) {
        return pair.needs_noun ? headings.size() : static_cast<std::size_t>(exact - headings.begin());
      }
      return static_cast<std::size_t>(std::ranges::find(stems, word) - stems.begin());
    };
    const end_columns found{column(pair.first), column(pair.second), pair.certain};
    if (std::max(found.first, found.second) < headings.size()) return found;
  }
  // Bare letters head columns only beside a heading for numbers.
  const auto column = [&](std::string_view word) {
    return static_cast<std::size_t>(std::ranges::find(headings, word) - headings.begin());
  };
  const bool has_values = std::ranges::any_of(headings, [](const std::string& h) { return value_heading_rank(h) > 1; });
  if (has_values && std::max(column("a"), column("b")) < headings.size()) {
    return end_columns{column("a"), column("b"), true};
  }
  return std::nullopt;
}

}  // namespace swanmatch::io::detail
