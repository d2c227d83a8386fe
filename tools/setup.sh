# shellcheck shell=bash disable=SC2034
# What the scripts beside this one need of the machine. They source this file from the project's root.

BUILD_PACKAGES=(ca-certificates pkg-config g++)
WINDOW_BUILD_PACKAGES=(libasound2-dev libudev-dev libwayland-dev libxkbcommon-dev)
WINDOW_PACKAGES=(libxkbcommon-x11-0 libx11-xcb1 libxcursor1 libxi6 libxrandr2 libvulkan1 mesa-vulkan-drivers)
SCREENLESS_PACKAGES=(xvfb xauth xdotool procps)

TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"
PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"

step() { printf '\n==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$1" >&2
  shift
  printf '%s\n' "$@" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

# Installs those of the given Debian packages that are missing. On other systems it says what to install.
need_packages() {
  if ! has apt-get || ! has dpkg-query; then
    need_packages_elsewhere "$@"
    return
  fi
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    has sudo || fail "some system packages are missing" "As root, run: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  step "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq || echo "The package lists could not all be updated; trying with those there are." >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

need_packages_elsewhere() {
  local lacking=()
  # On Windows, Cargo finds Visual Studio's compiler by itself.
  [[ " $* " != *" g++ "* || ${OS:-} == Windows_NT ]] || has c++ || lacking+=("a C++ compiler")
  [[ " $* " != *" git "* ]] || has git || lacking+=(Git)
  if [[ $(uname) == Linux && " $* " == *" libasound2-dev "* ]]; then
    pkg-config --exists alsa libudev wayland-client xkbcommon 2>/dev/null ||
      lacking+=("pkg-config and the development files of ALSA, udev, Wayland and xkbcommon")
  fi
  [[ $(uname) != Linux || " $* " != *" xvfb "* ]] || has Xvfb || lacking+=("Xvfb and Mesa's Vulkan drivers")
  ((${#lacking[@]} == 0)) || fail "this is not Debian or Ubuntu, so please install these yourself:" "${lacking[@]/#/  }" \
    "Fedora: dnf install gcc-c++ pkgconf alsa-lib-devel systemd-devel wayland-devel libxkbcommon-devel" \
    "Arch:   pacman -S base-devel alsa-lib wayland libxkbcommon" \
    "macOS:  xcode-select --install" \
    "On Debian the packages would be: $*"
}

# Makes sure of a Rust as new as Cargo.toml asks for. Distributions' own are usually older, so it comes from rustup.
need_rust() {
  local wanted
  wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  has_rust "$wanted" && return
  if ! has rustup; then
    has apt-get || fail "Rust $wanted or later is needed" "Install it from https://rustup.rs and run this again."
    need_packages ca-certificates curl
    step "Installing rustup from https://rustup.rs"
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain none ||
      fail "rustup could not be installed" "Install Rust $wanted or later yourself and run this again."
  fi
  PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
  if [[ $(rustup toolchain list) != *"$wanted-"* ]]; then
    step "Installing Rust $wanted"
    rustup toolchain install "$wanted" --profile default --no-self-update
  fi
  export RUSTUP_TOOLCHAIN=$wanted
}

has_rust() {
  local found
  found=$(rustc --version 2>/dev/null | cut -d' ' -f2)
  [[ -n $found && $(printf '%s\n' "$1" "$found" | sort -V | head -n 1) == "$1" ]]
}
