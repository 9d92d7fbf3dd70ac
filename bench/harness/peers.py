"""Where the programs under comparison are, and which versions they are."""

from __future__ import annotations

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROPTER = Path(os.environ.get("PROPTER", ROOT / "build" / "propter")).resolve()
ENVIRONMENTS = Path(os.environ.get("PROPTER_PEERS", Path.home() / ".cache" / "propter" / "peers")).absolute()


@dataclass(frozen=True)
class Peer:
    """The packages of bench/peers/NAME.txt, which `bench/install-peers NAME` puts in a virtual environment."""

    name: str

    def program(self, name: str = "python") -> Path:
        return ENVIRONMENTS / self.name / "bin" / name

    def installed(self) -> bool:
        return self.program().exists()

    def version(self) -> str:
        packages = (ROOT / "bench" / "peers" / f"{self.name}.txt").read_text().split()
        script = "import sys, importlib.metadata as m; print(*(f'{p} {m.version(p)}' for p in sys.argv[1:]), sep=', ')"
        return subprocess.check_output([self.program(), "-c", script, *packages], text=True).strip()
