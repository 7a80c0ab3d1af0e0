"""The files that the benchmark suite stores and reads."""

import gzip
import importlib
import json
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "benchmarks/suite"))
records = importlib.import_module("records")
tables = importlib.import_module("tables")


def line(row, status, **more):
    return json.dumps({"key": f"micro/{row}/swanmatch/0", "row": row, "status": status, **more, "setting": {}})


class RecordsTest(unittest.TestCase):
    def merge(self, *files):
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder) / f"{k}.jsonl" for k in range(len(files))]
            for path, lines in zip(paths, files):
                path.write_text("\n".join(lines))
            return records.merged(paths)

    def test_records_of_release_0_1_open_whole(self):
        [record] = self.merge([line("machine_arithmetic/real_time/threads:2", "ok", seconds=1.5)])
        self.assertEqual((record["relabelling"], record["threads"], record["seconds"]), (0, 2, 1.5))

    def test_a_run_that_ended_beats_a_later_one_that_did_not(self):
        [record] = self.merge([line("x", "ok", relabelling=3)], [line("x", "capped", cap=10)])
        self.assertEqual((record["status"], record["relabelling"]), ("ok", 3))

    def test_a_line_that_was_cut_short_is_not_read(self):
        self.assertEqual([record["row"] for record in self.merge([line("x", "ok"), line("y", "ok")[:-9]])], ["x"])


class TablesTest(unittest.TestCase):
    def table(self, text: str) -> Path:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        path = Path(folder.name) / "table.tsv.gz"
        path.write_bytes(gzip.compress(text.encode()))
        return path

    def test_a_pair_needs_a_vertex_in_both_columns(self) -> None:
        truth = self.table("g1\tg2\tg3\nu\t\tx\nv\tw\t\n")
        self.assertEqual(tables.read_pairs(truth, "g1", "g3"), {("u", "x")})

    def test_declared_vertices_count(self) -> None:
        self.assertEqual(tables.read_vertices(self.table("source\ttarget\nv\tu\n# vertex: w\n")), ["u", "v", "w"])


if __name__ == "__main__":
    unittest.main()
