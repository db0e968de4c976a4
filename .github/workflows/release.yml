name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # A static program suits every Linux, so its wheel has the tags of both C libraries.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl, tags: --compatibility manylinux2014 musllinux_1_2 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, tags: --compatibility manylinux2014 musllinux_1_2 }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, extension: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/reqmatrix${{ matrix.extension }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install the C compiler for musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - name: Build the program and its wheel
        run: |
          rustup target add "$TARGET"
          pipx run maturin build --release --target "$TARGET" --out "$RUNNER_TEMP/dist/wheels" ${{ matrix.tags }}
      - name: Check its version, and run it on this repository
        run: |
          [[ $("$PROGRAM" --version) == "reqmatrix ${GITHUB_REF_NAME#v}" ]]
          "$PROGRAM" check
      - name: Pack the same program as an archive and for npm
        run: |
          bash packaging/archive.sh "$TARGET" "$PROGRAM" "$RUNNER_TEMP/dist/archives"
          node packaging/npm/pack.js "$RUNNER_TEMP/dist/npm" "$TARGET" "$PROGRAM"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: ${{ runner.temp }}/dist

  github:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          bash packaging/checksums.sh dist/archives
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/archives/*

  pypi:
    needs: build
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: dist/wheels

  npm:
    needs: build
    runs-on: ubuntu-latest
    environment: release
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Publish the platforms, and then the launcher that needs them
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          node packaging/npm/pack.js dist/launcher
          for package in ./dist/npm/*.tgz ./dist/launcher/*.tgz; do
            npm publish --access public "$package"
          done
