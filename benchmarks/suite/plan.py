"""What the suite measures, as a list of independent jobs."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

from inputs import Files, Input, data_inputs, random_pair, stored
from measure import Bench
from records import Record
from rich_inputs import RichSet, rich_sets

OURS = "swanmatch"

# Our baselines, each with the peer that runs the same method.
BASELINES = {"faq": "SciPy FAQ", "grampa": "NumPy GRAMPA"}

# Seconds at 1,000 vertices, on the safe side. A peer is not started where it would pass its cap.
PEER_COST = {"NumPy profiles": 0.5, "NumPy GRAMPA": 0.7, "SciPy FAQ": 8.0, "graspologic": 12.0, "SciPy convex": 36.0}
RICH_PEER_COST = {"SciPy FAQ": 8.0, "graspologic": 12.0, "POT GW": 8.0}

# The mean degree of each family, and its retentions from easy to hopeless.
FAMILIES = {
    "sparse": (4, [0.95, 0.85, 0.75, 0.65]),
    "dense": (60, [0.95, 0.85, 0.75, 0.65]),
    "regular": (10, [0.95, 0.8, 0.7]),
    "power-law": (8, [0.95, 0.8, 0.65, 0.5]),
    "geometric": (12, [0.95, 0.85, 0.75, 0.65]),
}


@dataclass(frozen=True)
class Scale:
    trials: int
    noise_vertices: int
    sizes: list[int]
    complete_sizes: list[int]
    match_limit: float  # Seconds, at least; large generated graphs get more.
    peer_cap: float
    micro_least: float
    micro_cap: float


QUICK = Scale(1, 400, [1000, 10_000, 100_000, 1_000_000], [2000], 30, 10, 0.05, 30)
FULL = Scale(5, 1000, [1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000], [2000, 5000], 600, 300, 0.5, 600)


@dataclass(frozen=True)
class Job:
    section: str
    row: str
    method: str
    trial: int
    run: Callable[[int], Record]  # Takes the seed, by which every method renumbers the vertices.
    facts: Record
    relabelling: int = 0
    slow: bool = False  # A peer that the usual cap leaves out.

    @property
    def key(self) -> str:
        repeat = f".{self.relabelling}" if self.relabelling else ""
        return f"{self.section}/{self.row}/{self.method}/{self.trial}{repeat}"

    def result(self) -> Record:
        return self.run(self.trial + 1000 * self.relabelling)

    def relabellings(self) -> list["Job"]:
        return [] if self.slow else [replace(self, relabelling=k) for k in range(1, 5)]


def expected_seconds(unit: float, vertices: int) -> float:
    return float(unit * (vertices / 1000) ** 2.5)


@dataclass(frozen=True)
class Plan:
    bench: Bench
    scale: Scale
    peer_cap: float
    data: Path

    def jobs(self) -> list[Job]:
        """The order is the same on every machine, so that shards agree."""
        return [*self.speed_jobs(), *self.micro_jobs(), *self.accuracy_jobs(), *self.rich_jobs(),
                *self.objective_jobs()]

    def speed_jobs(self) -> Iterator[Job]:
        bench, limit = self.bench, self.scale.match_limit
        for size in self.scale.sizes:
            pair = random_pair("sparse", size, 10, 0.8, 0, bench.scratch)
            run = partial(bench.match, pair, [], max(limit, size / 6000))
            yield Job("scaling", pair.name, OURS, 0, run, {"vertices": size})
        for method, family, size, degree in (("lazy", "sparse", 50_000, 10), ("dense", "dense", 1000, 100),
                                             ("edge-pairs", "sparse", 1000, 6)):
            pair = random_pair(family, size, degree, 0.85, 0, bench.scratch)
            run = partial(bench.threads_against_processes, pair, ["--method", method], 2 * limit)
            yield Job("threads", pair.name, method, 0, run, {})

    def micro_jobs(self) -> Iterator[Job]:
        def job(position: int, name: str) -> Job:
            least = 0.5 if name.startswith("machine_") else self.scale.micro_least
            return Job("micro", name, OURS, 0, lambda _: self.bench.benchmark(name, least, self.scale.micro_cap),
                       {"position": position})

        names = [name for name in self.bench.benchmark_names() if self.scale is FULL or "/slow_" not in name]
        return (job(position, name) for position, name in enumerate(names))

    def accuracy_jobs(self) -> Iterator[Job]:
        for trial in range(self.scale.trials):
            for pair in data_inputs(self.data, trial, self.bench.scratch):
                yield from self.contest("data", pair, trial, {})
            for family, (degree, retentions) in FAMILIES.items():
                for retention in retentions:
                    pair = random_pair(family, self.scale.noise_vertices, degree, retention, trial, self.bench.scratch)
                    yield from self.contest("noise", pair, trial, {"family": family, "retention": retention})

    def contest(self, section: str, pair: Input, trial: int, facts: Record) -> Iterator[Job]:
        """`match`, the peers and our baselines on one input."""
        job = partial(Job, section, pair.name, trial=trial, facts=facts | {"vertices": pair.vertices})
        yield job(OURS, run=partial(self.bench.match, pair, [], self.scale.match_limit))
        for peer, unit in PEER_COST.items():
            cost = expected_seconds(unit, pair.vertices)
            slow = cost > self.scale.peer_cap
            if cost > self.peer_cap:
                yield job(peer, run=lambda _: {"status": "too large"}, slow=slow)
                continue
            yield job(peer, run=partial(self.bench.peer, peer, pair, self.peer_cap), slow=slow)
            for method in (ours for ours, theirs in BASELINES.items() if theirs == peer and not slow):
                yield job(method, run=partial(self.bench.match, pair, ["--method", method], self.peer_cap))

    def rich_jobs(self) -> Iterator[Job]:
        for position, graphs in enumerate(rich_sets(self.data, self.bench.scratch, self.scale.complete_sizes)):
            facts = {"position": position, "vertices": graphs.vertices, "given": graphs.given}
            if not graphs.pairs:
                yield Job("rich", graphs.name, OURS, 0, lambda _: {"status": "absent"}, facts)
            for trial in range(len(graphs.pairs)):
                yield from self.rich_contest(graphs, trial, facts | {"pairs": len(graphs.pairs)})

    def rich_contest(self, graphs: RichSet, trial: int, facts: Record) -> Iterator[Job]:
        """Each pair of a set is a trial. POT's Gromov–Wasserstein takes symmetric matrices only."""
        job, pair = partial(Job, "rich", graphs.name, trial=trial, facts=facts), graphs.pairs[trial]
        yield job(OURS, run=partial(self.bench.match_rich, pair, 2 * self.scale.match_limit))
        for peer, unit in RICH_PEER_COST.items():
            if peer == "POT GW" and "directed" in graphs.given:
                continue
            cost = expected_seconds(unit, graphs.vertices)
            if cost > self.peer_cap:
                yield job(peer, run=lambda _: {"status": "too large"}, slow=True)
            else:
                yield job(peer, run=partial(self.bench.peer_rich, peer, pair, self.peer_cap),
                          slow=cost > self.scale.peer_cap)

    def objective_jobs(self) -> Iterator[Job]:
        """Two species have no true matching, so the conserved structure is all that counts."""
        files = Files(self.data / "graphs/biogrid-yeast.edges.gz", self.data / "graphs/biogrid-human.edges.gz", None)
        if self.scale is FULL and files.a.exists() and files.b.exists():
            pair = stored("biogrid-yeast, biogrid-human", files)
            for flags, limit in (("--objective ec", 60), ("--objective s3", 60), ("--method faq", FULL.match_limit)):
                yield Job("objectives", pair.name, flags, 0, partial(self.bench.match, pair, flags.split(), limit), {})


def shard_of(jobs: list[Job], part: int, parts: int) -> list[Job]:
    """All the jobs on one input go to one shard, so that one machine times the methods that are compared."""
    inputs = list(dict.fromkeys((job.section, job.row) for job in jobs))
    mine = set(inputs[part - 1::parts])
    return [job for job in jobs if (job.section, job.row) in mine]
