# Builds every package, tries the native ones on their own systems, and keeps them as one artifact.
# It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        arguments:
          - web vscode
          - --target aarch64-apple-darwin
          - --target x86_64-apple-darwin
          - --target x86_64-pc-windows-gnu
          - --target aarch64-unknown-linux-gnu
          - --target x86_64-unknown-linux-gnu
          - --target aarch64-unknown-linux-musl
          - --target x86_64-unknown-linux-musl
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install cargo-zigbuild==0.24.1 ziglang==0.17.1
      - run: sudo apt-get update && sudo apt-get install --yes gcc-mingw-w64-x86-64-win32
        if: contains(matrix.arguments, 'windows')
      - run: rustup toolchain install 1.95 --profile minimal
      - run: rustup default 1.95
      - run: cargo xtask package ${{ matrix.arguments }}
      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ strategy.job-index }}
          path: |
            target/dist/*.tgz
            target/dist/*.tar.gz
            target/dist/*.vsix

  gather:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: part-*
      # Every native part has the same two tarballs of JavaScript, so they are copied one at a time.
      - run: |
          mkdir dist
          for part in part-*; do cp "$part"/* dist; done
          cd dist
          sha256sum -- *.tar.gz *.tgz *.vsix > SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: plangraph
          path: dist

  try:
    needs: gather
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v5
        with:
          name: plangraph
          path: target/dist
      - run: npm ci
      - run: node --test tests/js/bindings/tarballs.test.js tests/js/bindings/command.test.js
