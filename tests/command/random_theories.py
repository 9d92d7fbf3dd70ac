"""Small random FO(C) theories that nest every kind of effect, with cycles through negation and creation."""

import random

PREDICATES = {"a": "", "b": "", "c": "", "p": "T", "q": "T", "r": "U", "s": "TU"}
ELEMENTS = {"T": ["t1", "t2"], "U": ["u1", "u2"]}
TABLES = {"": ["true", "false"], "T": ["{t2}", "{t1, t2}"], "U": ["{}", "{u1}"], "TU": ["{(t1, u2), (t2, u2)}"]}


class Writer:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.choices_left = 3
        self.negation = self.dice.choice([0.1, 0.3])

    def atom(self, scope):
        """Prefers variables, since an element that is named cannot be created."""
        visible = list(scope.values())
        names = [name for name, types in PREDICATES.items() if all(t in visible for t in types)]
        name = self.dice.choice(list(PREDICATES) if self.dice.random() < 0.1 else names + names[3:] * 2)
        arguments = [
            self.dice.choice([v for v, t in scope.items() if t == wanted] or ELEMENTS[wanted][:1])
            for wanted in PREDICATES[name]
        ]
        return f"{name}({', '.join(arguments)})"

    def bind(self, scope, most=1):
        """Takes few names, so that variables often hide each other."""
        bound = {name: self.dice.choice("TU") for name in self.dice.sample("xyz", self.dice.randint(1, most))}
        return ", ".join(f"{name} in {type_name}" for name, type_name in bound.items()), scope | bound

    def formula(self, scope, depth):
        if self.dice.random() < self.negation:
            return f"~({self.formula(scope, depth)})"
        kind = (
            self.dice.choice(["atom"] * 6 + ["&", "|", "&", "|", "=>", "<=>", "!", "?", "?", "#"]) if depth else "atom"
        )
        if kind == "atom":
            return self.atom(scope)
        if kind not in ("!", "?", "#"):
            return f"({self.formula(scope, depth - 1)} {kind} {self.formula(scope, depth - 1)})"
        variables, inner = self.bind(scope)
        body = self.formula(inner, depth - 1)
        if kind == "#":
            return f"(#{{{variables}: {body}}} {self.dice.choice(['=', '>=', '=<'])} 1)"
        return f"({kind}{variables}: {body})"

    def effect(self, scope, depth):
        kinds = ["atom", "<-", "<-", "And", "All"]
        if self.choices_left and len(scope) < 2:
            kinds += ["Or", "Or", "::", "Select", "Select", "New", "New"]
        kind = self.dice.choice(kinds) if depth else "atom"
        self.choices_left -= kind in ("Or", "::", "Select", "New")
        if kind == "atom":
            return self.atom(scope)
        if kind == "<-":
            return f"({self.effect(scope, depth - 1)} <- {self.formula(scope, 2)})"
        if kind in ("And", "Or"):
            return "(" + f" {kind} ".join(self.effect(scope, depth - 1) for _ in range(self.dice.randint(2, 3))) + ")"
        if kind == "::":
            chances = self.dice.choice([["0.3"], ["1"], ["0.5", "1/2"], ["0.2", "0", "0.3"]])
            return "(" + " Or ".join(f"{chance}:: {self.effect(scope, depth - 1)}" for chance in chances) + ")"
        variables, inner = self.bind(scope, most=2 if self.dice.random() < 0.3 else 1)
        qualification = f" [{self.formula(inner, 1)}]" if kind != "New" and self.dice.random() < 0.6 else ""
        return f"({kind} {variables}{qualification}: {self.effect(inner, depth - 1)})"


def random_theory(seed):
    writer = Writer(seed)
    dice = writer.dice
    signatures = [f"{name}: {' * '.join(types) or '()'} -> Bool" for name, types in PREDICATES.items()]
    laws = [writer.effect({}, dice.randint(1, 3)) + "." for _ in range(dice.randint(1, 3))]
    sentences = [writer.formula({}, 2) + "." for _ in range(dice.random() < 0.3)]
    given = [
        f"{name} := {dice.choice(TABLES[types])}."
        for name, types in PREDICATES.items()
        if not any(f"{name}(" in law for law in laws) or dice.random() < 0.03
    ]
    return "\n".join(
        [
            "vocabulary V {",
            *(f"type {name} := {{{', '.join(listed)}}}" for name, listed in ELEMENTS.items()),
            *signatures,
        ]
        + ["k: () -> T"] * (dice.random() < 0.2)
        + ["}", "theory T:V {", "causal {", *laws, "}", *sentences, "}", "structure S:V {", *given, "}", ""]
    )
