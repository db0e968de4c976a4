name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
      - run: bash .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: vscode-extension
          path: editors/vscode/reqmatrix.vsix

  matrix:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
