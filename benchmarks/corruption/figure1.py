"""Redraws Figure 1 of Ameen and Hajek (2024), with swanmatch's matcher added."""

import argparse
import csv
import statistics
import subprocess
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Row = dict[str, float]

# The column of each method, with its label, colour and marker.
METHODS = {
    "match": ("swanmatch", "#d55e00", "o"),
    "grampa": ("GRAMPA", "#0072b2", "s"),
    "degree_profile": ("degree profiles", "#009e73", "^"),
    "canonical": ("canonical labelling", "#cc79a7", "v"),
}


def simulate(program: Path) -> list[Row]:
    table = subprocess.run([program.resolve(), "figure1"], check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = csv.DictReader(table.splitlines(), delimiter="\t")
    return [{name: float(cell) for name, cell in row.items()} for row in rows]


def draw_panel(axes: Axes, rows: list[Row]) -> None:
    """Lines join the medians; small dots are the trials."""
    fractions = sorted({row["gamma"] for row in rows})

    def medians(column: str) -> list[float]:
        return [statistics.median(row[column] for row in rows if row["gamma"] == x) for x in fractions]

    axes.plot(fractions, medians("limit"), "--", color="black", zorder=3, linewidth=1, label="k-core limit, 1 − γ")
    for column, (label, colour, marker) in METHODS.items():
        axes.plot(fractions, medians(column), color=colour, marker=marker, markersize=5, label=label)
        axes.scatter([row["gamma"] for row in rows], [row[column] for row in rows], s=6, color=colour, alpha=0.5)
    axes.set(title=f"s = {rows[0]['s']:g}", xlabel="corrupt fraction γ", ylim=(-0.03, 1.03))
    axes.grid(alpha=0.25)


def draw(rows: list[Row], path: Path) -> None:
    figure = Figure(figsize=(9, 4), layout="constrained")
    for place, retention in enumerate(sorted({row["s"] for row in rows}, reverse=True)):
        draw_panel(figure.add_subplot(1, 2, place + 1), [row for row in rows if row["s"] == retention])
    figure.axes[0].set_ylabel("share of all vertices matched correctly")
    figure.axes[1].legend(loc="center left")
    figure.suptitle("Weak adversary, n = 1,000, p = 0.1, λ = 1")
    path.parent.mkdir(parents=True, exist_ok=True)
    with rc_context({"svg.hashsalt": "figure1"}):  # The same data then gives the same file.
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built swanmatch_corruption")
    parser.add_argument("picture", type=Path, help="where to write the figure, as .svg or .png")
    arguments = parser.parse_args()
    draw(simulate(arguments.program), arguments.picture)


if __name__ == "__main__":
    main()
