# shellcheck shell=bash
# For tests that run the driver. Sourced after lib.sh and source.sh.
OWN=$SCRATCH/build
RUN=$SCRATCH/run
tables=

if ! PYTHON=$(command -v python3); then
    echo "skip - $(basename "$0" .test): needs python3"
    exit
fi

# Drawing takes seconds, so only the tests that set PATH=$DRAWING_PATH have it.
# shellcheck disable=SC2034
DRAWING_PATH=$PATH
mkdir "$SCRATCH/bin"
printf '#!/bin/sh\necho "not drawn in this test" >&2\nexit 1\n' >"$SCRATCH/bin/python3"
chmod +x "$SCRATCH/bin/python3"
PATH=$SCRATCH/bin:$PATH

own_make() {
    make -C "$ROOT" BUILD="$OWN" EXTRA="$ROOT/tests/driver" "$@"
}

has_expat() {
    [[ $("$BUILD/baselines" describe) != *'needs expat'* ]]
}

# copy_build FOLDER BACKEND...: with its objects, so that make has little left to do there.
copy_build() {
    local folder=$1 backend
    mkdir -p "$folder"/{,work/}backends
    cp -a "$BUILD"/{corobench,baselines,info,scripts} "$folder"
    cp -a "$BUILD"/work/{harness,made-by-corobench} "$folder/work"
    for backend in "${@:2}"; do
        cp -a "$BUILD/work/backends/$backend" "$folder/work/backends"
        [ ! -d "$BUILD/backends/$backend" ] || cp -a "$BUILD/backends/$backend" "$folder/backends"
    done
    (cd "$ROOT" && BUILD=$folder mk/build/finish.sh nothing)
}

# plant BUILD_FOLDER PROGRAM FAULT [WORD]: in the backend `faulty`, until the test ends.
plant() {
    echo "${*:3}" >"$1/backends/faulty/$2.fault"
    trap 'rm -f "$SCRATCH"/*/backends/faulty/*.{fault,hanging}' EXIT
}

# bench STATUS BUILD_FOLDER FLAG...: into $RUN. Leaves the tables in $tables, unfolded in $output.
bench() {
    rm -rf "$RUN"
    exits "$1" "$2/corobench" bench --out="$RUN" "${@:3}"
    tables=$output
    output=$(tr -s ' \n' ' ' <<<"$tables")
}

# results CHECK ARGUMENT...: one of the checks in tests/driver/results.py, on $RUN.
results() {
    "$PYTHON" -B "$ROOT/tests/driver/results.py" "$RUN" "$@"
}
