import os
import subprocess
import sys

from conftest import ROOT


def test_random_programs_agree_with_problog():
    script = ROOT / "tests" / "command" / "against_problog.py"
    subprocess.run([sys.executable, script, os.environ.get("PROPTER_SEEDS", "60")], check=True)
