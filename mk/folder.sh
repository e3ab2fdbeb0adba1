#!/bin/sh
# What in the build folder is ours: work/, and each file that the ledger there lists. Nothing else
# is ever overwritten or removed.
#   folder.sh open          makes the build folder, unless a file of the user's is in the way
#   folder.sh claim FILE... comes before any file is written outside work/
#   folder.sh forget PATH   removes our files whose paths from the build folder start with PATH
#   folder.sh clean         removes all that is ours
. mk/lib.sh
LEDGER=$WORK/made-by-corobench

remove_if_empty() {
    for folder; do rmdir "$folder" 2>/dev/null || true; done
}

# Version 0.1.0 kept no ledger, so its files are known by their names.
is_first_release() {
    grep -qs '^commit=' "$BUILD/info" && [ -e "$BUILD/driver/command" ]
}

remove_first_release() (
    cd "$BUILD"
    for objects in driver common backends/*/library backends/*/probes backends/*/workloads \
        backends/*/*-objects; do
        [ -e "$objects/command" ] || continue
        find "$objects" -type f -name '*.[cS]*.[od]' -exec rm {} +
        (cd "$objects" && rm -f command sources objects libcoro.a archive-[0-9]*)
        find "$objects" -depth -type d -exec rmdir {} + 2>/dev/null || true
    done
    for backend in backends/*; do
        grep -qs '^unavailable=' "$backend/info" || continue
        (cd "$backend" && rm -f info broken worker conformance stack-tests planted-bugs prober \
            prober-build-* prober-linked-* examples/generator examples/nftw_pull examples/pipeline \
            examples/same_fringe examples/scheduler examples/xml_outline)
        remove_if_empty "$backend/examples" "$backend"
    done
    for script in chart compare differences fields load looks model page plot_cells plot_live \
        plot_safety plot_sweep plots quantities report sheet svg; do rm -f scripts/$script.py; done
    rm -f corobench baselines info
    remove_if_empty backends scripts
)

refuse_if_there() {
    ! is_there "$1" ||
        die "$1 is in the way, and corobench did not make it. Move it, or choose another BUILD."
}

open() {
    [ ! -e "$LEDGER" ] || return 0
    if is_first_release; then remove_first_release; fi
    [ ! -e "$BUILD/mk/folder.sh" ] || die "BUILD=$BUILD holds the source. Name another folder."
    for name in work corobench baselines programs.manifest; do refuse_if_there "$BUILD/$name"; done
    mkdir -p "$WORK"
    echo programs.manifest >"$LEDGER"
}

claim() {
    for file; do
        [ -d "${file%/*}" ] || mkdir -p "${file%/*}"
        ! grep -qxF "${file#"$BUILD"/}" "$LEDGER" || continue
        refuse_if_there "$file"
        echo "${file#"$BUILD"/}" >>"$LEDGER"
    done
}

forget() {
    kept=$(while read -r path; do
        case $path in
        "$1"*) (cd "$BUILD" && rm -f "$path" && { rmdir -p "${path%/*}" 2>/dev/null || true; }) ;;
        *) echo "$path" ;;
        esac
    done <"$LEDGER")
    update "$LEDGER" "$kept"
}

clean() {
    if [ -e "$LEDGER" ]; then
        forget ''
        rm -rf "$WORK"
        remove_if_empty "$BUILD"
    elif is_first_release; then
        remove_first_release
        remove_if_empty "$BUILD"
    fi
    [ ! -e "$BUILD" ] || echo "kept $BUILD: corobench did not make what is left there"
}

"$@"
