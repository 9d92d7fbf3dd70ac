"""The command line that every suite has, and the loop over its cases."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from bench.harness.cases import Case, Contender, WrongAnswer
from bench.harness.measure import Limits, measure
from bench.harness.results import Result, Results


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=Limits.seconds, help="the time limit of one run")
    parser.add_argument("--gigabytes", type=float, default=Limits.gigabytes, help="the memory limit of one run")
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="keep the fastest of N runs")
    parser.add_argument("--only", action="append", metavar="NAME", help="run only this column; may be repeated")
    parser.add_argument("--results", type=Path, metavar="FILE", help="add to the results in this JSON file")
    return parser


def run_suite(cases: Iterable[Case], options: argparse.Namespace) -> int:
    """Prints the table. Returns an exit status: 1 if Propter failed, was wrong or disagrees with a peer."""
    results = Results.load(options.results) if options.results and options.results.exists() else Results()
    sound = True
    for case in cases:
        sound &= _run_case(case, options, results)
        if options.results:
            results.save(options.results)
    print(results.markdown())
    return 0 if sound else 1


def _run_case(case: Case, options: argparse.Namespace, results: Results) -> bool:
    row = results.rows.get(case.name, {})
    with tempfile.TemporaryDirectory(prefix="propter-bench-") as folder:
        contenders = case.prepare(Path(folder))
        for contender in contenders:
            peer = contender.peer
            if options.only and contender.name not in options.only:
                continue
            if peer and not peer.installed():
                _log(f"{contender.name} is left out: run `bench/install-peers {peer.name}`")
                continue
            if peer and peer.name not in results.versions:
                results.versions[peer.name] = peer.version()
            row[contender.name] = _run(contender, Path(folder), options)
            _log(f"{case.name}: {contender.name}: {row[contender.name]}")
    if row:
        results.rows[case.name] = {c.name: row[c.name] for c in contenders if c.name in row}

    ours = row.get(contenders[0].name)
    if ours is not None and ours.status != "ok":
        return False
    if ours is None or case.agree is None:
        return True
    finished = {name: other for name, other in row.items() if other.status == "ok" and other is not ours}
    others = [name for name, other in finished.items() if not case.agree(ours.answer, other.answer)]
    for name in others:
        _log(f"{case.name}: Propter answers {ours.answer}, but {name} answers {row[name].answer}")
    return not others


def _run(contender: Contender, folder: Path, options: argparse.Namespace) -> Result:
    limits = Limits(options.seconds, options.gigabytes)
    run = measure(contender.command, folder, limits, contender.environment)
    result = Result("ok", run.seconds, run.megabytes, rival=contender.rival and contender.peer is not None)
    if run.timed_out:
        result.status = "timeout"
    elif run.exit_status not in contender.exit_statuses:
        result.status = "failed"
        _log(f"{contender.name} ended with status {run.exit_status}: {run.errors[-500:]}")
    else:
        try:
            result.answer = contender.read(run.output)
        except WrongAnswer as error:
            result.status = "wrong"
            _log(f"{contender.name}: {error}")
    if contender.own_seconds and result.status == "ok":
        result.seconds = contender.own_seconds(run.output)
        return result
    for _ in range(options.repeat - 1 if result.status == "ok" else 0):
        result.seconds = min(result.seconds, measure(contender.command, folder, limits, contender.environment).seconds)
    return result


def _log(message: str) -> None:
    print(message, file=sys.stderr)
