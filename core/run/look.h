/* Layers on a back end, as a window shows them. */
#pragma once

#include "core/backend/backend.h"
#include "core/image/image.h"

#define WP_SCREEN_FORMAT ((WpFormat){WP_U8, WP_PERCEPTUAL, 3, true})

/* A window on the source. */
typedef struct {
    double x, y; /* the source's point at its corner, counted from the first pixel's corner */
    double zoom;
    int width, height;
} WpViewport;

typedef enum {
    WP_LOOK_STACKED,   /* the layers go from the bottom up */
    WP_LOOK_STRETCHED, /* and fill the window */
    WP_LOOK_BACKDROP,  /* they are a WpBackdrop's three views, and the paint */
} WpLookKind;

WpImage *wp_look(WpBackend *backend, WpView *layers, int count, WpViewport viewport,
                 WpLookKind kind, GError **error);
