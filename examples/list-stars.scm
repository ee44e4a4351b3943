; Lists the stars of all frames in the folder's stars.csv, and returns how many frames failed.
;   (example-list-stars "frames/*.fits" "out")
(define (example-list-stars pattern folder)
  ; In a recipe, quotes hold a name with spaces together, and "" is a quote.
  (let ((quoted (unbreakupstr (strbreakup (string-append folder "/stars.csv") "\"") "\"\"")))
    (warpaint-batch pattern folder
                    (string-append "stars fwhm=3 snr=8 target=none report=\"" quoted "\""))))
