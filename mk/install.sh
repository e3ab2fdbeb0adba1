#!/bin/sh
# install.sh DESTDIR PREFIX STEP ARGUMENTS...: the steps of `make install` and `make uninstall`.
# Each file and folder is recorded in the manifest as it is made, and only those are ever removed.
set -eu
umask 022
prefix=$2 root=$1${2%/} step=$3
shift 3
home=lib/corobench
manifest=$root/$home/manifest

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

record() {
    printf '%s\n' "$@" >>"$manifest"
}

# Makes the folders that lead to a path, and prints those that were not there.
make_parents() (
    parent=$(dirname "$1")
    [ ! -d "$root/$parent" ] || return 0
    make_parents "$parent" && mkdir "$root/$parent" && printf '%s/\n' "$parent"
)

make_room() {
    make_parents "$1" >>"$manifest"
    record "$1"
    rm -f "$root/$1"
}

# put SOURCE PATH
put() {
    make_room "$2"
    if [ -x "$1" ]; then mode=755; else mode=644; fi
    install -m $mode "$1" "$root/$2"
}

# put_present FOLDER SOURCE...: those of the sources that exist.
put_present() {
    into=$1
    shift
    for source; do [ ! -f "$source" ] || put "$source" "$into/${source##*/}"; done
}

# write PATH <TEXT
write() {
    make_room "$1"
    cat >"$root/$1"
}

remove_recorded() {
    recorded=$(tac "$manifest")
    rm "$manifest"
    printf '%s\n' "$recorded" | while IFS= read -r path; do
        case $path in
        '') ;;
        */) [ ! -d "$root/$path" ] || rmdir --ignore-fail-on-non-empty "$root/$path" ;;
        *) rm -f "$root/$path" ;;
        esac
    done
}

# The driver finds the rest beside its real path, laid out as in the build folder.
install_harness() {
    build=$1
    shift
    [ ! -e "$manifest" ] || remove_recorded
    mkdir -p "$root/"
    made=$(make_parents "$home/manifest")
    record "$made"
    put_present $home "$build/corobench" "$build/baselines" "$build/info"
    put_present $home/scripts scripts/*.py
    for backend; do
        from=$build/backends/$backend
        put_present "$home/backends/$backend" "$from/info" "$from/broken" "$from/worker" \
            "$from/conformance" "$from"/prober*
    done
    make_room bin/corobench
    ln -s ../$home/corobench "$root/bin/corobench"
    put_present share/doc/corobench README.md CHANGELOG.md LICENSE
    put_present share/doc/corobench/docs docs/*
    printf 'installed %s\n' "$root/bin/corobench"
}

# Our headers find each other by lying side by side. Only public/ is on a program's include path, so
# they neither hide the program's headers nor are hidden by them.
install_headers() {
    include=include/corobench/$1
    shift
    for header in coro/*.h coro/*/*.h; do put "$header" "$include/${header#coro/}"; done
    for folder; do
        find -L "$folder" -type f \( -name '*.h' -o -name '*.hpp' \) -printf '%P\n' |
            while IFS= read -r header; do
                [ ! -e "coro/backend/$header" ] ||
                    die "$folder/$header has the name of coro/backend/$header"
                grep -qxF "$include/backend/$header" "$manifest" ||
                    put "$folder/$header" "$include/backend/$header"
            done
    done
    echo '#include "../coro.h"' | write "$include/public/coro.h"
}

install_library() {
    name=$1 archive=$2 about=$3 cflags=$4 libs=$5
    shift 5
    install_headers "$name" "$@"
    put "$archive" "lib/libcorobench-$name.a"
    write "lib/pkgconfig/corobench-$name.pc" <<END
prefix=$(printf '%s\n' "${prefix%/}" | sed 's/[[:space:]\\"#'\'']/\\&/g')

Name: corobench-$name
Description: Coroutines: $about
Version: $(cat VERSION)
Cflags: -I\${prefix}/include/corobench/$name/public $cflags
Libs: -L\${prefix}/lib -lcorobench-$name $libs
END
    echo "installed the library corobench-$name"
}

case $prefix in
/*) ;;
*) die "PREFIX must be an absolute path, and '$prefix' is not" ;;
esac

case $step in
check) ;;
harness) install_harness "$@" ;;
library) install_library "$@" ;;
uninstall)
    [ -e "$manifest" ] || die "corobench is not installed in $root: there is no $home/manifest"
    remove_recorded
    printf 'removed corobench from %s\n' "$root"
    ;;
esac
