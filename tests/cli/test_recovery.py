"""`swanmatch sample`, and the methods swans, boost and percolation."""

import unittest

from tool import ToolTest


class Recovery(ToolTest):
    def pairs(self, name):
        return [tuple(line.split("\t")) for line in self.read(name).splitlines()]

    def test_boost_corrects_the_seeds_that_percolation_keeps(self):
        self.call("sample a b --truth truth -n 1000 --degree 20 --seeds seeds --seed-share 0.05 --wrong-seeds 0.2")
        self.assertEqual(len(set(self.pairs("seeds")) - set(self.pairs("truth"))), 10)
        found = self.summary("match a b --method boost --seeds seeds --truth truth")
        self.assertEqual((found["accuracy"], found["seeds_changed"], found["beyond_chance"]), (1, 10, True))
        rows = self.rows("match a b --method percolation --seeds seeds")
        self.assertLessEqual(set(self.pairs("seeds")), {(a, b) for a, b, _ in rows})
        self.assertGreater(len(rows), 900)
        stuck = self.summary("match a b --method percolation --seeds seeds --witnesses 9 --guesses 0")
        self.assertEqual((stuck["matched"], stuck["stopped"]), (50, "no_signal"))

    def test_bad_seeds_are_refused(self):
        self.refused("match a b --method boost", 2, "needs --seeds")
        for text, message in [("a1 b1\na2 nobody\n", "seeds:2"), ("a1 b1\na1 b2\n", "seeds:2"), ("", "has none")]:
            self.write("seeds", text)
            self.refused("match a b --method boost --seeds seeds", 1, message)

    def test_the_summary_names_the_swans_behind_each_seed(self):
        self.call("sample a b --truth truth -n 400 --degree 7 --retention 0.95")
        found = self.summary("match a b --method swans --truth truth")
        self.assertGreater(found["accuracy"], 0.98)
        self.assertGreaterEqual(len(found["swan_seeds"]), 6)
        for seed in found["swan_seeds"]:
            self.assertTrue(seed["swans"])
            for swan in (found["swans"][k] for k in seed["swans"]):
                self.assertIn((seed["a"], seed["b"]), zip(swan["a"], swan["b"]))

    def test_a_null_pair_has_no_swans(self):
        self.assertEqual(self.summary("sample a b --null -n 100 --degree 2")["true_pairs"], 0)
        self.assertIn("Found no swans", self.call("match a b --method swans").stderr)

    def test_a_noisy_copy_keeps_the_names_and_follows_the_seed(self):
        made = self.summary("sample c d --from a --drop 0.5 --truth truth --seed 1")
        self.assertAlmostEqual(made["edges_b"], len(self.edges) / 2, delta=0.5)
        self.assertEqual(self.summary("score a d truth")["common_edges"], made["edges_b"])
        self.call("sample c same --from a --drop 0.5 --seed 1")
        self.call("sample c other --from a --drop 0.5 --seed 2")
        self.assertEqual(self.read("d"), self.read("same"))
        self.assertNotEqual(self.read("d"), self.read("other"))

    def test_sample_refuses_what_makes_no_sense(self):
        self.refused("sample c d --drop 0.1", 2, "needs --from")
        self.refused("sample c d --from a --degree 3", 2, "does not go with --from")
        self.refused("sample c d -n 5", 1, "out of reach")
        self.refused("sample c d -n 4000000000 --degree 100000", 1, "memory limit")


if __name__ == "__main__":
    unittest.main()
