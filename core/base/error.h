#pragma once

#include <glib.h>
#include <stdbool.h>

/* Spelt out here so that the CUDA module needs no symbol from the core. */
#define WP_ERROR (g_quark_from_static_string("warpaint-error"))

typedef enum {
    WP_ERROR_INPUT,  /* the caller asked for something that cannot be done */
    WP_ERROR_DEVICE, /* no usable GPU, or a fault on it */
    WP_ERROR_MEMORY,
    WP_ERROR_STARTING, /* the GPU is not ready yet */
} WpErrorCode;

/* Sets a WP_ERROR_INPUT, and returns false. */
bool wp_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
