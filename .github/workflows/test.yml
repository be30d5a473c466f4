name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: "0"

jobs:
  systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            steps: ""
          # The other steps do not depend on the system, or need a shell or a compiler of Linux's kind.
          - os: macos-15
            steps: clippy rust mcp c node tarballs
          - os: windows-2025
            steps: clippy rust mcp node tarballs
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95
      - run: cargo xtask test ${{ matrix.steps }}

  all:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The browsers are Debian's, and the tests of full disks mount file systems.
    container:
      image: rust:1.95-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: cargo xtask test --all
