# shellcheck shell=bash
# For tests that run the driver. Sourced after lib.sh and source.sh.
OWN=$SCRATCH/build
RUN=$SCRATCH/run

. tests/python.sh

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

# each_record WORKER AWK_RULES: the rules see each record of its description, with its fields in f.
each_record() {
    "$1" describe | awk -v RS= -F '\n' '{
        split("", f)
        for (i = 1; i <= NF; i++) f[substr($i, 1, index($i, "=") - 1)] = substr($i, index($i, "=") + 1)
    }'"$2"
}

write_manifest() {
    (cd "$ROOT" && BUILD=$1 mk/build/finish.sh nothing)
}

# copy_build FOLDER BACKEND...: with its objects, so that make has little left to do there.
copy_build() {
    local folder=$1 backend
    mkdir -p "$folder"/{,work/}backends
    cp -a "$BUILD"/{corobench,baselines,scripts} "$folder"
    cp -a "$BUILD"/work/{harness,made-by-corobench} "$folder/work"
    for backend in "${@:2}"; do
        cp -a "$BUILD/work/backends/$backend" "$folder/work/backends"
        [ ! -d "$BUILD/backends/$backend" ] || cp -a "$BUILD/backends/$backend" "$folder/backends"
    done
    write_manifest "$folder"
}

# plant BUILD_FOLDER PROGRAM FAULT [WORD]: in the backend `faulty`, until the test ends.
plant() {
    echo "${*:3}" >"$1/backends/faulty/$2.fault"
    trap 'rm -f "$SCRATCH"/*/backends/faulty/*.{fault,hanging}' EXIT
}

# bench STATUS BUILD_FOLDER FLAG...: into $RUN. Leaves what it printed in $output.
bench() {
    rm -rf "$RUN"
    exits "$1" "$2/corobench" bench --out="$RUN" "${@:3}"
}

# results CHECK ARGUMENT...: one of the checks in tests/driver/results.py, on $RUN.
results() {
    "$PYTHON" -B "$ROOT/tests/driver/results.py" "$RUN" "$@"
}
