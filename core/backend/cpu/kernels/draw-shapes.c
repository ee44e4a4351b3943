#include "core/backend/primitives/draw-shapes.h"
#include "core/backend/cpu/simd/isa.h"

enum { BAND_ROWS = 64 };

static void draw_band(const void *data, WpRect band, G_GNUC_UNUSED float *scratch)
{
    const WpTask *task = data;
    memset(wp_view_at(&task->out, 0, band.y), 0, (size_t)band.width * band.height);
    wp_shapes_draw(task->blobs->data, (int)(task->blobs->size / sizeof(WpShape)),
                   WP_ARGS(double, task), band, &task->out);
}

void WP_KERNEL(draw_shapes)(WpBackend *self, const WpTask *task)
{
    const WpView *dst = &task->out;
    wp_cpu_run_tiles(
        self, (WpTiling){dst->width, dst->height, dst->width, BAND_ROWS, 0, draw_band, task});
}
