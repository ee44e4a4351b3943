/* The peaks above the sky, in no fixed order. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/stars/peak.h"

/* Appends WpPeaks to `peaks`. */
static inline void wp_find_star_peaks(WpBackend *backend, const WpPeakSearch *search, GArray *peaks)
{
    g_autoptr(GByteArray) found = g_byte_array_new();
    WpTask task = {.primitive = WP_PRIMITIVE_find_star_peaks,
                   .args = {search, sizeof *search},
                   .reply = found};
    wp_backend_run(backend, &task);
    if (!backend->error)
        g_array_append_vals(peaks, found->data, found->len / sizeof(WpPeak));
}
