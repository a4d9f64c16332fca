# shellcheck shell=bash
# Where the scripts install things. Sourced by the other scripts.

export SPIRVPASSES_TOOLS=${SPIRVPASSES_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/spirvpasses}
export SPIRVPASSES_LLVM_BIN=${SPIRVPASSES_LLVM_BIN:-${LLVM_SYS_221_PREFIX:-/usr/lib/llvm-22}/bin}

# Usage: install_from_conda FOLDER PACKAGE...    It does nothing the second time.
install_from_conda() {
  local conda
  [ ! -e "$1/installed" ] || return 0
  if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "Installing ${*:2} needs micromamba, mamba or conda" >&2
    return 1
  fi
  echo "Installing ${*:2} from conda-forge into $1" >&2
  "$conda" create -y -q --override-channels -c conda-forge -p "$@" >/dev/null
  touch "$1/installed"
}
