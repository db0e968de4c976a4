#!/usr/bin/env bash
# Builds the Action's own source. The user's rust-toolchain.toml, .cargo/config.toml and variables are for
# their project, so the build runs outside their checkout and without those.
set -euo pipefail
cd "$(dirname "$0")/.."
unset RUSTUP_TOOLCHAIN RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_TARGET
cargo install --locked --force --path . --root "$RUNNER_TEMP/reqmatrix" --target-dir "$RUNNER_TEMP/reqmatrix-build"
