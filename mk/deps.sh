#!/bin/sh
# Installs those of the Debian packages given that are absent. a|b means that either will do.
# Everything here is optional, so a package that cannot be had is named and passed over.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. These optional packages (Debian's names) add backends and checks:"
    printf '%s\n' "$@" | sort -u | sed 's/|/ or /g; s/^/  /'
    exit 0
fi

alternatives() {
    echo "$1" | tr '|' ' '
}

is_installed() {
    # Any version of Boost.Context will do, and installing a second would remove the first.
    case $1 in libboost-context*) set -- 'libboost-context*-dev' ;; esac
    # A package that was renamed, or is part of another, is known by what provides it.
    # shellcheck disable=SC2254
    for name in $installed; do case $name in $1) return ;; esac done
    return 1
}

installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
    sed -n 's/([^)]*)//g; s/,//g; s/^installed //p')
absent=
for wanted in $(printf '%s\n' "$@" | sort -u); do
    found=
    for package in $(alternatives "$wanted"); do
        if is_installed "$package"; then found=yes; fi
    done
    [ -n "$found" ] || absent="$absent $wanted"
done
[ -n "$absent" ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        env DEBIAN_FRONTEND=noninteractive "$@"
    else
        sudo env DEBIAN_FRONTEND=noninteractive "$@"
    fi
}

if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
    echo "make deps needs root or sudo to install:$absent" >&2
    exit 1
fi
as_root apt-get update -qq || echo "The package lists could not all be updated; going on." >&2

install_flags='--no-remove --no-install-recommends -y -qq'
chosen=
for wanted in $absent; do
    for package in $(alternatives "$wanted") ''; do
        # shellcheck disable=SC2086 # lists of words
        if [ -z "$package" ]; then
            echo "Left out: $wanted, which apt lacks, or can install only by removing something."
        elif apt-get install --simulate $install_flags $chosen "$package" >/dev/null 2>&1; then
            chosen="$chosen $package"
            break
        fi
    done
done
[ -n "$chosen" ] || exit 0
echo "Installing:$chosen"
# shellcheck disable=SC2086 # lists of words
as_root apt-get install $install_flags $chosen
