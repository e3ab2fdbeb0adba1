#!/bin/sh
# configure.sh GOALS: the first step of every build. For the harness, and for each chosen backend
# unless the goals need none, it writes config.mk in work/: all that the rules need to know.
# shellcheck disable=SC2034,SC2154 # `describe` sets variables, and `assignments` reads them by name
. mk/lib.sh
. mk/configure/backends.sh
. mk/configure/features.sh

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
    write_config "$WORK/harness" "$(toolchain_findings)"
}

# A backend's headers are tried as its own sources would include them: in their language, with
# their flags.
has_its_library() {
    [ -n "$header$function$libs" ] || return 0
    flags="-w $includes $cflags $source_cflags"
    if [ -n "$is_cxx" ]; then
        links c++ "$flags" "$header" "$function" "$libs" && return
        [ -n "$has_cxx" ] && [ -n "$is_c" ] || return
    fi
    links c "$flags" "$header" "$function" "$libs"
}

# Sets `unavailable` to the reason, and leaves the compiler's complaint, if any, in $answer.
find_availability() {
    unavailable='' answer=/dev/null
    if is_foreign && [ -z "$cross_cc" ]; then
        unavailable="needs an $arch machine" packages=
    elif [ -n "$emulator" ] && ! command -v "${emulator%% *}" >/dev/null; then
        unavailable="needs an $arch machine, or to be tested here: $packages"
    elif ! find_toolchain || ! has_its_library; then
        needed=$(echo "${packages:-$header $libs}" | sed 's/|/ or /g; s/^ *//')
        unavailable=${missing:-$cc $CFLAGS cannot build it here; it needs $needed}
    fi
}

# The template says that it switches no stack, and may then be edited into a backend that does.
header_agrees_that_it_switches_none() {
    printf '#if CORO_HAS(CORO_STACK | CORO_SAME_THREAD)\n#error\n#endif\n' >"$own.c"
    ask "$cc $CFLAGS $abi $cflags $includes -w -include coro.h -E \"\$own.c\""
}

# only PATTERN FLAGS: those of the flags that match.
only() (
    set -f
    # shellcheck disable=SC2254
    for flag in $2; do case $flag in $1) printf ' %s' "$flag" ;; esac done
)

# The flags of a program that uses the library. A sanitizer changes the control block, so the
# program must be built with the library's. The library leaves a signal handler and a thread-exit
# destructor behind, so it must never be unloaded.
find_users_flags() {
    both="$abi -pthread$(only '-fsanitize*' "$CFLAGS")"
    public_cflags="$both -DCORO_LIBRARY=$library $stack_probes $cflags $users_no_shadow_stack"
    public_libs="$(only '-L*' "$LDFLAGS") $libs $both -Wl,-z,nodelete"
    # Copies of the library in a program and in its plugins find their common state by these names.
    static_libs=${switches_stacks:+-Wl,-u,coro_no_shadow_stack}
    for state in thread process backend; do
        static_libs="$static_libs ${lists_inputs:+-Wl,--export-dynamic-symbol=coro_shared_${state}_$library}"
    done
    [ -n "$lists_inputs" ] || static_libs="$static_libs -rdynamic"
    assignments public_cflags public_libs static_libs
}

backend_findings() {
    [ "$switches_stacks" = no ] && header_agrees_that_it_switches_none && switches_stacks=
    find_protection
    toolchain_findings
    find_allocators
    find_users_flags
    assignments folders includes library abi cflags source_cflags libs emulator foreign \
        switches_stacks stack_probes no_shadow_stack
}

# configure_backend NAME FOLDER VARIANT
configure_backend() {
    name=$1 folder=$2 variant=$3 work=$WORK/backends/$1 own=$scratch/backend-$1
    if ! commands=$(describe "$@"); then
        update "$work/backend.record" "backend=$name"
        update "$work/backend.errors" "$commands"
        rm -f "$work/config.mk"
        printf '%s\n' "$commands" "$name does not build" >&2
        return
    fi
    eval "$commands"
    cc=$CC foreign='' folders=$folder
    if is_foreign; then cc=$cross_cc foreign=yes native='' packages=$cross_packages; else emulator=; fi
    for used in $uses; do folders="$folders $(folder_of "$used")"; done
    includes="-Icoro -Icoro/backend$(for one in $folders; do printf ' -I%s' "$one"; done)"
    library=$(echo "${name}_$(cat VERSION)" | sed 's/[^A-Za-z0-9]/_/g; s/^[0-9]/_&/')
    is_c='' is_cxx=''
    for file in "$folder"/*; do case $file in *.c) is_c=yes ;; *.cc | *.cpp) is_cxx=yes ;; esac done
    [ -z "$is_cxx" ] || libs="$libs -lstdc++"

    find_availability
    update "$work/backend.record" "$(printf '%s\t' "backend=$name" "about=$about" \
        "variant=$variant" "role=$role" "style=$style" "native=$native" "emulator=$emulator" \
        "abi=${abi%% *}" "tools=$tools" "unavailable=$unavailable" \
        "packages=${unavailable:+$packages}")"
    if [ -n "$unavailable" ]; then
        update "$work/unavailable" "$(cat "$answer" && echo "$name was not built: $unavailable")"
        rm -f "$work/config.mk" "$work/backend.errors"
    else
        rm -f "$work/unavailable"
        findings=$(backend_findings)
        write_config "$work" "$findings"
    fi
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
case $1 in driver | baselines) ;; *)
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
