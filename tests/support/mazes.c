#include "mazes.h"

#include <cairo.h>

const char *const maze_names[MAZE_KINDS] = {"open",         "serpentine", "upright",  "spiral",
                                            "checkerboard", "noise 62%",  "noise 42%"};

static bool on_serpentine(int along, int across, int length)
{
    return across % 2 == 0 || along == (across % 4 == 1 ? length - 1 : 0);
}

/* Rings, each with a door to the next and a wall beside that door. */
static bool on_spiral(int x, int y, int width, int height)
{
    int ring = MIN(MIN(x, y), MIN(width - 1 - x, height - 1 - y));
    return (ring % 2 == 0) != (x == ring && y == ring + 1);
}

static bool is_open(MazeKind kind, int x, int y, const WpImage *maze, GRand *random)
{
    switch (kind) {
    case MAZE_SERPENTINE:
        return on_serpentine(x, y, maze->width);
    case MAZE_UPRIGHT:
        return on_serpentine(y, x, maze->height);
    case MAZE_SPIRAL:
        return on_spiral(x, y, maze->width, maze->height);
    case MAZE_CHECKERBOARD:
        return (x + y) % 2 == 0;
    case MAZE_OPEN:
        return true;
    default:
        return y == 0 || g_rand_int(random) % 100 < (kind == MAZE_NOISE ? 62 : 42);
    }
}

WpImage *maze_new(MazeKind kind, int width, int height)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(width);
    WpImage *maze = wp_image_new(width, height, format_of(WP_U8, WP_PERCEPTUAL, 1), NULL);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            maze->pixels[(size_t)y * width + x] = is_open(kind, x, y, maze, random) ? 255 : 0;
    return maze;
}

WpImage *reference_flood(const WpImage *image, int x, int y, bool diagonal)
{
    int width = image->width, height = image->height, taken = 0, queued = 0;
    WpImage *mask = wp_image_new(width, height, format_of(WP_U8, WP_LINEAR, 1), NULL);
    memset(mask->pixels, 0, wp_image_bytes(mask));
    g_autofree int *queue = g_new(int, (size_t)width *height);
    mask->pixels[queue[queued++] = y * width + x] = 255;
    while (taken < queued) {
        int from = queue[taken++], left = from % width - 1, top = from / width - 1;
        for (int i = !diagonal; i < 9; i += diagonal ? 1 : 2) {
            int u = left + i % 3, v = top + i / 3, to = v * width + u;
            if (u >= 0 && v >= 0 && u < width && v < height && !mask->pixels[to] &&
                image->pixels[to] == image->pixels[from])
                mask->pixels[queue[queued++] = to] = 255;
        }
    }
    return mask;
}

double count_nonzero(const WpImage *gray)
{
    size_t count = 0;
    for (size_t i = 0; i < wp_image_bytes(gray); i++)
        count += gray->pixels[i] != 0;
    return (double)count;
}

WpImage *read_png(const char *path)
{
    cairo_surface_t *png = cairo_image_surface_create_from_png(path);
    g_assert_cmpint(cairo_surface_status(png), ==, CAIRO_STATUS_SUCCESS);
    WpImage *image =
        wp_image_new(cairo_image_surface_get_width(png), cairo_image_surface_get_height(png),
                     format_of(WP_U8, WP_PERCEPTUAL, 4), NULL);
    const guint32 *in = (const guint32 *)cairo_image_surface_get_data(png);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        guint32 alpha = in[i] >> 24;
        for (int c = 0; c < 3; c++)
            image->pixels[4 * i + c] = alpha ? (in[i] >> (16 - 8 * c) & 255) * 255 / alpha : 0;
        image->pixels[4 * i + 3] = alpha;
    }
    cairo_surface_destroy(png);
    return image;
}
