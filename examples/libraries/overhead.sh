#!/bin/sh
# overhead.sh [SETTING...]: each wrapped library's time, against a loop that calls it directly.
# Run it from the top of the tree. The settings go to `make bench`: CC=clang, WORKLOADS=ring/50000.
set -eu
extra=$(mktemp -d)
trap 'rm -r "$extra"' EXIT
cp -R examples/libraries/impls examples/libraries/workloads examples/state-threads/impls "$extra"
make bench EXTRA="$extra" BUILD="$extra/build" OUT="$extra/run" PROBES=registers AGAINST=boost \
    BACKENDS=boost,fcontext,boost_coro2,boost_fiber,st,pth,pcl,vendored \
    WORKLOADS=pingpong/bare,tree/plain,ring/100,ring/10000,ring/shuffled-10000 "$@" >&2
awk -F, -f examples/libraries/overhead.awk "$extra/run/results.csv"
