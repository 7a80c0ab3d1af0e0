#include <catch2/catch.hpp>
#include <map>
#include <set>
#include <support/evidence.hpp>
#include <swanmatch/detail/evidence/arc_marks.hpp>
#include <vector>

namespace arc_marks_test {

using namespace swanmatch;
using detail::arc_marks;
using detail::heading;
using detail::mark;
using types = std::vector<std::uint32_t>;

types types_in(std::span<const mark> marks) {
  types list;
  for (const mark m : marks) list.push_back(m.type);
  return list;
}

TEST_CASE("marks hold what is used of the arcs, and a layer whose arcs all return is undirected") {
  const arc_properties all{true, true, true};
  const compact_graph g(3, std::vector<arc>{{0, 1, 5, 0}, {1, 0, 2, 0}, {2, 1, 9, 0}, {0, 1, 3, 1}, {1, 0, 3, 1}}, all);
  const auto out = mark::type_of(0, heading::out);
  const auto in = mark::type_of(0, heading::in);
  const auto both = mark::type_of(0, heading::both);
  const auto second = mark::type_of(1, heading::both);
  const arc_marks marks(g, all);
  REQUIRE(types_in(marks.at(g.slot(0, 1))) == types{out, in, second});
  CHECK(types_in(marks.at(g.slot(1, 2))) == types{in});
  CHECK(types_in(marks.at(g.slot(2, 1))) == types{out});
  CHECK(marks.at(g.slot(0, 1))[0].score == 0);
  CHECK(marks.at(g.slot(0, 1))[1].score == Approx(-std::sqrt(1.5)).margin(0.04));
  CHECK(marks.at(g.slot(1, 2))[0].score == Approx(std::sqrt(1.5)).margin(0.04));
  CHECK(marks.resolution(1) == 0);
  CHECK(marks.layer_share(0) == Approx(0.75));
  CHECK(types_in(arc_marks(g, {.layered = true}).at(g.slot(0, 1))) == types{both, second});
  CHECK(types_in(arc_marks(g, {.directed = true}).at(g.slot(0, 1))) == types{out, in});
  CHECK(arc_marks(g, {.directed = true}).resolution(0) == 0);
}

TEST_CASE("the shares, kinds and types at each vertex equal a count by hand") {
  const auto g = support::marked_pair(80, 6, 1, {.weight_correlation = 1, .directed = true, .layers = 3}).first;
  const arc_marks marks(g, g.properties());
  std::map<std::uint32_t, double> counts;
  std::vector<std::set<std::uint32_t>> around(80);
  for (const arc e : g.arcs()) {
    const mark forward = marks.at(g.slot(e.from, e.to))[0];
    const mark backward = marks.at(g.slot(e.to, e.from))[0];
    CHECK(forward.type == mark::type_of(e.layer, heading::out));
    CHECK(backward.type == forward.reverse_type());
    CHECK(backward.score == forward.score);
    CHECK(marks.context(g.slot(e.from, e.to)) == marks.context(g.slot(e.to, e.from)));
    counts[forward.type] += 1;
    around[e.from].insert(forward.type);
    around[e.to].insert(backward.type);
  }
  for (const auto& [type, count] : counts)
    CHECK(marks.type_share(type) == Approx(count / static_cast<double>(marks.slots())));
  for (vertex v = 0; v < 80; ++v) CHECK(std::ranges::equal(marks.types_at(v), around[v]));
  REQUIRE_FALSE(marks.examples().empty());
  for (std::size_t slot = 0; slot < marks.slots(); ++slot) {
    const mark own = marks.at(slot)[0];
    std::size_t kind = arc_marks::rare;
    for (std::size_t k = 0; k < marks.examples().size(); ++k) {
      const mark example = marks.at(marks.examples()[k])[0];
      if (example.type == own.type && example.score == own.score) kind = k;
    }
    CHECK(marks.kind(slot) == kind);
  }
}

}  // namespace arc_marks_test
