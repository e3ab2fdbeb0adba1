#!/bin/sh
# finish.sh REQUIRE BACKEND...: the last step of every build. Writes the manifest, then fails unless
# each of those backends is what REQUIRE says:
#   nothing     whatever it is, the driver will report it
#   compiled    it compiled, or this machine lacks what it needs
#   present     it compiled
. mk/lib.sh
require=$1
shift
update "$BUILD/programs.manifest" "$(mk/build/manifest.sh "$WORK"/backends/*)"

status=0
for name; do
    if [ -e "$WORK/backends/$name/backend.errors" ]; then
        echo "$name does not build" >&2
        [ "$require" = nothing ] || status=1
    elif [ "$require" = present ] && [ -e "$WORK/backends/$name/unavailable" ]; then
        cat "$WORK/backends/$name/unavailable" >&2
        status=1
    fi
done
exit $status
