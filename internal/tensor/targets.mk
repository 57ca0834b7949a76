# The checks that need a GPU. docs/parallel.md says which have been run.

GPUS ?= $(shell bin/lingmess --version | grep -o 'cuda:[0-9]*' | paste -sd,)

.PHONY: gpu-check

gpu-check: build
	internal/tensor/gpu-check.sh '$(GPUS)'
