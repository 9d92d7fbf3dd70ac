"""Three families translated by hand to FO(C). The laws are written here, and the facts are read off the program."""

from __future__ import annotations

import json
import re
from pathlib import Path

from bench.harness import PROPTER, Contender
from bench.problog.systems import DIRECTIVE, QUERY, Probabilities


def _table(text: str, predicate: str) -> str:
    return "{" + ", ".join(re.findall(rf"^(?:[\d.]+::)?{predicate}(\(.*\))\.$", text, re.MULTILINE)) + "}"


def _names(text: str, pattern: str) -> str:
    return "{" + ", ".join(dict.fromkeys(re.findall(pattern, text))) + "}"


def _theory(vocabulary: str, laws: str, structure: str) -> str:
    return f"vocabulary V {{ {vocabulary} }}\ntheory T:V {{ causal {{ {laws} }} }}\nstructure S:V {{ {structure} }}\n"


def _smokers(text: str) -> str:
    people = _names(text, r"\bp\d+")
    return _theory(
        f"type Person := {people}  friend: Person * Person -> Bool  smokes, asthma: Person -> Bool",
        """All x in Person: 0.2:: smokes(x).
        All x, y in Person [friend(y, x) & smokes(y)]: 0.3:: smokes(x).
        All x in Person [smokes(x)]: 0.4:: asthma(x).""",
        f"friend := {_table(text, 'friend')}.",
    )


def _grid(text: str) -> str:
    nodes = _names(text, r"\bn\d+_\d+")
    chances = ", ".join(f"{edge} -> {chance}" for chance, edge in re.findall(r"([\d.]+)::edge(\(.*\))", text))
    return _theory(
        f"type Node := {nodes}  edge: Node * Node -> Bool  chance: Node * Node -> Real  reach: Node -> Bool",
        "reach(n0_0). All x, y in Node [edge(x, y) & reach(x)]: chance(x, y):: reach(y).",
        f"edge := {_table(text, 'edge')}. chance := {{{chances}}} else 0.",
    )


def _epidemic(text: str) -> str:
    people = _names(text, r"\bp\d+")
    return _theory(
        f"""type Person := {people}  type Day := {{0..{text.count("person(p")}}}
        contact: Person * Person -> Bool  ill: Person * Day -> Bool""",
        """All p in Person: 0.3:: ill(p, 0).
        All p in Person, t in Day [ill(p, t)]: 0.6:: ill(p, t + 1).
        All q, p in Person, t in Day [contact(q, p) & ill(q, t)]: 0.25:: ill(p, t + 1).""",
        f"contact := {_table(text, 'contact')}.",
    )


TRANSLATIONS = {"smokers": _smokers, "grid": _grid, "whatif-epidemic": _epidemic}


def translated(family: str, text: str, folder: Path) -> Contender:
    def read(output: str) -> Probabilities:
        return dict(json.loads(output)["probabilities"])

    (folder / "theory.foc").write_text(TRANSLATIONS[family](text))
    options = [word for atom in QUERY.findall(text) for word in ("-q", atom)]
    options += [word for kind, atom, value in DIRECTIVE.findall(text) for word in (f"-{kind[0]}", f"{atom}={value}")]
    return Contender("Propter, FO(C)", [PROPTER, "theory.foc", "--json", *options], read)
