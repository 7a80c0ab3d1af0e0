// Draws a few members of a test family, and checks the properties that the paper asks of them.
#include <exception>
#include <iostream>
#include <swanmatch/patterns/families.hpp>

int main() try {
  // 24 vertices and 30 edges: cubic graphs on 12 vertices, subdivided.
  const auto members = swanmatch::test_family(24, 30, {.seed = 1}).take(3);
  std::cout << std::boolalpha;
  for (const auto& member : members) {
    const auto balance = swanmatch::check_balance(member);
    std::cout << "density " << balance.density << ", strictly balanced " << balance.strictly_balanced
              << ", automorphisms " << swanmatch::count_automorphisms(member) << '\n';
  }
  const auto report = swanmatch::check_intersections(members, swanmatch::paper_shared_density(24, 30));
  if (const auto& shared = report.witness) {
    std::cout << "members " << shared->first << " and " << shared->second << " share " << shared->edges.size()
              << " edges on " << shared->vertices.size() << " vertices\n";
  } else {
    std::cout << "no two members share a dense subgraph\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
