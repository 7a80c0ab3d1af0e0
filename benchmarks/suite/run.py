"""Measures swanmatch beside its peers, and writes docs/benchmarks.md. See docs/benchmark-suite.md."""

import argparse
import json
import math
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from measure import Bench
from page import write_page, write_rich_section
from plan import FULL, QUICK, Job, Plan, shard_of
from records import Record, merged, read
from results import in_doubt, ok

ROOT = Path(__file__).resolve().parents[2]


def shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"'{text}' is not i/k with i from 1 to k")
    return int(found[1]), int(found[2])


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}' is not a regular expression: {error}") from error


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number of seconds")
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("--full", action="store_true", help="five trials, larger graphs and long caps")
    add("--rich", action="store_true",
        help="run only the graphs with weights, layers, types or features, and write only their part of the page")
    add("--data", type=Path, metavar="DIR", help="the folder with pairs/, graphs/ and rich/ (default ../shared/data)")
    add("--shard", type=shard, metavar="i/k", help="run only part i of k, from 1, and write no page")
    add("--merge", type=Path, nargs="+", metavar="FILE", help="run nothing, and write the page from these results")
    add("--only", type=pattern, metavar="PATTERN", help="run only the jobs whose names match")
    add("--resume", action="store_true", help="keep the results so far, and run the jobs that are missing or failed")
    add("--list", action="store_true", help="print the names of the jobs")
    add("--cap", type=seconds, metavar="SECONDS",
        help=f"the longest run of a peer (default {QUICK.peer_cap}, or {FULL.peer_cap} with --full)")
    add("--slow-peers", action="store_true",
        help="run only the peers that fit --cap but not the default cap, and keep their results for later pages")
    add("--budget", type=float, default=math.inf, metavar="SECONDS", help="start no job past this time")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), metavar="N", help="for swanmatch and the peers")
    add("--build", type=Path, default=ROOT / "build", metavar="DIR", help="holds bin/, and gets the results in bench/")
    add("--docs", type=Path, metavar="DIR", help="where the page goes (default docs/, or bench/ with --only)")
    add("--graspologic", default=os.environ.get("GRASPOLOGIC_PYTHON", sys.executable), metavar="PYTHON",
        help="an interpreter that has graspologic (default $GRASPOLOGIC_PYTHON, else this one)")
    args = parser.parse_args()
    if args.data and not any((args.data / name).is_dir() for name in ("pairs", "graphs", "rich")):
        parser.error(f"{args.data} has none of pairs/, graphs/ and rich/")
    if args.slow_peers and (args.cap or 0) <= (FULL if args.full else QUICK).peer_cap:
        parser.error("--slow-peers needs a --cap above the default")
    if args.threads < 1:
        parser.error(f"--threads cannot be {args.threads}")
    programs = ["swanmatch"] if args.rich else ["swanmatch", "swanmatch_benchmarks"]
    needed = args.merge or [args.build / "bin" / name for name in programs]
    missing = [str(path) for path in needed if not path.is_file()]
    missing += [name for name in ("time", "timeout", args.graspologic) if not args.merge and not shutil.which(name)]
    if missing:
        parser.error("cannot find " + ", ".join(missing))
    return args


def setting(args: argparse.Namespace) -> Record:
    """What each record says of the run that made it."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9
    commit = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=ROOT, capture_output=True, text=True)
    options = ["--full"] * args.full + ["--rich"] * args.rich + ["--slow-peers"] * args.slow_peers
    options += ["--cap", f"{args.cap:g}"] if args.cap else []
    options += ["--only", args.only.pattern] if args.only else []
    return {
        "command": shlex.join(["./dev", "bench", *options]),
        "hardware": f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
                    f"{memory:.0f} GB; {args.threads} threads",
        "commit": commit.stdout.strip() or "unknown",
    }


class Runner:
    """Runs jobs while the budget lasts, and appends each result to a file."""

    def __init__(self, args: argparse.Namespace, results: Path) -> None:
        self.results, self.budget, self.setting = results, args.budget, setting(args)
        self.start = time.monotonic()

    def save(self, job: Job, record: Record) -> None:
        place = {"key": job.key, "section": job.section, "row": job.row, "method": job.method, "trial": job.trial,
                 "relabelling": job.relabelling}
        with self.results.open("a") as out:
            out.write("\n" + json.dumps(place | job.facts | record | {"setting": self.setting}))

    def run(self, jobs: list[Job]) -> None:
        for done, job in enumerate(jobs):
            if time.monotonic() - self.start >= self.budget:
                print(f"The time budget left {len(jobs) - done} jobs undone. --resume runs them.", file=sys.stderr)
                return
            record = job.result()
            self.save(job, record)
            figures = "".join(f", {key} {record[key]:.3g}" for key in ("accuracy", "seconds") if key in record)
            print(f"[{time.monotonic() - self.start:4.0f} s] {job.key}: {record['status']}{figures}",
                  record.get("error", ""), file=sys.stderr)


def settle_doubts(runner: Runner, jobs: list[Job], sources: list[Path], done: set[str]) -> None:
    """Repeats us and the best peer on other labels wherever we look behind. Another peer may then be the best."""
    while True:
        doubted = {(record["section"], record["row"], record["method"]) for record in in_doubt(merged(sources))}
        repeats = [repeat for job in jobs if (job.section, job.row, job.method) in doubted and job.trial == 0
                   for repeat in job.relabellings() if repeat.key not in done]
        if not repeats:
            return
        done = done | {job.key for job in repeats}
        runner.run(repeats)


def measure(args: argparse.Namespace, bench: Bench, results: Path, kept: list[Path]) -> None:
    scale = FULL if args.full else QUICK
    data = args.data or ROOT.parent / "shared/data"
    if not data.is_dir():
        print("There is no data folder, so the real graphs are skipped. See --data.", file=sys.stderr)
    cap = args.cap or scale.peer_cap
    plan = Plan(bench, scale, cap, data)
    planned = list(plan.rich_jobs()) if args.rich else plan.jobs()
    jobs = [job for job in shard_of(planned, *(args.shard or (1, 1)))
            if (not args.only or args.only.search(job.key)) and (job.slow or not args.slow_peers)]
    if not jobs:
        sys.exit("No job matches. --list prints their names.")
    if args.list:
        print("\n".join(job.key for job in jobs))
        return
    if results.exists() and not (args.resume or args.only or args.slow_peers):
        results.replace(results.with_suffix(".previous"))
    runner = Runner(args, results)
    for job in jobs if args.slow_peers else planned:
        runner.save(job, {"status": "not run"})  # So that the page shows what an interruption or a shard left out.
    done = {key for key, record in read(results).items() if args.resume and (ok(record) or record.get("cap", 0) >= cap)}
    runner.run([job for job in jobs if job.key not in done])
    if not args.slow_peers:
        settle_doubts(runner, jobs, [*kept, results], done)
    print(f"The results are in {results}", file=sys.stderr)


def main() -> int:
    args = parse_arguments()
    folder = args.build / "bench"
    size = ("full" if args.full else "default") + "-rich" * args.rich
    slow_peers = folder / f"{size}-slow-peers.jsonl"
    results = slow_peers if args.slow_peers else folder / f"{size}.jsonl"
    if args.shard:
        results = results.with_stem("{}-{}-of-{}".format(results.stem, *args.shard))
    kept = [slow_peers] if slow_peers.exists() else []
    if not args.merge:
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            with closing(Bench(args.build / "bin", Path(scratch), args.threads, args.graspologic)) as bench:
                measure(args, bench, results, kept)
    if args.list:
        return 0
    records = merged(args.merge or [*kept, results])
    if len({record["setting"]["command"].startswith("./dev bench --full") for record in records}) != 1:
        sys.exit("The files must hold results, and either all of default runs or all of full runs.")
    if args.merge or not (args.shard or args.slow_peers):
        write = write_rich_section if args.rich else write_page
        print("Wrote", write(records, args.docs or (folder if args.only else ROOT / "docs")), file=sys.stderr)
    return int(any(record["status"] == "failed" for record in records))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("Interrupted. --resume goes on from here.")
