"""Runs the cases of each folder that has an expected.json: {"cases": [CASE, ...]}.

A case runs `propter COMMAND FILE ARGS... --json` in its folder. It has "file" (which may be gzipped), and may have
"name", "args", "tolerance" and "task" or "command". Without these two it is `expand` if it has a "result", and
otherwise `prob`. What it expects:

  error, line     a failure whose kind is "error" or whose message holds it, on that line
  probabilities   exactly these atoms; for `ground`, those of the printed program
  assignment, probability, decisions, score, log_likelihood, model
                  the same fields of the answer; the clauses of a model in any order
  result, accept  the verdict, or a list of those that will do
  models, count   the models in any order, or their number
  prints          a regular expression that some line of the text output matches
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from program import propter, summarise

PROBABILITY = re.compile(r"[-+.e\d]+(?=::)")


class Mismatch(Exception):
    pass


def require(condition, what, actual, expected):
    if not condition:
        raise Mismatch(f"{what} is {str(actual)[:400]}, not {str(expected)[:400]}")


def without_variable_names(text):
    return re.sub(r"""('[^']*'|"[^"]*")|\b[A-Z_]\w*""", lambda match: match[1] or "_", text)


def compare_number(what, actual, expected, tolerance):
    require(actual is not None and abs(actual - expected) <= tolerance, what, actual, expected)


def compare_numbers(what, actual, expected, tolerance):
    if actual.keys() != expected.keys():
        actual, expected = ({without_variable_names(k): v for k, v in side.items()} for side in (actual, expected))
    only_actual, only_expected = sorted(actual.keys() - expected.keys()), sorted(expected.keys() - actual.keys())
    require(only_actual == only_expected, f"what differs among the atoms of {what}", only_actual, only_expected)
    for atom, number in expected.items():
        compare_number(atom, actual[atom], number, tolerance)


def compare_clauses(actual, expected, tolerance):
    def parts(clause):
        shape = without_variable_names(PROBABILITY.sub("", clause)).replace(" ", "")
        return shape, [float(number) for number in PROBABILITY.findall(clause)]

    actual, expected = sorted(map(parts, actual)), sorted(map(parts, expected))
    shapes = [[shape for shape, _ in side] for side in (actual, expected)]
    require(shapes[0] == shapes[1], "the model", *shapes)
    for (shape, numbers), (_, expected_numbers) in zip(actual, expected, strict=True):
        for number, expected_number in zip(numbers, expected_numbers, strict=True):
            compare_number(shape, number, expected_number, tolerance)


def in_order(models):
    def ordered(value):
        return sorted(map(json.dumps, value)) if isinstance(value, list) else value

    return sorted(json.dumps({name: ordered(value) for name, value in m.items()}, sort_keys=True) for m in models)


def compare_error(case, run):
    require(run.returncode == 1, "the exit status", f"{run.returncode} {run.stdout}", 1)
    error = json.loads(run.stdout)["error"]
    named = case["error"] == error["kind"] or case["error"] in run.stderr
    require(named, "the error", f"{error['kind']}: {error['message']}", case["error"])
    if "line" in case:
        require(error.get("line") == case["line"], "the error's line", error.get("line"), case["line"])


def compare_answer(case, answer):
    tolerance = case.get("tolerance", 1e-3 if "log_likelihood" in case else 1e-7)
    for field in case.keys() & {"probabilities", "assignment", "decisions"}:
        compare_numbers(field, answer[field], case[field], tolerance)
    for field in case.keys() & {"probability", "score", "log_likelihood"}:
        compare_number(field, answer[field], case[field], tolerance)
    if "model" in case:
        compare_clauses(answer["model"], case["model"], tolerance)
    if case.get("result"):
        accepted = case.get("accept", [case["result"]])
        require(answer["result"] in accepted, "the result", answer["result"], accepted)
    if "count" in case:
        counts = len(answer["models"]), len(set(in_order(answer["models"])))
        require(counts == (case["count"],) * 2, "the number of models, and of different ones,", counts, case["count"])
    if "models" in case:
        require(in_order(answer["models"]) == in_order(case["models"]), "the models", answer["models"], case["models"])


def command_of(case):
    return case.get("task") or case.get("command") or ("expand" if "result" in case else "prob")


def check(folder, case):
    command, file, text = command_of(case), case["file"], ""
    if file.endswith(".gz"):
        file, text = "-", gzip.decompress((folder / file).read_bytes()).decode()
    arguments = case.get("args", ["-n", "0"] if "count" in case else [])
    run = propter(command, file, *arguments, *([] if "prints" in case else ["--json"]), text=text, cwd=folder)
    if "error" in case:
        return compare_error(case, run)
    if command == "ground" and run.returncode == 0:
        run = propter("-", "--json", text=json.loads(run.stdout)["program"])
    status = 3 if '"result": "unknown"' in run.stdout else 0
    require(run.returncode == status, "the exit status", f"{run.returncode} {run.stderr}", status)
    if "prints" in case:
        return require(re.search(case["prints"], run.stdout, re.MULTILINE), "the output", run.stdout, case["prints"])
    return compare_answer(case, json.loads(run.stdout))


def outcome(folder, case):
    name = f"{command_of(case)} {folder.name}/{case.get('name', case['file'])}"
    try:
        check(folder, case)
    except (Mismatch, KeyError, json.JSONDecodeError, subprocess.TimeoutExpired) as error:
        return name, f"{type(error).__name__}: {error}"
    return name, None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--only", default="", help="run the cases whose 'COMMAND FILE' matches this expression")
    options = parser.parse_args()
    cases = [
        (folder, case)
        for folder in options.folders
        for case in json.loads((folder / "expected.json").read_text(encoding="utf-8"))["cases"]
        if re.search(options.only, f"{command_of(case)} {case['file']}")
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return summarise(list(pool.map(lambda pair: outcome(*pair), cases)))


if __name__ == "__main__":
    sys.exit(main())
