#!/bin/busybox sh
# shellcheck shell=dash
# The first process of test-hwsim.sh's guest. Four `electsim node` processes, each with an 802.11
# radio in a namespace of its own, form the ad hoc line 0 - 1 - 2 - 3.
set -eu
[ $$ -eq 1 ] || { echo "This runs only inside the guest of test-hwsim.sh." >&2; exit 1; }
/bin/busybox --install -s /bin
trap 'tail -n 20 /tmp/*.log || true; echo FAIL; poweroff -f' EXIT
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t debugfs debugfs /sys/kernel/debug
for module in /modules/*; do
	case $module in
	*hwsim*) insmod "$module" radios=4 ;;
	*) insmod "$module" ;;
	esac
done
echo "Linux $(uname -r)"
head -c 32 /dev/urandom | base64 >/tmp/key

# Two radios hear each other if their masks share a bit.
set_mask() { echo "$2" >"/sys/kernel/debug/ieee80211/phy$1/hwsim/group"; }

add_radio() {
	local id="$1" holder
	unshare -n sleep 10000 &
	holder=$!
	echo "$holder" >"/tmp/$id.namespace"
	while [ "$(readlink "/proc/$holder/ns/net")" = "$(readlink /proc/1/ns/net)" ]; do sleep 0.1; done
	set_mask "$id" $((3 << id))
	iw phy "phy$id" set netns "$holder"
	nsenter -t "$holder" -n sh -ec "
		iw dev wlan$id set type ibss
		ip link set wlan$id up
		iw dev wlan$id ibss join electsim 2412 fixed-freq 02:00:00:00:00:01
		ip address add 10.0.0.$((id + 1))/24 dev wlan$id"
}

start_node() {
	nsenter -t "$(cat "/tmp/$1.namespace")" -n electsim node --algorithm vkt --id "$1" --interface "wlan$1" \
		--key-file /tmp/key --state "/tmp/$1.state" >"/tmp/$1.log" 2>&1 &
	echo $! >"/tmp/$1.pid"
}

# await WHAT LEADER NODE... waits until those nodes name that leader.
await() {
	local what="$1" leader="$2" began agreed node
	began=$(date +%s)
	shift 2
	while [ $(($(date +%s) - began)) -lt 180 ]; do
		agreed=yes
		for node in "$@"; do
			grep '"ev":"leader"' "/tmp/$node.log" | tail -n 1 | grep -q "\"leader\":$leader}" || agreed=no
		done
		if [ $agreed = yes ]; then
			echo "$what: nodes $* name $leader after $(($(date +%s) - began)) s"
			return
		fi
		sleep 1
	done
	echo "$what: nodes $* do not name $leader"
	exit 1
}

for id in 0 1 2 3; do add_radio "$id"; done
for id in 0 1 2 3; do start_node "$id"; done
await "start" 3 0 1 2 3
if grep '"ev":"neighbour"' /tmp/0.log | grep -v '"peer":1,'; then
	echo "node 0 hears beyond node 1"
	exit 1
fi

set_mask 1 2
await "partition" 1 0 1
set_mask 1 6
await "merge" 3 0 1 2 3

kill -9 "$(cat /tmp/3.pid)"
await "kill -9" 2 0 1 2
start_node 3
await "restart" 3 0 1 2 3

trap - EXIT
echo PASS
poweroff -f
