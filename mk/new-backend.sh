#!/bin/sh
# new-backend.sh NAME: copies the template. Some systems keep the host's name in the variable NAME,
# so make passes it only if it was on the command line.
. mk/lib.sh
. mk/configure/backends.sh
export LC_ALL=C
name=${1-}
folder=${EXTRA:+$EXTRA/}impls/$name

# Baselines share the backends' rows in the tables, and only their worker knows their names.
is_a_baseline() (
    scratch=$(mktemp -d)
    trap 'rm -r "$scratch"' EXIT
    if [ -d "$EXTRA" ]; then workloads_in=$EXTRA; fi
    MAKEFLAGS='' make goals GOALS=baselines BUILD="$scratch" EXTRA="${workloads_in-}" CFLAGS=-O0 \
        >/dev/null 2>&1 &&
        "$scratch/baselines" describe | grep -qxF "strategy=$name"
)

case $name in
'') die 'say what to call it: make new-backend NAME=x' ;;
[!A-Za-z]* | *[!A-Za-z0-9_-]*)
    die "NAME=$name will not do: a name is a letter, then letters, digits, _ and -"
    ;;
esac
backends=$(list_backends)
[ -z "$(folder_of "$name")" ] || die "$name is already a backend, in $(folder_of "$name")"
! is_there "$folder" || die "$folder already exists"
if is_a_baseline; then die "$name is already the name of a baseline"; fi

mkdir -p "$folder"
cp mk/new-backend/* "$folder"
echo "wrote $folder; docs/adding-a-backend.md is the guide. Try it with:"
echo "  make test BACKENDS=$name${EXTRA:+ EXTRA=$EXTRA}"
