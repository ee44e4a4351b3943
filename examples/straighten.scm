; Turns each scan until it is level, and saves it in the folder as straight-NAME.
;   (example-straighten "scans/*.png" "out")
; GIMP saves one page, and a 1-bit scan as RGB. The warpaint command keeps both.
(define (example-straighten pattern folder)
  (define (straighten path)
    (let* ((image (car (gimp-file-load RUN-NONINTERACTIVE path path)))
           (layer (car (gimp-image-get-active-layer image)))
           (is-one-page (= (car (gimp-image-get-layers image)) 1))
           (output (string-append folder "/straight-" (car (last (strbreakup path "/"))))))
      (when is-one-page
        (plug-in-warpaint-straighten RUN-NONINTERACTIVE image layer "target=replace convert=yes")
        (gimp-file-save RUN-NONINTERACTIVE image layer output output))
      (gimp-image-delete image)
      is-one-page))

  (dir-make folder)
  (for-each (lambda (path)
              (if (not (catch #f (straighten path)))
                  (gimp-message (string-append "Not straightened: " path))))
            (cadr (file-glob pattern 1))))
