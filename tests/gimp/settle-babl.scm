; babl picks each conversion by timing, once in each process, and the candidates round differently.
; A user's GIMP and its plug-ins agree through the cache that GIMP writes as it quits. This makes
; GIMP meet the fill's conversions, so that the tests start with such a cache too.
(for-each
  (lambda (precision)
    (for-each
      (lambda (type)
        (let* ((image (car (gimp-image-new-with-precision 2 2 RGB precision)))
               (layer (car (gimp-layer-new image 2 2 type "" 100 LAYER-MODE-NORMAL))))
          (gimp-image-insert-layer image layer 0 0)
          (do ((criterion SELECT-CRITERION-COMPOSITE (+ criterion 1)))
              ((> criterion SELECT-CRITERION-LCH-H))
            (gimp-context-set-sample-criterion criterion)
            (gimp-image-select-contiguous-color image CHANNEL-OP-REPLACE layer 0 0))
          (gimp-image-delete image)))
      (list RGB-IMAGE RGBA-IMAGE)))
  (list PRECISION-U8-GAMMA PRECISION-U16-GAMMA PRECISION-FLOAT-GAMMA PRECISION-FLOAT-LINEAR))
