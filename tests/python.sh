# shellcheck shell=bash
# For tests that need Python. Sourced after lib.sh.
if ! PYTHON=$(command -v python3); then
    echo "skip - $(basename "$0" .test): needs python3"
    exit
fi

# run_python_tests FOLDER. The first python3 on PATH may not be the one that has matplotlib.
run_python_tests() {
    local candidate
    while read -r candidate; do
        if "$candidate" -B -c 'import matplotlib' 2>/dev/null; then
            PYTHON=$candidate
            break
        fi
    done < <(type -aP python3)
    BUILD=$BUILD TMPDIR=$SCRATCH PYTHONPATH=$PWD/scripts "$PYTHON" -B tests/scripts/run.py "$1"
}
