#!/usr/bin/env bash
# Usage: image.sh root DIR | archive VERSION
# Makes a container's files from bin/lingmess and this machine's C library, and packs them as an image in dist/.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/../setup/common.sh"

# copy_glibc DIR adds what a bundle leaves to the machine, at the same paths, which are those that its loader searches.
copy_glibc() {
	local bundle=$1/opt/lingmess licence
	LD_LIBRARY_PATH=$bundle/lib ldd "$bundle/bin/lingmess" "$bundle"/lib/* |
		grep -oE '/[^ ]*/(ld-linux[^/ ]*|lib(c|dl|m|mvec|pthread|resolv|rt|util))\.so\.[0-9]+' | sort -u |
		while read -r file; do install -D "$file" "$1$file"; done
	for licence in /usr/share/doc/libc6/copyright /usr/share/licenses/glibc/*; do
		[[ ! -f $licence ]] || install -D -m 644 -t "$bundle/licenses/glibc" "$licence"
	done
}

# certificates prints Mozilla's alone where the system keeps them apart, so that no authority of the builder's own ships.
certificates() {
	local mozilla=(/usr/share/ca-certificates/mozilla/*.crt) file
	if [[ -f ${mozilla[0]} ]]; then
		awk 1 "${mozilla[@]}"
		return
	fi
	for file in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem; do
		[[ -f $file ]] || continue
		say "the image trusts every authority that this machine does, as $file lists them"
		cat "$file"
		return
	done
	die "the image needs certificates for the hub: install ca-certificates"
}

write_root() {
	[[ -n $1 && ! -e $1 ]] || die "usage: make image-root DEST=/path/to/new/folder"
	[[ $(target_arch) == "$(go env GOHOSTARCH)" ]] || die "an image takes its C library from this machine, so build it on $(target_arch)"
	"$setup_dir/package.sh" bundle "$root/bin/lingmess" "$1/opt/lingmess"
	cp "$root/LICENSE" "$1/opt/lingmess"
	copy_glibc "$1"
	mkdir -p "$1"/{cache,data,dev,etc/ssl/certs,proc,sys,tmp}
	certificates >"$1/etc/ssl/certs/ca-certificates.crt"
	printf '%s\n' root:x:0:0::/:/sbin/nologin lingmess:x:65532:65532::/nonexistent:/sbin/nologin >"$1/etc/passwd"
	printf '%s\n' root:x:0: lingmess:x:65532: >"$1/etc/group"
	chmod -R u=rwX,go=rX "$1"
	chmod 1777 "$1"/{cache,tmp} # for any user, since --user is the way to write into a mounted folder
}

write_archive() {
	local name
	name=lingmess-${1//\//-}-linux-$(target_arch).image.tar
	mkdir -p "$root/dist"
	staging=$(mktemp -d "$root/dist/.lingmess.XXXXXX")
	trap 'rm -rf "$staging"' EXIT
	write_root "$staging/root"
	go_tool ../image "$staging/root" "$1" "$staging/$name"
	mv "$staging/$name" "$root/dist"
	echo "$root/dist/$name"
}

case ${1:-} in
root | archive) "write_$1" "${2:-}" ;;
*) die "usage: image.sh root DIR | archive VERSION" ;;
esac
