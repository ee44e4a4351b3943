; Runs each filter on the profile's file "photo", and saves what comes out in its "results".
; demo-gimp2.scm or demo-gimp3.scm comes before it.
(define (warpaint-demo)
  (let* ((image (demo-load (string-append gimp-directory "/photo")))
         (layer (demo-layer image))
         ; On a picture this small device=auto would not start the GPU, so ask whether it works.
         (device (catch " device=cpu"
                   (demo-run image layer "sobel device=cuda target=none")
                   " device=cuda")))

    (define (save drawable name)
      (demo-save image drawable (string-append gimp-directory "/results/" name)))

    (define (show name recipe)
      (let ((result (demo-run image layer (string-append recipe device))))
        (gimp-message (string-append "demo: " name " " (cadr result)))
        (save (car result) (string-append name ".png"))
        (gimp-item-set-visible (car result) FALSE)))

    (gimp-message (car (demo-info)))
    (show "blur" "blur sigma=10")
    (show "box-blur" "box-blur radius=10")
    (show "convolve" "convolve kernel=disc:12")
    (show "fill" "fill x=300 y=20 threshold=25 color=#3070ff flatten")
    (show "hough" "hough show=segments max-lines=60 flatten")
    (show "canny" "canny")
    (show "sobel" "sobel")
    (save layer "warpaint-demo.xcf")
    (gimp-image-delete image)))
