"""Runs the ```console blocks of the given Markdown files, or of README.md, docs/ and examples/.

Each `$ ` line runs in bash, in a scratch folder that mirrors the repository's root, and must print the lines below it
(standard output and error together). `...` stands for any text, and numbers may differ in their last digits.
A block with a command that is not in RUNNABLE is left out; a block that is not to be run is better marked ```sh.
"""

import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from program import PROPTER, ROOT, SECONDS, summarise

RUNNABLE = ("propter ", "build/propter ", "cat ", "head ", "echo ", "printf ")
BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
DECIMAL = r"(\d+(?:\.\d+(?:e[-+]?\d+)?|e[-+]?\d+))"


def tidy(text):
    return re.sub(r"[ \t]+", " ", "\n".join(line.strip() for line in text.strip().splitlines()))


def matches(shown, printed):
    parts = re.split(DECIMAL, tidy(shown))
    literals = [re.sub(r"(\\\n)?(\\\.){3}", ".*?", re.escape(part)) for part in parts[::2]]
    found = re.fullmatch(r"(\d+(?:\.\d+)?(?:e[-+]?\d+)?)".join(literals), tidy(printed), re.DOTALL)
    return found is not None and all(
        math.isclose(float(a), float(b), rel_tol=1e-7) for a, b in zip(parts[1::2], found.groups(), strict=True)
    )


def run_page(page, folder):
    for entry in ROOT.iterdir():
        (folder / entry.name).symlink_to(entry)
    environment = {**os.environ, "PATH": f"{PROPTER.parent}{os.pathsep}{os.environ['PATH']}"}
    for block in BLOCK.findall(page.read_text(encoding="utf-8")):
        parts = COMMAND.split(block)
        if not all(command.startswith(RUNNABLE) for command in parts[1::2]):
            continue
        for command, shown in zip(parts[1::2], parts[2::2], strict=True):
            printed = subprocess.run(
                ["bash", "-c", command.removeprefix("build/")],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                timeout=SECONDS,
            ).stdout
            yield f"{page.name}: {command}", None if matches(shown, printed) else f"it prints\n{printed[:2000]}"


def main():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")]
    results = []
    for page in map(Path, sys.argv[1:] or sorted(pages)):
        with tempfile.TemporaryDirectory() as folder:
            results += run_page(page, Path(folder))
    return summarise(results)


if __name__ == "__main__":
    sys.exit(main())
