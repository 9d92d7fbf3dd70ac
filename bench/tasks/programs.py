"""Synthetic inputs. Each function takes a size and a source of random numbers, and returns text."""

from __future__ import annotations

from random import Random


def _chance(random: Random, low: float = 0.1, high: float = 0.9) -> float:
    return round(random.uniform(low, high), 3)


def _lines(lines: list[str]) -> str:
    return "\n".join(lines) + "\n"


def ladder(size: int, random: Random) -> str:
    """Paths through a two-lane road of `size` sections, with changes of lane."""
    lines = [
        f"{_chance(random)}::edge(n({i},{a}),n({i + 1},{b}))." for i in range(size) for a in (0, 1) for b in (0, 1)
    ]
    lines += ["reach(n(0,0)).", "reach(Y) :- edge(X,Y), reach(X).", f"arrives :- reach(n({size},0))."]
    return _lines(lines)


def diagnosis(size: int, random: Random) -> str:
    """Faults along a line of machines. Each sensor reacts to three neighbouring faults, and all are observed."""
    lines = [f"{_chance(random, 0.05, 0.4)}::fault({i})." for i in range(size)]
    for sensor in range(size - 2):
        lines += [f"{_chance(random)}::alarm({sensor}) :- fault({sensor + i})." for i in range(3)]
        lines.append(f"evidence(alarm({sensor}), {str(random.random() < 0.4).lower()}).")
    return _lines([*lines, "query(fault(_))."])


def marketing(size: int, random: Random, ring: int = 0) -> str:
    """Whom to send an offer, in one ring of customers who trust their neighbours, or in rings of a given size."""
    ring = ring or size
    lines = []
    for person in range(size):
        lines += [f"?::offer({person}).", f"{_chance(random, 0.2, 0.5)}::buys({person}) :- offer({person})."]
        for friend in (person - person % ring + (person + step) % ring for step in (-1, 1)):
            lines.append(f"{_chance(random, 0.2, 0.5)}::buys({person}) :- buys({friend}).")
        lines += [f"utility(buys({person}), 5).", f"utility(offer({person}), -{_chance(random, 1.5, 3)})."]
    return _lines(lines)


def network_with_examples(size: int, random: Random, nodes: int = 10) -> tuple[str, str]:
    """A Bayesian network to learn, and `size` examples from it in which a fifth of the values are missing."""
    parents = [sorted(random.sample(range(node), min(node, 2))) for node in range(nodes)]
    tables = [[_chance(random) for _ in range(2 ** len(own))] for own in parents]
    clauses = []
    for node, own in enumerate(parents):
        for row in range(2 ** len(own)):
            body = ", ".join(("" if row >> i & 1 else "\\+") + f"x{parent}" for i, parent in enumerate(own))
            clauses.append(f"t(0.5)::x{node}{' :- ' + body if body else ''}.")
    examples = []
    for _ in range(size):
        world: list[bool] = []
        for own, table in zip(parents, tables, strict=True):
            world.append(random.random() < table[sum(world[parent] << i for i, parent in enumerate(own))])
        seen = [f"evidence(x{i}, {str(value).lower()})." for i, value in enumerate(world) if random.random() < 0.8]
        examples.append(_lines(seen))
    return _lines(clauses), "---\n".join(examples)


def services(size: int, random: Random) -> str:
    """About `size` uncertain atoms: a tree of services, each on two hosts and in one of three zones."""
    count = max(size // 4, 1)
    lines = [
        "0.002::zone_down(Z) :- between(0, 2, Z).",
        "host_down(S, H) :- crashed(S, H).",
        "down(S) :- host_down(S, main), host_down(S, spare).",
        "0.2::down(S) :- host_down(S, main).",
        "0.9::down(S) :- calls(S, T), down(T).",
        "0.5::host_down(S, main) :- Z is S mod 3, zone_down(Z).",
        "0.001::host_down(S, spare).",
    ]
    lines += [f"{_chance(random, 0.002, 0.02)}::crashed({service}, main)." for service in range(count)]
    lines += [f"calls({random.randrange(service // 3, service // 2 + 1)}, {service})." for service in range(1, count)]
    return _lines(lines)
