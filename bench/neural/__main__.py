"""The neural side beside ProbLog, KLay and DeepProbLog. A figure is the CPU time for one question or one row.

python3 -m bench.neural --seconds 200                 every case
python3 -m bench.neural scene-row addition-step       chosen cases
"""

from __future__ import annotations

import json
import math
import subprocess
import sys
from functools import partial
from pathlib import Path

from bench.harness import Case, Contender, argument_parser, run_suite
from bench.harness.peers import PROPTER, ROOT, Peer

PEER = Peer("deepproblog")
KLAY = {
    f"KLay {semiring}{', compiled' if mode == 'compiled' else ''}": ["klay", semiring, mode]
    for semiring in ("real", "log")
    for mode in ("eager", "compiled")
}
# For each case: Propter's job, and each peer's.
CASES = {
    f"scene-{job}{suffix}": ([job, world], {"ProbLog": ["text" if job == "text" else "compiled", world]})
    for job in ("text", "row", "batch")
    for suffix, world in (("", "single"), ("-evidence", "twin"))
} | {"addition-circuit": (["circuit"], KLAY), "addition-step": (["step"], {"DeepProbLog": ["step"]})}


def _contender(name: str, python: str | Path, module: str, job: list[str], seed: int, peer: Peer | None) -> Contender:
    return Contender(
        name,
        [python, "-m", f"bench.neural.{module}", str(seed), *job],
        read=lambda output: json.loads(output.splitlines()[-1])["answer"],
        peer=peer,
        environment={"PYTHONPATH": f"{ROOT}:{PROPTER.parent / 'python'}", "OMP_NUM_THREADS": "1"},
        own_seconds=lambda output: json.loads(output.splitlines()[-1])["seconds"],
    )


def _contenders(case: str, seed: int, _folder: Path) -> list[Contender]:
    ours, theirs = CASES[case]
    python = subprocess.check_output([ROOT / "scripts" / "python-env"], text=True).strip()
    peers = [_contender(name, PEER.program(), "peers", job, seed, PEER) for name, job in theirs.items()]
    return [_contender("Propter", python, "ours", ours, seed, None), *peers]


def _agree(ours: list[float], theirs: list[float], tolerance: float) -> bool:
    return all(
        math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance / 100) for a, b in zip(ours, theirs, strict=True)
    )


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no case is called {min(unknown)}")
    # KLay and DeepProbLog compute in single precision.
    cases = [
        Case(
            name,
            partial(_contenders, name, options.seed),
            partial(_agree, tolerance=1e-3 if "addition" in name else 1e-9),
        )
        for name in options.cases or CASES
    ]
    return run_suite(cases, options)


if __name__ == "__main__":
    sys.exit(main())
