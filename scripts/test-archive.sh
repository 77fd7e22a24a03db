#!/bin/bash
# Archives an `init` module's experiment on a trace, and repeats it in a fresh Debian root that has only Go.
# The checkout, the module and the trace do not exist there.
set -euo pipefail
cd "$(dirname "$0")/.."

if ((EUID != 0)); then
	echo "SKIPPED test-archive: it needs root"
	exit 0
fi
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
chmod 755 "$scratch"
root=$scratch/root

go run ./cmd/electsim init "$scratch/mine" --source "$checkout"
cp scenarios/traces/setdest-20.tcl "$scratch/day.tcl"
cd "$scratch/mine"
go build
./mysim run scenario.yaml --trace ../day.tcl --set seed=7 --set repetitions=2 --set tune=null --out results/mine >/dev/null
./mysim archive results/mine --out ../whole.tar.gz
./mysim archive results/mine --out ../small.tar.gz --no-logs

# shellcheck disable=SC1091 # It is this machine's.
mmdebstrap --quiet --variant=apt "${SUITE:-$(. /etc/os-release && echo "$VERSION_CODENAME")}" "$root"
cp -rL "$(go env GOROOT)" "$root/usr/local/go"
tar -xzf ../whole.tar.gz -C "$root/root"
tar -xzf ../small.tar.gz -C "$root/root"
# The modules that this machine has downloaded stand in for the Go module proxy.
GOPROXY="file://$(go env GOMODCACHE)/cache/download" GOMODCACHE="$scratch/modules" GOFLAGS=-modcacherw go list -deps >/dev/null
mv "$scratch/modules/cache/download" "$root/proxy"

# The mount of /proc is private, and ends with the command.
inside() {
	unshare --mount-proc="$root/proc" chroot "$root" \
		env -i -C /root HOME=/root PATH=/usr/sbin:/usr/bin:/usr/local/go/bin GOPROXY=file:///proxy "$@"
}

inside whole/repeat.sh | grep -x '4 of 4 runs match'
inside small/repeat.sh | grep -x '4 of 4 runs match'
inside small/bin/electsim run small/results/scenario.yaml --out again >/dev/null
cmp "$root/root/again/runs.csv" results/mine/runs.csv
echo "ok test-archive"
