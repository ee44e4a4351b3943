#include "size.h"

#include "core/maths/masks/mask.h"

/* Larger tiles are no faster, and pass through as much of the host's memory. */
#define AMPLE_BYTES (256.0 * (1 << 20))

/* A tile should be this many times as large as the corner of its margins. */
enum { AMPLE_CORNERS = 16, LEAST_CORNERS = 4 };

/* For weights, and for scratch that is rounded up to a kernel's blocks. */
#define USABLE_SHARE 0.9

static WpPoint step_of(const WpTask *task)
{
    int least = task->mask_in || task->mask_out ? WP_WORD_BITS : 1;
    return (WpPoint){MAX(task->tiles.step.x, least), MAX(task->tiles.step.y, 1)};
}

static double corner_pixels(const WpTask *task)
{
    WpPoint step = step_of(task);
    return (task->window.width - 1.0 + step.x) * (task->window.height - 1.0 + step.y);
}

/* With its conversion. A coarser input counts as half, for the margins of its own. */
static double bytes_a_pixel(WpBackend *gpu, const WpTask *task, WpView view)
{
    WpPoint extent = wp_task_extent(task);
    double share = MAX((double)view.width * view.height / extent.x / extent.y, 0.5);
    view.width = view.height = 1;
    return share * (double)(wp_view_bytes(&view) + gpu->conversion_bytes(gpu, &view));
}

double wp_tiled_pixels_that_fit(WpBackend *gpu, const WpTask *task, size_t spare)
{
    double bytes = task->tiles.scratch_bytes + (task->mask_in || task->mask_out) / (double)CHAR_BIT;
    for (int i = 0; i < wp_task_count_inputs(task); i++)
        bytes += bytes_a_pixel(gpu, task, task->in[i]);
    if (task->out.width)
        bytes += bytes_a_pixel(gpu, task, task->out);
    double usable = (double)spare * (1 - task->tiles.reserved_share) * USABLE_SHARE;
    return MIN(usable / bytes, MAX(AMPLE_BYTES / bytes, AMPLE_CORNERS * corner_pixels(task)));
}

bool wp_tiled_is_wasteful(const WpTask *task, double pixels)
{
    return pixels < LEAST_CORNERS * corner_pixels(task);
}

static int side_within(double room, int margin, int step, int whole)
{
    return room - margin >= whole ? whole : MIN(MAX(1, (int)(room - margin) / step) * step, whole);
}

/* Whole rows need no gathering. Else the margins cost least where a tile has their shape. */
WpPoint wp_tiled_choose_size(const WpTask *task, double pixels)
{
    WpPoint whole = wp_task_extent(task), step = step_of(task);
    WpPoint margin = {task->window.width - 1, task->window.height - 1};
    double least_rows = margin.y + step.y;
    bool takes_rows = pixels / (whole.x + margin.x) >= LEAST_CORNERS * least_rows;
    double across = takes_rows ? INFINITY : sqrt(pixels * corner_pixels(task)) / least_rows;
    int width = side_within(across, margin.x, step.x, whole.x);
    int height = side_within(pixels / (width + margin.x), margin.y, step.y, whole.y);
    width = side_within(pixels / (height + margin.y), margin.x, step.x, whole.x);
    return (WpPoint){width, height};
}
