# Linux on Arm, cross-compiled and run under QEMU. docs/install.md has the details.

ON_ARM64 := tools/setup/arm64.sh

.PHONY: test-arm64

# The demo must print there what it prints here in float32.
test-arm64: build
	$(ON_ARM64) go build -o bin/lingmess-arm64 ./cmd/lingmess
	$(ON_ARM64) qemu-aarch64 bin/lingmess-arm64 resolve examples/sample.txt >bin/demo-arm64.txt
	bin/lingmess resolve --precision fp32 examples/sample.txt | diff - bin/demo-arm64.txt
	$(ON_ARM64) go test -count 1 -timeout 2h -run Parity ./coref/train
