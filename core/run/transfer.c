#include "transfer.h"

#include "core/backend/primitives/find-uniform-tiles.h"
#include "core/backend/staging/bands.h"

static WpTrip way_up(const WpPlan *plan, WpView source)
{
    return (WpTrip){.up = source,
                    .source = plan->input.source,
                    .from = plan->input.image->pixels,
                    .fills_from = plan->needs_original};
}

void wp_transfer_in(WpBackend *backend, const WpPlan *plan, WpView source)
{
    if (!backend->uses_host_memory)
        wp_trip_run(backend, way_up(plan, source));
    else if (wp_backend_ok(backend))
        wp_rows_fetch(&plan->input.source, wp_image_rows(plan->input.image, 0, source.height));
}

static void find_uniform_tiles(WpBackend *backend, WpView output, const WpRowSink *sink)
{
    WpView shape = {.width = (int)wp_uniform_tiles_pitch(sink),
                    .height = wp_divide_up(output.height, sink->tile_side),
                    .format = {WP_U8, WP_LINEAR, 1, false}};
    g_auto(WpBuffer) records = wp_buffer_new(backend, shape);
    wp_find_uniform_tiles(backend, &output, sink->tile_side, &records.view);
    wp_backend_read(backend, &records.view, sink->uniform_tiles);
}

void wp_transfer_out(WpBackend *backend, const WpRowSink *sink, WpView output, WpImage *result,
                     int first_row)
{
    if (sink->uniform_tiles)
        find_uniform_tiles(backend, output, sink);
    if (!backend->uses_host_memory)
        wp_trip_run(backend, (WpTrip){.down = output, .sink = *sink, .to = result->pixels});
    else if (first_row < output.height && wp_backend_ok(backend))
        wp_rows_store(sink, wp_image_rows(result, first_row, output.height - first_row));
}

bool wp_transfer_in_bands(WpBackend *bands, const WpPlan *plan, WpView source, WpView output,
                          WpImage *result)
{
    WpTrip trip = way_up(plan, source);
    trip.down = output;
    trip.sink = plan->input.sink;
    trip.to = result->pixels;
    return wp_bands_run(bands, trip);
}
