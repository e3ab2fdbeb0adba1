# shellcheck shell=bash
# For tests that build the library their own way, in a folder under $SCRATCH. Source lib.sh first.
unset CC CFLAGS LDFLAGS LDLIBS

# build_goals FOLDER GOALS BACKENDS [VARIABLE=VALUE...]. `expect_built` says how each backend fared.
build_goals() {
    local folder=$1 goals=$2 backend targets=()
    for backend in $3; do targets+=("backend-$backend"); done
    shift 3
    mkdir -p "$folder"
    make -s -j"$(nproc)" -f mk/build.mk BUILD="$folder" GOALS="$goals" "$@" "${targets[@]}" \
        >"$folder/log" 2>&1
}

# expect_built FOLDER BACKEND
expect_built() {
    local unavailable
    [ ! -e "$1/backends/$2/broken" ] || { cat "$1/backends/$2/broken" && return 1; }
    unavailable=$(backend_info "$2" unavailable "$1")
    [ -z "$unavailable" ] || skip "$unavailable"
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
