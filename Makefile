# Every target first installs what it lacks into a per-user cache. docs/install.md has the details.

PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

# $(WITH_ENV) COMMAND runs a command with the variables that gotch needs.
# $(CONDA_TOOL) NAME=VERSION and $(PYTHON_TOOL) NAME REQUIREMENTS_FILE install a tool and print its prefix.
WITH_ENV := tools/setup/env.sh
CONDA_TOOL := tools/setup/conda-tool.sh
PYTHON_TOOL := tools/setup/python-tool.sh
PACKAGE := tools/setup/package.sh

# These must build without cgo.
PURE_GO := ./categorize ./coref/corpus ./coref/score ./internal/link/... ./internal/text/... ./internal/store/hub ./internal/store/weights

MAKEFLAGS += --no-print-directory
.PHONY: build demo test lint env dist install uninstall bundle

build:
	$(WITH_ENV) go build -ldflags '-X main.version=$(VERSION)' -o bin/lingmess ./cmd/lingmess

demo: build
	bin/lingmess resolve examples/sample.txt

test:
	$(WITH_ENV) go test -timeout 30m ./...
	ATEN_CPU_CAPABILITY=default $(WITH_ENV) go test -count 1 -run Parity ./coref/train # as on a GPU: none of our kernels
	CGO_ENABLED=0 go vet $(PURE_GO)
	$(WITH_ENV) go test -race -run Concurrent ./coref ./coref/server ./internal/batch ./parallel
	$(WITH_ENV) go test -race ./internal/store/hub ./internal/store/download ./internal/store/weights

lint:
	$(WITH_ENV) tools/setup/lint.sh $(PACKAGES)

env:
	@$(WITH_ENV)

dist: build
	$(PACKAGE) dist '$(VERSION)'

install: build
	$(PACKAGE) install '$(DESTDIR)$(PREFIX)'

uninstall:
	$(PACKAGE) uninstall '$(DESTDIR)$(PREFIX)'

bundle:
	$(PACKAGE) bundle '$(PROGRAM)' '$(DEST)'

-include internal/*/targets.mk tools/*/targets.mk
