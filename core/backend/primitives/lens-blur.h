/* Depth of field. Pixels are sorted into slices by their defocus. Each slice is spread over its
 * iris, from running sums along its rows, and the slices are laid from the front to the back.
 *
 * A slice gets what the nearer ones have left of a pixel, and no more. Along a slope the shares add
 * up to 1, so there are no seams. Where less is covered, something hidden is missing: behind a
 * blurred foreground that is guessed, and elsewhere the rest makes up for it. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/pixel/pointwise.h"

/* On each side of the focus, for the largest radius. */
enum { WP_LENS_MAX_SLICES = 90, WP_LENS_MAX_RADIUS = 250 };

/* Up to this reach an iris has its soft rim. Beyond it each row has one span, which is as good to
 * the eye. */
enum { WP_LENS_SOFT_REACH = 10 };

/* Slices start a fifth of a pixel apart in radius, and the step grows by this share of the radius.
 */
#define WP_SLICE_STEP 0.2f
#define WP_SLICE_GROWTH 0.045f

/* In a row of an iris, the pixels from `left` up to `right`. They are offsets from the pixel that
 * gets the light to those that give it. */
typedef struct __attribute__((aligned(8))) {
    int16_t left, right;
    float weight;
} WpSpan;

typedef struct {
    int slices;  /* on each side; slice 0 is sharp, and the negative ones are nearer */
    float scale; /* that puts the last one at the largest radius */
    int reaches[WP_LENS_MAX_SLICES + 1];
    int middles[WP_LENS_MAX_SLICES + 1]; /* the index of each iris's middle row */
} WpLens;

/* Row i has the spans from starts[i] up to starts[i + 1]. */
typedef struct {
    const int *starts;
    const WpSpan *spans;
} WpIrises;

/* Premultiplied light, and how much of a pixel it covers. */
typedef struct {
    WpPixel light;
    float cover;
} WpSpread;

WP_INLINE float wp_slice_of_radius(float radius)
{
    return radius > 0.5f
               ? log1pf((radius - 0.5f) * (WP_SLICE_GROWTH / WP_SLICE_STEP)) / WP_SLICE_GROWTH
               : 0.0f;
}

static inline double wp_radius_of_slice(double slice)
{
    return 0.5 + expm1(slice * WP_SLICE_GROWTH) * WP_SLICE_STEP / WP_SLICE_GROWTH;
}

/* It lies between two slices, which share the pixel. */
WP_INLINE float wp_lens_place(const WpLens *lens, float defocus)
{
    return copysignf(fminf(wp_slice_of_radius(fabsf(defocus)) * lens->scale, (float)lens->slices),
                     defocus);
}

/* Any other pixel has NaN for its place, and is in no slice. */
WP_INLINE bool wp_is_lit(WpPixel p)
{
    return !wp_is_unbounded(p.r + p.g + p.b + p.a);
}

WP_INLINE float wp_share_in_slice(float place, int slice)
{
    float share = 1.0f - fabsf(place - (float)slice);
    return share > 0.0f ? share : 0.0f;
}

WP_INLINE WpSpread wp_spread_of(WpPixel p, float share)
{
    WpSpread spread = {share > 0.0f ? wp_scale(p, share) : wp_pixel(0, 0, 0, 0), share};
    return spread;
}

WP_INLINE WpSpread wp_lay_behind(WpSpread front, WpSpread slice)
{
    float left = 1.0f - front.cover;
    float share = slice.cover > left ? left / slice.cover : 1.0f;
    share = slice.cover > 0.0f && left > 0.0f ? share : 0.0f;
    WpSpread both = {wp_add_share(front.light, slice.light, share),
                     front.cover + slice.cover * share};
    return both;
}

/* The guess at what a pixel hides is the mean of the farther pixels in its iris, from a sample. */
enum { WP_GUESS_TAPS = 96 };

WP_INLINE bool wp_needs_guess(WpSpread spread, float place)
{
    return place < 0.0f && spread.cover < 0.99f;
}

/* A sunflower's spiral covers a disc evenly. `tap` is the last one, or 1 and 0. */
WP_INLINE WpPoint wp_next_guess_tap(float *tap, int index, int reach)
{
    const float cosine = -0.73736888f, sine = 0.67549029f; /* of the golden angle */
    float x = tap[0] * cosine - tap[1] * sine;
    tap[1] = tap[0] * sine + tap[1] * cosine;
    tap[0] = x;
    float distance = (float)reach * sqrtf(((float)index + 0.5f) / WP_GUESS_TAPS);
    WpPoint offset = {(int)rintf(tap[0] * distance), (int)rintf(tap[1] * distance)};
    return offset;
}

/* Twice its share, so that the gaps of the sample do not show. */
WP_INLINE WpSpread wp_add_guess(WpSpread guess, float own_place, float place, WpPixel p)
{
    WpSpread tap = wp_spread_of(p, wp_share_in_slice(fmaxf(own_place + 2.0f - place, 0.0f), 0) *
                                       (2.0f / WP_GUESS_TAPS));
    WpSpread sum = {wp_add_share(guess.light, tap.light, 1.0f), guess.cover + tap.cover};
    return isnan(place) ? guess : sum;
}

WP_INLINE WpPixel wp_lens_result(WpSpread spread, WpPixel own)
{
    return spread.cover > 1e-6f ? wp_scale(spread.light, 1.0f / spread.cover) : own;
}

/* Both images are seen premultiplied, and `defocus` is plain floats. Borders are extended. */
static inline void wp_lens_blur(WpBackend *backend, const WpView *src, const WpView *defocus,
                                const WpView *dst, const WpLens *lens, WpBytes starts,
                                WpBytes spans)
{
    int reach = lens->reaches[lens->slices];
    WpTask task = {.primitive = WP_PRIMITIVE_lens_blur,
                   .in = {*src, *defocus},
                   .out = *dst,
                   .args = {lens, sizeof *lens},
                   .blobs = {starts, spans},
                   .window = {-reach, -reach, 2 * reach + 1, 2 * reach + 1},
                   .edge = WP_EDGE_CLAMP,
                   .tiles = {.scratch_bytes = sizeof(WpPixel) + sizeof(float)}};
    wp_backend_run(backend, &task);
}
