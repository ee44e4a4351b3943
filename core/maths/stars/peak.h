/* Whether a pixel of a matched filter's response is a star, and where its centre lies. */
#pragma once

#include "surroundings.h"

typedef struct {
    float x, y;
    float height; /* of the response above the sky */
    float snr;
} WpPeak;

/* A pointed peak is round, and bends nearly as a star of its height does, or far more than noise
 * could; the latter finds stars on a nebula. */
#define WP_LEAST_ROUNDNESS 0.2f
#define WP_LEAST_BEND 0.25f
#define WP_BEND_OVER_NOISE 8.0f

/* A broad peak is measured along its chords at this share of its height. */
#define WP_CHORD_LEVEL 0.75f
#define WP_LEAST_CHORD_RATIO 0.33f

#define WP_SURELY_BROAD 20.0f /* deviations; a lower peak must also stand above a wide ring */
#define WP_SUMMIT_DROP 0.04f
#define WP_RING_NOISE 1.15f /* by which a level from the ring makes a height less sure */
#define WP_GLANCE_SHARE 0.7f
#define WP_MAX_SNR 1e6f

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

/* Of the image itself. Where the mesh misses a steep slope, it leaves a hill that is none there. */
WP_INLINE bool wp_peak_is_summit(WpSky sky, const WpPeak *peak, float distance)
{
    int x = (int)(peak->x + 0.5f), y = (int)(peak->y + 0.5f), step = (int)(0.6f * distance) + 1,
        known = 0, higher = 0;
    for (int i = 0; i < 9; i++) {
        float rise = wp_sky_read(sky, sky.data, x + (i % 3 - 1) * step, y + (i / 3 - 1) * step) -
                     wp_sky_read(sky, sky.data, x, y);
        known += !isnan(rise);
        higher += i != 4 && rise > -WP_SUMMIT_DROP * peak->height;
    }
    return 4 * higher <= known;
}

/* A saturated or blurred star has no top to fit, so it goes to the middle of its chords. A trail or
 * an edge fails for its shape. */
WP_INLINE bool wp_peak_centre_broad(const WpPeakSearch *search, WpSkyCell sky, WpPeak *peak)
{
    float level = sky.level;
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
    return shortest >= WP_LEAST_CHORD_RATIO * longest &&
           (peak->height < WP_SURELY_BROAD * sky.noise ||
            wp_peak_is_summit(search->sky, peak, longest));
}

/* The sky is the mesh's for a peak that is too broad for the ring. */
WP_INLINE bool wp_peak_centre(const WpPeakSearch *search, WpSkyCell sky, WpSkyCell mesh,
                              WpPeak *peak)
{
    /* Beyond the border lies sky, so that a star which is cut off still counts as pointed. */
    int x = (int)peak->x, y = (int)peak->y;
    float around[9], height = peak->height;
    for (int i = 0; i < 9; i++) {
        int u = x + i % 3 - 1, v = y + i / 3 - 1;
        around[i] =
            wp_sky_contains(search->sky, u, v) ? wp_peak_read(search, u, v) - sky.level : 0.0f;
    }
    if (wp_peak_is_pointed(around, search->drop, sky.noise)) {
        peak->x += wp_peak_fit(around[3], height, around[5], &peak->height);
        peak->y += wp_peak_fit(around[1], height, around[7], &peak->height);
        return height >=
               search->min_snr * sky.noise * (sky.level == mesh.level ? 1.0f : WP_RING_NOISE);
    }
    sky.level = mesh.level;
    sky.noise = fmaxf(sky.noise, mesh.noise);
    float value = wp_peak_read(search, x, y), least = search->min_snr * sky.noise;
    peak->height = value - sky.level;
    bool is_all_sky =
        peak->height < WP_SURELY_BROAD * sky.noise &&
        value - wp_peak_ring(search, x, y, 2.0f * WP_RING_RADIUS, WP_RING_PAIRS) < least;
    return peak->height > 0.0f && peak->height >= least && !is_all_sky &&
           wp_peak_centre_broad(search, sky, peak);
}

WP_INLINE bool wp_peak_at(const WpPeakSearch *search, int x, int y, WpPeak *peak)
{
    if (!wp_peak_is_highest(search, x, y) ||
        (search->selection && !(search->selection[wp_sky_index(search->sky, x, y)] > 0.0f)))
        return false;
    WpSkyCell mesh = wp_sky_at(search->sky, x, y),
              sky = {mesh.level, wp_peak_noise(search, x, y, mesh.noise)};
    float value = wp_peak_read(search, x, y), least = search->min_snr * sky.noise;
    /* A glance at the ring spares most peaks of the noise the rest. */
    if (wp_is_unbounded(value) ||
        !(value - fminf(mesh.level, wp_peak_ring(search, x, y, WP_RING_RADIUS, 2)) >=
          WP_GLANCE_SHARE * least))
        return false;
    sky.level = wp_peak_level(search, x, y, sky);
    WpPeak found = {(float)x, (float)y, value - sky.level, 0.0f};
    if (!(found.height > 0.0f) || !wp_peak_centre(search, sky, mesh, &found) ||
        wp_peak_is_on_ridge(search, x, y, value - sky.level, sky.noise))
        return false;
    found.snr = found.height < WP_MAX_SNR * sky.noise ? found.height / sky.noise : WP_MAX_SNR;
    *peak = found;
    return true;
}
