#!/bin/sh
# overhead.sh [SETTING...]: each wrapped library's time, against a loop that calls it directly.
# Run it from the top of the tree. The settings go to `make bench`: CC=clang, WORKLOADS=ring/50000.
set -eu
extra=${BUILD:-build}-libraries
mkdir -p "$extra"
cp -pR examples/libraries/impls examples/libraries/workloads examples/state-threads/impls "$extra"
run=$(mktemp -d)
trap 'rm -r "$run"' EXIT
make bench EXTRA="$extra" BUILD="$extra/build" OUT="$run" PROBES=registers AGAINST=boost \
    BACKENDS=boost,fcontext,boost_coro2,boost_fiber,st,pth,pcl,vendored \
    WORKLOADS=pingpong/bare,tree/plain,ring/100,ring/10000,ring/shuffled-10000 "$@" >&2
awk -F, -f examples/libraries/overhead.awk "$run/results.csv"
