/* The primitives that read a window around each pixel, in parts. */
#include "cut.h"
#include "tiled.h"

/* The buffers between a separable filter's passes, in images of lanes. */
#define SEPARABLE_SCRATCH 1.25

typedef struct Filter Filter;

struct Filter {
    const WpView *src, *dst;
    WpEdge edge;
    WpRect window; /* from the output pixel */
    WpPoint kept;  /* where the valid pixels start in what `apply` makes of a part */
    void (*apply)(WpBackend *gpu, const WpView *src, const WpView *dst, const Filter *filter);

    const WpTaps *x, *y;
    WpTaps2d taps;
    WpGradient gradient;
    WpFftPlan plan;
    bool *unbounded;
};

static void filter_part(WpBackend *gpu, WpRect area, const void *data)
{
    const Filter *filter = data;
    WpRect window = filter->window;
    WpRect read = {area.x + window.x, area.y + window.y, area.width + window.width - 1,
                   area.height + window.height - 1};
    g_auto(WpBuffer) src = wp_part_send(gpu, *filter->src, read, filter->edge);
    g_auto(WpBuffer) dst = wp_part_new(gpu, *filter->dst, read);
    filter->apply(gpu, &src.view, &dst.view, filter);
    wp_part_fetch(gpu, dst.view, filter->kept, *filter->dst, area);
}

static WpCut cut_filter(WpBackend *self, const Filter *filter, double scratch_images)
{
    double lanes = wp_format_lanes(filter->src->format) * (double)sizeof(float);
    return (WpCut){.size = {filter->dst->width, filter->dst->height},
                   .margin = {filter->window.width - 1, filter->window.height - 1},
                   .bytes = wp_part_bytes(self, filter->src) + wp_part_bytes(self, filter->dst) +
                            scratch_images * lanes,
                   .run = filter_part,
                   .task = filter};
}

/* Where margins on all sides would leave too little, the rows go first and then the columns. */
static void run_separable(WpBackend *self, Filter filter)
{
    filter.kept = (WpPoint){-filter.window.x, -filter.window.y};
    WpCut both = cut_filter(self, &filter, SEPARABLE_SCRATCH);
    if (!both.margin.x || !both.margin.y || !wp_cut_is_wasteful(self, both)) {
        wp_cut_run(self, both);
        return;
    }
    const WpTaps same = {(float[]){1}, 1, 0};
    g_auto(WpBuffer) between = wp_buffer_new(self, wp_view_lanes(*filter.src));
    Filter across = filter, down = filter;
    across.dst = down.src = &between.view;
    across.y = down.x = &same;
    across.window.y = across.kept.y = down.window.x = down.kept.x = 0;
    across.window.height = down.window.width = 1;
    wp_cut_run(self, cut_filter(self, &across, SEPARABLE_SCRATCH));
    wp_cut_run(self, cut_filter(self, &down, SEPARABLE_SCRATCH));
}

static void apply_taps(WpBackend *gpu, const WpView *src, const WpView *dst, const Filter *filter)
{
    gpu->correlate(gpu, src, dst, filter->x, filter->y, filter->edge);
}

static void correlate(WpBackend *self, const WpView *src, const WpView *dst, const WpTaps *x,
                      const WpTaps *y, WpEdge edge)
{
    WpRect window = {-x->anchor, -y->anchor, x->count, y->count};
    run_separable(self, (Filter){src, dst, edge, window, .apply = apply_taps, .x = x, .y = y});
}

static void apply_box(WpBackend *gpu, const WpView *src, const WpView *dst, const Filter *filter)
{
    gpu->box(gpu, src, dst, filter->kept.x, filter->kept.y, filter->edge);
}

static void box(WpBackend *self, const WpView *src, const WpView *dst, int radius_x, int radius_y,
                WpEdge edge)
{
    WpRect window = {-radius_x, -radius_y, 2 * radius_x + 1, 2 * radius_y + 1};
    run_separable(self, (Filter){src, dst, edge, window, .apply = apply_box});
}

static void apply_gradient(WpBackend *gpu, const WpView *src, const WpView *dst,
                           const Filter *filter)
{
    gpu->gradient(gpu, src, dst, filter->gradient, filter->edge);
}

static void gradient(WpBackend *self, const WpView *src, const WpView *dst, WpGradient how,
                     WpEdge edge)
{
    Filter filter = {src, dst, edge, {-1, -1, 3, 3}, {1, 1}, apply_gradient, .gradient = how};
    wp_cut_run(self, cut_filter(self, &filter, 0));
}

/* The anchor may lie far outside the taps, so the window takes it over. */
static Filter dense_filter(const WpView *src, const WpView *dst, WpTaps2d taps, WpEdge edge)
{
    WpRect window = {-taps.anchor_x, -taps.anchor_y, taps.width, taps.height};
    taps.anchor_x = taps.anchor_y = 0;
    return (Filter){src, dst, edge, window, .taps = taps};
}

static void apply_dense(WpBackend *gpu, const WpView *src, const WpView *dst, const Filter *filter)
{
    gpu->dense(gpu, src, dst, 1, filter->taps, filter->edge);
}

static void dense(WpBackend *self, const WpView *src, const WpView *dst, G_GNUC_UNUSED int frames,
                  WpTaps2d taps, WpEdge edge)
{
    Filter filter = dense_filter(src, dst, taps, edge);
    filter.apply = apply_dense;
    wp_cut_run(self, cut_filter(self, &filter, 0));
}

static void apply_fft(WpBackend *gpu, const WpView *src, const WpView *dst, const Filter *filter)
{
    WpFftPlan plan = filter->plan;
    plan.columns = wp_divide_up(src->width - filter->taps.width + 1, plan.step_x);
    plan.rows = wp_divide_up(src->height - filter->taps.height + 1, plan.step_y);
    plan.group = MIN(plan.group, wp_fft_pairs(plan));
    gpu->fft(gpu, src, dst, plan, filter->taps, filter->edge, filter->unbounded);
}

static void fft(WpBackend *self, const WpView *src, const WpView *dst, WpFftPlan plan,
                WpTaps2d taps, WpEdge edge, bool *unbounded)
{
    Filter filter = dense_filter(src, dst, taps, edge);
    filter.apply = apply_fft;
    filter.plan = plan;
    filter.unbounded = unbounded;
    WpCut cut = cut_filter(self, &filter, 0);
    cut.step = (WpPoint){plan.step_x, plan.step_y};
    cut.reserved_share = WP_FFT_SHARE;
    wp_cut_run(self, cut);
}

void wp_tiled_install_filters(WpBackend *parts)
{
    parts->correlate = correlate;
    parts->box = box;
    parts->gradient = gradient;
    parts->dense = dense;
    parts->fft = fft;
}
