#include "report/report.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <iomanip>
#include <ostream>
#include <sstream>
#include <swanmatch/io/write_graphml.hpp>
#include <tuple>

#include "report/assets.hpp"
#include "report/drawing.hpp"
#include "support/scores.hpp"

namespace swanmatch::cli {
namespace {

using io::escaped_markup;

/// Rounded down, so that nothing short of certainty reads as 1.
std::string chance_text(double chance) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(3) << std::floor(chance * 1000 + 1e-6) / 1000;
  return std::isnan(chance) ? "not given" : text.str();
}

void write_cards(std::ostream& out, const outcome& done) {
  const auto card = [&](const auto& figure, const auto&... meaning) {
    out << "<div><b>" << figure << "</b><small>";
    (out << ... << meaning) << "</small></div>\n";
  };
  const compact_graph& a = done.a.graph;
  const compact_graph& b = done.b.graph;
  out << "<div class=cards>\n";
  card(done.result.map.size(), "pairs, from ", a.num_vertices(), " and ", b.num_vertices(), " vertices");
  card(common_edges(a, b, done.result.map), a.properties().directed ? "common arcs, of " : "common edges, of ",
       counted_edges(a), " and ", counted_edges(b));
  if (const auto mean = done.mean_confidence()) card(chance_text(*mean), "mean confidence");
  if (done.has_verdict) {
    const double p = done.result.verdict.p_value;
    card(p < 0.001 ? "&lt; 0.001" : chance_text(p), "p-value, if the graphs were unrelated");
  }
  out << "</div>\n";
}

/// One of the two graphs, at the places that it shares with the other.
void write_figure(std::ostream& out, const outcome& done, const overlay& picture, bool first, const std::string& path) {
  const auto at = [&](std::size_t k, const char* x, const char* y) {
    out << ' ' << x << "=\"" << std::lround(20 + 760 * picture.place[k].real()) << "\" " << y << "=\""
        << std::lround(20 + 760 * picture.place[k].imag()) << '"';
  };
  const char* const own = first ? "first" : "second";
  out << R"(<figure><svg viewBox="0 0 800 800" role=img stroke-width="1.6" aria-label="The )" << own << " graph\">\n";
  const std::size_t n = picture.spots.size();
  for (const bool common : {true, false}) {
    for (std::size_t k = 0; k < n * n; ++k) {
      const bool in_first = picture.in_first(k / n, k % n);
      const bool in_second = picture.in_second(k / n, k % n);
      if (k / n >= k % n || !(first ? in_first : in_second) || (in_first && in_second) != common) continue;
      out << "<line class=" << (common ? "common" : own);
      at(k / n, "x1", "y1");
      at(k % n, "x2", "y2");
      out << "/>\n";
    }
  }
  const auto name = [](const io::named_graph& g, vertex v) {
    return v == unmatched ? "no partner" : escaped_markup(g.name(v));
  };
  for (std::size_t k = 0; k < n; ++k) {
    const auto [u, v] = picture.spots[k];
    if ((first ? u : v) == unmatched) continue;
    out << "<circle r=" << (n < 40 ? 10 : 6) << (u == unmatched || v == unmatched ? " class=alone" : "");
    at(k, "cx", "cy");
    out << "><title>" << name(done.a, u) << " ↔ " << name(done.b, v) << "</title></circle>\n";
  }
  out << "</svg><figcaption>" << (first ? "A: " : "B: ") << escaped_markup(path) << "</figcaption></figure>\n";
}

void write_graphs(std::ostream& out, const outcome& done, const provenance& origin) {
  const overlay picture(done.a.graph, done.b.graph, done.result.map);
  out << "<h2>The two graphs</h2>\n<p>Partners stand at the same place; point at one for its names. Edges are "
         "<b class=common>common</b>, <b class=first>only in A</b> or <b class=second>only in B</b>. "
         "A hollow vertex has no partner.";
  if (picture.spots.size() < picture.total) {
    out << " This is a sample: " << picture.spots.size() << " of " << picture.total << " places.";
  }
  out << "</p>\n<div class=graphs>\n";
  write_figure(out, done, picture, true, origin.first_path);
  write_figure(out, done, picture, false, origin.second_path);
  out << "</div>\n";
}

void write_confidence(std::ostream& out, const outcome& done) {
  out << "<h2>Confidence</h2>\n";
  if (!done.has_confidence()) {
    out << "<p>This method gives no confidence.</p>\n";
    return;
  }
  std::array<std::size_t, 10> counts{};
  for (const scored_pair& pair : done.pairs()) {
    ++counts.at(static_cast<std::size_t>(std::clamp(10 * pair.score, 0.0, 9.0)));
  }
  const std::size_t most = std::max<std::size_t>(std::ranges::max(counts), 1);
  out << "<p>The number of pairs, by their chance of being right.</p>\n"
         "<figure><svg viewBox=\"0 0 900 170\" role=img aria-label=\"Pairs by confidence\">\n";
  for (std::size_t k = 0; k < counts.size(); ++k) {
    const std::size_t height = (120 * counts.at(k) + most - 1) / most;
    out << "<rect x=" << 90 * k + 5 << " y=" << 145 - height << " width=80 height=" << height << " />"
        << "<text x=" << 90 * k + 45 << " y=" << 139 - height << ">" << counts.at(k) << "</text>"
        << "<text x=" << 90 * k + 45 << " y=164>" << 10 * k << "–" << 10 * k + 10 << " %</text>\n";
  }
  out << "</svg></figure>\n";
}

void write_cells(std::ostream& out, std::string_view x, std::string_view y, double chance) {
  out << "<tr><td>" << escaped_markup(x) << "<td>" << escaped_markup(y) << "<td>" << chance_text(chance) << "</tr>\n";
}

void write_layer_table(std::ostream& out, const outcome& done) {
  if (done.result.layers.empty()) return;
  out << "<h2>Layers</h2>\n<p>The layer of B to which each layer of A corresponds, and the share of its arcs on common "
         "edges that have a copy there.</p>\n"
         "<div class=scroll><table id=layers><thead><tr><th>In A<th>In B<th>Share<tbody>\n";
  for (const layer_pair& pair : done.layers()) write_cells(out, pair.a, pair.b, pair.share);
  out << "</table></div>\n";
}

void write_suspect_table(std::ostream& out, const outcome& done) {
  constexpr std::size_t most_rows = 1000;
  out << "<h2>Suspect vertices</h2>\n";
  if (!done.has_suspects) {
    out << "<p>This method does not look for them.</p>\n";
    return;
  }
  std::vector<suspect> suspects = done.suspects();
  std::ranges::sort(suspects, {}, [](const suspect& s) {
    return std::tuple{std::isnan(s.suspicion) ? 0 : -s.suspicion, *s.graph, s.name};
  });
  out << "<p>Vertices that probably have no sound partner, because they are corrupt, their partner is, or they have "
         "none: "
      << suspects.size() << ".";
  if (suspects.size() > most_rows) {
    out << " These are the first " << most_rows << "; <code>--suspects</code> lists all.";
  }
  out << "</p>\n";
  if (suspects.empty()) return;
  out << "<div class=scroll><table id=suspects><thead><tr><th>Graph<th>Vertex<th>Suspicion<tbody>\n";
  for (const suspect& s : std::span(suspects).first(std::min(suspects.size(), most_rows))) {
    write_cells(out, *s.graph == 'a' ? "A" : "B", s.name, s.suspicion);
  }
  out << "</table></div>\n";
}

void write_pair_table(std::ostream& out, const outcome& done) {
  constexpr std::size_t most_rows = 100'000;
  const std::vector<scored_pair> pairs = done.pairs();
  out << "<h2>Pairs</h2>\n";
  if (pairs.size() > most_rows) {
    out << "<p>This page holds the first " << most_rows << " pairs; <code>-o</code> writes all.</p>\n";
  }
  out << "<input id=search type=search placeholder=\"Search for a name\" aria-label=\"Search for a name\">\n"
         "<p id=count aria-live=polite></p><noscript><p>The table needs JavaScript.</p></noscript>\n"
         "<div class=scroll><table><thead><tr><th>In A<th>In B<th>Confidence<tbody id=pairs></table></div>\n"
         "<template id=all-pairs>\n";
  for (const auto [u, v, score] : std::span(pairs).first(std::min(pairs.size(), most_rows))) {
    write_cells(out, done.a.name(u), done.b.name(v), score);
  }
  out << "</template>\n";
}

}  // namespace

void write_report(std::ostream& out, const outcome& done, const summary& found, const provenance& origin) {
  const auto file_name = [](const std::string& path) {
    return path == "-" ? "standard input" : escaped_markup(std::filesystem::path(path).filename().string());
  };
  const std::string title = file_name(origin.first_path) + " against " + file_name(origin.second_path);
  out << "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
         "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
      << "<title>" << title << "</title>\n<style>" << report_style << "</style>\n<h1>" << title << "</h1>\n"
      << "<div id=verdict" << (done.has_verdict && done.result.verdict.related ? " class=related>" : ">");
  for (const std::string& sentence : done.sentences()) out << "<p>" << sentence << "</p>";
  out << "</div>\n";
  write_cards(out, done);
  write_graphs(out, done, origin);
  write_confidence(out, done);
  write_layer_table(out, done);
  write_suspect_table(out, done);
  write_pair_table(out, done);
  out << "<h2>Summary</h2>\n<pre>" << escaped_markup(found.text()) << "</pre>\n"
      << "<h2>To reproduce this</h2>\n<pre id=command>" << escaped_markup(origin.command_line) << "</pre>\n"
      << "<p>swanmatch " SWANMATCH_VERSION ", seed " << origin.seed << ".</p>\n<script>" << report_script
      << "</script>\n</html>\n";
}

}  // namespace swanmatch::cli
