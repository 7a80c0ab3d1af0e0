// Make a type of your own a graph, by saying how to list its vertices and their neighbours.

#include <iostream>
#include <map>
#include <ranges>
#include <string>
#include <swanmatch/match.hpp>
#include <vector>

struct railway {
  std::map<std::string, std::vector<std::string>> next_stops;  // A link need only be listed at one end.
};

template <>
struct swanmatch::graph_traits<railway> {
  static auto vertices(const railway& g) { return std::views::keys(g.next_stops); }
  static const auto& neighbors(const railway& g, const std::string& stop) { return g.next_stops.at(stop); }
};

int main() try {
  const railway named{{{"Central", {"Dock", "Mill", "Park"}},
                       {"Dock", {}},
                       {"Mill", {"Farm"}},
                       {"Farm", {}},
                       {"Park", {"Zoo"}},
                       {"Zoo", {"Lake"}},
                       {"Lake", {}}}};
  const std::vector<std::vector<int>> numbered{{}, {6}, {5}, {}, {0, 1, 2}, {3}, {}};  // A graph as it is.

  const auto result = swanmatch::match(named, numbered);
  for (const auto& [stop, number] : swanmatch::descriptor_pairs(named, numbered, result.map)) {
    std::cout << stop << " is stop " << number << '\n';
  }
  return result.common_edges == 6 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
