/* How an image leans, by its text or by its lines. */
#pragma once

#include "core/algo/lines/lines.h"

/* Below the first confidence nothing is turned, and from the second nothing else is tried. */
#define WP_SURE 0.5
#define WP_CERTAIN 0.9

typedef struct {
    double skew;        /* in degrees, clockwise */
    double confidence;  /* from 0 to 1 */
    double convergence; /* the uprights meet its inverse above the centre, in pixels; or 0 */
    const char *method;
    GArray *lines; /* of the WpLines that it went by; only their ends are set */
} WpTilt;

/* They search `range` degrees to each side. The second looks at uprights and the horizon. */
WpTilt wp_tilt_of_text(WpBackend *backend, WpView image, double range);
WpTilt wp_tilt_of_scene(WpBackend *backend, WpView image, double range);

static inline WpTilt wp_tilt_new(const char *method)
{
    return (WpTilt){.method = method, .lines = g_array_new(FALSE, FALSE, sizeof(WpLine))};
}

static inline void wp_tilt_clear(WpTilt *tilt)
{
    g_clear_pointer(&tilt->lines, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpTilt, wp_tilt_clear)

/* The surer one stays, but a sure `tilt` that `other` confirms keeps its angle. It takes `other`
 * over. */
static inline void wp_tilt_consult(WpTilt *tilt, WpTilt other)
{
    if (tilt->confidence >= WP_SURE && fabs(other.skew - tilt->skew) <= 1)
        tilt->confidence = fmax(tilt->confidence, other.confidence);
    if (other.confidence > tilt->confidence) {
        wp_tilt_clear(tilt);
        *tilt = other;
    } else {
        wp_tilt_clear(&other);
    }
}

/* A confidence from a measure that just suffices at `enough`. */
static inline double wp_confidence(double measure, double enough)
{
    double ratio = pow(fmax(measure, 0) / enough, 2);
    return 1 - 1 / (1 + ratio);
}
