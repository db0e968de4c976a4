#!/usr/bin/env bash
# checksums.sh FOLDER writes the two files by which the Action verifies the archives there.
set -euo pipefail
bash "$(dirname "$0")/../action/source-key.sh" >"$1/SOURCE"
cd "$1"
sha256sum reqmatrix-*.tar.gz >SHA256SUMS
