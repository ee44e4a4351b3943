#!/bin/sh
# Runs one suite of the test plug-in in real GIMP, under a throwaway profile, and prints its TAP.
#   in-gimp.sh BUILD cpu|cuda|window
set -eu
build=$1 suite=$2

GIMP2_DIRECTORY=$(mktemp -d)
export GIMP2_DIRECTORY XDG_CACHE_HOME="$GIMP2_DIRECTORY/cache" LC_ALL=C.UTF-8
trap 'rm -rf "$GIMP2_DIRECTORY"' EXIT
log=$GIMP2_DIRECTORY/log
mkdir "$GIMP2_DIRECTORY/gradients" # or GIMP complains as it quits

"$(dirname "$0")/../../tools/copy-plug-in" "$build" "$GIMP2_DIRECTORY"
install -D "$build/tests/test-warpaint" "$GIMP2_DIRECTORY/plug-ins/test-warpaint/test-warpaint"

if [ "$suite" = window ]; then
    set -- xvfb-run -a gimp --new-instance --no-splash --console-messages
else
    set -- gimp-console
    timeout 300 "$@" --no-data --no-fonts -b "(begin $(cat "$(dirname "$0")/settle-babl.scm"))" \
        -b '(gimp-quit 0)' >"$log" 2>&1
    grep -q "R'G'B'A float" "$XDG_CACHE_HOME/babl/babl-fishes"
fi
# GIMP hangs if an error precedes gimp-quit in the same -b.
timeout 900 "$@" --no-data --no-fonts -b "(test-warpaint RUN-NONINTERACTIVE \"$suite\")" \
    -b '(gimp-quit 1)' >"$log" 2>&1 || true

sed -E '/^$|theme engine|foo took/d; /^(ok |not ok |1\.\.|#|Bail out)/!s/^/# /' "$log"
grep -q '^# all passed' "$log"
