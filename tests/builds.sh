# shellcheck shell=bash
# For tests that build the library their own way, in a folder under $SCRATCH. Source lib.sh first.
unset CC CFLAGS LDFLAGS LDLIBS
# shellcheck disable=SC2034
declare -a cc=() cflags=() libs=()

# build_goals FOLDER GOALS BACKENDS [VARIABLE=VALUE...]. `expect_built` says how each backend fared.
build_goals() {
    mkdir -p "$1"
    make -s goals BUILD="$1" GOALS="$2" BACKENDS="$3" "${@:4}" >"$1/log" 2>&1
}

# backend_setting FOLDER BACKEND NAME: what the build found; see mk/configure/configure.sh.
backend_setting() {
    (. mk/lib.sh && setting "$1/work/backends/$2/config.mk" "$3")
}

# expect_built FOLDER BACKEND
expect_built() {
    local work=$1/work/backends/$2 unavailable
    [ -d "$work" ] || { cat "$1/log" && return 1; }
    [ ! -e "$work/backend.errors" ] || { cat "$work/backend.errors" && return 1; }
    unavailable=$(backend_info "$2" unavailable "$1")
    [ -n "$unavailable" ] || return 0
    # Debian's libraries are for glibc, so no package helps musl.
    [[ -n $(backend_info "$2" packages "$1") && $unavailable != *musl* ]] ||
        skip_on_this_machine "$unavailable"
    skip "$unavailable"
}

# use_backend FOLDER BACKEND: sets the arrays cc, cflags and libs, which build a program with that
# backend's library as pkg-config's flags would.
use_backend() {
    local name
    for name in cc includes public_cflags public_libs static_libs; do
        local "its_$name=$(backend_setting "$1" "$2" $name)"
    done
    eval "cc=(${its_cc?}) cflags=(${its_includes?} ${its_public_cflags?})"
    eval "libs=(\"\$1/backends/\$2/library/libcoro.a\" ${its_public_libs?} ${its_static_libs?})"
}

# run_built FOLDER BACKEND PROGRAM [ARGUMENT...]: through the backend's emulator, if it has one.
run_built() {
    local emulator
    read -ra emulator <<<"$(backend_info "$2" emulator "$1")"
    "${emulator[@]}" "$1/backends/$2/$3" "${@:4}"
}

# has_rule FOLDER BACKEND PROGRAM RULE: false if the rule needs a capability that is absent.
has_rule() {
    [[ $(run_built "$@" 2>/dev/null) != n/a* ]]
}

# all_rules_kept COMMAND...: shows only the rules that were broken.
all_rules_kept() {
    local status=0
    "$@" >"$SCRATCH/rules" || status=$?
    grep -vE '^(ok|n/a) ' "$SCRATCH/rules" || true
    grep -q '^ok ' "$SCRATCH/rules"
    return "$status"
}

# report_suite FOLDER BACKEND LABEL PROGRAM [RULE...]: a result for each rule.
report_suite() {
    local folder=$1 backend=$2 label=$3 status=0
    shift 3
    if ! (expect_built "$folder" "$backend") >/dev/null; then
        check "$label: builds" expect_built "$folder" "$backend"
        return
    fi
    run_built "$folder" "$backend" "$@" >"$SCRATCH/rules" 2>&1 || status=$?
    sed -E "s,^(ok|not ok|n/a) - ,&$label: ," "$SCRATCH/rules"
    if [ "$status" -ne 0 ] && ! grep -q '^not ok ' "$SCRATCH/rules"; then
        echo "not ok - $label: the suite exited with status $status"
    fi
}
