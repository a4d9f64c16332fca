"""Runs the lit suite against the build in $SPIRVPASSES_BIN. scripts/run-tests sets that up."""

import importlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

config = globals()["config"]
suite = Path(__file__).resolve().parent
root = suite.parent
build = Path(os.environ.get("SPIRVPASSES_BIN", root / "target/release")).resolve()
llvm = Path(os.environ.get("SPIRVPASSES_LLVM_BIN", "/usr/lib/llvm-22/bin"))
plugin = build / "libspirvpasses.so"
c_library = build / "libspirvpasses_c.so"

sys.path.insert(0, str(suite / "tools"))
config.name = "spirvpasses"
config.test_format = importlib.import_module("whole_names").WholeNames()
config.suffixes = [".ll", ".cl", ".hip", ".c", ".cpp", ".test"]
config.test_exec_root = str(build / "llc-tests")
config.environment["SPIRVPASSES_BIN"] = str(build)
# scripts/ comes first, so that `llc` is ours.
config.environment["PATH"] = os.pathsep.join(map(str, [root / "scripts", suite / "tools", build, llvm, os.environ["PATH"]]))
config.excludes = ["tools"]
config.substitutions += [
    ("%opt", f'opt -load-pass-plugin="{plugin}" -S'),
    ("%stock-llc", f'"{llvm}/llc"'),
    ("%plugin", f'"{plugin}"'),
    ("%clang", "clang --target=spirv64 -c -emit-llvm -o -"),
    ("%validate", "llc -filetype=obj -o - %s | spirv-val -"),
    ("%c-library", f'"{c_library}"'),
    ("%root", f'"{root}"'),
]
if shutil.which("spirv-val"):
    config.available_features.add("spirv-tools")
    year = re.search(r"\d{4}", subprocess.check_output(["spirv-val", "--version"], text=True))
    if year and int(year[0]) >= 2026:
        config.available_features.add("spirv-tools-2026")
# `REQUIRES: llvm-20` is LLVM 20 or later.
major = int(subprocess.check_output([llvm / "llvm-config", "--version"], text=True).split(".")[0])
config.substitutions.append(("%llvm-major", str(major)))
config.available_features.update(f"llvm-{version}" for version in range(18, major + 1))

# Programs ask for the C library by its soname.
soname = Path(config.test_exec_root) / "libspirvpasses_c.so.0"
soname.parent.mkdir(exist_ok=True)
if not soname.is_symlink():
    soname.symlink_to(Path("..") / c_library.name)
c_flags = f'-Wall -Werror -DLLVM_MAJOR={major} -I"{root}/crates/capi/include" -Wl,-rpath,"{soname.parent}"'
config.substitutions.append(("%cc-with-api", f'cc {c_flags} -Wl,--no-as-needed "{c_library}"'))

config.substitutions += [
    ("%layer", f'"{build}/libspirvpasses_layer.so"'),
    ("%cc-with-opencl", "cc -Wall -Werror -pthread -Wl,--no-as-needed -lOpenCL"),
]
config.environment.update({name: os.environ[name] for name in ["HOME", "SPIRVPASSES_TOOLS"] if name in os.environ})
if all(subprocess.call([root / "scripts/with-driver", name, "true"]) == 0 for name in ["oclgrind", "pocl"]):
    config.available_features.add("layer-drivers")
else:
    report = globals()["lit_config"].fatal if "SPIRVPASSES_ALL_TESTS" in os.environ else globals()["lit_config"].note
    report("LEFT OUT: the tests of the layer, which need Oclgrind and PoCL")
