#!/bin/sh
# attempt.sh FILE COMMAND...: runs the command and prints its output in one piece. If it fails, the
# output is kept in FILE for the manifest, and the rest of the build goes on.
. mk/lib.sh
errors=$1
shift
if output=$(LC_ALL=C "$@" 2>&1); then rm -f "$errors"; else update "$errors" "$output"; fi
[ -z "$output" ] || printf '%s\n' "$output"
