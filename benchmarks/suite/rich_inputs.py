"""Sets of graphs that carry weights, directions, layers, labels or features."""
# mypy: disable-error-code="import"

import functools
import itertools
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

import numpy as np
import numpy.typing as npt
from scipy.spatial.distance import pdist, squareform

from tables import read_columns, read_pairs, read_vertices

Matrix = npt.NDArray[np.float64]
Views = tuple[Matrix, Matrix]
Draw = Callable[[np.random.Generator], Views]

GENERATED_PAIRS = 5

# The folders of rich/, each with what is given besides the graphs.
STORED = {
    "human-functional": "", "human-structural": "", "mouse": "",
    "witvliet": "directed labels",
    "larva-paired": "directed ab ba", "herm-sides": "directed ab ba", "male-sides": "directed ab ba",
    "herm-male": "directed",
    "dbp15k-zh-en": "directed seeds", "dbp15k-ja-en": "directed seeds", "srprs-en-fr": "directed seeds",
    "douban": "features", "acm-dblp": "features", "allmovie-imdb": "features", "cora": "features",
}


@dataclass(frozen=True)
class RichFiles:
    a: Path
    b: Path
    truth: set[tuple[str, str]]
    directed: bool
    extras: dict[str, Path] = field(default_factory=dict)  # By the tool's option, without its dashes.

    def flags(self) -> list[str]:
        named = [word for option, path in self.extras.items() for word in (f"--{option}", str(path))]
        return ["--directed"] * self.directed + named

    def accuracy(self, found: Path) -> float:
        """The share of the true pairs that are in a table of pairs. Seeds are not counted."""
        wanted = self.truth - (read_pairs(self.extras["seeds"]) if "seeds" in self.extras else set())
        return len(wanted & read_pairs(found)) / len(wanted)


@dataclass(frozen=True)
class RichSet:
    name: str
    given: list[str]
    vertices: int
    pairs: list[Callable[[], RichFiles]]  # Empty if the data folder lacks the set.


def normal_weights(size: int, correlation: float, rng: np.random.Generator) -> Views:
    shared, noise = rng.standard_normal((2, size * (size - 1) // 2))
    return squareform(shared), squareform(correlation * shared + np.sqrt(1 - correlation**2) * noise)


def distances(size: int, dimensions: int, noise: float, rng: np.random.Generator) -> Views:
    points, shifts = rng.standard_normal((2, size, dimensions))
    return squareform(pdist(points)), squareform(pdist(points + noise * shifts))


def correlations(size: int, factors: int, samples: int, rng: np.random.Generator) -> Views:
    """Two independent estimates for variables that each mix the factors with noise of their own."""
    loadings = np.hstack([rng.standard_normal((size, factors)), np.eye(size)])
    first, second = (np.corrcoef(loadings @ rng.standard_normal((factors + size, samples))) for _ in range(2))
    return first, second


def tournament(size: int, turned: float, rng: np.random.Generator) -> Views:
    wins = rng.random((size, size)) < 0.5
    first, second = (np.triu(won, 1) + np.triu(~won, 1).T for won in (wins, wins ^ (rng.random(wins.shape) < turned)))
    return first.astype(float), second.astype(float)


def write_graph(path: Path, matrix: Matrix, directed: bool) -> None:
    """A directed graph has no weights, and an undirected one is complete."""
    with path.open("w") as out:
        out.write("source\ttarget\n" if directed else "source\ttarget\tweight\n")
        for u, row in enumerate(matrix):
            out.writelines((f"{u}\t{v}\n" for v in np.flatnonzero(row)) if directed else
                           (f"{u}\t{v}\t{weight:.6g}\n" for v, weight in enumerate(row[:u].tolist())))


def generated(name: str, size: int, draw: Draw, count: int, scratch: Path, directed: bool = False) -> RichSet:
    @functools.cache
    def files(seed: int) -> RichFiles:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        rng = np.random.default_rng([seed, 5])
        first, second = draw(rng)
        order = rng.permutation(size)
        write_graph(folder / "a.tsv", first, directed)
        write_graph(folder / "b.tsv", second[np.ix_(order, order)], directed)
        return RichFiles(folder / "a.tsv", folder / "b.tsv", {(str(u), str(v)) for v, u in enumerate(order)}, directed)

    return RichSet(name, ["directed"] * directed, size, [functools.partial(files, seed) for seed in range(count)])


def stored(folder: Path, given: list[str]) -> RichSet:
    def table(name: str) -> Path:
        return folder / f"{name}.tsv.gz"

    def files(a: str, b: str) -> RichFiles:
        extras = {kind: table(kind) for kind in ("seeds", "ab", "ba") if kind in given}
        extras |= {f"{kind}-{side}": table(f"{graph}.{kind}") for kind in ("labels", "features") if kind in given
                   for side, graph in zip("ab", (a, b))}
        return RichFiles(table(a), table(b), read_pairs(table("truth"), a, b), "directed" in given, extras)

    graphs = list(read_columns(table("truth"))) if table("truth").exists() else []
    vertices = max((len(read_vertices(table(graph))) for graph in graphs), default=0)
    return RichSet(folder.name, given, vertices,
                   [functools.partial(files, a, b) for a, b in itertools.combinations(graphs, 2)])


def rich_sets(data: Path, scratch: Path, large_sizes: list[int]) -> list[RichSet]:
    def complete(size: int, correlation: float, count: int) -> RichSet:
        draw = functools.partial(normal_weights, size, correlation)
        return generated(f"normal weights n={size} correlation={correlation}", size, draw, count, scratch)

    return [
        complete(200, 0.7, GENERATED_PAIRS),
        *(complete(size, 0.9, 1) for size in large_sizes),
        generated("distances n=200 dimensions=10 noise=0.3", 200, functools.partial(distances, 200, 10, 0.3),
                  GENERATED_PAIRS, scratch),
        generated("correlations n=30 factors=5 samples=1000", 30, functools.partial(correlations, 30, 5, 1000),
                  GENERATED_PAIRS, scratch),
        generated("tournament n=200 turned=0.05", 200, functools.partial(tournament, 200, 0.05),
                  GENERATED_PAIRS, scratch, directed=True),
        *(stored(data / "rich" / name, given.split()) for name, given in STORED.items()),
    ]
