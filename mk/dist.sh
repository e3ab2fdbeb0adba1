#!/bin/sh
# Writes the source tarball. The same files give the same bytes, whoever runs it and
# whenever, in a checkout or in an unpacked tarball.
. mk/lib.sh
export LC_ALL=C
name=corobench-$(cat VERSION)
if [ -L "$name.tar.gz" ] || { [ -e "$name.tar.gz" ] &&
    ! tar -tzf "$name.tar.gz" "$name/mk/dist.sh" >/dev/null 2>&1; }; then
    die "$name.tar.gz is in the way, and is not a tarball of corobench"
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ -e .git ]; then
    git ls-files -z >"$work/files"
    date=$(git log -1 --format=%ct)
else
    sed 's|/$||; s|^/|./|' .gitignore >"$work/ignored"
    tar -cvf /dev/null --quoting-style=literal --exclude-from="$work/ignored" \
        --exclude="./$(realpath -m --relative-to=. "$BUILD")" . >"$work/listing"
    sed '\|/$|d; s|^\./||' "$work/listing" | tr '\n' '\0' >"$work/files"
    date=$(stat -c %Y VERSION)
fi

sort -z "$work/files" | tar -cf "$work/tar" --format=gnu --null --no-recursion \
    --transform="s|^|$name/|S" --mtime="@${SOURCE_DATE_EPOCH:-$date}" --hard-dereference \
    --owner=0 --group=0 --numeric-owner --mode=u+w,a+rX,go-w --files-from=-
gzip -9n <"$work/tar" >"$work/tar.gz"
mv -f "$work/tar.gz" "$name.tar.gz"
echo "wrote $name.tar.gz"
