"""Other people's matchers, as a server: a JSON request on each line of input, and an answer on each line of output.

The libraries are imported once. Each request runs in a fork, which is ended when it reaches its cap. Only the matching
is timed. This file imports nothing of the suite, so that it can run under another interpreter.
"""
# mypy: disable-error-code="import"

import importlib
import json
import multiprocessing
import sys
import time
from typing import Any, Callable

import numpy as np
import numpy.typing as npt
import scipy.sparse
from scipy.optimize import linear_sum_assignment, quadratic_assignment
from scipy.spatial.distance import cdist

Matrix = npt.NDArray[np.float64]
Partners = npt.NDArray[np.int64]


def best_assignment(scores: Matrix) -> Partners:
    return np.asarray(linear_sum_assignment(scores, maximize=True)[1])


def scipy_faq(a: Matrix, b: Matrix, start: Matrix | str = "barycenter") -> Partners:
    return np.asarray(quadratic_assignment(a, b, method="faq", options={"maximize": True, "P0": start}).col_ind)


def scipy_convex(a: Matrix, b: Matrix) -> Partners:
    """FAQ, from 100 Frank–Wolfe steps on the convex relaxation, which is the least ‖AP − PB‖²."""
    size = len(a)
    p = np.full((size, size), 1 / size)
    residual = a @ p - p @ b
    for _ in range(100):
        corner = best_assignment(residual @ b - a @ residual)
        change = a[:, np.argsort(corner)] - b[corner] - residual
        slope = np.vdot(residual, change)
        if slope >= 0:
            break
        step = min(1.0, float(-slope / np.vdot(change, change)))
        p *= 1 - step
        p[np.arange(size), corner] += step
        residual += step * change
    return scipy_faq(a, b, p)


def numpy_profiles(a: Matrix, b: Matrix) -> Partners:
    """Degree profiles under the 1-Wasserstein distance, then up to 30 rounds of assignment on A P B."""
    levels = np.unique([a.sum(axis=1), b.sum(axis=1)])
    first, second = scipy.sparse.csr_matrix(a), scipy.sparse.csr_matrix(b)

    def areas(graph: Any, degrees: Matrix) -> Matrix:
        below = graph @ (degrees[:, None] <= levels[:-1]).astype(float) / np.maximum(degrees, 1)[:, None]
        return np.asarray(np.where(degrees[:, None] > 0, below, 1) * np.diff(levels))

    partners = best_assignment(-cdist(areas(first, a.sum(axis=1)), areas(second, b.sum(axis=1)), "cityblock"))
    for _ in range(30):
        before, partners = partners, best_assignment((first @ second[partners]).toarray())
        if np.array_equal(before, partners):
            break
    return partners


def numpy_grampa(a: Matrix, b: Matrix) -> Partners:
    (lam, u), (mu, v) = (np.linalg.eigh(g / np.sqrt(len(g) * g.mean() * (1 - g.mean()))) for g in (a, b))
    core = np.outer(u.sum(axis=0), v.sum(axis=0)) / (np.subtract.outer(lam, mu) ** 2 + 0.2**2)
    return best_assignment(u @ core @ v.T)


def graspologic(a: Matrix, b: Matrix) -> Partners:
    result = importlib.import_module("graspologic.match").graph_match(a, b, rng=0)
    return np.asarray(result.indices_B[np.argsort(result.indices_A)])


PEERS: dict[str, Callable[[Matrix, Matrix], Partners]] = {
    "NumPy profiles": numpy_profiles,
    "NumPy GRAMPA": numpy_grampa,
    "SciPy FAQ": scipy_faq,
    "SciPy convex": scipy_convex,
    "graspologic": graspologic,
}


def solve(request: dict[str, Any]) -> float:
    """Matches two edge lists under random numbers, the smaller graph padded, and writes the pairs. Gives the time."""
    rng = np.random.default_rng(request["seed"])
    graphs = [np.loadtxt(request[side], dtype=np.int64, ndmin=2) for side in "ab"]
    names = [rng.permutation(np.unique(edges)) for edges in graphs]
    size = max(map(len, names))
    matrices = [np.zeros((size, size)) for _ in graphs]
    for matrix, edges, listed in zip(matrices, graphs, names):
        order = np.argsort(listed)
        u, v = order[np.searchsorted(listed, edges, sorter=order)].T
        matrix[u, v] = matrix[v, u] = 1
    start = time.perf_counter()
    partners = PEERS[request["peer"]](*matrices)[: len(names[0])]
    seconds = time.perf_counter() - start
    real = partners < len(names[1])
    np.savetxt(request["out"], np.stack([names[0][real], names[1][partners[real]]], axis=1), "%d", "\t")
    return seconds


def serve(libraries: list[str]) -> None:
    try:
        print(json.dumps({name: importlib.import_module(name).__version__ for name in libraries}), flush=True)
    except ImportError as missing:
        sys.exit(f"{' or '.join(libraries)} is absent: {missing}")
    for line in sys.stdin:
        request = json.loads(line)
        answer: dict[str, Any]
        with multiprocessing.get_context("fork").Pool(1) as pool:
            try:
                answer = {"status": "ok", "seconds": pool.apply_async(solve, [request]).get(request["cap"])}
            except multiprocessing.TimeoutError:
                answer = {"status": "capped", "cap": request["cap"]}
            except Exception as error:  # A peer's failure is a result.
                answer = {"status": "failed", "error": repr(error)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1:])
