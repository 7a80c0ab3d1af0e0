"""Checks that each part of the library includes only the parts below it, and the tool only the public API."""

import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "include/swanmatch"

# From the bottom up, as patterns for paths below include/swanmatch/. A header belongs to the first that matches it.
LAYERS = [
    r"detail/base/.*|detail/numeric/eigen\.hpp",  # The second only stands in for <Eigen/Core>.
    r"graph/.*",
    r"detail/graph/.*",
    r"run_control\.hpp|\w+_(options|result)\.hpp",
    r"adaptors/.*",
    r"detail/numeric/.*",
    r"detail/evidence/.*",
    r"detail/search/.*",
    r"detail/inference/.*",
    r"models/.*",
    r"patterns/.*",
    r"methods/.*",
    r"(?!estimators/from_match)estimators/.*",
    r"baselines/.*",
    r"match\.hpp",
    r"match/compiled\.hpp|estimators/from_match\.hpp",
    r"io/.*",
    r"swanmatch\.hpp",
]


def layer(header: str) -> int | None:
    return next((k for k, pattern in enumerate(LAYERS) if re.fullmatch(pattern, header)), None)


def includes(path: Path) -> list[str]:
    return re.findall(r"^#include <swanmatch/(.*)>", path.read_text(), re.M)


def library_faults() -> Iterator[str]:
    for path in sorted(HEADERS.rglob("*.hpp")):
        header = path.relative_to(HEADERS).as_posix()
        own = layer(header)
        if own is None:
            yield f"{header} is in no layer"
            continue
        for included in includes(path):
            other = layer(included)
            if other is None or other > own:
                yield f"{header} includes {included}, which is not below it"


def tool_faults() -> Iterator[str]:
    for path in sorted((ROOT / "cli").rglob("*.[ch]pp")):
        internals = [header for header in includes(path) if "detail/" in header]
        internals += re.findall(r"(?<!CLI::)\bdetail::\w+", path.read_text())
        yield from (f"{path.relative_to(ROOT)} uses {name}, which is not public" for name in dict.fromkeys(internals))


def main() -> int:
    faults = [*library_faults(), *tool_faults()]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
