"""`swanmatch match`: its rows, its summary, and that each option reaches the matcher."""

import json
import os
import pty
import signal
import subprocess
import unittest

from tool import TOOL, ToolTest, lines, random_edges


class Match(ToolTest):
    def pairs(self, command):
        return {a: b for a, b, _ in self.rows(command)[1:]}

    def test_rows_and_summary(self):
        header, *rows = self.rows("match a b --truth truth --json summary.json")
        found = json.loads(self.read("summary.json"))
        self.assertEqual(header, ["a", "b", "confidence"])
        self.assertEqual({a: b for a, b, _ in rows}, {f"a{u}": f"b{v}" for u, v in enumerate(self.image)})
        self.assertEqual((found["accuracy"], found["common_edges"], found["related"]), (1, len(self.edges) - 5, True))
        self.assertAlmostEqual(found["mean_confidence"], sum(float(row[2]) for row in rows) / len(rows), places=5)
        self.assertLessEqual({"ec", "ics", "s3", "p_value", "rates", "methods", "stopped", "seconds"}, set(found))

    def test_unrelated_graphs_are_called_so(self):
        self.write("b", lines(random_edges(self.SIZE, 300, 7)))
        self.assertIn("No correspondence was found", self.call("match a b --level 0.001").stderr)

    def test_order_format_and_threads_leave_no_trace(self):
        cycle = [(f"v{k}", f"v{(k + 1) % 12}") for k in range(12)]
        self.write("a", lines(cycle))
        self.write("c.csv", "Source,Target\r\n" + lines((edge[::-1] for edge in cycle[::-1]), ","))
        self.write("c.sif", lines((u, "pp", v) for u, v in cycle[5:] + cycle[:5]))
        self.assertEqual(self.rows("match a a --seed 3"), self.rows("match c.csv c.sif --seed 3 --threads 1"))

    def test_seeds(self):
        self.write("a", "a b\nb c\n")
        self.write("b", "x y\ny z\n")
        for ends in ("xz", "zx"):
            self.write("seeds", f"c {ends[0]}\n")
            self.assertEqual(self.pairs("match a b --seeds seeds"), {"c": ends[0], "b": "y", "a": ends[1]})
        self.write("seeds", "a x\nq y\n")
        self.refused("match a b --seeds seeds", 1, "seeds:2: the first graph has no vertex 'q'")

    def test_prior_labels_start_and_directions_break_a_symmetry(self):
        self.write("a", "a b\nb c\n")
        for first, last in ("xz", "zx"):
            self.write("b", f"{first} y\ny {last}\n")
            self.write("prior", f"a;{first};0,9\nc;{last};0,8\n")
            self.write("start", f"a {first}\nb y\nc {last}\n")
            self.write("labels-a", "a red\nb green\nc blue\n")
            self.write("labels-b", f"{first} red\ny green\n{last} blue\n")
            for options in ("--prior prior", "--start start", "--directed",
                            "--labels-a labels-a --labels-b labels-b --labels-must-agree"):
                with self.subTest(options):
                    self.assertEqual(self.pairs("match a b " + options), {"a": first, "b": "y", "c": last})

    def test_twins_are_uncertain(self):
        self.write("a", self.read("a") + "a0\ttwin1\na0\ttwin2\n")
        self.assertNotIn("twin1", self.pairs("match a a --min-confidence 0.6"))
        ranked = [row[1] for row in self.rows("match a a --candidates 2") if row[0] == "twin1"]
        self.assertCountEqual(ranked, ["twin1", "twin2"])

    def test_suspects(self):
        self.write("b", self.read("b") + lines(("intruder", f"b{v}") for v in range(8)))
        self.call("match a b --suspects suspects")
        self.assertRegex(self.read("suspects"), r"^graph\tvertex\tsuspicion\n(.*\n)*b\tintruder\t")

    def test_a_method_takes_and_gives_only_what_it_can(self):
        self.refused("match a b --method grampa --seeds truth", 2, "--method grampa cannot use --seeds")
        self.refused("match a b --method faq --min-confidence 0.5", 2, "cannot use --min-confidence")
        self.assertEqual({row[2] for row in self.rows("match a b --method grampa")[1:]}, {"NaN"})
        found = self.summary("match a b --method grampa")
        self.assertEqual([found[key] for key in ("mean_confidence", "p_value", "related")], [None] * 3)
        self.refused("match a b --method dense --memory 1kB", 1, "memory")

    def test_interruption_writes_the_best_so_far(self):
        self.write("a", lines(random_edges(1500, 7500, 1)))
        self.write("b", lines(random_edges(1500, 7500, 2)))
        terminal, other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        command = [TOOL, *"match a b --method edge-pairs -o out --json summary.json".split()]
        with subprocess.Popen(command, cwd=self.folder, stderr=other_end) as process:
            os.close(other_end)
            shown = b""
            while b"%" not in shown:  # The progress bar says that the match has begun.
                shown += os.read(terminal, 1000)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(120), 130)
        found = json.loads(self.read("summary.json"))
        self.assertEqual(found["stopped"], "cancelled")
        self.assertIn("interrupted", found["notes"][0])
        self.assertEqual(len(self.read("out").splitlines()), found["matched"] + 1)


if __name__ == "__main__":
    unittest.main()
