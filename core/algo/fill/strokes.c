#include "strokes.h"

#include <glib/gi18n-lib.h>

#include "core/backend/cpu/convert.h"
#include "core/base/error.h"
#include "core/maths/masks/mask.h"

#define OPAQUE 0xff000000U

enum {
    LEAST_ALPHA = 12, /* of a pixel that can be seen */
    SOFT_LEVELS = 16, /* between neighbours, at the most, where one colour fades into another */
    MOST_COLORS = 20000,
};

/* A flat pixel has no neighbour of another colour. */
typedef struct {
    double flat_pixels;   /* of which the faint ones count little */
    double soft_contacts; /* where it is strongest, since a faint rim is rounded at random */
    guint32 most_alpha;
    bool is_fringe; /* it fades into a colour with more flat pixels */
} Color;

typedef struct {
    const WpImage *image;
    GHashTable *colors; /* those with flat pixels, by their opaque value */
    guint32 last_value;
    Color *last;
    WpImage *middles;
} Strokes;

typedef void Visit(Strokes *strokes, size_t at, guint32 pixel, const guint32 *others, int count);

static Color *find_color(Strokes *strokes, guint32 pixel)
{
    if ((pixel | OPAQUE) != strokes->last_value || !strokes->last) {
        strokes->last_value = pixel | OPAQUE;
        strokes->last = g_hash_table_lookup(strokes->colors, GUINT_TO_POINTER(pixel | OPAQUE));
    }
    return strokes->last;
}

/* With the neighbours that have another colour. */
WP_INLINE void visit_pixels(Strokes *strokes, Visit *visit)
{
    const guint32 *pixels = (const guint32 *)strokes->image->pixels;
    int width = strokes->image->width, height = strokes->image->height;
    for (int y = 0; y < height && g_hash_table_size(strokes->colors) <= MOST_COLORS; y++) {
        const guint32 *row = pixels + (size_t)y * width;
        const guint32 *above = y > 0 ? row - width : row,
                      *below = y + 1 < height ? row + width : row;
        for (int x = 0; x < width; x++) {
            if (row[x] >> 24 < LEAST_ALPHA)
                continue;
            guint32 others[] = {above[x], below[x], row[MAX(x - 1, 0)], row[MIN(x + 1, width - 1)]};
            int count = 0;
            for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
                if (others[i] >> 24 >= LEAST_ALPHA && (others[i] ^ row[x]) & ~OPAQUE)
                    others[count++] = others[i];
            visit(strokes, (size_t)y * width + x, row[x], others, count);
        }
    }
}

static void count_flat(Strokes *strokes, G_GNUC_UNUSED size_t at, guint32 pixel,
                       G_GNUC_UNUSED const guint32 *others, int count)
{
    if (count > 0)
        return;
    if (!find_color(strokes, pixel))
        g_hash_table_insert(strokes->colors, GUINT_TO_POINTER(pixel | OPAQUE),
                            strokes->last = g_new0(Color, 1));
    strokes->last->flat_pixels += pow((pixel >> 24) / 255.0, 2);
    strokes->last->most_alpha = MAX(strokes->last->most_alpha, pixel >> 24);
}

static void count_contacts(Strokes *strokes, G_GNUC_UNUSED size_t at, guint32 pixel,
                           const guint32 *others, int count)
{
    Color *own = count ? find_color(strokes, pixel) : NULL;
    for (int i = 0; own && i < count; i++) {
        if (wp_color_distance(pixel, others[i]) > SOFT_LEVELS)
            continue;
        const Color *other = find_color(strokes, others[i]);
        own->soft_contacts += pixel >> 24 >= own->most_alpha;
        own->is_fringe |= other && other->flat_pixels > own->flat_pixels;
    }
}

/* The faint rim of a soft stroke often lies beyond a line. */
static void keep_middle(Strokes *strokes, size_t at, guint32 pixel,
                        G_GNUC_UNUSED const guint32 *others, int count)
{
    const Color *color = count ? NULL : find_color(strokes, pixel);
    if (color && !color->is_fringe && color->soft_contacts < color->flat_pixels &&
        2 * (pixel >> 24) >= color->most_alpha)
        ((guint32 *)strokes->middles->pixels)[at] = pixel | OPAQUE;
}

bool wp_strokes_refine(WpLayer *layer, GError **error)
{
    const WpFormat format = {WP_U8, WP_PERCEPTUAL, 3, true};
    if (!wp_format_equals(layer->image->format, format) &&
        !wp_layer_set_image(layer, wp_image_convert(layer->image, format, NULL, error)))
        return false;
    g_autoptr(GHashTable) colors = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Strokes strokes = {layer->image, .colors = colors};
    visit_pixels(&strokes, count_flat);
    if (g_hash_table_size(colors) == 0 || g_hash_table_size(colors) > MOST_COLORS)
        return wp_refuse(error,
                         _("it has no strokes of flat colour; paint some on a transparent layer"));
    visit_pixels(&strokes, count_contacts);
    if (!(strokes.middles = wp_image_new(layer->image->width, layer->image->height, format, error)))
        return false;
    memset(strokes.middles->pixels, 0, wp_image_bytes(strokes.middles));
    visit_pixels(&strokes, keep_middle);
    return wp_layer_set_image(layer, strokes.middles);
}
