#!/bin/bash
# Tests `docker compose up` as a user meets it, on a copy of the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! docker info >/dev/null 2>&1; then
	echo "SKIPPED test-compose: there is no Docker engine here"
	exit 0
fi
if [[ -n ${COMPOSE:-} ]]; then
	compose=("$COMPOSE")
elif docker compose version >/dev/null 2>&1; then
	compose=(docker compose)
else
	compose=(docker-compose)
fi

export BASE_IMAGE=electsim-stand-in-debian GO_IMAGE=electsim-stand-in-go COMPOSE_PROJECT_NAME=electsim-test-$$
unset SCENARIO TRACE TRACE_DIR FLAGS
bash scripts/need.sh mmdebstrap curl python3
if [[ -z ${KEEP_IMAGES:-} ]] || ! docker image inspect "$GO_IMAGE" >/dev/null 2>&1; then
	echo "== making stand-in base images"
	bash scripts/stand-in-images.sh "$BASE_IMAGE" "$GO_IMAGE"
fi

scratch=$(mktemp -d)
project="$scratch/my project"
clean_up() {
	(cd "$project" && "${compose[@]}" down --volumes --rmi all --timeout 1) >/dev/null 2>&1 || true
	[[ -n ${KEEP_IMAGES:-} ]] || docker rmi "$GO_IMAGE" "$BASE_IMAGE" >/dev/null 2>&1 || true
	rm -rf "$scratch"
}
trap clean_up EXIT
mkdir "$project"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$project"
cd "$project"
# Root would own the results whatever the containers did.
((EUID != 0)) || chown -R 1234:1234 .
log=$scratch/log

fail() {
	cat "$log"
	echo "FAIL test-compose: $1" >&2
	exit 1
}

expect_output() { grep -q -E -- "$1" "$log" || fail "the output lacks: $1"; }

# up fails unless Compose returns to the prompt by itself and leaves nothing running.
up() {
	local status=0
	timeout 1800 "${compose[@]}" up --no-color "$@" >"$log" 2>&1 || status=$?
	((status != 124)) || fail "up did not return"
	[[ -z $(containers) ]] || fail "containers are still running"
}

containers() { docker ps --quiet --filter "label=com.docker.compose.project=$COMPOSE_PROJECT_NAME" "$@"; }

# kill_midway kills one container of a service once a results folder has its first run.
kill_midway() {
	for _ in {1..1200}; do
		if compgen -G "$2/runs/*" >/dev/null; then
			docker kill "$(containers --filter "label=com.docker.compose.service=$1" | head -n 1)" >/dev/null
			return
		fi
		sleep 0.1
	done
	return 1
}

run() { "${compose[@]}" run --rm -T electsim "$@" >"$log" 2>&1 || fail "$* failed"; }

echo "== all services share one image"
"${compose[@]}" build >"$log" 2>&1 || fail "the build failed"
[[ $(docker images --format '{{.Repository}}' | grep -c "^${COMPOSE_PROJECT_NAME}[-_]") == 1 ]] || fail "there is not one image"

echo "== the default experiment prints its table and leaves results that the user owns"
up
expect_output 'analysis.*hatzis'
[[ $(grep -c ',ok,' results/thesis/runs.csv) == 360 && -s results/thesis/report/chapter.tex ]] || fail "results are missing"
[[ -z $(find results ! -uid "$(stat -c %u .)") ]] || fail "the user does not own the results"
published() { containers --all "$@" | xargs docker inspect --format '{{range .HostConfig.PortBindings}}{{.}}{{end}}' | xargs; }
[[ $(containers --all | wc -l) == 4 && -z $(published) ]] || fail "a port is published"

echo "== up live serves the page on the loopback only, runs on ns-3, and stops cleanly"
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
LIVE_PORT=$port "${compose[@]}" up --detach live >"$log" 2>&1 || fail "up live failed"
live=$(containers)
[[ $(published --filter status=running) == "[{127.0.0.1 $port}]" ]] || fail "it publishes $(published)"
ask() { curl --silent --show-error --noproxy '*' --retry 60 --retry-delay 1 --retry-all-errors "$@" >"$log" 2>&1 || fail "no answer"; }
ask "http://127.0.0.1:$port/"
expect_output '<title>electsim live'
ask --data '{}' "http://127.0.0.1:$port/api/open"
ask --data '{"page": 1, "until": 5020000}' "http://127.0.0.1:$port/api/advance"
expect_output '"now":5020000.*"receptions":\{[^}]*"rows":[1-9]'
ask --header 'Host: other.example' "http://127.0.0.1:$port/"
expect_output 'answers only to localhost'
docker stop "$live" >/dev/null
docker logs "$live" >"$log" 2>&1
expect_output "^http://127.0.0.1:$port/"
[[ $(docker inspect --format '{{.State.ExitCode}}' "$live") == 0 ]] || fail "it did not stop cleanly"
docker rm "$live" >/dev/null

echo "== any other command runs, and confirms those results without a broker"
run verify results/thesis --sample 3
expect_output '3 of 3 runs match'

echo "== .env gives a trace that lies elsewhere, with spaces in its path"
mkdir -m 755 "$scratch/my traces"
install -m 644 scenarios/traces/setdest-20.tcl "$scratch/my traces/city walk.tcl"
printf '%s\r\n' "TRACE='$scratch/my traces/city walk.tcl'" "FLAGS=--set repetitions=2 --set 'algorithms=[vkt, hatzis]' --set duration=30" >.env
up
rm .env
[[ $(grep -c ',ok,' results/thesis-city_walk/runs.csv) == 4 ]] || fail "the trace's runs are missing"

echo "== a relative trace and a dry run"
TRACE=scenarios/traces/setdest-20.tcl FLAGS=--dry-run up
expect_output 'to do in results/thesis-setdest-20'

echo "== a trace is read with its companion file, inside the checkout and elsewhere"
town=(--set repetitions=1 --set duration=60s --set 'algorithms=[vkt]' --set radio.model=ideal)
TRACE=scenarios/traces/town-mobility.tcl FLAGS="${town[*]} --out results\\inside" up
expect_output 'also read town-activity.tcl'
install -m 644 scenarios/traces/town-*.tcl "$scratch/my traces"
elsewhere="$scratch/my traces/town-mobility.tcl"
TRACE=$elsewhere TRACE_DIR="$scratch/my traces" FLAGS="${town[*]} --out results/outside" up
cmp results/inside/runs.csv results/outside/runs.csv || fail "the companion file was lost"

echo "== compose run applies TRACE and FLAGS too"
TRACE=$elsewhere TRACE_DIR="$scratch/my traces" FLAGS="${town[*]}" run run thesis --out results/by-run
cmp results/inside/runs.csv results/by-run/runs.csv || fail "TRACE or FLAGS was ignored"
TRACE=$elsewhere run trace info
expect_output 'set TRACE_DIR'
expect_output '^nodes +[0-9]+'
TRACE=$elsewhere run trace info "$elsewhere"
expect_output '^nodes +[0-9]+'

echo "== a mistyped trace or scenario is named, and up returns"
TRACE="$scratch/no such.tcl" up
expect_output 'no such.tcl'
[[ ! -e "$scratch/no such.tcl" ]] || fail "the mistyped path was created"
SCENARIO=thesys up
expect_output 'thesys'
expect_output 'nothing to report'

echo "== a killed agent container changes no result"
short="--set nodes=20 --set repetitions=4 --set duration=100"
FLAGS="$short --out results/calm" up
kill_midway agent results/killed &
FLAGS="$short --out results/killed" up --scale agent=3
wait $! || fail "no agent was killed"
cmp results/calm/runs.csv results/killed/runs.csv || fail "runs.csv differs"

echo "== a killed broker or simulator ends the rest, and up again finishes the work"
for service in broker electsim; do
	kill_midway "$service" "results/$service" &
	FLAGS="$short --out results/$service" up
	wait $! || fail "$service was not killed"
	expect_output 'nothing to report'
	FLAGS="$short --out results/$service" up
	cmp results/calm/runs.csv "results/$service/runs.csv" || fail "runs.csv differs"
done

echo "ok test-compose"
