# shellcheck shell=bash
# Where scripts/setup puts things. Sourced by the other scripts.

export SPIRVPASSES_TOOLS=${SPIRVPASSES_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/spirvpasses}
export SPIRVPASSES_LLVM_BIN=${SPIRVPASSES_LLVM_BIN:-${LLVM_SYS_221_PREFIX:-/usr/lib/llvm-22}/bin}
