#!/bin/sh
# Installs into folders with awkward names, runs a blur in GIMP from there, and uninstalls.
set -eu
cd "$(dirname "$0")/.."
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
export GIMP2_DIRECTORY="$root/my profile" PREFIX="$root/my prefix" XDG_DATA_HOME="$root/my data"

./run install >"$root/log" 2>&1 || { cat "$root/log"; exit 1; }
test -f "$XDG_DATA_HOME/doc/warpaint/docs/filters.md"
test -f "$GIMP2_DIRECTORY/plug-ins/warpaint/icons/blur.svg"
test -f "$GIMP2_DIRECTORY/plug-ins/warpaint/locale/de/LC_MESSAGES/warpaint.mo"

timeout 120 gimp-console --no-data --no-fonts -b '
    (let* ((image (car (gimp-image-new 64 64 RGB)))
           (layer (car (gimp-layer-new image 64 64 RGB-IMAGE "Paper" 100 LAYER-MODE-NORMAL))))
      (gimp-image-insert-layer image layer 0 0)
      (gimp-message (cadr (plug-in-warpaint-blur RUN-NONINTERACTIVE image layer 10 ""))))' \
    -b '(gimp-quit 1)' >"$root/log" 2>&1
grep -q '"source":"Paper".*"op":"blur"' "$root/log" || { cat "$root/log"; exit 1; }

photo=/usr/lib/python3/dist-packages/skimage/data/astronaut.png
timeout 120 gimp-console --no-data --no-fonts \
    -b "(warpaint-batch \"$photo\" \"$root/out\" \"blur\")" -b '(gimp-quit 0)' >"$root/log" 2>&1
grep -q '"status":"ok"' "$root/out/warpaint-batch.json" || { cat "$root/log"; exit 1; }
rm -r "$root/out"

./run uninstall >/dev/null
test -z "$(find "$root" -path '*warpaint*')"
echo "Installing, running and uninstalling work."
