#include "bands.h"

#include "core/backend/primitives/spline-down.h"
#include "core/backend/primitives/spline-up.h"

/* Beyond these, the launches or the margins of all bands cost more than the overlap saves. */
enum { MAX_TASKS = 8, MAX_MARGIN = 32 };

/* Where only tasks on a coarse grid have a reach, margins cost so many times less. */
enum { COARSE_SAVING = 4 };

/* Its address stands for the pixels of a whole buffer. */
typedef struct {
    size_t bytes;
    WpGrid grid; /* of its rows; empty where they are the image's */
    WpBuffer band;
} Token;

typedef struct {
    WpBackend base;
    WpBackend *gpu;
    int height, margin;
    bool has_fine_reach;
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
    token->bytes = bytes;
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

static WpGrid grid_of(const Bands *bands, WpView view)
{
    const Token *token = token_of(bands, view);
    return token ? token->grid : (WpGrid){0};
}

static int count_rows(const Bands *bands, WpGrid grid)
{
    return grid.coarse_length ? grid.coarse_length : bands->height;
}

/* In the arguments of a task that takes rows onto a coarse grid or back; or NULL. */
static WpGrid *resampling_of(const WpTask *task)
{
    WpGrid *grid = NULL;
    if (task->primitive == WP_PRIMITIVE_spline_up)
        grid = &((WpSplineUp *)task->args.data)->y;
    if (task->primitive == WP_PRIMITIVE_spline_down &&
        WP_ARGS(WpSplineDown, task).axis == WP_AXIS_Y)
        grid = &((WpSplineDown *)task->args.data)->grid;
    return grid && grid->coarse_length ? grid : NULL;
}

static void add_margin(Bands *bands, int reach, WpGrid grid)
{
    bands->has_fine_reach |= reach && !grid.coarse_length;
    bands->margin += grid.coarse_length ? (int)(reach * WP_GRID_ONE / grid.step) + 1 : reach;
}

static void note(WpBackend *self, const WpTask *task)
{
    Bands *bands = (Bands *)self;
    Token *out = token_of(bands, task->out);
    bool wraps = task->edge == WP_EDGE_WRAP && task->window.height > 1;
    WpGrid grid = grid_of(bands, task->in[0]);
    if (!task->goes_in_bands || wraps || !out || bands->count == MAX_TASKS ||
        task->in->height != count_rows(bands, grid))
        return refuse(self);

    const WpGrid *resampling = resampling_of(task);
    if (resampling) {
        add_margin(bands, WP_SPLINE_REACH, *resampling);
        out->grid = task->primitive == WP_PRIMITIVE_spline_down ? *resampling : (WpGrid){0};
    } else {
        add_margin(bands, MAX(-task->window.y, task->window.y + task->window.height - 1), grid);
        out->grid = grid;
    }
    if (task->out.height != count_rows(bands, out->grid))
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

/* The coarse rows around a band. The last band also takes the grid's end, where the edge rule
 * holds. */
static Place place_on(WpGrid grid, Place place)
{
    if (!grid.coarse_length)
        return place;
    int first = MAX(wp_spline_at(wp_grid_position(grid, place.top)).first, 0);
    int end = wp_spline_at(wp_grid_position(grid, place.top + place.rows)).first + 4;
    first -= first % WP_BAND_STEP;
    return (Place){first, MIN(end + 1, grid.coarse_length) - first, place.slot};
}

static WpGrid narrow_grid(WpGrid grid, Place place)
{
    Place coarse = place_on(grid, place);
    return (WpGrid){coarse.rows, wp_grid_position(grid, place.top) - coarse.top * WP_GRID_ONE,
                    grid.step};
}

static WpView narrow(const Bands *bands, WpView view, Place place)
{
    const Token *token = token_of(bands, view);
    if (!token)
        return wp_view_rows(view, place.top, place.rows);
    view.pixels = view.pixels == bands->result.pixels ? bands->results[place.slot].view.pixels
                                                      : token->band.view.pixels;
    view.height = place_on(token->grid, place).rows;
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
        g_autofree void *args = g_memdup2(task.args.data, task.args.size);
        task.args.data = args;
        WpGrid *resampling = resampling_of(&task);
        if (resampling)
            *resampling = narrow_grid(*resampling, place);
        task.out = narrow(bands, task.out, place);
        for (int k = 0; k < wp_task_count_inputs(&task); k++)
            task.in[k] = narrow(bands, task.in[k], place);
        wp_backend_run(bands->gpu, &task);
    }
    return wp_view_rows(narrow(bands, bands->result, place), first - top, count);
}

/* Of any band with so many of the image's rows. */
static int most_rows(const Bands *bands, WpGrid grid, int rows)
{
    if (grid.coarse_length)
        rows = (int)(rows * grid.step / WP_GRID_ONE) + 2 * WP_SPLINE_REACH + 1 + WP_BAND_STEP;
    return MIN(rows, count_rows(bands, grid));
}

bool wp_bands_run(WpBackend *self, WpTrip trip)
{
    Bands *bands = (Bands *)self;
    trip.margin = bands->margin = wp_divide_up(bands->margin, WP_BAND_STEP) * WP_BAND_STEP;

    /* A sink that copies keeps this thread busy, so a coarse grid's many launches would add up. */
    bool is_cheap = !bands->has_fine_reach && !trip.sink.tile_height;
    int cost = is_cheap ? trip.margin / COARSE_SAVING : trip.margin;
    trip.least_rows = MAX(2 * cost, WP_BAND_STEP);
    if (self->error || cost > MAX_MARGIN || !wp_trip_lay_out(bands->gpu, &trip))
        return false;
    for (guint i = 0; i < bands->tokens->len; i++) {
        Token *token = bands->tokens->pdata[i];
        WpView shape = wp_view_of_bytes(NULL, token->bytes / count_rows(bands, token->grid),
                                        most_rows(bands, token->grid, trip.rows + 2 * trip.margin));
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
