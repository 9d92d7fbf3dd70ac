"""Has IDP-Z3 list the models of the `foid` form of random theories, and compares them with those of the theories.

Run it with a Python that has idp-engine: compare_with_idp.py FIRST_SEED END_SEED
"""

import json
import re
import sys
from collections import Counter

from idp_engine import IDP
from random_theories import random_theory
from test_transform import canonical, models_of, run, symbols_of, transformed

MOST_MODELS = 64


def value_of(text):
    if text.startswith("{"):
        return [re.findall(r"\w+", row) for row in re.findall(r"\([^)]*\)|\w+", text)]
    return {"true": True, "false": False}.get(text, text)


def idp_models(foid, symbols):
    """None if it does not finish. A symbol that the structure gives is not printed."""
    main = f"model_expand(T, S, max={MOST_MODELS + 1}, timeout_seconds=5, complete=True)"
    output = IDP.from_str(foid.replace("model_expand(T, S)", main)).execute(capture_print=True)
    if "More models may be available" in output:
        return None
    texts = re.split(r"^Model \d+$", output, flags=re.MULTILINE)[1:]
    models = [dict(re.findall(r"^\s*(\w+) := (.*)\.$", foid + text, re.MULTILINE)) for text in texts]
    return {canonical({name: value_of(model[name]) for name in symbols}, symbols) for model in models}


def verdict(text):
    foid, symbols = transformed(text, "foid"), symbols_of(text)
    if not json.loads(run("expand", "-n", str(MOST_MODELS), "--json", text=foid).stdout)["exhausted"]:
        return "too many models to list"
    try:
        theirs = idp_models(foid, symbols)
    except Exception as error:  # it has no common class of errors
        return f"IDP-Z3 fails: {str(error).split('=> ')[-1].split(':')[0]}"
    ours = models_of(text, symbols)
    if theirs is None or theirs == ours:
        return "IDP-Z3 does not finish" if theirs is None else "agree"
    return "IDP-Z3 has more" if theirs > ours else "IDP-Z3 has fewer" if theirs < ours else "they differ"


if __name__ == "__main__":
    verdicts = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        found = verdict(random_theory(seed))
        verdicts[found] += 1
        if found not in ("agree", "too many models to list"):
            print(f"seed {seed}: {found}", flush=True)
    print(dict(verdicts))
