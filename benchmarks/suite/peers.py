"""Other people's matchers, as a server: a JSON request on each line of input, and an answer on each line of output.

The libraries are imported once. Each request runs in a fork, which is ended when it reaches its cap. Only the matching
is timed. It needs only NumPy and SciPy, so that it can run under another interpreter.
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

import rich_peers

Matrix = npt.NDArray[np.float64]
Partners = npt.NDArray[np.int64]
Sparse = Any  # A symmetric scipy.sparse.csr_matrix.


def degrees(graph: Sparse) -> Matrix:
    return np.asarray(graph.sum(axis=1)).ravel()


def best_assignment(scores: Matrix) -> Partners:
    return np.asarray(linear_sum_assignment(scores, maximize=True)[1])


def scipy_faq(a: Sparse, b: Sparse, start: Matrix | str = "barycenter") -> Partners:
    options = {"maximize": True, "P0": start}
    return np.asarray(quadratic_assignment(a.toarray(), b.toarray(), method="faq", options=options).col_ind)


def scipy_convex(a: Sparse, b: Sparse) -> Partners:
    """FAQ, from 100 Frank–Wolfe steps on the convex relaxation, which is the least ‖AP − PB‖² = ⟨P, G⟩.

    G = A²P + PB² − 2APB is linear in P, so a step mixes in its value at a corner, and multiplies no dense matrices."""
    size = a.shape[0]
    rows = np.arange(size)
    a_squared, b_squared = (a @ a).toarray(), (b @ b).toarray()
    p = np.full((size, size), 1 / size)
    gradient = (a_squared.sum(axis=1)[:, None] + b_squared.sum(axis=0) - 2 * np.outer(degrees(a), degrees(b))) / size
    for _ in range(100):
        corner = linear_sum_assignment(gradient - gradient.mean(axis=0))[1]  # The same optimum, found sooner.
        at_corner = a_squared.take(np.argsort(corner), axis=1) + b_squared[corner] - (2 * a @ b[corner]).toarray()
        here, across, there = np.vdot(p, gradient), gradient[rows, corner].sum(), at_corner[rows, corner].sum()
        if across >= here - 1e-9:
            break
        step = min(1.0, (here - across) / (here - 2 * across + there))
        p *= 1 - step
        p[rows, corner] += step
        gradient *= 1 - step
        gradient += step * at_corner
    return scipy_faq(a, b, p)


def numpy_profiles(a: Sparse, b: Sparse) -> Partners:
    """Degree profiles under the 1-Wasserstein distance, then up to 30 rounds of assignment on A P B. Twins may swap
    for ever, so the rounds also end when three in a row have brought no more common edges."""
    levels = np.unique([degrees(a), degrees(b)])

    def areas(graph: Sparse) -> Matrix:
        column = degrees(graph)[:, None]
        below = graph @ (column <= levels[:-1]).astype(float) / np.maximum(column, 1)
        return np.asarray(np.where(column > 0, below, 1) * np.diff(levels))

    partners = best_assignment(-cdist(areas(a), areas(b), "cityblock"))
    common = []
    for _ in range(30):
        witnesses = (a @ b[partners]).toarray()
        common.append(witnesses[np.arange(len(partners)), partners].sum())
        if len(common) - np.argmax(common) > 3:
            break
        before, partners = partners, best_assignment(witnesses)
        if np.array_equal(before, partners):
            break
    return partners


def numpy_grampa(a: Sparse, b: Sparse) -> Partners:
    dense = a.toarray(), b.toarray()
    (lam, u), (mu, v) = (np.linalg.eigh(g / np.sqrt(len(g) * g.mean() * (1 - g.mean()))) for g in dense)
    core = np.outer(u.sum(axis=0), v.sum(axis=0)) / (np.subtract.outer(lam, mu) ** 2 + 0.2**2)
    return best_assignment(u @ core @ v.T)


def graspologic(a: Sparse, b: Sparse) -> Partners:
    result = importlib.import_module("graspologic.match").graph_match(a.toarray(), b.toarray(), rng=0)
    return np.asarray(result.indices_B[np.argsort(result.indices_A)])


PEERS: dict[str, Callable[[Sparse, Sparse], Partners]] = {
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
    matrices = []
    for edges, listed in zip(graphs, names):
        order = np.argsort(listed)
        ends = order[np.searchsorted(listed, edges, sorter=order)].T
        arcs = scipy.sparse.csr_matrix((np.ones(len(edges)), ends), shape=(size, size))
        matrices.append((arcs + arcs.T).sign().tocsr())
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
                task = pool.apply_async(rich_peers.solve if "files" in request else solve, [request])
                answer = {"status": "ok", "seconds": task.get(request["cap"])}
            except multiprocessing.TimeoutError:
                answer = {"status": "capped", "cap": request["cap"]}
            except Exception as error:  # A peer's failure is a result.
                answer = {"status": "failed", "error": repr(error)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1:])
