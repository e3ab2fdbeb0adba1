# shellcheck shell=bash
# For tests/*.test. A test is a function; `check` runs it in a subshell in which any failing command
# fails the test, and shows its output only then.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 2
BUILD=$(realpath "${BUILD:-build}")
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
# A test's own `make` starts afresh, whatever the `make test` above it was given.
unset MAKEFLAGS MAKELEVEL MFLAGS EXTRA OUT XML QUICK FULL WORKLOADS PROBES ALLOCATORS AGAINST BASE
unset INPUT WORKERS THRESHOLD PRINT_ALL TASKS STACK WORK THREADS MIGRATE LOAD
# shellcheck disable=SC2034
CHOSEN_BACKENDS=${BACKENDS:-$(sed -n 's/^backend=//p' "$BUILD/programs.manifest")}
unset BACKENDS
# A backend may build and yet be unable to run, for want of a CPU feature.
for chosen in $CHOSEN_BACKENDS; do
    obstacle=$("$BUILD/backends/$chosen/worker" describe 2>/dev/null | sed -n 's/^unavailable=//p')
    [ -n "$obstacle" ] || continue
    echo "skip - $chosen: $obstacle (on this machine)"
    CHOSEN_BACKENDS=$(xargs -n1 <<<"$CHOSEN_BACKENDS" | grep -vxF "$chosen")
done

SKIP_STATUS=77

# check DESCRIPTION COMMAND...
check() {
    local description=$1 output status
    shift
    output=$(
        exec 2>&1
        set -eE -o pipefail
        trap 'echo "line $LINENO: $BASH_COMMAND"' ERR
        "$@"
    )
    status=$?
    case $status in
    0) echo "ok - $description" ;;
    "$SKIP_STATUS") echo "skip - $description: ${output##*$'\n'}" ;;
    *)
        echo "not ok - $description"
        tail -n 30 <<<"$output" | sed 's/^/#   /'
        ;;
    esac
}

# For want of something that `make deps` installs. In CI that is a failure.
skip() {
    echo "$*"
    exit "$SKIP_STATUS"
}

# For want of what no package brings: an architecture, a CPU feature, a kernel facility or a limit.
skip_on_this_machine() {
    skip "$* (on this machine)"
}

needs() {
    for program; do command -v "$program" >/dev/null || skip "needs $program"; done
}

# exits STATUS COMMAND...: leaves what it printed in $output.
exits() {
    local wanted=$1 status=0
    shift
    output=$("$@" 2>&1) || status=$?
    printf '%s\n' "$output"
    [ "$status" -eq "$wanted" ] || { echo "exit status $status, not $wanted" && return 1; }
}

# `! command` is exempt from set -e; this is not.
fails() {
    if "$@"; then echo "should have failed: $*" && return 1; fi
}

says() {
    grep -qE -- "$1" <<<"$output" || { echo "did not say: $1" && return 1; }
}

# manifest_field FIRST_LINE KEY [BUILD_FOLDER]
manifest_field() {
    sed -n "\\,^$1\$,,/^\$/s/^$2=//p" "${3:-$BUILD}/programs.manifest"
}

# backend_info BACKEND KEY [BUILD_FOLDER]
backend_info() {
    manifest_field "backend=$1" "${@:2}"
}

# program_info PATH KEY [BUILD_FOLDER], with a path such as backends/duff/worker.
program_info() {
    manifest_field "program=$1" "${@:2}"
}
