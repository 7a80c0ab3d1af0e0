"""Directions, weights, layers, features and arcs between the graphs, from the files to the summary."""

import random
import unittest

from tool import ToolTest, lines


class ChoiceTest(ToolTest):
    def test_all_that_both_files_carry_is_used_unless_turned_off(self):
        self.write("a", "# Directed\nsource,target,weight,layer\np,q,2,x\nq,r,-1,y\n")
        self.assertEqual(self.summary("match a a")["used"], ["directions", "weights", "layers"])
        self.assertEqual(self.summary("test a a --unweighted")["used"], ["directions", "layers"])
        self.assertEqual(self.summary("match a a --undirected --no-layers")["used"], ["weights"])
        self.assertEqual(self.summary("info a")["layer_names"], ["x", "y"])
        self.refused("match a a --directed --undirected", 2, "--undirected does not go with --directed")

    def test_what_one_file_or_the_method_lacks_is_ignored_with_a_note(self):
        self.write("a", "% asym posweighted\n1 2 5\n2 3 1\n")
        found = self.summary("match a b")
        self.assertEqual(found["used"], [])
        self.assertRegex(" ".join(found["notes"]), "directions of a are ignored.*--directed.*weights of a are ignored")
        self.assertEqual(self.summary("match a b --directed")["used"], ["directions"])
        self.refused("match a b --weighted", 1, "b: weights were asked for")
        self.assertIn("--method swans cannot use them", self.call("match a a --method swans").stderr)
        self.refused("match a a --method swans --directed", 2, "cannot use --directed")
        self.assertIn("weights", self.summary("match a a --method faq")["used"])

    def test_scores_count_arcs_when_directions_are_used(self):
        self.write("a", "a b\na c\n")
        self.write("b", "y x\nz x\n")
        self.write("pairs", "a y\nb x\nc z\n")
        self.write("hubs", "a x\nb y\nc z\n")
        scores = [self.summary(f"score a b {options}") for options in ("hubs", "hubs --directed", "pairs --directed")]
        self.assertEqual([(found["common_edges"], found["s3"]) for found in scores], [(2, 1), (0, 0), (1, 1 / 3)])
        for method in ("auto --objective ec", "max-overlap", "max-overlap --exact"):
            self.assertEqual(self.summary(f"match a b --directed --method {method}")["common_edges"], 1)

    def test_the_baselines_match_complete_graphs_by_their_weights(self):
        self.call("sample x y --truth t -n 30 --edge-probability 1 --retention 1 --weight-correlation 0.9999")
        self.assertEqual(self.summary("match x y --truth t --method grampa")["accuracy"], 1)
        self.write("seeds", "".join(self.read("t").splitlines(True)[:8]))
        self.assertEqual(self.summary("match x y --truth t --method faq --seeds seeds")["accuracy"], 1)

    def test_a_lone_layer_meets_its_like_among_several(self):
        self.write("a.sif", "p pp q\nq pp r\n")
        self.write("b.sif", "p pp q\nq pd r\n")
        self.assertEqual(self.summary("match a.sif b.sif")["used"], ["layers"])
        self.assertEqual(self.summary("match a.sif a.sif")["used"], [])

    def test_options_that_need_another(self):
        self.refused("match a b --features-a truth", 2, "needs --features-b")
        self.refused("match a b --directed --ab truth", 2, "need both --ab and --ba")
        self.refused("match a b --ba truth", 1, "swapped")
        self.refused("match a b --layer-a truth -o truth", 2, "would overwrite an input")
        self.refused("sample x y --layer-noise 0.1", 2, "needs --layers")
        self.refused("sample x y --reversal 0.1", 2, "needs --directed")

    def test_a_vertex_that_only_the_evidence_names_joins_its_graph(self):
        self.write("ab", "a0 b1\nlone b2\n")
        self.write("fa", "a0 1\nother 2\n")
        self.write("fb", "b0 1\n")
        found = self.summary("match a b --ab ab --features-a fa --features-b fb --truth truth")
        self.assertEqual((found["a"]["vertices"], found["b"]["vertices"]), (self.SIZE + 2, self.SIZE))
        self.assertEqual((found["used"], found["accuracy"]), (["features", "arcs between"], 1))

    def test_samples_copies_and_attacks_keep_what_the_edges_carry(self):
        self.call("sample x y -n 50 --directed --weight-correlation 0.9 --layers 3")
        self.call("sample p q.graphml --from x --drop 0.1 --add 0.1")
        self.call("corrupt x --fraction 0.2 --out-a bad.csv")
        for name in ("y", "q.graphml", "bad.csv"):
            found = self.summary("info " + name)
            self.assertEqual([found[key] for key in ("directed", "weighted", "layers")], [True, True, 3])


class MatchingTest(ToolTest):
    """The graphs are cycles, whose edges alone fit any rotation."""

    def setUp(self):
        super().setUp()
        self.draw = random.Random(3)
        self.cycle = [(k, (k + 1) % self.SIZE) for k in range(self.SIZE)]
        self.write_pair("a", "b", self.cycle)

    def write_pair(self, a, b, rows):
        self.write(a, lines((f"a{u}", f"a{v}", *rest) for u, v, *rest in rows))
        self.write(b, lines((f"b{self.image[u]}", f"b{self.image[v]}", *rest) for u, v, *rest in rows))

    def accuracy(self, options=""):
        return self.summary("match a b --truth truth " + options)["accuracy"]

    def test_weights(self):
        self.write_pair("a", "b", [(u, v, self.draw.gauss(0, 1)) for u, v in self.cycle])
        self.assertEqual(self.accuracy(), 1)
        self.assertLess(self.accuracy("--unweighted"), 0.5)

    def test_a_file_for_each_layer(self):
        self.write_pair("a_odd", "b_odd", self.edges[1::2])
        self.write_pair("a_even", "b_even", self.edges[::2])
        self.assertEqual(self.accuracy("--layer-a a_odd --layer-a a_even --layer-b b_even --layer-b b_odd"), 1)

    def test_features_in_other_units_and_with_gaps(self):
        sizes = [[self.draw.gauss(0, 1) for _ in range(3)] for _ in range(self.SIZE)]
        self.write("fa", lines((f"a{u}", x, y, z if u % 5 else "NA") for u, (x, y, z) in enumerate(sizes)))
        self.write("fb", lines((f"b{self.image[u]}", *(100 * x + 7 for x in row)) for u, row in enumerate(sizes)))
        self.assertEqual(self.accuracy("--features-a fa --features-b fb"), 1)

    def test_arcs_between_the_graphs_tell_twins_apart(self):
        twins = [(0, self.SIZE + k) for k in range(4)]
        self.image += range(self.SIZE, self.SIZE + 4)
        self.write_pair("a", "b", self.edges + twins)
        across = self.draw.sample(self.edges, 100) + [(twin, 5 * k + j) for k, (_, twin) in enumerate(twins, 1)
                                                      for j in range(3)]
        self.write("truth", lines((f"a{u}", f"b{v}") for u, v in enumerate(self.image)))
        self.write("ab", lines((f"a{u}", f"b{self.image[v]}") for u, v in across))
        self.write("ba", lines((f"b{self.image[u]}", f"a{v}") for u, v in across))
        self.assertEqual(self.accuracy("--directed --ab ab --ba ba"), 1)

    def test_complete_graphs(self):
        self.call("sample a b --truth truth -n 60 --edge-probability 1 --retention 1 --weight-correlation 0.95")
        self.assertEqual(self.accuracy(), 1)

    def test_the_summary_and_the_report_say_which_layer_is_which(self):
        for name, image, kinds in (("a", range(self.SIZE), "xyz"), ("b", self.image, ["q", "<r>", "p"])):
            rows = [(f"{name}{image[u]}", f"{name}{image[v]}", kinds[k % 3]) for k, (u, v) in enumerate(self.edges)]
            self.write(name, "source\ttarget\ttype\n" + lines(rows))
        found = self.summary("match a b --report page.html")
        self.assertEqual([(pair["a"], pair["b"]) for pair in found["layers"]], [("x", "q"), ("y", "<r>"), ("z", "p")])
        self.assertIn("<td>y<td>&#60;r&#62;<td>", self.read("page.html"))


if __name__ == "__main__":
    unittest.main()
