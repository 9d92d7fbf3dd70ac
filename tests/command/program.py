"""Runs the program under test: $PROPTER, or else build/propter."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROPTER = Path(os.environ.get("PROPTER", ROOT / "build" / "propter")).resolve()
SECONDS = 120


def propter(*arguments, text="", cwd=ROOT, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([PROPTER, *arguments], input=text, cwd=cwd, encoding="utf-8", timeout=SECONDS, **options)


def summarise(results):
    """Prints the failures among pairs of a name and a complaint or None, and returns the exit status."""
    failures = [f"FAILED {name}: {complaint}" for name, complaint in results if complaint]
    print(*failures, f"{len(results) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures or not results else 0
