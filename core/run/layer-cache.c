#include "layer-cache.h"

#include "core/backend/staging/trip.h"

typedef struct {
    WpLayer *layer;
    WpBuffer buffer;
    bool is_used;
} Entry;

struct WpLayerCache {
    GArray *entries;
};

static void clear_entry(void *data)
{
    Entry *entry = data;
    wp_buffer_clear(&entry->buffer);
    wp_layer_unref(entry->layer);
}

WpLayerCache *wp_layer_cache_new(void)
{
    WpLayerCache *cache = g_new(WpLayerCache, 1);
    cache->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(cache->entries, clear_entry);
    return cache;
}

void wp_layer_cache_free(WpLayerCache *cache)
{
    g_array_unref(cache->entries);
    g_free(cache);
}

void wp_layer_cache_sweep(WpLayerCache *cache, bool drops_all)
{
    for (guint i = cache->entries->len; i-- > 0;) {
        Entry *entry = &g_array_index(cache->entries, Entry, i);
        if (drops_all || !entry->is_used)
            g_array_remove_index_fast(cache->entries, i);
        else
            entry->is_used = false;
    }
}

static WpBuffer line_up(WpBackend *backend, const WpLayer *layer, WpRect area)
{
    WpRect own = wp_layer_area(layer);
    if (own.width == area.width && wp_rect_holds(own, area))
        return wp_trip_from_host(
            backend, wp_view_rows(wp_image_view(layer->image), area.y - own.y, area.height));

    WpImage part = {NULL, area.width, area.height, layer->image->format};
    WpBuffer buffer = wp_buffer_new(backend, wp_image_view(&part));
    g_autoptr(WpImage) copy =
        wp_backend_ok(backend) && !backend->uses_host_memory
            ? wp_image_new(area.width, area.height, part.format, &backend->error)
            : NULL;
    part.pixels = copy ? copy->pixels : buffer.view.pixels;
    if (wp_backend_ok(backend))
        wp_layer_read(layer, (WpPoint){area.x, area.y}, &part);
    if (copy)
        wp_trip_up(backend, copy->pixels, buffer.view);
    return buffer;
}

WpBuffer wp_layer_cache_get(WpLayerCache *cache, WpBackend *backend, WpLayer *layer, WpRect area)
{
    for (guint i = 0; cache && i < cache->entries->len; i++) {
        Entry *entry = &g_array_index(cache->entries, Entry, i);
        entry->is_used |= entry->layer == layer;
        if (entry->layer == layer)
            return wp_buffer_borrow(entry->buffer.view);
    }
    WpBuffer buffer = line_up(backend, layer, area);
    if (!cache || !wp_backend_ok(backend))
        return buffer;
    g_array_append_vals(cache->entries, &(Entry){wp_layer_ref(layer), buffer, true}, 1);
    return wp_buffer_borrow(buffer.view);
}
