#!/usr/bin/env bash
# Installs the release that was built from this very source, if there is one and its checksum holds.
# Otherwise it sets the output `cache-key`, under which a build from source is kept.
set -euo pipefail
here=$(dirname "$0")
source_key=$(bash "$here/source-key.sh")
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$here/../Cargo.toml")
downloads=$(mktemp -d)
trap 'rm -rf "$downloads"' EXIT

build_instead() {
  echo "Building reqmatrix from source, since $1"
  # A build links with the C library of the runner's image.
  echo "cache-key=reqmatrix-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-self-hosted}-$source_key" >>"$GITHUB_OUTPUT"
  exit 0
}

download() {
  curl --silent --fail --location --retry 2 --max-time 120 --output "$downloads/$1" \
    "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version/$1"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-musl ;;
  Linux-ARM64) target=aarch64-unknown-linux-musl ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) build_instead "no release is made for $RUNNER_OS on $RUNNER_ARCH" ;;
esac
name=reqmatrix-v$version-$target

[[ -n ${ACTION_REPOSITORY:-} ]] || build_instead "the Action is a local folder"
download SOURCE || build_instead "version $version has no release"
[[ $(<"$downloads/SOURCE") == "$source_key" ]] || build_instead "it has changed since version $version"
if ! download SHA256SUMS || ! download "$name.tar.gz"; then
  build_instead "the release could not be downloaded"
fi
if ! grep -qxF "$(sha256 <"$downloads/$name.tar.gz")  $name.tar.gz" "$downloads/SHA256SUMS"; then
  echo "::warning title=reqmatrix::$name.tar.gz does not have the checksum that its release lists."
  build_instead "the download is damaged"
fi
tar -xzf - -C "$downloads" <"$downloads/$name.tar.gz"
mkdir -p "$RUNNER_TEMP/reqmatrix/bin"
mv "$downloads/$name"/reqmatrix* "$RUNNER_TEMP/reqmatrix/bin"
