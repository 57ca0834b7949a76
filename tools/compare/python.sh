#!/usr/bin/env bash
# Installs fastcoref and PyTorch into the cache, once for each content of requirements.txt, and prints the prefix.
# PyTorch is conda-forge's: it has the kernels of our libtorch, and none of the CUDA libraries of PyPI's wheel.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/../setup/common.sh"

[[ $(uname -m) == x86_64 ]] || die "the comparison with PyTorch needs x86-64, since it runs on MKL"

requirements=$root/tools/compare/requirements.txt
packages=(python=3.12 'pytorch=2.10.0=cpu_mkl*' pip)

create_environment() {
	conda_create "${packages[@]}" "$1" &&
		"$1/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$requirements"
}

dir=$cache/fastcoref-$(echo "${packages[@]}" | cat - "$requirements" | digest)
install_once "$dir" create_environment
echo "$dir"
