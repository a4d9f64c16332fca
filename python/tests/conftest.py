import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture
def squares():
    return CHECKOUT / "examples/squares.ll"


@pytest.fixture
def with_constants():
    """Its kernel `sum.all` stores constant 7 (i32, 40) plus constant 9 (i64, 2), negated if constant 8 is set."""
    return CHECKOUT / "llc-tests/layer/kernels.ir"


@pytest.fixture
def on_driver():
    """Runs Python in a process that sees one driver, and gives what it prints."""

    def run(driver, *arguments, **environment):
        scripts = CHECKOUT / "scripts"
        launcher = [scripts / "with-tools"] if driver == "default" else [scripts / "with-driver", driver]
        if subprocess.call([*launcher, "true"]) != 0:
            (pytest.fail if "SPIRVPASSES_ALL_TESTS" in os.environ else pytest.skip)(f"LEFT OUT: there is no {driver}")
        environment = {**os.environ, "PYOPENCL_NO_CACHE": "1", **environment}
        command = [*launcher, sys.executable, *arguments]
        return subprocess.check_output(command, text=True, cwd=CHECKOUT / "examples", env=environment).strip()

    return run
