#include "profile.h"
#include "core/base/error.h"
#include "core/maths/pixel/pointwise.h"

#include <lcms2.h>

enum { LEVELS = 256 };
#define HALF_A_LEVEL (0.5f / (LEVELS - 1))

/* Tables of 16 bits are flat near black. With this slope, each level still comes back as itself. */
#define LEAST_SLOPE 1e-6

struct WpProfile {
    GBytes *icc;
    int colors;
    bool is_linear;
    cmsToneCurve *tones[3];
    WpCurves *curves;        /* NULL where they are sRGB's */
    cmsHTRANSFORM from_srgb; /* NULL where the primaries are sRGB's, or none can be had */
};

typedef void Handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Handle, cmsCloseProfile)

const WpPrimaries wp_srgb_primaries = {{0.3127, 0.329}, {0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}};

static Handle *open_icc(GBytes *icc)
{
    return cmsOpenProfileFromMem(g_bytes_get_data(icc, NULL), g_bytes_get_size(icc));
}

static float level(int index)
{
    return (float)index / (LEVELS - 1);
}

/* The light of one colour or, where the profile has no curve for each, that of the greys. */
static cmsToneCurve *sample_tone(Handle *handle, int colors, int color, bool has_curves)
{
    float ramp[LEVELS * 3], light[LEVELS][3], tone[LEVELS];
    for (int i = 0; i < LEVELS * colors; i++)
        ramp[i] = !has_curves || i % colors == color ? level(i / colors) : 0;
    g_autoptr(Handle) xyz = cmsCreateXYZProfile();
    cmsHTRANSFORM transform =
        cmsCreateTransform(handle, colors == 1 ? TYPE_GRAY_FLT : TYPE_RGB_FLT, xyz, TYPE_XYZ_FLT,
                           INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
    if (!transform)
        return NULL;
    cmsDoTransform(transform, ramp, light, LEVELS);
    cmsDeleteTransform(transform);
    for (int i = 0; i < LEVELS; i++) /* a primary such as ProPhoto's blue has hardly any Y */
        tone[i] = light[i][1] + (has_curves ? light[i][0] + light[i][2] : 0);
    return cmsBuildTabulatedToneCurveFloat(NULL, LEVELS, tone);
}

/* A formula is taken as it is. Little CMS evaluates tables in steps, so those are sampled. */
static cmsToneCurve *read_tone(Handle *handle, int colors, int color)
{
    static const cmsTagSignature tags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    const cmsToneCurve *tag = cmsReadTag(handle, colors == 1 ? cmsSigGrayTRCTag : tags[color]);
    bool has_curves = tag && cmsGetPCS(handle) == cmsSigXYZData &&
                      !cmsIsCLUT(handle, INTENT_PERCEPTUAL, LCMS_USED_AS_INPUT);
    return has_curves && cmsGetToneCurveParametricType(tag)
               ? cmsDupToneCurve(tag)
               : sample_tone(handle, colors, color, has_curves);
}

/* With black at 0 and white at 1. */
static double light_of(const cmsToneCurve *tone, float value)
{
    double black = cmsEvalToneCurveFloat(tone, 0), white = cmsEvalToneCurveFloat(tone, 1);
    return white > black ? (cmsEvalToneCurveFloat(tone, value) - black) / (white - black) : NAN;
}

/* Above white it goes on as the power that it ends with. */
static void tabulate(const cmsToneCurve *tone, float *table)
{
    const float near_white = 0.9f;
    double power = fmin(fmax(log(light_of(tone, near_white)) / logf(near_white), 1), 3);
    double black = cmsEvalToneCurveFloat(tone, 0), white = cmsEvalToneCurveFloat(tone, 1),
           light = 0;
    for (int i = 0; i < WP_KNOTS; i++) {
        float value = wp_knot(i);
        light =
            value >= 1
                ? pow(value, power)
                : fmin(fmax(light, (cmsEvalToneCurveFloat(tone, value) - black) / (white - black)),
                       1);
        table[i] = (float)(light + LEAST_SLOPE * (value - light));
    }
}

static void invert(const float *table, float *inverse)
{
    for (int i = 0, at = 0; i < WP_KNOTS; i++) {
        float light = wp_knot(i);
        while (at < WP_KNOTS - 2 && table[at + 1] <= light)
            at++;
        double share = ((double)light - table[at]) / ((double)table[at + 1] - table[at]);
        inverse[i] = (float)(wp_knot(at) + share * (wp_knot(at + 1) - wp_knot(at)));
    }
}

static bool read_curves(WpProfile *profile, Handle *handle)
{
    bool is_srgb = true;
    profile->is_linear = true;
    for (int color = 0; color < 3; color++) {
        profile->tones[color] = read_tone(handle, profile->colors, color % profile->colors);
        if (!profile->tones[color] || !isfinite(light_of(profile->tones[color], 0.5f)))
            return false;
        for (int i = 0; i < LEVELS; i++) {
            float light = (float)light_of(profile->tones[color], level(i));
            is_srgb &= fabsf(wp_to_perceptual(light) - level(i)) < HALF_A_LEVEL;
            profile->is_linear &=
                fabsf(wp_to_perceptual(light) - wp_to_perceptual(level(i))) < HALF_A_LEVEL;
        }
    }
    profile->curves = is_srgb ? NULL : g_new(WpCurves, 1);
    for (int color = 0; profile->curves && color < 3; color++) {
        tabulate(profile->tones[color], profile->curves->tables[WP_LINEAR][color]);
        invert(profile->curves->tables[WP_LINEAR][color],
               profile->curves->tables[WP_PERCEPTUAL][color]);
    }
    return true;
}

/* With the intent that GIMP takes for its own paint. */
static cmsHTRANSFORM new_transform(Handle *from, Handle *to)
{
    return cmsCreateTransform(from, TYPE_RGBA_FLT, to, TYPE_RGBA_FLT, INTENT_PERCEPTUAL,
                              cmsFLAGS_NOOPTIMIZE | cmsFLAGS_BLACKPOINTCOMPENSATION);
}

static WpPixel change_space(const WpCurves *curves, WpPixel p, WpSpace from, WpSpace to)
{
    if (curves)
        return wp_apply_curves(curves, p, from, to);
    return wp_pixel(wp_change_space(p.r, from, to), wp_change_space(p.g, from, to),
                    wp_change_space(p.b, from, to), p.a);
}

/* In the profile's primaries, unless that is NULL. */
static WpPixel light_of_srgb(const WpProfile *profile, WpPixel color)
{
    if (!profile || !profile->from_srgb)
        return change_space(NULL, color, WP_PERCEPTUAL, WP_LINEAR);
    cmsDoTransform(profile->from_srgb, &color, &color, 1);
    return change_space(profile->curves, color, WP_PERCEPTUAL, WP_LINEAR);
}

static void read_primaries(WpProfile *profile, Handle *handle)
{
    g_autoptr(Handle) srgb = cmsCreate_sRGBProfile();
    profile->from_srgb = profile->colors == 3 ? new_transform(srgb, handle) : NULL;
    const WpPixel probes[] = {{0.9f, 0.3f, 0.3f, 1}, {0.3f, 0.9f, 0.3f, 1}, {0.3f, 0.3f, 0.9f, 1}};
    float most = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        WpPixel in = probes[i],
                out = change_space(NULL, light_of_srgb(profile, in), WP_LINEAR, WP_PERCEPTUAL);
        most = fmaxf(fmaxf(most, fabsf(out.r - in.r)),
                     fmaxf(fabsf(out.g - in.g), fabsf(out.b - in.b)));
    }
    if (most < HALF_A_LEVEL)
        g_clear_pointer(&profile->from_srgb, cmsDeleteTransform);
}

WpProfile *wp_profile_new(const void *icc, size_t bytes)
{
    g_autoptr(WpProfile) profile = g_new0(WpProfile, 1);
    profile->icc = g_bytes_new(icc, bytes);
    g_autoptr(Handle) handle = bytes > 0 ? open_icc(profile->icc) : NULL;
    cmsColorSpaceSignature model = handle ? cmsGetColorSpace(handle) : 0;
    profile->colors = model == cmsSigGrayData ? 1 : model == cmsSigRgbData ? 3 : 0;
    if (!profile->colors || !read_curves(profile, handle))
        return NULL;
    read_primaries(profile, handle);
    return g_steal_pointer(&profile);
}

static WpProfile *new_from_tone(int colors, cmsToneCurve *tone, const WpPrimaries *primaries)
{
    cmsCIExyY white = {primaries->white[0], primaries->white[1], 1};
    cmsCIExyYTRIPLE corners = {{primaries->red[0], primaries->red[1], 1},
                               {primaries->green[0], primaries->green[1], 1},
                               {primaries->blue[0], primaries->blue[1], 1}};
    g_autoptr(Handle) handle =
        colors == 1 ? cmsCreateGrayProfile(cmsD50_xyY(), tone)
                    : cmsCreateRGBProfile(&white, &corners, (cmsToneCurve *[]){tone, tone, tone});
    cmsFreeToneCurve(tone);
    cmsUInt32Number bytes = 0;
    if (!handle || !cmsSaveProfileToMem(handle, NULL, &bytes))
        return NULL;
    g_autofree guint8 *icc = g_malloc(bytes);
    if (!cmsSaveProfileToMem(handle, icc, &bytes))
        return NULL;
    /* A fixed date, so that a run gives the same file each time. */
    const cmsDateTimeNumber date = {GUINT16_TO_BE(2000), GUINT16_TO_BE(1), .day = GUINT16_TO_BE(1)};
    memcpy(icc + offsetof(cmsICCHeader, date), &date, sizeof date);
    return wp_profile_new(icc, bytes);
}

WpProfile *wp_profile_new_from_gamma(int colors, double gamma, const WpPrimaries *primaries)
{
    enum { WITH_STRAIGHT_FOOT = 4 };
    static const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return new_from_tone(colors,
                         gamma > 0 ? cmsBuildGamma(NULL, gamma)
                                   : cmsBuildParametricToneCurve(NULL, WITH_STRAIGHT_FOOT, srgb),
                         primaries);
}

/* 1/2.2 is what programs write for sRGB, as the standard tells them to. */
WpProfile *wp_profile_new_from_png(int colors, double exponent, const WpPrimaries *primaries)
{
    bool is_srgb = !(exponent > 0) || fabs(1 / exponent - 2.2) < 0.005;
    g_autoptr(WpProfile) profile =
        wp_profile_new_from_gamma(colors, is_srgb ? 0 : 1 / exponent, primaries);
    return wp_profile_is_srgb(profile) ? NULL : g_steal_pointer(&profile);
}

WpProfile *wp_profile_for_rgb(const WpProfile *profile)
{
    if (!profile)
        return NULL;
    if (profile->colors == 3)
        return wp_profile_new(g_bytes_get_data(profile->icc, NULL), g_bytes_get_size(profile->icc));
    if (cmsGetToneCurveParametricType(profile->tones[0]))
        return new_from_tone(3, cmsDupToneCurve(profile->tones[0]), &wp_srgb_primaries);
    guint16 lights[LEVELS];
    for (int i = 0; i < LEVELS; i++)
        lights[i] = wp_quantize((float)light_of(profile->tones[0], level(i)), UINT16_MAX);
    return new_from_tone(3, cmsBuildTabulatedToneCurve16(NULL, LEVELS, lights), &wp_srgb_primaries);
}

void wp_profile_free(WpProfile *profile)
{
    if (!profile)
        return;
    g_clear_pointer(&profile->from_srgb, cmsDeleteTransform);
    cmsFreeToneCurveTriple(profile->tones);
    g_free(profile->curves);
    g_bytes_unref(profile->icc);
    g_free(profile);
}

GBytes *wp_profile_icc(const WpProfile *profile)
{
    return profile ? profile->icc : NULL;
}

int wp_profile_colors(const WpProfile *profile)
{
    return profile->colors;
}

bool wp_profile_equals(const WpProfile *a, const WpProfile *b)
{
    return a && b ? g_bytes_equal(a->icc, b->icc) : a == b;
}

bool wp_profile_is_linear(const WpProfile *profile)
{
    return profile && profile->is_linear;
}

bool wp_profile_is_srgb(const WpProfile *profile)
{
    return !profile || (!profile->curves && !profile->from_srgb);
}

const WpCurves *wp_profile_curves(const WpProfile *profile)
{
    return profile ? profile->curves : NULL;
}

void wp_profile_from_srgb(const WpProfile *profile, WpFormat format, WpPixel *pixels, size_t count)
{
    if (wp_profile_is_srgb(profile) && format.colors == 3 && format.space == WP_PERCEPTUAL)
        return;
    for (WpPixel *p = pixels; p < pixels + count; p++) {
        WpPixel light = light_of_srgb(format.colors == 3 ? profile : NULL, *p);
        if (format.colors == 1)
            light.r = light.g = light.b = wp_luminance(light);
        *p = change_space(wp_profile_curves(profile), light, WP_LINEAR, format.space);
    }
}

void wp_profile_to_srgb(const WpProfile *profile, WpPixel *pixels, size_t count)
{
    g_autoptr(Handle) own = open_icc(profile->icc), srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform = own ? new_transform(own, srgb) : NULL;
    for (size_t i = 0; transform && i < count; i++)
        cmsDoTransform(transform, &pixels[i], &pixels[i], 1);
    g_clear_pointer(&transform, cmsDeleteTransform);
}
