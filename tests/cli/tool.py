"""What the tests of the command line share. The environment variable SWANMATCH names the tool."""

import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOL = os.environ["SWANMATCH"]


def random_edges(size, count, seed):
    draw = random.Random(seed)
    return sorted({tuple(sorted(draw.sample(range(size), 2))) for _ in range(count)})


def lines(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


class ToolTest(unittest.TestCase):
    """Runs in a folder of its own, where a and b are two views of one graph, and truth is their correspondence."""

    SIZE = 60

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.edges = random_edges(self.SIZE, 300, 1)
        self.image = random.Random(2).sample(range(self.SIZE), self.SIZE)
        self.write("a", lines((f"a{u}", f"a{v}") for u, v in self.edges))
        self.write("b", lines((f"b{self.image[u]}", f"b{self.image[v]}") for u, v in self.edges[5:]))
        self.write("truth", lines((f"a{u}", f"b{v}") for u, v in enumerate(self.image)))

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def call(self, command, code=0, **options):
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run([TOOL, *command.split()], cwd=self.folder, stderr=subprocess.PIPE, encoding="utf-8",
                              timeout=120, **options)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def summary(self, command, **options):
        return json.loads(self.call(command + " --json -", **options).stdout)

    def rows(self, command):
        return [line.split("\t") for line in self.call(command).stdout.splitlines()]

    def refused(self, command, code, message, **options):
        self.assertIn(message, self.call(command, code, **options).stderr)
