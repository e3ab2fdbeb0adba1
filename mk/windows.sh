#!/bin/sh
# Builds harness/windows/ as one static .exe, and runs it with $WINE, unless that is empty.
. mk/lib.sh
compiler=x86_64-w64-mingw32-gcc program=$BUILD/windows/corobench-windows.exe wine=${WINE-wine}

command -v x86_64-w64-mingw32-g++ >/dev/null ||
    die "make windows needs mingw: install g++-mingw-w64-x86-64-posix, or run make deps windows"
mk/folder.sh open
mk/folder.sh claim "$program"
# gcc 12 takes mingw's own NtCurrentTeb for an access out of bounds.
$compiler -O2 -Wall -Wextra -Wno-array-bounds -static -s harness/windows/*.[cS] \
    harness/windows/*.cc -lstdc++ -o "$program"
echo "built $program, which runs by itself on 64-bit Windows 8 or later"

[ -n "$wine" ] || exit 0
if ! command -v "$wine" >/dev/null; then
    echo "It was not run, because there is no $wine here. The packages are wine and wine64."
    exit 0
fi
# Wine's folder is under work/, so that ~/.wine is left alone and `make clean` removes it. The
# overrides keep it from offering downloads, adding menus, and starting a debugger at each crash.
WINEPREFIX=${WINEPREFIX:-$(realpath "$WORK")/wine}
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d'
"$wine" "$program" 2>"$WORK/wine.errors" | tr -d '\r' | tee "$WORK/windows.txt"
# Wine's exit status cannot be relied on.
[ "$(tail -n 1 "$WORK/windows.txt")" = "The control passed every case." ] ||
    die "$(cat "$WORK/wine.errors" && echo "the experiment did not finish, or its control failed")"
