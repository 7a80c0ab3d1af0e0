#include "support/arc_flags.hpp"

#include <array>
#include <swanmatch/graph/arc_choices.hpp>

namespace swanmatch::cli {
namespace {

struct property {
  bool arc_properties::* flag;
  const char* name;
};

constexpr std::array all_properties{property{&arc_properties::directed, "directions"},
                                    property{&arc_properties::weighted, "weights"},
                                    property{&arc_properties::layered, "layers"}};

/// A single layer tells no edges apart in its own graph, but it does in another that has several.
void keep_lone_layer(named_graph& g, const named_graph& other) {
  arc_properties has = g.graph.properties();
  if (has.layered || g.facts.layers.size() != 1 || !other.graph.properties().layered) return;
  has.layered = true;
  g.graph = compact_graph(g.names.size(), g.graph.arcs(), has, g.facts.layers);
}

}  // namespace

void declare_arc_flags(arguments& args, io::read_options& options) {
  args.heading("Directions, weights and layers (by default, all that the files declare)");
  args.flag("--directed", options.keep.directed, "Edges run from their first name to their second");
  args.flag("--undirected", options.ignore.directed, "Ignore the directions");
  args.flag("--weighted", options.keep.weighted, "Fail unless the weights can be read");
  args.flag("--unweighted", options.ignore.weighted, "Ignore the weights, and how often an edge is listed");
  args.flag("--no-layers", options.ignore.layered, "Merge the layers");
}

void check_arc_flags(const arguments& args) {
  if (args.given("--directed")) args.refuse({"--undirected"}, "does not go with --directed");
  if (args.given("--weighted")) args.refuse({"--unweighted"}, "does not go with --weighted");
}

std::vector<std::string> property_names(arc_properties properties) {
  std::vector<std::string> names;
  for (const auto [flag, name] : all_properties) {
    if (properties.*flag) names.emplace_back(name);
  }
  return names;
}

void pair_flags::declare_graphs(arguments& args) {
  args.input("A", a_path, "The first graph, or - for standard input").required();
  args.input("B", b_path, "The second graph").required();
}

void pair_flags::declare_arcs(arguments& args) {
  declare_arc_flags(args, reading.options);
  args.inputs("--layer-a", a_layers, "A further layer of the first graph, whose first layer is A. May be repeated");
  args.inputs("--layer-b", b_layers, "The same for B");
  args.heading("Options");
}

pair_flags::graphs pair_flags::load(const arguments& args, summary& found, arc_properties usable,
                                    const std::string& user) const {
  check_arc_flags(args);
  graphs pair{reading.load(a_path, found, a_layers), reading.load(b_path, found, b_layers)};
  keep_lone_layer(pair.a, pair.b);
  keep_lone_layer(pair.b, pair.a);
  for (const auto [flag, name] : all_properties) {
    const bool in_a = pair.a.graph.properties().*flag;
    const bool in_b = pair.b.graph.properties().*flag;
    if (!in_a && !in_b) continue;
    const std::string ignored = std::string("The ") + name +
                                (in_a == in_b ? "" : " of " + file_label(in_a ? a_path : b_path)) + " are ignored: ";
    const named_graph& lacking = in_a ? pair.b : pair.a;
    if (!(usable.*flag)) {
      found.note(ignored + user + " cannot use them.");
    } else if (in_a != in_b) {
      const bool may_be_asked = flag == &arc_properties::directed && lacking.facts.directed != false;
      const bool all_equal = flag == &arc_properties::weighted && lacking.facts.weighted;
      found.note(ignored + file_label(in_a ? b_path : a_path) +
                 (all_equal ? " has one weight for all edges" : " has none") +
                 (may_be_asked ? " (--directed reads its edges as arcs)." : "."));
    }
  }
  const arc_properties used =
      common_properties(usable, common_properties(pair.a.graph.properties(), pair.b.graph.properties()));
  for (named_graph* const g : {&pair.a, &pair.b}) g->graph = with_properties(std::move(g->graph), used);
  return pair;
}

}  // namespace swanmatch::cli
