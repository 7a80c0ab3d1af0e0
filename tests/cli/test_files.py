"""Help, info and score, and what happens to files."""

import csv
import gzip
import json
import os
import re
import resource
import unittest
from xml.etree import ElementTree

from tool import ToolTest, lines


class Commands(ToolTest):
    def test_every_command_has_help_with_an_example(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.call("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"match", "info", "score"}, set(commands))
        for command in commands:
            self.assertRegex(self.call(command + " --help").stdout, rf"(?s)Example:\n  swanmatch {command}.*Exit code")

    def test_wrong_command_lines(self):
        self.refused("", 2, "name a command")
        self.refused("mach a b", 2, "there is no command 'mach'")
        self.refused("match a b --ouput x", 2, "match has no option --ouput")
        self.refused("--threads 1 match a b", 2, "name the command first")
        self.refused("info a b", 2, "no further argument, but was given b")
        self.refused("match a b --output-format csv --suspects -", 2, "needs -o")
        self.refused("match a", 2, "B is required")
        self.refused("match a b --method nothing", 2, "nothing")
        self.refused("match a b --seed -1", 2, "whole number")
        self.refused("match a b --min-confidence 2", 2, "between 0 and 1")
        self.refused("match a b --time-limit nan", 2, "not a number")
        self.refused("match a b --seed-error 0.1", 2, "needs --seeds")
        self.refused("match - -", 2, "only one input")

    def test_info_reads_standard_input(self):
        found = self.summary("info -", input="# Directed\na b 2\nb a 1\nb b 1\n# vertex: c\n")
        del found["notes"]
        self.assertEqual(found, {"vertices": 3, "edges": 1, "format": "edge-list", "directed": True, "weighted": True,
                                 "layers": 0, "layer_names": [], "isolated": 1, "loops": 1, "merged": 1})

    def test_score(self):
        self.write("a", "a b\nb c\nc d\n# vertex: e\n")
        self.write("b", "1 2\n2 3\n1 3\n3 4\n4 5\n")
        self.write("pairs", "a,1\nb,2\nc,3\nd,NA\ne,5\n")
        self.write("truth", "a 1\nb 2\nc 4\nd 3\ne 5\n")
        found = self.summary("score a b pairs --truth truth")
        keys = ("matched", "common_edges", "ec", "ics", "s3", "accuracy", "precision")
        self.assertEqual([found[key] for key in keys], [4, 2, 2 / 3, 2 / 3, 2 / 4, 2 / 4, 3 / 4])
        self.write("pairs", "a 1\nb 1\n")
        self.refused("score a b pairs", 1, "pairs:2: the name '1' is repeated")


class Outputs(ToolTest):
    def test_every_format_scores_alike(self):
        for name in ("pairs.tsv", "pairs.csv", "pairs.json", "pairs.csv.gz"):
            matched = self.summary(f"match a b -o {name} --truth truth")
            scored = self.summary(f"score a b {name} --truth truth")
            for key in ("matched", "common_edges", "accuracy", "s3"):
                self.assertEqual(matched[key], scored[key])
        self.assertEqual(gzip.decompress((self.folder / "pairs.csv.gz").read_bytes()).decode(), self.read("pairs.csv"))
        self.assertEqual(len(json.loads(self.read("pairs.json"))["pairs"]), self.SIZE)

    def test_pairs_as_json_serve_wherever_pairs_do(self):
        self.call("match a b -o pairs.json --json summary.json")
        self.assertEqual(self.summary("match a b --seeds pairs.json --truth pairs.json")["precision"], 1)
        self.refused("score a b summary.json", 1, "summary.json: the JSON has no list 'pairs'")
        self.refused("score b a pairs.json", 1, "pairs.json, pair:1: the first graph has no vertex")
        self.write("cut.json", self.read("pairs.json")[:-9])
        self.refused("score a b cut.json", 1, "cut.json: the JSON is not sound: parse error at line")

    def test_the_summary_keeps_the_notes_on_the_seeds(self):
        self.write("seeds", "a,b\n" + self.read("truth").replace("\t", ","))
        self.assertIn("seeds: line 1 is taken for the header: 'a,b'", self.summary("match a b --seeds seeds")["notes"])

    def test_a_graph_is_written_as_its_suffix_promises(self):
        for command in ("sample {} y --from a", "sanitize a {}", "corrupt a --fraction 0 --out-a {}"):
            self.call(command.format("x.graphml"))
            found = self.summary("info x.graphml")
            self.assertEqual((found["format"], found["edges"]), ("graphml", len(self.edges)))
            for name in ("x.gml", "x.sif.gz", "x.mtx", "x.json"):
                self.refused(command.format(name), 2, "graphs are not written as")
        self.refused("sample x y --format graphml", 2, "the suffixes of A and B")

    def test_formulas_stay_text_in_csv(self):
        names = ["=1+1", "@SUM(A1)", "+x", "-x", "a,\"b\""]
        self.write("a", lines(zip(names, names[1:])))
        rows = list(csv.reader(self.call("match a a --output-format csv").stdout.splitlines()))
        self.assertCountEqual([row[0] for row in rows[1:]], ["'" + name for name in names[:4]] + names[4:])
        self.assertCountEqual([row[0] for row in self.rows("match a a")[1:]], names)

    def test_conserved_subgraph(self):
        found = self.summary("match a b --conserved common.graphml")
        root = ElementTree.parse(self.folder / "common.graphml").getroot()
        self.assertEqual(len(root.findall(".//{*}node")), found["matched"])
        self.assertEqual(len(root.findall(".//{*}edge")), found["common_edges"])

    def test_an_output_never_replaces_an_input(self):
        before = self.read("a")
        os.symlink("a", self.folder / "soft")
        os.link(self.folder / "a", self.folder / "hard")
        for options in ("-o ./a", "--json soft", "--report hard", "--truth truth -o truth"):
            self.refused("match a b " + options, 2, "would overwrite an input")
        with open(self.folder / "a") as stream:
            self.refused("match - b -o a", 2, "would overwrite an input", stdin=stream)
        self.refused("match a b -o x --json x", 2, "two outputs")
        self.assertEqual(self.read("a"), before)

    def test_a_failure_leaves_the_old_output(self):
        self.write("out", "old")
        self.write("bad", "x y\nz\n")
        files = sorted(self.folder.iterdir())
        self.refused("match a missing -o out", 1, "missing: cannot open")
        self.refused("match a bad -o out", 1, "bad:2:")
        self.refused("match a . -o out", 1, "directory")
        self.refused("match a b -o out --report missing/report.html", 1, "cannot write")
        self.refused("match a b -o out", 1, "cannot write out",
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual(self.read("out"), "old")
        self.assertEqual(sorted(self.folder.iterdir()), files)

    @unittest.skipUnless(os.path.exists("/dev/full"), "there is no /dev/full")
    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "w") as full:
            self.refused("match a b", 1, "No space left", stdout=full)
            self.refused("info a", 1, "No space left", stdout=full)


if __name__ == "__main__":
    unittest.main()
