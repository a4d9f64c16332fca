"""A lit format that keeps FileCheck away from capability and extension names."""

import re
from pathlib import Path

import lit.formats
import lit.Test

SUBSTRING_TRAP = re.compile(r"^\s*(;|//)\s*(?!RUN)[A-Z0-9-]+:.*Op(Capability|Extension)", re.MULTILINE)


class WholeNames(lit.formats.ShTest):
    """FileCheck matches substrings, and Float16 is one of Float16Buffer. So it may not look for either."""

    def execute(self, test, lit_config):
        if SUBSTRING_TRAP.search(Path(test.getSourcePath()).read_text(errors="replace")):
            return lit.Test.Result(lit.Test.FAIL, "check capabilities and extensions with `declares`, not FileCheck")
        return super().execute(test, lit_config)
