"""What the suite measures, as a list of independent jobs."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

from inputs import Files, Input, data_inputs, random_pair, stored
from measure import Bench, Record

OURS = "swanmatch"

# Our baselines, each with the peer that runs the same method.
BASELINES = {"faq": "SciPy FAQ", "grampa": "NumPy GRAMPA"}

# Rough seconds at 1,000 vertices. They only order the jobs, and keep the default run from starting hopeless ones.
PEER_COST = {"NumPy profiles": 0.5, "NumPy GRAMPA": 0.7, "SciPy FAQ": 4.0, "graspologic": 4.0, "SciPy convex": 14.0}

# The mean degree of each family, and its retentions from easy to hopeless.
FAMILIES = {
    "sparse": (4, [0.95, 0.85, 0.75, 0.65]),
    "dense": (60, [0.95, 0.85, 0.75, 0.65]),
    "regular": (10, [0.95, 0.8, 0.7]),
    "power-law": (8, [0.95, 0.8, 0.65, 0.5]),
    "geometric": (12, [0.95, 0.85, 0.75, 0.65]),
}

# The share of a time budget that each kind of job gets, in the order in which they run.
SHARES = {"scaling": 0.06, "threads": 0.03, "noise": 0.04, "data": 0.32, "micro": 0.25, "peers": 0.3}


@dataclass(frozen=True)
class Scale:
    trials: int
    noise_vertices: int
    sizes: list[int]
    match_limit: float  # Seconds, at least; large generated graphs get more.
    peer_cap: float
    micro_least: float
    micro_cap: float
    budget: float


QUICK = Scale(1, 400, [1000, 10_000, 100_000, 1_000_000], 30, 10, 0.05, 15, 600)
FULL = Scale(5, 1000, [1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000], 600, 300, 0.5, 600, float("inf"))


@dataclass(frozen=True)
class Job:
    section: str
    row: str
    method: str
    trial: int
    kind: str  # A key of SHARES.
    cost: float  # Rough seconds.
    run: Callable[[], Record]
    facts: Record

    @property
    def key(self) -> str:
        return f"{self.section}/{self.row}/{self.method}/{self.trial}"


def contest(bench: Bench, scale: Scale, section: str, pair: Input, trial: int, facts: Record) -> Iterator[Job]:
    """`match`, the peers and our baselines on one input."""
    facts = facts | {"vertices": pair.vertices, "edges": pair.edges}
    job = partial(Job, section, pair.name, trial=trial, facts=facts)
    run = partial(bench.match, pair, [], scale.match_limit, trial)
    yield job(OURS, kind=section, cost=pair.edges / 50_000, run=run)
    for peer, unit in PEER_COST.items():
        cost = unit * (pair.vertices / 1000) ** 2.5
        if cost > scale.peer_cap:
            yield job(peer, kind="peers", cost=0, run=lambda: {"status": "too large"})
            continue
        yield job(peer, kind="peers", cost=cost, run=partial(bench.peer, peer, pair, scale.peer_cap, trial))
        for method in (ours for ours, theirs in BASELINES.items() if theirs == peer):
            run = partial(bench.match, pair, ["--method", method], scale.peer_cap, trial)
            yield job(method, kind="peers", cost=cost, run=run)


def accuracy_jobs(bench: Bench, scale: Scale, data: Path) -> Iterator[Job]:
    for trial in range(scale.trials):
        for pair in data_inputs(data, trial, bench.scratch):
            yield from contest(bench, scale, "data", pair, trial, {})
        for family, (degree, retentions) in FAMILIES.items():
            for retention in retentions:
                pair = random_pair(family, scale.noise_vertices, degree, retention, trial, bench.scratch)
                yield from contest(bench, scale, "noise", pair, trial, {"family": family, "retention": retention})


def speed_jobs(bench: Bench, scale: Scale) -> Iterator[Job]:
    for size in scale.sizes:
        pair = random_pair("sparse", size, 10, 0.8, 0, bench.scratch)
        run = partial(bench.match, pair, [], max(scale.match_limit, size / 6000))
        yield Job("scaling", pair.name, OURS, 0, "scaling", size / 20_000, run, {"vertices": size})
    for method, family, size, degree in (("lazy", "sparse", 50_000, 10), ("dense", "dense", 1000, 100),
                                         ("edge-pairs", "sparse", 1000, 6)):
        pair = random_pair(family, size, degree, 0.85, 0, bench.scratch)
        run = partial(bench.threads_against_processes, pair, ["--method", method], 2 * scale.match_limit)
        yield Job("threads", pair.name, method, 0, "threads", 5, run, {})
    for position, name in enumerate(bench.benchmark_names()):
        limit = name.startswith("machine_")
        run = partial(bench.benchmark, name, 0.5 if limit else scale.micro_least, scale.micro_cap)
        yield Job("micro", name, OURS, 0, "micro", 0 if limit else 1, run, {"position": position})


def objective_jobs(bench: Bench, scale: Scale, data: Path) -> Iterator[Job]:
    """Two species have no true matching, so the conserved structure is all that counts."""
    files = Files(data / "graphs/biogrid-yeast.edges.gz", data / "graphs/biogrid-human.edges.gz", None)
    if scale is FULL and files.a.exists() and files.b.exists():
        pair = stored("biogrid-yeast, biogrid-human", files)
        for flags, limit in (("--objective ec", 60.0), ("--objective s3", 60.0), ("--method faq", scale.match_limit)):
            run = partial(bench.match, pair, flags.split(), limit)
            yield Job("objectives", pair.name, flags, 0, "data", 60, run, {})


def all_jobs(bench: Bench, scale: Scale, data: Path) -> list[Job]:
    """By kind, the cheapest first. The order is the same on every machine, so that shards agree."""
    jobs = [*speed_jobs(bench, scale), *accuracy_jobs(bench, scale, data), *objective_jobs(bench, scale, data)]
    return sorted(jobs, key=lambda job: (list(SHARES).index(job.kind), job.cost))
