"""The comparisons with systems that solve only one kind of problem: tabled Prolog, and a junction tree."""

from __future__ import annotations

import gzip
import json
import math
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bench.harness import PROPTER, Contender, Peer
from bench.problog.systems import DIRECTIVE, Probabilities

PYAGRUM = Peer("pyagrum")
JUNCTION_TREE = """
import json, re, sys, time
import pyagrum
pyagrum.setNumberOfThreads(1)
observed = json.loads(sys.argv[2])
start = time.process_time()
network = pyagrum.loadBN(sys.argv[1])
def atom(node, label):
    value = re.sub(r"\\W", "_", label.lower())
    value = value if value[0].isalpha() and value not in ("true", "false") else "v" + value
    return f"n_{node.lower()}({value})"
labels = {node: network.variable(node).labels() for node in network.names()}
evidence = {node: at for node in labels for at, label in enumerate(labels[node]) if atom(node, label) in observed}
engine = pyagrum.LazyPropagation(network)
engine.setEvidence(evidence)
engine.makeInference()
marginals = {node: engine.posterior(node).tolist() for node in labels if node not in evidence}
seconds = time.process_time() - start
answers = {atom(node, label): p for node in marginals for label, p in zip(labels[node], marginals[node])}
print(json.dumps({"seconds": seconds, "probabilities": answers}))
"""


@dataclass(frozen=True)
class SwiProlog(Peer):
    """Debian's swi-prolog-nox."""

    def installed(self) -> bool:
        return shutil.which("swipl") is not None

    def version(self) -> str:
        return subprocess.check_output(["swipl", "--version"], text=True).split(" for ")[0]


def tabled_prolog(text: str, folder: Path) -> Contender:
    """Works out only the certain part of `datalog`; the five noisy-ors are taken from its output."""
    chance = float(re.findall(r"([\d.]+)::", text)[0])
    certain = [line for line in text.splitlines() if not re.match(r"[\d.]+::|hangs|query", line)]
    main = "main :- forall((owns(M,L), risky(L)), writeln(M))."
    (folder / "certain.pl").write_text("\n".join([":- table reaches/2, risky/1.", *certain, main, ""]))

    def read(output: str) -> Probabilities:
        modules = output.split()
        return {f"hangs({module})": 1 - (1 - chance) ** modules.count(module) for module in set(modules)}

    command = ["swipl", "--table-space=6g", "-q", "-g", "main", "-t", "halt", "certain.pl"]
    return Contender("SWI-Prolog", command, read, SwiProlog("swi-prolog-nox"))


def network_contenders(bif: Path, folder: Path) -> list[Contender]:
    """`NAME.pl` or `NAME.pl.gz` beside the BIF file is the same network in ProbLog, with evidence and queries."""
    plain = bif.with_suffix(".pl")
    text = plain.read_text() if plain.exists() else gzip.decompress(bif.with_suffix(".pl.gz").read_bytes()).decode()
    (folder / "network.pl").write_text(text)
    observed = [atom for _, atom, _ in DIRECTIVE.findall(text)] + re.findall(
        r"^evidence\((\w+\(\w+\))\)", text, re.MULTILINE
    )

    def read(output: str) -> Probabilities:
        return dict(json.loads(output)["probabilities"])

    def inner_seconds(output: str) -> float:
        return float(json.loads(output)["seconds"])

    command: list[str | Path] = [PYAGRUM.program(), "-c", JUNCTION_TREE, bif, json.dumps(observed)]
    return [
        Contender("Propter", [PROPTER, "network.pl", "--json"], read),
        Contender("pyAgrum, without start-up", command, read, PYAGRUM, own_seconds=inner_seconds),
    ]


def marginals_agree(ours: Probabilities, theirs: Probabilities) -> bool:
    """pyAgrum reads the tables in single precision."""
    return all(math.isclose(value, theirs.get(atom, math.nan), abs_tol=1e-5) for atom, value in ours.items())
