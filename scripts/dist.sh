#!/bin/bash
# Builds a Debian package and a tarball for each processor, into dist/.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
export CGO_ENABLED=0 SOURCE_DATE_EPOCH
SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)

# This machine's own build writes the completions, whichever processor a package is for.
go build -trimpath -o "$stage/electsim" ./cmd/electsim
release=$("$stage/electsim" version | sed -n 's/^electsim //p')
version=$release+$(date -u -d "@$SOURCE_DATE_EPOCH" +%Y%m%d%H%M).$(git rev-parse --short HEAD)
mkdir -p dist
rm -f dist/electsim_*

for arch in ${ARCHITECTURES:-amd64 arm64}; do
	name=electsim_${version}_$arch
	root=$stage/$arch
	GOOS=linux GOARCH=$arch go build -trimpath -buildvcs=true -ldflags=-s -o "$root/usr/bin/electsim" ./cmd/electsim
	share=$root/usr/share
	mkdir -p "$share"/{bash-completion/completions,zsh/vendor-completions,fish/vendor_completions.d,doc/electsim}
	"$stage/electsim" completion bash >"$share/bash-completion/completions/electsim"
	"$stage/electsim" completion zsh >"$share/zsh/vendor-completions/_electsim"
	"$stage/electsim" completion fish >"$share/fish/vendor_completions.d/electsim.fish"
	cp -r README.md CHANGELOG.md docs scenarios "$share/doc/electsim"
	rm "$share/doc/electsim/scenarios/"*.go
	tar -czf "dist/$name.tar.gz" -C "$root" --owner=0 --group=0 --sort=name --mtime="@$SOURCE_DATE_EPOCH" \
		--transform "s/^usr/$name/" usr

	mkdir "$root/DEBIAN"
	cat >"$root/DEBIAN/control" <<END
Package: electsim
Version: $version
Architecture: $arch
Maintainer: $(git log -1 --format='%cn <%ce>')
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: libns3-dev (>= 3.37), libgsl-dev, g++
Section: science
Priority: optional
Description: bench for leader election in mobile ad hoc networks
 Runs election algorithms on the 802.11 ad hoc radio of ns-3, and turns their
 logs into tables, figures and a LaTeX chapter. The radio is compiled against
 the installed ns-3 at the first run.
END
	dpkg-deb --root-owner-group -Zgzip --build "$root" "dist/$name.deb" >/dev/null
done
ls dist/electsim_*
