GENERATOR := internal/kernel/gen
# The modules that depend on Arrow.
ARROW_MODULES := arrowconv examples/backtest
FUZZTIME ?= 10m
BASE ?= HEAD

# Compiling the linter takes minutes, so .ci/run installs this version instead.
LINT_VERSION := 2.12.2
# Make has a LINT of its own, which ?= would keep.
ifneq ($(filter default undefined,$(origin LINT)),)
LINT = go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
endif
# Its cache has the paths of findings, so one that checkouts shared would look for their nolint comments in another.
export GOLANGCI_LINT_CACHE := $(CURDIR)/build/lint-cache
# Tags that the linter is told of itself would give it a new cache.
with-tags = export GOFLAGS="$$(go env GOFLAGS) -tags=$(1)"

# The packages that hold the CPU operations to their results.
PACKAGE_TESTS := ./convert ./expr ./group ./intmat ./mask ./mat/... ./npy ./order ./random ./scan ./table ./internal/layout ./internal/loop
CPU_TESTS := $(PACKAGE_TESTS) ./internal/conformance
# For the builds that no debugger will see. Their source is vetted by lint and cross-build.
LEAN := '-gcflags=all=-dwarf=false -c=1'
# Inlining is half of the time that generic code takes to compile. It is on or off for a whole
# build, since the linker takes any package's copy of an instantiation.
LEANEST := '-gcflags=all=-dwarf=false -c=1 -l'
LEAN_TEST = go test $(LEAN) -vet=off -short
# Optimising avo's tables of instructions takes several times as long as running the generator.
GENERATOR_FLAGS := GOFLAGS="$$(go env GOFLAGS) '-gcflags=github.com/mmcloughlin/avo/x86=-N -l' '-gcflags=github.com/mmcloughlin/avo/build=-N -l'"
# The only packages whose source tells systems apart.
SYSTEM_PACKAGES := ./internal/cuda ./internal/isa ./internal/mem

.PHONY: test test-arrow test-race test-noasm test-plain test-arm64 test-avx512 test-long test-readme fuzz fuzz-expr fuzz-files bench estimate compare record
.PHONY: lint lint-arrow lint-generator test-generator lint-cuda lint-version cross-build generate generated-is-current api api-check

test:
	go test ./...

# The linter vets them.
test-arrow:
	for module in $(ARROW_MODULES); do go test -C $$module -vet=off ./... || exit 1; done

# Goroutines are in the loops of the CPU operations, and among the users of a device.
# The detector sees what a kernel touches only in its plain Go form.
# It needs cgo, under which the default binding calls the driver another way.
test-race: export CGO_ENABLED = 1
test-race: LEAN := $(LEANEST)
test-race:
	$(LEAN_TEST) -race -tags noasm ./internal/conformance ./internal/loop -rapid.checks=50
	$(LEAN_TEST) -race -tags noasm -run 'Random|Streams|Goroutines|Overlap' ./expr -rapid.checks=20
	$(LEAN_TEST) -race -tags noasm -run 'Goroutines|Race|Park' ./gpu ./internal/parallel
	$(LEAN_TEST) -race -tags noasm ./internal/cuda/...

test-noasm:
	go test -tags noasm -vet=off -short $(CPU_TESTS)

# On amd64 this runs the same plain Go without another build. test-race has the conformance tests, under the tag.
test-plain:
	GODEBUG=cpu.avx2=off go test -vet=off -short $(PACKAGE_TESTS)

# The tests run on NEON and then on plain Go, which is all that the tag noasm leaves.
test-arm64:
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 $(LEAN_TEST) -exec qemu-aarch64 $(CPU_TESTS) -rapid.checks=30
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go vet $(LEAN) -asmdecl ./internal/kernel/...
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go build $(LEAN) -tags noasm ./internal/kernel/...

# Holds NEON's encodings to llvm-mc, or to the program that LLVM_MC names.
test-generator:
	cd $(GENERATOR) && $(GENERATOR_FLAGS) go test -vet=off .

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

fuzz-expr:
	go test -run '^$$' -fuzz FuzzExpressions -fuzztime $(FUZZTIME) -fuzzminimizetime 0 ./expr
	go test -run '^$$' -fuzz FuzzExpressions -fuzztime $(FUZZTIME) -fuzzminimizetime 0 ./gpu

fuzz-files:
	go test -run '^$$' -fuzz FuzzRead -fuzztime $(FUZZTIME) ./npy
	go test -run '^$$' -fuzz FuzzReadCSV -fuzztime $(FUZZTIME) ./table
	go test -run '^$$' -fuzz FuzzUnmarshal -fuzztime $(FUZZTIME) ./mat
	go test -C arrowconv -run '^$$' -fuzz FuzzReadParquet -fuzztime $(FUZZTIME) .

bench:
	go run ./internal/bench
	go run ./internal/bench/loops
	go run ./internal/bench/analysis
	go run ./internal/bench/files

estimate:
	go run ./internal/bench/loops -estimate

# Holds the speed of the working tree to that of a revision.
compare:
	.ci/compare '$(BASE)' '$(ONLY)'

record:
	go run ./internal/record -write internal/record/testdata

lint:
	$(call with-tags,long) && go build ./... && go vet ./... && $(LINT) run --allow-parallel-runners ./...

# In one run, from the module that has both, so that Arrow is analysed once.
lint-arrow:
	cd examples/backtest && $(LINT) run --allow-parallel-runners ./... ../../arrowconv

lint-generator:
	cd $(GENERATOR) && export $(GENERATOR_FLAGS) && go vet ./... && $(LINT) run --allow-parallel-runners ./...

# The binding on gorgonia.org/cu, which needs CUDA's headers.
lint-cuda:
	$(call with-tags,cuda) && $(WITH_CGO) $(LINT) run --allow-parallel-runners . ./gpu/... ./internal/cuda/...

lint-version:
	@echo $(LINT_VERSION)

# Only the library: the programs would bring gonum/plot in each time. All of it is built,
# and its tests vetted, where an int has 32 bits.
cross-build: export CGO_ENABLED = 0
cross-build: LEAN := $(LEANEST)
cross-build:
	GOOS=linux GOARCH=386 go build $(LEAN) $(CPU_TESTS)
	GOOS=linux GOARCH=386 go vet $(LEAN) $(CPU_TESTS) ./gpu
	GOOS=js GOARCH=wasm go build $(LEAN) $(SYSTEM_PACKAGES)
	GOOS=windows GOARCH=amd64 go build $(LEAN) $(SYSTEM_PACKAGES)

generate:
	cd $(GENERATOR) && $(GENERATOR_FLAGS) go run .

generated-is-current: generate
	git diff --exit-code --stat -- 'internal/kernel/*/vector_*'

api:
	.ci/api write

api-check:
	.ci/api check

include gpu.mk
