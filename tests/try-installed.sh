#!/bin/sh
# Blurs a picture with the installed Warpaint: in each headless GIMP, by the command and by GEGL.
#   [GIMP3_ROOT=FOLDER] try-installed.sh DEVICE
set -eux
device=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

if command -v gimp-console-2.10; then
    timeout 300 gimp-console-2.10 --no-data --no-fonts -b "
        (let* ((image (car (gimp-image-new 64 64 RGB)))
               (layer (car (gimp-layer-new image 64 64 RGB-IMAGE \"Paper\" 100 LAYER-MODE-NORMAL))))
          (gimp-image-insert-layer image layer 0 0)
          (gimp-drawable-fill layer FILL-WHITE)
          (gimp-file-save RUN-NONINTERACTIVE image layer \"in.png\" \"in.png\")
          (plug-in-warpaint-blur RUN-NONINTERACTIVE image layer 10 \"device=$device report=gimp.json\"))" \
        -b "(warpaint-batch \"in.png\" \"batch\" \"blur device=$device\")" -b '(gimp-quit 0)'
    grep -q "\"device\" : \"$device\"" gimp.json
    grep -q '"status":"ok"' batch/warpaint-batch.json
fi

if [ -n "${GIMP3_ROOT:-}" ]; then set -- "$GIMP3_ROOT/enter" gimp-console; else set -- gimp-console-3; fi
if command -v "$1"; then
    timeout 300 "$@" -idf --batch-interpreter=plug-in-script-fu-eval --quit -b "
        (let* ((image (car (gimp-image-new 64 64 RGB)))
               (layer (car (gimp-layer-new image \"Paper\" 64 64 RGB-IMAGE 100 LAYER-MODE-NORMAL))))
          (gimp-image-insert-layer image layer 0 0)
          (gimp-drawable-fill layer FILL-WHITE)
          (gimp-drawable-append-new-filter layer \"warpaint:blur\" \"\" LAYER-MODE-REPLACE 1.0)
          (gimp-file-save RUN-NONINTERACTIVE image \"in.png\")
          (plug-in-warpaint-blur #:image image #:drawables (vector layer) #:device \"$device\" #:report \"gimp3.json\"))"
    grep -q "\"device\" : \"$device\"" gimp3.json
fi

warpaint in.png -o out.png --report - -- blur "device=$device" | grep "\"device\":\"$device\""
test -s out.png
warpaint --info

if command -v gegl; then
    gegl in.png -o gegl.png -- warpaint:run "recipe=blur device=$device report=gegl.json"
    grep -q "\"device\" : \"$device\"" gegl.json
fi
