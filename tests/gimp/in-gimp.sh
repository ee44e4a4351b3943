#!/bin/sh
# Runs one suite of the test plug-in in real GIMP, under a throwaway profile, and prints its TAP.
#   in-gimp.sh BUILD SUITE
# The tests are cpu, cuda, mock (a stand-in for the GPU), alone (that, with no resident engine),
# window, canvas, dialogs and german. The benchmarks are calls, memory and repaints.
set -eu
build=$1 suite=$2

GIMP2_DIRECTORY=$(mktemp -d)
export GIMP2_DIRECTORY XDG_CACHE_HOME="$GIMP2_DIRECTORY/cache" XDG_DATA_HOME="$GIMP2_DIRECTORY/data"
export LC_ALL=C.UTF-8
# Where this is set, GEGL looks nowhere else.
[ -z "${GEGL_PATH+set}" ] || GEGL_PATH=${GEGL_PATH:+$GEGL_PATH:}$XDG_DATA_HOME/gegl-0.4/plug-ins
trap 'rm -rf "$GIMP2_DIRECTORY"' EXIT
log=$GIMP2_DIRECTORY/log
mkdir "$GIMP2_DIRECTORY/gradients" # or GIMP complains as it quits

"$(dirname "$0")/../../tools/copy-plug-in" "$build" "$GIMP2_DIRECTORY"
install -D "$build/tests/test-warpaint" "$GIMP2_DIRECTORY/plug-ins/test-warpaint/test-warpaint"

case $suite in mock | alone)
    install -t "$GIMP2_DIRECTORY/plug-ins/warpaint" "$build/tests/mock/libwarpaint-cuda.so"
    export WARPAINT_MOCK_ORDERS="$GIMP2_DIRECTORY/orders"
    ;;
esac
[ "$suite" != alone ] || export WARPAINT_RESIDENT=no

case $suite in
window | canvas | dialogs | german | repaints)
    # GIMP's own themes warn where a GTK engine is missing. The dialogs' tests follow the log.
    echo '(theme "System")' >"$GIMP2_DIRECTORY/gimprc"
    echo '(gtk_accel_path "<Actions>/tools/tools-gegl" "F9")' >"$GIMP2_DIRECTORY/menurc"
    export G_MESSAGES_DEBUG=Warpaint WARPAINT_TEST_LOG="$log"
    set -- xvfb-run -a -s '-screen 0 1366x768x24' gimp --new-instance --no-splash --console-messages
    if [ "$suite" = german ]; then
        set -- env LOCPATH="$(realpath "$build")/tests" LC_ALL=de_DE.UTF-8 LANGUAGE=de "$@"
    fi
    ;;
*)
    set -- gimp-console
    timeout 300 "$@" --no-data --no-fonts -b "(begin $(cat "$(dirname "$0")/settle-babl.scm"))" \
        -b '(gimp-quit 0)' >"$log" 2>&1
    grep -q "R'G'B'A float" "$XDG_CACHE_HOME/babl/babl-fishes"
    ;;
esac
# GIMP hangs if an error precedes gimp-quit in the same -b.
timeout 900 "$@" --no-data --no-fonts -b "(test-warpaint RUN-NONINTERACTIVE \"$suite\")" \
    -b '(gimp-quit 1)' >"$log" 2>&1 &
gimp=$!
# A test that fails leaves its dialog open, and GIMP would wait for that.
while kill -0 $gimp 2>/dev/null; do
    if grep -Eq '^Bail out|/test-warpaint: ' "$log"; then kill $gimp; fi
    sleep 0.2
done
wait $gimp || true
kill -KILL -$gimp 2>/dev/null || true # its group: GIMP can hang in its handler for TERM

sed -E '/^$|Warpaint-DEBUG|pixmap_path|^using gegl copy|foo took/d; /^(ok |not ok |1\.\.|#|Bail out)/!s/^/# /' "$log"
grep -q '^# all passed' "$log"
if grep -Eq "Calling error for procedure 'gimp-"'|^(\*\* )?\((warpaint|process):[0-9]+\): .*(WARNING|CRITICAL)' "$log"; then
    echo "Bail out! The plug-in printed a warning"
    exit 1
fi
