"""How each system is given a program, and how its probabilities are read back."""

from __future__ import annotations

import json
import math
import re
from dataclasses import replace
from pathlib import Path

from bench.harness import PROPTER, Contender, Peer, WrongAnswer

ASPMC, WHATIF, PROBLOG = Peer("aspmc"), Peer("whatif"), Peer("problog")
Probabilities = dict[str, float]
DIRECTIVE = re.compile(r"^(evidence|intervene)\((.*), (true|false)\)\.\n", re.MULTILINE)
QUERY = re.compile(r"^query\((.*)\)\.\n", re.MULTILINE)
MOST_KEPT = 400


def agree(ours: Probabilities, theirs: Probabilities) -> bool:
    """Peers print as few as eight digits, and some leave out the answers of probability 0."""
    return all(
        math.isclose(ours.get(atom, 0), theirs.get(atom, 0), rel_tol=1e-7, abs_tol=1e-30) for atom in ours | theirs
    )


def _printed(output: str) -> Probabilities:
    found = re.findall(r"([a-z]\w*(?:\(.*\))?):\s+([\d.]+(?:e-\d+)?)\s*$", output, re.MULTILINE)
    if not found:
        raise WrongAnswer("it prints no probability")
    return {atom.replace(" ", ""): float(value) for atom, value in found}


def propter(text: str, folder: Path, name: str = "Propter", options: tuple[str, ...] = ()) -> Contender:
    def read(output: str) -> Probabilities:
        answers = list(json.loads(output)["probabilities"].items())
        return {atom.replace(" ", ""): value for atom, value in answers[:: len(answers) // MOST_KEPT + 1]}

    (folder / f"{name}.pl").write_text(text)
    return Contender(name, [PROPTER, f"{name}.pl", "--json", *options], read)


def sampled(text: str, folder: Path) -> Contender:
    def read(output: str) -> float:
        widest = max(high - low for low, high in json.loads(output)["intervals"].values())
        if widest > 0.02:
            raise WrongAnswer(f"an interval is {widest} wide")
        return widest

    return replace(propter(text, folder, options=("--samples", "10000", "--seed", "1")), read=read)


def problog(text: str, folder: Path, compiler: str) -> Contender:
    (folder / "problog.pl").write_text(text)
    return Contender(
        f"ProbLog {compiler}", [PROBLOG.program("problog"), "problog.pl", "-k", compiler], _printed, PROBLOG
    )


def _without_lists(text: str) -> str:
    """aspmc reads neither lists nor `is`, so the sum of two numbers becomes one rule over all the digits."""
    asked = re.search(r"query\((addition\(\[(.*)\],\[(.*)\],(\d+)\))\)", text)
    if asked is None:
        return text
    numbers = [asked[2].split(","), asked[3].split(",")]
    facts = "".join(line + "\n" for line in text.splitlines() if "::" in line)
    size, total = len(numbers[0]), int(asked[4])
    pairs = [(one, total - one) for one in range(10**size) if 0 <= total - one < 10**size]
    bodies = (
        ", ".join(
            f"digit({image},{digit})"
            for images, value in zip(numbers, pair, strict=True)
            for image, digit in zip(images, f"{value:0{size}}", strict=True)
        )
        for pair in pairs
    )
    return facts + "".join(f"sums :- {body}.\n" for body in bodies) + "query(sums).\n"


def aspmc(text: str, folder: Path, compiler: str) -> Contender:
    """Evidence becomes constraints, and the answers are divided by that of an atom that always holds."""

    def constraint(directive: re.Match[str]) -> str:
        return ":- " + ("\\+" if directive[3] == "true" else "") + directive[2] + ".\n"

    def read(output: str) -> Probabilities:
        answers = _printed("\n".join(line for line in output.splitlines() if "[RESULT]" in line))
        total = answers.pop("certain")
        return {QUERY.findall(text)[0] if atom == "sums" else atom: value / total for atom, value in answers.items()}

    certain = "0.5::either.\ncertain :- either.\ncertain :- \\+either.\nquery(certain).\n"
    (folder / "aspmc.pl").write_text(DIRECTIVE.sub(constraint, _without_lists(text)) + certain)
    command = ["sh", "-c", f'"$0" -m problog -c -k {compiler} aspmc.pl 2>&1']
    return Contender(f"aspmc {compiler}", [*command, ASPMC.program("aspmc")], read, ASPMC)


def whatif(text: str, folder: Path, compiler: str) -> Contender:
    options = [word for atom in QUERY.findall(text) for word in ("-q", atom)]
    for kind, atom, value in DIRECTIVE.findall(text):
        options += [f"-{kind[0]}", f"{atom},{value.title()}"]
    (folder / "whatif.pl").write_text(QUERY.sub("", DIRECTIVE.sub("", text)))

    def read(output: str) -> Probabilities:
        return _printed("\n".join(line for line in output.splitlines() if "[RESULT]" in line))

    command: list[str | Path] = ["sh", "-c", '"$0" "$@" 2>&1', WHATIF.program("WhatIf")]
    return Contender(f"WhatIf {compiler}", [*command, "-k", compiler, *options, "whatif.pl"], read, WHATIF)
