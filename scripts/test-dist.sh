#!/bin/bash
# Installs the package of `make dist` in a fresh Debian root with no Go, and runs the default experiment there.
set -euo pipefail
cd "$(dirname "$0")/.."

if ((EUID != 0)); then
	echo "SKIPPED test-dist: it needs root"
	exit 0
fi
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
mmdebstrap --quiet --variant=apt "${SUITE:-bookworm}" "$root"
cp dist/electsim_*_"$(dpkg --print-architecture)".deb "$root/tmp/electsim.deb"

# The mount of /proc is private, and ends with the command.
inside() { unshare --mount-proc="$root/proc" chroot "$root" env -i -C /root HOME=/root PATH=/usr/sbin:/usr/bin "$@"; }

inside apt-get -qq update
inside DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends /tmp/electsim.deb >/dev/null
[[ ! -e $root/usr/bin/go && -s $root/usr/share/bash-completion/completions/electsim ]]
inside electsim version | grep "^commit $(git rev-parse HEAD)"
inside electsim run thesis "$@"
test -s "$root/root/results/thesis/report/chapter.tex"
echo "ok test-dist"
