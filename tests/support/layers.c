#include "layers.h"

static GHashTable *layers;

void put_layer(const char *name, WpImage *image, int x, int y)
{
    if (!layers)
        layers =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)wp_layer_unref);
    g_hash_table_insert(layers, g_strdup(name), wp_layer_new(image, (WpPoint){x, y}));
}

static WpLayer *find_layer(const char *name, G_GNUC_UNUSED void *data, GError **error)
{
    const WpLayer *layer = layers ? g_hash_table_lookup(layers, name ? name : "selection") : NULL;
    if (!layer) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "no such layer");
        return NULL;
    }
    WpRect all = {0, 0, layer->image->width, layer->image->height};
    return wp_layer_new(wp_image_crop(layer->image, all, error), layer->offset);
}

WpRecipe *prepare_steps(const char *text, GError **error)
{
    enum { BLACK = 0xff };
    WpFrontEnd front_end = {.find_layer = layers ? find_layer : NULL, .foreground = BLACK};
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, error);
    return recipe && wp_recipe_prepare(recipe, &front_end, error) ? g_steal_pointer(&recipe) : NULL;
}

WpImage *depth_map_new(int width, int height)
{
    enum { CELL = 500 };
    WpImage *map = wp_image_new(width, height, (WpFormat){WP_U8, WP_PERCEPTUAL, 1, false}, NULL);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int ball = x / CELL * 7 + y / CELL * 3;
            double distance = hypot(x % CELL - CELL / 2.0, y % CELL - CELL / 2.0),
                   floor = 1 - (double)y / height;
            double own = floor * (ball % 10 / 12.0 + distance / 2000),
                   share = CLAMP((100 + ball % 8 * 18 - distance) / 4, 0, 1);
            *wp_image_at(map, x, y) = (guint8)(255 * (floor + (own - floor) * share));
        }
    }
    return map;
}
