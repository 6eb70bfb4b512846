# Sourced by the other scripts: goes to the project's root and installs what is missing, on Debian.
# shellcheck shell=bash
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
TARGET=${CARGO_TARGET_DIR:-$PWD/target}
export PATH=$PATH:/usr/sbin:$TARGET/tools/usr/bin:$TARGET/tools/usr/sbin

# Rust's Windows 7 target also runs on Server 2008 R2 and under Wine. It has no prebuilt library.
WINDOWS=x86_64-win7-windows-gnu

as_root() { if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi; }

refresh_packages() {
  [[ -n ${REFRESHED:-} ]] || as_root apt-get update -qq
  REFRESHED=1
}

install_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  refresh_packages
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# unpack_program PROGRAM PACKAGE: installing a server's package would also start it as a service.
unpack_program() {
  command -v "$1" >/dev/null && return
  refresh_packages
  mkdir -p "$TARGET/tools"
  (cd "$TARGET/tools" && apt-get download -qq "$2" 2>/dev/null && dpkg-deb -x "$2"_*.deb . && rm "$2"_*.deb)
}

need_firebird() {
  install_packages gcc libc6-dev firebird3.0-utils firebird3.0-server-core
}

need_server() {
  need_firebird
  unpack_program firebird firebird3.0-server
}

need_windows_toolchain() {
  install_packages gcc-mingw-w64-x86-64
  local sources
  sources=$(rustc --print sysroot)/lib/rustlib/src
  [[ -d $sources/rust/library ]] || rustup component add rust-src || {
    micromamba create -y -q -p "$TARGET/rust-src" -c conda-forge --no-deps "rust-src=$(rustc -V | cut -d' ' -f2)"
    rm -rf "$sources" && cp -r "$TARGET/rust-src/lib/rustlib/src" "$sources"
  }
}

# cargo_windows COMMAND ARGS...
cargo_windows() {
  RUSTC_BOOTSTRAP=1 CARGO_TARGET_X86_64_WIN7_WINDOWS_GNU_RUNNER=wine \
    cargo "$1" --locked -Zbuild-std --target "$WINDOWS" --target-dir "$TARGET/windows" "${@:2}"
}

use_wine() {
  install_packages wine wine64
  export WINEPREFIX=$TARGET/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
  mkdir -p "$WINEPREFIX"
  # By default Wine's server ends with its last program, and drops one that starts just then.
  # Status 2 means that this prefix still has the server of an interrupted run.
  wineserver --persistent >/dev/null 2>&1 || (($? == 2))
  trap 'wineserver --kill' EXIT
  # Started by a test, Wine's services would hold that test's pipes open.
  wineboot --init >/dev/null 2>&1
}
