"""The measurements of a suite, as a file and as a Markdown table."""

from __future__ import annotations

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

Status = Literal["ok", "timeout", "failed", "wrong"]


@dataclass
class Result:
    status: Status
    seconds: float
    megabytes: float
    rival: bool  # a peer that Propter is compared with
    answer: Any = None

    def __str__(self) -> str:
        if self.status == "ok":
            return f"{_figure(self.seconds)} s, {self.megabytes:.0f} MB"
        return f">{self.seconds:g} s" if self.status == "timeout" else self.status


@dataclass
class Results:
    rows: dict[str, dict[str, Result]] = field(default_factory=dict)  # by case, then by contender
    versions: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> Results:
        stored = json.loads(path.read_text())
        rows = {case: {name: Result(**r) for name, r in row.items()} for case, row in stored["rows"].items()}
        return cls(rows, stored["versions"])

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1))

    def markdown(self) -> str:
        columns = list(dict.fromkeys(name for row in self.rows.values() for name in row))
        lines = [["case", *columns, "speed-up"], ["---", *["---:"] * (len(columns) + 1)]]
        ratios = []
        for case, row in self.rows.items():
            ratio, at_least = _speed_up(row)
            ratios += [ratio] if ratio else []
            shown = f"{'>' if at_least else ''}{_figure(ratio)}" if ratio else ""
            lines.append([case, *(str(row.get(name, "")) for name in columns), shown])
        text = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        if ratios:
            mean = _figure(statistics.geometric_mean(ratios))
            text += f"\nGeometric mean of {len(ratios)} speed-ups over the best peer: {mean}.\n"
        return text + "".join(f"\n- {version}" for version in self.versions.values())


def _figure(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def _speed_up(row: dict[str, Result]) -> tuple[float | None, bool]:
    """Of Propter, which comes first, over the fastest rival; and whether that rival ran out of time."""
    ours, *others = row.values()
    rivals = [result for result in others if result.rival and result.status in ("ok", "timeout")]
    if ours.rival or ours.status != "ok" or not rivals:
        return None, False
    best = min(rivals, key=lambda result: result.seconds)
    return best.seconds / ours.seconds, best.status == "timeout"
