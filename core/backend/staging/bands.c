#include "bands.h"

/* Beyond these, the launches or the margins of all bands cost more than the overlap saves. */
enum { MAX_TASKS = 8, MAX_MARGIN = 32 };

/* Its address stands for the pixels of a whole buffer. */
typedef struct {
    size_t row_bytes;
    WpBuffer band;
} Token;

typedef struct {
    WpBackend base;
    WpBackend *gpu;
    int height, margin;
    WpTask tasks[MAX_TASKS];
    int count;
    GPtrArray *tokens, *copies;

    /* While they run. */
    WpView result;
    WpBuffer results[WP_SLOTS_EACH_WAY];
    WpProgress progress;
} Bands;

static void refuse(WpBackend *self)
{
    if (!self->error)
        g_set_error_literal(&self->error, WP_ERROR, WP_ERROR_INPUT, "not in bands");
}

static void *alloc(WpBackend *self, size_t bytes)
{
    Bands *bands = (Bands *)self;
    Token *token = g_new0(Token, 1);
    token->row_bytes = bytes / bands->height;
    g_ptr_array_add(bands->tokens, token);
    return token;
}

static void release(G_GNUC_UNUSED WpBackend *self, G_GNUC_UNUSED void *pixels,
                    G_GNUC_UNUSED size_t bytes)
{
}

static void upload(WpBackend *self, G_GNUC_UNUSED const void *host, G_GNUC_UNUSED const WpView *dst)
{
    refuse(self);
}

static void download(WpBackend *self, G_GNUC_UNUSED const WpView *src, G_GNUC_UNUSED void *host)
{
    refuse(self);
}

static Token *token_of(const Bands *bands, WpView view)
{
    return g_ptr_array_find(bands->tokens, view.pixels, NULL) ? view.pixels : NULL;
}

static void keep(Bands *bands, WpBytes *bytes)
{
    bytes->data = g_memdup2(bytes->data, bytes->size);
    g_ptr_array_add(bands->copies, (void *)bytes->data);
}

static void note(WpBackend *self, const WpTask *task)
{
    Bands *bands = (Bands *)self;
    bands->margin += MAX(-task->window.y, task->window.y + task->window.height - 1);
    bool wraps = task->edge == WP_EDGE_WRAP && task->window.height > 1;
    if (!task->goes_in_bands || wraps || task->out.height != bands->height ||
        !token_of(bands, task->out) || bands->count == MAX_TASKS || bands->margin > MAX_MARGIN)
        return refuse(self);
    WpTask *kept = &bands->tasks[bands->count++];
    *kept = *task;
    keep(bands, &kept->args);
    for (int i = 0; i < WP_MAX_BLOBS; i++)
        keep(bands, &kept->blobs[i]);
}

static size_t spare_memory(WpBackend *self)
{
    WpBackend *gpu = ((Bands *)self)->gpu;
    return gpu->spare_memory(gpu);
}

static size_t conversion_bytes(WpBackend *self, const WpView *view)
{
    WpBackend *gpu = ((Bands *)self)->gpu;
    return gpu->conversion_bytes(gpu, view);
}

static double seconds(WpBackend *self, WpWorkload work)
{
    WpBackend *gpu = ((Bands *)self)->gpu;
    return gpu->seconds(gpu, work);
}

static bool start_fft(WpBackend *self, G_GNUC_UNUSED GError **error)
{
    refuse(self);
    return false;
}

static void destroy(WpBackend *self)
{
    Bands *bands = (Bands *)self;
    for (guint i = 0; i < bands->tokens->len; i++)
        wp_buffer_clear(&((Token *)bands->tokens->pdata[i])->band);
    for (int i = 0; i < WP_SLOTS_EACH_WAY; i++)
        wp_buffer_clear(&bands->results[i]);
    g_ptr_array_unref(bands->tokens);
    g_ptr_array_unref(bands->copies);
    g_free(bands);
}

WpBackend *wp_bands_new(WpBackend *gpu, int height)
{
    Bands *bands = g_new(Bands, 1);
    *bands = (Bands){{.kind = gpu->kind,
                      .destroy = destroy,
                      .run = note,
                      .alloc = alloc,
                      .release = release,
                      .upload = upload,
                      .download = download,
                      .spare_memory = spare_memory,
                      .conversion_bytes = conversion_bytes,
                      .seconds = seconds,
                      .start_fft = start_fft,
                      .fft_traits = gpu->fft_traits},
                     gpu,
                     height,
                     .tokens = g_ptr_array_new_with_free_func(g_free),
                     .copies = g_ptr_array_new_with_free_func(g_free)};
    return &bands->base;
}

typedef struct {
    int top, rows, slot;
} Place;

static WpView narrow(const Bands *bands, WpView view, Place place)
{
    const Token *token = token_of(bands, view);
    if (!token)
        return wp_view_rows(view, place.top, place.rows);
    view.pixels = view.pixels == bands->result.pixels ? bands->results[place.slot].view.pixels
                                                      : token->band.view.pixels;
    view.height = place.rows;
    return view;
}

/* Every task covers the band and its margins, and spoils a little more of those. */
static WpView make(void *data, int first, int count, int slot)
{
    const Bands *bands = data;
    int top = MAX(first - bands->margin, 0);
    Place place = {top, MIN(first + count + bands->margin, bands->height) - top, slot};
    bands->gpu->progress = wp_progress_part(bands->progress, (double)first / bands->height,
                                            (double)(first + count) / bands->height);
    for (int i = 0; i < bands->count; i++) {
        WpTask task = bands->tasks[i];
        task.out = narrow(bands, task.out, place);
        for (int k = 0; k < wp_task_count_inputs(&task); k++)
            task.in[k] = narrow(bands, task.in[k], place);
        wp_backend_run(bands->gpu, &task);
    }
    return wp_view_rows(narrow(bands, bands->result, place), first - top, count);
}

bool wp_bands_run(WpBackend *self, WpTrip trip)
{
    Bands *bands = (Bands *)self;
    trip.margin = bands->margin = wp_divide_up(bands->margin, WP_BAND_STEP) * WP_BAND_STEP;
    if (self->error || !wp_trip_lay_out(bands->gpu, &trip) || trip.rows < WP_BAND_STEP)
        return false;
    for (guint i = 0; i < bands->tokens->len; i++) {
        Token *token = bands->tokens->pdata[i];
        WpView shape = wp_view_of_bytes(NULL, token->row_bytes, trip.rows + 2 * trip.margin);
        if (token != trip.down.pixels)
            token->band = wp_buffer_new(bands->gpu, shape);
        for (int slot = 0; token == trip.down.pixels && slot < trip.slots; slot++)
            bands->results[slot] = wp_buffer_new(bands->gpu, shape);
    }
    bands->result = trip.down;
    bands->progress = bands->gpu->progress;
    trip.make = make;
    trip.data = bands;
    wp_trip_run(bands->gpu, trip);
    return true;
}
