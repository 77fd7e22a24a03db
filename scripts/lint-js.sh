#!/bin/bash
# Runs Debian's eslint and tsc on the pages' scripts, but for those that have no types.
set -euo pipefail
cd "$(dirname "$0")/.."

untyped=(analysis/internal/replay/page/{data,inspector,main,marks,player,stage,world}.js)
mapfile -t typed < <(git ls-files '*.js' "${untyped[@]/#/:!}")
mapfile -t declarations < <(git ls-files '*.d.ts')

# A Node.js that is not Debian's does not look for Debian's modules by itself.
export NODE_PATH=/usr/share/nodejs
eslint --format unix "${typed[@]}"
tsc --noEmit --allowJs --checkJs --strict --target es2022 --lib es2022,dom,dom.iterable --typeRoots none \
	"${declarations[@]}" "${typed[@]}"
