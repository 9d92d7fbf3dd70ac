"""Families in which effects follow each other through time."""

from __future__ import annotations

from collections import Counter

from bench.foc.instance import Dice, Instance, Relation, Relations
from bench.foc.relations import as_function, at_most, upto


def planning(size: int, dice: Dice) -> Instance:
    """Blocks world with SIZE blocks: one move a step, as many as unstacking and restacking take."""
    blocks, table = upto(size), 0

    def towers() -> dict[int, int]:
        order = dice.shuffled(blocks)
        below = {order[0]: table, order[1]: order[0]}
        for previous, block in zip(order[1:], order[2:], strict=False):
            below[block] = table if dice.chance(0.2) else previous
        return below

    start, target = towers(), towers()
    horizon = sum(place != table for state in (start, target) for place in state.values())
    steps, times = range(horizon), range(horizon + 1)

    def accepts(model: Relations) -> bool:
        lifts, drops = as_function(model["lifts"], steps), as_function(model["drops"], steps)
        if lifts is None or drops is None:
            return False
        state = dict(start)
        on: Relation = {(b, 0, p) for b, p in state.items()}
        for t in steps:
            block, place, covered = lifts[t], drops[t], set(state.values()) - {table}
            if place in (block, state[block]) or block in covered or place in covered:
                return False
            state[block] = place
            on.update((b, t + 1, p) for b, p in state.items())
        return state == target and model["on"] == on and model["covered"] == {(p, t) for _, t, p in on if p != table}

    position = ("Block", "Place")
    return Instance(
        types={"Block": blocks, "Place": range(size + 1), "Step": steps, "Time": times},
        given={"start": (position, set(start.items())), "target": (position, set(target.items()))},
        sought={
            "lifts": ("Step", "Block"),
            "drops": ("Step", "Place"),
            "on": ("Block", "Time", "Place"),
            "covered": ("Place", "Time"),
        },
        foc=f"""
            // Place 0 is the table; any other place is the top of that block.
            causal {{
                All b in Block, p in Place [start(b, p)]: on(b, 0, p).
                All b, c in Block, t in Time [on(b, t, c)]: covered(c, t).
                All t in Step:
                    Select b in Block, p in Place [b ~= p & ~on(b, t, p) & ~covered(b, t) & ~covered(p, t)]:
                        lifts(t, b) And drops(t, p) And on(b, t + 1, p).
                All b in Block, t in Step, p in Place [on(b, t, p) & ~lifts(t, b)]: on(b, t + 1, p).
            }}
            !b in Block, p in Place: target(b, p) => on(b, {horizon}, p).
        """,
        asp=f"""
            {{ lifts(T,B) : block(B) }} = 1 :- step(T).
            {{ drops(T,P) : place(P) }} = 1 :- step(T).
            % Guessing the states and testing each step is much faster than deriving them.
            {{ on(B,T,P) : place(P), P != B }} = 1 :- block(B), time(T).
            :- start(B,P), not on(B,0,P).
            :- lifts(T,B), drops(T,P), not on(B,T+1,P).
            :- lifts(T,B), on(B,T+1,P), not drops(T,P).
            :- on(B,T,P), not lifts(T,B), not on(B,T+1,P), step(T).
            :- on(B,T+1,P), not lifts(T,B), not on(B,T,P), step(T).
            covered(C,T) :- on(_,T,C), block(C).
            :- lifts(T,B), drops(T,B).
            :- lifts(T,B), drops(T,P), on(B,T,P).
            :- lifts(T,B), covered(B,T).
            :- drops(T,P), covered(P,T).
            :- target(B,P), not on(B,{horizon},P).
            % A redundant state invariant, which speeds up the search.
            :- block(C), time(T), 2 {{ on(B,T,C) }}.
        """,
        idp=f"""
            !(b, p) in start: on(b, 0) = p.
            !(b, p) in target: on(b, {horizon}) = p.
            !p in Place, t in Time: covered(p, t) <=> p ~= 0 & (?b in Block: on(b, t) = p).
            !t in Step, b in Block: lifts(t) = b =>
                drops(t) ~= b & drops(t) ~= on(b, t) & ~covered(b, t) & on(b, t + 1) = drops(t).
            !t in Step, p in Place: drops(t) = p => ~covered(p, t).
            !t in Step, b in Block: lifts(t) ~= b => on(b, t + 1) = on(b, t).
        """,
        idp_functions=("lifts", "drops", "on"),
        accepts=accepts,
    )


def mail(size: int, dice: Dice) -> Instance:
    """Each of SIZE mails creates a package, out of 1.1 SIZE listed ones, that arrives later."""
    last, delay = 20, 4
    mails = [f"m{i}" for i in upto(size)]
    packages = [f"p{i}" for i in upto(size + size // 10)]
    sent = {m: dice.pick(range(last - delay + 1)) for m in mails}
    capacity = max(Counter(t + dice.pick(upto(delay)) for t in sent.values()).values())

    def accepts(model: Relations) -> bool:
        package = as_function({(m, p) for p, m in model["carries"]}, mails)
        if package is None or len(set(package.values())) != size:
            return False
        arrival = as_function(model["received"], package.values())
        if arrival is None:
            return False
        trips = [(p, sent[m], arrival[p]) for m, p in package.items()]
        return (
            all(t < u <= t + delay for _, t, u in trips)
            and at_most(capacity, arrival.values())
            and model["travels"] == {(p, v) for p, t, u in trips for v in range(t + 1, u + 1)}
        )

    return Instance(
        types={"Mail": mails, "Package": packages, "Time": range(last + 1)},
        given={"send": (("Mail", "Time"), set(sent.items()))},
        sought={
            "carries": ("Package", "Mail"),
            "travels": ("Package", "Time"),
            "received": ("Package", "Time"),
        },
        foc=f"""
            causal {{
                All m in Mail, t in Time [send(m, t) & t < {last}]: New p in Package:
                    carries(p, m) And travels(p, t + 1)
                    And Select u in Time [t < u & u =< t + {delay}]: received(p, u).
                All p in Package, t in Time [t < {last} & travels(p, t) & ~received(p, t)]:
                    travels(p, t + 1).
            }}
            !t in Time: #{{p in Package: received(p, t)}} =< {capacity}.
        """,
        asp=f"""
            % Packages are interchangeable. `-c pin=1` uses that: it keeps one model of each shape.
            #const pin=0.
            {{ carries(P,M) : package(P) }} = 1 :- mail(M), pin = 0.
            :- package(P), 2 {{ carries(P,M) }}, pin = 0.
            carries(P,M) :- twin(P,M), pin = 1.
            leaves(P,T) :- carries(P,M), send(M,T).
            {{ received(P,T+1..T+{delay}) }} = 1 :- leaves(P,T).
            travels(P,T+1) :- leaves(P,T).
            travels(P,T+1) :- travels(P,T), not received(P,T), T < {last}.
            :- time(T), {capacity + 1} {{ received(P,T) }}.
            {" ".join(f"twin({p},{m})." for p, m in zip(packages, mails, strict=False))}
        """,
        idp=f"""
            !m in Mail: #{{p in Package: carries(p, m)}} = 1.
            !p in Package: #{{m in Mail: carries(p, m)}} =< 1.
            !p in Package: #{{u in Time: received(p, u)}} = #{{m in Mail: carries(p, m)}}.
            !p in Package, (m, t) in send: carries(p, m) =>
                (?u in Time: t < u & u =< t + {delay} & received(p, u)).
            !p in Package: ~travels(p, 0).
            !p in Package, t in Time: t < {last} => (travels(p, t + 1) <=>
                (travels(p, t) & ~received(p, t)) | (?m in Mail: send(m, t) & carries(p, m))).
            !t in Time: #{{p in Package: received(p, t)}} =< {capacity}.
        """,
        idp_functions=(),
        accepts=accepts,
    )
