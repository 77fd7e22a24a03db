#!/bin/bash
# Tests `electsim submit` on a real one-node Slurm that lives in a temporary folder. It needs root.
set -euo pipefail
cd "$(dirname "$0")/.."
electsim=$PWD/bin/electsim

fail() {
	tail -n 20 "$scratch"/*.log "$out"/slurm/*.log || true
	echo "FAIL test-slurm: $1" >&2
	exit 1
}

wait_until() {
	for _ in {1..1200}; do
		"$@" && return
		sleep 0.25
	done
	fail "gave up waiting for: $*"
}

((EUID == 0)) || { echo "SKIPPED test-slurm: Slurm's daemons need root" && exit 0; }
scratch=$(mktemp -d)
out="$scratch/it's 50% done"
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf "$scratch"' EXIT
cd "$scratch"
chmod 755 .

host=$(hostname -s)
port=$((20000 + $$ % 5000 * 2))
export SLURM_CONF=$scratch/slurm.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch
SlurmdSpoolDir=$scratch
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
MaxArraySize=3
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
END
mungekey --keyfile munge.key
munged --foreground --force --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
	--pid-file "$scratch/munged.pid" --seed-file "$scratch/munge.seed" >munged.log 2>&1 &
daemons+=($!)
wait_until test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)

node_is_idle() { [[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
task_has_begun() { compgen -G "$out/.partial/*/*/events*" >/dev/null && [[ $(squeue --noheader --jobs "$1" --format %T) == RUNNING ]]; }
wait_until node_is_idle

experiment=(thesis --set 'sweep.nodes=[10, 20]' --set repetitions=3)
"$electsim" run "${experiment[@]}" --out local --no-report >/dev/null

echo "== three tasks take two arrays here; a cancelled task leaves gaps, which the report names"
array=$("$electsim" submit "${experiment[@]}" --out "$out" --tasks 3 --at-once 2 | sed -n '1s/^array job //p')
wait_until task_has_begun "${array}_2"
scancel "${array}_2"
wait_until queue_is_empty
grep -q -i missing "$out"/slurm/report-*.log || fail "the report names no gap"

echo "== submitting again sends that task alone, and gives the same runs.csv as one machine"
"$electsim" submit "${experiment[@]}" --out "$out" --tasks 3 2>&1 | tee submit.log
grep -q 'in 1 of 3 tasks' submit.log || fail "other tasks were sent again"
wait_until queue_is_empty
cmp local/runs.csv "$out/runs.csv" || fail "runs.csv differs"
cmp local/runs.csv "$out/report/runs.csv" || fail "the report's runs.csv differs"

echo "ok test-slurm"
