#include <catch2/catch.hpp>

#ifdef SWANMATCH_HAS_NAUTY
#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <swanmatch/models/erdos_renyi.hpp>
#include <swanmatch/patterns/families.hpp>
#include <vector>

#include "nauty/oracle.hpp"

namespace nauty_test {

using namespace swanmatch;

TEST_CASE("forms, groups and orbits agree with nauty") {
  std::map<canonical_form, std::vector<edge>> theirs_of;
  std::set<std::pair<std::size_t, std::vector<edge>>> theirs;
  auto engine = detail::make_engine(0);
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    const auto size = static_cast<vertex>(seed % 2 == 0 ? 6 + seed % 4 : 5 + seed % 60);
    const auto g = seed % 3 == 0 ? detail::random_regular(size, size % 2 == 0 ? 3 : 2, engine)
                                 : sample_erdos_renyi(size, 1.8 / size, seed);
    const auto ours = canonicalize(g);
    const auto expected = ask_nauty(g);
    CHECK(ours.automorphisms == Approx(expected.automorphisms));
    CHECK(ours.orbit == expected.orbit);
    CHECK((theirs_of.emplace(ours.form, expected.edges).first->second == expected.edges));
    theirs.emplace(size, expected.edges);
  }
  CHECK(theirs.size() == theirs_of.size());
  CHECK(theirs.size() < 550);  // So some pairs were isomorphic.
}

TEST_CASE("nauty finds the members of each family asymmetric and distinct") {
  for (auto family : {regular_family(14, 3), regular_plus_matching_family(12, 6, 2), subdivided_cubic_family(26, 8)}) {
    std::set<std::vector<edge>> forms;
    for (const auto& member : family.take(60)) {
      const auto expected = ask_nauty(member);
      CHECK(expected.automorphisms == 1);
      forms.insert(expected.edges);
    }
    CHECK(forms.size() == 60);
  }
}

}  // namespace nauty_test
#else
TEST_CASE("forms, groups and orbits agree with nauty") { WARN("Skipped: nauty's library was not found."); }
#endif
