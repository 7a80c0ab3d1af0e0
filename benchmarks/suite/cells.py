"""From the records of single runs to the cells of tables."""

import math
from collections import defaultdict
from statistics import mean
from typing import Iterable

from measure import Record

Row = dict[str, Record]  # By method.


def combined(trials: list[Record]) -> Record:
    """The mean of the trials that ran. One that was capped or failed speaks for all."""
    ran = [trial for trial in trials if trial["status"] != "not run"] or trials
    for trial in ran:
        if trial["status"] != "ok":
            return trial
    means = {key: mean(trial[key] for trial in ran) for key in
             ("accuracy", "seconds", "wall", "common_edges", "true_common_edges") if key in ran[0]}
    accuracies = [trial.get("accuracy", 0) for trial in ran]
    return ran[0] | means | {"spread": max(accuracies) - min(accuracies),
                             "limited": any(trial.get("stopped") == "time_limit" for trial in ran)}


def rows_of(records: list[Record], section: str) -> dict[str, Row]:
    trials: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        if record["section"] == section:
            trials[record["row"]][record["method"]].append(record)
    return {name: {method: combined(runs) for method, runs in row.items()} for name, row in trials.items()}


def ok(record: Record | None) -> bool:
    return record is not None and record["status"] == "ok"


def number(value: float) -> str:
    """Three significant digits, without an exponent."""
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value))))}f}"


def status(record: Record) -> str:
    return f"over {record['cap']:g} s" if record["status"] == "capped" else str(record["status"])


def accuracy_and_time(record: Record) -> str:
    if not ok(record):
        return status(record)
    return f"{record['accuracy']:.3f} / {number(record['seconds'])}" + (" †" if record["limited"] else "")


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
