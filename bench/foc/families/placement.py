"""Families that give each of many things one value: colouring and queens."""

from __future__ import annotations

from bench.foc.instance import Dice, Instance, Relation, Relations
from bench.foc.relations import as_function, at_most, upto


def _colouring_of(nodes: range, edges: Relation, colours: list[str]) -> Instance:
    def accepts(model: Relations) -> bool:
        colour = as_function(model["colour"], nodes)
        return colour is not None and all(colour[x] != colour[y] for x, y in edges)

    return Instance(
        types={"Node": nodes, "Hue": colours},
        given={"edge": (("Node", "Node"), edges)},
        sought={"colour": ("Node", "Hue")},
        foc="""
            causal {
                All x in Node: Select c in Hue: colour(x, c).
            }
            !x, y in Node, c in Hue: edge(x, y) => ~(colour(x, c) & colour(y, c)).
        """,
        asp="""
            { colour(X,C) : hue(C) } = 1 :- node(X).
            :- edge(X,Y), colour(X,C), colour(Y,C).
        """,
        idp="!(x, y) in edge: colour(x) ~= colour(y).",
        idp_functions=("colour",),
        accepts=accepts,
    )


def colouring(size: int, dice: Dice) -> Instance:
    """SIZE nodes, 3 edges a node, 6 colours: far from the threshold, so grounding dominates."""
    nodes, colours = upto(size), ["red", "green", "blue", "cyan", "pink", "grey"]
    planted = dict(zip(dice.shuffled(nodes), (i % len(colours) for i in range(size)), strict=False))
    edges: Relation = set()
    while len(edges) < min(3 * size, size * size // 4):
        x, y = dice.pick(nodes), dice.pick(nodes)
        if planted[x] != planted[y]:
            edges.add((min(x, y), max(x, y)))
    return _colouring_of(nodes, edges, colours)


def colouring_hard(size: int, dice: Dice) -> Instance:
    """SIZE nodes, 2.3 edges a node, 3 colours: at the threshold, and satisfiable or not."""
    nodes = upto(size)
    edges: Relation = set()
    while len(edges) < min(size * 23 // 10, size * size // 4):
        x, y = dice.pick(nodes), dice.pick(nodes)
        if x != y:
            edges.add((min(x, y), max(x, y)))
    return _colouring_of(nodes, edges, ["red", "green", "blue"])


def queens(size: int, _dice: Dice) -> Instance:
    """SIZE queens. The seed is not used."""
    lines = upto(size)

    def accepts(model: Relations) -> bool:
        queen = model["queen"]
        return (
            as_function(queen, lines) is not None
            and at_most(1, (c for _, c in queen))
            and at_most(1, (r + c for r, c in queen))
            and at_most(1, (r - c for r, c in queen))
        )

    return Instance(
        types={"Line": lines, "Diagonal": upto(2 * size - 1)},
        given={},
        sought={"queen": ("Line", "Line")},
        foc=f"""
            causal {{
                All r in Line: Select c in Line: queen(r, c).
            }}
            !c in Line: #{{r in Line: queen(r, c)}} = 1.
            !d in Diagonal: #{{r, c in Line: queen(r, c) & c = d + 1 - r}} =< 1.
            !d in Diagonal: #{{r, c in Line: queen(r, c) & c = d + r - {size}}} =< 1.
        """,
        asp=f"""
            {{ queen(R,1..{size}) }} = 1 :- line(R).
            :- line(C), not {{ queen(R,C) }} = 1.
            rising(R+C-1,R,C) :- line(R), line(C).
            falling(C-R+{size},R,C) :- line(R), line(C).
            :- diagonal(D), 2 {{ queen(R,C) : rising(D,R,C) }}.
            :- diagonal(D), 2 {{ queen(R,C) : falling(D,R,C) }}.
        """,
        idp="""
            !r, s in Line: r < s =>
                queen(r) ~= queen(s) & queen(r) + r ~= queen(s) + s & queen(r) - r ~= queen(s) - s.
        """,
        idp_functions=("queen",),
        accepts=accepts,
    )
