"""`match` with its defaults on public pairs. They are not part of the repository, so this is skipped without them."""

import sys
import unittest
from pathlib import Path

from tool import ToolTest

PAIRS = Path(__file__).resolve().parents[3] / "shared" / "data" / "pairs"

# A little under the mean over relabellings, since one run's luck with twins moves it by about two points.
LEAST_ACCURACY = {"yeast-05": 0.80, "voles-80": 0.89, "highschool-80": 0.99, "facebook-twitter": 0.96,
                  "drosophila-larva-lr": 0.73}


class RealGraphs(ToolTest):
    def test_accuracy_and_confidence(self):
        for name, least in LEAST_ACCURACY.items():
            with self.subTest(name):
                (self.folder / name).symlink_to(PAIRS / name)
                summary = self.summary(f"match {name}/a.edges.gz {name}/b.edges.gz --truth {name}/truth.tsv.gz")
                self.assertTrue(summary["related"])
                self.assertGreaterEqual(summary["accuracy"], least)
                self.assertAlmostEqual(summary["mean_confidence"], summary["accuracy"], delta=0.1)


if __name__ == "__main__":
    if not PAIRS.is_dir():
        print(f"Skipped: {PAIRS} is absent.")
        sys.exit(77)
    unittest.main()
