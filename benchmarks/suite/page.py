"""The page of results. Each section is a list of paragraphs."""

import math
from pathlib import Path
from statistics import median

from cells import Row, accuracy_and_time, number, ok, rows_of, status, table
from measure import Record
from plan import BASELINES, FAMILIES, OURS, PEER_COST
from plots import noise_plot, scaling_plot

NOTHING = "Nothing was measured here in this run."


def introduction(records: list[Record]) -> list[str]:
    settings = sorted({tuple(record["setting"].values()) for record in records if record["status"] != "not run"})
    versions = sorted({" ".join(library) for record in records for library in record.get("versions", {}).items()})
    return [
        "# Benchmarks",
        "The [benchmark suite](benchmark-suite.md) writes this page, and describes its inputs and peers."
        + (f" The peers ran on {', '.join(versions)}." if versions else ""),
        table(["command", "hardware", "commit"], ([f"`{command}`", *rest] for command, *rest in settings)),
        "A cell holds accuracy / seconds, without reading the files. † marks a run of ours that its time limit "
        "stopped. A peer is *over* its cap, *absent* if it is not installed, or not started on an input that is "
        "*too large* for the cap. *Not run* is what the run's time budget left out.",
    ]


def against_peers(row: Row) -> list[str]:
    """Our lead over the most accurate peer that finished, and our speed against the fastest of equal accuracy."""
    ours = row[OURS]
    peers = [row[peer] for peer in PEER_COST if ok(row[peer])]
    if not ok(ours) or not peers:
        return ["", ""]
    lead = ours["accuracy"] - max(peer["accuracy"] for peer in peers)
    cells = [f"{lead:+.3f}" + (" **behind**" if lead < -max(0.01, ours["spread"]) else ""), ""]
    rivals = [peer["seconds"] for peer in peers if peer["accuracy"] > max(0.5, ours["accuracy"] - 0.02)]
    if rivals:
        short = any(seconds < ours["seconds"] * (2 if seconds < 1 else 10) for seconds in rivals)
        cells[1] = f"{number(min(rivals) / ours['seconds'])}×" + (" **short**" if short else "")
    return cells


def contest_table(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        ours = row[OURS]
        own = [f"{ours['common_edges']:,.0f} / {ours['true_common_edges']:,.0f}", number(ours["peak_mb"])] if ok(ours) \
            else ["", ""]
        return [ours["row"], f"{ours['vertices']:,}", accuracy_and_time(ours), *own,
                *(accuracy_and_time(row[peer]) for peer in PEER_COST), *against_peers(row)]

    return table(["input", "vertices", OURS, "common edges, ours / true", "MB", *PEER_COST, "lead", "speed"],
                 map(line, rows))


def real_graphs(rows: dict[str, Row]) -> list[str]:
    if not rows:
        return ["## Real graphs", "Skipped: the run had no data folder."]
    return [
        "## Real graphs",
        "“−10 %” is a graph against a relabelled copy that lacks a tenth of its edges. *Lead* is our accuracy less "
        "that of the best peer that finished; *behind* is by more than a point and our spread between trials. *Speed* "
        "is against the fastest peer that is above 0.5 and within two points of us; *short* is under ten times as "
        "fast, or twice if the peer takes under a second. Where we fail with fewer common edges than the truth has, "
        "the search is at fault; with more, the model is.",
        contest_table([rows[name] for name in sorted(rows)]),
    ]


def noise(rows: dict[str, Row], pictures: Path) -> list[str]:
    families = list(FAMILIES)
    ordered = sorted(rows.values(), key=lambda row: (families.index(row[OURS]["family"]), -row[OURS]["retention"]))
    picture = noise_plot(ordered, pictures / "noise.svg")
    return ["## Accuracy against noise", f"![Accuracy against retention on five families of graphs]({picture})",
            "Each graph has mean degree d, and a share s of its edges is in the other.", contest_table(ordered)]


def scaling(rows: dict[str, Row], pictures: Path) -> list[str]:
    runs = sorted((row[OURS] for row in rows.values()), key=lambda run: int(run["vertices"]))
    lines = [[f"{run['vertices']:,}", accuracy_and_time(run),
              *(number(run[key]) if ok(run) else "" for key in ("wall", "peak_mb"))] for run in runs]
    text = ["## Time and memory against size", "Correlated Erdős–Rényi pairs of mean degree 10 and retention 0.8.",
            table(["vertices", "accuracy / seconds", "seconds, whole command", "peak MB"], lines)]
    whole = [run for run in runs if ok(run) and not run["limited"]]
    if len(whole) > 1:
        times = 1e7 / whole[-1]["vertices"]
        text += [f"![Time and peak memory against vertices]({scaling_plot(whole, pictures / 'scaling.svg')})",
                 f"Extrapolated linearly from {whole[-1]['vertices']:,} vertices, ten million would take "
                 f"{number(times * whole[-1]['seconds'])} s and {number(times * whole[-1]['peak_mb'] / 1000)} GB."]
    return text


def baselines(rows: list[Row]) -> list[str]:
    lines = []
    for method, peer in BASELINES.items():
        both = [(row[method], row[peer]) for row in rows if ok(row.get(method)) and ok(row[peer])]
        if both:
            ratios = [theirs["seconds"] / ours["seconds"] for ours, theirs in both]
            accuracies = (sum(pair[side]["accuracy"] for pair in both) / len(both) for side in (0, 1))
            lines.append([f"`--method {method}`", peer, str(len(both)), f"{number(min(ratios))}×",
                          f"{number(median(ratios))}×", "{:.3f} / {:.3f}".format(*accuracies)])
    header = ["ours", "peer", "inputs", "least speed-up", "median speed-up", "mean accuracy, ours / peer"]
    return ["## Our baselines against the same methods elsewhere", table(header, lines) if lines else NOTHING]


def objectives(rows: dict[str, Row]) -> list[str]:
    lines = [[name, f"`{flags}`", *(number(run[key]) if ok(run) else status(run) for key in ("ec", "s3", "seconds"))]
             for name, row in rows.items() for flags, run in row.items()]
    return ["## Conserved structure", table(["input", "options", "EC", "S3", "seconds"], lines)] if lines else []


def threads(rows: dict[str, Row]) -> list[str]:
    def figures(run: Record) -> list[str]:
        if not ok(run):
            return [status(run), "", ""]
        return [number(run["seconds"]), number(run["process_seconds"]),
                f"{run['process_seconds'] / (2 * run['seconds']):.0%}"]

    lines = ([f"`{method}`", name, *figures(run)] for name, row in rows.items() for method, run in row.items())
    return ["## Two threads against two processes",
            "Efficiency is the matches a second of one process on two threads, over those of two side by side.",
            table(["method", "input", "seconds, two threads", "seconds, each of two processes", "efficiency"], lines)]


def limits(micro: dict[str, Record]) -> list[str]:
    units = {"flops": "Gflop/s", "bytes_per_second": "GB/s"}
    rates = [(name, key, run["counters"][key]) for name, run in micro.items() for key in units
             if name.startswith(("machine_", "kernel_")) and key in run.get("counters", {})]
    best = {key: max((rate for name, unit, rate in rates if unit == key and name.startswith("machine_")), default=0)
            for key in units}
    lines = [[f"`{name}`", f"{number(rate / 1e9)} {units[key]}", f"{rate / best[key]:.0%}" if best[key] else ""]
             for name, key, rate in sorted(rates, key=lambda entry: not entry[0].startswith("machine_"))]
    return ["## The machine's limits", "Single-precision multiply-adds, and reading from main memory.",
            table(["benchmark", "rate", "share of the limit on all cores"], lines) if lines else NOTHING]


def conversion(micro: dict[str, Record], matches: dict[str, Row]) -> list[str]:
    seconds = {str(row[OURS]["vertices"]): row[OURS]["seconds"] for row in matches.values() if ok(row[OURS])}
    lines = []
    for name, run in micro.items():
        size = name.rpartition("/")[2]
        if name.startswith("convert") and ok(run):
            share = f"{2 * run['seconds'] / seconds[size]:.1%}" if size in seconds else ""
            lines.append([f"`{name}`", number(1000 * run["seconds"]), share])
    return ["## Conversion from other graph types",
            "Mean degree 10. The last column is two conversions over the match of that size above. With two threads "
            "they run side by side, and add about half of that. A matrix takes time in n², whatever its edges.",
            table(["type / vertices", "ms", "added to a match"], lines) if lines else NOTHING]


def growth(before: str, name: str, micro: dict[str, Record]) -> str:
    """The exponent of time in size, if the name differs from the one before in one number."""
    old, new = before.split("/"), name.split("/")
    changed = [(x.rpartition(":")[2], y.rpartition(":")[2]) for x, y in zip(old, new) if x != y]
    if len(old) != len(new) or len(changed) != 1 or not all(map(str.isdigit, changed[0])) or not ok(micro[before]):
        return ""
    small, large = map(int, changed[0])
    if not 0 < 5 * small <= large:
        return ""
    return f"{math.log(micro[name]['seconds'] / micro[before]['seconds']) / math.log(large / small):.2f}"


def algorithms(micro: dict[str, Record]) -> list[str]:
    def line(before: str, name: str) -> list[str]:
        run = micro[name]
        if not ok(run):
            return [f"`{name}`", status(run), "", "", ""]
        counters = ", ".join(f"{key} {value:.4g}" for key, value in run["counters"].items())
        exponent = growth(before, name, micro)
        return [f"`{name}`", number(1000 * run["seconds"]), exponent, number(run["peak_mb"]), counters]

    names = [name for name in micro if not name.startswith("machine_")]
    return ["## Every algorithm",
            "Each Google Benchmark ran in a process of its own, whose peak memory includes its input. *Growth* is the "
            "exponent of time in size, from the row above: 1 is linear.",
            table(["benchmark", "ms", "growth", "peak MB", "counters"], map(line, ["", *names], names))]


def write_page(records: list[Record], folder: Path) -> Path:
    data, noisy, sizes = (rows_of(records, section) for section in ("data", "noise", "scaling"))
    runs = sorted((row[OURS] for row in rows_of(records, "micro").values()), key=lambda run: int(run["position"]))
    micro = {run["row"].removesuffix("/real_time"): run for run in runs}
    pictures = folder / "benchmarks"
    paragraphs = [
        *introduction(records), *real_graphs(data), *noise(noisy, pictures), *scaling(sizes, pictures),
        *baselines([*data.values(), *noisy.values()]), *objectives(rows_of(records, "objectives")),
        *threads(rows_of(records, "threads")), *limits(micro), *conversion(micro, sizes), *algorithms(micro),
    ]
    page = folder / "benchmarks.md"
    page.write_text("\n\n".join(paragraphs) + "\n")
    return page
