#!/bin/bash
# Runs the radio's tests and the example program on the ns-3 of another Debian release.
#
#   sudo scripts/test-ns3.sh SUITE [ROOT]
#
# SUITE is such as trixie (ns-3 3.43) or testing (the newest).
# ROOT is made if it is missing, and kept. Without it a temporary one serves. It needs mmdebstrap.
set -euo pipefail
cd "$(dirname "$0")/.."

suite=${1:?name a Debian suite, such as trixie or testing}
root=${2:-}
if [[ -z $root ]]; then
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	root=$scratch/root
fi
if [[ ! -d $root ]]; then
	mmdebstrap --variant=apt --include=libns3-dev,g++ "$suite" "$root"
fi

# The root has no Go, so it gets static executables.
checkout=$root/opt/electsim
rm -rf "$checkout"
mkdir -p "$checkout"
cp -r --parents ns3-glue "$checkout"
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
# shellcheck disable=SC2016 # dpkg-query expands it
version=$(inside . dpkg-query --show --showformat '${Version}' libns3-dev | grep -o '^3\.[0-9]*')
grep -qrF "\"$version\"" "$checkout/results/runs" --include=run.json
test -s "$checkout/results/report/report.md"
echo "The radio passes its tests on ns-3 $version."
