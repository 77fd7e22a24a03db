#!/bin/bash
# Gets a version of Docker Compose and a buildx that suits it, unless they are there, and prints their folder.
# Nothing is installed: the folder is under bin/, and serves as the cli-plugins of a Docker configuration.
#
#   scripts/get-compose.sh v2    Debian 13's packages
#   scripts/get-compose.sh v5    built from the Go modules
set -euo pipefail
cd "$(dirname "$0")/.."

# Both build with Go 1.26, and share most of their dependencies, which saves compiling.
compose_version=v5.6.0 buildx_version=v0.37.2

get_v2() {
	bash scripts/need.sh mmdebstrap
	mmdebstrap --quiet --variant=extract --include=docker-compose,docker-buildx trixie - |
		tar -x -C "$1" --strip-components 5 ./usr/libexec/docker/cli-plugins
}

# `go install` refuses these modules for the directives in their go.mod, so they become tools of a scratch module.
get_v5() (
	mkdir "$1/module"
	cd "$1/module"
	export CGO_ENABLED=0 GOWORK=off
	go mod init compose-tools
	go get -tool "github.com/docker/compose/v5/cmd@$compose_version" "github.com/docker/buildx/cmd/buildx@$buildx_version"
	# Compose checks the version of buildx, which only the linker sets. Without optimisation both compile much sooner.
	go build -o .. -gcflags 'all=-N -l -dwarf=false' -ldflags "-s -w
		-X github.com/docker/buildx/version.Version=$buildx_version
		-X github.com/docker/compose/v5/internal.Version=$compose_version" tool
	mv ../buildx ../docker-buildx
	mv ../cmd ../docker-compose
	rm -r ../module
)

case ${1:-} in
v2) folder=$PWD/bin/compose-trixie ;;
v5) folder=$PWD/bin/compose-$compose_version-$buildx_version ;;
*) echo "usage: $0 v2|v5" >&2 && exit 2 ;;
esac
if [[ ! -d $folder ]]; then
	echo "== getting Compose $1" >&2
	# The folder gets its name only when it is complete.
	rm -rf "$folder.part"
	mkdir -p "$folder.part"
	"get_$1" "$folder.part" >&2
	mv "$folder.part" "$folder"
fi
echo "$folder"
