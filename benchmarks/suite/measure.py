"""Running one program once. Each measurement is a record whose status is ok, capped, failed or absent."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Callable

from inputs import Files, Input
from records import Record
from rich_inputs import RichFiles

SCORES = ("accuracy", "common_edges", "true_common_edges", "ec", "s3")
OWN_LIBRARY = {"graspologic": "graspologic", "POT GW": "ot"}  # The other peers need only NumPy and SciPy.
SECONDS_PER_UNIT = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}


def steadied(run: Callable[[], Record]) -> Record:
    """One pause of the process would spoil the time of a short run, so that is the best of three."""
    records = [run()]
    while len(records) < 3 and records[-1]["status"] == "ok" and records[0]["seconds"] < 0.1:
        records.append(run())
    return min(records, key=lambda record: float(record.get("seconds", 0)))


class PeerServer:
    """peers.py, under some interpreter. `versions` is None if the libraries cannot be imported there."""

    def __init__(self, python: str, libraries: list[str], threads: int) -> None:
        limits = {name: str(threads) for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")}
        self.process = subprocess.Popen(
            [python, str(Path(__file__).with_name("peers.py")), *libraries], env=os.environ | limits,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.versions = self.receive()

    def receive(self) -> Record | None:
        assert self.process.stdout
        line = self.process.stdout.readline()
        return dict(json.loads(line)) if line else None

    def ask(self, request: Record) -> Record:
        if self.versions is None:
            return {"status": "absent"}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        answer = self.receive() or {"status": "failed", "error": "the peer's process ended"}
        return answer | {"versions": self.versions}


@dataclass
class Bench:
    programs: Path
    scratch: Path
    threads: int
    graspologic_python: str
    servers: dict[str, PeerServer] = field(default_factory=dict)

    def close(self) -> None:
        for server in self.servers.values():
            server.process.communicate()

    def run(self, program: str, arguments: list[str | Path], cap: float) -> tuple[Record, Record]:
        """The record of a run, and the JSON that it printed. GNU time gives the peak memory: a child of this
        process would start from the peak of this process."""
        with tempfile.NamedTemporaryFile("r", dir=self.scratch) as usage:
            watched: list[str | Path] = ["time", "-f", "%M", "-o", usage.name, "timeout", "--foreground", "-k", "5"]
            start = time.perf_counter()
            done = subprocess.run([*watched, str(cap), self.programs / program, *arguments],
                                  capture_output=True, text=True)
            wall = time.perf_counter() - start
            if wall >= cap:
                return {"status": "capped", "cap": cap}, {}
            if done.returncode != 0:
                return {"status": "failed", "error": done.stderr.strip()[-300:]}, {}
            peak = int(usage.read().split()[-1]) * 1024 / 1e6
        return {"status": "ok", "wall": wall, "peak_mb": peak}, json.loads(done.stdout)

    def match(self, pair: Input, flags: list[str], limit: float, seed: int) -> Record:
        return steadied(lambda: self.match_once(pair, flags, limit, seed, self.threads))

    def match_once(self, pair: Input, flags: list[str], limit: float, seed: int, threads: int) -> Record:
        files = pair.files()
        truth: list[str | Path] = ["--truth", files.truth] if files.truth else []
        record, found = self.run("swanmatch", [
            "match", files.a, files.b, *truth, *flags, "--json", "-", "--seed", str(seed),
            "--threads", str(threads), "--time-limit", str(limit)], 2 * limit + 30)
        return record | {key: found[key] for key in (*SCORES, "seconds", "stopped", "methods") if key in found}

    def ask(self, request: Record) -> Record:
        library = OWN_LIBRARY.get(request["peer"], "")
        if library not in self.servers:
            python = self.graspologic_python if library == "graspologic" else sys.executable
            self.servers[library] = PeerServer(python, [library] if library else ["numpy", "scipy"], self.threads)
        return steadied(lambda: self.servers[library].ask(request))

    def peer(self, name: str, pair: Input, cap: float, seed: int) -> Record:
        """A peer's result, scored by the code that scores ours."""
        files, out = pair.files(), self.scratch / "peer.tsv"
        request = {"peer": name, "a": str(files.a), "b": str(files.b), "out": str(out), "cap": cap, "seed": seed}
        record = self.ask(request)
        if record["status"] != "ok":
            return record
        scoring, found = self.run("swanmatch", ["score", files.a, files.b, out, "--truth", str(files.truth),
                                                "--json", "-"], 60)
        return record | {key: found[key] for key in SCORES} if found else scoring

    def match_rich(self, pair: Callable[[], RichFiles], limit: float, seed: int) -> Record:
        files, out = pair(), self.scratch / "ours.tsv"
        graphs = Input("", 0, lambda: Files(files.a, files.b, None))
        record = self.match(graphs, [*files.flags(), "-o", str(out)], limit, seed)
        return record | {"accuracy": files.accuracy(out)} if record["status"] == "ok" else record

    def peer_rich(self, name: str, pair: Callable[[], RichFiles], cap: float, seed: int) -> Record:
        files, out = pair(), self.scratch / "peer.tsv"
        paths = {option: str(path) for option, path in {"a": files.a, "b": files.b, **files.extras}.items()}
        record = self.ask({"peer": name, "files": paths, "directed": files.directed, "out": str(out), "cap": cap,
                           "seed": seed})
        return record | {"accuracy": files.accuracy(out)} if record["status"] == "ok" else record

    def threads_against_processes(self, pair: Input, flags: list[str], limit: float, seed: int) -> Record:
        """The best of three turns of each."""
        run = partial(self.match_once, pair, flags, limit, seed)
        threaded, apart = [], []
        with ThreadPoolExecutor(2) as pool:
            for _ in range(3):
                threaded.append(run(2))
                apart.append(list(pool.map(run, [1, 1])))
                for record in (threaded[-1], *apart[-1]):
                    if record["status"] != "ok":
                        return record
                    if record["stopped"] == "time_limit":
                        return {"status": "capped", "cap": limit}
        return {"status": "ok", "seconds": min(record["seconds"] for record in threaded),
                "process_seconds": min((one["seconds"] + other["seconds"]) / 2 for one, other in apart)}

    def benchmark_names(self) -> list[str]:
        listed = subprocess.run([self.programs / "swanmatch_benchmarks", "--benchmark_list_tests"],
                                capture_output=True, text=True, check=True)
        return list(dict.fromkeys(listed.stdout.splitlines()))

    def benchmark(self, name: str, least: float, cap: float) -> Record:
        """One Google Benchmark, in a process of its own so that the peak memory is its own."""
        pattern = re.sub(r"[][.*+?(){}|^$\\]", r"\\\g<0>", name)
        record, report = self.run("swanmatch_benchmarks", [
            f"--benchmark_filter=^{pattern}$", f"--benchmark_min_time={least}", "--benchmark_format=json"], cap)
        if not report:
            return record
        result = report["benchmarks"][0]
        if result.get("error_occurred"):
            return {"status": "failed", "error": result["error_message"]}
        counters = {key: value for key, value in result.items()
                    if isinstance(value, float) and key not in ("real_time", "cpu_time")}
        seconds = result["real_time"] * SECONDS_PER_UNIT[result["time_unit"]]
        return record | {"seconds": seconds, "threads": result["threads"], "counters": counters}
