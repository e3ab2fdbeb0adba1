#!/bin/sh
# manifest.sh FOLDER...: prints the manifest of the harness and of the backends that have those
# folders in work/. docs/architecture.md gives its fields.
. mk/lib.sh
export LC_ALL=C
TAB=$(printf '\t')

# Without folders, since a run is for sharing and a folder's name may be a person's.
first_error() {
    real=$(grep -v -e '^$' -e '^built ' -e warning -e ': [Ii]n function' -e '^collect2' \
        -e 'linker command failed' -e '\*\*\* \[' "$1") || real='the compiler failed'
    printf '%s\n' "$real" | grep -i -e error -e undefined -e '\*\*\*' || printf '%s\n' "$real"
}

# print_record FILE: unless it is of a program that has gone.
print_record() {
    IFS= read -r record <"$1"
    program=${record%%"$TAB"*}
    if [ -e "${1%.record}.errors" ]; then
        record=${record}${TAB}error=$(first_error "${1%.record}.errors" | sed 's,[^ ]*/,,g; q')
    elif [ "$program" != "${program#program=}" ] && [ ! -e "$BUILD/${program#program=}" ]; then
        return
    fi
    printf '%s\n' "$record"
}

for folder in "$WORK/harness" "$@"; do
    [ ! -e "$folder/backend.record" ] || print_record "$folder/backend.record"
    [ -e "$folder/config.mk" ] || continue
    for file in "$folder"/*.record; do
        [ ! -e "$file" ] || [ "$file" = "$folder/backend.record" ] || print_record "$file"
    done
done | sed 's/\\/\\\\/g; s/\t[ \t]*/\t/g; s/\t$//; G' | tr '\t' '\n' | sed '/^[a-z_]*=$/d'
