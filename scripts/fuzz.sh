#!/usr/bin/env bash
# Runs every fuzz target, one after another, each for a time such as 5m. Go keeps what fails in the package's testdata.
set -euo pipefail
cd "$(dirname "$0")/.."
status=0
while IFS=: read -r file declaration; do
	target=${declaration#func }
	echo "$target in $(dirname "$file")"
	go test "$(dirname "$file")" -run '^$' -fuzz "^$target\$" -fuzztime "${1:-5m}" -fuzzminimizetime 100x </dev/null || status=1
done < <(grep -r -o --include='*_test.go' '^func Fuzz[[:alnum:]]*' .)
exit "$status"
