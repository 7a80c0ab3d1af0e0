"""The figure that stands for several runs."""

from collections import defaultdict
from statistics import mean, stdev

from plan import OURS, PEER_COST
from records import Record

Row = dict[str, Record]  # By method.

POINT = 0.01


def ok(record: Record | None) -> bool:
    return record is not None and record["status"] == "ok"


def combined(runs: list[Record]) -> Record:
    """The mean of the trials that ran, each the mean of its relabellings. A trial that was capped or failed speaks
    for all. The spread is the standard deviation of the accuracy over the relabellings of one input."""
    firsts = [run for run in runs if not run["relabelling"]]
    trials = [run for run in firsts if run["status"] != "not run"] or firsts
    for trial in trials:
        if not ok(trial):
            return trial
    means = {key: mean(trial[key] for trial in trials) for key in
             ("seconds", "wall", "common_edges", "true_common_edges", "accuracy") if key in trials[0]}
    if any(run["relabelling"] for run in runs):
        accuracies = [[run["accuracy"] for run in runs if ok(run) and run["trial"] == trial["trial"]]
                      for trial in trials]
        means |= {"accuracy": mean(map(mean, accuracies)),
                  "spread": max((stdev(each) for each in accuracies if len(each) > 1), default=0)}
    return trials[0] | means | {"limited": any(trial.get("stopped") == "time_limit" for trial in trials),
                                "trials": len(trials)}


def rows_of(records: list[Record], section: str) -> dict[str, Row]:
    runs: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        if record["section"] == section:
            runs[record["row"]][record["method"]].append(record)
    return {name: {method: combined(each) for method, each in row.items()} for name, row in runs.items()}


def finished_peers(row: Row) -> list[Record]:
    """The most accurate first. There are none to compare with unless we finished too."""
    peers = [row[peer] for peer in PEER_COST if ok(row.get(peer)) and ok(row.get(OURS))]
    return sorted(peers, key=lambda peer: -float(peer["accuracy"]))


def in_doubt(records: list[Record]) -> list[Record]:
    """Our result and the best peer's, wherever we trail it by more than a point."""
    rows = [row for section in ("data", "noise") for row in rows_of(records, section).values()]
    return [record for row in rows for best in finished_peers(row)[:1]
            if best["accuracy"] > row[OURS]["accuracy"] + POINT for record in (row[OURS], best)]
