# shellcheck shell=sh
# Configures one backend: whether this machine can build it, and with which flags.
# shellcheck disable=SC2034,SC2154 # `describe` sets variables, and `assignments` reads them by name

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
    elif [ -n "${COROBENCH_FIRST_TABLE_ONLY-}" ] && [ -z "${BACKENDS-}" ] &&
        [ "$name" != "${AGAINST-}" ] && { [ "$quick" = no ] || is_foreign; }; then
        unavailable="QUICK=1 builds it only if BACKENDS names it" packages=
    elif [ -n "$emulator" ] && ! command -v "${emulator%% *}" >/dev/null; then
        unavailable="needs an $arch machine, or to be tested here: $packages"
    elif ! find_toolchain || ! has_its_library; then
        needed=$(echo "${packages:-$header $libs}" | sed 's/|/ or /g; s/^ *//')
        unavailable=${missing:-$cc $CFLAGS cannot build it here; it needs $needed}
    fi
}

# header_denies CONDITION: whether it is false for the preprocessor, after coro.h.
header_denies() {
    ask "printf '#if $1\\n#error\\n#endif\\n' |
        $cc $CFLAGS $abi $cflags $includes -w -include coro.h -E -xc - -o /dev/null"
}
SWITCHES='CORO_HAS(CORO_STACK | CORO_SAME_THREAD)'

# A switch in a source file is inlined into the worker as that is linked: see build/wrapped.mk. One
# between threads takes microseconds, and gains nothing.
find_inlining() {
    lto='' wrapper_is_a_call=''
    if [ -z "$emulator" ] && ! header_denies "$SWITCHES && !defined CORO_BACKEND_INLINE"; then
        find_lto || wrapper_is_a_call=yes
    fi
    assignments lto wrapper_is_a_call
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
    exports=$(printf " -Wl,--export-dynamic-symbol=coro_shared_%s_$library" thread process backend)
    [ -n "$lists_inputs" ] || exports=' -rdynamic' # a linker so old lacks that option too
    static_libs=$static_libs$exports
    assignments public_cflags public_libs static_libs
}

backend_findings() {
    # The template says that it switches no stack, and may then be edited into a backend that does.
    if [ "$switches_stacks" = no ] && header_denies "$SWITCHES"; then
        switches_stacks=
    else
        switches_stacks=yes
    fi
    find_protection
    toolchain_findings
    find_inlining
    find_allocators
    find_users_flags
    assignments folders includes library abi cflags source_cflags libs emulator foreign \
        switches_stacks stack_probes no_shadow_stack
}

# configure_backend NAME FOLDER VARIANT
configure_backend() {
    name=$1 folder=$2 variant=$3 work=${WORK?}/backends/$1 own=$scratch/backend-$1
    if ! commands=$(describe "$@"); then
        update "$work/backend.record" "backend=$name"
        update "$work/backend.errors" "$commands"
        rm -f "$work/config.mk"
        printf '%s\n' "$commands" "$name does not build" >&2
        return
    fi
    eval "$commands"
    cc=$CC foreign='' folders=$folder
    if is_foreign; then
        cc=$cross_cc foreign=yes native='' packages=$cross_packages
    else
        emulator=
    fi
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
        rm -f "$work/config.mk" "$work/backend.errors"
        [ "$require" != present ] ||
            die "$(cat "$answer" && echo "$name was not built: $unavailable")"
    else
        findings=$(backend_findings)
        write_config "$work" "$findings"
    fi
}
