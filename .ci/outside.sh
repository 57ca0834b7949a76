#!/usr/bin/env bash
# Tries the four ways to ship that docs/install.md describes, outside the checkout, on what is committed.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
mkdir -m 555 home

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

# Root can write to a read-only home, so it runs the programs as nobody.
as_user=()
((EUID != 0)) || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)

# check FOLDER PROGRAM ARG... runs a program from / with no variable but a read-only home.
# It must link "She", and load nothing from outside FOLDER but the C library.
check() {
	local folder=$1 output loaded strays
	shift
	output=$(cd / && "${as_user[@]}" env -i HOME="$work/home" LD_DEBUG=files "$@" 2>"$work/loader.log") ||
		fail "$*: $(grep -Ev '^ +[0-9]+:' "$work/loader.log")"
	grep -Eq ' She$|"text": ?"She"' <<<"$output" || fail "$* printed: $output"
	loaded=$(sed -n 's/.*calling init: //p' "$work/loader.log" | xargs -d '\n' realpath)
	[[ $loaded == *"$folder"/lib/libtorch_cpu.so* ]] || fail "$1 did not load its own libtorch"
	if strays=$(grep -Fv "$folder/lib/" <<<"$loaded" | grep -Ev '/(ld-linux|lib(c|dl|m|pthread|resolv|rt|util|cuda))[.-]'); then
		fail "$1 loaded $strays"
	fi
	echo "ok: $1"
}

text='Maria opened the door. She was tired, so she went to bed.'
resolve=(resolve --format jsonl --text "$text")

git clone --quiet "file://$checkout" clone
make -s -C clone dist install image PREFIX="$work/prefix"
mv clone/dist/*.image.tar image.tar
mkdir unpacked
tar -C unpacked --strip-components 1 -xf clone/dist/*.tar.gz

mkdir app
cp "$checkout/.ci/testdata/main.go" app
(
	cd app
	go mod init example.com/app
	go mod edit -require lingmess@v0.0.0 -replace lingmess="$work/clone"
	go mod tidy
	eval "$(make -s -C "$work/clone" env)"
	go build -o app .
	make -s -C "$work/clone" bundle PROGRAM="$PWD/app" DEST="$work/shipped"
	go build -tags nobuiltin -o small .
	(($(stat -c %s small) + 10000000 < $(stat -c %s app))) || fail "the nobuiltin tag did not leave the model out"
)

rm -rf clone app
check "$work/unpacked" "$work/unpacked/bin/lingmess" "${resolve[@]}"
check "$work/prefix/lib/lingmess" "$work/prefix/bin/lingmess" "${resolve[@]}"
check "$work/shipped" "$work/shipped/bin/app" "$text"
"$checkout/.ci/image.sh" "$work/image.tar"
