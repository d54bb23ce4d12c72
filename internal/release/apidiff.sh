#!/usr/bin/env bash
# Fails if an exported Go name of any release is gone or has changed.
# With "record DIR", writes this checkout's names to DIR instead.
set -euo pipefail
cd "$(dirname "$0")/../.."

apidiff() { go run golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5 "$@"; }

# A baseline is named after its package, with "-" for "/".
if [[ ${1:-} == record ]]; then
	mkdir -p "$2"
	module=$(go list -m)
	for package in $(go list ./... | grep -Ev '/(internal|cmd)/'); do
		package=${package#"$module/"}
		GOFLAGS=-trimpath apidiff -w "$2/${package//\//-}.export" "./$package"
	done
	exit
fi

status=0
for baseline in internal/release/testdata/*/go/*.export; do
	package=$(basename "$baseline" .export)
	# apidiff exits with 0 whatever it finds.
	changes=$(apidiff -incompatible "$baseline" "./${package//-//}")
	if [[ -n $changes ]]; then
		printf '%s:\n%s\n' "$baseline" "$changes"
		status=1
	fi
done
exit "$status"
