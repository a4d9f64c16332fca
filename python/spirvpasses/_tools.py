"""The commands that the package installs."""

import signal
import sys

from . import _native


def _run(name: str) -> int:
    # Python's own handler would wait until the tool has finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_tool(name, sys.argv[1:])


def llc() -> int:
    return _run("spirv-llc")


def translate() -> int:
    return _run("spirv-translate")


def clc() -> int:
    return _run("spirv-clc")


def device() -> int:
    return _run("spirv-device")
