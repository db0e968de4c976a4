#!/usr/bin/env bash
# Prints a hash of every file that the program is built from.
set -euo pipefail
cd "$(dirname "$0")/.."
find Cargo.toml Cargo.lock docs/diagnostics.md src templates -type f | LC_ALL=C sort |
  while IFS= read -r file; do
    printf '%s\n' "$file"
    cat "$file"
  done | git hash-object --stdin
