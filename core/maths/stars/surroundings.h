/* What lies around a peak of a matched filter's response: a sky that the mesh cannot follow, or a
 * ridge that the peak is only a bump on. */
#pragma once

#include "sky.h"

typedef struct {
    const float *response;
    const float *selection; /* may be NULL */
    WpSky sky;              /* of the response */
    WpSkyCell *rough_cells; /* the same with a lag */
    WpSkyCell *pixel_cells; /* of the image before the filter */
    float noise_gain;       /* of the filter */
    float width;            /* of a star, at half its height */
    float min_snr;
    float drop;     /* the share that a star's response loses one pixel from its centre */
    int max_radius; /* anything that reaches further is no star */
} WpPeakSearch;

/* In widths: from where a star's response is gone. */
#define WP_RING_RADIUS 2.5f
#define WP_FLANK_DISTANCE 2.0f

/* In deviations: from where the ring is believed, rather than the mesh. */
#define WP_RING_DOUBT 1.0f
#define WP_RINGS_DOUBT 0.3f

/* The noise by differences counts only where it is less by this factor, and not by chance. */
#define WP_ROUGH_MARGIN 1.15f

/* A ridge is one from this many deviations, and a peak part of it from this share of its height. A
 * single ray says less than two opposite ones. */
#define WP_LEAST_RIDGE 1.7f
#define WP_RIDGE_SHARE 0.3f
#define WP_LEAST_RAY 2.5f
#define WP_RAY_SHARE 0.4f

enum { WP_RING_PAIRS = 8, WP_RIDGE_WAYS = 32, WP_RAY_POINTS = 4 };

WP_INLINE float wp_peak_read(const WpPeakSearch *search, int x, int y)
{
    return search->response[wp_sky_index(search->sky, x, y)];
}

/* NaN outside. */
WP_INLINE float wp_peak_read_near(const WpPeakSearch *search, int x, int y, float dx, float dy)
{
    int u = x + (int)rintf(dx), v = y + (int)rintf(dy);
    return wp_sky_contains(search->sky, u, v) ? wp_peak_read(search, u, v) : NAN;
}

/* One of `ways` in half a turn, around a square, which needs no sine and rounds alike anywhere. */
WP_INLINE void wp_peak_way(int way, int ways, float *dx, float *dy)
{
    float along = (float)(4 * (way % (ways / 2)) - ways) / (float)ways;
    float scale = 1.0f / sqrtf(1.0f + along * along);
    *dx = 2 * way < ways ? scale : -along * scale;
    *dy = 2 * way < ways ? along * scale : scale;
}

/* Opposite points vote with their mean, so a slope does not matter. A bright neighbour raises many
 * votes, but no pair at both ends. NaN in a corner. */
WP_INLINE float wp_peak_ring(const WpPeakSearch *search, int x, int y, float widths, int pairs)
{
    float votes[WP_RING_PAIRS], radius = widths * fmaxf(search->width, 1.6f), most = -INFINITY, dx,
                                dy;
    for (int i = 0; i < pairs; i++) {
        wp_peak_way(i, pairs, &dx, &dy);
        float ahead = wp_peak_read_near(search, x, y, radius * dx, radius * dy);
        float behind = wp_peak_read_near(search, x, y, -radius * dx, -radius * dy);
        votes[i] = 0.5f * (ahead + behind);
        most = wp_at_least(votes[i] - 0.5f * fabsf(ahead - behind), most);
    }
    float median = wp_lower_median(votes, pairs);
    return pairs > 2 && most < median ? most : median;
}

WP_INLINE float wp_peak_noise_in(const WpPeakSearch *search, WpSkyCell *cells, int x, int y)
{
    WpSky sky = search->sky;
    sky.cells = cells;
    return wp_sky_at(sky, x, y).noise;
}

/* A filter that the border cuts off no longer cancels a pattern, such as a colour mosaic. */
WP_INLINE float wp_peak_noise(const WpPeakSearch *search, int x, int y, float of_mesh)
{
    int margin = wp_lesser(wp_lesser(x, search->sky.width - 1 - x),
                           wp_lesser(y, search->sky.height - 1 - y));
    if ((float)margin < 1.5f * search->width)
        return fmaxf(of_mesh,
                     search->noise_gain * wp_peak_noise_in(search, search->pixel_cells, x, y));
    return fminf(of_mesh, WP_ROUGH_MARGIN * wp_peak_noise_in(search, search->rough_cells, x, y));
}

WP_INLINE float wp_beyond_doubt(float off, float doubt)
{
    float belief = wp_at_most(wp_at_least(fabsf(off) / doubt - 1.0f, 0.0f), 1.0f);
    return belief > 0.0f ? belief * off : 0.0f;
}

/* The mesh's level, which has less noise, unless the ring is clearly elsewhere. Less will do where
 * a wider ring is raised too, as it is for some way beside a step. */
WP_INLINE float wp_peak_level(const WpPeakSearch *search, int x, int y, WpSkyCell sky)
{
    float near = wp_peak_ring(search, x, y, WP_RING_RADIUS, WP_RING_PAIRS) - sky.level;
    float far = wp_peak_ring(search, x, y, 2.0f * WP_RING_RADIUS, WP_RING_PAIRS) - sky.level;
    float off = wp_beyond_doubt(near, WP_RING_DOUBT * sky.noise);
    if (near > 0.0f && far > 0.0f)
        off = fmaxf(off, wp_beyond_doubt(sqrtf(near * far), WP_RINGS_DOUBT * sky.noise));
    return sky.level + off;
}

/* How far a ray's points stand above their flanks. */
WP_INLINE void wp_peak_ray(const WpPeakSearch *search, int x, int y, float dx, float dy,
                           float *heights)
{
    float width = fmaxf(search->width, 2.0f), flank = WP_FLANK_DISTANCE * width;
    for (int i = 0; i < WP_RAY_POINTS; i++) {
        float distance = (2.0f + 1.75f * (float)i) * width, u = distance * dx, v = distance * dy;
        heights[i] =
            wp_peak_read_near(search, x, y, u, v) -
            wp_mean_of_known(wp_peak_read_near(search, x, y, u - flank * dy, v + flank * dx),
                             wp_peak_read_near(search, x, y, u + flank * dy, v - flank * dx));
    }
}

/* Whether the peak lies on a trail, a spike or the rim of a step, and is not much above that.
 * It takes a whole ray, or most points of two, so a neighbouring star is not enough. */
WP_INLINE bool wp_peak_is_on_ridge(const WpPeakSearch *search, int x, int y, float height,
                                   float noise)
{
    float least_ridge = fmaxf(WP_LEAST_RIDGE * noise,
                              fminf(WP_RIDGE_SHARE * height, height - search->min_snr * noise));
    float least_ray = fmaxf(WP_LEAST_RAY * noise, WP_RAY_SHARE * height);
    for (int way = 0; way < WP_RIDGE_WAYS; way++) {
        float heights[2 * WP_RAY_POINTS], dx, dy;
        wp_peak_way(way, WP_RIDGE_WAYS, &dx, &dy);
        int known = 0, high = 0;
        for (int side = 0; side < 2; side++) {
            float *ray = heights + side * WP_RAY_POINTS;
            wp_peak_ray(search, x, y, side ? -dx : dx, side ? -dy : dy, ray);
            bool is_whole = true;
            for (int i = 0; i < WP_RAY_POINTS; i++) {
                is_whole &= ray[i] > least_ray;
                known += !isnan(ray[i]);
                high += ray[i] > least_ridge;
            }
            if (is_whole)
                return true;
        }
        if (known >= WP_RAY_POINTS && high >= WP_RAY_POINTS && 4 * high >= 3 * known)
            return true;
    }
    return false;
}
