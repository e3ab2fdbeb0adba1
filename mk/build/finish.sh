#!/bin/sh
# finish.sh REQUIRE BACKEND...: the last step of every build. Writes the manifest, and names those of
# the backends that did not compile. That is a failure unless REQUIRE is `nothing`.
. mk/lib.sh
require=$1
shift
update "$BUILD/programs.manifest" "$(mk/build/manifest.sh "$WORK"/backends/*)"

status=0
for name; do
    [ -e "$WORK/backends/$name/backend.errors" ] || continue
    echo "$name does not build" >&2
    [ "$require" = nothing ] || status=1
done
exit $status
