/* Depth maps as they come from a stereo pair or a renderer. */
#include <glib/gi18n-lib.h>

#include "core/algo/quantile.h"
#include "core/backend/cpu/convert.h"
#include "core/backend/primitives/pointwise.h"
#include "lens.h"

enum { SAMPLES = 16384 };

/* Of a map in units of its own, this share may lie beyond each end. */
#define OUTLIERS 0.001

static WpImage *to_plane(const WpImage *image, GError **error)
{
    WpFormat format = image->format;
    format.component = WP_FLOAT;
    g_autoptr(WpImage) floats = wp_image_convert(image, format, NULL, error);
    if (!floats || wp_format_channels(format) == 1)
        return g_steal_pointer(&floats);
    WpImage *plane = wp_image_new(image->width, image->height,
                                  (WpFormat){WP_FLOAT, format.space, 1, false}, error);
    const float *in = (const float *)floats->pixels;
    for (size_t i = 0; plane && i < (size_t)image->width * image->height;
         i++, in += wp_format_channels(format))
        ((float *)plane->pixels)[i] =
            (format.colors == 1 ? *in : wp_luminance(wp_pixel(in[0], in[1], in[2], 1))) *
            (format.has_alpha ? in[format.colors] : 1);
    return plane;
}

/* A hole takes the lesser of the values at its two ends. In a disparity map that is the farther
 * one, which the other camera could not see. Returns whether the line has any value. */
static bool fill_line(float *values, int count, size_t stride)
{
    float before = NAN;
    for (int at = 0, end = 0; at < count; at = ++end) {
        while (end < count && wp_is_unbounded(values[end * stride]))
            end++;
        float after = end < count ? values[end * stride] : NAN;
        for (; at < end; at++)
            values[at * stride] = fminf(before, after);
        before = after;
    }
    return !isnan(*values);
}

static void fill_holes(const WpImage *map)
{
    float *values = (float *)map->pixels;
    bool is_whole = true;
    for (int y = 0; y < map->height; y++)
        is_whole &= fill_line(values + (size_t)y * map->width, map->width, 1);
    for (int x = 0; !is_whole && x < map->width; x++)
        fill_line(values + x, map->height, map->width);
}

static void stretch(WpLayer *layer)
{
    const WpImage *map = layer->image;
    g_autofree float *samples = g_new(float, SAMPLES);
    for (int i = 0; i < SAMPLES; i++) {
        WpPoint at = wp_strewn(i, map->width, map->height);
        samples[i] = *(const float *)wp_image_at(map, at.x, at.y);
    }
    float low = wp_quantile(samples, SAMPLES, OUTLIERS),
          high = wp_quantile(samples, SAMPLES, 1 - OUTLIERS);
    if (!(low < -0.5f || high > 1.5f) || low == high)
        return;
    for (size_t i = 0; i < (size_t)map->width * map->height; i++)
        ((float *)map->pixels)[i] = (((float *)map->pixels)[i] - low) / (high - low);
    layer->warning =
        g_strdup_printf(_("The depth runs from %.4g to %.4g, which count as 0 and 1"), low, high);
}

bool wp_depth_refine(WpLayer *layer, GError **error)
{
    if (layer->image->format.component < WP_HALF)
        return true;
    if (!wp_layer_set_image(layer, to_plane(layer->image, error)))
        return false;
    fill_holes(layer->image);
    if (isnan(*(const float *)layer->image->pixels))
        return wp_refuse(error, _("the depth map has no finite value"));
    stretch(layer);
    return true;
}

double wp_depth_at(const WpImage *map, WpPoint pixel)
{
    return wp_depth_of(wp_image_pixel(map, pixel, map->format.space));
}
