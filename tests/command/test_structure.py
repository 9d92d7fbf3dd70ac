"""Programs whose shape the compiler exploits, against algorithms made for that shape."""

import functools
import itertools
import json
import math
import random
import unittest

from program import propter


def probabilities(clauses):
    return json.loads(propter("--json", text="\n".join(clauses)).stdout)["probabilities"]


def closed(pairs, symmetric, no_junction, forced):
    while True:
        grown = pairs | {(a, d) for a, b in pairs for c, d in pairs if b == c != no_junction}
        grown |= {(b, a) for a, b in pairs if symmetric}
        grown = {pair for pair in grown | set(forced) if forced.get(pair, True)}
        if grown == pairs:
            return pairs
        pairs = grown


class Structure(unittest.TestCase):
    def test_closures_with_two_recursive_atoms(self):
        for seed in range(150):
            dice = random.Random(seed)
            pairs = list(itertools.product(range(dice.randint(3, 5)), repeat=2))
            edges = {pair: dice.randint(1, 9) / 10 for pair in dice.sample(pairs, dice.randint(3, 7))}
            symmetric = dice.random() < 0.5
            # These two make rules that only look like a closure.
            no_junction = dice.choice([-1, -1, 1])
            forced = {dice.choice(pairs): dice.random() < 0.5} if dice.random() < 0.4 else {}
            asked = dice.sample(pairs, 2)
            clauses = [
                *(f"{chance}::edge({a},{b})." for (a, b), chance in edges.items()),
                "path(A,B) :- edge(A,B).",
                f"path(A,C) :- path(A,B), B \\== {no_junction}, path(B,C).",
                *(["path(A,B) :- path(B,A)."] * symmetric),
                *(f"intervene(path({a},{b}), {str(value).lower()})." for (a, b), value in forced.items()),
                *(f"query(path({a},{b}))." for a, b in asked),
            ]
            expected = dict.fromkeys(asked, 0)
            for world in itertools.product([False, True], repeat=len(edges)):
                weight = math.prod(p if up else 1 - p for p, up in zip(edges.values(), world, strict=True))
                present = {pair for pair in itertools.compress(edges, world) if forced.get(pair, True)}
                for pair in closed(present, symmetric, no_junction, forced) & expected.keys():
                    expected[pair] += weight
            found = probabilities(clauses)
            for (a, b), value in expected.items():
                self.assertAlmostEqual(found[f"path({a},{b})"], value, 12, "\n".join(clauses))

    def test_grammars_against_the_inside_algorithm(self):
        for seed in range(20):
            dice = random.Random(seed)
            words = [dice.randrange(2) for _ in range(dice.randint(3, 10))]
            rules = [
                [(word, [dice.randrange(3) for _ in range(length)]) for word in range(2) for length in range(3)]
                for _ in range(3)
            ]
            chances = [0.1, 0.2, 0.05, 0.25, 0.15, 0.25]
            clauses = [f"word({at},{at + 1},{word})." for at, word in enumerate(words)]
            for symbol, options in enumerate(rules):
                heads = "; ".join(f"{chance}::uses({symbol},I,{index})" for index, chance in enumerate(chances))
                clauses.append(f"{heads} :- word(I,_,_).")
                for index, (word, parts) in enumerate(options):
                    rest = "".join(f", spans({part},P{at},P{at + 1})" for at, part in enumerate(parts))
                    head = f"spans({symbol},I,P{len(parts)})"
                    clauses.append(f"{head} :- word(I,P0,{word}), uses({symbol},I,{index}){rest}.")

            @functools.cache
            def inside(symbols, start, end, words=words, rules=rules, chances=chances):
                if not symbols or start == end:
                    return float(not symbols and start == end)
                return sum(
                    chance * inside((*parts, *symbols[1:]), start + 1, end)
                    for chance, (word, parts) in zip(chances, rules[symbols[0]], strict=True)
                    if word == words[start]
                )

            [found] = probabilities([*clauses, f"query(spans(0,0,{len(words)}))."]).values()
            self.assertAlmostEqual(found / inside((0,), 0, len(words)), 1, 10, seed)
