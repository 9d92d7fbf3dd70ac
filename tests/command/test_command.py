"""What all commands have in common: layout, errors, exit statuses, limits, signals and failed writes."""

import json
import math
import os
import pty
import re
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import PROPTER, ROOT, SECONDS, propter

COINS = "0.5::a. 0.25::'é \"x\"'. longer :- a. query(longer). query('é \"x\"')."
ENDLESS = "spin :- between(1, 2000000000, N), between(1, 2000000000, M), N + M < 0. query(spin)."
GROWING = "n(0). n(N) :- n(M), N is M + 1. query(n(_))."
MANY_LINES = "0.5::p(N) :- between(1, 20000, N). query(p(_))."


class Scratch(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())


class Answers(Scratch):
    def test_text_is_laid_out_as_in_problog(self):
        self.assertEqual(propter(text=COINS).stdout, "'é \"x\"':\t0.25      \n longer:\t0.5       \n")
        self.assertEqual(propter(text="a.").stdout, "\n")
        self.assertEqual(propter("--format", "prolog", "-q", "a", text="0.5::a.").stdout, "problog_result(a, 0.5).\n")

    def test_json_has_the_evidence_beside_the_answers(self):
        answer = json.loads(propter("--json", "-e", "a", text=COINS).stdout)
        self.assertEqual(answer["probabilities"], {"'é \"x\"'": 0.25, "longer": 1})
        self.assertEqual((answer["evidence_probability"], answer["exact"]), (0.5, True))

    def test_what_the_program_writes_does_not_spoil_json(self):
        run = propter("--json", text="a :- writeln(hello). query(a).")
        self.assertEqual((json.loads(run.stdout)["probabilities"], run.stderr), ({"a": 1}, "hello\n"))

    def test_files_run_one_by_one_unless_combined(self):
        first, second = self.file("1.pl", "b :- a. query(b)."), self.file("2.pl", "0.5::a. query(a).")
        apart = propter(first, second)
        self.assertEqual(apart.returncode, 1)
        self.assertIn(f"Results for {second}:\na:\t0.5", apart.stdout)
        self.assertEqual(propter(first, second, "--combine").stdout.split(), ["a:", "0.5", "b:", "0.5"])

    def test_options_that_pick_a_problog_back_end_change_nothing(self):
        self.assertEqual(propter("-k", "sdd", "--nologspace", "-", text=COINS).stdout, propter(text=COINS).stdout)

    def test_a_symbolic_answer_has_the_value_of_the_number(self):
        question = ["examples/sprinkler.pl", "-e", "wet", "-q", "rain", "--json"]
        expression = json.loads(propter(*question, "--symbolic").stdout)["expressions"]["rain"]
        self.assertRegex(expression, r"^[\d.+*/() ]+$")
        self.assertAlmostEqual(eval(expression), json.loads(propter(*question).stdout)["probabilities"]["rain"])

    def test_cnf_has_one_model_per_world_of_the_evidence(self):
        program = "0.3::c(r); 0.6::c(b). 0.5::d. a :- b. b :- a. a :- c(r). b :- d, c(b). evidence(d). query(b)."
        lines = [line.split() for line in propter("ground", "--format", "cnf", text=program).stdout.splitlines()]
        weights = {int(line[3]): float(line[4]) for line in lines if line[:3] == ["c", "p", "weight"]}
        clauses = [set(map(int, line[:-1])) for line in lines if line[0] not in "cp"]
        models = [set()]
        for variable in range(1, int(lines[1][2]) + 1):
            due = [clause for clause in clauses if max(map(abs, clause)) == variable]
            longer = [model | {literal} for model in models for literal in (variable, -variable)]
            models = [model for model in longer if all(clause & model for clause in due)]
        query = next(int(line[2]) for line in lines if line[:2] == ["c", "query"])
        counts = [(query in model, math.prod(weights.get(literal, 1) for literal in model)) for model in models]
        self.assertAlmostEqual(sum(weight for _, weight in counts), 0.5)
        self.assertAlmostEqual(sum(weight for holds, weight in counts if holds), 0.45)

    def test_statistics_go_to_standard_error(self):
        run = propter("--stats", text=COINS)
        self.assertEqual(run.stdout, propter(text=COINS).stdout)
        self.assertIn("ground choices: 2\n", run.stderr)

    def test_each_command_has_help_with_an_example_that_works(self):
        commands = re.findall(r"^  (\w+) ", propter("--help").stdout, re.MULTILINE)
        self.assertIn("prob", commands)
        (self.folder / "examples").symlink_to(ROOT / "examples")
        environment = {**os.environ, "PATH": f"{PROPTER.parent}{os.pathsep}{os.environ['PATH']}"}
        for command in commands:
            example = re.search(r"(?s)--max-memory.*Example:\n  (propter .*)", propter(command, "--help").stdout)[1]
            run = subprocess.run(example, shell=True, cwd=self.folder, env=environment, capture_output=True, text=True)
            self.assertEqual(run.returncode, 0, example + run.stderr)


class Failures(Scratch):
    def test_an_input_error_has_its_place(self):
        run = propter(self.file("bad.pl", "a.\nb :- c(.\n"), "--json")
        error = json.loads(run.stdout)["error"]
        self.assertEqual((run.returncode, error["kind"], error["line"]), (1, "ParseError", 2))
        self.assertIn("2 | b :- c(.", run.stderr)

    def test_a_wrong_command_line_is_status_2(self):
        for arguments, word in [
            (["--no-such-option"], "--no-such-option"),
            (["prbo", "a.pl"], "prbo"),
            (["--timeout", "soon"], "soon"),
            (["--timeout=-1"], "negative"),
            (["--max-memory", "lots"], "6G"),
            (["--threads=-2"], "whole number"),
            (["--method", "triplet"], "twin"),
            (["--combine", "a.pl", "b.foc"], "one program"),
        ]:
            run = propter(*arguments, "--json")
            self.assertEqual((run.returncode, json.loads(run.stdout)["error"]["kind"]), (2, "UsageError"), arguments)
            self.assertIn(word, run.stderr)

    def test_a_limit_is_status_3(self):
        for text, limit, kind in [(ENDLESS, "--timeout=0.2", "Timeout"), (GROWING, "--max-memory=40M", "MemoryLimit")]:
            run = propter(limit, "--json", text=text)
            self.assertEqual((run.returncode, json.loads(run.stdout)["error"]["kind"]), (3, kind))

    def test_the_time_limit_ends_a_wait_for_input_or_for_a_reader(self):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        for arguments in [[], [self.file("many.pl", MANY_LINES)]]:
            with subprocess.Popen([PROPTER, *arguments, "--timeout", "0.3"], **streams) as process:
                self.assertEqual(process.wait(SECONDS), 3)
                self.assertIn(b"time limit", process.stderr.read())

    def test_the_memory_limit_ends_an_endless_file(self):
        self.assertIn("memory limit", propter("/dev/zero", "--max-memory=100M").stderr)

    def test_a_failure_leaves_the_old_output_file(self):
        target = self.file("answer.txt", "old")
        self.assertEqual(propter("-o", target, text="query(").returncode, 1)

        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        run = propter("-o", target, text=MANY_LINES, preexec_fn=small_disk)
        self.assertIn("cannot write", run.stderr)
        self.assertEqual((run.returncode, self.names(), target.read_text()), (1, ["answer.txt"], "old"))
        self.assertEqual(propter("-o", target, text="a. query(a).").stdout, "")
        self.assertEqual(target.read_text().split(), ["a:", "1"])

    def test_a_full_standard_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            run = propter(text=COINS, stdout=full)
        self.assertEqual(run.returncode, 1)
        self.assertIn("No space left", run.stderr)

    def test_a_closed_pipe_ends_the_run_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        run = propter(text=MANY_LINES, stdout=writer)
        os.close(writer)
        self.assertEqual((run.returncode, run.stderr), (128 + signal.SIGPIPE, ""))

    def test_progress_shows_on_a_terminal_and_ctrl_c_leaves_no_file(self):
        screen, terminal = pty.openpty()
        command = [PROPTER, self.file("endless.pl", ENDLESS), "-o", self.folder / "answer.txt", "--timeout", "20"]

        def as_in_a_shell():
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        with subprocess.Popen(command, cwd=ROOT, stderr=terminal, preexec_fn=as_in_a_shell) as process:
            os.close(terminal)
            shown = os.read(screen, 100).decode()
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(SECONDS), -signal.SIGINT)
        os.close(screen)
        self.assertRegex(shown, r"^\rgrounding: [\d.]+ s")
        self.assertEqual(self.names(), ["endless.pl"])
