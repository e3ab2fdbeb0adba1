#!/bin/sh
# A worker or a prober that measures nothing. What it says is in files beside it:
#   PROGRAM.describe   the reply to `describe`
#   PROGRAM.script     lines of: SUBJECT STRATEGY TIMES FIELD...
# TIMES is the ns per unit of each round, separated by commas and repeated. The FIELDs end the reply,
# so they overrule the rest. The right answer is three times the count.
set -f
own=${0%.layouts/*}
verb=${1:-} subject=${2:-} strategy=- count=0 warm_up=0 seed=0 percent=100
for word; do
    case $word in
    strategy=*) strategy=${word#*=} ;;
    count=*) count=${word#*=} ;;
    warm-up=*) warm_up=${word#*=} ;;
    seed=*) seed=${word#*=} ;;
    slowdown=0.05) percent=105 ;;
    esac
done
echo "$*" >>"$own.requests"
[ "$verb" != describe ] || echo "${COROBENCH_CPU:-}" "$(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status)" >"$own.cpus"

sample() {
    round=0 counter=$own.round-${subject#*/}-${subject%/*}-$strategy
    if [ "$seed" != 0 ]; then # which calibration uses
        [ ! -e "$counter" ] || read -r round <"$counter"
        echo $((round + 1)) >"$counter"
    fi
    [ "$seed" = 0 ] || echo "${0##*/}" >>"$own.layouts-run"
    shift $((round % $#))
    printf '%s\n' "answer=$((3 * count))" "warm-up-answer=$((3 * warm_up))" \
        "ns=$(($1 * count * percent / 100))" cpu-ns=0 context-switches=0
}

case $verb in
'') exit ;; # as a conformance suite
describe) exec cat "$own.describe" ;;
expect) echo "answer=$((3 * count))" && strategy=expect ;;
inspect) strategy=inspect ;;
run) printf '%s\n' "started=$subject" 'malloc=(libc)' ;;
esac
# shellcheck disable=SC2086 # the times and the fields are lists
while read -r scripted_subject scripted_strategy times fields; do
    [ "$scripted_subject $scripted_strategy" = "$subject $strategy" ] || continue
    [ "$verb" != sample ] || { IFS=, && sample $times && IFS=' '; }
    printf '%s\n' $fields
done <"$own.script"
