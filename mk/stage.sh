#!/bin/sh
# stage.sh FOLDER PREFIX: lays out in that empty folder all that `make install` puts under PREFIX.
. mk/lib.sh
umask 022
stage=$1 prefix=${2%/} version=$(cat VERSION)

# make_room PATH
make_room() {
    [ ! -e "$stage/$1" ] || die "two files would be installed as $1; rename a backend"
    mkdir -p "$stage/${1%/*}"
}

# put SOURCE PATH
put() {
    make_room "$2"
    if [ -x "$1" ]; then mode=755; else mode=644; fi
    install -m $mode "$1" "$stage/$2"
}

# write PATH <TEXT
write() {
    make_room "$1"
    cat >"$stage/$1"
}

# The driver finds the rest beside its real path, laid out as in the build folder.
stage_harness() {
    home=lib/corobench
    mk/build/manifest.sh "$@" | write $home/programs.manifest
    # Of each record without an error, the files that it names.
    sed -En '/./{H;$!d;}; x; /\nerror=/!p' "$stage/$home/programs.manifest" |
        sed -En 's/^(program|loads)=//p' |
        while read -r file; do
            put "$BUILD/$file" "$home/$file"
            for copy in "$BUILD/$file".layouts/[0-9]*; do
                [ ! -e "$copy" ] || put "$copy" "$home/${copy#"$BUILD"/}"
            done
        done
    for file in scripts/*.py scripts/*/*.py; do [ ! -f "$file" ] || put "$file" "$home/$file"; done
    make_room bin/corobench
    ln -s ../$home/corobench "$stage/bin/corobench"
    for file in README.md CHANGELOG.md LICENSE docs/*; do
        [ ! -f "$file" ] || put "$file" "share/doc/corobench/$file"
    done
}

# Our headers find each other by relative paths. Only public/ is on a program's include path, so
# they neither hide the program's headers nor are hidden by them.
stage_headers() {
    include=include/corobench/$name
    for header in coro/*.h coro/*/*.h; do put "$header" "$include/${header#coro/}"; done
    for folder in $(setting "$config" folders); do
        find -L "$folder" -type f \( -name '*.h' -o -name '*.hpp' \) | while IFS= read -r source; do
            header=backend/${source#"$folder"/}
            [ ! -e "coro/$header" ] || die "$source has the name of coro/$header"
            [ -e "$stage/$include/$header" ] || put "$source" "$include/$header"
        done
    done
    printf '#ifndef CORO_LIBRARY\n#define CORO_LIBRARY %s\n#endif\n#include "../coro.h"\n' \
        "$(setting "$config" library)" | write "$include/public/coro.h"
}

# stage_pkg_config PACKAGE LINKER_FLAGS [COMPILER_FLAGS]
# The linker flags come before -l, since pkgconf does not escape a path in a second -Wl in a row.
stage_pkg_config() {
    write "lib/pkgconfig/$1.pc" <<EOF
prefix=$(printf '%s\n' "$prefix" | sed 's/[[:space:]\\"#'\'']/\\&/g')

Name: $1
Description: Coroutines: $(tr '\t' '\n' <"$work/backend.record" | sed -n 's/^about=//p')
Version: $version
Cflags: -I\${prefix}/include/corobench/$name/public ${3-} $(setting "$config" public_cflags)
Libs: -L\${prefix}/lib $2 -l$1 $(setting "$config" public_libs)
EOF
}

# stage_cmake TARGET STATIC|SHARED FILE OBJECT LINKER_FLAGS [COMPILER_FLAGS]
stage_cmake() {
    write "lib/cmake/corobench/libraries/$1.cmake" <<EOF
_corobench_add("$1" $2 "$3" "$4" "$name"
    [====[${6-} $(setting "$config" public_cflags)]====]
    [====[$5 $(setting "$config" public_libs)]====])
EOF
}

# What does not depend on the backend.
stage_tools() {
    put coro/tools/coro-gdb.py share/corobench/coro-gdb.py
    put mk/cmake/corobench-config.cmake lib/cmake/corobench/corobench-config.cmake
    sed "s/@VERSION@/$version/" mk/cmake/corobench-config-version.cmake.in |
        write lib/cmake/corobench/corobench-config-version.cmake
}

# A linker ignores what a shared object claims of shadow stacks. So for a backend that switches
# stacks, -l finds a script, which also brings an object without that claim into the user's link.
stage_shared_library() {
    file=libcorobench-$name-shared.so object=''
    put "$library.so" "lib/$file.$version"
    if [ -n "$(setting "$config" switches_stacks)" ]; then
        object=corobench-$name-no-shadow-stack.o
        put "$work/core/coro/arch/no_shadow_stack.S.o" "lib/$object"
        write "lib/$file" <<EOF
/* GNU ld script. By those words, ldconfig knows to pass it over. */
INPUT("$object" "$file.$version")
EOF
    else
        ln -s "$file.$version" "$stage/lib/$file"
    fi
    # shellcheck disable=SC2016 # pkg-config expands it
    case $prefix in
    /usr) run_path= ;;
    *,*) run_path='--for-linker=-rpath=${prefix}/lib' ;;
    *) run_path='-Wl,-rpath,${prefix}/lib' ;;
    esac
    stage_pkg_config "corobench-$name-shared" "$run_path" -DCORO_SHARED_LIBRARY
    stage_cmake "$name-shared" SHARED "$file.$version" "$object" '' -DCORO_SHARED_LIBRARY
}

set --
for name in $(xargs <"$WORK/chosen"); do
    work=$WORK/backends/$name config=$WORK/backends/$name/config.mk
    library=$BUILD/backends/$name/library/libcoro
    set -- "$@" "$work"
    if [ ! -e "$config" ] || [ -n "$(setting "$config" foreign)" ]; then continue; fi
    stage_headers
    put "$library.a" "lib/libcorobench-$name.a"
    stage_pkg_config "corobench-$name" "$(setting "$config" static_libs)"
    stage_cmake "$name" STATIC "libcorobench-$name.a" '' "$(setting "$config" static_libs)"
    if [ -e "$work/library/libcoro.so.errors" ]; then
        cat "$work/library/libcoro.so.errors" >&2
        echo "left out corobench-$name-shared, which does not link" >&2
    else
        stage_shared_library
    fi
done
stage_tools
stage_harness "$@"
