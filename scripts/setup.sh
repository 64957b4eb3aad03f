# shellcheck shell=bash
# Shared by the scripts that start from a Debian machine with GCC 16 and CMake 4.4. Source it.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Installs those of the named packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Assuming that it has the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null
    then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then return; fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Run this as root, then try again: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # An unreachable package source must not fail the installation.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Accepts a toolchain from rustup too.
install_rust() {
  if ! { cargo clippy --version && rustfmt --version; } &>/dev/null; then
    install_packages cargo rust-clippy rustfmt
  fi
}

# Debian's own g++ is for nvcc, which cannot use GCC 16.
build_packages=(g++ ninja-build libabsl-dev libhwy-dev libtbb-dev libcli11-dev nlohmann-json3-dev
  libgtest-dev libgmock-dev libbenchmark-dev librapidcheck-dev libgmp-dev libopenmpi-dev
  clang-22 lld-22 libc++-22-dev picolibc-riscv64-unknown-elf gcc-riscv64-unknown-elf)
# shellcheck disable=SC2034 # the scripts that source this file use these
{
  test_packages=(b3sum python3 qemu-user xz-utils)
  lint_packages=(clang-format-22 clang-tidy-22 flake8 mypy shellcheck)
  consumer_packages=(dpkg-dev file git make pkg-config xz-utils)
  sanitizer_packages=(libclang-rt-22-dev llvm-22)  # llvm-22 symbolizes stack traces
}

# configure PRESET makes build/PRESET, with the GPU strategy if nvcc is found. The first time, it
# chooses the architectures: those in CUDAARCHS, or else this machine's GPUs', or else all it supports.
configure() {
  install_packages "${build_packages[@]}"
  local local_architectures
  local_architectures=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . |
    grep -Ex '[89][0-9]|1[0-9]{2}' | sort -u | paste -sd ';') || true
  CUDAARCHS=${CUDAARCHS:-$local_architectures} \
    cmake --preset "$1" --log-level=WARNING -DSPILLWAY_WERROR="${SPILLWAY_WERROR:-OFF}"
}

# build_preset PRESET TARGET... builds in build/PRESET, with one job for each core. With
# SPILLWAY_RELEASE_IS_BUILT=1 it leaves build/release alone, so that scripts can run concurrently.
build_preset() {
  if [[ $1 == release && ${SPILLWAY_RELEASE_IS_BUILT:-} == 1 ]]; then return; fi
  configure "$1"
  cmake --build "build/$1" --parallel "$(nproc)" --target "${@:2}"
}
