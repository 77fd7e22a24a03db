#!/bin/bash
# Runs one of the Compose services, or passes its arguments to electsim.
set -euo pipefail
# shellcheck source=docker/settings.sh
source "$(dirname "$0")/settings.sh"

broker=tcp://broker:1883
# The simulator holds this lock while it lives. The kernel releases it however the simulator ends, so the other
# services always notice.
lock=/state/simulating
# What the simulator printed: its results folder, if it got that far.
printed=/state/printed

# Files get the owner of the project's folder, which needs no $UID from the host.
as_user=(setpriv --reuid "$(stat -c %u /work)" --regid "$(stat -c %g /work)" --clear-groups env HOME=/tmp)
[[ $EUID == 0 ]] || as_user=()

wait_for_simulator() {
	# Compose starts the simulator first; this leaves it time to take the lock.
	sleep 3
	flock --shared "$lock" true
}

run_while_simulator_lives() {
	"$@" &
	local service=$!
	trap 'kill "$service" 2>/dev/null' TERM INT
	{ wait_for_simulator && kill "$service"; } &
	wait "$service"
}

wait_for_broker() {
	for _ in {1..120}; do
		(: </dev/tcp/broker/1883) 2>/dev/null && return
		sleep 0.5
	done
}

simulate() {
	exec {held}>"$lock"
	flock "$held"
	: >"$printed"
	apply_settings run "${SCENARIO//\\//}"
	wait_for_broker
	exec "${as_user[@]}" electsim run --broker "$broker" --agents external --no-report "${arguments[@]:1}" >"$printed"
}

analyse() {
	wait_for_simulator
	local output
	output=$(<"$printed")
	if [[ -d $output ]]; then
		exec "${as_user[@]}" electsim report -- "$output"
	elif [[ -n $output ]]; then
		echo "$output"
	else
		echo "There is nothing to report: the simulator stopped early. Its message is above." >&2
		exit 1
	fi
}

serve_live() {
	local words=(--listen "0.0.0.0:$LIVE_PORT")
	[[ -z ${TRACE:-} ]] || words+=(--trace "$(find_trace)")
	[[ -z ${SCENARIO:-} ]] || words+=(-- "${SCENARIO//\\//}")
	echo "0.0.0.0 is the container's address; Docker shows the page on this computer's loopback only." >&2
	exec "${as_user[@]}" electsim live "${words[@]}"
}

case ${1:-} in
compose-simulator) simulate ;;
compose-broker) run_while_simulator_lives mosquitto -c /opt/electsim/mosquitto.conf ;;
compose-agent) run_while_simulator_lives electsim agent --broker "$broker" --wait 1m ;;
compose-analysis) analyse ;;
compose-live) serve_live ;;
*)
	apply_settings "$@"
	exec "${as_user[@]}" electsim "${arguments[@]}"
	;;
esac
