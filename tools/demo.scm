; Runs each filter on the profile's file "photo", and saves what comes out in its "results".
(define (warpaint-demo)
  (let* ((photo (string-append gimp-directory "/photo"))
         (image (car (gimp-file-load RUN-NONINTERACTIVE photo photo)))
         (layer (car (gimp-image-get-active-layer image)))
         ; On a picture this small device=auto would not start the GPU, so ask whether it works.
         (options (catch "device=cpu"
                    (plug-in-warpaint-sobel RUN-NONINTERACTIVE image layer "device=cuda target=none")
                    "device=cuda")))

    (define (save drawable name)
      (let ((path (string-append gimp-directory "/results/" name)))
        (gimp-file-save RUN-NONINTERACTIVE image drawable path path)))

    (define (keep name result)
      (gimp-message (string-append "demo: " name " " (cadr result)))
      (save (car result) (string-append name ".png")))

    (gimp-message (car (plug-in-warpaint-info RUN-NONINTERACTIVE)))
    (keep "blur" (plug-in-warpaint-blur RUN-NONINTERACTIVE image layer 10 options))
    (keep "box-blur" (plug-in-warpaint-box-blur RUN-NONINTERACTIVE image layer 10 options))
    (keep "convolve" (plug-in-warpaint-convolve RUN-NONINTERACTIVE image layer 0 0 #()
                                                (string-append "kernel=disc:12 " options)))
    (keep "fill" (plug-in-warpaint-run RUN-NONINTERACTIVE image layer
                   (string-append "fill x=300 y=20 threshold=25 color=#3070ff flatten " options)))
    (keep "hough" (plug-in-warpaint-run RUN-NONINTERACTIVE image layer
                    (string-append "hough show=segments max-lines=60 flatten " options)))
    (keep "canny" (plug-in-warpaint-canny RUN-NONINTERACTIVE image layer options))
    (keep "sobel" (plug-in-warpaint-sobel RUN-NONINTERACTIVE image layer options))
    (save layer "warpaint-demo.xcf")
    (gimp-image-delete image)))
