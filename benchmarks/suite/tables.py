"""Tables of tab-separated text under a header, perhaps gzipped."""

import gzip
from pathlib import Path

DECLARATION = "# vertex: "


def lines(path: Path) -> list[str]:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode().splitlines()


def read_columns(path: Path) -> dict[str, list[str]]:
    header, *rows = (line.split("\t") for line in lines(path) if not line.startswith("#"))
    return {name: [row[k] for row in rows] for k, name in enumerate(header)}


def read_pairs(path: Path, first: str = "a", second: str = "b") -> set[tuple[str, str]]:
    """The rows that have a vertex in both of two columns."""
    columns = read_columns(path)
    return {(u, v) for u, v in zip(columns[first], columns[second]) if u and v}


def read_vertices(path: Path) -> list[str]:
    """Of an edge table, in order of their names."""
    edges = read_columns(path)
    declared = (line.removeprefix(DECLARATION) for line in lines(path) if line.startswith(DECLARATION))
    return sorted({*edges["source"], *edges["target"], *declared})
