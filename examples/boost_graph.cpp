// Match two of Boost.Graph's graphs, of different types, and read the result in their own descriptors.

#include <boost/graph/adjacency_list.hpp>
#include <iostream>
#include <map>
#include <string>
#include <swanmatch/adaptors/boost_graph.hpp>
#include <swanmatch/match.hpp>

int main() try {
  boost::adjacency_list<boost::listS, boost::listS, boost::undirectedS, std::string> people;
  std::map<std::string, decltype(people)::vertex_descriptor> person;
  for (const char* name : {"Ada", "Ben", "Cem", "Dee", "Eva", "Flo", "Gus"}) person[name] = add_vertex(name, people);
  for (const auto& [x, y] :
       {std::pair{"Ada", "Ben"}, {"Ada", "Cem"}, {"Cem", "Dee"}, {"Ada", "Eva"}, {"Eva", "Flo"}, {"Flo", "Gus"}}) {
    add_edge(person[x], person[y], people);
  }

  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> accounts(7);
  for (const auto& [x, y] : {std::pair{4, 0}, {4, 1}, {1, 6}, {4, 2}, {2, 5}, {5, 3}}) add_edge(x, y, accounts);

  const auto result = swanmatch::match(people, accounts);
  for (const auto& [who, account] : swanmatch::descriptor_pairs(people, accounts, result.map)) {
    std::cout << people[who] << " has account " << account << '\n';
  }
  return result.common_edges == num_edges(people) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
