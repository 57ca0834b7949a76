# The checks that need a GPU. docs/benchmarks.md says what has never been run.

GPUS ?= $(shell bin/lingmess --version | grep -o 'cuda:[0-9]*' | paste -sd,)

GPU_MODEL ?= large
GPU_DOCUMENTS ?= 2800

.PHONY: gpu-check gpu-bench

gpu-check: build
	internal/tensor/gpu-check.sh '$(GPUS)'

gpu-bench: build
	$(if $(GPUS),,$(error libtorch sees no GPU; set LIBTORCH to a CUDA build, or try GPUS=cpu GPU_MODEL=builtin))
	LINGMESS_TEST_DEVICES='$(GPUS)' LINGMESS_BENCH_MODEL='$(GPU_MODEL)' \
		$(WITH_ENV) go test -run '^$$' -bench '^BenchmarkCorpus$$' -benchtime $(GPU_DOCUMENTS)x ./coref
