/* Stored pixels to lanes and back, in short stages over runs that stay in the first cache. */
#include "isa.h"

enum { RUN = 256, LEVELS = 256 };

/* Every 8-bit level in `space`, for an image that is stored in the other one. */
static const float *levels_in(WpSpace space)
{
    static float levels[2][LEVELS];
    static gsize ready;
    if (g_once_init_enter(&ready)) {
        for (int i = 0; i < LEVELS; i++) {
            levels[WP_LINEAR][i] = wp_to_linear((float)i / UINT8_MAX);
            levels[WP_PERCEPTUAL][i] = wp_to_perceptual((float)i / UINT8_MAX);
        }
        g_once_init_leave(&ready, 1);
    }
    return levels[space];
}

static void look_up(const WpView *view, const guint8 *restrict in, int count, float *restrict out)
{
    const float *levels = levels_in(view->space);
    int channels = wp_format_channels(view->format);
    if (channels == 4) {
        for (int i = 0; i < count; i++, in += 4)
            ((WpLanes *)out)[i] = (WpLanes){levels[in[0]], levels[in[1]], levels[in[2]],
                                            (float)in[3] * (1.0f / UINT8_MAX)};
        return;
    }
    for (int i = 0; i < count * channels; i++)
        out[i] = levels[in[i]];
    for (int i = 1; channels == 2 && i < 2 * count; i += 2)
        out[i] = (float)in[i] * (1.0f / UINT8_MAX);
}

static void change_space(WpFormat format, WpSpace to, float *values, int pixels)
{
    /* With alpha there are 2 or 4 channels, so a mask finds it without breaking up the vector. */
    int channels = wp_format_channels(format), count = pixels * channels;
    int mask = channels - 1, alpha = format.has_alpha ? mask : -1;
    if (to == WP_LINEAR) {
        for (int i = 0; i < count; i++)
            values[i] = (i & mask) == alpha ? values[i] : wp_to_linear(values[i]);
    } else {
        for (int i = 0; i < count; i++)
            values[i] = (i & mask) == alpha ? values[i] : wp_to_perceptual(values[i]);
    }
}

/* These two move RGB as four floats at a time, so the packed side has room for whole pixels. */
static void spread(const float *restrict in, int channels, int count, WpPixel *restrict out)
{
    if (channels == 3) {
        for (int i = 0; i < count; i++, in += 3) {
            memcpy(&out[i], in, sizeof *out);
            out[i].a = 1;
        }
    } else {
        /* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): it loses count of the channels */
        for (int i = 0; i < count; i++, in += channels)
            out[i] = wp_pixel(in[0], in[0], in[0], channels == 2 ? in[1] : 1);
        /* NOLINTEND(clang-analyzer-core.CallAndMessage) */
    }
}

static void gather(const WpPixel *restrict in, int channels, int count, float *restrict out)
{
    if (channels == 3) {
        for (int i = 0; i < count; i++, out += 3)
            memcpy(out, &in[i], sizeof *in);
        return;
    }
    for (int i = 0; i < count; i++, out += channels) {
        out[0] = in[i].r;
        if (channels == 2)
            out[1] = in[i].a;
    }
}

/* Whether premultiplying is all that lies between the stored pixels and the lanes. */
static bool takes_one_stage(const WpView *view)
{
    WpFormat format = view->format;
    return view->premultiplied && format.colors == 3 && view->space == format.space &&
           (format.component == WP_U8 || format.component == WP_FLOAT);
}

static void load_run(const WpView *view, int lanes, const guint8 *in, int count, float *out)
{
    WpPixel buffer[RUN];
    int channels = wp_format_channels(view->format);
    float *packed = channels == lanes ? out : (float *)buffer;
    bool curved = view->space != view->format.space;

    if (takes_one_stage(view))
        return wp_row_premultiply(in, view->format.component == WP_U8, count, (WpPixel *)out);
    if (curved && view->format.component == WP_U8) {
        look_up(view, in, count, packed);
    } else {
        wp_components_read(view->format.component, in, count * channels, packed);
        if (curved)
            change_space(view->format, view->space, packed, count);
    }

    WpPixel *pixels = (WpPixel *)out;
    if (channels != lanes)
        spread(packed, channels, count, pixels);
    if (view->premultiplied)
        wp_row_premultiply(pixels, false, count, pixels);
}

static void store_run(const WpView *view, int lanes, const float *in, int count, guint8 *out)
{
    WpPixel straight[RUN], packed[RUN];
    float *values = NULL; /* set once they are ours to change */
    int channels = wp_format_channels(view->format);

    if (takes_one_stage(view))
        return wp_row_unpremultiply((const WpPixel *)in, count, view->format.component == WP_U8,
                                    out);
    if (view->premultiplied) {
        wp_row_unpremultiply((const WpPixel *)in, count, false, straight);
        in = values = (float *)straight;
    }
    if (channels != lanes) {
        gather((const WpPixel *)in, channels, count, (float *)packed);
        in = values = (float *)packed;
    }
    if (view->space != view->format.space) {
        if (!values)
            in = values = memcpy(packed, in, sizeof *in * count * channels);
        change_space(view->format, view->format.space, values, count);
    }
    wp_components_write(view->format.component, in, count * channels, out);
}

void wp_row_load(const WpView *view, int lanes, int x, int y, int count, float *out)
{
    wp_row_sync_load(view, y);
    for (int done = 0; done < count; done += RUN)
        load_run(view, lanes, wp_view_at(view, x + done, y), MIN(RUN, count - done),
                 out + done * lanes);
}

void wp_row_store(const WpView *view, int lanes, int x, int y, int count, const float *in)
{
    for (int done = 0; done < count; done += RUN)
        store_run(view, lanes, in + done * lanes, MIN(RUN, count - done),
                  wp_view_at(view, x + done, y));
    wp_row_sync_store(view, y, count);
}

static void load_extended(const WpView *view, WpEdge edge, int lanes, WpPoint start, int count,
                          float *out)
{
    int x = start.x, y = start.y;
    int row = wp_edge_index(y, view->height, edge);
    for (int end = x + count; x < end;) {
        int column = wp_edge_index(x, view->width, edge);
        int run = column == x && x >= 0 ? MIN(end, view->width) - x : 1;
        if (row == WP_OUTSIDE || column == WP_OUTSIDE)
            memset(out, 0, sizeof *out * run * lanes);
        else
            wp_row_load(view, lanes, column, row, run, out);
        x += run;
        out += run * lanes;
    }
}

void wp_row_load_extended(const WpView *view, WpEdge edge, int x, int y, int count, float *out)
{
    load_extended(view, edge, wp_format_lanes(view->format), (WpPoint){x, y}, count, out);
}

void wp_pixels_load_extended(const WpView *view, WpEdge edge, int x, int y, int count, WpPixel *out)
{
    load_extended(view, edge, 4, (WpPoint){x, y}, count, (float *)out);
    for (int i = 0; edge == WP_EDGE_ZERO && !view->format.has_alpha && i < count; i++)
        out[i].a = 1;
}
