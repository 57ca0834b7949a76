# These compare with fastcoref, and need micromamba, mamba or conda. ARGS=--help lists the settings of compare and bench.

# $(call FASTCOREF,SCRIPT) runs a script of this folder in the pinned Python environment.
FASTCOREF = prefix=$$(tools/compare/python.sh) && "$$prefix/bin/python" tools/compare/$(1)

.PHONY: compare bench bench-onnx bench-busy bench-service bench-encoders golden compare-driver

compare: build compare-driver
	$(call FASTCOREF,compare.py) $(ARGS)

# Without ARGS, bench goes on to the other groups of rows. Each can be run alone.
bench: build compare-driver
	$(call FASTCOREF,bench.py) $(ARGS)
	$(if $(ARGS),,$(MAKE) -j1 bench-onnx bench-busy bench-service bench-encoders)

bench-onnx: compare-driver
	$(call FASTCOREF,bench_onnx.py) $(ARGS)

bench-busy: compare-driver
	$(call FASTCOREF,bench_busy.py) $(ARGS)

bench-service:
	$(WITH_ENV) go test ./cmd/lingmess -run '^$$' -bench Service -benchtime 5x

bench-encoders: compare-driver
	$(call FASTCOREF,bench_encoders.py) $(ARGS)

golden:
	$(call FASTCOREF,golden.py) internal/testutil/testdata

compare-driver:
	$(WITH_ENV) go build -o bin/compare-driver ./tools/compare/driver
