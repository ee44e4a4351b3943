; Runs a recipe on every file that matches, and returns how many of them failed.
(define (warpaint-batch pattern folder recipe)
  (car (plug-in-warpaint-batch RUN-NONINTERACTIVE pattern folder recipe)))

(script-fu-register "warpaint-batch"
  ""
  "Run a Warpaint recipe on many files, and write warpaint-batch.json beside the results"
  "The Warpaint contributors" "The Warpaint contributors" "2026"
  ""
  SF-STRING "Files" "~/Pictures/*.png"
  SF-STRING "Folder for the results" "~/Pictures/warpaint"
  SF-STRING "Recipe" "blur sigma=2")
