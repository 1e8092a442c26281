#!/usr/bin/env bash
# Installs what the whole test suite runs on, on Debian 12 with micromamba. What is there already is left alone.
# Programs come from apt, and the rest from conda-forge, each into its own ignored folder under .tools/.
set -euo pipefail
tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools"

from_apt() {
  local name missing=()
  for name in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null)" = installed ] || missing+=("$name")
  done
  [ ${#missing[@]} -eq 0 ] && return
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [ "$(id -u)" -eq 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

from_conda() {
  local prefix="$tools/$1" wanted="${*:2}"
  # A conda prefix holds its own path, so one that was moved is made again.
  [ "$(cat "$prefix/installed" 2>/dev/null)" = "$prefix $wanted" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "Installing $wanted needs micromamba on PATH. See https://mamba.readthedocs.io." >&2
    return 1
  fi
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:2}"
  echo "$prefix $wanted" >"$prefix/installed"
}

from_apt g++ clang-19 clang-format-19 chromium libvulkan1 xz-utils dataset-fashion-mnist \
  qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross bochs bochs-term &
apt_job=$!
trap 'wait' EXIT

# cuda-cudart-dev brings cuda.h and cudaTypedefs.h.
from_conda nvrtc cuda-nvrtc=13.0 cuda-nvrtc-dev=13.0 cuda-cudart-dev=13.0
# Dawn rejects Debian 12's own lavapipe.
from_conda lavapipe mesa-lavapipe
from_conda node24 nodejs=24
from_conda ispc ispc
wait "$apt_job"
