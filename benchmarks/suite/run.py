"""Measures swanmatch beside its peers, and writes docs/benchmarks.md. See docs/benchmark-suite.md."""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Callable

from measure import Bench, Record
from page import write_page
from plan import FULL, QUICK, SHARES, Job, all_jobs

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


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("--full", action="store_true", help="five trials, larger graphs, long caps and no time budget")
    add("--data", type=Path, metavar="DIR", help="the folder with pairs/ and graphs/ (default ../shared/data)")
    add("--shard", type=shard, metavar="i/k", help="run only part i of k, from 1, and write no page")
    add("--merge", type=Path, nargs="+", metavar="FILE", help="run nothing, and write the page from these results")
    add("--only", type=pattern, metavar="PATTERN", help="run only the jobs whose names match")
    add("--resume", action="store_true", help="keep the results so far, and run the jobs that are missing or failed")
    add("--list", action="store_true", help="print the names of the jobs")
    add("--budget", type=float, metavar="SECONDS", help=f"start no job past this time (default {QUICK.budget:.0f})")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), metavar="N", help="for swanmatch and the peers")
    add("--build", type=Path, default=ROOT / "build", metavar="DIR", help="holds bin/, and gets the results in bench/")
    add("--docs", type=Path, metavar="DIR", help="where the page goes (default docs/, or bench/ with --only)")
    add("--graspologic", default=os.environ.get("GRASPOLOGIC_PYTHON", sys.executable), metavar="PYTHON",
        help="an interpreter that has graspologic (default $GRASPOLOGIC_PYTHON, else this one)")
    args = parser.parse_args()
    if args.data and not ((args.data / "pairs").is_dir() or (args.data / "graphs").is_dir()):
        parser.error(f"{args.data} has neither pairs/ nor graphs/")
    if args.threads < 1:
        parser.error(f"--threads cannot be {args.threads}")
    needed = args.merge or [args.build / "bin/swanmatch", args.build / "bin/swanmatch_benchmarks"]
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
    return {
        "command": "./dev bench" + (" --full" if args.full else ""),
        "hardware": f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
                    f"{memory:.0f} GB; {args.threads} threads",
        "commit": commit.stdout.strip() or "unknown",
    }


def load(paths: list[Path]) -> dict[str, Record]:
    """The last result of each job. A line that an interruption cut short counts as not written."""
    records: dict[str, Record] = {}
    for path in paths:
        for line in path.read_text().splitlines():
            record = json.loads(line) if line.endswith("}}") else None
            if record and (record["status"] != "not run" or record["key"] not in records):
                records[record["key"]] = record
    return records


def run_within(jobs: list[Job], budget: float, save: Callable[[Job, Record], None]) -> None:
    """Each kind of job first gets its share of the time that is left. The rest goes to the jobs passed by."""
    start = time.monotonic()
    deadline: dict[str, float] = {}
    for rationed in (True, False):
        passed_by = []
        for job in jobs:
            now = time.monotonic() - start
            if job.kind not in deadline:
                unserved = sum(share for kind, share in SHARES.items() if kind not in deadline)
                deadline[job.kind] = now + (budget - now) * SHARES[job.kind] / unserved
            if now + job.cost > budget or (rationed and now > deadline[job.kind]):
                passed_by.append(job)
                continue
            record = job.run()
            save(job, record)
            figures = "".join(f", {key} {record[key]:.3g}" for key in ("accuracy", "seconds") if key in record)
            print(f"[{time.monotonic() - start:4.0f} s] {job.key}: {record['status']}{figures}",
                  record.get("error", ""), file=sys.stderr)
        jobs = passed_by
    if jobs:
        print(f"The time budget left {len(jobs)} jobs undone. --resume runs them.", file=sys.stderr)


def measure(args: argparse.Namespace, bench: Bench, results: Path) -> None:
    scale = FULL if args.full else QUICK
    data = args.data or ROOT.parent / "shared/data"
    if not data.is_dir():
        print("There is no data folder, so the real graphs are skipped. See --data.", file=sys.stderr)
    planned = all_jobs(bench, scale, data)
    part, parts = args.shard or (1, 1)
    jobs = [job for job in planned[part - 1::parts] if not args.only or args.only.search(job.key)]
    if not jobs:
        sys.exit("No job matches. --list prints their names.")
    if args.list:
        print("\n".join(job.key for job in jobs))
        return
    if results.exists() and not (args.resume or args.only):
        results.replace(results.with_suffix(".previous"))
    facts = setting(args)
    with results.open("a") as out:
        def save(job: Job, record: Record) -> None:
            place = {"key": job.key, "section": job.section, "row": job.row, "method": job.method}
            print("\n" + json.dumps(place | job.facts | record | {"setting": facts}), end="", file=out, flush=True)

        done = {key for key, record in load([results]).items() if record["status"] in ("ok", "capped", "too large")}
        for job in planned:  # So that the page shows what an interruption or a lost shard left out.
            save(job, {"status": "not run"})
        jobs = [job for job in jobs if not (args.resume and job.key in done)]
        run_within(jobs, scale.budget if args.budget is None else args.budget, save)
    print(f"The results are in {results}", file=sys.stderr)


def main() -> int:
    args = parse_arguments()
    folder = args.build / "bench"
    name = ("full" if args.full else "default") + ("-{}-of-{}".format(*args.shard) if args.shard else "")
    results = folder / f"{name}.jsonl"
    if not args.merge:
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            with closing(Bench(args.build / "bin", Path(scratch), args.threads, args.graspologic)) as bench:
                measure(args, bench, results)
    if args.list:
        return 0
    records = list(load(args.merge or [results]).values())
    if not records or len({record["setting"]["command"] for record in records}) > 1:
        sys.exit("The files must hold results, and either all of default runs or all of full runs.")
    if args.merge or not args.shard:
        print("Wrote", write_page(records, args.docs or (folder if args.only else ROOT / "docs")), file=sys.stderr)
    return int(any(record["status"] == "failed" for record in records))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("Interrupted. --resume goes on from here.")
