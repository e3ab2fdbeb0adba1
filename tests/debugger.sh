# shellcheck shell=bash
# For tests of coro-gdb.py on tests/debugger/deadlock.c. Source lib.sh first.
GDB_SCRIPT=$PWD/coro/tools/coro-gdb.py

# debug ARGUMENT...: runs gdb with the script loaded, and leaves what it printed in $output.
debug() {
    needs gdb
    output=$(timeout 120 gdb -nx -batch -iex 'set debuginfod enabled off' -x "$GDB_SCRIPT" \
        -ex 'set print thread-events off' -ex 'set print frame-arguments none' "$@" 2>&1) || true
    echo "$output"
    [[ $output != *'ptrace: Operation not permitted'* ]] || skip_on_this_machine "ptrace is forbidden"
    fails says 'Python Exception|Traceback'
}

# lists 'STATE BODY'...: those rows and no others, in any order.
lists() {
    diff <(printf '%s\n' "$@" | sort) <(sed -nE 's/^[-0-9]+ +0x[0-9a-f]+ +//p' <<<"$output" |
        sed -E 's/ +/ /g; s/(thread|resuming) [0-9]+/\1 N/' | sort)
}

lists_the_deadlock() {
    lists 'suspended '{shallow,shallow,holder} {new,done}' quick' 'resuming N outer' \
        'running in thread N waiter'
}

# traces FUNCTION...: one coroutine's backtrace holds these, innermost first.
traces() {
    local pattern
    pattern=$(printf '.* %s ' "$@")
    awk '/^Coroutine/ { print "" } /^#/ { printf "%s ", $0 }' <<<"$output" | grep -E "$pattern" ||
        { echo "no backtrace holds $*" && return 1; }
}

traces_the_deadlock() {
    traces wait_for_reply update_account holder
    traces '[_a-z]*pthread_mutex_(timed)?lock' waiter
    traces outer
    traces shallow
    fails says 'Backtrace stopped'
}
