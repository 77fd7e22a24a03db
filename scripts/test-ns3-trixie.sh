#!/bin/bash
# Runs the radio's tests and the example program on ns-3 3.43, in a Debian 13 root.
#
#   sudo scripts/test-ns3-trixie.sh [ROOT]
#
# ROOT is made if it is missing, and kept. Without it a temporary one serves. It needs mmdebstrap.
set -euo pipefail
cd "$(dirname "$0")/.."

root=${1:-}
if [[ -z $root ]]; then
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	root=$scratch/root
fi
if [[ ! -d $root ]]; then
	mmdebstrap --variant=apt --include=libns3-dev,g++ trixie "$root"
fi

# The root has no Go, so it gets static executables.
checkout=$root/opt/electsim
rm -rf "$checkout"
mkdir -p "$checkout"
cp -r --parents ns3-glue cmd/bench/peer "$checkout"
CGO_ENABLED=0 go build -o "$checkout/electsim" ./cmd/electsim
CGO_ENABLED=0 go test -c -o "$checkout/ns3-glue/radio.test" ./ns3-glue

# The mount of /proc is private, and ends with the command.
inside() {
	unshare --mount-proc="$root/proc" chroot "$root" \
		env -i -C "/opt/electsim/$1" HOME=/root PATH=/usr/bin ELECTSIM_LONG="${ELECTSIM_LONG:-}" "${@:2}"
}

inside . ./electsim doctor --delivery
inside ns3-glue ./radio.test
inside . ./electsim run thesis --ns3-program ns3-glue/examples/buildings.cc \
	--set nodes=10 --set repetitions=2 --set duration=40s --out results
grep -qr '"3\.43"' "$checkout/results/runs" --include=run.json
test -s "$checkout/results/report/report.md"
