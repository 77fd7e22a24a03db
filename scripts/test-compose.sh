#!/bin/bash
# Tests `docker compose up` as a user meets it, on a copy of the checkout.
#
#   scripts/test-compose.sh [VERSION...]
#
# A VERSION is v5 or v2, which get-compose.sh gets, or v1, the docker-compose on the PATH. By default all are tested.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! docker info >/dev/null 2>&1; then
	echo "SKIPPED test-compose: there is no Docker engine here"
	exit 0
fi
versions=("$@")
if (($# == 0)); then
	versions=(v5 v2)
	[[ $(docker-compose version --short 2>/dev/null) != 1.* ]] || versions+=(v1)
fi
declare -A plugins
for version in "${versions[@]}"; do
	# v1 builds through `docker build`. With v2's buildx it shares the build cache of the others.
	plugins[$version]=$(bash scripts/get-compose.sh "${version/v1/v2}")
done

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
traces="$scratch/my traces"
mkdir -m 755 "$traces"
install -m 644 scenarios/traces/setdest-20.tcl "$traces/city walk.tcl"
install -m 644 scenarios/traces/town-*.tcl "$traces"

# A configuration of its own chooses Docker's plugins, and leaves the user's alone. The engine stays the user's.
DOCKER_HOST=$(docker context inspect --format '{{.Endpoints.docker.Host}}')
export DOCKER_HOST DOCKER_CONFIG=$scratch/docker
unset DOCKER_CONTEXT
mkdir "$DOCKER_CONFIG"

fail() {
	cat "$log"
	echo "FAIL test-compose on $version: $1" >&2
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

published() {
	containers --all "$@" | xargs docker inspect --format '{{range .HostConfig.PortBindings}}{{.}}{{end}}' | xargs
}

ask() {
	curl --silent --show-error --noproxy '*' --retry 60 --retry-delay 1 --retry-all-errors "$@" >"$log" 2>&1 ||
		fail "no answer"
}

check() { echo "== $version, at $SECONDS s: $1"; }

test_image() {
	check "the first up builds one image for all services"
	FLAGS=--dry-run up
	expect_output 'to do in results/thesis'
	[[ $(docker images --format '{{.Repository}}' | grep -c "^${COMPOSE_PROJECT_NAME}[-_]") == 1 ]] ||
		fail "there is not one image"

	check "the base images are named with their registry"
	{ env -u GO_IMAGE -u BASE_IMAGE "${compose[@]}" config && cat Dockerfile; } | grep -E '_IMAGE[:=]' >"$log"
	! grep -q -v -E '_IMAGE(: |=)docker.io/library/' "$log" || fail "a name is short"

	check "the image has both radios"
	run run thesis --set link.routing=aodv --set nodes=3 --set repetitions=1 --set duration=20s --no-report --out results/routed
	! grep -q -i compiling "$log" || fail "a container compiled a radio"
}

# test_experiment takes the number of runs that FLAGS gives.
test_experiment() {
	check "the default experiment prints its table and leaves results that the user owns"
	up
	expect_output 'analysis.*hatzis'
	[[ $(grep -c ',ok,' results/thesis/runs.csv) == "$1" && -s results/thesis/report/chapter.tex ]] ||
		fail "results are missing"
	[[ -z $(find results ! -uid "$(stat -c %u .)") ]] || fail "the user does not own the results"
	[[ $(containers --all | wc -l) == 4 && -z $(published) ]] || fail "a port is published"

	check "any other command runs, and confirms those results without a broker"
	run verify results/thesis --sample 3
	expect_output '3 of 3 runs match'
}

test_live() {
	check "up live serves the page on the loopback only, runs on ns-3, and stops cleanly"
	local port live token
	port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
	LIVE_PORT=$port "${compose[@]}" up --detach live >"$log" 2>&1 || fail "up live failed"
	live=$(containers)
	[[ $(published --filter status=running) == "[{127.0.0.1 $port}]" ]] || fail "it publishes $(published)"
	ask "http://127.0.0.1:$port/"
	expect_output 'open the whole address'
	docker logs "$live" >"$log" 2>&1
	token=$(grep -o -P "^http://127.0.0.1:$port/\K\?token=\w+" "$log") || fail "it printed no address"
	ask "http://127.0.0.1:$port/$token"
	expect_output '<title>electsim live'
	ask --data '{}' "http://127.0.0.1:$port/api/open$token"
	ask --data '{"page": 1, "until": 5020000}' "http://127.0.0.1:$port/api/advance$token"
	expect_output '"now":5020000.*"receptions":\{[^}]*"rows":[1-9]'
	ask --header 'Host: other.example' "http://127.0.0.1:$port/$token"
	expect_output 'answers only to localhost'
	docker stop "$live" >/dev/null
	docker logs "$live" >"$log" 2>&1
	[[ $(docker inspect --format '{{.State.ExitCode}}' "$live") == 0 ]] || fail "it did not stop cleanly"

	check "up live sees a TRACE_DIR that was added"
	LIVE_PORT=$port TRACE_DIR=$traces "${compose[@]}" up --detach live >"$log" 2>&1 || fail "up live failed"
	docker exec "$(containers)" ls /run/secrets/trace-dir/town-activity.tcl >"$log" 2>&1 || fail "it lacks the folder"
	docker rm --force "$(containers)" >/dev/null
}

test_traces() {
	check ".env gives a trace that lies elsewhere, with spaces in its path"
	printf '%s\r\n' "TRACE='$traces/city walk.tcl'" \
		"FLAGS=--set repetitions=2 --set 'algorithms=[vkt, hatzis]' --set duration=30" >.env
	up
	rm .env
	[[ $(grep -c ',ok,' results/thesis-city_walk/runs.csv) == 4 ]] || fail "the trace's runs are missing"

	check "a relative trace is read with its companion file"
	local town="--set repetitions=1 --set duration=60s --set algorithms=[vkt] --set radio.model=ideal"
	TRACE=scenarios/traces/town-mobility.tcl FLAGS="$town --out results\\inside" up
	expect_output 'also read town-activity.tcl'

	check "a trace elsewhere gets its companion file once TRACE_DIR is added, as the warning asks"
	local elsewhere="$traces/town-mobility.tcl"
	TRACE=$elsewhere FLAGS="$town --out results/outside" up
	expect_output 'set TRACE_DIR'
	rm -rf results/outside
	TRACE=$elsewhere TRACE_DIR=$traces FLAGS="$town --out results/outside" up
	cmp results/inside/runs.csv results/outside/runs.csv || fail "the companion file was lost"

	check "compose run applies TRACE and FLAGS too"
	TRACE=$elsewhere TRACE_DIR=$traces FLAGS=$town run run thesis --out results/by-run
	cmp results/inside/runs.csv results/by-run/runs.csv || fail "TRACE or FLAGS was ignored"
	TRACE=$elsewhere run trace info
	expect_output 'set TRACE_DIR'
	expect_output '^nodes +[0-9]+'
	TRACE=$elsewhere run trace info "$elsewhere"
	expect_output '^nodes +[0-9]+'

	check "a mistyped trace or scenario is named, and up returns"
	TRACE="$scratch/no such.tcl" up
	expect_output 'no such.tcl'
	[[ ! -e "$scratch/no such.tcl" ]] || fail "the mistyped path was created"
	SCENARIO=thesys up
	expect_output 'thesys'
	expect_output 'nothing to report'
}

test_kills() {
	check "a killed agent container changes no result"
	# There are several times as many runs as are in flight, so that a kill always finds work left.
	local service short="--set nodes=20 --set repetitions=20 --set duration=60"
	FLAGS="$short --out results/calm" up
	kill_midway agent results/killed &
	FLAGS="$short --out results/killed" up --scale agent=3
	wait $! || fail "no agent was killed"
	cmp results/calm/runs.csv results/killed/runs.csv || fail "runs.csv differs"

	check "a killed broker or simulator ends the rest, and up again finishes the work"
	for service in broker electsim; do
		kill_midway "$service" "results/$service" &
		FLAGS="$short --out results/$service" up
		wait $! || fail "$service was not killed"
		expect_output 'nothing to report'
		FLAGS="$short --out results/$service" up
		cmp results/calm/runs.csv "results/$service/runs.csv" || fail "runs.csv differs"
	done
}

for version in "${versions[@]}"; do
	ln -sfn "${plugins[$version]}" "$DOCKER_CONFIG/cli-plugins"
	compose=(docker compose)
	[[ $version != v1 ]] || compose=(docker-compose)
	"${compose[@]}" version --short >"$log"
	expect_output "^v?${version#v}\."
	test_image
	test_live
	test_traces
	# The long tests are mostly of electsim itself, so one version of Compose is enough for them.
	if [[ $version == "${versions[0]}" ]]; then
		test_experiment 360
		test_kills
	else
		FLAGS="--set nodes=20 --set repetitions=1 --set duration=60" test_experiment 3
	fi
	"${compose[@]}" down --volumes --rmi all --timeout 1 >"$log" 2>&1 || fail "down failed"
	rm -rf results
done
echo "ok test-compose, in $SECONDS s"
