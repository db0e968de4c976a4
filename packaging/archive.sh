#!/usr/bin/env bash
# archive.sh TARGET PROGRAM FOLDER writes the release's archive for one target, under the name that the Action and
# cargo-binstall look for.
set -euo pipefail
target=$1 program=$2 folder=$3
repository=$(dirname "$0")/..
name=reqmatrix-v$(sed -n 's/^version = "\(.*\)"$/\1/p' "$repository/Cargo.toml")-$target

mkdir -p "$folder/$name"
cp "$program" "$repository"/README.md "$repository"/LICENSE-* "$folder/$name"
cd "$folder"
tar -czf "$name.tar.gz" "$name"
rm -r "$name"
