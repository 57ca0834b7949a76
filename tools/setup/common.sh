# shellcheck shell=bash
# What every set-up script needs. Source it. Messages go to standard error, results to standard output.

set -euo pipefail
trap 'exit 130' INT

say() { printf 'lingmess: %s\n' "$*" >&2; }

die() {
	say "$@"
	exit 1
}

unsupported() { die "only Linux with glibc, on x86-64 or arm64, is supported; $*. Use a container or a virtual machine with such a Linux."; }

# This comes before all that the old bash and the tools of macOS would stumble over.
case $(uname -sm) in
"Linux x86_64" | "Linux aarch64") shopt -s inherit_errexit ;;
*) unsupported "this is $(uname -sm)" ;;
esac

have() { command -v "$1" >/dev/null; }

# The first 12 hex digits of the SHA-256 of standard input.
digest() { sha256sum | cut -c1-12; }

setup_dir=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=${setup_dir%/tools/setup}
cache=$(realpath -ms "${LINGMESS_CACHE:-${XDG_CACHE_HOME:-${HOME:?set HOME or LINGMESS_CACHE}/.cache}/lingmess}")

# target_arch prints the processor that Go builds for, amd64 or arm64. GOARCH can make it another than this machine's.
target_arch() {
	local target
	have go || die "Go is not on the PATH: https://go.dev/doc/install"
	target=$(go -C "$root" env GOOS)/$(go -C "$root" env GOARCH)
	[[ $target == linux/amd64 || $target == linux/arm64 ]] || unsupported "Go is set to build for $target"
	echo "${target#*/}"
}

installed() { [[ -e $1/.complete ]]; }

# install_once DIR COMMAND... runs COMMAND... DIR to fill DIR, unless an earlier run got to the end.
# A folder without the marker is what an interrupted run left, and is started again.
# It is filled in place, because conda environments and venvs cannot be moved.
install_once() {
	local dir=$1
	shift
	installed "$dir" && return
	mkdir -p "$cache/locks" || die "cannot write to $cache: set LINGMESS_CACHE to another folder"
	(
		flock --nonblock 9 || { say "waiting for another set-up of $dir" && flock 9; } || exit
		installed "$dir" || { rm -rf "$dir" && "$@" "$dir" >&2 && touch "$dir/.complete"; }
	) 9>"$cache/locks/${dir##*/}"
}

find_conda() { command -v micromamba || command -v mamba || command -v conda; }

# conda_create SPEC... DIR installs packages from conda-forge alone.
conda_create() {
	local conda specs=("${@:1:$#-1}") dir=${!#}
	conda=$(find_conda) || die "${specs[*]} comes from conda-forge: put micromamba, mamba or conda on the PATH"
	say "installing ${specs[*]} from conda-forge into $dir"
	"$conda" create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "${specs[@]}"
}

# go_tool NAME ARG... runs one of the pure Go programs beside these scripts. Paths must be absolute.
go_tool() { CGO_ENABLED=0 GOARCH=$(go -C "$root" env GOHOSTARCH) go -C "$root" run "./tools/setup/$1" "${@:2}"; }
