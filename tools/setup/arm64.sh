#!/usr/bin/env bash
# Usage: arm64.sh COMMAND...
# Runs a command in which go builds for Linux on arm64, and in which go test and go run start their programs under QEMU.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/common.sh"

(($#)) || die "usage: arm64.sh COMMAND..."
export GOARCH=arm64 CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++
for tool in "$CC" "$CXX" qemu-aarch64; do
	have "$tool" || die "$tool is missing. On Debian or Ubuntu: sudo apt-get install g++-aarch64-linux-gnu qemu-user"
done

# A cache of its own keeps the stand-in below from any real Arm machine that shares the home folder.
export LINGMESS_CACHE=$cache/emulated-arm64
unset LIBTORCH LIBTORCH_URL LIBTORCH_SHA256 # These name this machine's libtorch.
torch=$("$setup_dir/libtorch.sh")

# PyTorch's libgfortran asks for zlib and calls none of it. Every Linux has zlib, but the cross compiler comes with none.
[[ -s $torch/lib/libz.so.1 ]] || "$CC" -shared -x c /dev/null -o "$torch/lib/libz.so.1"

# The processor of Graviton 2. QEMU's default has SVE and signed pointers, which are slow to emulate.
export QEMU_CPU=${QEMU_CPU:-neoverse-n1} QEMU_LD_PREFIX=${QEMU_LD_PREFIX:-/usr/aarch64-linux-gnu}
GOFLAGS="$(go -C "$root" env GOFLAGS) -exec=qemu-aarch64"
export GOFLAGS
exec "$setup_dir/env.sh" "$@"
