"""The page of results. Each section is a list of paragraphs."""

import re
from pathlib import Path
from statistics import median

from cells import NOTHING, accuracy_and_time, mark, number, status, table
from micro import algorithms, graph_types, growth, limits
from plan import BASELINES, FAMILIES, OURS, PEER_COST, RICH_PEER_COST
from plots import noise_plot, scaling_plot
from records import Record
from results import POINT, Row, finished_peers, ok, rows_of


RICH_HEADING = "## Weights, layers, types and features"


def provenance(records: list[Record]) -> list[str]:
    settings = sorted({tuple(record["setting"].values()) for record in records if record["status"] != "not run"})
    versions = sorted({" ".join(library) for record in records for library in record.get("versions", {}).items()})
    return [table(["command", "hardware", "commit"], ([f"`{command}`", *rest] for command, *rest in settings)),
            *([f"The peers ran on {', '.join(versions)}."] if versions else [])]


def introduction(records: list[Record]) -> list[str]:
    return [
        "# Benchmarks",
        "The [benchmark suite](benchmark-suite.md) writes this page, and describes its inputs and peers.",
        *provenance(records),
        "A cell holds accuracy / seconds, without reading the files. † marks a run of ours that its time limit "
        "stopped. A peer is *over* its cap, *absent* if it is not installed, or not started on an input that is "
        "*too large* for the cap. Whatever takes under 0.1 s is the best of three runs.",
    ]


def against_peers(row: Row) -> list[str]:
    """Our lead over the most accurate peer that finished, and our speed against the fastest of equal accuracy."""
    ours, peers = row[OURS], finished_peers(row)
    if not peers:
        return ["", ""]
    lead = ours["accuracy"] - peers[0]["accuracy"]
    spreads = [run["spread"] for run in (ours, peers[0]) if "spread" in run]
    cells = [f"{lead:+.3f}" + (f", spread {max(spreads):.3f}" if spreads else "")
             + mark("behind", lead < -max([POINT, *spreads])), ""]
    rivals = [peer["seconds"] for peer in peers if peer["accuracy"] > max(0.5, ours["accuracy"] - 2 * POINT)]
    if rivals:
        short = any(seconds < ours["seconds"] * (2 if seconds < 1 else 10) for seconds in rivals)
        cells[1] = f"{number(min(rivals) / ours['seconds'])}×" + mark("short", short)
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
        "that of the best peer that finished. Where that is under −0.01, both run on five relabellings: their "
        "accuracies are then means, and the *spread* is the larger standard deviation. *Behind* is by more than a "
        "point and that spread. *Speed* is against the fastest peer that is above 0.5 and within two points of us; "
        "*short* is under ten times as fast, or twice if the peer takes under a second. Where we fail with fewer "
        "common edges than the truth has, the search is at fault; with more, the model is.",
        contest_table([rows[name] for name in sorted(rows)]),
    ]


def rich_graphs(records: list[Record]) -> list[str]:
    """It names its own commands, since it can be written alone."""
    def cell(run: Record) -> str:
        part = f" ({run['trials']} of the pairs)" if ok(run) and run["trials"] < run["pairs"] else ""
        return accuracy_and_time(run) + part

    def line(row: Row) -> list[str]:
        ours = row[OURS]
        if "pairs" not in ours:
            return [ours["row"], "", "", "", "skipped: not in the data folder", *[""] * (1 + len(RICH_PEER_COST))]
        return [ours["row"], ", ".join(ours["given"]), str(ours["pairs"]), f"{ours['vertices']:,}", cell(ours),
                number(ours["peak_mb"]) if ok(ours) else "",
                *(cell(row[peer]) if peer in row else "–" for peer in RICH_PEER_COST)]

    rows = [row for row in rows_of(records, "rich").values() if OURS in row]
    if not rows:
        return [RICH_HEADING, NOTHING]
    return [
        RICH_HEADING,
        "Means over every pair of a set. Accuracy is the share found of all the true pairs that are not seeds. "
        "The tool gets no option but those under *given*, and each peer "
        "[what it has an argument for](benchmark-suite.md#weights-layers-types-and-features); – marks one that does "
        "not apply.",
        table(["input", "given", "pairs", "vertices", OURS, "MB", *RICH_PEER_COST],
              map(line, sorted(rows, key=lambda row: int(row[OURS]["position"])))),
        *provenance([record for record in records if record["section"] == "rich"]),
    ]


def noise(rows: dict[str, Row], pictures: Path) -> list[str]:
    families = list(FAMILIES)
    ordered = sorted(rows.values(), key=lambda row: (families.index(row[OURS]["family"]), -row[OURS]["retention"]))
    picture = noise_plot(ordered, pictures / "noise.svg")
    return ["## Accuracy against noise", f"![Accuracy against retention on five families of graphs]({picture})",
            "Each graph has mean degree d, and a share s of its edges is in the other.", contest_table(ordered)]


def scaling(rows: dict[str, Row], pictures: Path) -> list[str]:
    runs = sorted((row[OURS] for row in rows.values()), key=lambda run: int(run["vertices"]))
    whole = [run for run in runs if ok(run) and not run["limited"]]
    exponents = {run["vertices"]: growth(run["vertices"] / last["vertices"], run["seconds"] / last["seconds"])[0]
                 for last, run in zip(whole, whole[1:])}
    lines = [[f"{run['vertices']:,}", accuracy_and_time(run), exponents.get(run["vertices"], ""),
              *(number(run[key]) if ok(run) else "" for key in ("wall", "peak_mb"))] for run in runs]
    text = ["## Time and memory against size",
            "Correlated Erdős–Rényi pairs of mean degree 10 and retention 0.8. [Growth](#every-algorithm) 1 is linear.",
            table(["vertices", "accuracy / seconds", "growth", "seconds, whole command", "peak MB"], lines)]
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
            lines.append([f"`--method {method}`", peer, str(len(both)),
                          f"{number(min(ratios))}×" + mark("short", min(ratios) < 2),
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
        efficiency = run["process_seconds"] / (2 * run["seconds"])
        return [number(run["seconds"]), number(run["process_seconds"]),
                f"{efficiency:.0%}" + mark("short", efficiency < 0.85)]

    lines = ([f"`{method}`", name, *figures(run)] for name, row in rows.items() for method, run in row.items())
    return ["## Two threads against two processes",
            "Efficiency is the matches a second of one process on two threads, over those of two side by side: the "
            "best of three runs of each. *Short* is under 85 %.",
            table(["method", "input", "seconds, two threads", "seconds, each of two processes", "efficiency"], lines)]


def write_page(records: list[Record], folder: Path) -> Path:
    data, noisy, sizes = ({name: row for name, row in rows_of(records, section).items() if OURS in row}
                          for section in ("data", "noise", "scaling"))
    runs = sorted((row[OURS] for row in rows_of(records, "micro").values()), key=lambda run: int(run["position"]))
    micro = {run["row"].removesuffix("/real_time"): run for run in runs}
    pictures = folder / "benchmarks"
    paragraphs = [
        *introduction(records), *real_graphs(data), *rich_graphs(records), *noise(noisy, pictures),
        *scaling(sizes, pictures), *baselines([*data.values(), *noisy.values()]),
        *objectives(rows_of(records, "objectives")), *threads(rows_of(records, "threads")), *limits(micro),
        *graph_types(micro), *algorithms(micro),
    ]
    page = folder / "benchmarks.md"
    page.write_text("\n\n".join(paragraphs) + "\n")
    return page


def write_rich_section(records: list[Record], folder: Path) -> Path:
    """Replaces that section of the page, and leaves the others."""
    page = folder / "benchmarks.md"
    sections = re.split(r"\n+(?=## )", page.read_text().rstrip()) if page.exists() else ["# Benchmarks"]
    others = [section for section in sections if not section.startswith(RICH_HEADING)]
    page.write_text("\n\n".join([*others[:2], *rich_graphs(records), *others[2:]]) + "\n")
    return page
