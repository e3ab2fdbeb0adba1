#!/bin/bash
# The manifest in the older form, for as long as the driver reads that.
. mk/lib.sh
declare -A f
put() { mk/folder.sh claim "$1"; update "$1" "$2"; }
while IFS= read -r line; do
    if [ -n "$line" ]; then f[${line%%=*}]=${line#*=}; text+=$line$'\n'; continue; fi
    if [ -n "${f[backend]-}" ]; then
        put "$BUILD/backends/${f[backend]}/info" "${text%$'\n'}"
        if [ -n "${f[error]-}" ]; then put "$BUILD/backends/${f[backend]}/broken" "${f[error]}"; else rm -f "$BUILD/backends/${f[backend]}/broken"; fi
    elif [ "${f[kind]-}" = driver ]; then put "$BUILD/info" "${text%$'\n'}"
    elif [[ ${f[kind]-} = prober-* ]]; then put "$BUILD/${f[program]}.info" "${text%$'\n'}"
    fi
    f=() text=
done < <(cat "$BUILD/programs.manifest"; echo)
