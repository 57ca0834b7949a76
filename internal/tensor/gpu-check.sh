#!/usr/bin/env bash
# Usage: gpu-check.sh DEVICES
# Runs the checks and the benchmarks on a list such as cuda:0,cuda:1. With cpu it rehearses them, without the large model.
set -euo pipefail
cd "$(dirname "$0")/../.."

devices=${1:-}
if [[ -z $devices ]]; then
	echo "gpu-check: libtorch sees no GPU; set LIBTORCH to a CUDA build, or try the checks with GPUS=cpu" >&2
	exit 1
fi
first=${devices%%,*}
lists=("$first,$first") # This exercises replicas on one card.
benchtime=1s
if [[ $first == cpu ]]; then
	export ATEN_CPU_CAPABILITY=default # as on a GPU: none of our kernels
	benchtime=1x
else
	lists+=("$first,cpu")
fi
[[ $devices == "$first" ]] || lists+=("$devices")

echo "== flash attention on $first"
LINGMESS_TEST_DEVICES=$first tools/setup/env.sh go test -count 1 -v -run Flash ./internal/tensor

for list in "${lists[@]}"; do
	echo "== parity, replicas, cues, long texts, bfloat16 and resuming on $list"
	LINGMESS_TEST_DEVICES=$list tools/setup/env.sh go test -count 1 ./parallel
	LINGMESS_TEST_DEVICES=$list tools/setup/env.sh go test -count 1 -run 'Parity|Golden|Gradient|Devices|BFloat16' ./coref ./coref/train
done

echo "== throughput on the default device"
tools/setup/env.sh go test -run '^$' -bench 'BenchmarkPassage$|ManyPassages|^BenchmarkStep' -benchtime "$benchtime" ./coref ./coref/train
[[ $first != cpu ]] || exit 0

echo "== one step of the large model"
samples=$(mktemp) # The benchmark reports the host's peak; the card's is sampled here, in MiB.
nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits --loop-ms=100 >"$samples" &
trap 'kill $!; echo "peak GPU memory: $(sort -n "$samples" | tail -n 1) MiB"; rm "$samples"' EXIT
tools/setup/env.sh go test -run '^$' -bench LargeStep -benchtime 1x -timeout 1h ./coref/train
