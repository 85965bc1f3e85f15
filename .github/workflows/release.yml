# Builds the six targets, each on its own kind of machine because the grammars are C.
# The files are kept as artifacts of the run; nothing is published.
name: release

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: darwin-x64, runner: macos-15-intel }
          - { target: darwin-arm64, runner: macos-15 }
          - { target: win32-x64, runner: windows-2025, msystem: CLANG64 }
          - { target: win32-arm64, runner: windows-11-arm, msystem: CLANGARM64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      MACOSX_DEPLOYMENT_TARGET: "12.0"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          package-manager-cache: false

      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"

      - name: Install a C compiler
        if: matrix.msystem
        uses: msys2/setup-msys2@v2
        with:
          msystem: ${{ matrix.msystem }}
          pacboy: clang:p
      - name: Use that compiler
        if: matrix.msystem
        shell: msys2 {0}
        run: |
          cygpath -w "$MINGW_PREFIX/bin" >> "$GITHUB_PATH"
          echo CC=clang >> "$GITHUB_ENV"

      - run: node scripts/release.ts "$TARGET"

      - name: Install the package, and search with a grammar
        run: |
          npm install --global --offline ./dist/sigrep-*-"$TARGET".tgz
          sigrep version
          sigrep search --role declaration findBinary npm

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/
          if-no-files-found: error
