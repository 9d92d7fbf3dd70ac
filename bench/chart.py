"""Draws time against size from the `--results` file of a suite, a panel for each family.

$(scripts/python-env) -m bench.chart results.json chart.png
"""

from __future__ import annotations

import argparse
import re
from collections import defaultdict
from pathlib import Path

from matplotlib.figure import Figure

from bench.harness.results import Results

Curves = dict[str, list[tuple[int, float]]]


def _curves_by_family(results: Results) -> dict[str, Curves]:
    families: dict[str, Curves] = defaultdict(lambda: defaultdict(list))
    for case, row in results.rows.items():
        family, size = re.split(r"[ ,]", case)[:2]
        for system, result in row.items():
            if result.status == "ok":
                families[family][system].append((int(size), result.seconds))
    return families


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("picture", type=Path)
    options = parser.parse_args()

    families = _curves_by_family(Results.load(options.results))
    figure = Figure(figsize=(3.2 * len(families), 3.2), layout="constrained")
    panels = figure.subplots(1, len(families), sharey=True, squeeze=False)[0]
    for panel, (family, curves) in zip(panels, families.items(), strict=True):
        for system, points in curves.items():
            panel.semilogy(*zip(*sorted(points), strict=True), marker="o", markersize=4, label=system)
        sizes = [size for points in curves.values() for size, _ in points]
        panel.set(title=family, xlabel="size", xscale="log" if max(sizes) >= 10 * min(sizes) else "linear")
        panel.grid(alpha=0.3)
        panel.legend(fontsize="small")
    panels[0].set_ylabel("CPU seconds")
    figure.savefig(options.picture, dpi=110)


if __name__ == "__main__":
    main()
