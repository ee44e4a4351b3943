#include "median.h"

/* A loop vectorises only where the component is a constant. */
WP_INLINE void read_as(WpComponent component, const void *values, int count, int32_t *restrict keys)
{
    for (int i = 0; i < count; i++)
        keys[i] = wp_key_at(values, component, i);
}

WP_INLINE void write_as(WpComponent component, void *restrict values, int count,
                        const int32_t *keys)
{
    for (int i = 0; i < count; i++)
        wp_key_store(values, component, i, keys[i]);
}

/* With alpha there are 2 or 4 channels, so a mask finds it without breaking up the vector. */
static bool hide(int32_t *keys, int count, int colors)
{
    int clear = 0;
    for (int i = 0; i < count; i++)
        clear |= ((i & colors) == colors) & (keys[i] <= 0);
    for (int i = 0; clear && i < count; i++)
        if ((i & colors) != colors && keys[i | colors] <= 0)
            keys[i] = WP_KEY_HIDDEN;
    return clear;
}

void wp_stored_load(const WpTask *task, int x, int y, int count, uint8_t *out)
{
    const WpView *view = task->in;
    int row = wp_edge_index(y, view->height, task->edge);
    if (row != WP_OUTSIDE)
        wp_row_sync_load(view, row);
    wp_view_gather_row(*view, x, y, count, task->edge, out);
}

bool wp_keys_load(const WpTask *task, int x, int y, int count, int32_t *keys)
{
    enum { RUN = 256 };
    WpFormat format = task->in->format;
    int channels = wp_format_channels(format);
    int32_t stored[4 * RUN];
    for (int done = 0; done < count; done += RUN) {
        int run = MIN(RUN, count - done);
        wp_stored_load(task, x + done, y, run, (uint8_t *)stored);
        if (format.component == WP_U8)
            read_as(WP_U8, stored, run * channels, keys + done * channels);
        else if (format.component == WP_U16)
            read_as(WP_U16, stored, run * channels, keys + done * channels);
        else
            read_as(WP_FLOAT, stored, run * channels, keys + done * channels);
    }
    return format.has_alpha && hide(keys, count * channels, format.colors);
}

void wp_keys_store(const WpTask *task, int x, int y, int count, const int32_t *keys)
{
    const WpView *view = &task->out;
    void *values = wp_view_at(view, x, y);
    int total = count * wp_format_channels(view->format);
    if (view->format.component == WP_U8)
        write_as(WP_U8, values, total, keys);
    else if (view->format.component == WP_U16)
        write_as(WP_U16, values, total, keys);
    else
        write_as(WP_FLOAT, values, total, keys);
    wp_row_sync_store(view, y, count);
}
