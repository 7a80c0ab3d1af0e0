"""The commands family and test."""

import collections
import json
import unittest

from tool import ToolTest, lines, random_edges


class FamilyTest(ToolTest):
    def test_rows_hold_the_five_asymmetric_cubic_graphs(self):
        header, *rows = self.rows("family regular --vertices 12 --degree 3")
        self.assertEqual(header, ["member", "source", "target"])
        degrees = collections.Counter((member, end) for member, *ends in rows for end in ends)
        self.assertEqual(len(degrees), 5 * 12)
        self.assertEqual(set(degrees.values()), {3})

    def test_every_kind(self):
        for arguments, count, more in [
            ("regular --vertices 10 --degree 3 --allow-symmetric", 19, False),
            ("matching --vertices 14 --degree 6 --matching-edges 2 --count 3", 3, True),
            ("subdivided --vertices 30 --cubic-vertices 12 --one-per-base", 5, False),
            ("test --vertices 16 --edges 20 --count 4 --seed 3", 4, True),
            ("trees --edges 5 --count 13", 13, False),
            ("balanced --vertices 9 --edges 4", 9, False),
        ]:
            found = self.summary("family " + arguments)
            self.assertEqual((found["count"], len(found["members"]), found["more"]), (count, count, more), arguments)

    def test_files(self):
        self.assertEqual(self.call("family trees --edges 1 -o rows.csv --json facts.json").stdout, "")
        self.assertEqual(self.read("rows.csv"), "member,source,target\n0,0,1\n")
        self.assertEqual(json.loads(self.read("facts.json"))["members"],
                         [{"vertices": 2, "density": 0.5, "automorphisms": 2, "edges": [[0, 1]]}])

    def test_refusals(self):
        self.refused("family regular --vertices 13 --degree 3", 1, "even number of vertices")
        self.refused("family regular --vertices 10 --degree 3", 1, "trivial automorphism group")
        self.refused("family regular --vertices 12", 2, "needs --degree")
        self.refused("family trees --edges 3 --degree 3", 2, "cannot use --degree")


class VerdictTest(ToolTest):
    def test_both_methods_tell_related_from_independent(self):
        self.write("other", lines(random_edges(self.SIZE, 300, 5)))
        for method in ["", " --method subgraphs --tree-edges 7"]:
            related = self.summary("test a b" + method)
            self.assertTrue(related["related"], method)
            self.assertLess(related["p_value"], 0.01, method)
            self.assertIn("independent", related["null_hypothesis"])
            self.assertFalse(self.summary("test a other" + method)["related"], method)

    def test_subgraphs_do_not_judge_graphs_with_hubs(self):
        for name, seed in [("first", 1), ("second", 2)]:
            self.write(name, lines(random_edges(200, 500, seed) + [(0, v) for v in range(1, 90)]))
        found = self.summary("test first second --method subgraphs --tree-edges 5")
        self.assertEqual((found["null_fits"], found["related"]), (False, False))
        self.assertIn("cannot judge", " ".join(found["notes"]))

    def test_time_limit_and_refusals(self):
        found = self.summary("test a b --method subgraphs --time-limit 0")
        self.assertEqual((found["stopped"], found["p_value"], found["related"]), ("time_limit", 1, False))
        self.refused("test a b --retention 0.9", 2, "needs --method subgraphs")
        self.refused("test a b --method subgraphs --level 0", 1, "level")


if __name__ == "__main__":
    unittest.main()
