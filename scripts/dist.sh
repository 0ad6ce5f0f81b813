#!/usr/bin/env bash
# Builds a release archive for each platform, and their checksums, in dist/.
#
#   scripts/dist.sh VERSION LDFLAGS        (`make dist` supplies both)
#
# PLATFORMS="linux/amd64 darwin/arm64" builds only those.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

version=${1:?usage: scripts/dist.sh VERSION LDFLAGS}
ldflags=${2:?usage: scripts/dist.sh VERSION LDFLAGS}
read -ra platforms <<<"${PLATFORMS:-$(echo {linux,darwin,windows}/{amd64,arm64})}"

rm -rf dist
for platform in "${platforms[@]}"; do
  name=mcp-gateway_${version}_${platform/\//_}
  mkdir -p "dist/$name"
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} \
    go build -trimpath -ldflags "-s -w $ldflags" -o "dist/$name/" ./cmd/gateway
  cp README.md LICENSE "dist/$name"
  case $platform in
    windows/*) (cd dist && zip -qr "$name.zip" "$name") ;;
    *) tar -C dist -czf "dist/$name.tar.gz" "$name" ;;
  esac
  rm -r "dist/$name"
done

cd dist
shasum -a 256 mcp-gateway_* | tee checksums.txt
