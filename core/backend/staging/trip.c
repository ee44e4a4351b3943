#include "trip.h"

#include "copier.h"
#include "core/backend/cpu/cpu.h"

/* A larger band makes the first and the last one late, and a smaller one costs more calls. */
enum { BANDS_A_WINDOW = 8, FEWEST_SLOTS = 2 };

/* More gain nothing on any link. */
enum { MOST_THREADS = 14, BYTES_A_THREAD = 2 << 20 };

typedef struct {
    WpBackend *gpu;
    WpTrip trip;
    int bands;
    int lag;       /* by so many bands the result follows the source */
    int arrived;   /* bands of the source that are known to be up */
    int delivered; /* bands of the result that the sink has */
    WpCopy fills[WP_SLOTS_EACH_WAY], drains[WP_SLOTS_EACH_WAY];
    WpCopier copier;
} Stager;

static size_t row_bytes(WpView view)
{
    return view.width ? view.width * wp_format_bytes(view.format) : 0;
}

static size_t slot_bytes(const WpTrip *trip)
{
    return trip->rows * (row_bytes(trip->up) + row_bytes(trip->down));
}

static bool source_copies(const WpTrip *trip)
{
    return trip->source.tile_height && !trip->fills_from;
}

bool wp_trip_lay_out(const WpBackend *gpu, WpTrip *trip)
{
    size_t longest = MAX(row_bytes(trip->up), row_bytes(trip->down));
    if (!longest)
        return false;
    size_t fitting = MAX(1, gpu->window_bytes / BANDS_A_WINDOW / longest);
    trip->rows = 1 << (g_bit_storage(MIN(fitting, WP_MAX_SIDE)) - 1);
    if (trip->sink.uniform_tiles)
        trip->rows = MIN(trip->rows, trip->sink.tile_side);

    /* Whole tiles are copied faster. */
    int wanted = MAX(MAX(trip->source.tile_height, trip->sink.tile_height), trip->least_rows);
    while (trip->rows < wanted && 2 * slot_bytes(trip) * FEWEST_SLOTS <= gpu->window_bytes)
        trip->rows *= 2;
    trip->slots = (int)MIN(WP_SLOTS_EACH_WAY, gpu->window_bytes / slot_bytes(trip));
    return trip->slots >= FEWEST_SLOTS && trip->rows >= trip->least_rows &&
           trip->rows < MAX(trip->up.height, trip->down.height);
}

static WpView band_of(const Stager *stager, WpView view, int band)
{
    int first = band * stager->trip.rows;
    return wp_view_rows(view, first, MIN(stager->trip.rows, view.height - first));
}

/* A slot's room in the window has the source's band, and then the result's. */
static guint8 *room_up(const Stager *stager, int band)
{
    return stager->gpu->window + band % stager->trip.slots * slot_bytes(&stager->trip);
}

static guint8 *room_down(const Stager *stager, int band)
{
    return room_up(stager, band) + stager->trip.rows * row_bytes(stager->trip.up);
}

static void fill(Stager *stager, int band)
{
    const WpTrip *trip = &stager->trip;
    int first = band * trip->rows, slot = band % trip->slots;
    if (band - trip->slots >= stager->arrived)
        stager->gpu->await(stager->gpu, slot);
    if (!wp_backend_ok(stager->gpu))
        return;
    WpView rows = band_of(stager, trip->up, band);
    guint8 *room = room_up(stager, band), *from = trip->from + first * row_bytes(rows);
    wp_rows_fetch(&trip->source, (WpRows){first, rows.height, source_copies(trip) ? room : from});
    if (!source_copies(trip))
        wp_copier_post(&stager->copier,
                       (WpPiece){room, from, wp_view_bytes(&rows), &stager->fills[slot]});
}

static void send(Stager *stager, int band)
{
    int slot = band % stager->trip.slots;
    WpView rows = band_of(stager, stager->trip.up, band);
    wp_copier_join(&stager->copier, &stager->fills[slot]);
    stager->gpu->send(stager->gpu, room_up(stager, band), &rows, slot);
}

static bool is_needless(const Stager *stager, int band)
{
    const WpRowSink *sink = &stager->trip.sink;
    int first = band * stager->trip.rows;
    int last = first + band_of(stager, stager->trip.down, band).height - 1;
    return sink->uniform_tiles && wp_uniform_tiles_fill_row(sink, first) &&
           wp_uniform_tiles_fill_row(sink, last);
}

static void deliver_before(Stager *stager, int end)
{
    const WpTrip *trip = &stager->trip;
    for (; stager->delivered < end && wp_backend_ok(stager->gpu); stager->delivered++) {
        int band = stager->delivered, first = band * trip->rows;
        WpView rows = band_of(stager, trip->down, band);
        wp_copier_join(&stager->copier, &stager->drains[band % trip->slots]);
        wp_rows_store(&trip->sink,
                      (WpRows){first, rows.height,
                               trip->sink.tile_height ? room_down(stager, band)
                                                      : trip->to + first * row_bytes(rows)});
    }
}

static void receive(Stager *stager, int band)
{
    const WpTrip *trip = &stager->trip;
    int slot = band % trip->slots;
    deliver_before(stager, band - trip->slots + 1);
    WpView rows = band_of(stager, trip->down, band);
    if (trip->make)
        rows = trip->make(trip->data, band * trip->rows, rows.height, slot);
    if (!is_needless(stager, band))
        stager->gpu->receive(stager->gpu, &rows, room_down(stager, band), WP_SLOTS_EACH_WAY + slot);
}

static void drain(Stager *stager, int band)
{
    const WpTrip *trip = &stager->trip;
    int slot = band % trip->slots;
    if (!is_needless(stager, band)) {
        stager->gpu->await(stager->gpu, WP_SLOTS_EACH_WAY + slot);
        stager->arrived = band + stager->lag + 1;
        WpView rows = band_of(stager, trip->down, band);
        if (!trip->sink.tile_height && wp_backend_ok(stager->gpu))
            wp_copier_post(&stager->copier,
                           (WpPiece){trip->to + (size_t)band * trip->rows * row_bytes(rows),
                                     room_down(stager, band), wp_view_bytes(&rows),
                                     &stager->drains[slot]});
    }
    deliver_before(stager, band);
}

/* Each turn moves every band one stage on. The helpers copy while this thread talks to the GPU. */
static void lead(Stager *stager)
{
    void (*const stages[])(Stager *, int) = {fill, send, receive, drain};
    const WpTrip *trip = &stager->trip;
    int on_the_link = MAX(1, trip->slots - 2);
    const int delays[] = {0, 1, 1 + stager->lag, 1 + stager->lag + on_the_link};
    int first = trip->up.width ? 0 : 2, end = trip->down.width ? 4 : 2;
    for (int turn = 0; turn < stager->bands + delays[end - 1]; turn++)
        for (int i = first; i < end && wp_backend_ok(stager->gpu); i++)
            if (turn >= delays[i] && turn - delays[i] < stager->bands)
                stages[i](stager, turn - delays[i]);
    deliver_before(stager, trip->down.width ? stager->bands : 0);
}

static void take_part(void *data, bool is_caller)
{
    Stager *stager = data;
    if (!is_caller)
        return wp_copier_help(&stager->copier);
    lead(stager);
    wp_copier_close(&stager->copier);
}

static int count_threads(const WpBackend *gpu, const WpTrip *trip)
{
    size_t bytes = (source_copies(trip) ? 0 : trip->up.height * row_bytes(trip->up)) +
                   (trip->sink.tile_height ? 0 : trip->down.height * row_bytes(trip->down));
    return (int)CLAMP(bytes / BYTES_A_THREAD, 1,
                      (size_t)MIN(wp_cpu_threads(gpu->cpu), MOST_THREADS));
}

static void go_whole(WpBackend *gpu, const WpTrip *trip)
{
    if (trip->up.width && wp_backend_ok(gpu)) {
        wp_rows_fetch(&trip->source, (WpRows){0, trip->up.height, trip->from});
        gpu->upload(gpu, trip->from, &trip->up);
    }
    if (trip->down.width)
        gpu->download(gpu, &trip->down, trip->to);
    if (trip->down.width && wp_backend_ok(gpu))
        wp_rows_store(&trip->sink, (WpRows){0, trip->down.height, trip->to});
}

void wp_trip_run(WpBackend *gpu, WpTrip trip)
{
    if (!trip.make && !wp_trip_lay_out(gpu, &trip))
        return go_whole(gpu, &trip);
    Stager stager = {gpu, trip, wp_divide_up(MAX(trip.up.height, trip.down.height), trip.rows),
                     .lag = wp_divide_up(trip.margin, trip.rows)};
    if (trip.up.width) /* its memory may have been another buffer's */
        gpu->wait(gpu);
    wp_copier_init(&stager.copier);
    wp_cpu_run_together(gpu->cpu, count_threads(gpu, &trip), take_part, &stager);
    wp_copier_clear(&stager.copier);
    gpu->wait(gpu);
}

void wp_trip_up(WpBackend *gpu, const void *host, WpView dst)
{
    wp_trip_run(gpu, (WpTrip){.up = dst, .from = (guint8 *)host});
}

void wp_trip_down(WpBackend *gpu, WpView src, void *host)
{
    wp_trip_run(gpu, (WpTrip){.down = src, .to = host});
}

WpBuffer wp_trip_from_host(WpBackend *backend, WpView host)
{
    if (backend->uses_host_memory)
        return wp_buffer_borrow(host);
    WpBuffer buffer = wp_buffer_new(backend, host);
    wp_trip_up(backend, host.pixels, buffer.view);
    return buffer;
}
