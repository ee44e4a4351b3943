#include "tiled.h"

#include "core/backend/cpu/cpu.h"
#include "core/backend/primitives/correlate-fft.h"
#include "core/base/processors.h"
#include "size.h"
#include "tile.h"

/* A primitive's scratch is only estimated, so the first tile may have to shrink this often. */
enum { MAX_HALVINGS = 3 };

/* Takes over the GPU's error, if any. */
static bool finish(WpBackend *self)
{
    bool done = wp_backend_finish(self->gpu, self->error ? NULL : &self->error);
    self->gpu->monitor = (WpMonitor){0};
    return done;
}

static size_t spare_gpu_memory(WpBackend *self)
{
    self->gpu->memory_limit = self->memory_limit;
    self->gpu->monitor = self->monitor;
    size_t bytes = self->gpu->spare_memory(self->gpu);
    return finish(self) ? bytes : 0;
}

static bool run_tile(WpBackend *self, const WpTask *task, WpRect area)
{
    WpPoint whole = wp_task_extent(task);
    area = wp_rect_intersect(area, (WpRect){0, 0, whole.x, whole.y});
    WpProgress rows = wp_progress_part(self->progress, (double)area.y / whole.y,
                                       (double)(area.y + area.height) / whole.y);
    self->gpu->monitor = self->monitor;
    self->gpu->progress =
        wp_progress_part(rows, (double)area.x / whole.x, (double)(area.x + area.width) / whole.x);
    wp_tiled_run_tile(self->gpu, task, area);
    return finish(self);
}

static void run_tiles(WpBackend *self, const WpTask *task, double pixels)
{
    WpPoint whole = wp_task_extent(task), size = {0};
    for (int halvings = 0; wp_backend_ok(self); halvings++) {
        size = wp_tiled_choose_size(task, ldexp(pixels, -halvings));
        if (run_tile(self, task, (WpRect){0, 0, size.x, size.y}))
            break;
        if (halvings < MAX_HALVINGS && g_error_matches(self->error, WP_ERROR, WP_ERROR_MEMORY))
            g_clear_error(&self->error);
    }
    for (int y = 0; y < whole.y && wp_backend_ok(self); y += size.y)
        for (int x = y ? 0 : size.x; x < whole.x && wp_backend_ok(self); x += size.x)
            run_tile(self, task, (WpRect){x, y, size.x, size.y});
}

static void run_each_axis(WpBackend *self, const WpTask *task)
{
    static const float same = 1;
    g_auto(WpBuffer) between = wp_buffer_new(self, wp_view_lanes(task->in[0]));
    WpTask across = *task, down = *task;
    across.out = down.in[0] = between.view;
    across.blobs[WP_AXIS_Y] = down.blobs[WP_AXIS_X] = (WpBytes){&same, sizeof same};
    across.window.y = down.window.x = 0;
    across.window.height = down.window.width = 1;
    wp_backend_run(self, &across);
    wp_backend_run(self, &down);
}

static void run(WpBackend *self, const WpTask *task)
{
    if (!task->window.width) {
        self->has_used_cpu = true;
        return wp_cpu_run(self, task);
    }
    if (task->epilogue.kind && task->primitive != WP_PRIMITIVE_epilogue)
        return wp_run_epilogue_apart(self, task); /* whose windows differ */
    double pixels = wp_tiled_pixels_that_fit(self->gpu, task, spare_gpu_memory(self));
    bool splits = task->tiles.is_separable && task->window.width > 1 && task->window.height > 1;
    if (splits && wp_tiled_is_wasteful(task, pixels))
        run_each_axis(self, task);
    else
        run_tiles(self, task, pixels);
}

static size_t spare_memory(WpBackend *self)
{
    return (size_t)((double)spare_gpu_memory(self) * WP_FFT_SHARE);
}

static double seconds(WpBackend *self, WpWorkload work)
{
    return self->gpu->seconds(self->gpu, work);
}

static bool start_fft(WpBackend *self, GError **error)
{
    return self->gpu->start_fft(self->gpu, error);
}

WpBackend *wp_tiled_new(WpBackend *gpu)
{
    WpBackend *tiled = wp_cpu_new(wp_cpu_best_kernels(), wp_usable_processors());
    tiled->kind = gpu->kind;
    g_strlcpy(tiled->name, gpu->name, sizeof tiled->name);
    tiled->is_resident = gpu->is_resident;
    tiled->gpu = gpu;
    tiled->run = run;
    tiled->spare_memory = spare_memory;
    tiled->seconds = seconds;
    tiled->start_fft = start_fft;
    tiled->fft_traits = gpu->fft_traits;
    return tiled;
}
