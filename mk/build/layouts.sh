#!/bin/sh
# layouts.sh PROGRAM COUNT SCRIPT OBJECTS COMMAND...: links the program with that command, and then
# COUNT more times, as PROGRAM.layouts/1, 2 and so on, with other gaps between its functions.
# SCRIPT is a name for the linker scripts. The driver runs another of these copies in each round.
. mk/lib.sh
program=$1 count=$2 script=$3 objects=$4 folder=$1.layouts
shift 4

# A function's place in a cache line matters most, so the copies share those places out evenly.
# The linker rounds each up to what the compiler asked for, so every place is one that a user's
# program can have. Gaps of whole lines move it in the caches and the branch predictors.
write_scripts() {
    # shellcheck disable=SC2086 # a list, in which no name has a space
    readelf -SW $objects | awk -v count="$count" -v script="$script" '
        function below(n) { return int(rand() * n) }
        match($0, / \.text(\.[A-Za-z0-9_.]+)? +PROGBITS/) {
            split(substr($0, RSTART), words, " ")
            if (!seen[words[1]]++) sections[++total] = words[1]
        }
        END {
            srand(1)
            for (copy = 1; copy <= count; copy++) {
                share[copy] = copy - 1
                print "SECTIONS { .text.varied : {\n. +=", below(4096), ";" >(script copy)
            }
            for (i = 1; i <= total; i++)
                for (copy = count; copy >= 1; copy--) {
                    pick = 1 + below(copy)
                    own = share[pick]; share[pick] = share[copy]; share[copy] = own
                    gap = 64 * below(4) + int((own + rand()) * 63 / count) + 1
                    print ". = ALIGN(64) +", gap "; *(" sections[i] ")" >(script copy)
                }
            for (copy = 1; copy <= count; copy++) print "} } INSERT BEFORE .fini;" >(script copy)
        }'
}

# A copy that outlived its program would be timed in its place.
old=0
while [ -e "$folder/$((old + 1))" ]; do old=$((old + 1)); done
copies=$(seq "$((old > count ? old : count))" | while read -r copy; do echo "$folder/$copy"; done)
# shellcheck disable=SC2086
mk/folder.sh claim $copies && rm -f $copies
env "$@" -o "$program"
[ "$count" -gt 0 ] || exit 0
write_scripts
# gold and mold take no such script. The driver then finds no copies, and says so.
for copy in $(seq "$count"); do
    env "$@" -s -Wl,-T,"$script$copy" -o "$folder/$copy" 2>"$script$copy.log" || break
done
