GENERATOR := internal/kernel/gen
FUZZTIME ?= 10m
BASE ?= HEAD

# Compiling the linter takes minutes, so .ci/run installs this version instead.
LINT_VERSION := 2.12.2
LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)

# The packages that hold the CPU operations to their results.
CPU_TESTS := ./convert ./intmat ./mask ./mat/... ./scan ./internal/conformance ./internal/layout
# One of each kind of platform that the source tells apart; test-arm64 has linux/arm64.
PLATFORMS := linux/386 js/wasm windows/amd64

.PHONY: test test-race test-noasm test-arm64 test-avx512 test-long test-readme fuzz bench compare record
.PHONY: lint lint-cuda lint-version cross-build generate generated-is-current api api-check

test:
	go test ./...

# Goroutines are in the loops of the CPU operations, and among the users of a device.
# The detector sees what a kernel touches only in its plain Go form.
test-race:
	go test -race -tags noasm -short ./internal/conformance -rapid.checks=50
	go test -race -short -run 'Goroutines|Race' ./gpu

test-noasm:
	go test -tags noasm -short $(CPU_TESTS)

test-arm64:
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go test -exec qemu-aarch64 -short $(CPU_TESTS) -rapid.checks=50

# For a processor without AVX-512.
test-avx512:
	.ci/emulate-avx512

test-long:
	go test -tags long -run TwoBillion ./scan

test-readme:
	.ci/readme

# An input is only a seed, which minimizing cannot simplify.
fuzz:
	go test -run '^$$' -fuzz FuzzOperations -fuzztime $(FUZZTIME) -fuzzminimizetime 0 ./internal/conformance

bench:
	go run ./internal/bench

# Holds the speed of the working tree to that of a revision.
compare:
	.ci/compare '$(BASE)' '$(ONLY)'

record:
	go run ./internal/record -write internal/record/testdata

lint:
	go build ./... && go vet -tags long ./... && $(LINT) run --build-tags long ./...
	cd $(GENERATOR) && go vet ./... && $(LINT) run ./...

# The binding on gorgonia.org/cu, which needs CUDA's headers.
lint-cuda:
	CGO_ENABLED=1 CGO_CFLAGS="-O1 -w -I$(CUDA_TARGET)/include" CGO_LDFLAGS="-L$(CUDA_TARGET)/lib/stubs" \
		$(LINT) run --build-tags cuda . ./gpu/... ./internal/cuda/...

lint-version:
	@echo $(LINT_VERSION)

# Only the library: the programs would bring gonum/plot in each time. The tests
# are vetted where an int has 32 bits.
cross-build:
	@for platform in $(PLATFORMS); do \
		echo "go build for $$platform"; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build $(CPU_TESTS) ./gpu || exit 1; \
	done
	CGO_ENABLED=0 GOOS=linux GOARCH=386 go vet $(CPU_TESTS) ./gpu

generate:
	cd $(GENERATOR) && go run .

generated-is-current: generate
	git diff --exit-code --stat -- 'internal/kernel/*/vector_*'

api:
	.ci/api write

api-check:
	.ci/api check

include gpu.mk
