"""Counterfactuals. With `twin`, the same question as a plain program whose actual world has the prefix `actual_`."""

from __future__ import annotations

from bench.problog.text import Dice, Lines, disjunction, evidence, intervene, query, shares


def whatif_graph(size: int, dice: Dice, twin: bool) -> Lines:
    """A random walk that may get trapped, after Kiesel, Rueckschloss and Weitkaemper (2023).

    The graph is a random tree of SIZE nodes, each of which also leads to SIZE/10 hubs, which lead to the goal.
    The walk missed the goal. Would it have arrived, had it also started from two more nodes, with a hub closed?
    """
    hubs = list(range(size, size + max(2, size // 10)))
    goal = hubs[-1] + 1
    parents = {node: dice.between(max(0, node - 10), node - 1) for node in range(1, size)}
    successors = {node: list(hubs) for node in range(size)} | {hub: [goal] for hub in hubs}
    for node, parent in parents.items():
        successors[parent].append(node)

    # The simulated walk goes down the tree to `visited` and is trapped there.
    visited = dice.between(1, min(size - 1, 20))
    walk = [visited]
    while walk[-1] != 0:
        walk.append(parents[walk[-1]])
    elsewhere = [node for node in range(size) if node not in walk]
    observed = {goal: False, visited: True} | dict.fromkeys(dice.some(elsewhere, 1) + dice.some(hubs, 1), False)
    forced = dict.fromkeys(dice.some(elsewhere, 2), True) | {dice.pick(hubs): False}

    if twin:
        yield from (f"edge({node},{to})." for node, targets in successors.items() for to in targets)
        for node, targets in successors.items():
            yield disjunction(shares([1] * len(targets)), (f"picks({node},{to})" for to in targets))
        yield "0.1::snag(X,Y) :- edge(X,Y)."
        yield "0.1::snag_at_start."
        for world, guard in (("actual_", ""), ("", ", \\+forced(Y)")):
            yield f"{world}reach(0)."
            yield f"{world}reach(Y) :- {world}take(X,Y){guard}."
            yield f"{world}trapped(0) :- snag_at_start."
            yield f"{world}trapped(Y) :- {world}take(X,Y), snag(X,Y)."
            yield f"{world}take(X,Y) :- edge(X,Y), {world}reach(X), \\+{world}trapped(X), picks(X,Y)."
        yield from (f"forced({node})." for node in forced)
        yield from (f"reach({node})." for node, value in forced.items() if value)
    else:
        yield "reach(0)."
        yield "reach(Y) :- take(X,Y)."
        yield "0.1::trapped(0)."
        yield "0.1::trapped(Y) :- take(X,Y)."
        for node, targets in successors.items():
            heads = (f"take({node},{to})" for to in targets)
            yield disjunction(shares([1] * len(targets)), heads, [f"reach({node})", f"\\+trapped({node})"])
        yield from (intervene(f"reach({node})", value) for node, value in forced.items())
    actual = "actual_" if twin else ""
    yield from (evidence(f"{actual}reach({node})", value) for node, value in observed.items())
    yield query(f"reach({goal})")


def whatif_epidemic(size: int, dice: Dice, twin: bool) -> Lines:
    """SIZE people on a ring with a few shortcuts, over SIZE days; half are tested on the last day.

    Who would be ill on the last day, had two of them been kept healthy on day 1?
    """
    people, last = range(size), size
    meetings = {(person, (person + 1) % size) for person in people}
    for _ in range(size // 5):
        one, other = dice.some(people, 2)
        meetings.add((one, other))
    contacts = sorted(meetings | {(other, one) for one, other in meetings})
    cured = dice.some(people, 2)
    # Every set of results is possible, so these need no simulation. The first is a case, to explain.
    results = {person: rank == 0 or dice.chance(0.5) for rank, person in enumerate(dice.some(people, size // 2))}

    yield from (f"person(p{person})." for person in people)
    yield from (f"contact(p{one},p{other})." for one, other in contacts)
    yield from (f"step({day - 1},{day})." for day in range(1, last + 1))
    if twin:
        yield "0.3::arrives_ill(P) :- person(P)."
        yield "0.6::lingers(P,U) :- step(T,U), person(P)."
        yield "0.25::transmits(Q,P,U) :- step(T,U), contact(Q,P)."
        for world, guard in (("actual_", ""), ("", ", \\+forced(P,U)")):
            yield f"{world}ill(P,0) :- arrives_ill(P)."
            yield f"{world}ill(P,U) :- step(T,U), {world}ill(P,T), lingers(P,U){guard}."
            yield f"{world}ill(P,U) :- step(T,U), contact(Q,P), {world}ill(Q,T), transmits(Q,P,U){guard}."
        yield from (f"forced(p{person},1)." for person in cured)
    else:
        yield "0.3::ill(P,0) :- person(P)."
        yield "0.6::ill(P,U) :- step(T,U), ill(P,T)."
        yield "0.25::ill(P,U) :- step(T,U), contact(Q,P), ill(Q,T)."
        yield from (intervene(f"ill(p{person},1)", False) for person in cured)
    actual = "actual_" if twin else ""
    yield from (evidence(f"{actual}ill(p{person},{last})", ill) for person, ill in results.items())
    yield from (query(f"ill(p{person},{last})") for person in people if results.get(person, True))
