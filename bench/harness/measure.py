"""Runs one command under limits, and measures the whole process with its children."""

from __future__ import annotations

import os
import resource
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Limits:
    seconds: float = 25
    gigabytes: float = 6


@dataclass(frozen=True)
class Run:
    seconds: float  # of CPU time, user and system
    megabytes: float  # the peak resident size
    timed_out: bool
    exit_status: int
    output: str
    errors: str


def measure(command: Sequence[str | Path], folder: Path, limits: Limits, environment: Mapping[str, str]) -> Run:
    output, errors, peak = folder / "stdout", folder / "stderr", folder / "peak"
    memory = int(limits.gigabytes * 2**30)
    timed_out = threading.Event()
    # PYTHONUNBUFFERED, which containers often set, would cost a peer that starts from Python a system call per atom.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    with output.open("wb") as stdout, errors.open("wb") as stderr:
        # A child's peak starts at its parent's size, so the small GNU time is the parent, not this script.
        process = subprocess.Popen(
            ["time", "--quiet", "--format=%M", f"--output={peak}", *command],
            cwd=folder,
            env={**inherited, **environment},
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (memory, memory)),
        )

    def stop() -> None:
        timed_out.set()
        os.killpg(process.pid, signal.SIGKILL)

    timer = threading.Timer(limits.seconds, stop)
    timer.start()
    try:
        _, status, usage = os.wait4(process.pid, 0)
    except KeyboardInterrupt:
        stop()
        raise
    finally:
        timer.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    if timed_out.is_set():
        return Run(limits.seconds, 0, True, process.returncode, "", "")
    return Run(
        seconds=usage.ru_utime + usage.ru_stime,
        megabytes=int(peak.read_text()) / 1024,
        timed_out=False,
        exit_status=process.returncode,
        output=output.read_text(errors="replace"),
        errors=errors.read_text(errors="replace"),
    )
