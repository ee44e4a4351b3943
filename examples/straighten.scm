; Turns each scan upright, and saves it in the folder as straight-NAME.
;   (example-straighten "scans/*.png" "out")
(define (example-straighten pattern folder)
  (define (straighten path)
    (let* ((image (car (gimp-file-load RUN-NONINTERACTIVE path path)))
           (layer (car (gimp-image-get-active-layer image)))
           (skew (cadr (plug-in-warpaint-hough RUN-NONINTERACTIVE image layer 20 "target=none")))
           (output (string-append folder "/straight-" (car (last (strbreakup path "/"))))))
      ; A 1-bit scan would turn with jagged edges.
      (if (= (car (gimp-image-base-type image)) INDEXED) (gimp-image-convert-rgb image))
      (gimp-item-transform-rotate layer (* skew (/ *pi* -180)) TRUE 0 0)
      (gimp-file-save RUN-NONINTERACTIVE image (car (gimp-image-flatten image)) output output)
      (gimp-image-delete image)))

  (dir-make folder)
  (gimp-context-push)
  (gimp-context-set-defaults)
  (gimp-context-set-background "white") ; for the corners
  (for-each (lambda (path)
              (catch (gimp-message (string-append "Not straightened: " path))
                (straighten path)))
            (cadr (file-glob pattern 1)))
  (gimp-context-pop))
