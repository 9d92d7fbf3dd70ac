"""Synthetic inputs of any size. Each function returns the text of each file, by name."""

from __future__ import annotations

from random import Random

from bench.harness.peers import ROOT
from bench.problog.families import generate
from bench.tasks import programs

Files = dict[str, str]
OUTCOMES = {
    "shape": ["cone", "cube", "cylinder", "hexagonal", "pyramid", "sphere"],
    "size": ["small", "large"],
    "colour": ["white", "green", "red", "blue", "brown", "olive"],
}


def _shares(count: int, random: Random) -> str:
    weights = [random.random() for _ in range(count)]
    return ",".join(f"{weight / sum(weights):.9f}" for weight in weights)


def road(size: int, random: Random) -> Files:
    conditions = "evidence(reach(n(1,0))).\nintervene(reach(n(1,0)), false).\n"
    return {"input.pl": programs.ladder(size, random) + conditions + "query(arrives).\n"}


def chain(size: int, random: Random) -> Files:
    return {"input.pl": generate("hmm", size, random.randrange(1000))}


def faults(size: int, random: Random) -> Files:
    return {"input.pl": programs.diagnosis(size, random)}


def offers(size: int, random: Random) -> Files:
    return {"input.pl": programs.marketing(size, random, ring=5)}


def services(size: int, random: Random) -> Files:
    return {"input.pl": programs.services(size, random) + "query(down(0)).\n"}


def examples(size: int, random: Random) -> Files:
    return dict(zip(["input.pl", "examples.pl"], programs.network_with_examples(size, random), strict=True))


def facts(size: int, random: Random) -> Files:
    edges = "".join(f"0.{random.randint(1, 9)}::edge({i},{random.randrange(size)}).\n" for i in range(size))
    return {"input.pl": edges + "far(Z) :- edge(0,X), edge(X,Y), edge(Y,Z).\nquery(far(_)).\n"}


def scenes(size: int, random: Random) -> Files:
    header = ",".join(f'"{name}(img,{value})"' for name, values in OUTCOMES.items() for value in values)
    rows = "".join(
        ",".join(_shares(len(values), random) for values in OUTCOMES.values())
        + f",{random.choice(['true', 'false'])},{random.choice(OUTCOMES['shape'])}\n"
        for _ in range(size)
    )
    return {
        "input.pl": (ROOT / "examples" / "scene.pl").read_text() + "query(falls(img)).\nquery(can_stack(img)).\n",
        "rows.csv": f'{header},evidence:falls(img),"intervene:shape(img,_)"\n{rows}',
    }


def outputs(size: int, random: Random) -> Files:
    rows = "".join(f"i{row},{_shares(3, random)}\n" for row in range(size))
    return {"input.pl": "nn(net, [X], S, [a, b, c]) :: kind(X, S).\n", "rows.csv": "input,a,b,c\n" + rows}


def labelled(size: int, random: Random) -> Files:
    return {
        "rows.csv": "a,b,c,label\n" + "".join(f"{_shares(3, random)},{random.choice('abc')}\n" for _ in range(size))
    }


def trial(size: int, random: Random) -> Files:
    def row() -> str:
        covariates = [random.random() for _ in range(5)]
        treated = random.random() < 0.3 + 0.4 * covariates[0]
        return ",".join(f"{value:.6f}" for value in [*covariates, sum(covariates) + treated]) + f",{treated:d}\n"

    return {"rows.csv": "a,b,c,d,e,outcome,treated\n" + "".join(row() for _ in range(size))}


def _network(size: int, random: Random, symbols: str, laws: str, tables: str = "") -> Files:
    edges = ", ".join(f"({random.randrange(node)},{node})" for node in range(1, size))
    return {
        "input.foc": f"vocabulary V {{ type Node := {{0..{size - 1}}}  edge: Node * Node -> Bool  {symbols} }}\n"
        f"theory T:V {{ {laws} }}\nstructure S:V {{ edge := {{{edges}}}. {tables} }}\n"
    }


def lit_tree(size: int, random: Random) -> Files:
    laws = "causal { lit(0). All x, y in Node [edge(x, y) & lit(x)]: lit(y). }"
    return _network(size, random, "lit: Node -> Bool", laws, f"lit := {{{', '.join(map(str, range(size)))}}}.")


def relays(size: int, random: Random) -> Files:
    laws = """causal { lit(0). All x, y in Node [edge(x, y) & lit(x)]: lit(y) Or (New s in Spark: at(s, y)). }
        !x in Node: x % 7 = 0 => lit(x)."""
    return _network(size, random, "type Spark  lit: Node -> Bool  at: Spark * Node -> Bool", laws)


def switches(size: int, random: Random) -> Files:
    laws = """causal { lit(0). All x, y in Node [edge(x, y) & lit(x)]: lit(y) Or dim(y). }
        !x in Node: x % 7 = 0 => lit(x)."""
    return _network(size, random, "lit, dim: Node -> Bool", laws)


def lottery(size: int, random: Random) -> Files:
    """Had person 1 played, would person 7 still have won?"""
    chances = ", ".join(f"{person} -> 0.{random.randint(1, 9)}" for person in range(1, size + 1))
    return {
        "input.foc": f"vocabulary V {{ type P := {{1..{size}}}  keen: P -> Real  plays, wins: P -> Bool }}\n"
        "theory T:V { causal { All x in P: keen(x):: plays(x). Select x [plays(x)] by 1: wins(x). } }\n"
        f"structure S:V {{ keen := {{{chances}}}. }}\n"
    }
