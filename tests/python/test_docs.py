import doctest
import re
import subprocess
import sys

import pytest
from conftest import EXAMPLES, ROOT

import propter

BLOCK = re.compile(r"^```pycon\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [page for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")] if BLOCK.search(page.read_text())]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_sessions_in_the_docs(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    session = doctest.DocTestParser().get_doctest("\n".join(BLOCK.findall(page.read_text())), {}, page.name, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(session)
    assert result.attempted and not result.failed


def test_the_package_docstring():
    result = doctest.testmod(propter)
    assert result.attempted and not result.failed


def test_the_command_in_the_package_does_not_wait_for_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "propter", EXAMPLES / "treatment.pl", "-q", "recovers"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["recovers:", "0.36"] and "numpy" not in done.stderr
