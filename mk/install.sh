#!/bin/sh
# install.sh check|install|uninstall. Each file and folder is entered in a list before it is made,
# and only what that list names is ever overwritten or removed.
. mk/lib.sh
umask 022
root=${DESTDIR-}${PREFIX%/}
LIST=lib/corobench/manifest

is_installed() {
    grep -qsx lib/corobench/corobench "$root/$LIST"
}

remove_installed() {
    listed=$(tac "$root/$LIST")
    rm "$root/$LIST"
    printf '%s\n' "$listed" | while IFS= read -r path; do
        case $path in
        '') ;;
        */) [ ! -d "$root/$path" ] || rmdir --ignore-fail-on-non-empty "$root/$path" ;;
        *) rm -f "$root/$path" ;;
        esac
    done
}

# Prints the staged paths, each folder with a slash and before what it holds.
staged() {
    (cd "$stage" && find . -mindepth 1 \( -type d -exec printf '%s/\n' {} + -o -print \)) |
        cut -c3- | LC_ALL=C sort
}

# A folder that is there already may be shared. A file must be from our last installation.
refuse_what_is_in_the_way() {
    staged | while IFS= read -r path; do
        there=$root/${path%/}
        is_there "$there" || continue
        case $path in
        */) [ -d "$there" ] ;;
        "$LIST") is_installed ;;
        *) is_installed && grep -qxF -- "$path" "$root/$LIST" ;;
        esac || die "$there is in the way, and corobench did not install it. Nothing was changed."
    done
}

install() {
    stage=$(mktemp -d)
    trap 'rm -r "$stage"' EXIT
    mk/stage.sh "$stage" "$PREFIX"
    : >"$stage/$LIST"
    refuse_what_is_in_the_way
    if is_installed; then remove_installed; fi
    new=$(staged | while IFS= read -r path; do [ -d "$root/$path" ] || printf '%s\n' "$path"; done)
    mkdir -p "$root/${LIST%/*}"
    printf '%s\n' "$new" >"$root/$LIST"
    printf '%s\n' "$new" | while IFS= read -r path; do
        case $path in
        "$LIST") ;;
        */) mkdir -p "$root/$path" ;;
        *) cp -P "$stage/$path" "$root/$path" ;;
        esac
    done
    printf '%s\n' "installed $root/bin/corobench"
    printf '%s\n' "$new" | sed -n 's,^lib/pkgconfig/\(.*\)\.pc$,installed the library \1,p'
}

case $PREFIX in
/*) ;;
*) die "PREFIX must be an absolute path, and '$PREFIX' is not" ;;
esac

case $1 in
install) install ;;
uninstall)
    is_installed || die "corobench is not installed in $root: there is no $LIST of ours"
    remove_installed
    printf 'removed corobench from %s\n' "$root"
    ;;
esac
