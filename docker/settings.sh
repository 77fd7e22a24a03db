#!/bin/bash
# Turns the host's TRACE and FLAGS into arguments for electsim. entrypoint.sh reads this file.

# find_trace prints where the container sees TRACE. A path in its own folder comes first, since
# the readers look there for SUMO's activity file and BonnMotion's parameters.
find_trace() {
	local mounted=/run/secrets/trace path=${TRACE//\\//} name place
	name=$(basename -- "$path")
	local places=("/run/secrets/trace-dir/$name")
	# The host's path to the checkout is unknown here, so each suffix of TRACE is tried in it.
	for ((;;)); do
		places+=("/work/$path")
		[[ $path == */* ]] || break
		path=${path#*/}
	done
	for place in "${places[@]}"; do
		if cmp -s "$place" "$mounted"; then
			realpath --no-symlinks --relative-base=/work -- "$place"
			return
		fi
	done
	if [[ -f $mounted && ${name,,} =~ mobility|movements|\.tcl ]]; then
		echo "warning: Docker sees $name but not the files beside it." \
			"If it comes with an activity or .params file, set TRACE_DIR to its folder." >&2
	fi
	# The results folder and all messages take the trace's name, so it gets that back.
	place=$(mktemp -d)
	chmod a+rx "$place"
	ln -s "$mounted" "$place/$name"
	echo "$place/$name"
}

# read_flags fills the array `flags` with the words of FLAGS.
read_flags() {
	# A backslash separates Windows folders, unless it escapes a space or a quote. xargs runs nothing that FLAGS holds.
	mapfile -d '' flags < <(printf '%s\n' "${FLAGS:-}" | sed -E 's#\\([^ "'\'']|$)#/\1#g' | xargs --no-run-if-empty printf '%s\0')
	wait $! || { echo "FLAGS has an unmatched quote: $FLAGS" >&2 && exit 2; }
}

# apply_settings fills the array `arguments` with an electsim command line, plus what TRACE and FLAGS add to it.
# What the command line says itself comes last, and so wins.
apply_settings() {
	local trace='' names_a_file='' word
	[[ -z ${TRACE:-} || ! ${1:-} =~ ^(run|trace|live)$ ]] || trace=$(find_trace)
	arguments=()
	for word in "$@"; do
		if [[ -n $trace && ${word#--trace=} == "$TRACE" ]]; then
			word=${word%"$TRACE"}$trace
		elif [[ -e ${word//\\//} ]]; then
			word=${word//\\//}
		fi
		((${#arguments[@]} < 2)) || [[ ! -e $word ]] || names_a_file=yes
		arguments+=("$word")
	done
	case ${1:-} in
	run)
		read_flags
		[[ -z $trace || " $* " =~ \ --trace[\ =] ]] || flags+=(--trace "$trace")
		((${#flags[@]} == 0)) || echo "TRACE and FLAGS add: ${flags[*]}" >&2
		arguments=(run "${flags[@]}" "${arguments[@]:1}")
		;;
	trace)
		[[ -z $trace || -n $names_a_file || $# -lt 2 ]] || arguments=("${arguments[@]:0:2}" "$trace" "${arguments[@]:2}")
		;;
	esac
}
