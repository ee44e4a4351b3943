/* Whether a pixel of a matched filter's response is a star, and where its centre lies. */
#pragma once

#include "sky.h"

typedef struct {
    float x, y;
    float height; /* of the response above the sky */
    float snr;
} WpPeak;

typedef struct {
    const float *response;
    const float *selection; /* may be NULL */
    WpSky sky;              /* of the response */
    float min_snr;
    float drop;     /* the share that a star's response loses one pixel from its centre */
    int max_radius; /* anything that reaches further is no star */
} WpPeakSearch;

/* A pointed peak is round, and bends nearly as a star of its height does, or far more than noise
 * could; the latter finds stars on a nebula. */
#define WP_LEAST_ROUNDNESS 0.2f
#define WP_LEAST_BEND 0.25f
#define WP_BEND_OVER_NOISE 8.0f

/* A broad peak is measured along its chords at this share of its height. */
#define WP_CHORD_LEVEL 0.75f
#define WP_LEAST_CHORD_RATIO 0.33f

#define WP_MAX_SNR 1e6f

WP_INLINE float wp_peak_read(const WpPeakSearch *search, int x, int y)
{
    return search->response[wp_sky_index(search->sky, x, y)];
}

/* Of equal neighbours, the first in reading order wins. */
WP_INLINE bool wp_peak_is_highest(const WpPeakSearch *search, int x, int y)
{
    float value = wp_peak_read(search, x, y);
    for (int i = 0; i < 9; i++) {
        int u = x + i % 3 - 1, v = y + i / 3 - 1;
        if (!wp_sky_contains(search->sky, u, v))
            continue;
        float other = wp_peak_read(search, u, v);
        if (other > value || (i < 4 && other == value))
            return false;
    }
    return true;
}

/* `around` is the 3×3 pixels above the sky. The bends are the eigenvalues of their Hessian. */
WP_INLINE bool wp_peak_is_pointed(const float around[9], float drop, float noise)
{
    float across = around[4] - 0.5f * (around[3] + around[5]);
    float down = around[4] - 0.5f * (around[1] + around[7]);
    float twist = 0.125f * (around[0] + around[8] - around[2] - around[6]);
    float mean = 0.5f * (across + down), spread = hypotf(0.5f * (across - down), twist);
    float needed = drop * fminf(WP_LEAST_BEND * around[4], WP_BEND_OVER_NOISE * noise);
    return mean - spread >= fmaxf(needed, WP_LEAST_ROUNDNESS * (mean + spread));
}

/* Fits a Gaussian to three values, or a parabola where one is not positive. Returns the top's
 * offset, and raises `height` by as much as the top is above the middle value. */
WP_INLINE float wp_peak_fit(float before, float middle, float after, float *height)
{
    bool positive = before > 0.0f && after > 0.0f;
    float left = positive ? logf(before / middle) : before / middle - 1.0f;
    float right = positive ? logf(after / middle) : after / middle - 1.0f;
    float offset = left + right < 0.0f ? 0.5f * (left - right) / (left + right) : 0.0f;
    *height *= expf(fminf(0.25f * (right - left) * offset, 0.25f));
    return offset;
}

/* The steps from (x, y) until the response falls to `low`. NaN if it first passes `high`, since the
 * peak then lies on the flank of something brighter, or if it goes on for too long. */
WP_INLINE float wp_peak_walk(const WpPeakSearch *search, int x, int y, int dx, int dy, float low,
                             float high)
{
    float last = wp_peak_read(search, x, y);
    for (int step = 0; step < search->max_radius && last > low && last <= high; step++) {
        if (!wp_sky_contains(search->sky, x += dx, y += dy))
            return (float)step + 0.5f;
        float next = wp_peak_read(search, x, y);
        if (next <= low)
            return (float)step + (last - low) / (last - next);
        last = next;
    }
    return NAN;
}

/* A saturated or blurred star has no top to fit, so it goes to the middle of its chords. A trail or
 * an edge fails for its shape. */
WP_INLINE bool wp_peak_centre_broad(const WpPeakSearch *search, float level, WpPeak *peak)
{
    float low = level + WP_CHORD_LEVEL * peak->height, high = level + peak->height / WP_CHORD_LEVEL;
    float shortest = INFINITY, longest = 0.0f;
    /* The first two find the middle, from which the others are measured. */
    const int ways[][2] = {{1, 0},  {0, 1}, {1, 0},  {0, 1}, {1, 1},
                           {1, -1}, {2, 1}, {2, -1}, {1, 2}, {1, -2}};
    for (int pass = 0; pass < (int)(sizeof ways / sizeof *ways); pass++) {
        int x = (int)(peak->x + 0.5f), y = (int)(peak->y + 0.5f);
        int dx = ways[pass][0], dy = ways[pass][1];
        float ahead = wp_peak_walk(search, x, y, dx, dy, low, high);
        float behind = wp_peak_walk(search, x, y, -dx, -dy, low, high);
        if (isnan(ahead + behind))
            return false;
        if (dy == 0)
            peak->x = (float)x + 0.5f * (ahead - behind);
        if (dx == 0)
            peak->y = (float)y + 0.5f * (ahead - behind);
        if (pass >= 2) {
            float chord = (ahead + behind) * hypotf((float)dx, (float)dy);
            shortest = fminf(shortest, chord);
            longest = fmaxf(longest, chord);
        }
    }
    return shortest >= WP_LEAST_CHORD_RATIO * longest;
}

WP_INLINE bool wp_peak_at(const WpPeakSearch *search, int x, int y, WpPeak *peak)
{
    if (!wp_peak_is_highest(search, x, y) ||
        (search->selection && !(search->selection[wp_sky_index(search->sky, x, y)] > 0.0f)))
        return false;
    WpSkyCell sky = wp_sky_at(search->sky, x, y);
    float height = wp_peak_read(search, x, y) - sky.level;
    if (!(height > 0.0f && height >= search->min_snr * sky.noise) || wp_is_unbounded(height))
        return false;

    /* Beyond the border lies sky, so that a star which is cut off still counts as pointed. */
    float around[9];
    for (int i = 0; i < 9; i++) {
        int u = x + i % 3 - 1, v = y + i / 3 - 1;
        around[i] =
            wp_sky_contains(search->sky, u, v) ? wp_peak_read(search, u, v) - sky.level : 0.0f;
    }
    WpPeak found = {(float)x, (float)y, height, 0.0f};
    if (wp_peak_is_pointed(around, search->drop, sky.noise)) {
        found.x += wp_peak_fit(around[3], height, around[5], &found.height);
        found.y += wp_peak_fit(around[1], height, around[7], &found.height);
    } else if (!wp_peak_centre_broad(search, sky.level, &found)) {
        return false;
    }
    found.snr = found.height < WP_MAX_SNR * sky.noise ? found.height / sky.noise : WP_MAX_SNR;
    *peak = found;
    return true;
}
