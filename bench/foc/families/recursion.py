"""Families that rest on an inductive definition."""

from __future__ import annotations

from collections import Counter

from bench.foc.instance import Dice, Instance, Relation, Relations
from bench.foc.relations import as_function, reachable, successor_lists, unary, upto


def hamilton(size: int, dice: Dice) -> Instance:
    """A Hamiltonian cycle through SIZE nodes with 4 arcs a node. Not tight."""
    nodes = upto(size)
    tour = dice.shuffled(nodes)
    arcs: Relation = set(zip(tour, tour[1:] + tour[:1], strict=False))
    while len(arcs) < min(4 * size, size * (size - 1)):
        x, y = dice.pick(nodes), dice.pick(nodes)
        if x != y:
            arcs.add((x, y))

    def accepts(model: Relations) -> bool:
        succ = model["succ"]
        return (
            as_function(succ, nodes) is not None
            and succ <= arcs
            and len({y for _, y in succ}) == size
            and len(reachable(successor_lists(succ), [1])) == size
            and model["reached"] == unary(nodes)
        )

    return Instance(
        types={"Node": nodes},
        given={"arc": (("Node", "Node"), arcs)},
        sought={"succ": ("Node", "Node"), "reached": ("Node",)},
        foc="""
            causal {
                All x in Node: Select y in Node [arc(x, y)]: succ(x, y).
                All y in Node [succ(1, y)]: reached(y).
                All x, y in Node [reached(x) & succ(x, y)]: reached(y).
            }
            !y in Node: #{x in Node: succ(x, y)} = 1.
            !y in Node: reached(y).
        """,
        asp="""
            { succ(X,Y) : arc(X,Y) } = 1 :- node(X).
            :- node(Y), not { succ(X,Y) : arc(X,Y) } = 1.
            reached(Y) :- succ(1,Y).
            reached(Y) :- reached(X), succ(X,Y).
            :- node(Y), not reached(Y).
        """,
        idp="""
            {
                !y in Node: reached(y) <- succ(1) = y.
                !y in Node: reached(y) <- ?x in Node: arc(x, y) & reached(x) & succ(x) = y.
            }
            !x in Node: ?y in Node: arc(x, y) & succ(x) = y.
            !y in Node: reached(y).
        """,
        idp_functions=("succ",),
        accepts=accepts,
    )


def closure(size: int, dice: Dice) -> Instance:
    """Transitive closure of 2 arcs a node, and same generation in a tree: 0.9 SIZE^2 tuples."""
    nodes = upto(size)
    arcs: Relation = {(x, dice.pick(nodes)) for x in nodes for _ in range(2)}
    parent = {child: dice.pick(range(1, child)) for child in nodes[1:]}

    def accepts(model: Relations) -> bool:
        successors, paths = successor_lists(arcs), successor_lists(model["path"])
        if any(set(paths[x]) != reachable(successors, successors[x]) for x in nodes):
            return False
        depth = {1: 0}
        for child, above in parent.items():
            depth[child] = depth[above] + 1
        pairs = sum(width * width for width in Counter(depth.values()).values())
        return len(model["peer"]) == pairs and all(depth[x] == depth[y] for x, y in model["peer"])

    pair = ("Node", "Node")
    return Instance(
        types={"Node": nodes},
        given={"arc": (pair, arcs), "parent": (pair, set(parent.items()))},
        sought={"path": pair, "peer": pair},
        foc="""
            causal {
                All x, y in Node [arc(x, y)]: path(x, y).
                All x, y, z in Node [arc(x, y) & path(y, z)]: path(x, z).
                All x in Node: peer(x, x).
                All x, y, u, v in Node [parent(x, u) & peer(u, v) & parent(y, v)]: peer(x, y).
            }
        """,
        asp="""
            path(X,Y) :- arc(X,Y).
            path(X,Z) :- arc(X,Y), path(Y,Z).
            peer(X,X) :- node(X).
            peer(X,Y) :- parent(X,U), peer(U,V), parent(Y,V).
        """,
        idp="""
            {
                !x, y in Node: path(x, y) <- arc(x, y).
                !x, z in Node: path(x, z) <- ?y in Node: arc(x, y) & path(y, z).
            }
            {
                !x, y in Node: peer(x, y) <- x = y.
                !x, y in Node: peer(x, y) <-
                    ?u in Node: parent(x, u) & (?v in Node: parent(y, v) & peer(u, v)).
            }
        """,
        idp_functions=(),
        accepts=accepts,
    )


def game(size: int, dice: Dice) -> Instance:
    """Win-move on SIZE positions: deep, with cycles through negation, and no drawn position."""
    order = dice.shuffled(upto(size))
    moves: Relation = set()
    won: set[int] = set()
    for i, x in enumerate(order):
        earlier = order[max(0, i - 50) : i]
        targets = [dice.pick(earlier) for _ in range(dice.pick((1, 2, 3)))] if earlier else []
        if any(y not in won for y in targets):
            won.add(x)
            targets.append(dice.pick(order))  # closes cycles, but x is won without it
        moves.update((x, y) for y in targets)

    return Instance(
        types={"Position": upto(size)},
        given={"move": (("Position", "Position"), moves)},
        sought={"win": ("Position",)},
        foc="""
            causal {
                All x, y in Position [move(x, y) & ~win(y)]: win(x).
            }
        """,
        asp="win(X) :- move(X,Y), not win(Y).",
        idp="{ !x in Position: win(x) <- ?y in Position: move(x, y) & ~win(y). }",
        idp_functions=(),
        accepts=lambda model: model["win"] == unary(won),
    )
