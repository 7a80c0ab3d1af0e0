"""`swanmatch corrupt` and `swanmatch sanitize`."""

import unittest

from tool import ToolTest, lines


class GraphFiles(ToolTest):
    def table(self, name):
        return [tuple(line.split("\t")) for line in self.read(name).splitlines() if not line.startswith("#")]

    def edge_set(self, name):
        return {frozenset(row) for row in self.table(name)}


class Corrupt(GraphFiles):
    def test_only_pairs_with_a_listed_end_change(self):
        for rule in ("weak", "shuffle", "decoy", "hub", "clone", "clique"):
            with self.subTest(rule):
                found = self.summary(f"corrupt a b --rule {rule} --fraction 0.2 --first-share 0.5 --out-a x --out-b y "
                                     "--corrupt-a xs --corrupt-b ys --truth truth --clean-truth clean")
                taken = {name for name, in self.table("xs") + self.table("ys")}
                changed = (self.edge_set("a") ^ self.edge_set("x")) | (self.edge_set("b") ^ self.edge_set("y"))
                self.assertEqual((len(taken), found["first"]["corrupt"], found["second"]["corrupt"]), (12, 6, 6))
                self.assertTrue(changed and all(pair & taken for pair in changed))
                clean = {pair for pair in self.table("truth") if not set(pair) & taken}
                compare = self.assertLess if rule == "clone" else self.assertEqual
                compare(set(self.table("clean")), clean)

    def test_one_graph_keeps_its_isolated_vertices(self):
        self.call("corrupt a --fraction 0.5 --edge-probability 0 --out-a x")
        found = self.summary("info x")
        self.assertEqual(found["vertices"], self.SIZE)
        self.assertGreaterEqual(found["isolated"], self.SIZE / 2)

    def test_the_seed_fixes_the_result(self):
        first, again, other = (self.call(f"corrupt a --fraction 0.2 --out-a - --seed {k}").stdout for k in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_refusals(self):
        self.refused("corrupt a --fraction 0.2", 2, "--out-a")
        self.refused("corrupt a --fraction 0.2 --out-a a", 2, "overwrite")
        self.refused("corrupt a --fraction 0.2 --out-a x --rule decoy", 2, "second graph")
        self.refused("corrupt a b --fraction 0.2 --out-a x --first-share 0.5", 2, "--out-b")
        self.refused("corrupt a b --fraction 0.2 --out-a x --clean-truth y", 2, "--truth")
        self.refused("corrupt a --fraction 0.2 --out-a x --rule clique --edge-probability 1", 2, "clique")
        self.refused("corrupt a --fraction 1 --out-a x --rule clone", 1, "no clean vertex")


class Sanitize(GraphFiles):
    def test_the_moves_carry_the_graph_onto_the_result(self):
        self.assertEqual(self.summary("sanitize a x --fraction 0.5 --moves moves")["shuffled"], 30)
        moves = dict(self.table("moves"))
        self.assertEqual({frozenset(moves[v] for v in pair) for pair in self.edge_set("a")}, self.edge_set("x"))
        self.assertTrue(15 < sum(u != v for u, v in moves.items()) <= 30)

    def test_only_the_owner_may_read_the_moves(self):
        self.call("sanitize a x --moves moves")
        self.assertEqual((self.folder / "moves").stat().st_mode & 0o077, 0)

    def test_a_shuffle_that_moves_nothing_says_so(self):
        self.assertIn("No vertex moved", self.call("sanitize a x --fraction 0.02").stderr)
        self.assertNotIn("No vertex moved", self.call("sanitize a x --fraction 0.5").stderr)

    def test_the_default_shuffle_cannot_be_replayed(self):
        first, second = (self.call("sanitize a - --fraction 0.5").stdout for _ in range(2))
        self.assertNotEqual(first, second)

    def test_weights_and_directions_move_with_their_edges(self):
        arcs = [(f"a{v}", f"a{u}", str(k + 2)) for k, (u, v) in enumerate(self.edges)]
        self.write("w", "# Directed\n" + lines(arcs))
        self.call("sanitize w x --fraction 0.5 --moves moves")
        moves = dict(self.table("moves"))
        self.assertEqual({(moves[u], moves[v], weight) for u, v, weight in arcs}, set(self.table("x")))
        self.call("sanitize - y --fraction 0", input=self.read("w"))
        self.assertEqual(set(arcs), set(self.table("y")))


if __name__ == "__main__":
    unittest.main()
