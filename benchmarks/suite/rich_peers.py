"""The peers on graphs that carry more than edges. Each gets all that it has an argument for."""
# mypy: disable-error-code="import"

import importlib
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

import numpy as np
import numpy.typing as npt
from scipy.optimize import linear_sum_assignment, quadratic_assignment
from scipy.stats import rankdata

from tables import read_columns, read_pairs, read_vertices

Matrix = npt.NDArray[np.float64]
Partners = npt.NDArray[np.int64]
Numbers = dict[str, int]


@dataclass(frozen=True)
class Problem:
    """Square matrices of one size, as the smaller graph is padded with isolated vertices."""

    layers: dict[str, list[Matrix]]  # Of a and b, and perhaps of ab and ba.
    seeds: Partners | None
    similarity: Matrix | None  # From 0 to 1: whether the labels agree, or the cosine of the features.
    by_labels: bool

    def merged(self, graph: str) -> Matrix:
        return np.asarray(np.sum(self.layers[graph], axis=0))


def scipy_faq(problem: Problem) -> Partners:
    options = {"maximize": True, "partial_match": problem.seeds}
    return np.asarray(quadratic_assignment(problem.merged("a"), problem.merged("b"), options=options).col_ind)


def graspologic(problem: Problem) -> Partners:
    """Equal features are worth all the edges of an average vertex, and equal labels those of the heaviest."""
    layers, similarity = problem.layers, problem.similarity
    if similarity is not None:
        worth = sum((layer**2).sum(axis=0) + (layer**2).sum(axis=1) for layer in layers["a"])
        similarity = similarity * (np.max(worth) if problem.by_labels else np.mean(worth))
    result = importlib.import_module("graspologic.match").graph_match(
        layers["a"], layers["b"], AB=layers.get("ab"), BA=layers.get("ba"), S=similarity,
        partial_match=problem.seeds, rng=0)
    return np.asarray(result.indices_B[np.argsort(result.indices_A)])


def gromov_wasserstein(problem: Problem) -> Partners:
    """On the ranks of the weights, and fused with the features if there are any. The coupling is then rounded."""
    def ranks(matrix: Matrix) -> Matrix:
        return np.asarray(rankdata(matrix).reshape(matrix.shape) / matrix.size)

    gromov = importlib.import_module("ot.gromov")
    a, b = ranks(problem.merged("a")), ranks(problem.merged("b"))
    mass = np.full(len(a), 1 / len(a))
    coupling = gromov.gromov_wasserstein(a, b, mass, mass, "square_loss") if problem.similarity is None else \
        gromov.fused_gromov_wasserstein(1 - problem.similarity, a, b, mass, mass, "square_loss")
    return np.asarray(linear_sum_assignment(coupling, maximize=True)[1])


PEERS: dict[str, Callable[[Problem], Partners]] = {
    "SciPy FAQ": scipy_faq, "graspologic": graspologic, "POT GW": gromov_wasserstein}


def read_layers(files: dict[str, Path], numbers: dict[str, Numbers], directed: bool) -> dict[str, list[Matrix]]:
    tables = {graph: read_columns(files[graph]) for graph in ("a", "b", "ab", "ba") if graph in files}
    names = sorted({name for table in tables.values() for name in table.get("layer", [""])})
    size = max(map(len, numbers.values()))
    layers = {}
    for graph, table in tables.items():
        stack = np.zeros((len(names), size, size))
        layer = np.searchsorted(names, table.get("layer", ""))
        tails, heads = [numbers[graph[0]][u] for u in table["source"]], [numbers[graph[-1]][v] for v in table["target"]]
        places = np.ravel_multi_index((layer, tails, heads), stack.shape)
        np.add.at(stack.ravel(), places, np.array(table.get("weight", 1), dtype=float))
        layers[graph] = list(stack if directed else stack + stack.transpose(0, 2, 1))
    return layers


def read_similarity(files: dict[str, Path], numbers: dict[str, Numbers]) -> Matrix | None:
    kind = next((kind for kind in ("labels", "features") if f"{kind}-a" in files), None)
    if kind is None:
        return None
    tables = {side: read_columns(files[f"{kind}-{side}"]) for side in "ab"}
    rows, columns = ([numbers[side][v] for v in table.pop("vertex")] for side, table in tables.items())
    similarity = np.zeros((max(map(len, numbers.values())),) * 2)
    if kind == "labels":
        similarity[np.ix_(rows, columns)] = np.array(tables["a"]["label"])[:, None] == np.array(tables["b"]["label"])
    else:
        vectors = [np.array(list(table.values()), dtype=float) for table in tables.values()]
        first, second = (x / np.maximum(np.linalg.norm(x, axis=0), 1e-30) for x in vectors)
        similarity[np.ix_(rows, columns)] = first.T @ second
    return similarity


def solve(request: dict[str, Any]) -> float:
    """Matches two edge tables under random numbers, and writes the pairs. Gives the time."""
    rng = np.random.default_rng(request["seed"])
    files = {name: Path(path) for name, path in request["files"].items()}
    names = {side: rng.permutation(read_vertices(files[side])).tolist() for side in "ab"}
    numbers = {side: {name: k for k, name in enumerate(listed)} for side, listed in names.items()}
    seeds = np.array([(numbers["a"][u], numbers["b"][v]) for u, v in sorted(read_pairs(files["seeds"]))]) \
        if "seeds" in files else None
    problem = Problem(read_layers(files, numbers, request["directed"]), seeds, read_similarity(files, numbers),
                      "labels-a" in files)
    start = time.perf_counter()
    partners = PEERS[request["peer"]](problem)
    seconds = time.perf_counter() - start
    pairs = [f"{u}\t{names['b'][k]}\n" for u, k in zip(names["a"], partners) if k < len(names["b"])]
    Path(request["out"]).write_text("a\tb\n" + "".join(pairs))
    return seconds
