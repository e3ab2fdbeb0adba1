# shellcheck shell=bash
# For tests that run make in a copy of the source. Sourced after lib.sh.
unset DESTDIR PREFIX TESTS
ROOT=$PWD
# The build folder of the `make test` above is not the copy's.
export -n BUILD

# shellcheck disable=SC2034
case $(uname -m) in
aarch64) NATIVE=asm_arm64 ;;
*) NATIVE=asm_x64 ;;
esac

# copy_source FOLDER
copy_source() {
    mkdir -p "$1"
    tar -C "$ROOT" -c --exclude=./.git --exclude=./build --exclude=./results/runs \
        --exclude=./results/latest --exclude='./corobench-*.tar.gz' --exclude=__pycache__ \
        --exclude=.mypy_cache --exclude="./$(realpath --relative-to="$ROOT" "$BUILD")" . |
        tar -C "$1" -x
}

# snapshot FOLDER: a line for each file, which changes whenever the file is written.
snapshot() {
    find "$1" ! -type d -printf '%P %s %T@\n' | sort
}

# timed BACKEND RUN_FOLDER: the run holds a time for that backend.
timed() {
    grep -E "(^|,)$1," "$2/results.csv" | grep ',ok,'
}

# rebuilds COMMAND...: leaves in $output the files under build/ that it wrote.
rebuilds() {
    local before
    before=$(snapshot build)
    "$@"
    # shellcheck disable=SC2034
    output=$(comm -13 <(echo "$before") <(snapshot build) | cut -d' ' -f1)
}

# leaves_alone FOLDER COMMAND...: fails if the command writes, makes or removes anything there.
leaves_alone() {
    local before
    before=$(snapshot "$1" && find "$1" -type d | sort)
    "${@:2}"
    diff <(echo "$before") <(snapshot "$1" && find "$1" -type d | sort)
}
