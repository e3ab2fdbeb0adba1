# shellcheck shell=sh
# What a toolchain can do, found by trying. The toolchain is $cc and $abi with the user's flags.
# The answers are kept in $scratch for one run of make. Backends ask side by side, so each has a
# prefix $own for its temporary files.
# shellcheck disable=SC2034,SC2154 # configure.sh sets the inputs and uses the findings

# ask COMMAND: runs a shell command, or recalls how it went. Its output is in the file $answer.
ask() {
    answer=$scratch/$(printf %s "$1" | cksum | tr ' ' -)
    if [ ! -e "$answer" ]; then
        eval "$1" >"$own.answer" 2>&1 </dev/null || : >"$answer.failed"
        mv -f "$own.answer" "$answer"
    fi
    [ ! -e "$answer.failed" ]
}

# checksum_of_listed DEPENDENCY_FILE
checksum_of_listed() {
    sed -n 's/\\ / /g; /^[^ ].*:$/s/:$//p' "$1" | sort -u | tr '\n' '\0' |
        xargs -0 cat -- 2>/dev/null | cksum
}

# One line for the headers that the compiler just read, and one for the linker's libraries. What was
# built from them is built again when these change. Dates would not do, since a package manager
# installs files with old ones.
checksums_of_inputs() {
    checksum_of_listed "$own.headers"
    if [ -n "$lists_inputs" ]; then checksum_of_listed "$own.inputs"; else date +%s%N; fi
}

# links LANGUAGE FLAGS [HEADERS FUNCTION LIBRARIES]: whether a program that uses them can be built.
links() {
    case $1 in c) standard=gnu11 ;; *) standard=gnu++17 ;; esac
    included=
    for one in ${3-}; do included="$included -include $one"; done
    ask "$cc -std=$standard -D_GNU_SOURCE -pthread $CFLAGS $abi $2 $included \
        -DWANTED='\"${4:-puts}\"' -x$1 mk/configure/feature.c -xnone -o \"\$own.program\" \
        -MD -MP -MF \"\$own.headers\" $LDFLAGS $lists_inputs ${5-} $LDLIBS &&
        checksums_of_inputs" || return
    sums=$(tail -n 2 "$answer" | tr '\n' /)
    compile_inputs="$compile_inputs ${sums%%/*}" link_inputs="$link_inputs ${sums#*/}"
}

# predefined MACRO: prints its value, if the compiler defines it.
predefined() {
    ask "$cc $CFLAGS $abi $cflags -dM -E -xc /dev/null" && sed -n "s/^#define $1 //p" "$answer"
}

# Fails if the toolchain can build no program. Linkers before binutils 2.35 cannot list their
# inputs, so with them every program is linked again each time.
find_toolchain() {
    compile_inputs='' link_inputs='' has_cxx=''
    lists_inputs="-Wl,--dependency-file=\"\$own.inputs\""
    links c -w || { lists_inputs='' && links c -w; } || return
    if links c++ '-w -DTHROWS' '' '' -lstdc++; then has_cxx=yes; fi
    ask "$cc --version" || true
    compiler=$(head -n 1 "$answer")
}

# libstdc++'s <coroutine> is an error where the compiler has no coroutines.
find_cxx20() {
    has_cxx20=''
    if [ -n "$has_cxx" ] && links c++ '-w -std=gnu++20' coroutine '' -lstdc++; then
        has_cxx20=yes
    fi
}

# Sets `lto` to the flags of link-time optimisation, if it can make an ordinary object here and the
# user has not turned it off.
find_lto() {
    case " $CFLAGS $LDFLAGS $source_cflags " in *' -fno-lto '*) return 1 ;; esac
    [ -n "$(predefined __OPTIMIZE__)" ] || return
    wanted=-flto to_an_object=
    # In one piece, gcc renames no static that a library's assembly may refer to. And it inlines no
    # function that it thinks a later link could replace.
    [ -n "$(predefined __clang__)" ] ||
        wanted='-flto -flto-partition=one -fno-semantic-interposition' \
            to_an_object=-flinker-output=nolto-rel
    ask "$cc $CFLAGS $abi $wanted $(only '-fuse-ld=*' "$LDFLAGS") -w -r -nostdlib $to_an_object \
        mk/configure/feature.c -o \"\$own.o\"" && lto=$wanted
}

# optional USERS MACRO HEADER FUNCTION LIBRARIES: from the .mk file of a workload or a probe.
optional() {
    if links c -w "$3" "$4" "$5" ||
        { [ -n "$has_cxx" ] && links c++ -w "$3" "$4" "$5 -lstdc++"; }; then
        eval "$1_flags=\"\$$1_flags -D\$2\" $1_libs=\"\$$1_libs \$5\""
    fi
}

# The arm64 branch protection that the flags ask for, less the guarded control stack.
branch_protection_without_gcs() {
    signing=$(predefined __ARM_FEATURE_PAC_DEFAULT) kept=
    [ -z "$(predefined __ARM_FEATURE_BTI_DEFAULT)" ] || kept=+bti
    [ -z "$signing" ] || kept=$kept+pac-ret
    [ $((${signing:-0} & 2)) = 0 ] || kept=$kept+b-key
    [ $((${signing:-0} & 4)) = 0 ] || kept=$kept+leaf
    [ $((${signing:-0} & 8)) = 0 ] || kept=$kept+pc
    kept=${kept#+}
    echo "-mbranch-protection=${kept:-none}"
}

# A large frame must touch the guard on its way down. A hardware shadow stack would stop any switch
# that the kernel does not know of, so an object that may switch must not claim to support one.
find_protection() {
    stack_probes=-fstack-clash-protection no_shadow_stack='' users_no_shadow_stack=''
    if [ -n "$(predefined __aarch64__)" ]; then
        # Not by linking, since clang then keeps quiet about a flag that it ignores.
        ask "$cc $CFLAGS $abi -Werror $stack_probes -fsyntax-only -xc /dev/null" || stack_probes=
        [ -z "$switches_stacks" ] || no_shadow_stack=$(branch_protection_without_gcs)
    elif [ -n "$switches_stacks" ]; then
        no_shadow_stack=-fcf-protection=none users_no_shadow_stack=-fcf-protection=none
    fi
}

# Prints what make needs of each archive in ALLOCATORS.
find_allocators() (
    # Only an archive of this compiler's own intermediate code can be inlined.
    if [ -n "$(predefined __clang__)" ]; then mark=$(printf 'BC\300\336'); else mark=.gnu.lto_; fi
    set -f && IFS=, number=0
    echo 'archives :='
    for archive in ${ALLOCATORS-}; do
        number=$((number + 1))
        case $archive in
        *[[:cntrl:]]*.a) die "ALLOCATORS names an archive with a control character in its name" ;;
        *.a) ;;
        *) continue ;;
        esac
        echo "archives += $number"
        printf 'archive.%s := %s\n' "$number" "$archive" "$number.sum" "$(cksum -- "$archive" 2>&1)"
        ! LC_ALL=C grep -qsF -e "$mark" -- "$archive" || echo "archive.$number.inlines := yes"
    done
)
