# shellcheck shell=bash
# Unpacks the packages of another Debian release into the folder $root, and leaves the system as it is.
: "${root:?}"

# Usage: unpack RELEASE PACKAGE...    With their dependencies, by an apt of its own on the system's mirror.
unpack() {
  local apt=$root/apt mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sed -n 1p) || true
  if [ -z "$mirror" ]; then
    echo "apt knows no Debian mirror. Run apt-get update, or install ${*:2}." >&2
    return 1
  fi
  echo "Installing ${*:2} from Debian $1 into $root" >&2
  rm -rf "$root"
  mkdir -p "$apt"/{etc/apt/{apt.conf.d,preferences.d},var/lib/{apt/lists/partial,dpkg},var/cache/apt/archives/partial}
  touch "$apt/var/lib/dpkg/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >"$apt/etc/apt/sources.list"
  # Of the system's settings only those for downloading are kept. Its hooks would act on the system.
  { apt-config dump --no-empty Acquire && echo "Dir \"$apt\"; APT::Sandbox::User \"$(id -un)\";"; } >"$apt/settings"
  APT_CONFIG=$apt/settings apt-get -qq update >&2
  APT_CONFIG=$apt/settings apt-get -qq --download-only --no-install-recommends install "${@:2}" >&2
  find "$apt/var/cache" -name '*.deb' -exec dpkg-deb --extract {} "$root" ';'
  rm -r "$apt"
}

# Usage: once COMMAND...    Tests may ask for the same folder at the same time.
once() {
  [ ! -e "$root/installed" ] || return 0
  mkdir -p "$SPIRVPASSES_TOOLS"
  exec 8>"$root.lock"
  flock 8
  [ -e "$root/installed" ] || { "$@"; touch "$root/installed"; }
  exec 8>&-
}
