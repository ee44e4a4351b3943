; What demo.scm asks of GIMP 3, which exports all that is visible.
(define (demo-load path) (car (gimp-file-load RUN-NONINTERACTIVE path)))
(define (demo-layer image) (vector-ref (car (gimp-image-get-layers image)) 0))
(define (demo-save image drawable path) (gimp-file-save RUN-NONINTERACTIVE image path))
(define (demo-run image layer recipe)
  (plug-in-warpaint-run #:image image #:drawables (vector layer) #:recipe recipe))
(define (demo-info) (plug-in-warpaint-info #:run-mode RUN-NONINTERACTIVE))
