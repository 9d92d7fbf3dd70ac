"""The `propter` command."""

import os
import signal
import sys

import propter._native as native


def main() -> int:
    if any(argument.startswith("--network") for argument in sys.argv):
        from propter._onnx import locate_runtime

        locate_runtime()
    # The command cleans up after Ctrl-C and then passes the signal on, which should end the process quietly.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return native.run_command([os.fsencode(argument) for argument in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
