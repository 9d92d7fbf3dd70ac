"""A family in which one choice brings on others."""

from __future__ import annotations

from collections.abc import Mapping

from bench.foc.instance import Dice, Instance, Relation, Relations
from bench.foc.relations import as_function, at_most, reachable, successor_lists, unary, upto


def config(size: int, dice: Dice) -> Instance:
    """SIZE parts: a variant of one may need others, and racks limit their number and their heat."""
    slots, hot_slots = 10, 4
    parts, variants = upto(size), upto(4)
    wanted = {p for p in parts if p == 1 or dice.chance(0.4)}
    needs: Relation = {
        (p, v, dice.pick(parts[p : p + 100])) for p in parts[:-1] for v in variants for _ in range(dice.pick((0, 1, 2)))
    }

    def needed(variant: Mapping[int, int]) -> set[int]:
        return reachable(successor_lists((p, q) for p, v, q in needs if variant.get(p) == v), wanted)

    # Plant a solution that fills each rack to 8 of 10 slots and 3 of 4 hot ones, then add decoys.
    planted = {p: dice.pick(variants) for p in parts}
    seating = dice.shuffled(sorted(needed(planted)))
    racks = upto((len(seating) + 7) // 8)
    fits: Relation = {(p, racks[i // 8]) for i, p in enumerate(seating)}
    fits |= {(p, dice.pick(racks)) for p in parts for _ in range(3)}
    cool = {(p, planted[p]) for i, p in enumerate(seating) if i % 8 >= 3}
    heats: Relation = {(p, v) for p in parts for v in variants if dice.chance(0.5)} - cool
    clash: Relation = set()
    for _ in range(3 * size):
        p, v, q, w = dice.pick(parts), dice.pick(variants), dice.pick(parts), dice.pick(variants)
        if p != q and (planted[p], planted[q]) != (v, w):
            clash.add((p, v, q, w))

    def accepts(model: Relations) -> bool:
        installed = {p for (p,) in model["installed"]}
        variant, rack = as_function(model["built"], installed), as_function(model["placed"], installed)
        if variant is None or rack is None:
            return False
        hot = {p for p, _ in model["built"] & heats}
        return (
            installed == needed(variant)
            and model["placed"] <= fits
            and model["hot"] == unary(hot)
            and not any(variant.get(p) == v and variant.get(q) == w for p, v, q, w in clash)
            and at_most(slots, rack.values())
            and at_most(hot_slots, (rack[p] for p in hot))
        )

    return Instance(
        types={"Part": parts, "Variant": variants, "Rack": racks},
        given={
            "wanted": (("Part",), unary(wanted)),
            "needs": (("Part", "Variant", "Part"), needs),
            "fits": (("Part", "Rack"), fits),
            "heats": (("Part", "Variant"), heats),
            "clash": (("Part", "Variant", "Part", "Variant"), clash),
        },
        sought={
            "installed": ("Part",),
            "built": ("Part", "Variant"),
            "placed": ("Part", "Rack"),
            "hot": ("Part",),
        },
        foc=f"""
            causal {{
                All p in Part [wanted(p)]: installed(p).
                All p in Part [installed(p)]:
                    (Select v in Variant: built(p, v)) And (Select r in Rack [fits(p, r)]: placed(p, r)).
                All p, q in Part, v in Variant [built(p, v) & needs(p, v, q)]: installed(q).
                All p in Part, v in Variant [built(p, v) & heats(p, v)]: hot(p).
            }}
            !p, q in Part, v, w in Variant: clash(p, v, q, w) => ~(built(p, v) & built(q, w)).
            !r in Rack: #{{p in Part: placed(p, r)}} =< {slots}.
            !r in Rack: #{{p in Part: placed(p, r) & hot(p)}} =< {hot_slots}.
        """,
        asp=f"""
            installed(P) :- wanted(P).
            {{ built(P,V) : variant(V) }} = 1 :- installed(P).
            {{ placed(P,R) : fits(P,R) }} = 1 :- installed(P).
            installed(Q) :- built(P,V), needs(P,V,Q).
            hot(P) :- built(P,V), heats(P,V).
            :- clash(P,V,Q,W), built(P,V), built(Q,W).
            :- rack(R), #count {{ P : placed(P,R) }} > {slots}.
            :- rack(R), #count {{ P : placed(P,R), hot(P) }} > {hot_slots}.
        """,
        idp=f"""
            // `needs` has no cycle, so an equivalence can stand for the inductive definition.
            !q in Part: installed(q) <=> wanted(q) | (?(p, v, n) in needs: n = q & built(p, v)).
            !p in Part: #{{v in Variant: built(p, v)}} = (if installed(p) then 1 else 0).
            !p in Part: #{{r in Rack: placed(p, r)}} = (if installed(p) then 1 else 0).
            !p in Part, r in Rack: placed(p, r) => fits(p, r).
            !p in Part: hot(p) <=> (?v in Variant: heats(p, v) & built(p, v)).
            !(p, v, q, w) in clash: ~(built(p, v) & built(q, w)).
            !r in Rack: #{{p in Part: fits(p, r) & placed(p, r)}} =< {slots}.
            !r in Rack: #{{p in Part: fits(p, r) & placed(p, r) & hot(p)}} =< {hot_slots}.
        """,
        idp_functions=(),
        accepts=accepts,
    )
