#!/usr/bin/env bash
# Prints the folder of libtorch, after installing it if need be. docs/install.md lists the routes.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/common.sh"

version=2.10.0
url=${LIBTORCH_URL:-https://download.pytorch.org/libtorch/cpu/libtorch-shared-with-deps-$version%2Bcpu.zip}
sha256=${LIBTORCH_SHA256:-c5bf8efda9224a2d971b19d1ef6cf3ba6fee8ab53e69c49427db003d1d300496}
[[ $sha256 =~ ^[0-9a-fA-F]{64}$ ]] || die "LIBTORCH_SHA256 must be 64 hex digits"
sha256=${sha256,,}

is_libtorch() { [[ -e $1/lib/libtorch_cpu.so && -e $1/include/ATen/ATen.h ]]; }

# check_libtorch DIR refuses what gotch will not compile against.
check_libtorch() {
	local found
	is_libtorch "$1" || die "$1 lacks lib/libtorch_cpu.so or include/ATen/ATen.h"
	found=$(cat "$1"/include/torch/{headeronly,csrc/api/include/torch}/version.h 2>/dev/null |
		awk '$1 == "#define" { v[$2] = $3 } END { print v["TORCH_VERSION_MAJOR"] "." v["TORCH_VERSION_MINOR"] }') || true
	case $found in
	"${version%.*}") ;;
	2.11 | 2.12) say "libtorch $found is untested; the tested version is $version" ;;
	.) die "$1 has no torch/version.h" ;;
	*) die "$1 is libtorch $found, and ${version%.*} is needed" ;;
	esac
}

# LIBTORCH may be libtorch, the folder that it was unpacked in, or an environment that has PyTorch.
from_variable() {
	local dir given=${LIBTORCH/#\~\//${HOME:-}/}
	for dir in "$given"{,/libtorch,/torch} "$given"/lib*/python3*/site-packages/torch; do
		if is_libtorch "$dir"; then
			check_libtorch "$dir"
			realpath -s "$dir"
			return
		fi
	done
	die "LIBTORCH=$LIBTORCH holds neither libtorch nor PyTorch: there is no lib/libtorch_cpu.so with include/ATen/ATen.h"
}

install_conda() { conda_create "libtorch=$version=cpu_mkl*" "$1" && check_libtorch "$1"; }

install_archive() {
	say "downloading libtorch into $1"
	go_tool unpack "$url" "$sha256" "$1" && check_libtorch "$1"
}

# pip is told the wheel's platform and Python, so that any pip fetches the same file. None of its Python is kept.
install_wheel() {
	python3 -m pip --version &>/dev/null || die "on arm64, libtorch comes from PyTorch's wheel: install pip (Debian: python3-pip), or set LIBTORCH"
	say "installing libtorch from PyTorch's wheel into $1"
	PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --no-user --no-deps --no-compile --target "$1/wheel" \
		--only-binary :all: --platform manylinux_2_28_aarch64 --python-version 3.12 --requirement "$setup_dir/arm64-requirements.txt" &&
		mv "$1"/wheel/torch/{lib,include} "$1" && rm -r "$1/wheel" && check_libtorch "$1"
}

conda_dir=$cache/libtorch-$version-conda
archive_dir=$cache/libtorch-$version-${sha256:0:12}

if [[ -n ${LIBTORCH:-} ]]; then
	from_variable
	exit
fi

arch=$(target_arch)
if [[ $arch == arm64 && -z ${LIBTORCH_URL:-} ]]; then
	wheel_dir=$cache/libtorch-$version-arm64
	install_once "$wheel_dir" install_wheel || die "libtorch is not installed: run this again, or set LIBTORCH to a copy of $version"
	echo "$wheel_dir"
	exit
fi

# A finished install is kept whatever comes onto the PATH or leaves it: a change of folder rebuilds gotch.
if [[ -z ${LIBTORCH_URL:-}${LIBTORCH_SHA256:-} ]]; then
	if ! installed "$archive_dir" && find_conda >/dev/null; then
		install_once "$conda_dir" install_conda || say "that failed, so PyTorch's own archive is next"
	fi
	if installed "$conda_dir"; then
		echo "$conda_dir"
		exit
	fi
fi
install_once "$archive_dir" install_archive || die "libtorch is not installed: run this again, or set LIBTORCH to a copy of $version"
echo "$archive_dir"
