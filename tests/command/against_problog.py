"""Compares Propter with ProbLog itself (PyPI: problog) on seeded random programs with built-ins.
Both must also give those answers on the output of `propter ground`.

    python tests/command/against_problog.py [PROGRAMS [FIRST_SEED]]

The programs keep clear of the differences that docs/migrating.md lists, and answers of probability 0 are not compared.
"""

import json
import random
import re
import signal
import sys
import warnings

from problog import get_evaluatable
from problog.errors import ProbLogError
from problog.program import PrologString
from program import propter, summarise

LIBRARIES = "".join(f":- use_module(library({name})).\n" for name in ("lists", "apply", "aggregate", "cut", "string"))

SKIPPED = "ProbLog crashed or ran out of time"
PROBLOG_SECONDS = 1

# Goals that compute Y from the small integers X and Z.
NUMBER_GOALS = [
    "Y is (X * Z + 1) mod 4",
    "Y is max(X, Z) - min(X, 2)",
    "Y is abs(X - Z) // 2",
    "between(X, Z, Y)",
    "succ(Y, X)",
    "plus(Z, Y, X), Y >= 0",
    "member(Y, [X, Z, 2])",
    "select(X, [1, 2, Z], [Y|_])",
    "nth0(X, [3, 2, Z], Y)",
    "arg(X, f(Z, 1), Y)",
    "max_list([X, Z], Y)",
    "sort([X, Z, X], S), length(S, Y)",
    "findall(V, f(V), S), length(S, Y)",
    "findall(V, e(X, V), S), sum_list(S, T), Y is T mod 3",
    "all(V, e(V, _), S), length(S, Y)",
    "all_or_none(V, (e(V, Z), \\+ f(V)), S), length(S, Y)",
    "include(f, [X, Z], S), length(S, Y)",
    "maplist(e, [X, Z], [Y, _])",
    "foldl(e2, [X], Z, Y)",
    "select_uniform(key(X), [1, 2, 3], Y, _)",
    "select_weighted(other(Z), [1, 2, 5], [1, 2, 3], Y, _)",
    "cut(ranked(X, Y))",
    "path(X, Y)",
    "total(X, T), Y is T mod 3",
    "call(e, X, Y)",
    "G =.. [e, Z, Y], call(G)",
    "(Y = X ; e(Z, Y))",
]
TESTS = ["X < Z", "X =\\= Z", "X \\= Z", "X @=< Z", "X == Z", "\\+ f(X)", "\\+ e(X, _)", "not e(Z, X)",
         "\\+ (f(X), f(Z))", "all_lead_to_f(X)", "memberchk(X, [1, Z])", "possible(e(X, Z))", "c(X)",
         "\\+ path(Z, X)"]  # fmt: skip

# Certain goals with the answer R: A and B are terms, L and M lists, I and J integers, E an expression.
TERM_GOALS = [
    "R is E", "E < J, R = yes", "E =:= J, R = yes", "A =.. [_|R]", "functor(A, _, R)", "arg(I, A, R)",
    "compare(R, A, B)", "sort(L, R)", "A = B, R = yes", "A \\== B, R = yes", "subsumes_term(f(_, a), f(B, a)), R = yes",
    "member(R, [atom, atomic, compound, number, integer, float, callable, simple, ground, is_list]), call(R, A)",
    "append(R, _, L)", "append(L, M, R)", "append([[A|L], [B]], R)", "reverse(L, R)", "last(L, R)", "delete(L, A, R)",
    "nth0(R, L, A)", "nth1(I, L, R)", "nth0(I, L, _, R)", "select(A, L, R)", "selectchk(A, L, R)",
    "permutation(L, R)", "flatten([L, A, [M]], R)", "nextto(R, _, L)", "prefix(R, L)", "numlist(I, J, R)",
    "union(L, M, R)", "intersection(L, M, R)", "subtract(L, M, R)", "subset(L, M), R = yes", "is_set(L), R = yes",
    "list_to_set([A|L], R)", "max_member(L, R)", "same_length(L, M), R = yes", "exclude(atom, L, R)",
    "partition(number, L, R, _)", "scanl(plus, [I, J], 0, R)", "concat([a, I, b], R)", "join('_', [a, J], R)",
    "atom_number(R0, I), atom_number(R0, R)", "length(L, R)", "R = A + B * (I - J)",
]  # fmt: skip


def term(dice, depth=2):
    if depth == 0 or dice.random() < 0.6:
        return dice.choice(["a", "b", "1", "2", "3", "2.5", "[]"])
    return dice.choice(["f({},{})", "g({})", "[{},{}]"]).format(term(dice, depth - 1), term(dice, depth - 1))


def expression(dice, depth=3):
    if depth == 0 or dice.random() < 0.2:
        return dice.choice(["0", "1", "2", "7", "(-3)", "2.5", "0.25", "123456789012"])
    forms = [f"({{}} {operator} {{}})" for operator in ("+", "-", "*", "/", "//", "mod", "rem", "div")]
    forms += [f"{name}({{}})" for name in ("abs", "sign", "round", "floor", "ceiling", "truncate", "integer", "float")]
    forms += ["min({}, {})", "max({}, {})", "({} ** 2)", "(floor({}) >> 1)", "(floor({}) xor floor({}))"]
    return dice.choice(forms).format(expression(dice, depth - 1), expression(dice, depth - 1))


def certain_program(dice):
    def fill(match):
        if match[0] in "LM":
            return "[" + ",".join(term(dice, 1) for _ in range(dice.randrange(4))) + "]"
        return term(dice) if match[0] in "AB" else expression(dice) if match[0] == "E" else str(dice.randrange(4))

    goals = [dice.choice(TERM_GOALS) for _ in range(5)] + ["R is E"]
    return (
        "".join(
            f"q({n},R) :- {re.sub(r'(?<![A-Za-z])[ABLMIJE](?![a-z])', fill, goal)}.\n" for n, goal in enumerate(goals)
        )
        + "query(q(_,_)).\n"
    )


def uncertain_program(dice):
    def chance():
        return dice.choice(["", f"0.{dice.randint(1, 9)}::", f"0.{dice.randint(1, 9)}::"])

    def small():
        return dice.randint(1, 3)

    lines = [f"{chance()}f({small()})." for _ in range(3)] + [f"{chance()}e({small()},{small()})." for _ in range(4)]
    lines += [
        "0.2::c(1); 0.3::c(2); 0.4::c(3) :- f(_).",
        dice.choice(
            [
                "path(X,Y) :- e(X,Y). path(X,Z) :- e(X,Y), path(Y,Z).",
                "path(X,Y) :- e(X,Y). path(X,Z) :- path(X,Y), e(Y,Z).",
            ]
        ),
        "ranked(1,X,Y) :- f(X), Y = X. ranked(2,X,Y) :- e(X,Y). ranked(3,_,1).",
        "total(X,sum<Y>) :- e(X,Y).",
        "all_lead_to_f(X) :- forall(e(X,W), f(W)).",
        "e2(X,Z,Y) :- e(X,Y) ; Y = Z.",
    ]
    sources = ["f", "c"]
    for name in ("p0", "p1", "p2"):
        for _ in range(dice.randint(1, 2)):
            body = [f"{dice.choice(sources)}(X)", dice.choice(["f(Z)", "e(X, Z)", "between(1, 2, Z)"])]
            body += dice.sample(TESTS, dice.randint(0, 1)) + [dice.choice(NUMBER_GOALS)]
            lines.append(f"{chance()}{name}(Y) :- {', '.join(body)}.")
        if dice.random() < 0.15:
            lines.append(f"0.5::\\+{name}(X) :- f(X).")
        sources.append(name)
        lines.append(f"query({name}(_)).")
    # ProbLog lets a ground call reuse what cut/1 found for an open one.
    if dice.random() < 0.5 and not any("cut(" in line for line in lines):
        lines.append(f"evidence({dice.choice(sources)}({small()}), {dice.choice(['true', 'false'])}).")
    return "\n".join(lines) + "\n"


def likely(probabilities):
    """Floats in names are cut to 10 decimal places and 10 digits, as ProbLog rounds them differently."""
    return {
        re.sub(
            r"-?\d+\.?\d*e[-+]\d+|-?\d+\.\d+", lambda number: f"{round(float(number[0]), 10) + 0.0:.10e}", str(atom)
        ): p
        for atom, p in probabilities.items()
        if p > 1e-12
    }


def out_of_time(*_):
    raise TimeoutError


signal.signal(signal.SIGVTALRM, out_of_time)
warnings.simplefilter("ignore")


def problog_says(text):
    signal.setitimer(signal.ITIMER_VIRTUAL, PROBLOG_SECONDS)
    try:
        return likely(get_evaluatable().create_from(PrologString(text)).evaluate())
    except ProbLogError as error:
        return type(error).__name__
    except Exception:
        return None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def propter_says(text):
    reply = json.loads(propter("prob", "-", "--language", "problog", "--json", text=text).stdout)
    return reply["error"]["kind"] if "error" in reply else likely(reply["probabilities"])


def differ(one, other):
    if isinstance(one, dict) and isinstance(other, dict):
        return any(abs(one.get(atom, 0) - other.get(atom, 0)) > 1e-7 for atom in one | other)
    return one != other


def difference(seed):
    dice = random.Random(seed)
    text = LIBRARIES + (certain_program if seed % 2 else uncertain_program)(dice)
    theirs, ours = problog_says(text), propter_says(text)
    if theirs is None:
        return SKIPPED
    if differ(theirs, ours):
        return f"ProbLog {theirs}, Propter {ours}\n{text}"
    if isinstance(ours, dict):
        grounded = propter("ground", "-", text=text).stdout
        for reader in (problog_says, propter_says):
            if differ(again := reader(grounded), ours) and again is not None:
                return f"{reader.__name__} {again} of the ground program, not {ours}\n{text}\n{grounded}"
    return None


if __name__ == "__main__":
    count, first = (int(word) for word in [*sys.argv[1:], *["100", "0"][len(sys.argv) - 1 :]])
    results = [(f"seed {seed}", difference(seed)) for seed in range(first, first + count)]
    compared = [result for result in results if result[1] != SKIPPED]
    print(f"{SKIPPED} on {count - len(compared)} programs")
    sys.exit(summarise(compared))
