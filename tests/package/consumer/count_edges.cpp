#include <iostream>
#include <swanmatch/io/read_graph.hpp>

int main() try {
  std::cout << swanmatch::io::read_graph("-").graph.num_edges() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
