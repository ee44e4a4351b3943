/* The primitives as requests. perform.c turns them back into calls. */
#include "client.h"

static void combine(WpBackend *self, WpPointwise how, const WpView *inputs, int count,
                    const WpView *dst)
{
    WpRequest request = {WP_ASK_COMBINE, .combine = how, .count = count, .dst = *dst};
    memcpy(request.src, inputs, count * sizeof *inputs);
    wp_client_tell(self, request, NULL);
}

static WpRequest filter(WpVerb verb, const WpView *src, const WpView *dst, WpEdge edge)
{
    return (WpRequest){verb, .src = {*src}, .dst = *dst, .edge = edge};
}

static void correlate(WpBackend *self, const WpView *src, const WpView *dst, const WpTaps *x,
                      const WpTaps *y, WpEdge edge)
{
    WpRequest request = filter(WP_ASK_CORRELATE, src, dst, edge);
    request.taps[WP_AXIS_X] = *x;
    request.taps[WP_AXIS_Y] = *y;
    request.attached = (x->count + y->count) * sizeof(float);
    g_autofree float *weights = g_malloc(request.attached);
    memcpy(weights, x->weights, x->count * sizeof(float));
    memcpy(weights + x->count, y->weights, y->count * sizeof(float));
    wp_client_tell(self, request, weights);
}

/* Returns the weights without their rows' padding. */
static float *attach_taps(WpRequest *request, WpTaps2d taps)
{
    request->dense = taps;
    request->dense.pitch = taps.width;
    request->attached = (size_t)taps.width * taps.height * sizeof(float);
    float *weights = g_malloc(request->attached);
    for (size_t y = 0; y < (size_t)taps.height; y++)
        memcpy(weights + y * taps.width, taps.weights + y * taps.pitch, taps.width * sizeof(float));
    return weights;
}

static void dense(WpBackend *self, const WpView *src, const WpView *dst, int frames, WpTaps2d taps,
                  WpEdge edge)
{
    WpRequest request = filter(WP_ASK_DENSE, src, dst, edge);
    request.count = frames;
    g_autofree float *weights = attach_taps(&request, taps);
    wp_client_tell(self, request, weights);
}

static void fft(WpBackend *self, const WpView *src, const WpView *dst, WpFftPlan plan,
                WpTaps2d taps, WpEdge edge, bool *unbounded)
{
    WpRequest request = filter(WP_ASK_FFT, src, dst, edge);
    request.plan = plan;
    g_autofree float *weights = attach_taps(&request, taps);
    g_autoptr(GByteArray) met_unbounded = g_byte_array_new();
    wp_client_ask(self, request, weights, met_unbounded);
    for (guint i = 0; !self->error && i < met_unbounded->len; i++)
        unbounded[i] |= met_unbounded->data[i];
}

static void box(WpBackend *self, const WpView *src, const WpView *dst, int radius_x, int radius_y,
                WpEdge edge)
{
    WpRequest request = filter(WP_ASK_BOX, src, dst, edge);
    request.radius = (WpPoint){radius_x, radius_y};
    wp_client_tell(self, request, NULL);
}

static void reduce(WpBackend *self, const WpView *src, const WpView *dst, WpAxis axis, WpGrid grid,
                   WpEdge edge)
{
    WpRequest request = filter(WP_ASK_REDUCE, src, dst, edge);
    request.axis = axis;
    request.grids[axis] = grid;
    wp_client_tell(self, request, NULL);
}

static void expand(WpBackend *self, const WpView *src, const WpView *dst, WpGrid x, WpGrid y,
                   WpEdge edge)
{
    WpRequest request = filter(WP_ASK_EXPAND, src, dst, edge);
    request.grids[WP_AXIS_X] = x;
    request.grids[WP_AXIS_Y] = y;
    wp_client_tell(self, request, NULL);
}

static void gradient(WpBackend *self, const WpView *src, const WpView *dst, WpGradient how,
                     WpEdge edge)
{
    WpRequest request = filter(WP_ASK_GRADIENT, src, dst, edge);
    request.gradient = how;
    wp_client_tell(self, request, NULL);
}

static void measure_sky(WpBackend *self, const float *values, WpSky sky)
{
    wp_client_tell(self, (WpRequest){WP_ASK_MEASURE_SKY, .in = values, .sky = sky}, NULL);
}

/* NOLINTBEGIN(readability-non-const-parameter): it is the engine that writes */
static void clean(WpBackend *self, const float *values, WpSky sky, float support, float *subtracted)
{
    WpRequest request = {WP_ASK_CLEAN, .in = values, .sky = sky, .number = support,
                         .out = subtracted};
    wp_client_tell(self, request, NULL);
}

static void peaks(WpBackend *self, const WpPeakSearch *search, GArray *found)
{
    g_autoptr(GByteArray) answer = g_byte_array_new();
    wp_client_ask(self, (WpRequest){WP_ASK_PEAKS, .peak_search = *search}, NULL, answer);
    if (!self->error)
        g_array_append_vals(found, answer->data, answer->len / sizeof(WpPeak));
}

static void match(WpBackend *self, const WpView *src, WpSimilarity how, uint32_t *matches)
{
    wp_client_tell(self, (WpRequest){WP_ASK_MATCH, .src = {*src}, .match = how, .out = matches},
                   NULL);
}

static void cover(WpBackend *self, const WpView *src, WpSimilarity how, const uint32_t *region,
                  bool adds, const WpView *dst)
{
    WpRequest request = {WP_ASK_COVER, .src = {*src}, .match = how,
                         .in = region, .flag = adds,  .dst = *dst};
    wp_client_tell(self, request, NULL);
}

static void label(WpBackend *self, WpMaskShape shape, const uint32_t *mask, bool diagonal,
                  uint32_t *runs)
{
    WpRequest request = {WP_ASK_LABEL, .shape = shape, .in = mask, .flag = diagonal, .out = runs};
    wp_client_tell(self, request, NULL);
}

static void op(WpBackend *self, WpMaskOp how)
{
    wp_client_tell(self, (WpRequest){WP_ASK_SWEEP, .op = how}, NULL);
}

static void light(WpBackend *self, const WpView *src, uint32_t *mask)
{
    wp_client_tell(self, (WpRequest){WP_ASK_LIGHT, .src = {*src}, .out = mask}, NULL);
}

static void thin(WpBackend *self, const WpCannyNms *how, WpEdgeCandidate *candidates,
                 uint32_t *mask)
{
    wp_client_tell(
        self, (WpRequest){WP_ASK_THIN, .nms = *how, .candidates = candidates, .out = mask}, NULL);
}

static void survey(WpBackend *self, const WpView *src, int side, uint8_t *records)
{
    wp_client_tell(self, (WpRequest){WP_ASK_SURVEY, .src = {*src}, .count = side, .out = records},
                   NULL);
}
/* NOLINTEND(readability-non-const-parameter) */

static void search(WpBackend *self, const WpThresholdSearch *how)
{
    wp_client_tell(self, (WpRequest){WP_ASK_CENSUS, .search = *how}, NULL);
}

static void find_lines(WpBackend *self, const WpLineSearch *search)
{
    wp_client_tell(self, (WpRequest){WP_ASK_FIND_LINES, .line_search = *search}, NULL);
}

static void glance(WpBackend *self, const WpView *layers, int count, WpViewportGrid where,
                   const WpView *dst)
{
    G_STATIC_ASSERT((int)WP_VIEWPORT_MAX_LAYERS <= (int)WP_POINTWISE_MAX_INPUTS);
    WpRequest request = {WP_ASK_GLANCE, .count = count, .glance = where, .dst = *dst};
    memcpy(request.src, layers, count * sizeof *layers);
    wp_client_tell(self, request, NULL);
}

static void mark(WpBackend *self, const WpShape *marks, int count, double width, const WpView *dst)
{
    WpRequest request = {WP_ASK_MARK, count * sizeof *marks, .count = count, .number = width,
                         .dst = *dst};
    wp_client_tell(self, request, marks);
}

void wp_client_install_primitives(WpBackend *backend)
{
    backend->combine = combine;
    backend->correlate = correlate;
    backend->dense = dense;
    backend->fft = fft;
    backend->box = box;
    backend->reduce = reduce;
    backend->expand = expand;
    backend->gradient = gradient;
    backend->measure_sky = measure_sky;
    backend->clean = clean;
    backend->peaks = peaks;
    backend->match = match;
    backend->cover = cover;
    backend->label = label;
    backend->op = op;
    backend->light = light;
    backend->thin = thin;
    backend->search = search;
    backend->find_lines = find_lines;
    backend->glance = glance;
    backend->mark = mark;
    backend->survey = survey;
}
