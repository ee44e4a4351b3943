/* Layers on a back end, lined up with a source. A preview keeps them there between its runs. */
#pragma once

#include "core/backend/buffer.h"
#include "core/image/layer.h"

typedef struct WpLayerCache WpLayerCache;

WpLayerCache *wp_layer_cache_new(void);
void wp_layer_cache_free(WpLayerCache *cache);

/* Drops all, or else those that nobody has asked for since the last sweep. */
void wp_layer_cache_sweep(WpLayerCache *cache, bool drops_all);

/* That area of the canvas. A cache serves one back end and one area; it may be NULL. */
WpBuffer wp_layer_cache_get(WpLayerCache *cache, WpBackend *backend, WpLayer *layer, WpRect area);
