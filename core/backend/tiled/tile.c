#include "tile.h"

#include "copy.h"
#include "core/maths/masks/mask.h"

static WpView view_of_mask(const WpTask *task, const uint32_t *mask)
{
    int pitch = wp_divide_up(task->in->width, WP_WORD_BITS);
    return wp_view_of_floats((void *)mask, pitch, task->in->height);
}

/* An area that starts on a word, in a mask (1) or in a plane (WP_WORD_BITS). */
static WpRect in_words(WpRect area, int values_a_word)
{
    return (WpRect){area.x / WP_WORD_BITS * values_a_word, area.y,
                    wp_divide_up(area.width, WP_WORD_BITS) * values_a_word, area.height};
}

static WpRect in_output(const WpTask *task, WpRect area)
{
    return task->mask_out ? in_words(area, WP_WORD_BITS) : area;
}

/* A window that misses its own pixel moves to hold it, so that margins stay as small as it is. */
static WpTileAreas find_areas(WpTask *tile, WpRect wanted)
{
    WpRect *window = &tile->window;
    WpRect read = {wanted.x + window->x, wanted.y + window->y, wanted.width + window->width - 1,
                   wanted.height + window->height - 1};
    window->x = CLAMP(window->x, 1 - window->width, 0);
    window->y = CLAMP(window->y, 1 - window->height, 0);
    WpRect written = {wanted.x + window->x, wanted.y + window->y, read.width, read.height};
    return (WpTileAreas){wanted, written, read};
}

/* What has wrapped around must not stay in the bits after a row's last pixel. */
static void fetch_mask(WpBackend *gpu, const WpTask *task, WpView tile, WpTileAreas areas)
{
    WpRect words = in_words(areas.wanted, 1);
    wp_tiled_fetch(gpu, tile, in_words(areas.written, 1), view_of_mask(task, task->mask_out),
                   words);
    WpMaskShape shape = wp_mask_shape(task->in->width, task->in->height);
    int last = words.x + words.width - 1;
    for (int y = words.y; !gpu->error && y < words.y + words.height; y++)
        task->mask_out[wp_mask_index(shape, last, y)] &= wp_mask_pixels(shape, last);
}

/* Returns its view, and releases it with the array. */
static WpView hold(GArray *buffers, WpBuffer buffer)
{
    g_array_append_val(buffers, buffer);
    return buffer.view;
}

void wp_tiled_run_tile(WpBackend *gpu, const WpTask *task, WpRect wanted)
{
    g_autofree void *args = g_memdup2(task->args.data, task->args.size);
    WpTask tile = *task;
    tile.args.data = args;
    WpTileAreas areas = find_areas(&tile, wanted);
    if (task->tiles.narrow)
        task->tiles.narrow(&tile, args, &areas);

    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(WpBuffer));
    g_array_set_clear_func(held, (GDestroyNotify)wp_buffer_clear);
    tile.out = (WpView){0};
    for (int i = 0; i < wp_task_count_inputs(task); i++) {
        tile.in[i] = hold(held, wp_tiled_send(gpu, task->in[i], areas.read, task->edge));
        if (task->in[i].pixels == task->out.pixels &&
            wp_format_equals(task->in[i].format, task->out.format))
            tile.out = (WpView){tile.in[i].pixels, areas.read.width, areas.read.height,
                                task->out.format,  task->out.space,  task->out.premultiplied};
    }
    if (task->out.width && !tile.out.width)
        tile.out = hold(held, wp_tiled_alloc(gpu, task->out, in_output(task, areas.written)));
    if (task->table.data)
        tile.table.data =
            hold(held,
                 wp_buffer_from_host(gpu, wp_view_of_bytes(task->table.data, task->table.size, 1)))
                .pixels;
    if (task->mask_in)
        tile.mask_in = hold(held, wp_tiled_send(gpu, view_of_mask(task, task->mask_in),
                                                in_words(areas.read, 1), WP_EDGE_CLAMP))
                           .pixels;
    WpView mask = {0};
    if (task->mask_out)
        mask =
            hold(held, wp_tiled_alloc(gpu, view_of_mask(task, NULL), in_words(areas.written, 1)));
    tile.mask_out = mask.pixels;

    wp_backend_run(gpu, &tile);
    if (task->out.width)
        wp_tiled_fetch(gpu, tile.out, in_output(task, areas.written), task->out,
                       in_output(task, wanted));
    if (task->mask_out)
        fetch_mask(gpu, task, mask, areas);
}
