#include "core/backend/primitives/epilogue.h"
#include "core/backend/cpu/simd/isa.h"

enum { RUN = 256, TILE_WIDTH = 1024, TILE_HEIGHT = 16 };

static void sharpen_run(const WpTask *task, int x, int y, int count, const float *sums)
{
    WpSharpening how = task->epilogue.sharpening;
    const WpView *image = &task->in[1];
    int lanes = wp_format_lanes(image->format);
    bool has_alpha = image->format.has_alpha;
    WpPixel pixels[RUN];
    float *values = (float *)pixels;
    wp_row_load(image, lanes, x, y, count, values);
    for (int i = 0; lanes == 1 && i < count; i++)
        values[i] = wp_sharpened(how, values[i], values[i] - sums[i]);
    for (int i = 0; lanes > 1 && i < count; i++) {
        const float *sum = sums + 4 * i;
        float coverage = sum[3];
        pixels[i] =
            wp_sharpen(how, pixels[i], wp_pixel(sum[0], sum[1], sum[2], has_alpha ? coverage : 1));
    }
    wp_row_store(&task->out, lanes, x, y, count, values);
}

static float *plane_at(const WpView *plane, int x, int y)
{
    return (float *)wp_view_at(plane, x, CLAMP(y, 0, plane->height - 1));
}

static void divide_row(WpLucyRound round, const float *data, int count, const float *sums,
                       float *out)
{
#pragma GCC ivdep
    for (int i = 0; i < count; i++)
        out[i] = wp_lucy_divide(round, sums[i], data[i]);
}

/* `left` and `right` are the steps to the neighbours, which are 0 at a border. */
WP_INLINE void update_run(const WpTask *task, int x, int y, int count, const float *sums, int left,
                          int right)
{
    WpLucyRound round = task->epilogue.round;
    const WpView *estimate = &task->in[1];
    const float *row = plane_at(estimate, x, y), *above = plane_at(estimate, x, y - 1),
                *below = plane_at(estimate, x, y + 1), *before = plane_at(&task->in[2], x, y);
    float *out = plane_at(&task->out, x, y);
#pragma GCC ivdep
    for (int i = 0; i < count; i++) {
        WpCross at = {row[i], row[i - left], row[i + right], above[i], below[i]};
        out[i] = wp_lucy_update(round, sums[i], row[i], wp_lucy_drift(round, at, before[i]));
    }
}

static void update_row(const WpTask *task, int x, int y, int count, const float *sums)
{
    int width = task->out.width, first = x == 0, last = x + count == width && width > 1;
    update_run(task, x, y, first, sums, 0, width > 1);
    update_run(task, x + first, y, count - first - last, sums + first, 1, 1);
    update_run(task, width - 1, y, last, sums + count - 1, 1, 0);
}

void wp_row_finish(const WpTask *task, int x, int y, int count, const float *sums)
{
    int lanes = wp_format_lanes(task->in->format);
    switch (task->epilogue.kind) {
    case WP_EPILOGUE_SHARPEN:
        for (int done = 0; done < count; done += RUN)
            sharpen_run(task, x + done, y, MIN(RUN, count - done), sums + done * lanes);
        return;
    case WP_EPILOGUE_DIVIDE:
        return divide_row(task->epilogue.round, plane_at(&task->in[1], x, y), count, sums,
                          plane_at(&task->out, x, y));
    case WP_EPILOGUE_UPDATE:
        return update_row(task, x, y, count, sums);
    default:
        return wp_row_store(&task->out, lanes, x, y, count, sums);
    }
}

static void finish_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpTask *task = data;
    for (int y = tile.y; y < tile.y + tile.height; y++)
        wp_row_finish(task, tile.x, y, tile.width, plane_at(task->in, tile.x, y));
}

void WP_KERNEL(epilogue)(WpBackend *self, const WpTask *task)
{
    wp_cpu_run_tiles(self, (WpTiling){task->out.width, task->out.height, TILE_WIDTH, TILE_HEIGHT, 0,
                                      finish_tile, task});
}
