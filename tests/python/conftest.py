import json
import os
import subprocess
from pathlib import Path

import pytest

import propter

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
COMMAND = os.environ.get("PROPTER", ROOT / "build" / "propter")
TREATMENT = "0.5::treated. 0.4::responds. 0.2::hardy. recovers :- treated, responds. recovers :- hardy."


def run(*arguments, status=0):
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=60)
    assert done.returncode == status, done.stderr
    return done


def answers(*arguments):
    return json.loads(run(*arguments, "--json").stdout)["probabilities"]


@pytest.fixture
def treatment():
    return propter.parse(TREATMENT)


@pytest.fixture
def scene():
    program = propter.load(EXAMPLES / "scene.pl")
    for name in ("shape", "size", "colour"):
        program.bind(f"{name}_net", EXAMPLES / f"scene-{name}.csv")
    return program
