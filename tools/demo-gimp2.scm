; What demo.scm asks of GIMP 2.10.
(define (demo-load path) (car (gimp-file-load RUN-NONINTERACTIVE path path)))
(define (demo-layer image) (car (gimp-image-get-active-layer image)))
(define (demo-save image drawable path) (gimp-file-save RUN-NONINTERACTIVE image drawable path path))
(define (demo-run image layer recipe) (plug-in-warpaint-run RUN-NONINTERACTIVE image layer recipe))
(define (demo-info) (plug-in-warpaint-info RUN-NONINTERACTIVE))
