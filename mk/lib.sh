# shellcheck shell=sh
# For the build's scripts. The Makefile runs them from the top of the tree.
set -eu
# shellcheck disable=SC2034
WORK=${BUILD:-build}/work

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

# A link that leads nowhere is there too.
is_there() {
    [ -e "$1" ] || [ -L "$1" ]
}

# update FILE TEXT: a file that already holds the text is not written, so nothing is rebuilt for it.
update() {
    [ ! -e "$1" ] || [ "$(cat "$1")" != "$2" ] || return 0
    mkdir -p "${1%/*}"
    printf '%s\n' "$2" >"$1.new"
    mv -f "$1.new" "$1"
}

# setting FILE NAME: a value that configure.sh wrote for make.
setting() {
    # shellcheck disable=SC2016
    sed -n "s/^$2 := //p" "$1" | sed 's/\$(hash)/#/g; s/\$\$/$/g'
}
