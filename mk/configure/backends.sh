# shellcheck shell=sh
# Which backends there are, and what each says of itself. Nothing here compiles or writes.

# describe NAME FOLDER VARIANT: prints commands that set the variables of backend.mk, and
# `optionals`, which calls `optional` for each optional library. If make fails, prints its error.
describe() {
    if said=$(MAKEFLAGS="-rs -- $COROBENCH_OVERRIDES" make -f mk/configure/describe.mk describe \
        EXTRA="$EXTRA" BACKEND="$1" folder="$2" variant="$3" 2>&1); then
        printf '%s\n' "$said" | sed -n 's/^describe: //p'
    else
        printf '%s\n' "$said" | sed '/^describe: /d'
        return 1
    fi
}

# Prints "NAME FOLDER [VARIANT]" for each backend.
list_backends() {
    for file in impls/*/backend.mk ${EXTRA:+"$EXTRA"/impls/*/backend.mk}; do
        [ -e "$file" ] || continue
        folder=${file%/*} && name=${folder##*/} variants=
        case $name in *[!A-Za-z0-9_.+-]*)
            die "rename $folder: a backend's name has only letters, digits and _ . + -" ;;
        esac
        echo "$name $folder"
        if commands=$(describe "$name" "$folder" ''); then eval "$commands"; fi
        for variant in $variants; do echo "$name-$variant $folder $variant"; done
    done
}

# folder_of NAME, among $backends, which holds what list_backends printed.
folder_of() {
    while read -r listed_name listed_folder _; do
        [ "$listed_name" != "$1" ] || echo "$listed_folder"
    done <<EOF
${backends?}
EOF
}

# Prints the Debian packages that the backends need on this machine.
list_packages() {
    backends=$(list_backends)
    echo "$backends" | while read -r name folder variant; do
        commands=$(describe "$name" "$folder" "$variant") || continue
        eval "$commands"
        if is_foreign; then echo "${cross_packages?}"; else echo "${packages?}"; fi
    done
}

# Whether the backend that was just described is for another architecture than this machine's.
is_foreign() {
    case " ${arch:-$COROBENCH_MACHINE} " in *" $COROBENCH_MACHINE "*) return 1 ;; esac
}
