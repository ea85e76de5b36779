GO            ?= go
GOLANGCI_LINT ?= golangci-lint
PREFIX        ?= /usr/local
TESTFLAGS     ?=
RACE          ?= ./...
BENCH         ?=
SEEDS         ?= 1000
SOAKFLAGS     ?= -parallel 12
VERSION       ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS     ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST_FLAGS    ?= -trimpath
DIST_LDFLAGS  ?= -s -w

PROGRAMS := $(notdir $(patsubst %/,%,$(dir $(wildcard cmd/*/main.go))))

.PHONY: build bench test soak test-race test-trino test-exports test-python lint demo install dist clean

build:
	CGO_ENABLED=0 $(GO) build -ldflags '-X aurum/agent.Version=$(VERSION)' -o bin/ ./cmd/...

test:
	$(GO) test -timeout 30m $(TESTFLAGS) ./...

# The members' logs are shown only for a seed that fails.
soak:
	cd agent && $(GO) test -run '^TestSimulation$$' -count 1 -timeout 3h $(SOAKFLAGS) -seeds $(SEEDS) -tally

test-race:
	CGO_ENABLED=1 $(GO) test -race -timeout 30m $(TESTFLAGS) $(RACE)

test-trino:
	.ci/trino

test-exports:
	.ci/exports

test-python:
	.ci/python

bench: build
	bin/aurumbench $(BENCH)

lint:
	$(GOLANGCI_LINT) run ./...

demo: build
	examples/demo.sh

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 $(addprefix bin/,$(PROGRAMS)) '$(DESTDIR)$(PREFIX)/bin'

dist:
	GO='$(GO)' VERSION='$(VERSION)' PLATFORMS='$(PLATFORMS)' DIST_FLAGS='$(DIST_FLAGS)' DIST_LDFLAGS='$(DIST_LDFLAGS)' packaging/dist.sh

clean:
	rm -rf bin dist
