#!/usr/bin/env bash
# Usage: env.sh [COMMAND...]
# Runs a command with the variables that gotch needs to build, or prints them for eval.
# Go's build cache is keyed on them, so they name the per-user cache and never the checkout.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/common.sh"

check_tools() {
	local compiler macros arch
	local -A processor=([amd64]=__x86_64__ [arm64]=__aarch64__)
	arch=$(target_arch)
	read -ra compiler <<<"$(go -C "$root" env CXX)"
	macros=$("${compiler[@]}" -x c++ -dM -E -include features.h /dev/null 2>/dev/null) || die "a C++ compiler is needed: install g++"
	[[ $macros == *__GNUG__* && $macros != *__clang__* ]] || die "${compiler[*]} is not GCC: set CC=gcc and CXX=g++"
	[[ $macros == *__GLIBC__* ]] || unsupported "${compiler[*]} builds for another C library, as on Alpine"
	[[ $macros == *"${processor[$arch]}"* ]] || die "Go builds for $arch, but ${compiler[*]} does not: set CC and CXX, or GOARCH"
}

# Compiler flags and run paths have no way to escape these characters.
check_path() {
	[[ $1 != *[,:\$\"\'\\]* ]] || die "$1 cannot be built against: choose a path without , : \$ \\ or quotes, in $2"
}

copy_compat() { mkdir "$1" && cp "$setup_dir/compat.h" "$1"; }

# write_stubs LIBRARY... DIR makes an empty archive for each library that gotch names and nothing here calls.
write_stubs() {
	local library dir=${!#}
	mkdir "$dir" || return
	for library in "${@:1:$#-1}"; do
		printf '!<arch>\n' >"$dir/lib$library.a" || return
	done
}

# Joins flags as the go command splits them.
join_flags() {
	local flag quoted=()
	for flag; do
		[[ $flag != *[[:space:]]* ]] || flag=\"$flag\"
		quoted+=("$flag")
	done
	echo "${quoted[*]}"
}

check_tools
check_path "$cache" LINGMESS_CACHE
torch=$("$setup_dir/libtorch.sh")
check_path "$torch" LIBTORCH

compat=$cache/compat-$(digest <"$setup_dir/compat.h")
install_once "$compat" copy_compat
# -gtoggle undoes gotch's own -g, which comes later on the command line.
cxxflags=("-I$torch/include" "-I$torch/include/torch/csrc/api/include" -include "$compat/compat.h"
	-gtoggle -w -DSTBI_NO_SIMD -fvisibility-inlines-hidden)

# Bundling overwrites the run path with $ORIGIN/../lib, which must fit.
runpath=$torch/lib
while ((${#runpath} < 14)); do runpath+=/.; done

toolkit=(cuda cudart cublas cudnn caffe2_nvrtc nvrtc-builtins nvrtc nvToolsExt)
if [[ -e $torch/lib/libtorch_cuda.so ]]; then
	install_once "$cache/stubs-cuda" write_stubs "${toolkit[@]}"
	# The stubs come first, so that building needs neither a toolkit nor a driver.
	ldflags=("-L$cache/stubs-cuda" "-L$torch/lib" "-Wl,-rpath,$runpath")
	for dir in "${torch%/*}"/nvidia/*/lib; do # where pip puts CUDA
		[[ ! -d $dir ]] || ldflags+=("-Wl,-rpath,$dir")
	done
	# An old-style run path serves the libraries' own needs too. libtorch_cuda registers its kernels
	# as it loads, and no symbol of it is used, so the linker must be told to keep it.
	ldflags+=("-Wl,--disable-new-dtags,--allow-shlib-undefined"
		"-Wl,--push-state,--no-as-needed" -ltorch_cuda -lc10_cuda "-Wl,--pop-state")
else
	install_once "$cache/stubs-cpu" write_stubs "${toolkit[@]}" c10_cuda torch_cuda
	ldflags=("-L$torch/lib" "-L$cache/stubs-cpu" "-Wl,-rpath,$runpath")
fi

CGO_CXXFLAGS=$(join_flags "${cxxflags[@]}")
CGO_LDFLAGS=$(join_flags "${ldflags[@]}")
export CGO_ENABLED=1 CGO_CXXFLAGS CGO_LDFLAGS

race=()
[[ " $* " != *" -race "* ]] || race=(-race)
if [[ $(go -C "$root" list "${race[@]}" -f '{{.Stale}}' github.com/sugarme/gotch/libtch) == true ]]; then
	say "the first ${race[*]:+-race }build compiles gotch's C++: 3 to 5 minutes and 2 GB of memory. Later ones take seconds."
fi

(($# == 0)) || exec "$@"
printf "export %s='%s'\n" CGO_ENABLED 1 CGO_CXXFLAGS "$CGO_CXXFLAGS" CGO_LDFLAGS "$CGO_LDFLAGS"
