name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  host:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        target: [test, test-race, test-noasm, test-arm64, test-readme, cross-build, lint, lint-generator, test-generator, generated-is-current, api-check]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - if: matrix.target == 'test-arm64'
        run: sudo apt-get update && sudo apt-get install -y qemu-user
      - if: matrix.target == 'test-generator'
        run: sudo apt-get update && sudo apt-get install -y llvm
      - run: make ${{ matrix.target }}

  arm64:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - run: make test test-noasm
      - run: make -s bench | tee -a "$GITHUB_STEP_SUMMARY"
        shell: bash # with pipefail

  gpu:
    runs-on: ubuntu-22.04 # CUDA 12.1 takes gcc 12 at most
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/gpu
