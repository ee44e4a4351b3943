/* The primitives that look at one pixel at a time, and Canny's thinning, in parts. A part starts on
 * a word of the mask. */
#include "core/maths/edges/candidate.h"
#include "cut.h"
#include "tiled.h"

#define MASK_BYTES (1.0 / CHAR_BIT)

typedef struct {
    const WpView *src, *dst;
    WpView mask, candidates; /* as images of their words */
    int count;
    WpPointwise how;
    WpSimilarity match;
    bool adds;
    const WpCannyNms *nms;
} Task;

static WpView view_of_words(const void *words, const WpView *image, int values_a_word)
{
    int pitch = wp_divide_up(image->width, WP_WORD_BITS);
    return wp_view_of_floats((void *)words, pitch * values_a_word, image->height);
}

static WpRect words_of(WpRect area, int values_a_word)
{
    return (WpRect){area.x / WP_WORD_BITS * values_a_word, area.y,
                    wp_divide_up(area.width, WP_WORD_BITS) * values_a_word, area.height};
}

static WpCut cut_by_words(const Task *task, double bytes,
                          void (*part)(WpBackend *gpu, WpRect area, const void *task))
{
    return (WpCut){.size = {task->src->width, task->src->height},
                   .step = {WP_WORD_BITS, 1},
                   .bytes = bytes,
                   .run = part,
                   .task = task};
}

static void combine_part(WpBackend *gpu, WpRect area, const void *data)
{
    const Task *task = data;
    WpBuffer inputs[WP_POINTWISE_MAX_INPUTS];
    WpView views[WP_POINTWISE_MAX_INPUTS];
    for (int i = 0; i < task->count; i++) {
        inputs[i] = wp_part_send(gpu, task->src[i], area, WP_EDGE_CLAMP);
        views[i] = inputs[i].view;
    }
    g_auto(WpBuffer) dst = wp_part_new(gpu, *task->dst, area);
    g_auto(WpBuffer) curves = wp_buffer_from_curves(gpu, task->how.curves);
    WpPointwise how = task->how;
    how.curves = curves.view.pixels;
    gpu->combine(gpu, how, views, task->count, &dst.view);
    wp_part_fetch(gpu, dst.view, (WpPoint){0}, *task->dst, area);
    for (int i = 0; i < task->count; i++)
        wp_buffer_clear(&inputs[i]);
}

static void combine(WpBackend *self, WpPointwise how, const WpView *inputs, int count,
                    const WpView *dst)
{
    double bytes = (double)wp_format_bytes(dst->format);
    for (int i = 0; i < count; i++)
        bytes += (double)wp_format_bytes(inputs[i].format);
    wp_cut_run(self,
               cut_by_words(&(Task){inputs, dst, .count = count, .how = how}, bytes, combine_part));
}

static WpBuffer send_seed(WpBackend *gpu, WpSimilarity *match, WpView image)
{
    image.pixels = (void *)match->seed;
    image.width = image.height = 1;
    WpBuffer seed = match->seed ? wp_buffer_from_host(gpu, image) : (WpBuffer){0};
    match->seed = seed.view.pixels;
    return seed;
}

static void match_part(WpBackend *gpu, WpRect area, const void *data)
{
    Task task = *(const Task *)data;
    g_auto(WpBuffer) seed = send_seed(gpu, &task.match, *task.src);
    g_auto(WpBuffer) src = wp_part_send(gpu, *task.src, area, WP_EDGE_CLAMP);
    g_auto(WpBuffer) mask = wp_part_new(gpu, task.mask, words_of(area, 1));
    gpu->match(gpu, &src.view, task.match, mask.view.pixels);
    wp_part_fetch(gpu, mask.view, (WpPoint){0}, task.mask, words_of(area, 1));
}

static void match(WpBackend *self, const WpView *src, WpSimilarity how, uint32_t *matches)
{
    Task task = {src, .mask = view_of_words(matches, src, 1), .match = how};
    wp_cut_run(self, cut_by_words(&task, wp_part_bytes(self, src) + MASK_BYTES, match_part));
}

static void cover_part(WpBackend *gpu, WpRect area, const void *data)
{
    Task task = *(const Task *)data;
    g_auto(WpBuffer) seed = send_seed(gpu, &task.match, *task.src);
    g_auto(WpBuffer) src = wp_part_send(gpu, *task.src, area, WP_EDGE_CLAMP);
    g_auto(WpBuffer) mask = wp_part_send(gpu, task.mask, words_of(area, 1), WP_EDGE_CLAMP);
    g_auto(WpBuffer) dst = task.adds ? wp_part_send(gpu, *task.dst, area, WP_EDGE_CLAMP)
                                     : wp_part_new(gpu, *task.dst, area);
    gpu->cover(gpu, &src.view, task.match, mask.view.pixels, task.adds, &dst.view);
    wp_part_fetch(gpu, dst.view, (WpPoint){0}, *task.dst, area);
}

static void cover(WpBackend *self, const WpView *src, WpSimilarity how, const uint32_t *region,
                  bool adds, const WpView *dst)
{
    Task task = {src, dst, view_of_words(region, src, 1), .match = how, .adds = adds};
    double bytes = wp_part_bytes(self, src) + wp_part_bytes(self, dst) + MASK_BYTES;
    wp_cut_run(self, cut_by_words(&task, bytes, cover_part));
}

static void light_part(WpBackend *gpu, WpRect area, const void *data)
{
    const Task *task = data;
    g_auto(WpBuffer) src = wp_part_send(gpu, *task->src, area, WP_EDGE_CLAMP);
    g_auto(WpBuffer) mask = wp_part_new(gpu, task->mask, words_of(area, 1));
    gpu->light(gpu, &src.view, mask.view.pixels);
    wp_part_fetch(gpu, mask.view, (WpPoint){0}, task->mask, words_of(area, 1));
}

static void light(WpBackend *self, const WpView *src, uint32_t *mask)
{
    Task task = {src, .mask = view_of_words(mask, src, 1)};
    wp_cut_run(self,
               cut_by_words(&task, (double)wp_format_bytes(src->format) + MASK_BYTES, light_part));
}

static WpPoint thinning_reach(const WpCannyNms *how)
{
    int reach = how->radius + WP_CANDIDATE_MARGIN;
    return (WpPoint){wp_divide_up(reach, WP_WORD_BITS) * WP_WORD_BITS, reach};
}

/* A part ends with the image, since no stored pixel has the level of edge=zero. */
static void thin_part(WpBackend *gpu, WpRect area, const void *data)
{
    const Task *task = data;
    WpCannyNms how = *task->nms;
    WpPoint reach = thinning_reach(&how);
    WpRect read = {area.x - reach.x, area.y - reach.y, area.width + 2 * reach.x,
                   area.height + 2 * reach.y};
    if (how.edge != WP_EDGE_WRAP)
        read = wp_rect_intersect(read, (WpRect){0, 0, task->src->width, task->src->height});
    WpView table = wp_view_of_floats((void *)how.levels.curve, (WP_WHITE + 1) / 2, 1);
    g_auto(WpBuffer) curve = table.pixels ? wp_buffer_from_host(gpu, table) : (WpBuffer){0};
    g_auto(WpBuffer) src = wp_part_send(gpu, *task->src, read, how.edge);
    g_auto(WpBuffer) mask = wp_part_new(gpu, task->mask, words_of(read, 1));
    g_auto(WpBuffer) candidates = wp_part_new(gpu, task->candidates, words_of(read, WP_WORD_BITS));
    how.levels = (WpLevels){src.view, curve.view.pixels};
    gpu->thin(gpu, &how, candidates.view.pixels, mask.view.pixels);

    WpPoint from = {area.x - read.x, area.y - read.y};
    wp_part_fetch(gpu, candidates.view, from, task->candidates, words_of(area, WP_WORD_BITS));
    from.x /= WP_WORD_BITS;
    wp_part_fetch(gpu, mask.view, from, task->mask, words_of(area, 1));
}

static void thin(WpBackend *self, const WpCannyNms *how, WpEdgeCandidate *candidates,
                 uint32_t *mask)
{
    enum { SCRATCH_BYTES = 6 };
    const WpView *src = &how->levels.image;
    Task task = {src, .mask = view_of_words(mask, src, 1),
                 .candidates = view_of_words(candidates, src, WP_WORD_BITS), .nms = how};
    double bytes = (double)(wp_format_bytes(src->format) + sizeof *candidates + SCRATCH_BYTES);
    WpCut cut = cut_by_words(&task, bytes, thin_part);
    cut.margin = (WpPoint){2 * thinning_reach(how).x, 2 * thinning_reach(how).y};
    wp_cut_run(self, cut);

    /* What has wrapped around must not stay in the bits after a row's last pixel. */
    WpMaskShape shape = wp_mask_shape(src->width, src->height);
    for (int y = 0; !self->error && y < shape.height; y++)
        mask[wp_mask_index(shape, shape.pitch - 1, y)] &= wp_mask_pixels(shape, shape.pitch - 1);
}

void wp_tiled_install_pixels(WpBackend *parts)
{
    parts->combine = combine;
    parts->match = match;
    parts->cover = cover;
    parts->light = light;
    parts->thin = thin;
}
