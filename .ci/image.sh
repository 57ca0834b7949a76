#!/usr/bin/env bash
# Usage: image.sh ARCHIVE
# Unpacks the container image, and runs the command and the server from its files alone, as its settings say.
# It needs root, to mount and to change the root, and installs umoci and jq if they are missing.
set -euo pipefail

((EUID == 0)) || exec sudo "$0" "$@"
if ! command -v umoci >/dev/null || ! command -v jq >/dev/null; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends umoci jq >/dev/null
fi

work=$(mktemp -d)
server=''
trap '[[ -z $server ]] || kill "$server" || true; wait; rm -rf "$work"' EXIT
mkdir "$work/layout"
tar -C "$work/layout" -xf "$1"
cd "$work"
umoci unpack --image layout:latest unpacked

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

setting() { jq -r ".process | $1" unpacked/config.json; }
mapfile -t variables < <(setting '.env[]')
mapfile -t default < <(setting '.args[]')
user=$(setting '.user | "\(.uid):\(.gid)"')
[[ $user != 0:* ]] || fail "the image runs as root"
grep -q 'BEGIN CERTIFICATE' unpacked/rootfs/etc/ssl/certs/ca-certificates.crt || fail "the image has no certificates"

# contained COMMAND... becomes the command, under a read-only root with what a container's runtime mounts there.
contained() {
	# shellcheck disable=SC2016 # for the inner shell
	exec unshare --mount bash -ec '
		cd unpacked
		mount --bind -o ro rootfs rootfs
		mount --bind -o rw "$0/cache" rootfs/cache
		for dir in dev proc sys; do mount --rbind "/$dir" "rootfs/$dir"; done
		exec "$@"' "$work" env -i "${variables[@]}" "$(command -v chroot)" --userspec "$user" rootfs "$@"
}
cp -a unpacked/rootfs/cache cache # as a new volume starts

text='Maria opened the door. She was tired, so she went to bed.'
links() { grep -Eq '"text": ?"She"' <<<"$1" || fail "the image printed: $1"; }

links "$(contained "${default[0]}" resolve --format jsonl --text "$text")"
(contained "${default[0]}" export --model builtin --out /cache/model) &>log || fail "the cache is not writable: $(<log)"
links "$(contained "${default[0]}" resolve --model /cache/model --precision fp32 --format jsonl --text "$text")"

[[ ${default[*]:1} == serve ]] || fail "by default the image runs ${default[*]}"
: >log
(contained "${default[@]}") 2>log &
server=$!
for _ in {1..300}; do
	[[ ! -s log ]] || break
	sleep 0.1
done
grep -q LINGMESS_TOKEN log || fail "with no token the server said: $(<log)"
wait "$server" && fail "with no token the server reported success"

variables+=(LINGMESS_TOKEN=secret)
: >log
(contained "${default[@]}" --addr 127.0.0.1:0) 2>log &
server=$!
for _ in {1..600}; do
	url=$(grep -o 'http://[0-9.:]*' log) && break
	sleep 0.1
done
[[ $url ]] || fail "the server did not start: $(<log)"
links "$(curl --silent --show-error --noproxy '*' -H 'Authorization: Bearer secret' "$url/v1/resolve" -d "{\"text\": \"$text\"}")"
kill "$server"
wait "$server" || fail "the server did not stop cleanly: $(<log)"
server=''
echo "ok: $1"
