#!/bin/sh
# configure.sh GOALS REQUIRE: the first step of every build. For the harness, and for each chosen
# backend unless the goals need none, it writes config.mk in work/: all that the rules need to know.
# shellcheck disable=SC2034,SC2154 # `describe` sets variables, and `assignments` reads them by name
. mk/lib.sh
. mk/configure/backends.sh
. mk/configure/features.sh
. mk/configure/one-backend.sh
goals=$1 require=$2

# Prints "NAME := VALUE" for each of these variables.
assignments() {
    for variable; do eval "printf '%s := %s\n' $variable \"\$$variable\""; done
}

# write_config FOLDER TEXT
write_config() {
    # shellcheck disable=SC2016
    update "$1/config.mk" "$(printf '%s\n' "$2" | sed 's/\$/$$/g; s/#/$(hash)/g')"
}

toolchain_findings() {
    workloads_libs='' probes_libs=''
    eval "$optionals"
    user_cflags=$CFLAGS user_ldflags=$LDFLAGS user_ldlibs=$LDLIBS ar=$AR
    assignments cc ar compiler commit has_cxx compile_inputs link_inputs user_cflags user_ldflags \
        user_ldlibs workloads_flags workloads_libs probes_flags probes_libs
}

configure_harness() {
    commands=$(describe '' '' '') || die "$commands"
    eval "$commands"
    cc=$CC own=$scratch/harness
    find_toolchain || die "$CC $CFLAGS cannot build a program here:
$(cat "$answer")"
    find_cxx20
    write_config "$WORK/harness" "$(toolchain_findings && assignments has_cxx20)"
    case " $goals " in *" checker "*) configure_checker ;; esac
}

# In a file of its own, so that goals which do not ask for it neither try nor change anything.
configure_checker() {
    compile_inputs='' link_inputs='' checker_libs='-ldw -lelf -lZydis -liberty'
    links c -w 'elfutils/libdw.h Zydis/Zydis.h libiberty/demangle.h' ZydisDecoderDecodeOperands \
        "$checker_libs" || checker_libs=
    update "$WORK/harness/checker.mk" "$(assignments checker_libs)
checker_headers := $(echo "$compile_inputs" | tr -cd 0-9)
checker.checksum := $link_inputs"
}

choose_backends() {
    names=$(echo "$backends" | cut -d' ' -f1 | xargs)
    twice=$(echo "$backends" | cut -d' ' -f1 | sort | uniq -d | head -n 1)
    [ -z "$twice" ] || die "two backends are named $twice: $(folder_of "$twice" | xargs)"
    chosen=$(printf '%s\n' "${BACKENDS:-$names}" | tr ', ' '\n' | sort -u)
    for name in $(set -f && echo "$chosen"); do
        [ -n "$(folder_of "$name")" ] || die "no backend is named $name; there are: $names"
    done
    [ -z "$(folder_of "${AGAINST-}")" ] || chosen="$chosen $AGAINST"
    chosen=$(echo "$chosen" | xargs -n 1 | sort -u | xargs)
    [ -n "$chosen" ] || die "BACKENDS names no backend; there are: $names"
}

forget_backends_that_are_gone() {
    for work in "$WORK"/backends/*; do
        if [ ! -e "$work" ] || [ -n "$(folder_of "${work##*/}")" ]; then continue; fi
        mk/folder.sh forget "backends/${work##*/}/"
        rm -r "$work"
    done
}

[ -z "$EXTRA" ] || [ -d "$EXTRA" ] || die "EXTRA=$EXTRA is not a folder"
backends='' chosen=''
case $goals in driver | baselines | 'driver checker') ;; *)
    backends=$(list_backends)
    choose_backends
    ;;
esac

scratch=$(mktemp -d)
trap 'wait && rm -r "$scratch"' EXIT
trap 'exit 130' HUP INT TERM
commit=unknown
if [ -e .git ] && described=$(git describe --always 2>/dev/null); then
    commit=$described$(git --no-optional-locks status --porcelain -uno | sed 's/.*/-dirty/; q')
fi

mk/folder.sh open
(configure_harness)
[ -n "$chosen" ] || exit 0
forget_backends_that_are_gone
jobs=
while read -r name folder variant; do
    case " $chosen " in *" $name "*)
        configure_backend "$name" "$folder" "$variant" &
        jobs="$jobs $!"
        ;;
    esac
done <<EOF
$backends
EOF
for job in $jobs; do wait "$job"; done
update "$WORK/chosen" "$chosen"
