#!/usr/bin/env bash
# Usage: package.sh bundle PROGRAM DIR | dist VERSION | install PREFIX | uninstall PREFIX
# Turns a built program into something that needs neither the checkout nor the cache.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/common.sh"

absolute() { realpath -ms -- "${1/#\~\//${HOME:-}/}"; }

bundle() {
	[[ -n $1 && -n $2 ]] || die "usage: make bundle PROGRAM=/path/to/program DEST=/path/to/new/folder"
	go_tool bundle "$(absolute "$1")" "$(absolute "$2")"
}

# stage PARENT NAME bundles the command as $staging/NAME, on PARENT's file system so that a rename finishes the job.
stage() {
	mkdir -p "$1"
	staging=$(mktemp -d "$1/.lingmess.XXXXXX")
	trap 'rm -rf "$staging"' EXIT
	bundle "$root/bin/lingmess" "$staging/$2"
	cp "$root/LICENSE" "$staging/$2"
}

dist() {
	local name compress=gzip
	name=lingmess-${1//\//-}-linux-$(target_arch)
	! have pigz || compress=pigz
	stage "$root/dist" "$name"
	tar -C "$staging" --owner=0 --group=0 -c "$name" | "$compress" -1 >"$staging/$name.tar.gz"
	mv "$staging/$name.tar.gz" "$root/dist"
	echo "$root/dist/$name.tar.gz"
}

install() {
	local prefix
	prefix=$(absolute "$1")
	mkdir -p "$prefix/bin"
	stage "$prefix/lib" new
	[[ ! -e $prefix/lib/lingmess ]] || mv "$prefix/lib/lingmess" "$staging/old"
	mv "$staging/new" "$prefix/lib/lingmess"
	ln -sfnr "$prefix/lib/lingmess/bin/lingmess" "$prefix/bin/lingmess"
	say "installed $prefix/bin/lingmess"
	[[ :$PATH: == *":$prefix/bin:"* ]] || say "$prefix/bin is not on your PATH"
}

uninstall() {
	local prefix
	prefix=$(absolute "$1")
	rm -rf "$prefix/bin/lingmess" "$prefix/lib/lingmess"
}

case ${1:-} in
bundle | dist | install | uninstall) "$@" ;;
*) die "usage: package.sh bundle PROGRAM DIR | dist VERSION | install PREFIX | uninstall PREFIX" ;;
esac
