; Lights the roads of an aerial photograph in amber, and darkens the rest.
;   (example-night-lights "town.tif" "night.png")
(define (example-night-lights input output)
  (let* ((image (car (gimp-file-load RUN-NONINTERACTIVE input input)))
         (photo (car (gimp-image-get-active-layer image))))
    (define (run layer recipe)
      (car (plug-in-warpaint-run RUN-NONINTERACTIVE image layer recipe)))

    ; A grey image has no amber.
    (if (<> (car (gimp-image-base-type image)) RGB) (gimp-image-convert-rgb image))
    (let ((roads (run photo "hough show=segments max-lines=300 color=#ffb000 width=3")))
      (gimp-layer-set-mode (run roads "blur sigma=8 hide-source=no") LAYER-MODE-ADDITION)
      (run roads "blur sigma=1.5 target=replace"))
    (gimp-drawable-levels photo HISTOGRAM-VALUE 0 1 TRUE 1 0 0.35 TRUE)
    (gimp-file-save RUN-NONINTERACTIVE image (car (gimp-image-flatten image)) output output)
    (gimp-image-delete image)))
